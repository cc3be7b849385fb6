//! The instance that records: operations append statements to the function being recorded.
//!
//! There is no optimizer here.

mod effect;
mod program;
pub mod routine;
mod signature;

use core::any::TypeId;
use core::cell::RefCell;
use core::mem;
use std::collections::HashMap;
use std::rc::Rc;
use std::string::String;
use std::vec::Vec;
use std::{format, thread_local};

pub use effect::{Atomic, Base, Clock, Effect, Pointer, Query, Scope};
pub use program::{Block, Function, Operand, Statement, Type, Variable};
pub use signature::{AddressSpace, Formal, Pointee};

use crate::{Ability, Bundle, Frequency, Instance, Op, Rows, Scalar, Tier, Value};

/// Says whether the hardware has an ability for a type.
pub type Abilities = Rc<dyn Fn(Ability, Type) -> bool>;

/// Collects the functions of one library.
#[derive(Default)]
pub struct Recorder {
    abilities: Option<Abilities>,
    tier: Tier,
    /// Callees come before their callers.
    functions: Vec<Function>,
    /// The Rust function behind each shared name, to catch two that collide.
    shared: HashMap<String, TypeId>,
    frame: Frame,
    /// What each [`Handle`] stands for.
    operands: Vec<Operand>,
}

/// The function being recorded.
#[derive(Default)]
struct Frame {
    lanes: u32,
    variables: u32,
    statements: Vec<Statement>,
    /// A mask of one lane that is set, since the statements are conditional on it.
    condition: Option<u32>,
    /// Those two, from before each branch that is open.
    outer: Vec<(Vec<Statement>, Option<u32>)>,
}

thread_local! {
    /// Operators have no room for a context argument, so the recorder in use lives here.
    static ACTIVE: RefCell<Recorder> = RefCell::default();
}

impl Recorder {
    /// Records `body`, which computes so many `lanes`, for hardware with these `abilities`. The
    /// shared functions that it is first to call are kept for [`finish`](Self::finish).
    pub fn record(
        &mut self,
        name: String,
        abilities: Abilities,
        (parameters, lanes): (&[Type], u32),
        body: impl FnOnce(&[Operand]) -> Vec<Operand>,
    ) -> Function {
        self.abilities = Some(abilities);
        self.operands.clear();
        ACTIVE.with_borrow_mut(|active| mem::swap(active, self));
        let function = function(name, Frequency::Hot, (parameters, lanes), body);
        ACTIVE.with_borrow_mut(|active| mem::swap(active, self));
        function
    }

    /// The shared functions, callees before their callers.
    pub fn finish(self) -> Vec<Function> {
        self.functions
    }
}

/// An [`Operand`] that fits a register. Every builtin is compiled for this instance, and with whole
/// operands that took twice the time and the room.
#[derive(Clone, Copy)]
pub struct Handle(u32);

impl Handle {
    #[inline(never)]
    fn new(operand: Operand) -> Self {
        ACTIVE.with_borrow_mut(|Recorder { operands, .. }| {
            operands.push(operand);
            Self(operands.len() as u32 - 1)
        })
    }

    #[inline(never)]
    fn get(self) -> Operand {
        ACTIVE.with_borrow(|recorder| recorder.operands[self.0 as usize])
    }
}

/// A recorded value, as statements refer to it.
pub trait AsOperand: Value<Instance = Recorded> {
    /// Forgets the type.
    fn operand(self) -> Operand {
        self.raw().get()
    }

    /// Gives the type back.
    fn from_operand(operand: Operand) -> Self {
        Self::from_raw(Handle::new(operand))
    }
}

impl<V: Value<Instance = Recorded>> AsOperand for V {}

#[inline(never)]
pub(crate) fn operands((result, output): (Handle, Option<Handle>)) -> (Operand, Option<Operand>) {
    (result.get(), output.map(Handle::get))
}

/// Records `body` for a `tier`.
pub(crate) fn at<R>(tier: Tier, body: impl FnOnce() -> R) -> R {
    let outer = replace_tier(tier);
    let result = body();
    replace_tier(outer);
    result
}

#[inline(never)]
fn replace_tier(tier: Tier) -> Tier {
    ACTIVE.with_borrow_mut(|recorder| mem::replace(&mut recorder.tier, tier))
}

fn with_frame<R>(action: impl FnOnce(&mut Frame) -> R) -> R {
    ACTIVE.with_borrow_mut(|recorder| action(&mut recorder.frame))
}

fn variable(scalar: Scalar) -> Variable {
    variable_of(Type::new(scalar, with_frame(|frame| frame.lanes)))
}

