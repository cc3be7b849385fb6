//! Selects in place of the tables that a profile does not load from.

use std::collections::BTreeMap;

use gentype::record::{Operand, Recorder, Statement, Type};
use gentype::{Op, Rows, Scalar};

use super::rewrite::apply;
use crate::module::{Body, Module, Profile, Role, walk};

/// Each column becomes a function of the index.
pub fn run(module: &mut Module, profile: &Profile) {
    let mut needed = BTreeMap::new();
    for body in module.bodies_mut() {
        walk::statements_mut(&mut body.function.body, &mut |statement| {
            if let Statement::Lookup { result, rows, index, column } = *statement
                && !(profile.loads)(&rows)
            {
                let function = format!("{}_{}_column{column}", rows.name, result.ty);
                needed.insert(function.clone(), (rows, column, index.ty()));
                let (results, arguments) = (vec![result], vec![index]);
                *statement = Statement::Call { results, function, arguments };
            }
        });
    }
    let record = |(name, (rows, column, ty)): (String, (Rows, usize, Type))| {
        let can = profile.abilities.clone();
        let body = |index: &[Operand]| vec![chosen(&rows, column, index[0])];
        Body::new(Recorder::default().record(name, can, (&[ty], ty.lanes), body), Role::Shared)
    };
    module.shared.splice(..0, needed.into_iter().map(record));
}

/// Each bit of the `index`, from the lowest, halves the candidates.
fn chosen(rows: &Rows, column: usize, index: Operand) -> Operand {
    let (word, ty) = (Type::new(rows.scalar, index.ty().lanes), index.ty());
    let mut words =
        Vec::from_iter(rows.entries.iter().map(|row| Operand::Constant(word, row[column])));
    for bit in 0..rows.entries.len().next_power_of_two().ilog2() {
        // As the sign bit, which is what vector units select by.
        let count = Operand::Constant(ty, u64::from(ty.scalar.bits() - 1 - bit));
        let shifted = apply(Op::Shl, ty.scalar, &[index, count]);
        let is_set = apply(Op::Lt, Scalar::Bool, &[shifted, Operand::Constant(ty, 0)]);
        let either = |pair: &[Operand]| match *pair {
            [clear, set] if clear != set => apply(Op::Select, rows.scalar, &[is_set, set, clear]),
            _ => pair[0],
        };
        words = words.chunks(2).map(either).collect();
    }
    words[0]
}
