//! Remainders. They are exact, however far apart the operands are.

use gentype::{Ability, Direction, Estimate, Float, Int, Mask, Value, cold, gentype, repeat};

gentype! {
    /// `x - y * trunc(x / y)`.
    fn fmod(x: gentype, y: gentype) -> gentype for half as float, float, double {
        bound: Exact,
        opencl: [0.5, 0.5, 0.5],
        ordinary: [-1000.0..1000.0, 0.5..10.0],
    }

    /// `x - y * rint(x / y)`.
    fn remainder(x: gentype, y: gentype) -> gentype for half as float, float, double {
        bound: Exact,
        opencl: [0.5, 0.5, 0.5],
        ordinary: [-1000.0..1000.0, 0.5..10.0],
    }

    /// `remainder(x, y)`; the sign and the low seven bits of the quotient go to `quo`.
    fn remquo(x: gentype, y: gentype; quo: *intn) -> gentype for half as float, float, double {
        bound: Exact,
        opencl: [0.5, 0.5, 0.5],
        ordinary: [-1000.0..1000.0, 0.5..10.0],
    }
}

#[inline(always)]
pub fn fmod<F: Float>(x: F, y: F) -> F {
    let (a, b) = (x.abs(), y.abs());
    let rest = is_long(a, b).rarely(move || cold!(long_modulus(a, b)), short_division(a, b).0);
    rest.flip_sign(x.to_bits())
}

fn long_modulus<F: Float>(a: F, b: F) -> F {
    long_division(a, b, |division, _| division).0
}

pub fn remainder<F: Float>(x: F, y: F) -> F {
    remquo(x, y).0
}

pub fn remquo<F: Float>(x: F, y: F) -> (F, F::Int) {
    let (a, b) = (x.abs(), y.abs());
    let short = to_nearest(short_division(a, b), b);
    let (rest, quotient) = is_long(a, b).rarely(|| cold!(long_remainder(a, b)), short);

    let low_bits = rest.is_nan().select(F::int(0), quotient & 0x7f);
    (rest.flip_sign(x.to_bits()), (x.sign_bit() ^ y.sign_bit()).select(-low_bits, low_bits))
}

fn long_remainder<F: Float>(a: F, b: F) -> (F, F::Int) {
    long_division(a, b, to_nearest)
}

/// From a rest of 0 to below `b` and its quotient, the rest of least magnitude and its own.
fn to_nearest<F: Float>((rest, quotient): (F, F::Int), b: F) -> (F, F::Int) {
    // Exact wherever it is the smaller.
    let shortfall = b - rest;
    let up = shortfall.lt(rest) | (shortfall.eq(rest) & quotient.is_odd());
    up.select((-shortfall, quotient + 1), (rest, quotient))
}

/// Whether a short division will not do, for operands without a sign.
#[inline(always)]
fn is_long<F: Float>(a: F, b: F) -> F::Mask {
    // With a smaller `b`, a negative rest could be subnormal, and lost where those are flushed.
    // With a larger one, an estimate of its reciprocal could be, or a product with it overflow.
    let moderate = b.is_between_powers(F::EMIN + F::DIGITS + 1, F::EMAX - F::DIGITS);
    // Beside such a `b`, the bits of infinity and NaN are too far up as well.
    !(moderate & (a.to_bits() - b.to_bits()).lt((F::DIGITS - SPARE_BITS) << F::MANTISSA_BITS))
}

/// The bits of a short quotient after its point. Under fast-math a back end may divide by an
/// estimate, and these allow it up to 8 ULP.
const SPARE_BITS: i64 = 4;

/// For a quotient below `2^(DIGITS - SPARE_BITS)`. Rounded to an integer it is right or one too
/// large, so the rest is smaller than `b` and a multiple of a ULP of an operand: exact. Only a
/// negative one need not be, where `a` is just below `b / 2`, so the right one starts afresh.
#[inline(always)]
fn short_division<F: Float>(a: F, b: F) -> (F, F::Int) {
    let (q, quotient) = if F::can(Ability::Seeds) {
        a.round_product(rough_reciprocal(b))
    } else {
        let ratio = a / b;
        let (q, quotient) = ratio.round_small();
        // Where the integer is not wanted, this is an instruction less.
        (if F::can(Ability::Rounding) { ratio.integer(Direction::Nearest) } else { q }, quotient)
    };
    let rest = q.fma(-b, a);
    rest.lt(0.0).select(((q - 1.0).fma(-b, a), quotient - 1), (rest, quotient))
}

fn rough_reciprocal<F: Float>(b: F) -> F {
    b.estimate(Estimate::Reciprocal).unwrap_or_else(|| b.moderate_reciprocal())
}

/// Divides the mantissas, bringing down as many zeros at a time as a short division can take. On
/// the way the rest may be negative, which leaves each step a chain of three operations.
/// `finish` gets the rest and the divisor before they are scaled, which may flush the rest.
fn long_division<F: Float>(
    a: F,
    b: F,
    finish: impl FnOnce((F, F::Int), F) -> (F, F::Int),
) -> (F, F::Int) {
    let ((ma, ea), (mb, eb)) = (a.split_exponent(), b.split_exponent());
    let defined = a.is_finite() & b.gt(0.0);
    let zeros = (defined & a.ge(b)).select(ea - eb, 0);
    let inverse = rough_reciprocal(mb);
    let (rest, quotient, _) = repeat((ma, F::int(0), zeros), |(rest, quotient, zeros)| {
        let step = zeros.at_most(F::DIGITS - SPARE_BITS - 1);
        let (q, digits) = rest.round_product(inverse * F::pow2(step));
        let rest = q.fma(-mb, rest * F::pow2(step));
        ((rest, (quotient << step) + digits, zeros - step), zeros.gt(step))
    });
    let (rest, quotient) = rest.lt(0.0).select((rest + mb, quotient - 1), (rest, quotient));
    let (division, divisor, exponent) =
        a.ge(b).select(((rest, quotient), mb, eb), ((a, F::int(0)), b, F::int(0)));
    let (rest, quotient) = finish(division, divisor);
    (defined.select(rest.scale_in_halves(exponent), f64::NAN), quotient)
}
