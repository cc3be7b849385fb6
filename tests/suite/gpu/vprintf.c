// Stands in for NVIDIA's driver in routines.rs. Like its `vprintf`, this takes a format of C's and
// at most 32 arguments, each at its own alignment.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 32, LONGEST = 64 };

void cases(void);
void pack(void *arguments);
void *packed_arguments(void) __asm__("__oxclc_arguments");
int print_packed(const char *format, const char *values) __asm__("__oxclc_vprintf");

static void *current;

void pack(void *arguments) { current = arguments; }

void *packed_arguments(void) { return current; }

static const void *next(const char *values, size_t *used, size_t size) {
  *used = ((*used + size - 1) / size * size) + size;
  return values + *used - size;
}

int print_packed(const char *format, const char *values) {
  size_t used = 0;
  int count = 0;
  while (*format) {
    if (*format != '%' || format[1] == '%') {
      (void)putchar(*format);
      format += *format == '%' ? 2 : 1;
      continue;
    }
    char conversion[LONGEST] = {0};
    const size_t last = 1 + strspn(format + 1, "-+ #.0123456789l");
    for (size_t i = 0; i <= last; i++) {
      conversion[i] = *format++;
    }
    if (++count > MOST_ARGUMENTS) {
      abort();
    } else if (conversion[last] == 'c') {
      (void)printf(conversion, *(const int *)next(values, &used, sizeof(int)));
    } else if (strchr("aAeEfFgG", conversion[last])) {
      (void)printf(conversion, *(const double *)next(values, &used, sizeof(double)));
    } else {
      (void)printf(conversion, *(const uint64_t *)next(values, &used, sizeof(uint64_t)));
    }
  }
  return count;
}

int main(void) { cases(); }
