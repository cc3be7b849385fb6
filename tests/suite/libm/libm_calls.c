// Calls the math functions that the process has, and tells what each call did. For each function,
// standard input has a header and the rows of arguments. Standard output gets, for each row and each
// rounding mode, an outcome; or nothing if there is no such function, which a first word says.

#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef union {
  uint64_t bits;
  double d;
  float f;
  int i;
  long l;
} word;

// A signature has a letter for the result and for each parameter; a capital one is a pointer.
struct header {
  char symbol[32], signature[8];
  uint64_t rows;
};

struct outcome {
  word results[2];
  uint64_t flags, error;
};

typedef void call(void *function, const word *in, word *out);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CALL(name, result, parameters, field, arguments) \
  static void name(void *function, const word *in, word *out) { field((result(*) parameters)function) arguments; }
#define CALLS(T, t) \
  CALL(t##t, T, (T), out->t =, (in->t)) \
  CALL(t##t##t, T, (T, T), out->t =, (in->t, in[1].t)) \
  CALL(t##t##t##t, T, (T, T, T), out->t =, (in->t, in[1].t, in[2].t)) \
  CALL(t##t##i, T, (T, int), out->t =, (in->t, in[1].i)) \
  CALL(t##t##l, T, (T, long), out->t =, (in->t, in[1].l)) \
  CALL(t##i##t, T, (int, T), out->t =, (in->i, in[1].t)) \
  CALL(i##t##_, int, (T), out->i =, (in->t)) \
  CALL(l##t, long, (T), out->l =, (in->t)) \
  CALL(t##t##I, T, (T, int *), out->t =, (in->t, &out[1].i)) \
  CALL(t##t##T, T, (T, T *), out->t =, (in->t, &out[1].t)) \
  CALL(t##t##t##I, T, (T, T, int *), out->t =, (in->t, in[1].t, &out[1].i)) \
  CALL(v##t, void, (T, T *, T *), , (in->t, &out->t, &out[1].t))
#define NAMED(t, capital) \
  {#t #t, t##t}, {#t #t #t, t##t##t}, {#t #t #t #t, t##t##t##t}, {#t #t "i", t##t##i}, \
  {#t #t "l", t##t##l}, {#t "i" #t, t##i##t}, {"i" #t, i##t##_}, {"l" #t, l##t}, {#t #t "I", t##t##I}, \
  {#t #t #t "I", t##t##t##I}, {"v" #t capital capital, v##t}
// NOLINTEND(bugprone-macro-parentheses)

CALLS(float, f)
CALLS(double, d)

static const struct {
  const char *signature;
  call *call;
} calls[] = {NAMED(f, "F"), NAMED(d, "D"), {"ffF", fffloat}, {"ddD", dddouble}};

static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
static const int exceptions[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};
enum { SERIOUS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW, DISTURBED = 1 << 5, UNTOUCHED = 12345 };

// Rounding shows the mode of the arithmetic itself, which `fegetround` may not read.
static float rounding(void) {
  static volatile float third = 1.0F / 3, one = 1;
  volatile float up = one + third, down = -one - third, other = one + (third / 2);
  return (up - one) + (2 * (down + one)) + (4 * (other - one));
}

// The second call has every flag raised already, or else traps on for those that the first did not
// raise. It must leave the mode and the flags as they are.
static struct outcome observe(call *call, void *function, const word *in, uint64_t row) {
  struct outcome outcome = {0};
  word again[2];
  volatile float before = rounding();
  feclearexcept(FE_ALL_EXCEPT);
  errno = UNTOUCHED;
  signgam = 0;
  call(function, in, outcome.results);
  int raised = fetestexcept(FE_ALL_EXCEPT);
  outcome.error = errno == UNTOUCHED ? 0 : (errno == 0 ? UNTOUCHED : errno);
  outcome.results[1].i |= signgam;
  for (int at = 0; at < 5; at++) {
    outcome.flags |= (uint64_t)((raised & exceptions[at]) != 0) << at;
  }

  int wanted = row % 8 == 0 ? FE_ALL_EXCEPT : raised;
  feraiseexcept(wanted);
  int traps = feenableexcept(SERIOUS & ~wanted) < 0 ? 0 : SERIOUS & ~wanted;
  call(function, in, again);
  int is_kept = fetestexcept(FE_ALL_EXCEPT) == wanted && fegetexcept() == traps;
  fedisableexcept(SERIOUS);
  outcome.flags |= is_kept && rounding() == before ? 0 : DISTURBED;
  return outcome;
}

int main(void) {
  struct header header;
  while (fread(&header, sizeof header, 1, stdin) == 1) {
    size_t at = 0, count = sizeof calls / sizeof *calls;
    while (at < count && strcmp(calls[at].signature, header.signature) != 0) {
      at++;
    }
    void *function = dlsym(RTLD_DEFAULT, header.symbol);
    uint64_t exists = function != NULL;
    if (at == count || fwrite(&exists, sizeof exists, 1, stdout) != 1) {
      return 1;
    }
    for (uint64_t row = 0; row < header.rows; row++) {
      word in[3];
      if (fread(in, sizeof in, 1, stdin) != 1) {
        return 1;
      }
      for (int mode = 0; exists && mode < 4; mode++) {
        fesetround(modes[mode]);
        struct outcome outcome = observe(calls[at].call, function, in, row);
        fesetround(FE_TONEAREST);
        if (fwrite(&outcome, sizeof outcome, 1, stdout) != 1) {
          return 1;
        }
      }
    }
  }
  return ferror(stdin);
}
