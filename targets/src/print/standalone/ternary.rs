//! Finding what LLVM miscompiles for AVX-512, in releases 15 to 22.
//!
//! It makes one masked `vpternlog` of a choice between `x` and a mix of the bits of `x` and `y`, such
//! as `copysign(y, x)`. If a third operand is a constant, it may then permute the truth table wrongly.

use std::collections::{HashMap, HashSet};

use gentype::record::{Block, Operand, Statement, Variable};
use gentype::{Op, Scalar};

use crate::module::walk;

type Steps<'a> = HashMap<Operand, (Op, &'a [Operand])>;

/// Each such mix in `block`. Any other operation on it keeps it apart from the choice.
pub fn mixes(block: &Block) -> HashSet<Variable> {
    let mut steps = Steps::new();
    walk::statements(block, &mut |statement| {
        if let Statement::Apply { result, op, operands } = statement {
            steps.insert(Operand::Variable(*result), (*op, operands));
        }
    });
    let choices =
        steps.values().filter(|(op, x)| *op == Op::Select && x[1].ty().scalar != Scalar::Bool);
    let is_mix = |&(mix, other): &(Operand, Operand)| {
        let sources = sources(&steps, mix);
        sources.len() > 1 && sources.contains(&uncast(&steps, other))
    };
    let found = choices.flat_map(|(_, x)| [(x[1], x[2]), (x[2], x[1])]).filter(is_mix);
    walk::variables(&Vec::from_iter(found.map(|(mix, _)| mix))).collect()
}

fn uncast(steps: &Steps, x: Operand) -> Operand {
    match steps.get(&x) {
        Some(&(Op::Bitcast, &[source])) => uncast(steps, source),
        _ => x,
    }
}

/// The variables from which `x` comes by operations on single bits.
fn sources(steps: &Steps, x: Operand) -> HashSet<Operand> {
    match (x, steps.get(&x)) {
        (Operand::Constant(..), _) => HashSet::new(),
        (
            _,
            Some((
                Op::Bitcast | Op::And | Op::Or | Op::Xor | Op::Abs | Op::Neg | Op::MagnitudeBits,
                operands,
            )),
        ) => operands.iter().flat_map(|&operand| sources(steps, operand)).collect(),
        _ => [x].into(),
    }
}
