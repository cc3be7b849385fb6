// Runs generated functions for objects.rs. It has no C library and no compiler runtime, so a
// builtin that calls either does not link.
//
// Each request on standard input is a `struct request` and five arrays of arguments. Each answer
// on standard output is two arrays of results.

#include <stddef.h>
#include <stdint.h>

enum { CAPACITY = 1 << 22, SLOT = 512, INPUTS = 5, ARRAYS = 7 };

struct request {
  uint32_t function, form, blocks, sizes[ARRAYS];
};

void dispatch(uint32_t function, uint32_t form, size_t block, void *in0, void *in1, void *in2,
              void *in3, void *fixed, void *out0, void *out1, void *spill, void *slot);

#if defined(_WIN32)
enum { READ, WRITE, EXIT, STANDARD_INPUT = -10 };
#define ENTRY
void *GetStdHandle(long which);
int ReadFile(void *file, void *bytes, uint32_t size, uint32_t *done, void *overlapped);
int WriteFile(void *file, void *bytes, uint32_t size, uint32_t *done, void *overlapped);
void ExitProcess(uint32_t status);
// Every object for MSVC that has floats names this.
int _fltused;
#elif defined(__x86_64__)
enum { READ = 0, WRITE = 1, EXIT = 60 };
#define ENTRY __attribute__((force_align_arg_pointer))
#elif defined(__powerpc64__)
enum { READ = 3, WRITE = 4, EXIT = 1 };
#define ENTRY
#else
enum { READ = 63, WRITE = 64, EXIT = 93 };
#define ENTRY
#endif

static long system_call(long number, long file, void *bytes, size_t size) {
#if defined(_WIN32)
  if (number == EXIT) {
    ExitProcess(0);
  }
  uint32_t done = 0;
  (number == READ ? ReadFile : WriteFile)(GetStdHandle(STANDARD_INPUT - file), bytes, size, &done, NULL);
  return done;
#elif defined(__x86_64__)
  __asm__ volatile("syscall" : "+a"(number) : "D"(file), "S"(bytes), "d"(size) : "rcx", "r11", "memory");
  return number;
#elif defined(__aarch64__)
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = file;
  register void *x1 __asm__("x1") = bytes;
  register size_t x2 __asm__("x2") = size;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
#elif defined(__powerpc64__)
  register long r0 __asm__("r0") = number, r3 __asm__("r3") = file;
  register void *r4 __asm__("r4") = bytes;
  register size_t r5 __asm__("r5") = size;
  __asm__ volatile("sc"
                   : "+r"(r0), "+r"(r3), "+r"(r4), "+r"(r5)
                   :
                   : "r6", "r7", "r8", "r9", "r10", "r11", "r12", "cr0", "ctr", "xer", "memory");
  return r3;
#else
  register long a7 __asm__("a7") = number, a0 __asm__("a0") = file;
  register void *a1 __asm__("a1") = bytes;
  register size_t a2 __asm__("a2") = size;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
  return a0;
#endif
}

// Exits at the end of the input. The test notices an answer that is cut short.
static void transfer(long number, char *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    long step = size <= CAPACITY ? system_call(number, number == WRITE, bytes + done, size - done) : 0;
    if (step <= 0) {
      system_call(EXIT, 0, NULL, 0);
    }
    done += (size_t)step;
  }
}

ENTRY void start(void) {
  static _Alignas(SLOT) char arrays[ARRAYS][CAPACITY], spill[CAPACITY], slot[SLOT];
  static struct request request;
#ifdef FLUSH
  enum { FLUSH_RESULTS = 1 << 15, FLUSH_OPERANDS = 1 << 6 };
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#endif
  for (;;) {
    transfer(READ, (char *)&request, sizeof request);
    for (int i = 0; i < INPUTS; i++) {
      transfer(READ, arrays[i], request.sizes[i]);
    }
    for (size_t block = 0; block < request.blocks; block++) {
      dispatch(request.function, request.form, block, arrays[0], arrays[1], arrays[2], arrays[3],
               arrays[4], arrays[5], arrays[6], spill, slot);
    }
    for (int i = INPUTS; i < ARRAYS; i++) {
      transfer(WRITE, arrays[i], request.sizes[i]);
    }
  }
}
