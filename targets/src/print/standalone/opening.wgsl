// Declare the constants OXCLC_GROUP and OXCLC_BINDING beside this text, and bind a storage buffer of at
// least 4 bytes there. Its contents do not matter.
@group(OXCLC_GROUP) @binding(OXCLC_BINDING) var<storage, read> oxclc_guard: u32;

// Each function for users first fetches this zero. A product of four successive numbers is a multiple
// of 8, which a compiler does not know.
var<private> oxclc_zero: u32;
fn oxclc_begin() {
  let _N = oxclc_guard;
  oxclc_zero = ((_N * (_N + 1u) * (_N + 2u) * (_N + 3u)) & 7u) * _N;
}
