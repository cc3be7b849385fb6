// Declare the constants OXCLC_GROUP and OXCLC_BINDING beside this text, and bind a uniform buffer of at
// least 4 bytes there. Its contents do not matter.
@group(OXCLC_GROUP) @binding(OXCLC_BINDING) var<uniform> oxclc_guard: u32;

// No square is 5 modulo 8, which a compiler does not know.
fn oxclc_zero() -> u32 { return select(0u, oxclc_guard, oxclc_guard * (oxclc_guard + 2u) == 4u); }