/// A new variable of the function being recorded.
pub fn variable_of(ty: Type) -> Variable {
    with_frame(|frame| {
        frame.variables += 1;
        Variable { id: frame.variables, ty }
    })
}

/// The result of the statement that `make` gives for it.
fn define(scalar: Scalar, make: impl FnOnce(Variable) -> Statement) -> Operand {
    let result = variable(scalar);
    push(make(result));
    Operand::Variable(result)
}

/// Appends a statement to the block being recorded.
pub fn push(statement: Statement) {
    with_frame(|frame| frame.statements.push(statement));
}

/// An inner block, with the statements that `body` appends and the results that it gives.
pub fn block(body: impl FnOnce() -> Vec<Operand>) -> Block {
    let outer = with_frame(|frame| mem::take(&mut frame.statements));
    let results = body();
    Block { statements: with_frame(|frame| mem::replace(&mut frame.statements, outer)), results }
}

fn function(
    name: String,
    frequency: Frequency,
    (types, lanes): (&[Type], u32),
    body: impl FnOnce(&[Operand]) -> Vec<Operand>,
) -> Function {
    let caller = with_frame(|frame| mem::replace(frame, Frame { lanes, ..Frame::default() }));
    let parameters: Vec<_> = types.iter().copied().map(variable_of).collect();
    let body =
        block(|| body(&parameters.iter().map(|&p| Operand::Variable(p)).collect::<Vec<_>>()));
    with_frame(|frame| *frame = caller);
    Function { name, frequency, parameters, body }
}

#[inline(never)]
fn flatten(bundle: impl Bundle<Instance = Recorded>) -> Vec<Operand> {
    let mut operands = Vec::new();
    bundle.unpack(&mut |handle| operands.push(handle.get()));
    operands
}

#[inline(never)]
fn unflatten<T: Bundle<Instance = Recorded>>(mut operands: &[Operand]) -> T {
    T::pack(&mut |_| Handle::new(*operands.split_off_first().expect("an operand for each value")))
}

/// A bundle of new variables, which it adds to `variables`.
fn fresh<T: Bundle<Instance = Recorded>>(variables: &mut Vec<Variable>) -> T {
    T::pack(&mut |scalar| {
        let variable = variable(scalar);
        variables.push(variable);
        Handle::new(Operand::Variable(variable))
    })
}

// Each builtin has its own instance of a function that takes a closure, so those do little.

#[inline(always)]
fn branch<R: Bundle<Instance = Recorded>>(
    mask: Handle,
    frequency: Frequency,
    taken: impl FnOnce() -> R,
    otherwise: R,
) -> R {
    open_branch(mask);
    close_branch(mask, frequency, taken(), otherwise)
}

#[inline(never)]
fn open_branch(mask: Handle) {
    let condition = match mask.get() {
        Operand::Variable(Variable { id, ty: Type { lanes: 1, .. } }) => Some(id),
        _ => None,
    };
    with_frame(|frame| {
        let statements = mem::take(&mut frame.statements);
        frame.outer.push((statements, mem::replace(&mut frame.condition, condition)));
    });
}

#[inline(never)]
fn close_branch<R: Bundle<Instance = Recorded>>(
    mask: Handle,
    frequency: Frequency,
    taken: R,
    otherwise: R,
) -> R {
    let statements = with_frame(|frame| {
        let (outer, condition) = frame.outer.pop().expect("a branch is open");
        frame.condition = condition;
        mem::replace(&mut frame.statements, outer)
    });
    let (taken, mut results) = (Block { statements, results: flatten(taken) }, Vec::new());
    let (merged, mask) = (fresh(&mut results), mask.get());
    push(Statement::IfAny { results, mask, frequency, taken, otherwise: flatten(otherwise) });
    merged
}

/// A shared function: its name, its Rust function, and what records its body.
type Callee<'a> = (&'static str, TypeId, &'a mut dyn FnMut(&[Operand]) -> Vec<Operand>);

#[inline(never)]
fn call<A: Bundle<Instance = Recorded>, R: Bundle<Instance = Recorded>>(
    callee: Callee,
    frequency: Frequency,
    arguments: A,
) -> R {
    let (arguments, mut results) = (flatten(arguments), Vec::new());
    let function = define_once(callee, frequency, &arguments);
    let returned = fresh(&mut results);
    push(Statement::Call { results, function, arguments });
    returned
}

