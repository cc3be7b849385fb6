//! Long rare paths as functions that are always called, and test the mask themselves.
//!
//! gcc vectorizes no call under a condition, and would compute an inlined path for every vector. But
//! it gives such a function a vector form, which tests each lane.

use std::collections::HashSet;

use gentype::record::{Block, Function, Operand, Statement, Type, Variable};
use gentype::{Frequency, Op, Scalar};

use super::{dead, outline};
use crate::module::{Body, Module, Role, walk};

/// It takes the paths of more than `longest` statements that stand in no other branch or loop.
pub fn run(module: &mut Module, longest: usize) {
    let whole = module.clone();
    let is_long =
        |taken: &Block| whole.straight_length(taken).is_none_or(|length| length > longest);
    for mut body in std::mem::take(&mut module.shared) {
        module.shared.extend(outline(&mut body, &is_long));
        module.shared.push(body);
    }
    module.shared.extend(module.entries.iter_mut().flat_map(|body| outline(body, &is_long)));
}

fn outline(Body { function, role, .. }: &mut Body, is_long: &impl Fn(&Block) -> bool) -> Vec<Body> {
    let mut outlined = Vec::new();
    if function.frequency == Frequency::Cold || matches!(role, Role::Rounded(_)) {
        return outlined;
    }
    let mut last = function.parameters.iter().map(|one| one.id).max();
    walk::statements(&function.body, &mut |statement| {
        last = last.max(walk::defined(statement).iter().map(|one| one.id).max());
    });
    let mut ids = last.unwrap_or_default() + 1..;
    for statement in std::mem::take(&mut function.body.statements) {
        let caller = &mut function.body.statements;
        match &statement {
            Statement::IfAny { results, frequency: Frequency::Cold, taken, .. }
                if is_long(taken) && results.iter().all(|one| one.ty.scalar != Scalar::Bool) =>
            {
                for (place, result) in results.iter().enumerate() {
                    let name = format!("{}_rare{}", function.name, result.id);
                    let path = call(name, one_result(&statement, place), caller, &mut ids);
                    outlined.push(Body::new(path, Role::Branch));
                }
            }
            _ => caller.push(statement),
        }
    }
    outlined
}

/// The `branch`, for its result at one `place` alone.
fn one_result(branch: &Statement, place: usize) -> Block {
    let mut branch = branch.clone();
    if let Statement::IfAny { results, taken, otherwise, .. } = &mut branch {
        (*results, *otherwise) = (vec![results[place]], vec![otherwise[place]]);
        taken.results = vec![taken.results[place]];
    }
    let results = vec![Operand::Variable(walk::defined(&branch)[0])];
    let mut block = Block { statements: vec![branch], results };
    dead::keep_live(&mut block, &mut HashSet::new());
    block
}

/// The function with this `body`, whose call it appends to the `caller`. A vector form takes no
/// masks, so each travels as an integer of the result's size.
fn call(
    name: String,
    mut body: Block,
    caller: &mut Vec<Statement>,
    ids: &mut impl Iterator<Item = u32>,
) -> Function {
    let results = Vec::from_iter(walk::variables(&body.results));
    let (word, mut parameters) =
        (Type::new(results[0].ty.scalar.unsigned(), 1), outline::free_variables(&body));
    let [zero, one] = [0, 1].map(|bits| Operand::Constant(word, bits));
    for parameter in parameters.iter_mut().filter(|one| one.ty.scalar == Scalar::Bool) {
        let carrier = Variable { id: ids.next().expect("there are enough"), ty: word };
        let mask = std::mem::replace(parameter, carrier);
        let operands = vec![Operand::Variable(mask), one, zero];
        caller.push(Statement::Apply { result: carrier, op: Op::Select, operands });
        let operands = vec![Operand::Variable(carrier), zero];
        body.statements.insert(0, Statement::Apply { result: mask, op: Op::Ne, operands });
    }
    let arguments = parameters.iter().copied().map(Operand::Variable).collect();
    caller.push(Statement::Call { results, function: name.clone(), arguments });
    Function { name, frequency: Frequency::Hot, parameters, body }
}
