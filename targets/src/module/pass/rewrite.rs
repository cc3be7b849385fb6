//! Recording a function anew, with each value as one or more parts. A pass that changes types says
//! only what the parts are and what becomes of a single step; calls, branches and loops follow.

use std::collections::HashMap;

use gentype::record::{self, Block, Function, Operand, Recorder, Statement, Type, Variable};
use gentype::{Op, Scalar};

use crate::module::{Profile, walk};

/// The parts of one value.
pub type Parts = Vec<Operand>;

pub trait Lowering {
    /// The types of the parts of a `ty`, the lowest first.
    fn parts(&self, ty: Type) -> Vec<Type> {
        vec![ty]
    }

    /// Those of a constant.
    fn constant(&self, ty: Type, bits: u64) -> Parts {
        self.parts(ty).into_iter().map(|part| Operand::Constant(part, bits)).collect()
    }

    /// The name of what a shared function becomes.
    fn callee(&self, name: &str) -> String {
        name.into()
    }

    /// Records a `step` that has one result, from the parts of its operands. It gives none for a step
    /// that stays as it is.
    fn step(&self, step: &Statement, operands: &[Parts]) -> Option<Parts>;
}

/// `function`, which has no effects, after a `lowering`.
pub fn rewrite(function: &Function, lowering: &impl Lowering, profile: &Profile) -> Function {
    let parts = Vec::from_iter(function.parameters.iter().flat_map(|one| lowering.parts(one.ty)));
    let lanes = lowering.parts(function.body.results[0].ty())[0].lanes;
    let mut rewriter = Rewriter { lowering, values: HashMap::new() };
    let (name, abilities) = (function.name.clone(), profile.abilities.clone());
    let rewritten = Recorder::default().record(name, abilities, (&parts, lanes), |parameters| {
        rewriter.bind(&function.parameters, parameters);
        rewriter.block(&function.body).concat()
    });
    Function { frequency: function.frequency, ..rewritten }
}

/// Records `op` as it is, with a result of type `to`.
pub fn apply(op: Op, to: Scalar, operands: &[Operand]) -> Operand {
    let result = record::variable_of(Type::new(to, operands[0].ty().lanes));
    record::push(Statement::Apply { result, op, operands: operands.into() });
    Operand::Variable(result)
}

struct Rewriter<'a, L> {
    lowering: &'a L,
    values: HashMap<u32, Parts>,
}

impl<L: Lowering> Rewriter<'_, L> {
    fn bind(&mut self, variables: &[Variable], mut parts: &[Operand]) {
        for variable in variables {
            let own = parts.split_off(..self.lowering.parts(variable.ty).len());
            self.values.insert(variable.id, own.expect("an operand for each part").into());
        }
    }

    /// New variables for the parts of these.
    fn fresh(&mut self, variables: &[Variable]) -> Vec<Variable> {
        let types = variables.iter().flat_map(|one| self.lowering.parts(one.ty));
        let parts = Vec::from_iter(types.map(record::variable_of));
        self.bind(variables, &Vec::from_iter(parts.iter().copied().map(Operand::Variable)));
        parts
    }

    fn read(&self, operands: &[Operand]) -> Vec<Parts> {
        let parts = |operand: &Operand| match *operand {
            Operand::Constant(ty, bits) => self.lowering.constant(ty, bits),
            Operand::Variable(variable) => self.values[&variable.id].clone(),
        };
        operands.iter().map(parts).collect()
    }

    fn block(&mut self, block: &Block) -> Vec<Parts> {
        block.statements.iter().for_each(|statement| self.statement(statement));
        self.read(&block.results)
    }

    fn statement(&mut self, statement: &Statement) {
        let (x, defined) = (self.read(&walk::operands(statement)), walk::defined(statement));
        let any = |mask: &[Operand]| {
            mask[1..].iter().fold(mask[0], |any, &part| apply(Op::Or, Scalar::Bool, &[any, part]))
        };
        let rewritten = match statement {
            Statement::Call { function, .. } => Statement::Call {
                results: self.fresh(defined),
                function: self.lowering.callee(function),
                arguments: x.concat(),
            },
            Statement::IfAny { frequency, taken, .. } => Statement::IfAny {
                mask: any(&x[0]),
                frequency: *frequency,
                taken: record::block(|| self.block(taken).concat()),
                results: self.fresh(defined),
                otherwise: x[1..].concat(),
            },
            Statement::Repeat { body, .. } => Statement::Repeat {
                carried: self.fresh(defined),
                initial: x.concat(),
                body: record::block(|| {
                    let next = self.block(body);
                    [next[..defined.len()].concat(), vec![any(&next[defined.len()])]].concat()
                }),
            },
            Statement::Effect { .. } => unreachable!("a routine is never rewritten"),
            step => match self.lowering.step(step, &x) {
                Some(parts) => return self.bind(defined, &parts),
                None => with_operands(step, self.fresh(defined)[0], x.concat()),
            },
        };
        record::push(rewritten);
    }
}

/// A `step` that has one result, with another such and other `operands`.
pub fn with_operands(step: &Statement, result: Variable, operands: Parts) -> Statement {
    match *step {
        Statement::Apply { op, .. } => Statement::Apply { result, op, operands },
        Statement::Pick { .. } => {
            Statement::Pick { result, argument: operands[0], index: operands[1] }
        }
        Statement::Lookup { rows, column, .. } => {
            Statement::Lookup { result, rows, index: operands[0], column }
        }
        _ => Statement::Position { result },
    }
}
