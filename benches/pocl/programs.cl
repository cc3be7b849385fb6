// Whole programs, as people write them: in scalars. Each work-item writes one float.

enum { BODIES = 256, ROW = 64 };

static float normal(float x) { return 0.5f + (0.5f * erf(x * M_SQRT1_2_F)); }

kernel void black_scholes(global const float *x, global const float *y, global float *out) {
  size_t i = get_global_id(0);
  float spot = 5.0f + x[i], strike = 1.0f + y[i], years = 0.25f + (0.1f * x[i]);
  float spread = 0.3f * sqrt(years);
  float d1 = ((log(spot / strike) + (0.02f * years)) / spread) + (0.5f * spread);
  out[i] = (spot * normal(d1)) - (strike * exp(-0.02f * years) * normal(d1 - spread));
}

kernel void n_body(global const float *x, global const float *y, global float *out) {
  size_t i = get_global_id(0);
  float pull = 0.0f;
  for (size_t j = 0; j < BODIES; j++) {
    float dx = x[j] - x[i], dy = y[j] - y[i];
    float inverse = rsqrt((dx * dx) + (dy * dy) + 0.01f);
    pull += dx * inverse * inverse * inverse;
  }
  out[i] = pull;
}

static float gelu(float x) {
  return 0.5f * x * (1.0f + tanh(0.7978846f * (x + (0.044715f * x * x * x))));
}

// A softmax over the GELUs of each work-group.
kernel void softmax_gelu(global const float *x, global const float *y, global float *out) {
  local float terms[ROW];
  size_t i = get_global_id(0);
  float term = exp(gelu(0.2f * (x[i] - y[i])) - 6.0f);
  terms[get_local_id(0)] = term;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t step = ROW / 2; step > 0; step /= 2) {
    if (get_local_id(0) < step) {
      terms[get_local_id(0)] += terms[get_local_id(0) + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = term / terms[0];
}
