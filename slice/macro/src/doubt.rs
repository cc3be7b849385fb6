//! The lanes that the exact tier's rounding test leaves in doubt.
//!
//! They are so few that Rust's scalar function computes each by itself. A kernel then needs only the
//! words of its fast path, and no register's worth of long integers.

use gentype::record::{Block, Operand, Statement};
use targets::module::Module;

use crate::{in_rust, list};

/// The builtin whose doubts a shared function settles, from a name such as `certain_exp_float4`.
fn settles(function: &str) -> Option<&str> {
    Some(function.strip_prefix("certain_")?.rsplit_once('_')?.0)
}

/// The same module, in which those functions are empty. Nothing prints a call of one.
pub fn without_settling(mut module: Module) -> Module {
    let shared = module.shared.iter_mut().map(|body| &mut body.function);
    for function in shared.filter(|function| settles(&function.name).is_some()) {
        let results = function.body.results.iter().map(|result| Operand::Constant(result.ty(), 0));
        function.body = Block { statements: Vec::new(), results: results.collect() };
    }
    module
}

/// If a rare path ends in such a function: a closure for the scalar one, on bits, and the arguments.
pub fn call(taken: &Block) -> Option<(String, &[Operand])> {
    taken.statements.iter().find_map(|statement| match statement {
        Statement::IfAny { taken, .. } => call(taken),
        Statement::Call { function, arguments, .. } => {
            let (name, element) = (settles(function)?, in_rust(arguments[0].ty().scalar));
            let given = list((0..arguments.len()).map(|at| format!("Element::from_raw(x[{at}])")));
            Some((
                format!("|x| builtins::exact::{name}::<{element}>({given}).to_raw()"),
                &arguments[..],
            ))
        }
        _ => None,
    })
}
