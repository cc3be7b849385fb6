//! Computing with small integers in the least size that a profile has.

use gentype::record::{Operand, Statement, Type};
use gentype::{Op, Scalar};

use super::rewrite::{Lowering, Parts, apply, rewrite};
use crate::module::{Module, Profile, walk};

/// Whether `op` on a `ty` must be done in a wider one. The other operations leave the upper bits of
/// a wider register as zeros.
pub fn is_too_narrow(profile: &Profile, op: Op, ty: Type) -> bool {
    matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Shr | Op::Lt | Op::Le)
        && !ty.scalar.is_float()
        && ty.scalar.bits() < *profile.integers.start()
}

pub fn run(module: &mut Module, profile: &Profile) {
    for body in module.bodies_mut() {
        let mut is_needed = false;
        walk::statements(&body.function.body, &mut |statement| {
            is_needed |= matches!(statement, Statement::Apply { op, operands, .. } if is_too_narrow(profile, *op, operands[0].ty()));
        });
        if is_needed {
            body.function = rewrite(&body.function, &Wider(profile), profile);
        }
    }
}

struct Wider<'a>(&'a Profile);

impl Lowering for Wider<'_> {
    fn step(&self, step: &Statement, x: &[Parts]) -> Option<Parts> {
        let &Statement::Apply { result, op, .. } = step else { return None };
        let narrow = Some(x[0][0].ty()).filter(|&ty| is_too_narrow(self.0, op, ty))?.scalar;
        // Even an unsigned number fits the signed type, which every processor compares.
        let wide = if *self.0.integers.start() == 64 { Scalar::Long } else { Scalar::Int };
        let wide = if op == Op::Shr && !narrow.is_signed() { wide.unsigned() } else { wide };
        let extended = |(place, x): (usize, Operand)| {
            let has_sign = matches!((op, place), (Op::Lt | Op::Le, _) | (Op::Shr, 0));
            let scalar = if has_sign { narrow } else { narrow.unsigned() };
            match x {
                Operand::Constant(ty, bits) => Operand::Constant(
                    Type::new(wide, ty.lanes),
                    wide.truncate(scalar.integer(bits) as u64),
                ),
                _ if scalar == narrow => apply(Op::Convert, wide, &[x]),
                _ => apply(Op::Convert, wide, &[apply(Op::Bitcast, scalar, &[x])]),
            }
        };
        let operands = Vec::from_iter(x.concat().into_iter().enumerate().map(extended));
        Some(vec![match result.ty.scalar {
            Scalar::Bool => apply(op, Scalar::Bool, &operands),
            _ => apply(Op::Convert, narrow, &[apply(op, wide, &operands)]),
        }])
    }
}
