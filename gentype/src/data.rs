//! Precision as data: constants, polynomials and tables, each with a version per format.

use crate::{DoubleWord, Float, Instance, Int, Mask, Scalar, Value};

/// Something that differs between float and double. Half is computed in float.
#[derive(Clone, Copy, Debug)]
pub struct PerFormat<T> {
    /// The version for float.
    pub float: T,
    /// The version for double.
    pub double: T,
}

impl<T: Copy> PerFormat<T> {
    /// The version for `F`.
    #[inline]
    pub const fn of<F: Float>(self) -> T {
        match F::TYPE {
            Scalar::Float => self.float,
            Scalar::Double => self.double,
            _ => panic!("half has no data of its own: declare the builtin for `half as float`"),
        }
    }
}

/// A real number as a sum of three numbers of one format, each the rounded rest of those before.
#[derive(Clone, Copy, Debug)]
pub struct Words {
    /// The number, rounded.
    pub hi: f64,
    /// What `hi` leaves out, rounded.
    pub lo: f64,
    /// What `hi + lo` leaves out, rounded.
    pub tail: f64,
}

/// A real number to three times the precision of each format.
pub type Constant = PerFormat<Words>;

impl Constant {
    /// The first two words.
    #[inline]
    pub fn double_word<F: Float>(self) -> DoubleWord<F> {
        let Words { hi, lo, .. } = self.of::<F>();
        DoubleWord::new(hi.into(), lo)
    }

    /// The rounded product with a moderate `x`, however small: it is formed far from underflow.
    #[inline]
    pub fn times<F: Float>(self, x: DoubleWord<F>) -> F {
        let down = F::EPSILON * F::EPSILON;
        (x * self.double_word().scale(1.0 / down)).round() * down
    }
}

/// The coefficients of a polynomial, lowest degree first.
pub type Polynomial = PerFormat<&'static [f64]>;

impl Polynomial {
    /// The value at `x`.
    #[inline]
    pub fn at<F: Float>(self, x: F) -> F {
        evaluate(self.of::<F>(), x)
    }

    /// The value at `x` by [`Float::mad`], whose bits depend on the target.
    #[inline]
    pub fn roughly_at<F: Float>(self, x: F) -> F {
        let coefficients = self.of::<F>().iter().rev().map(|&coefficient| F::from(coefficient));
        coefficients.reduce(|sum, next| sum.mad(x, next)).expect("a polynomial has a coefficient")
    }
}

/// The lowest terms, which carry the rounding error, follow Horner's rule. The others are paired
/// up as a polynomial in `x^2`, which halves the chain of dependent operations.
#[inline]
fn evaluate<F: Float>(coefficients: &[f64], x: F) -> F {
    const SERIAL_TERMS: usize = 3;
    const WORTH_PAIRING: usize = 7;

    let serial = match coefficients.len() {
        ..WORTH_PAIRING => coefficients.len() - 1,
        _ => SERIAL_TERMS,
    };
    let (low, high) = coefficients.split_at(serial);
    let pairs = high.chunks(2).rev().map(|pair| match *pair {
        [even, odd] => x.fma(odd, even),
        _ => F::from(pair[0]),
    });
    let top = pairs.reduce(|sum, pair| sum.fma(x * x, pair));
    let top = top.expect("a polynomial has a coefficient");
    low.iter().rev().fold(top, |sum, &coefficient| sum.fma(x, coefficient))
}

/// A polynomial whose lowest terms are summed in two words. Each of those dominates the terms
/// after it, as [`DoubleWord::mul_add_to`] requires.
#[derive(Clone, Copy, Debug)]
pub struct WidePolynomial {
    /// Every coefficient, rounded.
    pub hi: Polynomial,
    /// What that leaves out of the lowest ones.
    pub lo: Polynomial,
}

impl WidePolynomial {
    /// The value at `x`.
    #[inline]
    pub fn at<F: Float>(self, x: DoubleWord<F>) -> DoubleWord<F> {
        let (wide, rest) = self.hi.of::<F>().split_at(self.lo.of::<F>().len());
        let terms = wide.iter().zip(self.lo.of::<F>()).rev();
        terms.fold(evaluate(rest, x.hi).into(), |sum, (&hi, &lo)| {
            sum.mul_add_to(x, hi.into()).plus_small(lo)
        })
    }
}

/// Integers of the format's size, in constant memory. Gathers are slow: keep them to cold paths.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// What the compiled library calls it.
    pub name: &'static str,
    /// The entries.
    pub entries: PerFormat<&'static [u64]>,
}

impl Table {
    /// The entry at `index`, or the last one if `index` is out of range.
    #[inline]
    pub fn get<F: Float>(self, index: F::Int) -> F::Int {
        let entries = self.entries.of::<F>();
        let last = entries.len() as i64 - 1;
        let index = index.lt_unsigned(last).select(index, last);
        F::Int::from_raw(F::Instance::lookup(self.name, entries, F::Int::TYPE, index.raw()))
    }
}
