// On x86, fast-math also changes the target, whose comparisons then ignore NaN. This must come last.
#if defined(__x86_64__) || defined(__i386__)
#define __OXCLC_ORDERED __attribute__((__target__("ieee-fp")))
#else
#define __OXCLC_ORDERED
#endif
// gcc gives inlined code the caller's options. So each kernel keeps its own and is called, and a loop
// calls one of its vector forms.
#define __OXCLC_STRICT \
  __attribute__((__optimize__("O3", "no-fast-math", "no-unsafe-math-optimizations", "no-associative-math", \
                              "no-reciprocal-math", "no-finite-math-only", "signed-zeros", "fp-contract=off", \
                              "no-trapping-math", "no-rounding-math", "no-signaling-nans", "no-math-errno", \
                              "no-thread-jumps", "no-split-paths", "no-tree-pre", "no-tree-switch-conversion"))) \
  __OXCLC_ORDERED
#if __OXCLC_FUSES && (defined(__x86_64__) || defined(__aarch64__) && __GNUC__ >= 14) && defined(__OPTIMIZE__)
#define __OXCLC_KERNEL __OXCLC_COLD __attribute__((__const__, __nothrow__, __simd__("notinbranch")))
#else
#define __OXCLC_KERNEL __OXCLC_COLD __attribute__((__const__, __nothrow__))
#endif
#define __OXCLC_RARE __OXCLC_COLD
#define __OXCLC_BEGIN
#define __OXCLC_END
#define __OXCLC_CAST(_Name, _From, _To) \
  __OXCLC_INLINE _To _Name(_From _X) { _To _Y; __builtin_memcpy(&_Y, &_X, sizeof _Y); return _Y; }
__OXCLC_CAST(__OXCLC_as_float, unsigned, float)
__OXCLC_CAST(__OXCLC_as_double, __oxclc_ulong, double)
__OXCLC_CAST(__OXCLC_bits_of_float, float, unsigned)
__OXCLC_CAST(__OXCLC_bits_of_double, double, __oxclc_ulong)
// With no narrower type, which a vector form of doubles could not fill.
#define __OXCLC_double_of_int(_X) \
  (__OXCLC_as_double((unsigned)(_X) ^ 0x4330000080000000ULL) - __OXCLC_as_double(0x4330000080000000ULL))
#define __OXCLC_seal_float(_X) (_X)
#define __OXCLC_seal_double(_X) (_X)
#define __OXCLC_seal_uint(_X) (_X)
#define __OXCLC_seal_ulong(_X) (_X)
#define __OXCLC_mul_float(_X, _Y) ((_X) * (_Y))
#define __OXCLC_mul_double(_X, _Y) ((_X) * (_Y))
// A root counts as writing `errno`, and is not vectorized. Saying otherwise holds for the whole unit,
// so it is said of two names that programs hardly use. C++ has those only from gcc 13 on.
#if defined(__FLT32_MAX__) && defined(__FLT64_MAX__) && __GNUC__ >= 8 && (__GNUC__ >= 13 || !defined(__cplusplus))
extern _Float32 __builtin_sqrtf32(_Float32) __attribute__((__const__));
extern _Float64 __builtin_sqrtf64(_Float64) __attribute__((__const__));
#define __OXCLC_sqrt_float (float)__builtin_sqrtf32
#define __OXCLC_sqrt_double (double)__builtin_sqrtf64
#else
#define __OXCLC_sqrt_float __builtin_sqrtf
#define __OXCLC_sqrt_double __builtin_sqrt
#endif
