//! Running a module's functions, without a device.

use gentype::record::{Block, Function, Operand, Statement, Variable};
use gentype::{Op, Scalar};

use super::{Module, walk};

/// What carries out the operations. [`Op::meaning`] is one, as is any function like it.
pub trait Processor {
    /// One lane of a value.
    type Lane: Copy;

    /// A constant, or an entry of a table.
    fn constant(&self, scalar: Scalar, bits: u64) -> Self::Lane;

    /// The bits of a lane.
    fn bits(&self, lane: Self::Lane) -> u64;

    /// The result of `op` as a `to`, for operands of type `from`.
    fn apply(&self, op: Op, from: Scalar, to: Scalar, operands: &[Self::Lane]) -> Self::Lane;
}

impl<F: Fn(Op, Scalar, Scalar, &[u64]) -> u64> Processor for F {
    type Lane = u64;

    fn constant(&self, _: Scalar, bits: u64) -> u64 {
        bits
    }

    fn bits(&self, lane: u64) -> u64 {
        lane
    }

    fn apply(&self, op: Op, from: Scalar, to: Scalar, operands: &[u64]) -> u64 {
        self(op, from, to, operands)
    }
}

impl Module {
    /// The lanes of each result of the entry at `place`, from those of each argument.
    ///
    /// # Panics
    ///
    /// If it has an effect, as only a routine does.
    pub fn run<P: Processor>(
        &self,
        processor: &P,
        place: usize,
        arguments: Values<P>,
    ) -> Values<P> {
        Frame::call(self, processor, &self.entries[place].function, arguments)
    }
}

type Values<P> = Vec<Vec<<P as Processor>::Lane>>;

struct Frame<'a, P: Processor> {
    module: &'a Module,
    processor: &'a P,
    /// By the ids of the variables.
    values: Values<P>,
}

impl<'a, P: Processor> Frame<'a, P> {
    fn call(
        module: &'a Module,
        processor: &'a P,
        function: &Function,
        arguments: Values<P>,
    ) -> Values<P> {
        let mut frame = Self { module, processor, values: Vec::new() };
        frame.bind(&function.parameters, arguments);
        frame.block(&function.body)
    }

    fn bind(&mut self, variables: &[Variable], values: Values<P>) {
        for (variable, value) in variables.iter().zip(values) {
            self.values.resize(self.values.len().max(variable.id as usize + 1), Vec::new());
            self.values[variable.id as usize] = value;
        }
    }

    fn read(&self, operands: &[Operand]) -> Values<P> {
        let value = |operand: &Operand| match *operand {
            Operand::Constant(ty, bits) => {
                vec![self.processor.constant(ty.scalar, bits); ty.lanes as usize]
            }
            Operand::Variable(variable) => self.values[variable.id as usize].clone(),
        };
        operands.iter().map(value).collect()
    }

    fn block(&mut self, block: &Block) -> Values<P> {
        block.statements.iter().for_each(|statement| self.statement(statement));
        self.read(&block.results)
    }

    fn statement(&mut self, statement: &Statement) {
        let (processor, mut x) = (self.processor, self.read(&walk::operands(statement)));
        let any = |mask: &[P::Lane]| mask.iter().any(|&lane| processor.bits(lane) != 0);
        let by_lane = |result: &Variable, lane: &dyn Fn(usize) -> P::Lane| {
            vec![(0..result.ty.lanes as usize).map(lane).collect()]
        };
        let values = match statement {
            Statement::Apply { result, op, operands } => by_lane(result, &|at| {
                let from = operands[usize::from(*op == Op::Select)].ty().scalar;
                processor.apply(
                    *op,
                    from,
                    result.ty.scalar,
                    &Vec::from_iter(x.iter().map(|x| x[at])),
                )
            }),
            Statement::Position { result } => {
                by_lane(result, &|at| processor.constant(result.ty.scalar, at as u64))
            }
            Statement::Pick { result, .. } => {
                by_lane(result, &|at| x[0][processor.bits(x[1][at]) as usize])
            }
            Statement::Lookup { result, rows, column, .. } => by_lane(result, &|at| {
                processor
                    .constant(rows.scalar, rows.entries[processor.bits(x[0][at]) as usize][*column])
            }),
            Statement::Call { function, .. } => {
                let callee = self.module.callee(function).expect("a valid module has each callee");
                Self::call(self.module, processor, &callee.function, x)
            }
            Statement::IfAny { results, taken, .. } => {
                let mask = x.remove(0);
                let given = if any(&mask) { self.block(taken) } else { x };
                // A processor that follows what depends on what sees the branch as a select.
                let chosen = |(result, lanes): (&Variable, Vec<P::Lane>)| {
                    let (scalar, lanes) = (result.ty.scalar, lanes.into_iter().zip(&mask));
                    lanes
                        .map(|(x, &mask)| {
                            processor.apply(Op::Select, scalar, scalar, &[mask, x, x])
                        })
                        .collect()
                };
                results.iter().zip(given).map(chosen).collect()
            }
            Statement::Repeat { carried, body, .. } => loop {
                self.bind(carried, x);
                x = self.block(body);
                if !any(&x[carried.len()]) {
                    return;
                }
            },
            Statement::Effect { effect, .. } => panic!("only a device can bring about {effect:?}"),
        };
        self.bind(walk::defined(statement), values);
    }
}
