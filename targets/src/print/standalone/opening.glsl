// Define OXCLC_SET and OXCLC_BINDING before this text, and bind a uniform buffer of at least 4 bytes
// there. Its contents do not matter.
#if !defined(OXCLC_SET) || !defined(OXCLC_BINDING)
#error "oxclc needs a uniform buffer: define OXCLC_SET and OXCLC_BINDING"
#endif
layout(set = OXCLC_SET, binding = OXCLC_BINDING) uniform OxclcGuard { uint oxclc_guard; };

// The ids of the specialization constants that choose the driver's own `fma`. Set one only if the
// self-test of its type passes with it.
#ifndef OXCLC_FUSED_F32_ID
#define OXCLC_FUSED_F32_ID 1032
#endif
#ifndef OXCLC_FUSED_F64_ID
#define OXCLC_FUSED_F64_ID 1064
#endif

// No square is 5 modulo 8, which a compiler does not know.
uint oxclc_zero() { return oxclc_guard * (oxclc_guard + 2u) == 4u ? oxclc_guard : 0u; }
