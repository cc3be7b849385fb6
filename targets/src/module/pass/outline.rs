//! Rare paths that do not keep a loop over a scalar builtin from being vectorized.
//!
//! Inline code would run for every vector. So each value of such a path becomes the result of a
//! function, for which the printer writes vector variants that take a mask.

use std::collections::{BTreeMap, BTreeSet};

use gentype::Frequency;
use gentype::record::{Block, Function, Operand, Statement, Variable};

use crate::module::{Body, Module, Role, walk};

pub fn run(module: &mut Module) {
    for mut body in std::mem::take(&mut module.shared) {
        module.shared.extend(outline(&mut body));
        module.shared.push(body);
    }
    module.shared.extend(module.entries.iter_mut().flat_map(outline));
}

/// Replaces the rare paths of `body` with calls, and gives the functions that those call.
fn outline(body: &mut Body) -> Vec<Body> {
    let (is_scalar, function, mut paths) = (body.is_scalar(), &mut body.function, Vec::new());
    if function.frequency == Frequency::Cold || !is_scalar {
        return paths;
    }
    walk::statements_mut(&mut function.body, &mut |statement| {
        let Statement::IfAny { results, frequency: Frequency::Cold, taken, .. } = statement else {
            return;
        };
        let parameters = free_variables(taken);
        let arguments: Vec<_> = parameters.iter().copied().map(Operand::Variable).collect();
        let mut calls = Block { statements: Vec::new(), results: Vec::new() };
        for (merged, &value) in results.iter().zip(&taken.results) {
            let name = format!("{}_rare{}", function.name, merged.id);
            // No recorded variable has so high a number.
            let result = Variable { id: !merged.id, ..*merged };
            let (results, arguments) = (vec![result], arguments.clone());
            calls.statements.push(Statement::Call { results, function: name.clone(), arguments });
            calls.results.push(Operand::Variable(result));

            let body = Block { statements: taken.statements.clone(), results: vec![value] };
            let (frequency, parameters) = (Frequency::Cold, parameters.clone());
            paths.push(Body::new(Function { name, frequency, parameters, body }, Role::RarePath));
        }
        *taken = calls;
    });
    paths
}

/// The variables that `block` uses and does not define.
pub fn free_variables(block: &Block) -> Vec<Variable> {
    let (mut used, mut defined) = (block.results.clone(), BTreeSet::new());
    walk::statements(block, &mut |statement| {
        assert!(!matches!(statement, Statement::Effect { .. }), "a rare path has no effects");
        used.extend(walk::used(statement));
        defined.extend(walk::defined(statement).iter().map(|variable| variable.id));
    });
    let free = walk::variables(&used).filter(|variable| !defined.contains(&variable.id));
    free.map(|variable| (variable.id, variable)).collect::<BTreeMap<_, _>>().into_values().collect()
}
