// The price of a European call option, by the formula of Black and Scholes, eight at a time.

#define RATE 0.02f
#define VOLATILITY 0.3f

// The standard normal distribution function.
static float8 normal(float8 x) { return 0.5f + 0.5f * erf(x * M_SQRT1_2_F); }

kernel void price(global const float8 *spot, global const float8 *strike,
                  global const float8 *years, global float8 *call) {
  size_t i = get_global_id(0);
  float8 spread = VOLATILITY * sqrt(years[i]);
  float8 d1 = (log(spot[i] / strike[i]) + RATE * years[i]) / spread + 0.5f * spread;
  call[i] = spot[i] * normal(d1) - strike[i] * exp(-RATE * years[i]) * normal(d1 - spread);
}
