//! The instance that records: operations append statements to the function being recorded.
//!
//! There is no optimizer here; LLVM removes what is repeated or unused.

mod program;

use core::any::TypeId;
use core::cell::RefCell;
use core::mem;
use std::collections::HashMap;
use std::string::String;
use std::vec::Vec;
use std::{format, thread_local};

pub use program::{Block, Function, Operand, Statement, TableData, Type, Variable};

use crate::{Bundle, Capability, Frequency, Instance, Op, Scalar};

/// Collects the functions of one library.
#[derive(Default)]
pub struct Recorder {
    capabilities: Vec<Capability>,
    /// Callees come before their callers.
    functions: Vec<Function>,
    /// The Rust function behind each shared name, to catch two that collide.
    shared: HashMap<String, TypeId>,
    frame: Frame,
}

/// The function being recorded.
#[derive(Default)]
struct Frame {
    lanes: u32,
    variables: u32,
    statements: Vec<Statement>,
}

thread_local! {
    /// Operators have no room for a context argument, so the recorder in use lives here.
    static ACTIVE: RefCell<Recorder> = RefCell::default();
}

impl Recorder {
    /// A recorder for hardware with these capabilities.
    pub fn new(capabilities: Vec<Capability>) -> Self {
        Self { capabilities, ..Self::default() }
    }

    /// Records `body` as a function, along with the shared functions that it is first to call.
    pub fn record(
        &mut self,
        name: String,
        parameters: &[Type],
        body: impl FnOnce(&[Operand]) -> Vec<Operand>,
    ) {
        ACTIVE.with_borrow_mut(|active| mem::swap(active, self));
        function(name, Frequency::Hot, parameters, body);
        ACTIVE.with_borrow_mut(|active| mem::swap(active, self));
    }

    /// Everything recorded, callees before their callers.
    pub fn finish(self) -> Vec<Function> {
        self.functions
    }
}

fn with_frame<R>(action: impl FnOnce(&mut Frame) -> R) -> R {
    ACTIVE.with_borrow_mut(|recorder| action(&mut recorder.frame))
}

fn variable(scalar: Scalar) -> Variable {
    with_frame(|frame| {
        frame.variables += 1;
        Variable { id: frame.variables, ty: Type::new(scalar, frame.lanes) }
    })
}

fn push(statement: Statement) {
    with_frame(|frame| frame.statements.push(statement));
}

fn block(body: impl FnOnce() -> Vec<Operand>) -> Block {
    let outer = with_frame(|frame| mem::take(&mut frame.statements));
    let results = body();
    Block { statements: with_frame(|frame| mem::replace(&mut frame.statements, outer)), results }
}

fn function(
    name: String,
    frequency: Frequency,
    types: &[Type],
    body: impl FnOnce(&[Operand]) -> Vec<Operand>,
) {
    let fresh = Frame { lanes: types[0].lanes, ..Frame::default() };
    let caller = with_frame(|frame| mem::replace(frame, fresh));
    let parameters: Vec<_> = types.iter().map(|ty| variable(ty.scalar)).collect();
    let body =
        block(|| body(&parameters.iter().map(|&p| Operand::Variable(p)).collect::<Vec<_>>()));
    ACTIVE.with_borrow_mut(|recorder| {
        recorder.frame = caller;
        recorder.functions.push(Function { name, frequency, parameters, body });
    });
}

fn flatten(bundle: impl Bundle<Instance = Recorded>) -> Vec<Operand> {
    let mut operands = Vec::new();
    bundle.unpack(&mut |operand| operands.push(operand));
    operands
}

fn unflatten<T: Bundle<Instance = Recorded>>(operands: &[Operand]) -> T {
    let mut operands = operands.iter().copied();
    T::pack(&mut |_| operands.next().expect("an operand for each value of the bundle"))
}

/// A bundle of new variables, and the list of them.
fn fresh<T: Bundle<Instance = Recorded>>() -> (T, Vec<Variable>) {
    let mut variables = Vec::new();
    let bundle = T::pack(&mut |scalar| {
        let variable = variable(scalar);
        variables.push(variable);
        Operand::Variable(variable)
    });
    (bundle, variables)
}

/// The recording instance. Its values make sense only inside [`Recorder::record`].
#[derive(Clone, Copy)]
pub struct Recorded;

impl Instance for Recorded {
    type Raw = Operand;

    fn has(capability: Capability) -> bool {
        ACTIVE.with_borrow(|recorder| recorder.capabilities.contains(&capability))
    }

    fn constant(scalar: Scalar, bits: u64) -> Operand {
        Operand::Constant(Type::new(scalar, with_frame(|frame| frame.lanes)), bits)
    }

    fn apply(op: Op, _: Scalar, to: Scalar, operands: &[Operand]) -> Operand {
        match (op, operands) {
            // Constants that are only retyped or masked stay constants, for legible IR.
            (Op::Bitcast, &[Operand::Constant(_, bits)]) => Self::constant(to, bits),
            (Op::And, &[Operand::Constant(_, a), Operand::Constant(_, b)]) => {
                Self::constant(to, a & b)
            }
            _ => {
                let result = variable(to);
                push(Statement::Apply { result, op, operands: operands.to_vec() });
                Operand::Variable(result)
            }
        }
    }

    fn lookup(
        name: &'static str,
        entries: &'static [u64],
        scalar: Scalar,
        index: Operand,
    ) -> Operand {
        let result = variable(scalar);
        push(Statement::Lookup { result, table: TableData { name, scalar, entries }, index });
        Operand::Variable(result)
    }

    fn if_any<R: Bundle<Instance = Self>>(
        mask: Operand,
        taken: impl FnOnce() -> R,
        otherwise: R,
    ) -> R {
        let taken = block(|| flatten(taken()));
        let (merged, results) = fresh();
        push(Statement::IfAny { results, mask, taken, otherwise: flatten(otherwise) });
        merged
    }

    fn repeat<S: Bundle<Instance = Self>>(state: S, step: impl Fn(S) -> (S, Operand)) -> S {
        let (current, carried) = fresh();
        let body = block(|| {
            let (next, again) = step(current);
            flatten(next).into_iter().chain([again]).collect()
        });
        // The body's last turn comes before whatever follows, so its values are the results.
        let last = unflatten(&body.results);
        push(Statement::Repeat { carried, initial: flatten(state), body });
        last
    }

    fn call<A: Bundle<Instance = Self>, R: Bundle<Instance = Self>>(
        name: &'static str,
        frequency: Frequency,
        body: impl FnOnce(A) -> R + 'static,
        arguments: A,
    ) -> R {
        let arguments = flatten(arguments);
        let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let name = format!("{name}_{}", types[0]);
        let identity = core::any::Any::type_id(&body);
        match ACTIVE.with_borrow_mut(|recorder| recorder.shared.insert(name.clone(), identity)) {
            Some(known) => assert_eq!(known, identity, "`{name}` is shared from two places"),
            None => function(name.clone(), frequency, &types, |p| flatten(body(unflatten(p)))),
        }
        let (returned, results) = fresh();
        push(Statement::Call { results, function: name, arguments });
        returned
    }
}
