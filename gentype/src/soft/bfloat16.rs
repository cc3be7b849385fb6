//! Conversion between float and bfloat16, which is its upper half.

use half::bf16;

use crate::{Float, Instance, Mask, Val, Value};

#[inline]
pub(crate) fn widen<B: Instance>(x: Val<B, bf16>) -> Val<B, f32> {
    (x.bitcast::<Val<B, u16>>().convert::<Val<B, u32>>() << 16).bitcast()
}

/// To nearest even. Every NaN becomes the same one.
#[inline]
pub(crate) fn narrow<B: Instance>(x: Val<B, f32>) -> Val<B, bf16> {
    let bits = x.to_bits();
    let nearest = (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
    let nan = Val::<B, i32>::from(i64::from(bf16::NAN.to_bits()));
    x.is_nan().select(nan, nearest).convert::<Val<B, i16>>().bitcast()
}
