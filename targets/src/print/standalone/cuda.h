#if defined(__NVCC__) || defined(__CUDACC_RTC__) && !defined(__clang__)
#ifndef __OXCLC_CUDA
#define __OXCLC_CUDA
#define __OXCLC_TABLE static __device__ const
#define __OXCLC_PUBLIC __device__ __forceinline__
#define __OXCLC_INLINE static __OXCLC_PUBLIC
#define __OXCLC_COLD static inline __device__ __noinline__

#define __OXCLC_as_float __uint_as_float
#define __OXCLC_as_double(_X) __longlong_as_double((long long)(_X))
#define __OXCLC_bits_of_float __float_as_uint
#define __OXCLC_bits_of_double(_X) (__oxclc_ulong)__double_as_longlong(_X)
#define __OXCLC_LIBRARY(_Name) _Name
#define __OXCLC_clz_uint(_X) (unsigned)__clz((int)(_X))
#define __OXCLC_clz_ulong(_X) (unsigned)__clzll((long long)(_X))
#define __OXCLC_mul_high_uint __umulhi
#define __OXCLC_mul_high_ulong __umul64hi
#define __OXCLC_PTX(_Name, _Type, _Code, _Register) \
  __OXCLC_PUBLIC _Type _Name(_Type _X) { asm(_Code " %0, %0;" : "+" _Register(_X)); return _X; }
__OXCLC_PTX(__OXCLC_reciprocal_seed_float, float, "rcp.approx.ftz.f32", "f")
__OXCLC_PTX(__OXCLC_reciprocal_seed_double, double, "rcp.approx.ftz.f64", "d")
__OXCLC_PTX(__OXCLC_root_seed_float, float, "rsqrt.approx.ftz.f32", "f")
__OXCLC_PTX(__OXCLC_root_seed_double, double, "rsqrt.approx.ftz.f64", "d")
// With `-ftz=true`, `fabsf` would flush.
__OXCLC_PTX(__OXCLC_magnitude, float, "abs.f32", "f")
#endif

#elif defined(__HIP__) && !defined(__NVPTX__)
#pragma clang system_header
#ifndef __OXCLC_HIP
#define __OXCLC_HIP
#define __OXCLC_TABLE static __attribute__((device)) const
#define __OXCLC_PUBLIC inline __attribute__((device, always_inline))
#define __OXCLC_INLINE static __OXCLC_PUBLIC
#define __OXCLC_COLD static inline __attribute__((device, noinline))

// No pragma keeps fast-math out of code for AMD. So each float passes through an empty instruction.
#ifdef __AMDGCN__
#define __OXCLC_seal(_X) ({ auto _Sealed = (_X); __asm__("" : "+v"(_Sealed)); _Sealed; })
#else
#define __OXCLC_seal(_X) ({ auto _Sealed = (_X); __asm__("" : "+r"(_Sealed)); _Sealed; })
#endif
#define __OXCLC_as_float(_X) __builtin_bit_cast(float, (unsigned)(_X))
#define __OXCLC_as_double(_X) __builtin_bit_cast(double, (__oxclc_ulong)(_X))
#define __OXCLC_bits_of_float(_X) __OXCLC_seal(__builtin_bit_cast(unsigned, (float)(_X)))
#define __OXCLC_bits_of_double(_X) __OXCLC_seal(__builtin_bit_cast(__oxclc_ulong, (double)(_X)))
#define __OXCLC_LIBRARY(_Name) __builtin_##_Name
#define __OXCLC_clz_uint(_X) ((_X) ? (unsigned)__builtin_clz(_X) : 32U)
#define __OXCLC_clz_ulong(_X) ((_X) ? (unsigned)__builtin_clzll(_X) : 64U)
#define __OXCLC_mul_high_uint(_X, _Y) (unsigned)((__oxclc_ulong)(_X) * (_Y) >> 32)
#define __OXCLC_mul_high_ulong(_X, _Y) (__oxclc_ulong)((unsigned __int128)(_X) * (_Y) >> 64)
#define __OXCLC_sqrt_float __builtin_amdgcn_sqrtf
#define __OXCLC_sqrt_double __builtin_amdgcn_sqrt
#define __OXCLC_reciprocal_seed_float __builtin_amdgcn_rcpf
#define __OXCLC_reciprocal_seed_double __builtin_amdgcn_rcp
#define __OXCLC_root_seed_float __builtin_amdgcn_rsqf
#define __OXCLC_root_seed_double __builtin_amdgcn_rsq
#endif

#else
#error "oxclc's header for CUDA needs NVRTC, nvcc or HIP; clang's CUDA takes our libdevice instead"
#endif

typedef long long __oxclc_long;
typedef unsigned long long __oxclc_ulong;
typedef bool __oxclc_bool;
#define __OXCLC_SOFTWARE __OXCLC_INLINE
#define __OXCLC_RARE __OXCLC_COLD
#define __OXCLC_BEGIN
#define __OXCLC_END
