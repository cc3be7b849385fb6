//! Checking that a module is well formed, and has only what a profile allows.

use std::collections::HashSet;

use gentype::record::{Block, Operand, Statement, Type, Variable};
use gentype::{Op, Scalar};

use super::pass::{narrower, scalars, wider};
use super::{Module, Profile, walk};

impl Module {
    /// The first fault, if there is any.
    pub fn validate(&self, profile: &Profile) -> Result<(), String> {
        for (place, body) in self.bodies().enumerate() {
            let function = &body.function;
            let (callees, known) = (&self.shared[..place.min(self.shared.len())], HashSet::new());
            let mut scope = Scope { module: self, profile, callees, known };
            let is_legal = |ty: &Type| !narrower::is_too_wide(profile, *ty);
            let checked = match scalars::is_needed(profile, body) {
                true => Err("its vectors are not legal".into()),
                false if !function.parameters.iter().map(|one| &one.ty).all(is_legal) => {
                    Err("a parameter is too wide".into())
                }
                false => {
                    scope.define(&function.parameters).and_then(|()| scope.block(&function.body))
                }
            };
            checked.map_err(|fault| format!("{}: {fault}", function.name))?;
        }
        Ok(())
    }
}

struct Scope<'a> {
    module: &'a Module,
    profile: &'a Profile,
    callees: &'a [super::Body],
    known: HashSet<Variable>,
}

impl Scope<'_> {
    fn define(&mut self, variables: &[Variable]) -> Result<(), String> {
        let twice = variables.iter().find(|&&one| !self.known.insert(one));
        twice.map_or(Ok(()), |one| Err(format!("v{} is defined twice", one.id)))
    }

    fn read(&self, operands: &[Operand]) -> Result<Vec<Type>, String> {
        let unknown = walk::variables(operands).find(|one| !self.known.contains(one));
        unknown.map_or(Ok(operands.iter().map(|one| one.ty()).collect()), |one| {
            Err(format!("v{} is not defined here", one.id))
        })
    }

    fn block(&mut self, block: &Block) -> Result<(), String> {
        block.statements.iter().try_for_each(|statement| self.statement(statement))?;
        self.read(&block.results).map(drop)
    }

    fn statement(&mut self, statement: &Statement) -> Result<(), String> {
        let (x, defined) = (self.read(&walk::operands(statement))?, walk::defined(statement));
        let results = Vec::from_iter(defined.iter().map(|one| one.ty));
        let yielded = |block: &Block| Vec::from_iter(block.results.iter().map(|one| one.ty()));
        let is_mask = |ty: &Type| ty.scalar == Scalar::Bool;
        let fits = match statement {
            Statement::Apply { op, .. } => {
                fits(*op, &x, results[0]) && !wider::is_too_narrow(self.profile, *op, x[0])
            }
            Statement::Pick { .. } => results == [Type::new(x[0].scalar, x[1].lanes)],
            Statement::Lookup { rows, column, .. } => {
                results == [Type::new(rows.scalar, x[0].lanes)]
                    && *column < rows.entries[0].len()
                    && self.module.tables.contains_key(&Module::table_symbol(rows))
            }
            Statement::Call { function, .. } => self.callees.iter().any(|callee| {
                let parameters = callee.function.parameters.iter().map(|one| &one.ty);
                callee.function.name == *function
                    && parameters.eq(&x)
                    && callee.results() == results
            }),
            Statement::IfAny { taken, .. } => {
                let outer = self.known.clone();
                self.block(taken)?;
                self.known = outer;
                is_mask(&x[0]) && x[1..] == results && yielded(taken) == results
            }
            // What follows a loop sees the values of its last turn.
            Statement::Repeat { body, .. } => {
                self.define(defined).and_then(|()| self.block(body))?;
                let next = yielded(body);
                let fits =
                    next.split_last().is_some_and(|(again, next)| is_mask(again) && next == x);
                return if fits && x == results {
                    Ok(())
                } else {
                    Err("a loop changes its types".into())
                };
            }
            Statement::Position { .. } | Statement::Effect { .. } => true,
        };
        match fits && !results.iter().any(|&ty| narrower::is_too_wide(self.profile, ty)) {
            true => self.define(defined),
            false => Err(format!("the types of {statement:?} do not fit")),
        }
    }
}

fn fits(op: Op, operands: &[Type], result: Type) -> bool {
    let mask = Type::new(Scalar::Bool, result.lanes);
    let are = |ty: Type| operands.iter().all(|&operand| operand == ty);
    operands.iter().all(|operand| operand.lanes == result.lanes)
        && match op {
            Op::Select => operands == [mask, result, result],
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::PositiveNormal => {
                result == mask && are(operands[0])
            }
            Op::Bitcast | Op::MagnitudeBits => operands[0].scalar.bits() == result.scalar.bits(),
            Op::Convert | Op::ConvertSaturating | Op::Narrow(_) => operands.len() == 1,
            Op::Scale => operands[0] == result && !operands[1].scalar.is_float(),
            _ => are(result),
        }
}
