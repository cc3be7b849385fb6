//! Going over the statements of a function.

use gentype::record::{Block, Operand, Statement, Variable};

/// Calls `visit` with each statement, in order, those of inner blocks included.
pub fn statements<'a>(block: &'a Block, visit: &mut impl FnMut(&'a Statement)) {
    for statement in &block.statements {
        visit(statement);
        if let Statement::IfAny { taken: inner, .. } | Statement::Repeat { body: inner, .. } =
            statement
        {
            statements(inner, visit);
        }
    }
}

/// The same, to change them. An inner block is visited as its statement is left.
pub fn statements_mut(block: &mut Block, visit: &mut impl FnMut(&mut Statement)) {
    for statement in &mut block.statements {
        visit(statement);
        if let Statement::IfAny { taken: inner, .. } | Statement::Repeat { body: inner, .. } =
            statement
        {
            statements_mut(inner, visit);
        }
    }
}

/// The variables that a statement defines.
pub fn defined(statement: &Statement) -> &[Variable] {
    match statement {
        Statement::Apply { result, .. }
        | Statement::Position { result }
        | Statement::Pick { result, .. }
        | Statement::Lookup { result, .. } => std::slice::from_ref(result),
        Statement::Effect { result, .. } => result.as_slice(),
        Statement::Call { results, .. } | Statement::IfAny { results, .. } => results,
        Statement::Repeat { carried, .. } => carried,
    }
}

/// What it computes with, its inner block aside. The operands of an effect are left out.
pub fn operands(statement: &Statement) -> Vec<Operand> {
    match statement {
        Statement::Apply { operands, .. }
        | Statement::Call { arguments: operands, .. }
        | Statement::Repeat { initial: operands, .. } => operands.clone(),
        Statement::Position { .. } | Statement::Effect { .. } => Vec::new(),
        Statement::Pick { argument, index, .. } => vec![*argument, *index],
        Statement::Lookup { index, .. } => vec![*index],
        Statement::IfAny { mask, otherwise, .. } => [&[*mask][..], otherwise].concat(),
    }
}

/// Those, and then what its inner block yields.
pub fn used(statement: &Statement) -> Vec<Operand> {
    let mut used = operands(statement);
    if let Statement::IfAny { taken: inner, .. } | Statement::Repeat { body: inner, .. } = statement
    {
        used.extend(&inner.results);
    }
    used
}

/// Those of `operands` that are not constants.
pub fn variables(operands: &[Operand]) -> impl Iterator<Item = Variable> {
    operands.iter().filter_map(|operand| match operand {
        Operand::Variable(variable) => Some(*variable),
        Operand::Constant(..) => None,
    })
}
