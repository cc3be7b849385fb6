//! Removing the float operations that change nothing, such as adding a second word of -0.
//!
//! LLVM would do this itself, but not to a sealed operation or to a GPU's intrinsic. And it would
//! make plain sums and products of some `fma`s, which the guard has to know of.

use std::collections::HashMap;

use gentype::record::{Block, Operand, Statement, Type};
use gentype::{Instance, Native, Op};

use crate::module::walk;

pub fn run(block: &mut Block) {
    let mut constants = HashMap::new();
    walk::statements_mut(block, &mut |statement| {
        let Statement::Apply { result, op, operands } = statement else { return };
        if result.ty.scalar.bits() < 32 || !result.ty.scalar.is_float() {
            return;
        }
        for operand in operands.iter_mut() {
            if let Operand::Variable(variable) = operand {
                *operand = constants.get(&variable.id).copied().unwrap_or(*operand);
            }
        }
        while let Some(simpler) = simpler(*op, operands) {
            (*op, *operands) = simpler;
        }
        if let (Op::Bitcast, &[Operand::Constant(_, bits)]) = (*op, &operands[..]) {
            constants.insert(result.id, Operand::Constant(result.ty, bits));
        }
    });
}

/// Turns each operation that an earlier one has done into a copy of that.
pub fn merge_repeats(block: &mut Block) {
    fn merge(
        block: &mut Block,
        mut done: HashMap<(Op, Type, Vec<Operand>), Operand>,
        first: &mut HashMap<Operand, Operand>,
    ) {
        for statement in &mut block.statements {
            let operands = walk::operands(statement).into_iter();
            let operands = Vec::from_iter(operands.map(|x| first.get(&x).copied().unwrap_or(x)));
            match statement {
                &mut Statement::Apply { result, op, .. } => {
                    let own = Operand::Variable(result);
                    let earlier = *done.entry((op, result.ty, operands.clone())).or_insert(own);
                    first.insert(own, earlier);
                    let (op, operands) =
                        if earlier == own { (op, operands) } else { (Op::Bitcast, vec![earlier]) };
                    *statement = Statement::Apply { result, op, operands };
                }
                Statement::IfAny { taken: inner, .. } | Statement::Repeat { body: inner, .. } => {
                    merge(inner, done.clone(), first)
                }
                _ => {}
            }
        }
    }
    merge(block, HashMap::new(), &mut HashMap::new());
}

/// An operation with the same result, if there is a simpler one. A cast to its own type is a copy.
fn simpler(op: Op, operands: &[Operand]) -> Option<(Op, Vec<Operand>)> {
    let ty = operands[0].ty();
    let bits = |operand: &Operand| match operand {
        Operand::Constant(_, bits) => Some(*bits),
        Operand::Variable(_) => None,
    };
    let is = |operand: &Operand, value| bits(operand) == Some(ty.scalar.encode(value));
    let copy = |operand: &Operand| Some((Op::Bitcast, vec![*operand]));
    // A subnormal number is left to the device, which may flush it.
    let is_plain = |&bits: &u64| {
        let magnitude = ty.scalar.decode(bits).abs();
        magnitude == 0.0 || magnitude >= 2.0_f64.powi(ty.scalar.emin() as i32)
    };
    let all =
        operands.iter().map(|operand| bits(operand).filter(is_plain)).collect::<Option<Vec<_>>>();
    match (op, operands, all) {
        (Op::Neg | Op::Add | Op::Sub | Op::Mul, _, Some(all)) => {
            let value = Native::apply(op, ty.scalar, ty.scalar, &all);
            copy(&Operand::Constant(ty, Some(value).filter(is_plain)?))
        }
        (Op::Add, [x, zero] | [zero, x], _) if is(zero, -0.0) => copy(x),
        (Op::Sub, [x, zero], _) if is(zero, 0.0) => copy(x),
        (Op::Mul, [x, one] | [one, x], _) if is(one, 1.0) => copy(x),
        (Op::Mul, [x, one] | [one, x], _) if is(one, -1.0) => Some((Op::Neg, vec![*x])),
        (Op::Fma, [a, b, zero], _) if is(zero, -0.0) => Some((Op::Mul, vec![*a, *b])),
        (Op::Fma, [x, one, c] | [one, x, c], _) if is(one, 1.0) => Some((Op::Add, vec![*x, *c])),
        (Op::Fma, [x, one, c] | [one, x, c], _) if is(one, -1.0) => Some((Op::Sub, vec![*c, *x])),
        _ => None,
    }
}
