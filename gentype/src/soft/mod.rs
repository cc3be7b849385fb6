//! What stands in for each missing [`Ability`](crate::Ability), with the same bits.

pub(crate) mod bfloat16;
mod convert;
mod directed;
mod fma;
mod half;
mod integer;
mod round;
mod scale;
mod sqrt;

pub(crate) use self::half::{narrow, widen};
pub(crate) use convert::{flushed, redirect, to_integer};
pub(crate) use directed::directed;
pub(crate) use fma::fma;
pub(crate) use integer::{add_saturating, funnel_shift, mul_high, reverse_bits, sub_saturating};
pub(crate) use round::round;
pub(crate) use scale::scale;
pub(crate) use sqrt::{sqrt, sqrt_of_neighbour};
