#ifndef __OXCLC_CUDA
#define __OXCLC_CUDA
typedef long long __oxclc_long;
typedef unsigned long long __oxclc_ulong;
typedef bool __oxclc_bool;

#define __OXCLC_TABLE static __device__ const
#define __OXCLC_PUBLIC __device__ __forceinline__
#define __OXCLC_INLINE static __OXCLC_PUBLIC
#define __OXCLC_SOFTWARE __OXCLC_INLINE
#define __OXCLC_RARE __OXCLC_COLD

#if defined(__NVCC__) || defined(__CUDACC_RTC__) && !defined(__clang__)
// Every operation names its rounding mode, so nothing is fused or approximated.
#define __OXCLC_PTX 1
#define __OXCLC_COLD static inline __device__ __noinline__
#define __OXCLC_BEGIN
#define __OXCLC_END
#define __OXCLC_as_float __uint_as_float
#define __OXCLC_as_double(_X) __longlong_as_double((long long)(_X))
#define __OXCLC_bits_of_float __float_as_uint
#define __OXCLC_bits_of_double(_X) (__oxclc_ulong)__double_as_longlong(_X)
#define __OXCLC_seal_float(_X) (_X)
#define __OXCLC_seal_double(_X) (_X)
#define __OXCLC_NEAREST(_Intrinsic, _Plain) _Intrinsic
#define __OXCLC_mul_float __fmul_rn
#define __OXCLC_mul_double __dmul_rn
#define __OXCLC_sqrt_float __fsqrt_rn
#define __OXCLC_sqrt_double __dsqrt_rn
#define __OXCLC_LIBRARY(_Name) _Name
#define __OXCLC_SEED(_Name, _Type, _Code, _Register) \
  __OXCLC_PUBLIC _Type _Name(_Type _X) { asm(_Code " %0, %0;" : "+" _Register(_X)); return _X; }
__OXCLC_SEED(__OXCLC_reciprocal_seed_float, float, "rcp.approx.ftz.f32", "f")
__OXCLC_SEED(__OXCLC_reciprocal_seed_double, double, "rcp.approx.ftz.f64", "d")
__OXCLC_SEED(__OXCLC_root_seed_float, float, "rsqrt.approx.ftz.f32", "f")
__OXCLC_SEED(__OXCLC_root_seed_double, double, "rsqrt.approx.ftz.f64", "d")

#elif defined(__HIP__) && !defined(__NVPTX__)
// HIP's intrinsics are plain operations, and its options make quotients and roots approximate.
#define __OXCLC_PTX 0
#define __OXCLC_COLD static inline __device__ __attribute__((noinline))
#define __OXCLC_NEAREST(_Intrinsic, _Plain) (_Plain)
#define __OXCLC_mul_float __OXCLC_FUSED_float
#define __OXCLC_mul_double __OXCLC_FUSED_double
#define __OXCLC_sqrt_float __builtin_amdgcn_sqrtf
#define __OXCLC_sqrt_double __builtin_amdgcn_sqrt
#define __OXCLC_LIBRARY(_Name) __builtin_##_Name
#define __OXCLC_reciprocal_seed_float __builtin_amdgcn_rcpf
#define __OXCLC_reciprocal_seed_double __builtin_amdgcn_rcp
#define __OXCLC_root_seed_float __builtin_amdgcn_rsqf
#define __OXCLC_root_seed_double __builtin_amdgcn_rsq

#else
#error "oxclc's header for CUDA needs NVRTC, nvcc or HIP; clang's CUDA takes our libdevice instead"
#endif

#define __OXCLC_clz_uint(_X) (unsigned)__clz((int)(_X))
#define __OXCLC_clz_ulong(_X) (unsigned)__clzll((long long)(_X))
#define __OXCLC_mul_high_uint __umulhi
#define __OXCLC_mul_high_ulong __umul64hi
#endif
