//! Finding the values that a back end could merge with another operation.
//!
//! No instruction of the library has a fast-math flag, but a back end also obeys options. Under
//! `-ffp-contract=fast` it fuses any product with any sum, and with `unsafe-fp-math` it cancels
//! `(x + c) - c` and regroups factors. So each sum, product, quotient and root is sealed, unless
//! its only uses are harmless; and so is each argument, which may be the kernel's own product.

use std::collections::HashSet;

use gentype::record::{Function, Operand, Statement, Type};
use gentype::{Bound, Op};

use crate::module::{Body, Role, walk};

pub fn run(body: &mut Body) {
    let Body { function, role, sealed, unfusable } = body;
    *sealed = mergeable(function);
    walk::statements(&function.body, &mut |statement| {
        unfusable.extend(rounded(statement).filter(|_| !is_fusable(statement)));
    });
    match role {
        Role::Builtin(builtin) if builtin.bound == Bound::FusedOrNot => sealed.clear(),
        Role::Builtin(_) | Role::Routine if computes(function) => {
            let floats = function.parameters.iter().filter(|one| is_computed(one.ty));
            sealed.extend(floats.map(|parameter| parameter.id));
        }
        _ => {}
    }
}

/// Half is computed in float.
fn is_computed(ty: Type) -> bool {
    ty.scalar.is_float() && ty.scalar.bits() > 16
}

/// The result of a statement, if that is a rounded operation other than `fma`.
fn rounded(statement: &Statement) -> Option<u32> {
    match statement {
        Statement::Apply {
            result, op: Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Sqrt, ..
        } => is_computed(result.ty).then_some(result.id),
        _ => None,
    }
}

/// A product may join a sum, and `(x + 1) y` may become `x y + y`.
fn is_fusable(statement: &Statement) -> bool {
    let is_one = |operand: &Operand| matches!(*operand, Operand::Constant(ty, bits) if ty.scalar.decode(bits).abs() == 1.0);
    match statement {
        Statement::Apply { op: Op::Add | Op::Sub, operands, .. } => operands.iter().any(is_one),
        _ => matches!(statement, Statement::Apply { op: Op::Mul, .. }),
    }
}

/// Whether anything could be merged into it. A function that it calls takes its arguments on trust.
fn computes(function: &Function) -> bool {
    let mut found = false;
    walk::statements(&function.body, &mut |statement| {
        found |= match statement {
            Statement::Apply { op: Op::Sqrt, .. } => false,
            Statement::Apply {
                op: Op::Scale | Op::ReciprocalSeed | Op::ReciprocalRootSeed,
                ..
            } => true,
            _ => rounded(statement).is_some() || matches!(statement, Statement::Call { .. }),
        };
    });
    found
}

fn mergeable(function: &Function) -> HashSet<u32> {
    let ids = |operands: &[Operand]| Vec::from_iter(walk::variables(operands).map(|one| one.id));
    let (mut sealed, mut harmless) = (HashSet::new(), HashSet::new());
    let mut exposed: HashSet<_> = ids(&function.body.results).into_iter().collect();
    walk::statements(&function.body, &mut |statement| {
        sealed.extend(rounded(statement));
        let used = walk::used(statement);
        let count = match (statement, &used[..]) {
            (Statement::Apply { op: Op::Eq | Op::Ne | Op::Lt | Op::Le, .. }, _) => 2,
            // A constant factor could be joined to another.
            (
                Statement::Apply { op: Op::Fma, .. },
                [Operand::Variable(_), Operand::Variable(_), _],
            ) => 2,
            _ => 0,
        };
        harmless.extend(ids(&used[..count]));
        exposed.extend(ids(&used[count..]));
    });
    sealed.retain(|id| exposed.contains(id) || !harmless.contains(id));
    sealed
}
