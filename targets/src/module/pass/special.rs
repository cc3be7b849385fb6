//! Comparisons and signs for a compiler that may assume that there is no NaN, and only one zero.
//!
//! Such a compiler takes `!(a < b)` for `a >= b`, a choice of the lesser for `min`, and `-a` for
//! `0 - a`. It has no such licence with integers.

use gentype::record::{Operand, Statement, Type};
use gentype::{Op, Scalar};

use super::rewrite::{Lowering, Parts, apply, rewrite};
use super::simplify;
use crate::module::{Module, Profile};

pub fn run(module: &mut Module, profile: &Profile) {
    for body in module.bodies_mut() {
        body.function = rewrite(&body.function, &OnBits, profile);
        simplify::merge_repeats(&mut body.function.body);
    }
}

struct OnBits;

impl Lowering for OnBits {
    fn step(&self, step: &Statement, x: &[Parts]) -> Option<Parts> {
        let &Statement::Apply { op, .. } = step else { return None };
        let (x, float) = (x.concat(), Some(x[0][0].ty()).filter(|ty| ty.scalar.is_float())?);
        let (word, sign) = (float.scalar.unsigned(), 1 << (float.scalar.bits() - 1));
        let constant = |bits| Operand::Constant(Type::new(word, float.lanes), bits);
        let masked =
            |x, op, mask| apply(op, word, &[apply(Op::Bitcast, word, &[x]), constant(mask)]);
        let is_number = |&x: &Operand| match x {
            Operand::Constant(_, bits) if !float.scalar.decode(bits).is_nan() => None,
            _ => {
                let infinity = constant(float.scalar.encode(f64::INFINITY));
                Some(apply(Op::Le, Scalar::Bool, &[masked(x, Op::And, sign - 1), infinity]))
            }
        };
        let ordered = |op| {
            let plain = (x[0] != x[1] || op == Op::Lt).then(|| apply(op, Scalar::Bool, &x));
            let tests = x.iter().filter_map(is_number).chain(plain);
            tests.reduce(|a, b| apply(Op::And, Scalar::Bool, &[a, b]))
        };
        let truth = Operand::Constant(Type::new(Scalar::Bool, float.lanes), 1);
        Some(vec![match op {
            Op::Eq | Op::Lt | Op::Le => ordered(op).unwrap_or(truth),
            Op::Ne => apply(Op::Xor, Scalar::Bool, &[ordered(Op::Eq).unwrap_or(truth), truth]),
            Op::Neg => apply(Op::Bitcast, float.scalar, &[masked(x[0], Op::Xor, sign)]),
            Op::Abs => apply(Op::Bitcast, float.scalar, &[masked(x[0], Op::And, sign - 1)]),
            _ => return None,
        }])
    }
}