/// Gives the function's name for these `arguments`.
fn define_once(
    (name, identity, body): Callee,
    frequency: Frequency,
    arguments: &[Operand],
) -> String {
    let types: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
    let name = format!("{name}{}_{}", Recorded::tier().suffix(), types[0]);
    match ACTIVE.with_borrow_mut(|recorder| recorder.shared.insert(name.clone(), identity)) {
        Some(known) => assert_eq!(known, identity, "`{name}` is shared from two places"),
        None => {
            let shared = function(name.clone(), frequency, (&types, types[0].lanes), body);
            ACTIVE.with_borrow_mut(|recorder| recorder.functions.push(shared));
        }
    }
    name
}

/// Its arguments all fit registers.
#[inline(never)]
fn record_operation((op, to, count): (Op, Scalar, u8), a: Handle, b: Handle, c: Handle) -> Handle {
    let operands = [a, b, c].map(Handle::get);
    Handle::new(Recorded::operation(op, to, &operands[..count.into()]))
}

/// The recording instance. Its values make sense only inside [`Recorder::record`].
#[derive(Clone, Copy)]
pub struct Recorded;

impl Recorded {
    /// The result of `op`, whose lanes are of the type `to`.
    pub fn operation(op: Op, to: Scalar, operands: &[Operand]) -> Operand {
        match (op, operands) {
            (Op::Select, &[Operand::Variable(mask), set, _])
                if with_frame(|frame| frame.condition) == Some(mask.id) =>
            {
                set
            }
            // Constants that are only retyped or masked stay constants, for legible IR.
            (Op::Bitcast, &[Operand::Constant(_, bits)]) => Self::constant(to, bits).get(),
            (Op::And, &[Operand::Constant(_, a), Operand::Constant(_, b)]) => {
                Self::constant(to, a & b).get()
            }
            _ => define(to, |result| Statement::Apply { result, op, operands: operands.to_vec() }),
        }
    }

    /// The entry in a `column` of the row at `index`.
    pub fn entry(rows: Rows, index: Operand, column: usize) -> Operand {
        define(rows.scalar, |result| Statement::Lookup { result, rows, index, column })
    }
}

impl Instance for Recorded {
    type Raw = Handle;
    type Argument<'a> = Operand;

    fn can(ability: Ability, scalar: Scalar) -> bool {
        ACTIVE.with_borrow(|Recorder { abilities, frame, .. }| {
            abilities.as_ref().is_some_and(|can| can(ability, Type::new(scalar, frame.lanes)))
        })
    }

    fn tier() -> Tier {
        ACTIVE.with_borrow(|recorder| recorder.tier)
    }

    #[inline(never)]
    fn step<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    fn constant(scalar: Scalar, bits: u64) -> Handle {
        Handle::new(Operand::Constant(Type::new(scalar, with_frame(|frame| frame.lanes)), bits))
    }

    #[inline(always)]
    fn apply(op: Op, _: Scalar, to: Scalar, x: &[Handle]) -> Handle {
        record_operation((op, to, x.len() as u8), x[0], x[x.len() / 2], x[x.len() - 1])
    }

    fn width(argument: Operand) -> u32 {
        argument.ty().lanes
    }

    fn own(argument: Operand) -> Handle {
        Handle::new(argument)
    }

    fn position(_: Operand, scalar: Scalar) -> Handle {
        Handle::new(define(scalar, |result| Statement::Position { result }))
    }

    fn pick(argument: Operand, index: Handle) -> Handle {
        let index = index.get();
        Handle::new(define(argument.ty().scalar, |result| Statement::Pick {
            result,
            argument,
            index,
        }))
    }

    fn lookup(rows: Rows, index: Handle, column: usize) -> Handle {
        Handle::new(Self::entry(rows, index.get(), column))
    }

    #[inline(always)]
    fn if_any<R: Bundle<Instance = Self>>(
        mask: Handle,
        taken: impl FnOnce() -> R,
        otherwise: R,
    ) -> R {
        branch(mask, Frequency::Cold, taken, otherwise)
    }

    fn repeat<S: Bundle<Instance = Self>>(state: S, step: impl Fn(S) -> (S, Handle)) -> S {
        let mut carried = Vec::new();
        let current = fresh(&mut carried);
        let body = block(|| {
            let (next, again) = step(current);
            flatten(next).into_iter().chain([again.get()]).collect()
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
        let (identity, mut body) = (core::any::Any::type_id(&body), Some(body));
        let body =
            &mut |given: &[_]| flatten(body.take().expect("it is recorded once")(unflatten(given)));
        call((name, identity, body), frequency, arguments)
    }
}
