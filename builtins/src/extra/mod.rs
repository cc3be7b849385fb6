//! What C, CUDA and HIP have and OpenCL C lacks. `oxclc.h` declares it for kernels.

mod bessel;
mod bessel_any_order;
mod bessel_modified;
mod directed;
pub(crate) mod math_variants;
pub(crate) mod norm;
pub(crate) mod pieces;
mod probability;

pub use norm::{norm, rnorm};

families! { bessel, directed, bessel_modified, norm, bessel_any_order, probability, math_variants }

// For the math library of C, which takes any order.
#[doc(hidden)]
pub use bessel_any_order::{jn_up_to, yn_up_to};
