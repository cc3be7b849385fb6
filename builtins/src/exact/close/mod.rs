//! The fast paths in two words: those of doubles, and of the floats for which they are shortest.
//!
//! Each gives its result unrounded, with a bound of its error. A test holds doubles to half of that.

mod arc;
mod exp;
mod log;
mod root;
mod special;
mod trig;

pub use {arc::*, exp::*, log::*, root::*, special::*, trig::*};

use gentype::{
    Bundle, Constant, DoubleWord, Float, Frequency::Cold, Int, Mask, Scalar, Table, Value,
};

/// Whether the floats that take these paths need the device to have `double`.
pub const IN_DOUBLE: bool = false;

/// `2^-n`.
pub const fn bit(n: u32) -> f64 {
    1.0 / (1_u128 << n) as f64
}

/// The row at `index` modulo their number, which is a power of two. A float's table fits registers.
#[inline(always)]
fn node<F: Float>(table: Table, index: F::Int) -> impl Fn(usize) -> F + Copy {
    #[inline(always)]
    move |column| match table.entries.of::<F>().len() {
        Table::SHORT => table.short_row(index)(column),
        rows => table.row(index & (rows as i64 - 1))(column),
    }
}

/// The result `(y ± error * magnitude) * factor * 2^power`, wherever the arguments are usual.
#[derive(Clone, Copy)]
pub struct Close<F: Float> {
    pub y: DoubleWord<F>,
    magnitude: F,
    error: f64,
    /// A power of two, of either sign.
    pub factor: Option<F>,
    pub power: Option<F::Int>,
    pub is_usual: Option<F::Mask>,
}

impl<F: Float> Close<F> {
    /// With a relative `error`. Below `2^(EMIN + 2 DIGITS)` that is lost, and so is the second word.
    /// There `y` must be exact, as it is where a function is its argument.
    #[inline(always)]
    fn new(y: DoubleWord<F>, error: f64) -> Self {
        Self { y, magnitude: y.hi, error, factor: None, power: None, is_usual: None }
    }

    /// With an error that is relative to another `magnitude`.
    #[inline(always)]
    fn beside(self, magnitude: F) -> Self {
        Self { magnitude, ..self }
    }

    #[inline(always)]
    fn times(self, factor: F) -> Self {
        Self { factor: Some(factor), ..self }
    }

    /// Times a number near 1 that is no power of two.
    #[inline(always)]
    fn times_constant(self, constant: Constant) -> Self {
        let error = self.error * constant.of::<F>().hi;
        Self { y: self.y * constant.double_word(), error, ..self }
    }

    /// Negated where the top bit of `sign` is set.
    #[inline(always)]
    fn signed(self, sign: F::Int) -> Self {
        self.times(F::from(1.0).flip_sign(sign))
    }

    /// A float's result must stay normal. A double's may go anywhere, by a `power` of up to 1200.
    #[inline(always)]
    fn scaled(self, power: F::Int) -> Self {
        Self { power: Some(power), ..self }
    }

    #[inline(always)]
    fn only_if(self, is_usual: F::Mask) -> Self {
        Self { is_usual: Some(self.is_usual.map_or(is_usual, |other| other & is_usual)), ..self }
    }

    /// For a function that is a multiple of a tiny `x`, but not `x` itself.
    #[inline(always)]
    fn unless_tiny(self, x: F) -> Self {
        self.only_if(x.abs().gt(F::pow2(F::EMIN + 3 * F::DIGITS)) | x.eq(0.0))
    }

    /// The second word at each end of the interval, in either order.
    #[inline(always)]
    pub fn ends(self) -> (F, F) {
        (self.magnitude.fma(-self.error, self.y.lo), self.magnitude.fma(self.error, self.y.lo))
    }

    /// The nearest number, which is known if both ends round alike. Elsewhere it is the `certain` one.
    #[inline(always)]
    pub fn rounded(self, certain: impl FnOnce() -> F) -> F {
        let finish = |value: F, other: F| {
            let differ = value.ne(other);
            (self.is_usual.map_or(differ, |usual| differ | !usual), value)
        };
        let signed = |value: F| self.factor.map_or(value, |factor| value * factor);
        let (hi, (low, high)) = (self.y.hi, self.ends());
        let (doubt, value) = finish(hi + low, hi + high);
        let value = signed(self.power.map_or(value, |power| value.scale_normal(power)));
        let Some(power) = self.power.filter(|_| F::TYPE == Scalar::Double) else {
            return doubt.rarely(certain, value);
        };
        let anywhere = move || {
            let (one, other) =
                (hi, low, high, power).pass_to("rounded_ends", Cold, rounded_ends::<F>);
            let (doubt, value) = finish(one, other);
            doubt.rarely(certain, signed(value))
        };
        let safe = F::EMAX - 16;
        (doubt | !(power + safe).lt_unsigned(2 * safe)).rarely(anywhere, value)
    }
}

/// Both ends times `2^power`, which may overflow or be subnormal.
#[inline(never)]
fn rounded_ends<F: Float>((hi, low, high, power): (F, F, F, F::Int)) -> (F, F) {
    // Beside the least normal number, a lesser one is rounded at the last place of the subnormals.
    let least = F::pow2(F::int(F::EMIN) - power.at_most(0));
    let end = |lo: F| {
        let y = DoubleWord::ordered_sum(hi, lo);
        let offset = (power.lt(0) & y.hi.abs().lt(least)).select(least, 0.0);
        let sum = DoubleWord::ordered_sum(offset, y.hi);
        // The sum of the second words is rounded to odd, so that it makes no false tie.
        let rest = DoubleWord::sum(sum.lo, y.lo);
        let step = (rest.hi.to_bits() ^ rest.lo.to_bits()).lt(0).select(F::int(-1), 1);
        let moves = rest.lo.ne(0.0) & !rest.hi.to_bits().is_odd();
        let rest = F::from_bits(rest.hi.to_bits() + moves.select(step, 0));
        (sum.hi + rest - offset).scale_in_halves(power)
    };
    (end(low), end(high))
}
