// Calls the functions that are no plain overloads, for vendor.rs. Each takes 3, 4 and 12.

#include <oxclc.h>

#define OF_FORMAT(T, F) \
  void __nv_sincos##F(T x, T sine[], T cosine[]); \
  void __nv_sincospi##F(T x, T sine[], T cosine[]); \
  T __nv_nan##F(const char *tag); \
  T __nv_norm##F(int count, const T *p); \
  T __nv_rnorm##F(int count, const T *p); \
  static void of_##T(const T *in, global double *out) { \
    T pairs[4]; \
    __nv_sincos##F(in[0], &pairs[0], &pairs[1]); \
    __nv_sincospi##F(in[0] / 16, &pairs[2], &pairs[3]); \
    for (int i = 0; i < 4; i++) { \
      out[i] = pairs[i]; \
    } \
    out[4] = __nv_nan##F(0); \
    out[5] = __nv_norm##F(3, in); \
    out[6] = __nv_rnorm##F(2, in); \
    out[7] = __nv_norm##F(-1, in); \
  }

#if defined(LIBDEVICE)
OF_FORMAT(float, f)
OF_FORMAT(double, )
void __nv_fast_sincosf(float x, float *sine, float *cosine);

void run(global const float *floats, global const double *doubles, global double *out) {
  float sine, cosine;
  of_float(floats, out);
  of_double(doubles, out + 8);
  __nv_fast_sincosf(floats[0], &sine, &cosine);
  out[16] = sine;
  out[17] = cosine;
}
#elif defined(OCML)
float __ockl_fdot2(half2 a, half2 b, float c, bool clamp);

void run(global const float *floats, global const double *doubles, global double *out) {
  half2 a = {floats[0], floats[1]}, b = {doubles[2], -1};
  out[0] = __ockl_fdot2(a, b, 0.5f, false);
  out[1] = __ockl_fdot2(a, b, 0.5f, true);
}
#else
void run(global const float *floats, global const double *doubles, global double *out) {
  out[0] = norm(3, floats);
  out[1] = rnorm(2, doubles);
  out[2] = j0((float3)(floats[0])).z;
}
#endif
