//! The vocabulary of builtins that have effects. They work on scalars, and are only recorded.

use std::rc::Rc;
use std::string::String;
use std::vec::Vec;

use super::{
    AsOperand, Atomic, Base, Effect, Formal, Operand, Pointer, Query, Recorded, Scope, Statement,
    Type,
};
use crate::{Bundle, Frequency, Mask, Val, Value, repeat};

/// One lane of `T`, as it is recorded.
pub type Cell<T> = Val<Recorded, T>;
/// A truth value.
pub type Flag = Cell<bool>;
/// A `uint`.
pub type Word = Cell<u32>;
/// A `ulong`, or a `size_t`.
pub type Size = Cell<u64>;

/// Any one of them.
pub trait Datum: Value<Instance = Recorded, Mask = Flag> {}

impl<V: Value<Instance = Recorded, Mask = Flag>> Datum for V {}

/// One function of OpenCL C that has effects. It displays as its prototype.
#[derive(Clone)]
pub struct Routine {
    /// The name that a kernel calls. It is mangled, unless it is `printf` or starts with `__`.
    pub name: String,
    /// Its parameters.
    pub parameters: Vec<Formal>,
    /// Its return type; none for `void`.
    pub result: Option<Formal>,
    /// Gives each lane of the result; for a pointer its address, and for an event nothing, since
    /// that is the last parameter.
    pub body: Body,
}

type Body = Rc<dyn Fn(Arguments) -> Vec<Operand>>;

impl core::fmt::Display for Routine {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        let head =
            self.result.map_or(std::format!("void {}", self.name), |r| r.declare(&self.name));
        let parameters: Vec<_> = self.parameters.iter().map(|formal| formal.declare("")).collect();
        write!(
            f,
            "{head}({})",
            if parameters.is_empty() { "void".into() } else { parameters.join(", ") }
        )
    }
}

/// The lanes of each argument. Pointers and events have none.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [&'a [Operand]]);

impl Arguments<'_> {
    /// The scalar at `index`. An enumeration is a `uint`.
    pub fn get<V: Datum>(self, index: usize) -> V {
        V::from_operand(self.0[index][0])
    }

    /// The same, or `default` if there are not so many.
    pub fn get_or(self, index: usize, default: i64) -> Word {
        if index < self.0.len() { self.get(index) } else { default.into() }
    }

    /// The lanes at `index`.
    pub fn lanes<V: Datum>(self, index: usize) -> Vec<V> {
        self.0[index].iter().copied().map(V::from_operand).collect()
    }

    /// The pointer at `index`.
    pub fn pointer(self, index: usize) -> Pointer {
        Base::Parameter(index).into()
    }
}

/// Brings about an effect that gives nothing.
pub fn perform(effect: Effect) {
    super::push(Statement::Effect { result: None, effect });
}

/// Brings about an effect, and gives its result.
pub fn obtain<V: Datum>(effect: Effect) -> V {
    V::from_operand(super::define(V::TYPE, |result| Statement::Effect {
        result: Some(result),
        effect,
    }))
}

/// The answer to a query.
pub fn ask(query: Query) -> Size {
    obtain(Effect::Query(query))
}

/// `then()` if `condition` holds, and else `otherwise`.
pub fn choose<R: Bundle<Instance = Recorded>>(
    condition: Flag,
    then: impl FnOnce() -> R,
    otherwise: R,
) -> R {
    super::branch(condition.raw(), Frequency::Hot, then, otherwise)
}

/// Does `then` if `condition` holds.
pub fn when(condition: Flag, then: impl FnOnce()) {
    let taken = super::block(|| {
        then();
        Vec::new()
    });
    let (mask, frequency) = (condition.operand(), Frequency::Hot);
    super::push(Statement::IfAny {
        results: Vec::new(),
        mask,
        frequency,
        taken,
        otherwise: Vec::new(),
    });
}

/// Applies `step` to `state` as long as `condition` holds of it.
pub fn while_loop<S: Bundle<Instance = Recorded>>(
    state: S,
    condition: impl Fn(S) -> Flag,
    step: impl Fn(S) -> S,
) -> S {
    let turn = |state| {
        let next = step(state);
        (next, condition(next))
    };
    choose(condition(state), || repeat(state, turn), state)
}

/// 1 or 0, as an `int`.
pub fn truth(flag: Flag) -> Cell<i32> {
    flag.select(Cell::<i32>::from(1), 0)
}

impl From<Base> for Pointer {
    fn from(base: Base) -> Self {
        Self { base, offset: None }
    }
}

impl Pointer {
    /// So many `bytes` further on.
    pub fn plus(self, bytes: impl Into<Size>) -> Self {
        let bytes = bytes.into();
        let offset = self.offset.map_or(bytes, |offset| Size::from_operand(offset) + bytes);
        Self { offset: Some(offset.operand()), ..self }
    }

    /// The value there.
    pub fn load<V: Datum>(self) -> V {
        obtain(Effect::Load(self))
    }

    /// Writes `value` there.
    pub fn store(self, value: impl Datum) {
        perform(Effect::Store(self, value.operand()));
    }

    /// Copies a `ty` to there, with the padding of three lanes.
    pub fn copy_from(self, source: Self, ty: Type) {
        // As integers, which every device has.
        let scalar = ty.scalar.signed();
        perform(Effect::Copy(Type::new(scalar, ty.lanes.next_power_of_two()), self, source));
    }

    /// A relaxed atomic operation on the `V` there. A store gives its operand.
    pub fn atomic<V: Datum>(self, operation: Atomic, scope: Scope, operands: &[V]) -> V {
        let raw = [0, 1].map(|index| operands.get(index).map(|operand| operand.operand()));
        let effect = Effect::Atomic(operation, scope, self, raw);
        if operation != Atomic::Store {
            return obtain(effect);
        }
        perform(effect);
        operands[0]
    }
}
