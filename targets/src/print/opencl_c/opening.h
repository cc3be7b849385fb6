#ifndef __OXCLC_OPENED
#define __OXCLC_OPENED
// This takes the place of oxclc.h.
#undef OXCLC_H
#define OXCLC_H

// What the compiler has, before a program can change the macros that tell.
#ifdef cl_khr_fp16
#define __OXCLC_HALF
#endif
#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#define __OXCLC_DOUBLE
#endif
// PoCL 3 takes OpenCL C 2.0, but without its generic pointers.
#if __OPENCL_C_VERSION__ == 200 ? !defined(POCL_DEVICE_ADDRESS_BITS) || __clang_major__ > 15 \
                                : defined(__opencl_c_generic_address_space)
#define __OXCLC_GENERIC
#endif
// Ours for a named address space would be a better match than a program's own for the generic one.
#if defined(__OXCLC_YIELDS) && defined(__OXCLC_GENERIC) && defined(_OPENCL_BASE_H_) && \
    !defined(__opencl_c_named_address_space_builtins) && !defined(POCL_DEVICE_ADDRESS_BITS)
#define __OXCLC_ONLY_GENERIC
#endif
#ifdef __has_builtin
#if __has_builtin(__builtin_elementwise_fma) && __has_builtin(__builtin_elementwise_rint) && \
    __has_builtin(__builtin_elementwise_sqrt)
#define __OXCLC_ELEMENTWISE
#endif
#endif

// OpenCL C 1.1 has no `static`.
#if __OPENCL_C_VERSION__ >= 120
#define __OXCLC_STATIC static
#else
#define __OXCLC_STATIC __attribute__((__internal_linkage__))
#endif
#define __OXCLC_INLINE __OXCLC_STATIC __inline__ __attribute__((__always_inline__))
#define __OXCLC_COLD __OXCLC_STATIC __attribute__((__noinline__))
// Intel's CPU runtime vectorizes a function of 3-vectors wrongly unless it inlines that. So either
// all of the program's functions are inlined, or ours must not make them larger.
#if defined(cl_intel_vec_len_hint) && !defined(__OXCLC_MAY_GROW)
#define __OXCLC_HOT __OXCLC_COLD
#else
#define __OXCLC_HOT __OXCLC_STATIC __inline__
#endif

// We declare the driver's function again, with the symbol of ours. So each call chooses its overload
// as before. A program's own definition would take that symbol too, so the function is also `naked`,
// which none with a body in C may be.
#define __OXCLC_PLAIN __attribute__((__overloadable__))
#if !defined(__OXCLC_YIELDS) || __OPENCL_C_VERSION__ < 120
#define __OXCLC_DEFINE(_Result, _Name, _Symbol, _Parameters) \
  __OXCLC_PLAIN __attribute__((__naked__)) _Result _Name _Parameters __asm__(#_Symbol); \
  __OXCLC_INLINE _Result _Symbol _Parameters __asm__(#_Symbol); \
  __OXCLC_INLINE _Result _Symbol _Parameters
#else
// Or ours is only for inlining, and such a definition takes its place. If a compiler does not inline
// it, the symbol stays undefined.
#define __OXCLC_YIELDING extern __inline__ __OXCLC_PLAIN __attribute__((__gnu_inline__, __always_inline__))
#define __OXCLC_DEFINE(_Result, _Name, _Symbol, _Parameters) \
  __OXCLC_YIELDING _Result _Name _Parameters __asm__(#_Symbol); \
  __OXCLC_YIELDING _Result _Name _Parameters
#endif
#define __OXCLC_LEAVE_OUT __OXCLC_PLAIN __attribute__((__naked__, __unavailable__("oxclc did not foresee it")))

// Where a compiler may rearrange arithmetic, values pass through a zero that it cannot know.
#if defined(OXCLC_NO_FAST_MATH) && !defined(__FAST_RELAXED_MATH__) && !defined(__FAST_MATH__)
#define __OXCLC_BEGIN
#define __OXCLC_SEAL(_Type, _Bits, _X) _X
// These divide and take roots correctly. Checking that would keep PoCL from vectorizing a kernel.
#if defined(__x86_64__) || defined(__aarch64__)
#define __OXCLC_ROUNDS 1
#else
#define __OXCLC_ROUNDS 0
#endif
#else
#define __OXCLC_ROUNDS 0
#define __OXCLC_BEGIN \
  __volatile__ uint _Unknown = 0; \
  __const uint _Zero = _Unknown;
#define __OXCLC_SEAL(_Type, _Bits, _X) \
  __builtin_astype(__builtin_astype(_X, _Bits) ^ (_Bits)_Zero, _Type)
#endif
#endif
