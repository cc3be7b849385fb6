// Whole kernels for `verify --via source`. Each paragraph is a program of its own, with one kernel,
// and is also built with `double` for `float`. An input is between 1 and 4. No sum cancels and no
// branch depends on a builtin's result, so any conforming builtins give nearly the same results.

float softplus(float x) { return log1p(exp(x)); }
float swish(float x) { return x * (1 + tanh(x / 2)) / 2; }
float stacked(float x) { return softplus(swish(x)) + swish(softplus(x)); }
kernel void helpers(global const float *in, global float *out) {
  float x = in[get_global_id(0)];
  out[get_global_id(0)] = stacked(x) + stacked(x / 3) + cbrt(stacked(x + 1));
}

float3 logarithms(float3 c) { return (float3)(log(c.x), log(c.y), log(c.z)); }
float3 graded(float3 c, float g) { return (float3)(pow(c.x, g), powr(c.y, g), exp10(c.z / 4)); }
float brightness(float3 c) { return sinh(c.x / 8) + 2 * cosh(c.y / 8) + 3 * erf(c.z); }
kernel void triples(global const float *in, global float *out) {
  float x = in[get_global_id(0)];
  float3 c = logarithms((float3)(x, x + 2, x + 3) * 3) + logarithms((float3)(x * 4));
  c += graded(c, x / 4) + graded(c.zxy, x / 8);
  out[get_global_id(0)] = brightness(c / 8) + brightness(c.yzx / 9) + length(c) + dot(c, atan(c));
}

typedef struct { float2 place; int count; float weights[3]; } particle;
particle moved(particle p, float by) {
  p.place += (float2)(cos(by / 4), sin(by / 2));
  p.weights[p.count++ % 3] += hypot(p.place.x, p.place.y);
  return p;
}
void cooled(particle *p) { p->weights[0] += expm1(p->weights[1] / 8) + rsqrt(p->weights[2]); }
kernel void structs(global const float *in, global float *out) {
  float x = in[get_global_id(0)];
  particle p = {(float2)(x, 2 * x), (int)get_global_id(0), {x, 1, 2}};
  p = moved(moved(p, x), x / 2);
  cooled(&p);
  out[get_global_id(0)] = p.weights[0] + 2 * p.weights[1] + 3 * p.weights[2] + p.place.y;
}

kernel void loops(global const float *in, global float *out) {
  float sum = 0;
  float x = in[get_global_id(0)];
  for (int i = 0; i <= (int)get_global_id(0) % 7; i++) {
    for (int j = i; j < 4; j++) {
      sum += exp2(-x * (float)j / 4) + asinh(x + (float)i);
    }
    x = sqrt(x + 1) + atan2(x, (float)(i + 1));
  }
  out[get_global_id(0)] = sum + x;
}

float chosen(float x, uint way) {
  switch (way) {
  case 0: return tgamma(x);
  case 1: return x < 2 ? acos(x / 4) : log2(x);
  case 2: return 2 + sin(ldexp(x, 40));
  default: return way % 2 ? erfc(x / 4) : fmod(x * 1024, (float)(way + 1)) + 1;
  }
}
kernel void branches(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  out[i] = chosen(in[i], i % 5);
  if (in[i] > 3) {
    return;
  }
  out[i] += chosen(in[i] + 1, i % 7);
}

float4 waves(float4 x, float4 *rest) {
  float4 whole;
  float4 sum = sincos(x / 4, rest) + fract(x, &whole);
  return sum + whole;
}
kernel void vectors(global const float *in, global float *out) {
  float4 rest;
  float4 x = in[get_global_id(0)] + (float4)(0, 1, 2, 1);
  float4 y = waves(x, &rest) + exp(normalize(x)) + clamp(log(x), x / 8, x);
  out[get_global_id(0)] = dot(y, mix(y, rest + 2, x / 8));
}

kernel void barriers(global const float *in, global float *out) {
  local float shared[16];
  size_t i = get_local_id(0);
  shared[i] = log(in[get_global_id(0)] + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  float before = shared[(i + 1) % 16];
  for (size_t gap = 8; gap > 0; gap /= 2) {
    float other = exp(shared[i ^ gap] / 4);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[i] = hypot(shared[i], other);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = shared[15 - i] + before;
}
