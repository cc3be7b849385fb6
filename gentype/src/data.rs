//! Precision as data: constants and polynomials, each with a version per format.

use crate::{DoubleWord, Float, Instance, PerTier, Scalar};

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
        F::Instance::step(
            #[inline(always)]
            move || {
                let (coefficients, z) = (self.of::<F>(), x * x);
                let last = (coefficients.len() - 1) / 2;
                let mut sum = pair(coefficients, last, x);
                for index in (0..last).rev() {
                    sum = z.fma(sum, pair(coefficients, index, x));
                }
                sum
            },
        )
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
    F::Instance::step(
        #[inline(always)]
        move || {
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
        },
    )
}

/// Pairs up the terms as a polynomial in `x^2`, those again in `x^4`, and so on.
#[inline(always)]
fn estrin<F: Float>(coefficients: &[f64], x: F) -> F {
    F::Instance::step(
        #[inline(always)]
        move || {
            const MOST_PAIRS: usize = 16;
            // A term that would need a power of its own takes Horner's rule: the chain is no longer.
            let is_apart = |count: usize| count > 2 && (count - 1).is_power_of_two();
            let mut apart = is_apart(coefficients.len()).then(|| (F::from(coefficients[0]), x));
            let coefficients = &coefficients[usize::from(apart.is_some())..];

            // With the first level in the loop too, LLVM would not unroll that for a long polynomial.
            let (mut terms, mut count, mut power) =
                ([x; MOST_PAIRS], coefficients.len().div_ceil(2), x);
            for (index, term) in terms[..count].iter_mut().enumerate() {
                *term = pair(coefficients, index, x);
            }
            for _ in 0..count.next_power_of_two().ilog2() {
                if count == 1 {
                    break;
                }
                power = power * power;
                let first = usize::from(is_apart(count));
                if first == 1 {
                    (count, apart) = (count - 1, Some((terms[0], power)));
                }
                for index in 0..count.div_ceil(2) {
                    terms[index] = pair(&terms[first..first + count], index, power);
                }
                count = count.div_ceil(2);
            }
            apart.map_or(terms[0], |(lowest, power)| power.fma(terms[0], lowest))
        },
    )
}

/// The pair of `terms` at an `index`, as a polynomial in `x`. The last may be a single term.
#[inline(always)]
fn pair<F: Float>(terms: &[impl Into<F> + Copy], index: usize, x: F) -> F {
    let even = terms[2 * index];
    if 2 * index + 1 == terms.len() { even.into() } else { x.fma(terms[2 * index + 1], even) }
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
        F::Instance::step(
            #[inline(always)]
            move || {
                let (wide, rest) = self.hi.of::<F>().split_at(self.lo.of::<F>().len());
                let mut sum = DoubleWord::from(evaluate(rest, x.hi));
                for term in (0..wide.len()).rev() {
                    sum = sum.mul_add_to(x, wide[term].into()).plus_small(self.lo.of::<F>()[term]);
                }
                sum
            },
        )
    }
}
