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
#define __OXCLC_INLINE static __inline__ __attribute__((__always_inline__, __unused__)) __OXCLC_STRICT
#ifdef __clang__
#define __OXCLC_PUBLIC static __inline__ __attribute__((__always_inline__, __unused__))
#else
// gcc would fail where it finds too late that it should have inlined a call through a pointer.
#define __OXCLC_PUBLIC static __inline__ __attribute__((__unused__))
#endif
#define __OXCLC_SOFTWARE static __inline__ __attribute__((__unused__)) __OXCLC_STRICT
#define __OXCLC_COLD static __inline__ __attribute__((__noinline__, __unused__)) __OXCLC_STRICT

#define __OXCLC_clz_uint(_X) ((_X) ? (unsigned)__builtin_clz(_X) : 32U)
#define __OXCLC_clz_ulong(_X) ((_X) ? (unsigned)__builtin_clzll(_X) : 64U)
#define __OXCLC_mul_high_uint(_X, _Y) (unsigned)((__oxclc_ulong)(_X) * (_Y) >> 32)
// By halves, since vector units have no wider product.
#define __OXCLC_PRODUCT(_X, _Y) ((__oxclc_ulong)(unsigned)(_X) * (unsigned)(_Y))
#define __OXCLC_MIDDLE(_X, _Y) (__OXCLC_PRODUCT((_X) >> 32, _Y) + (__OXCLC_PRODUCT(_X, _Y) >> 32))
#define __OXCLC_mul_high_ulong(_X, _Y) \
  (__OXCLC_PRODUCT((_X) >> 32, (_Y) >> 32) + (__OXCLC_MIDDLE(_X, _Y) >> 32) + \
   ((__OXCLC_PRODUCT(_X, (_Y) >> 32) + (unsigned)__OXCLC_MIDDLE(_X, _Y)) >> 32))
