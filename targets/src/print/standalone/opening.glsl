// Define OXCLC_SET and OXCLC_BINDING before this text, and bind a storage buffer of at least 4 bytes
// there. Its contents do not matter.
#if !defined(OXCLC_SET) || !defined(OXCLC_BINDING)
#error "oxclc needs a storage buffer: define OXCLC_SET and OXCLC_BINDING"
#endif
layout(set = OXCLC_SET, binding = OXCLC_BINDING) readonly buffer OxclcGuard { uint oxclc_guard; };

// The ids of the specialization constants that choose the driver's own `fma`. Set one only if the
// self-test of its type passes with it.
#ifndef OXCLC_FUSED_F32_ID
#define OXCLC_FUSED_F32_ID 1032
#endif
#ifndef OXCLC_FUSED_F64_ID
#define OXCLC_FUSED_F64_ID 1064
#endif

// Each function for users first fetches this zero. A product of four successive numbers is a multiple
// of 8, which a compiler does not know. naga would drop `precise` and give other bits, but it refuses
// `uaddCarry`.
uint oxclc_zero;
void oxclc_begin() {
  uint _N = oxclc_guard, _C;
  oxclc_zero = (_N * uaddCarry(_N, 1u, _C) * (_N + 2u) * (_N + 3u) & 7u) * _N;
}
