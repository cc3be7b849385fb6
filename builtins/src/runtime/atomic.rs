//! The atomics of OpenCL 1 and of C11.
//!
//! An ordered operation is a relaxed one with fences around it: LLVM's back end for NVIDIA drops
//! the ordering of an atomic instruction.

use std::format;

use gentype::record::AddressSpace::{Generic, Global, Local, Private};
use gentype::record::routine::{Arguments, Cell, Datum, Flag, Word, choose, when};
use gentype::record::{AddressSpace, AsOperand, Atomic, Formal, Pointee, Pointer, Scope, Type};
use gentype::{Ability, Scalar, Value, f16, repeat};

use super::fold::Foldable;
use super::sync::{ACQUIRE, DEVICE, ORDER, RELAXED, RELEASE, SCOPE, SEQUENTIAL, fence, scopes};
use super::{Library, for_each_type};

/// The operations that fetch and combine, by their names.
const FETCHES: [(&str, Atomic); 7] = [
    ("add", Atomic::Add),
    ("sub", Atomic::Add),
    ("min", Atomic::Min),
    ("max", Atomic::Max),
    ("and", Atomic::And),
    ("or", Atomic::Or),
    ("xor", Atomic::Xor),
];

pub fn declare(library: &mut Library) {
    for space in [Global, Local] {
        for_each_type!(legacy(library, space) for i32, u32, i64, u64);
        let object =
            Formal::pointer("volatile", space, Pointee::Value(Type::new(Scalar::Float, 1)));
        library.function("atomic_xchg", &[object, Formal::scalar(Scalar::Float)], move |given| {
            on_bits::<Cell<f32>>(given.pointer(0), Atomic::Exchange, widest(space), &[given.get(1)])
        });
    }
    for space in [Global, Local, Generic] {
        for_each_type!(standard(library, space) for i32, u32, i64, u64, f16, f32, f64);
        flags(library, space);
        // Those for `atomic_uintptr_t` and `atomic_intptr_t` that take the other sign.
        fetches::<Cell<u64>>(library, space, Scalar::Long);
        fetches::<Cell<i64>>(library, space, Scalar::ULong);
    }
}

/// Only a work-group can see local memory.
fn widest(space: AddressSpace) -> Scope {
    if space == Local { Scope::WorkGroup } else { Scope::Device }
}

/// An operation that only moves bits, on any type.
fn on_bits<V: Datum>(object: Pointer, operation: Atomic, scope: Scope, operands: &[V]) -> V {
    if operation == Atomic::Exchange && V::BITS == 16 {
        // No GPU exchanges so few.
        return update(object, scope, |_| operands[0]);
    }
    let bits: std::vec::Vec<V::Int> = operands.iter().map(|value| value.bitcast()).collect();
    object.atomic(operation, scope, &bits).bitcast()
}

/// Combines the object with `operand` by one of [`FETCHES`], and gives what it was.
fn fetch<V: Foldable>(
    object: Pointer,
    (name, operation): (&str, Atomic),
    scope: Scope,
    operand: V,
) -> V {
    let (name, operand) = if name == "sub" { ("add", operand.negated()) } else { (name, operand) };
    if !V::TYPE.is_float() || operation == Atomic::Add && V::can(Ability::AtomicAddition) {
        return object.atomic(operation, scope, &[operand]);
    }
    let fold = V::FOLDS.iter().find(|fold| fold.name == name).expect("floats have this fold");
    update(object, scope, |old| (fold.combine)(old, operand))
}

/// Replaces the object by `change` of it, again if another has come between. Gives what it was.
fn update<V: Datum>(object: Pointer, scope: Scope, change: impl Fn(V) -> V) -> V {
    let attempt = |expected: V::Int| {
        let desired = change(expected.bitcast()).bitcast();
        let found = object.atomic(Atomic::CompareExchange, scope, &[expected, desired]);
        (found, found.ne(expected))
    };
    repeat(object.atomic(Atomic::Load, scope, &[]), attempt).bitcast()
}

fn legacy<V: Foldable + From<i64>>(library: &mut Library, space: AddressSpace) {
    let value = Formal::scalar(V::TYPE);
    let scope = widest(space);
    // The extensions first declared their functions without `volatile`, and libclc has both.
    let forms = [("atom", "volatile"), ("atom", ""), ("atomic", "volatile")];
    for (stem, qualifier) in forms.into_iter().take(if V::BITS == 32 { 3 } else { 2 }) {
        let object = Formal::pointer(qualifier, space, Pointee::Value(Type::new(V::TYPE, 1)));
        for kind in FETCHES {
            library.function(format!("{stem}_{}", kind.0), &[object, value], move |given| {
                fetch(given.pointer(0), kind, scope, given.get::<V>(1))
            });
        }
        for (name, step) in [("inc", 1), ("dec", -1)] {
            library.function(format!("{stem}_{name}"), &[object], move |given| {
                given.pointer(0).atomic(Atomic::Add, scope, &[V::from(step)])
            });
        }
        library.function(format!("{stem}_xchg"), &[object, value], move |given| {
            given.pointer(0).atomic::<V>(Atomic::Exchange, scope, &[given.get(1)])
        });
        library.function(format!("{stem}_cmpxchg"), &[object, value, value], move |given| {
            given.pointer(0).atomic::<V>(
                Atomic::CompareExchange,
                scope,
                &[given.get(1), given.get(2)],
            )
        });
    }
}

