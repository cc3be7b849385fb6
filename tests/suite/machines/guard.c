// Runs one load or store for memory.rs next to pages that cannot be touched.
//
// `transfer` works on the bytes at one end of the page between them. With an argument, it is moved
// one byte too far, which must be fatal.

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

// Gives 0 when there is no such `form`.
int transfer(uint32_t form, char *edge, int at_end, void *value);

int main(int count, char **arguments) {
  static _Alignas(128) char value[128];
  (void)arguments;
  const size_t size = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + size, size, PROT_READ | PROT_WRITE) != 0) {
    return 1;
  }
  uint32_t form = 0;
  while (transfer(form, pages + size, 0, value)) {
    transfer(form++, pages + (2 * size) + (count > 1), 1, value);
  }
  return printf("%u\n", form) < 0;
}
