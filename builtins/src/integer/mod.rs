//! The specification's "Integer Functions". Their `min`, `max` and `clamp` are in
//! [`common`](crate::common).

mod arithmetic;
mod bits;
mod dot;
mod packed;

families! { arithmetic, bits, dot, packed }
