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

use crate::{Ability, Bundle, Frequency, Instance, Op, Rows, Scalar, Tier};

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
}

/// The function being recorded.
#[derive(Default)]
struct Frame {
    lanes: u32,
    variables: u32,
    statements: Vec<Statement>,
    /// A mask of one lane that is set, since the statements are conditional on it.
    condition: Option<u32>,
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

/// Records `body` for a `tier`.
pub(crate) fn at<R>(tier: Tier, body: impl FnOnce() -> R) -> R {
    let outer = ACTIVE.with_borrow_mut(|recorder| mem::replace(&mut recorder.tier, tier));
    let result = body();
    ACTIVE.with_borrow_mut(|recorder| recorder.tier = outer);
    result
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

fn branch<R: Bundle<Instance = Recorded>>(
    mask: Operand,
    frequency: Frequency,
    taken: impl FnOnce() -> R,
    otherwise: R,
) -> R {
    let condition = match mask {
        Operand::Variable(Variable { id, ty: Type { lanes: 1, .. } }) => Some(id),
        _ => None,
    };
    let outer = with_frame(|frame| mem::replace(&mut frame.condition, condition));
    let taken = block(|| flatten(taken()));
    with_frame(|frame| frame.condition = outer);
    let (merged, results) = fresh();
    push(Statement::IfAny { results, mask, frequency, taken, otherwise: flatten(otherwise) });
    merged
}

/// The recording instance. Its values make sense only inside [`Recorder::record`].
#[derive(Clone, Copy)]
pub struct Recorded;

impl Instance for Recorded {
    type Raw = Operand;
    type Argument<'a> = Operand;

    fn can(ability: Ability, scalar: Scalar) -> bool {
        ACTIVE.with_borrow(|Recorder { abilities, frame, .. }| {
            abilities.as_ref().is_some_and(|can| can(ability, Type::new(scalar, frame.lanes)))
        })
    }

    fn tier() -> Tier {
        ACTIVE.with_borrow(|recorder| recorder.tier)
    }

    fn roughly<R>(body: impl FnOnce() -> R) -> R {
        at(Tier::Spec, body)
    }

    fn constant(scalar: Scalar, bits: u64) -> Operand {
        Operand::Constant(Type::new(scalar, with_frame(|frame| frame.lanes)), bits)
    }

    fn apply(op: Op, _: Scalar, to: Scalar, operands: &[Operand]) -> Operand {
        match (op, operands) {
            (Op::Select, &[Operand::Variable(mask), set, _])
                if with_frame(|frame| frame.condition) == Some(mask.id) =>
            {
                set
            }
            // Constants that are only retyped or masked stay constants, for legible IR.
            (Op::Bitcast, &[Operand::Constant(_, bits)]) => Self::constant(to, bits),
            (Op::And, &[Operand::Constant(_, a), Operand::Constant(_, b)]) => {
                Self::constant(to, a & b)
            }
            _ => define(to, |result| Statement::Apply { result, op, operands: operands.to_vec() }),
        }
    }

    fn width(argument: Operand) -> u32 {
        argument.ty().lanes
    }

    fn own(argument: Operand) -> Operand {
        argument
    }

    fn position(_: Operand, scalar: Scalar) -> Operand {
        define(scalar, |result| Statement::Position { result })
    }

    fn pick(argument: Operand, index: Operand) -> Operand {
        define(argument.ty().scalar, |result| Statement::Pick { result, argument, index })
    }

    fn lookup(rows: Rows, index: Operand, column: usize) -> Operand {
        define(rows.scalar, |result| Statement::Lookup { result, rows, index, column })
    }

    fn if_any<R: Bundle<Instance = Self>>(
        mask: Operand,
        taken: impl FnOnce() -> R,
        otherwise: R,
    ) -> R {
        branch(mask, Frequency::Cold, taken, otherwise)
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
        let name = format!("{name}{}_{}", Self::tier().suffix(), types[0]);
        let identity = core::any::Any::type_id(&body);
        match ACTIVE.with_borrow_mut(|recorder| recorder.shared.insert(name.clone(), identity)) {
            Some(known) => assert_eq!(known, identity, "`{name}` is shared from two places"),
            None => {
                let body = |parameters: &[Operand]| flatten(body(unflatten(parameters)));
                let shared = function(name.clone(), frequency, (&types, types[0].lanes), body);
                ACTIVE.with_borrow_mut(|recorder| recorder.functions.push(shared));
            }
        }
        let (returned, results) = fresh();
        push(Statement::Call { results, function: name, arguments });
        returned
    }
}
