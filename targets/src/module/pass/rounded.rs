//! Correctly rounded quotients and roots, for a profile that does not promise them.
//!
//! Each starts from the driver's approximation and tests the exact residual, which takes a fused `fma`. What fails the test
//! is computed afresh, so the result does not depend on how good the approximation is.

use gentype::record::{AsOperand, Recorded};
use gentype::{Estimate, Float, Mask, Op, Scalar, Val, Value, cold, repeat};

/// A float or a double, as it is recorded.
pub trait Real: Float<Instance = Recorded> {}

impl<F: Float<Instance = Recorded>> Real for F {}

/// `scale` times the gap between `x` and its neighbour toward zero; or 0 if that is subnormal.
fn gap<F: Real>(x: F, scale: f64) -> F {
    let lowered = x * (scale * F::EPSILON * (1.0 - F::EPSILON / 2.0));
    F::from_bits(lowered.to_bits() & F::EXPONENT_MASK)
}

/// Whether `|residual| < limit`, and the limit is too large to have been rounded or flushed.
fn is_within<F: Real>(residual: F, limit: F) -> F::Mask {
    (residual.abs() + 2.0 * F::MIN_NORMAL).lt(limit)
}

/// `q` is the nearest number if `|a - q b|` is less than `|b|` times half a gap.
pub fn quotient<F: Real>(a: F, b: F) -> F {
    let inverse = F::from(1.0) / b;
    let rough = a * inverse;
    // A driver may divide doubles no better than floats.
    let q = (0..F::BITS / 32).fold(rough, |q, _| q.fma(-b, a).fma(inverse, q));
    // Bits, because fast-math assumes that no comparison meets NaN.
    let is_right = is_within(q.fma(-b, a), b.abs() * gap(q, 0.5)) & q.is_finite_nonzero();
    (!is_right).rarely(|| cold!(integer_quotient(a, b)), q)
}

/// Divides the mantissas as integers, with two more bits, of which the last is sticky.
fn integer_quotient<F: Real>(a: F, b: F) -> F {
    let ((ma, ea), (mb, eb)) = (a.split_exponent(), b.split_exponent());
    let integer = |m: F| (m.to_bits() & F::MANTISSA_MASK) | (1 << F::MANTISSA_BITS);
    let less = ma.lt(mb).select(F::int(1), 0);
    let digits = sticky_digits::<F>(integer(ma), integer(mb), less);
    let exponent = ea - eb - less;

    // A subnormal result drops more bits. The leading bit adds one to the exponent field.
    let dropped = (F::int(F::EMIN) - exponent).confine(0, F::DIGITS + 2) + 2;
    let to_even = (F::int(1) << (dropped - 1)) - 1 + ((digits >> dropped) & 1);
    let field = (exponent.confine(F::EMIN, F::EMAX) - F::EMIN) << F::MANTISSA_BITS;
    let magnitude = F::from_bits(field + ((digits + to_even) >> dropped));
    let magnitude = exponent.gt(F::EMAX).select(F::from(f64::INFINITY), magnitude);

    // With a zero, an infinity or NaN, only the classes matter, and a shader may not divide those.
    let (class_a, class_b) = (class(a), class(b));
    let is_nan = class_a.eq(class_b) | class_a.at_least(class_b).gt(F::EXPONENT_MASK);
    let limit = class_a.gt(class_b).select(F::int(F::EXPONENT_MASK), 0);
    let special = F::from_bits(is_nan.select(F::from(f64::NAN).to_bits(), limit));
    (class_a.eq(1) & class_b.eq(1)).select(magnitude, special).flip_sign(a.to_bits() ^ b.to_bits())
}

/// 0 for what the device compares as zero, 1 for any other finite number, and else the magnitude's bits.
fn class<F: Real>(x: F) -> F::Int {
    let bits = x.to_bits() & !F::SIGN_MASK;
    bits.lt(F::EXPONENT_MASK).select(x.eq(0.0).select(F::int(0), 1), bits)
}

/// The quotient of `a` times `2^(DIGITS + 1 + more)` by `b`, with its last bit set if it is inexact.
fn sticky_digits<F: Real>(a: F::Int, b: F::Int, more: F::Int) -> F::Int {
    if F::TYPE == Scalar::Float {
        let wide = |n: F::Int| n.convert::<Val<Recorded, u64>>();
        let (dividend, divisor) = (wide(a) << wide(more + F::DIGITS + 1), wide(b));
        let digits = dividend / divisor;
        let sticky = (digits * divisor).ne(dividend).select(F::int(1), 0);
        return digits.convert::<F::Int>() | sticky;
    }
    // No integer holds that dividend, so this takes a bit at a time.
    let turn = |(digits, rest, left): (F::Int, F::Int, F::Int)| {
        let (digit, rest) = rest.lt(b).select((F::int(0), rest), (F::int(1), rest - b));
        ((digits << 1 | digit, rest << 1, left - 1), left.ne(0))
    };
    let (digits, rest, _) = repeat((F::int(0), a << more, F::int(F::DIGITS + 1)), turn);
    digits | rest.ne(0).select(F::int(1), 0)
}

/// `s` is the nearest number if `|x - s^2|` is less than `s` times a gap.
pub fn root<F: Real>(x: F) -> F {
    let estimate = Op::Estimate(Estimate::Sqrt);
    let s = F::from_operand(Recorded::operation(estimate, F::TYPE, &[x.operand()]));
    let is_right = is_within(s.fma(-s, x), s * gap(s, 1.0)) & s.is_positive_normal();
    (!is_right).rarely(|| cold!(refined_root(x)), s)
}

/// The library's own, for hardware whose root has 20 good bits.
fn refined_root<F: Real>(x: F) -> F {
    x.sqrt()
}
