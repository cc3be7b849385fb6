//! What C, CUDA and HIP have and OpenCL C lacks. `oxclc.h` declares it for kernels.

mod bessel;
mod directed;
mod modified;
pub(crate) mod norm;
mod order;
mod pieces;
mod probability;
pub(crate) mod variety;

pub use norm::{norm, rnorm};

families! { bessel, directed, modified, norm, order, probability, variety }
