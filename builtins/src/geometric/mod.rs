//! The specification's "Geometric Functions".

mod length;
mod product;

/// Points have up to four coordinates.
const DIMENSIONS: [u32; 4] = [1, 2, 3, 4];

families! { length, product }
