// The functions that oxclc has beyond OpenCL C's, at every width. `oxclc show NAME` describes each.
// SPDX-License-Identifier: MIT OR Apache-2.0 WITH LLVM-exception

#ifndef OXCLC_H
#define OXCLC_H

#define OXCLC_PURE __attribute__((overloadable, const))

#define OXCLC_EVERY_WIDTH(DECLARE, T) \
  DECLARE(T, int, long) \
  DECLARE(T##2, int2, long2) \
  DECLARE(T##3, int3, long3) \
  DECLARE(T##4, int4, long4) \
  DECLARE(T##8, int8, long8) \
  DECLARE(T##16, int16, long16)

#if defined(__opencl_c_generic_address_space) || __OPENCL_C_VERSION__ == 200
#define OXCLC_EVERY_SPACE(DECLARE, T) DECLARE(T, generic)
#else
#define OXCLC_EVERY_SPACE(DECLARE, T) DECLARE(T, private) DECLARE(T, global) DECLARE(T, local)
#endif

#define OXCLC_SINCOSPI(T, SPACE) __attribute__((overloadable)) T sincospi(T x, SPACE T *cosval);

#define OXCLC_IN_MODE(T, MODE) \
  OXCLC_PURE T add##MODE(T x, T y); \
  OXCLC_PURE T sub##MODE(T x, T y); \
  OXCLC_PURE T mul##MODE(T x, T y); \
  OXCLC_PURE T div##MODE(T x, T y); \
  OXCLC_PURE T rcp##MODE(T x); \
  OXCLC_PURE T sqrt##MODE(T x); \
  OXCLC_PURE T fma##MODE(T a, T b, T c);

#define OXCLC_OF_EVERY_FORMAT(T, INT, LONG) \
  OXCLC_PURE T j0(T x); \
  OXCLC_PURE T j1(T x); \
  OXCLC_PURE T y0(T x); \
  OXCLC_PURE T y1(T x); \
  OXCLC_PURE T i0(T x); \
  OXCLC_PURE T i1(T x); \
  OXCLC_PURE T erfcx(T x); \
  OXCLC_PURE T erfinv(T x); \
  OXCLC_PURE T erfcinv(T x); \
  OXCLC_PURE T normcdf(T x); \
  OXCLC_PURE T normcdfinv(T x); \
  OXCLC_PURE T rcbrt(T x); \
  OXCLC_PURE T nearbyint(T x); \
  OXCLC_PURE T rhypot(T x, T y); \
  OXCLC_PURE T norm3d(T x, T y, T z); \
  OXCLC_PURE T rnorm3d(T x, T y, T z); \
  OXCLC_PURE T norm4d(T x, T y, T z, T w); \
  OXCLC_PURE T rnorm4d(T x, T y, T z, T w); \
  OXCLC_PURE T scalbn(T x, INT n); \
  OXCLC_PURE T scalbln(T x, LONG n); \
  OXCLC_EVERY_SPACE(OXCLC_SINCOSPI, T) \
  OXCLC_IN_MODE(T, _rte) \
  OXCLC_IN_MODE(T, _rtz) \
  OXCLC_IN_MODE(T, _rtp) \
  OXCLC_IN_MODE(T, _rtn)

#define OXCLC_BEYOND_HALF(T, INT, LONG) \
  OXCLC_OF_EVERY_FORMAT(T, INT, LONG) \
  OXCLC_PURE T jn(INT n, T x); \
  OXCLC_PURE T yn(INT n, T x); \
  OXCLC_PURE LONG lrint(T x); \
  OXCLC_PURE LONG llrint(T x); \
  OXCLC_PURE LONG lround(T x); \
  OXCLC_PURE LONG llround(T x);

#define OXCLC_OF_FLOAT(T, INT, LONG) OXCLC_PURE T fdividef(T x, T y);

// The length of the vector of `count` elements at `p`, and its reciprocal.
#define OXCLC_NORMS(T, SPACE) \
  __attribute__((overloadable)) T norm(int count, const SPACE T *p); \
  __attribute__((overloadable)) T rnorm(int count, const SPACE T *p);

OXCLC_EVERY_WIDTH(OXCLC_BEYOND_HALF, float)
OXCLC_EVERY_WIDTH(OXCLC_OF_FLOAT, float)
OXCLC_EVERY_SPACE(OXCLC_NORMS, float)
OXCLC_NORMS(float, constant)

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
OXCLC_EVERY_WIDTH(OXCLC_BEYOND_HALF, double)
OXCLC_EVERY_SPACE(OXCLC_NORMS, double)
OXCLC_NORMS(double, constant)
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
OXCLC_EVERY_WIDTH(OXCLC_OF_EVERY_FORMAT, half)
#endif

#endif
