//! Correctly rounded quotients and roots of floats, for a profile that does not promise them.
//!
//! Each starts from the driver's approximation and tests the exact residual, which takes a fused `fma`. What fails the test
//! is computed afresh, so the result does not depend on how good the approximation is.

use std::collections::BTreeMap;
use std::rc::Rc;

use gentype::record::{AsOperand, Operand, Recorded, Recorder, Statement};
use gentype::{Ability, Bound, Estimate, Float, Mask, Op, Scalar, Val, Value, cold};

use crate::module::{Body, Module, Role, walk};

type F = Val<Recorded, f32>;

pub fn run(module: &mut Module) {
    let mut needed = BTreeMap::new();
    let is_rough = |role| matches!(role, Role::Builtin(builtin) if builtin.bound == Bound::TenBits);
    for body in module.bodies_mut().filter(|body| !is_rough(body.role)) {
        walk::statements_mut(&mut body.function.body, &mut |statement| {
            let Statement::Apply { result, op: op @ (Op::Div | Op::Sqrt), operands } = statement
            else {
                return;
            };
            if result.ty.scalar == Scalar::Float {
                let function = format!(
                    "rounded_{}_{}",
                    if *op == Op::Div { "quotient" } else { "root" },
                    result.ty
                );
                needed.insert(function.clone(), vec![result.ty; operands.len()]);
                *statement = Statement::Call {
                    results: vec![*result],
                    function,
                    arguments: operands.clone(),
                };
            }
        });
    }
    let (mut recorder, can) = (Recorder::default(), Rc::new(|ability, _| ability == Ability::Fma));
    let record = |(name, types): (String, Vec<_>)| {
        recorder.record(name, can.clone(), (&types, types[0].lanes), |x: &[Operand]| match *x {
            [a, b] => vec![quotient(F::from_operand(a), F::from_operand(b)).operand()],
            _ => vec![root(F::from_operand(x[0])).operand()],
        })
    };
    let functions = Vec::from_iter(needed.into_iter().map(record));
    let callees = recorder.finish().into_iter().map(|function| Body::new(function, Role::Shared));
    let checked = functions.into_iter().map(|function| {
        let op = if function.parameters.len() == 2 { Op::Div } else { Op::Sqrt };
        Body::new(function, Role::Rounded(op))
    });
    module.shared.splice(..0, callees.chain(checked));
}

/// `scale` times the gap between `x` and its neighbour toward zero; or 0 if that is subnormal.
fn gap(x: F, scale: f64) -> F {
    let lowered = x * (scale * F::EPSILON * (1.0 - F::EPSILON / 2.0));
    F::from_bits(lowered.to_bits() & F::EXPONENT_MASK)
}

/// Whether `|residual| < limit`, and the limit is too large to have been rounded or flushed.
fn is_within(residual: F, limit: F) -> Val<Recorded, bool> {
    (residual.abs() + 2.0 * F::MIN_NORMAL).lt(limit)
}

/// `q` is the nearest float if `|a - q b|` is less than `|b|` times half a gap.
fn quotient(a: F, b: F) -> F {
    let inverse = F::from(1.0) / b;
    let rough = a * inverse;
    let q = rough.fma(-b, a).fma(inverse, rough);
    // Bits, because fast-math assumes that no comparison meets NaN.
    let is_right = is_within(q.fma(-b, a), b.abs() * gap(q, 0.5)) & q.is_finite_nonzero();
    (!is_right).rarely(|| cold!(integer_quotient(a, b)), q)
}

/// Divides the mantissas as integers, with two more bits, of which the last is sticky.
fn integer_quotient(a: F, b: F) -> F {
    let ((ma, ea), (mb, eb)) = (a.split_exponent(), b.split_exponent());
    let integer = |m: F| (m.to_bits() & F::MANTISSA_MASK) | (1 << F::MANTISSA_BITS);
    let wide = |n: Val<Recorded, i32>| n.convert::<Val<Recorded, u64>>();
    let less = ma.lt(mb).select(F::int(1), 0);
    let (dividend, divisor) = (wide(integer(ma)) << wide(less + F::DIGITS + 1), wide(integer(mb)));
    let digits = dividend / divisor;
    let sticky = (digits * divisor).ne(dividend).select(F::int(1), 0);
    let (digits, exponent) = (digits.convert::<Val<Recorded, i32>>() | sticky, ea - eb - less);

    // A subnormal result drops more bits. The leading bit adds one to the exponent field.
    let dropped = (F::int(F::EMIN) - exponent).confine(0, F::DIGITS + 2) + 2;
    let to_even = (F::int(1) << (dropped - 1)) - 1 + ((digits >> dropped) & 1);
    let field = (exponent.confine(F::EMIN, F::EMAX) - F::EMIN) << F::MANTISSA_BITS;
    let magnitude = F::from_bits(field + ((digits + to_even) >> dropped));
    let magnitude = exponent.gt(F::EMAX).select(F::from(f64::INFINITY), magnitude);

    // With a zero, an infinity or NaN, the size of the other operand does not matter.
    let (regular_a, regular_b) = (a.is_finite_nonzero(), b.is_finite_nonzero());
    let special = regular_a.select(F::from(1.0), a.abs()) / regular_b.select(F::from(1.0), b.abs());
    (regular_a & regular_b).select(magnitude, special).flip_sign(a.to_bits() ^ b.to_bits())
}

/// `s` is the nearest float if `|x - s^2|` is less than `s` times a gap.
fn root(x: F) -> F {
    let estimate = Op::Estimate(Estimate::Sqrt);
    let s = F::from_operand(Recorded::operation(estimate, Scalar::Float, &[x.operand()]));
    let is_right = is_within(s.fma(-s, x), s * gap(s, 1.0)) & s.is_positive_normal();
    (!is_right).rarely(|| cold!(refined_root(x)), s)
}

/// The library's own, for hardware whose root has 20 good bits.
fn refined_root(x: F) -> F {
    x.sqrt()
}
