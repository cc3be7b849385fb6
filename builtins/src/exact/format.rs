//! The formats that results are rounded to, and the step from a fast result to a certain one.

use gentype::{Float, Instance, Int, Mask, Of, Scalar, Val, Value, bf16, f16};

use super::big::{Big, Truth, Word};

/// Half, float, double or bfloat16.
pub trait Format: Value {
    /// The float that holds its values.
    type Work: Float<Instance = Self::Instance>;
    const DIGITS: i64 = Self::TYPE.digits();
    const EMAX: i64 = Self::TYPE.emax();

    /// The bits of the nearest number.
    #[inline]
    fn narrow(y: Self::Work) -> Self::Int {
        y.convert::<Self>().bitcast()
    }
}

impl<B: Instance> Format for Val<B, f16> {
    type Work = Val<B, f32>;
}

impl<B: Instance> Format for Val<B, f32> {
    type Work = Self;
}

impl<B: Instance> Format for Val<B, f64> {
    type Work = Self;
}

impl<B: Instance> Format for Val<B, bf16> {
    type Work = Val<B, f32>;
}

/// The bits of a result, and whether they are in doubt.
pub type Guess<F> = (<F as Value>::Int, Of<F, bool>);

/// For a half or a bfloat16, from a float that is within 1 ULP.
#[inline]
pub fn from_float<F: Format>(y: F::Work) -> Guess<F> {
    let magnitude = y.magnitude_bits();
    let ends = [(magnitude - 2).at_least(0), magnitude + 2];
    let [low, high] = ends.map(|bits| F::narrow(Float::from_bits(bits)));
    (F::narrow(y), y.is_finite().convert::<Of<F, bool>>() & low.ne(high).convert::<Of<F, bool>>())
}

/// For a float, from a double that is within 1 ULP.
#[inline]
pub fn from_double<F: Format>(y: Of<F, f64>) -> Guess<F> {
    let ends = [-f64::EPSILON, f64::EPSILON].map(|error| y * (1.0 + error));
    let [low, high] = ends.map(|end| F::narrow(end.convert()));
    (low, low.ne(high).convert())
}

/// An argument, and whether it is finite and not zero, as a subnormal one is where that is flushed.
pub fn operand<T: Value>(x: T) -> (Big<T::Instance>, Truth<T::Instance>) {
    if T::TYPE == Scalar::BFloat16 {
        return operand(x.convert::<Of<T, f32>>());
    }
    let (big, most) = (Big::of(x), if T::TYPE.is_float() { T::TYPE.emax() } else { T::BITS });
    (
        big,
        x.ne(T::Int::from(0).bitcast::<T>()).convert::<Truth<T::Instance>>()
            & big.exponent.le(Word::from(most)),
    )
}

/// The bits of the `accurate` magnitude with the sign of a `rough` result. That is right already
/// where it is NaN, or where an argument is zero or infinite.
pub fn settled<F: Format>(
    rough: F::Work,
    are_plain: Of<F, bool>,
    accurate: impl FnOnce() -> Big<F::Instance>,
) -> F::Int {
    let bits = F::narrow(rough);
    let magnitude = || accurate().rounded(F::DIGITS, F::EMAX).convert::<F::Int>();
    let is_needed = are_plain & !rough.is_nan().convert::<Of<F, bool>>();
    is_needed.rarely(|| magnitude() | (bits & F::Int::LEAST), bits)
}
