// The pragma around the functions keeps the options of the file out of them. The back end may still fuse
// any product, and a function's floats are assumed to be finite, so both meet a number that it cannot know.
#define __OXCLC_STRICT
#define __OXCLC_KERNEL __OXCLC_INLINE
#define __OXCLC_RARE __OXCLC_INLINE
#if defined(__SPIR__) || defined(__SPIRV__) || defined(__NVPTX__) || defined(__AMDGCN__)
#define __OXCLC_UNKNOWN(_Type, _Name) volatile _Type _Name##Kept = 0; _Type _Name = _Name##Kept;
#else
#define __OXCLC_UNKNOWN(_Type, _Name) _Type _Name = 0; __asm__("" : "+r"(_Name));
#endif

#if defined(__x86_64__) || defined(__i386__) || defined(__powerpc__) || \
    (defined(__aarch64__) || defined(__riscv)) && __clang_major__ >= 19
#define __OXCLC_CHECK
#else
// clang may ignore that pragma here. Then these turn out constant under an option that would do harm.
__attribute__((__error__("oxclc: for this target, clang cannot keep fast-math out of our functions")))
void __oxclc_needs_strict_math(void);
#define __OXCLC_FOLDS(_X, _Y) __builtin_constant_p(__OXCLC_bits_of_float(_X) - __OXCLC_bits_of_float(_Y))
#define __OXCLC_CHECK \
  float _Any = __OXCLC_as_float(_Zero); \
  if (__builtin_constant_p(_Any != _Any) || __builtin_constant_p(_Any == __OXCLC_as_float(0x7f800000U)) || \
      __OXCLC_FOLDS(_Any + 0.0f, _Any) || __OXCLC_FOLDS(_Any / 3.0f, _Any * (1.0f / 3.0f))) \
    __oxclc_needs_strict_math();
#endif

// Calls, negations and choices heed the pragmas only within the operand of a builtin that does.
#define __OXCLC_BEGIN \
  _Pragma("clang fp reassociate(off)") _Pragma("clang fp contract(off)") \
  __OXCLC_UNKNOWN(unsigned, _Zero) __OXCLC_UNKNOWN(__oxclc_ulong, _LongZero) __OXCLC_CHECK \
  (void)__builtin_isnan(__extension__({
#define __OXCLC_END 0.0f; })); __builtin_unreachable();

#define __OXCLC_as_float(_X) __builtin_bit_cast(float, (unsigned)(_X))
#define __OXCLC_as_double(_X) __builtin_bit_cast(double, (__oxclc_ulong)(_X))
#define __OXCLC_bits_of_float(_X) __builtin_bit_cast(unsigned, (float)(_X))
#define __OXCLC_bits_of_double(_X) __builtin_bit_cast(__oxclc_ulong, (double)(_X))
#define __OXCLC_double_of_int(_X) (double)(_X)
// A sum, since an exclusive or would cancel that of the next builtin.
#define __OXCLC_seal_float(_X) __OXCLC_as_float(__OXCLC_bits_of_float(_X) + _Zero)
#define __OXCLC_seal_double(_X) __OXCLC_as_double(__OXCLC_bits_of_double(_X) + _LongZero)
#define __OXCLC_seal_uint(_X) ((_X) + _Zero)
#define __OXCLC_seal_ulong(_X) ((_X) + _LongZero)
#if __OXCLC_FUSES
// Adding -0 changes no product, and costs nothing.
#define __OXCLC_mul_float(_X, _Y) __builtin_fmaf(_X, _Y, __OXCLC_as_float(0x80000000U ^ _Zero))
#define __OXCLC_mul_double(_X, _Y) __builtin_fma(_X, _Y, __OXCLC_as_double(1ULL << 63 ^ _LongZero))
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
