//! Precision as data: constants and polynomials, each with a version per format.

use crate::{DoubleWord, Float, PerTier, Scalar};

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
    #[inline(always)]
    pub fn double_word<F: Float>(self) -> DoubleWord<F> {
        let Words { hi, lo, .. } = self.of::<F>();
        DoubleWord::new(hi.into(), lo)
    }

    /// The rounded product with a moderate `x`, however small: it is formed far from underflow.
    #[inline(always)]
    pub fn times<F: Float>(self, x: DoubleWord<F>) -> F {
        let down = F::EPSILON * F::EPSILON;
        (x * self.double_word().scale(1.0 / down)).round() * down
    }
}

/// The coefficients of a polynomial, lowest degree first.
pub type Polynomial = PerFormat<&'static [f64]>;

impl Polynomial {
    /// The value at `x`.
    #[inline(always)]
    pub fn at<F: Float>(self, x: F) -> F {
        evaluate(self.of::<F>(), x)
    }

    /// The same by Estrin's scheme alone. That is a shorter chain, but may round twice as much.
    #[inline(always)]
    pub fn by_estrin<F: Float>(self, x: F) -> F {
        estrin(self.of::<F>(), x)
    }

    /// The same by Horner's rule in `x^2`: half as long a chain, for one more product.
    #[inline(always)]
    pub fn by_pairs<F: Float>(self, x: F) -> F {
        let (z, pairs) = (x * x, self.of::<F>().chunks(2).rev());
        let mut sum = None;
        for pair in pairs {
            let pair = if let &[even, odd] = pair { x.fma(odd, even) } else { pair[0].into() };
            sum = Some(if let Some(sum) = sum { z.fma(sum, pair) } else { pair });
        }
        sum.expect("a polynomial has a coefficient")
    }

    /// The lowest coefficient, and the value at `x` of the polynomial that the others make.
    #[inline(always)]
    pub fn apart_at<F: Float>(self, x: F) -> (F, F) {
        (self.of::<F>()[0].into(), evaluate(&self.of::<F>()[1..], x))
    }

    /// The value at `x` by [`Float::mad`], whose bits depend on the target.
    #[inline]
    pub fn roughly_at<F: Float>(self, x: F) -> F {
        let coefficients = self.of::<F>().iter().rev().map(|&coefficient| F::from(coefficient));
        coefficients.reduce(|sum, next| sum.mad(x, next)).expect("a polynomial has a coefficient")
    }
}

/// A processor overlaps only so many operations, so a long chain of them costs throughput too.
/// Horner's rule rounds least: it takes a short polynomial, and the lowest term of a long one.
#[inline(always)]
fn evaluate<F: Float>(coefficients: &[f64], x: F) -> F {
    /// The most terms of a short polynomial.
    const SHORT: PerTier<usize> = PerTier::new(&[3, 6]);
    /// The fewest terms of a long one that Horner's rule takes.
    const LOWEST: PerTier<usize> = PerTier::new(&[0, 1]);

    let serial = match coefficients.len() {
        count if count <= SHORT.of::<F>() => count - 1,
        // That leaves Estrin's scheme whole pairs.
        count => (count % 2).max(LOWEST.of::<F>()),
    };
    let (low, high) = coefficients.split_at(serial);
    low.iter().rev().fold(estrin(high, x), |sum, &coefficient| sum.fma(x, coefficient))
}

/// Pairs up the terms as a polynomial in `x^2`, those again in `x^4`, and so on.
#[inline(always)]
fn estrin<F: Float>(coefficients: &[f64], x: F) -> F {
    const MOST_TERMS: usize = 32;
    let mut terms = [x; MOST_TERMS];
    terms.iter_mut().zip(coefficients).for_each(|(term, &coefficient)| *term = coefficient.into());
    let (mut first, mut count, mut power, mut apart) = (0, coefficients.len(), x, None);
    for level in 0..count.next_power_of_two().ilog2() {
        if count == 1 {
            break;
        }
        power = if level == 0 { x } else { power * power };
        // A term that would need a power of its own takes Horner's rule: the chain is no longer.
        if count > 2 && (count - 1).is_power_of_two() {
            (first, count, apart) = (1, count - 1, Some((terms[0], power)));
        }
        for index in 0..count.div_ceil(2) {
            let (even, is_last) = (terms[first + 2 * index], 2 * index + 1 == count);
            terms[index] =
                if is_last { even } else { power.fma(terms[first + 2 * index + 1], even) };
        }
        (first, count) = (0, count.div_ceil(2));
    }
    apart.map_or(terms[0], |(lowest, power)| power.fma(terms[0], lowest))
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
    #[inline(always)]
    pub fn at<F: Float>(self, x: DoubleWord<F>) -> DoubleWord<F> {
        let (wide, rest) = self.hi.of::<F>().split_at(self.lo.of::<F>().len());
        let terms = wide.iter().zip(self.lo.of::<F>()).rev();
        terms.fold(evaluate(rest, x.hi).into(), |sum, (&hi, &lo)| {
            sum.mul_add_to(x, hi.into()).plus_small(lo)
        })
    }
}
