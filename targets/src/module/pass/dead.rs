//! Removing the statements, functions and tables that no result depends on.

use std::collections::{BTreeMap, HashSet};

use gentype::record::{Block, Statement};

use crate::module::{Module, walk};

pub fn run(module: &mut Module) {
    let (mut called, mut tables) = (HashSet::new(), BTreeMap::new());
    let mut sweep = |block: &mut Block, called: &mut HashSet<String>| {
        // The operands of an effect are not listed, so a routine keeps all that it has.
        let mut is_pure = true;
        walk::statements(block, &mut |one| is_pure &= !matches!(one, Statement::Effect { .. }));
        if is_pure {
            keep_live(block, &mut HashSet::new());
        }
        walk::statements(block, &mut |statement| match statement {
            Statement::Call { function, .. } => _ = called.insert(function.clone()),
            Statement::Lookup { rows, .. } => _ = tables.insert(Module::table_symbol(rows), *rows),
            _ => {}
        });
    };
    module.entries.iter_mut().for_each(|body| sweep(&mut body.function.body, &mut called));
    for body in module.shared.iter_mut().rev() {
        if called.contains(&body.function.name) {
            sweep(&mut body.function.body, &mut called);
        }
    }
    module.shared.retain(|body| called.contains(&body.function.name));
    module.tables = tables;
}

/// `live` has the variables that what follows `block` uses.
pub fn keep_live(block: &mut Block, live: &mut HashSet<u32>) {
    live.extend(walk::variables(&block.results).map(|one| one.id));
    block.statements.reverse();
    block.statements.retain_mut(|statement| {
        let is_used = |statement: &Statement| {
            walk::defined(statement).iter().any(|one| live.contains(&one.id))
        };
        let mut is_live = is_used(statement);
        // What follows a loop uses the values of its body.
        if let Statement::Repeat { body, .. } = statement {
            walk::statements(body, &mut |inner| is_live |= is_used(inner));
        }
        if is_live {
            if let Statement::IfAny { taken: inner, .. } | Statement::Repeat { body: inner, .. } =
                statement
            {
                keep_live(inner, live);
            }
            live.extend(walk::variables(&walk::operands(statement)).map(|one| one.id));
        }
        is_live
    });
    block.statements.reverse();
}
