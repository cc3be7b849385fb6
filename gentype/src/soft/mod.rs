//! What stands in for each missing [`Capability`](crate::Capability), with the same bits.

mod fma;
mod half;
mod round;
mod sqrt;

pub(crate) use self::half::{narrow, widen};
pub(crate) use fma::fma;
pub(crate) use round::round;
pub(crate) use sqrt::sqrt;
