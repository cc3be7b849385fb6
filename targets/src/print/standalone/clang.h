#if defined(__clang__) && !defined(__NVCC__)
// These pragmas keep the options of the file out of our functions. The back end may still fuse any
// product, and a function's floats are assumed to be finite, so both meet a number that it cannot know.
#if __INCLUDE_LEVEL__
#pragma clang system_header
#endif
#pragma clang diagnostic push
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
// Some releases ignore the next pragma for some targets, and then cannot keep NaN and infinity.
#pragma clang diagnostic error "-Wignored-pragmas"
#endif
#pragma float_control(precise, on, push)
#pragma clang diagnostic pop
#ifndef __OXCLC_CLANG
#define __OXCLC_CLANG
#if defined(__SPIR__) || defined(__SPIRV__)
#define __OXCLC_UNKNOWN(_Type, _Name, _Value) volatile _Type _Name##Kept = _Value; _Type _Name = _Name##Kept;
#elif defined(__AMDGCN__)
#define __OXCLC_UNKNOWN(_Type, _Name, _Value) _Type _Name = _Value; __asm__("" : "+s"(_Name));
#else
#define __OXCLC_UNKNOWN(_Type, _Name, _Value) _Type _Name = _Value; __asm__("" : "+r"(_Name));
#endif
// Calls, negations and choices heed the pragmas only within the operand of a builtin that does.
#define __OXCLC_END 0.0f; })); __builtin_unreachable();
#define __OXCLC_BEGIN \
  _Pragma("clang fp reassociate(off)") _Pragma("clang fp contract(off)") \
  __OXCLC_UNKNOWN(unsigned, _Zero, 0) __OXCLC_UNKNOWN(__oxclc_ulong, _LongZero, 0) \
  (void)__builtin_isnan(__extension__({
#define __OXCLC_as_float(_X) __builtin_bit_cast(float, (unsigned)(_X))
#define __OXCLC_as_double(_X) __builtin_bit_cast(double, (__oxclc_ulong)(_X))
#define __OXCLC_bits_of_float(_X) __builtin_bit_cast(unsigned, (float)(_X))
#define __OXCLC_bits_of_double(_X) __builtin_bit_cast(__oxclc_ulong, (double)(_X))
#define __OXCLC_seal_float(_X) __OXCLC_as_float(__OXCLC_bits_of_float(_X) ^ _Zero)
#define __OXCLC_seal_double(_X) __OXCLC_as_double(__OXCLC_bits_of_double(_X) ^ _LongZero)
// Adding -0 changes no product, and costs nothing.
#define __OXCLC_FUSED_float(_X, _Y) __builtin_fmaf(_X, _Y, __OXCLC_seal_float(-0.0f))
#define __OXCLC_FUSED_double(_X, _Y) __builtin_fma(_X, _Y, __OXCLC_seal_double(-0.0))
#endif
#endif
