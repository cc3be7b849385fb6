//! Calls in place of the operations that a profile doubts.
//!
//! The function for one operation may use those of a later round, which are then doubted in turn.

use std::collections::BTreeMap;
use std::rc::Rc;

use gentype::record::{AsOperand, Operand, Recorded, Recorder, Statement, Type};
use gentype::{Ability, Bound, Op, Scalar, Val};

use super::rounded::{self, Real};
use crate::module::{Body, Module, Profile, Role, walk};

/// The operations of each round, and the abilities that their functions count on.
type Round = (fn(Op) -> bool, &'static [Ability]);

const ROUNDS: [Round; 3] = [
    (|op| matches!(op, Op::Round(_)), &[]),
    (|op| matches!(op, Op::Div | Op::Sqrt), &[Ability::Fma]),
    (|op| op == Op::Fma, &[]),
];

pub fn run(module: &mut Module, profile: &Profile) {
    for (is_its_turn, abilities) in ROUNDS {
        let needed = call_instead(module, |body, op, scalar| {
            let is_rough = matches!(body, Role::Builtin(one) if one.bound == Bound::TenBits);
            let is_doubted = match op {
                Op::Div | Op::Sqrt if is_rough => false,
                Op::Div | Op::Sqrt if scalar == Scalar::Float => !profile.rounds_quotients,
                _ => (profile.doubts)(op, scalar),
            };
            scalar.is_float() && is_its_turn(op) && is_doubted
        });
        let own = profile.abilities.clone();
        let can = Rc::new(move |ability, ty| {
            abilities.contains(&ability) || ability == Ability::Doubles && own(ability, ty)
        });
        let mut recorder = Recorder::default();
        let record = |(name, (op, types)): (String, (Op, Vec<Type>))| {
            let body = |x: &[Operand]| match types[0].scalar {
                Scalar::Float => vec![computed::<Val<Recorded, f32>>(op, x)],
                _ => vec![computed::<Val<Recorded, f64>>(op, x)],
            };
            let function = recorder.record(name, can.clone(), (&types, types[0].lanes), body);
            Body::new(function, Role::Rounded(op))
        };
        let functions = Vec::from_iter(needed.into_iter().map(record));
        let callees = recorder.finish().into_iter().map(|one| Body::new(one, Role::Shared));
        module.shared.splice(..0, callees.chain(functions));
    }
}

/// Gives the operation and the parameters of each function that is now called.
fn call_instead(
    module: &mut Module,
    is_doubted: impl Fn(Role, Op, Scalar) -> bool,
) -> BTreeMap<String, (Op, Vec<Type>)> {
    let mut needed = BTreeMap::new();
    for Body { function, role, .. } in module.bodies_mut() {
        walk::statements_mut(&mut function.body, &mut |statement| {
            if let &mut Statement::Apply { result, op, ref operands } = statement
                && is_doubted(*role, op, result.ty.scalar)
            {
                let function = format!("rounded_{}_{}", stem(op), result.ty);
                needed.insert(function.clone(), (op, vec![result.ty; operands.len()]));
                let (results, arguments) = (vec![result], operands.clone());
                *statement = Statement::Call { results, function, arguments };
            }
        });
    }
    needed
}

fn stem(op: Op) -> String {
    match op {
        Op::Div => "quotient".into(),
        Op::Sqrt => "root".into(),
        Op::Round(direction) => format!("integer_{direction:?}").to_lowercase(),
        _ => "fma".into(),
    }
}

/// But for quotients and roots, the vocabulary has a fallback, since the ability is withheld.
fn computed<F: Real>(op: Op, operands: &[Operand]) -> Operand {
    let x = [0, 1, 2].map(|at| F::from_operand(operands[at.min(operands.len() - 1)]));
    match op {
        Op::Div => rounded::quotient(x[0], x[1]),
        Op::Sqrt => rounded::root(x[0]),
        Op::Round(direction) => x[0].integer(direction),
        _ => x[0].fma(x[1], x[2]),
    }
    .operand()
}