/// The order and the scope of an operation of C11.
#[derive(Clone, Copy)]
struct Ordering {
    orders: [Word; 2],
    scope: Word,
}

impl Ordering {
    /// Does the relaxed `operation` at the right scope, between the fences that it needs.
    fn around<V: Datum>(self, operation: impl Fn(Scope) -> V) -> V {
        let [order, failure] = self.orders;
        fence(order.ne(RELAXED) & order.ne(ACQUIRE), self.scope);
        let nothing: V = V::Int::from(0).bitcast();
        let at = |other, (scope, is_meant)| choose(is_meant, || operation(scope), other);
        let result = scopes(self.scope).into_iter().fold(nothing, at);
        let acquires = |order: Word| order.ne(RELAXED) & order.ne(RELEASE);
        fence(acquires(order) | acquires(failure), self.scope);
        result
    }
}

impl Library {
    /// `name`, and the two forms of `name_explicit`, which take so many `orders`. The body's
    /// result is dropped unless the function `returns`.
    fn ordered<V: Datum>(
        &mut self,
        (name, returns): (&str, bool),
        (parameters, orders): (&[Formal], usize),
        body: impl Fn(Arguments, Ordering) -> V + Copy + 'static,
    ) {
        let first = parameters.len();
        let local = matches!(parameters[0], Formal::Pointer { space: Local, .. });
        let all = [parameters, &[ORDER; 2][..orders], &[SCOPE]].concat();
        for count in [first, first + orders, all.len()] {
            let name = if count == first { name.into() } else { format!("{name}_explicit") };
            self.add(
                returns.then_some(Formal::scalar(V::TYPE)),
                name,
                &all[..count],
                move |given| {
                    let scope = if local { 0.into() } else { given.get_or(first + orders, DEVICE) };
                    let orders = [first, first + orders - 1].map(|at| given.get_or(at, SEQUENTIAL));
                    let result = body(given, Ordering { orders, scope });
                    [result.operand()].into_iter().filter(|_| returns).collect()
                },
            );
        }
    }
}

fn object_of(scalar: Scalar, space: AddressSpace) -> Formal {
    Formal::pointer("volatile", space, Pointee::Atomic(scalar))
}

fn fetches<V: Foldable>(library: &mut Library, space: AddressSpace, operand: Scalar) {
    let parameters = [object_of(V::TYPE, space), Formal::scalar(operand)];
    for kind in FETCHES.into_iter().take(if V::TYPE.is_float() { 4 } else { 7 }) {
        let name = format!("atomic_fetch_{}", kind.0);
        library.ordered((&name, true), (&parameters, 1), move |given, ordering| {
            let value: V =
                if operand == V::TYPE { given.get(1) } else { given.get::<V>(1).bitcast() };
            ordering.around(|scope| fetch(given.pointer(0), kind, scope, value))
        });
    }
}

fn standard<V: Foldable>(library: &mut Library, space: AddressSpace) {
    let (object, value) = (object_of(V::TYPE, space), Formal::scalar(V::TYPE));
    fetches::<V>(library, space, V::TYPE);
    library.ordered(("atomic_load", true), (&[object], 1), |given, ordering| {
        ordering.around(|scope| on_bits::<V>(given.pointer(0), Atomic::Load, scope, &[]))
    });
    for (name, operation) in
        [("atomic_store", Atomic::Store), ("atomic_exchange", Atomic::Exchange)]
    {
        let returns = operation == Atomic::Exchange;
        library.ordered((name, returns), (&[object, value], 1), move |given, ordering| {
            ordering
                .around(|scope| on_bits::<V>(given.pointer(0), operation, scope, &[given.get(1)]))
        });
    }
    library.procedure("atomic_init", &[object, value], |given| {
        given.pointer(0).store(given.get::<V>(1))
    });
    for &other in if space == Generic { &[Generic][..] } else { &[Global, Local, Private] } {
        let parameters =
            [object, Formal::pointer("", other, Pointee::Value(Type::new(V::TYPE, 1))), value];
        for name in ["atomic_compare_exchange_strong", "atomic_compare_exchange_weak"] {
            library.ordered((name, true), (&parameters, 2), compare_exchange::<V>);
        }
    }
}

fn compare_exchange<V: Datum>(given: Arguments, ordering: Ordering) -> Flag {
    let operands = [given.pointer(1).load(), given.get::<V>(2)].map(V::bitcast::<V::Int>);
    let found =
        ordering.around(|scope| given.pointer(0).atomic(Atomic::CompareExchange, scope, &operands));
    when(found.ne(operands[0]), || given.pointer(1).store(found.bitcast::<V>()));
    found.eq(operands[0])
}

fn flags(library: &mut Library, space: AddressSpace) {
    let flag = [object_of(Scalar::Int, space)];
    let set = |given: Arguments, ordering: Ordering, operation, to: i64| {
        ordering.around(|scope| given.pointer(0).atomic(operation, scope, &[Word::from(to)]))
    };
    library.ordered(("atomic_flag_test_and_set", true), (&flag, 1), move |given, ordering| {
        set(given, ordering, Atomic::Exchange, 1).ne(0)
    });
    library.ordered(("atomic_flag_clear", false), (&flag, 1), move |given, ordering| {
        set(given, ordering, Atomic::Store, 0)
    });
}
