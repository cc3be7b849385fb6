#if !defined(__clang__) && __INCLUDE_LEVEL__
#pragma GCC system_header
#endif
#ifndef __OXCLC_C
#define __OXCLC_C
#if !defined(__GNUC__) && !defined(__clang__) || defined(__NVCC__) || defined(__NVCOMPILER)
#error "oxclc's header for C needs gcc or clang; there is another for CUDA"
#endif
#if __FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2 || defined(__i386__) && !defined(__SSE2_MATH__)
#error "oxclc needs floats without excess precision: compile with -msse2 -mfpmath=sse"
#endif

typedef __INT64_TYPE__ __oxclc_long;
typedef __UINT64_TYPE__ __oxclc_ulong;
#ifdef __cplusplus
typedef bool __oxclc_bool;
#else
typedef _Bool __oxclc_bool;
#endif

// What the processor lacks is computed in software, with the same bits.
#if defined(__FMA__) || defined(__aarch64__) || defined(__FP_FAST_FMA) && defined(__FP_FAST_FMAF) || \
    defined(__powerpc64__) || defined(__riscv_d)
#define __OXCLC_FUSES 1
#else
#define __OXCLC_FUSES 0
#endif
#if defined(__SSE4_1__) || defined(__aarch64__)
#define __OXCLC_ROUNDS 1
#else
#define __OXCLC_ROUNDS 0
#endif

#define __OXCLC_LIBRARY(_Name) __builtin_##_Name
#define __OXCLC_TABLE static const
#define __OXCLC_PUBLIC static __inline__ __attribute__((__always_inline__, __unused__))
#define __OXCLC_INLINE __OXCLC_PUBLIC __OXCLC_STRICT
#define __OXCLC_BRANCH __OXCLC_KERNEL
#define __OXCLC_SOFTWARE static __inline__ __attribute__((__unused__)) __OXCLC_STRICT
#define __OXCLC_COLD static __inline__ __attribute__((__noinline__, __unused__)) __OXCLC_STRICT

#ifdef __clang__
#define __OXCLC_STRICT
#define __OXCLC_KERNEL __OXCLC_INLINE
#define __OXCLC_RARE __OXCLC_INLINE
#define __OXCLC_double_of_int(_X) (double)(_X)
#if __OXCLC_FUSES
#define __OXCLC_mul_float __OXCLC_FUSED_float
#define __OXCLC_mul_double __OXCLC_FUSED_double
#else
// A caller with a `target` attribute may fuse all the same.
#define __OXCLC_mul_float(_X, _Y) __OXCLC_seal_float((_X) * (_Y))
#define __OXCLC_mul_double(_X, _Y) __OXCLC_seal_double((_X) * (_Y))
#endif
// Neither form sets `errno`, which would take the C library.
#if __has_builtin(__builtin_elementwise_sqrt)
#define __OXCLC_sqrt_float __builtin_elementwise_sqrt
#define __OXCLC_sqrt_double __builtin_elementwise_sqrt
#else
float __OXCLC_sqrt_float(float) __asm__("llvm.sqrt.f32");
double __OXCLC_sqrt_double(double) __asm__("llvm.sqrt.f64");
#endif

#else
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
#define __OXCLC_mul_float(_X, _Y) ((_X) * (_Y))
#define __OXCLC_mul_double(_X, _Y) ((_X) * (_Y))
// Without this, they count as writing `errno`, and are not vectorized.
extern float __builtin_sqrtf(float) __attribute__((__const__));
extern double __builtin_sqrt(double) __attribute__((__const__));
#define __OXCLC_sqrt_float __builtin_sqrtf
#define __OXCLC_sqrt_double __builtin_sqrt
#endif

#define __OXCLC_clz_uint(_X) ((_X) ? (unsigned)__builtin_clz(_X) : 32U)
#define __OXCLC_clz_ulong(_X) ((_X) ? (unsigned)__builtin_clzll(_X) : 64U)
#define __OXCLC_mul_high_uint(_X, _Y) (unsigned)((__oxclc_ulong)(_X) * (_Y) >> 32)
// By halves, since vector units have no wider product.
__OXCLC_INLINE __oxclc_ulong __OXCLC_mul_high_ulong(__oxclc_ulong _X, __oxclc_ulong _Y) {
  __oxclc_ulong _X0 = (unsigned)_X, _X1 = _X >> 32, _Y0 = (unsigned)_Y, _Y1 = _Y >> 32;
  __oxclc_ulong _Middle = _X1 * _Y0 + (_X0 * _Y0 >> 32);
  return _X1 * _Y1 + (_Middle >> 32) + ((_X0 * _Y1 + (unsigned)_Middle) >> 32);
}
#endif
