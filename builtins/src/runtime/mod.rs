//! The builtins that make up a GPU's runtime.

mod adapter;
mod atomic;
mod clock;
mod copy;
mod fold;
mod printf;
mod sub_group;
mod sync;
mod wave;
mod work_group;
mod work_item;

use std::rc::Rc;
use std::string::String;
use std::vec::Vec;

use gentype::Scalar;
use gentype::record::routine::{Arguments, Datum, Routine};
use gentype::record::{AsOperand, Formal, Operand};

const INT: Formal = Formal::scalar(Scalar::Int);
const UINT: Formal = Formal::scalar(Scalar::UInt);

/// A function, and the part of a name that stands for it.
type Named<F> = (&'static str, F);

/// Every routine.
pub fn routines() -> Vec<Routine> {
    let mut library = Library(Vec::new());
    work_item::declare(&mut library);
    sync::declare(&mut library);
    atomic::declare(&mut library);
    copy::declare(&mut library);
    work_group::declare(&mut library);
    sub_group::declare(&mut library);
    printf::declare(&mut library);
    clock::declare(&mut library);
    library.0
}

/// The math functions that take an array in memory.
pub fn adapters() -> Vec<Routine> {
    let mut library = Library(Vec::new());
    adapter::declare(&mut library);
    library.0
}

/// Calls a generic function for each of the element types.
macro_rules! for_each_type {
    ($function:ident $arguments:tt for numbers) => {
        for_each_type!($function $arguments for i8, u8, i16, u16, i32, u32, i64, u64, gentype::f16, f32, f64)
    };
    ($function:ident $arguments:tt for $($T:ty),+) => {
        $($function::<gentype::record::routine::Cell<$T>> $arguments;)+
    };
}
use for_each_type;

struct Library(Vec<Routine>);

impl Library {
    /// A routine whose `body` gives each lane of its `result`.
    fn add(
        &mut self,
        result: impl Into<Option<Formal>>,
        name: impl Into<String>,
        parameters: &[Formal],
        body: impl Fn(Arguments) -> Vec<Operand> + 'static,
    ) {
        let (name, parameters, result) = (name.into(), parameters.into(), result.into());
        self.0.push(Routine { name, parameters, result, body: Rc::new(body) });
    }

    /// One that returns a scalar of the type that its body gives.
    fn function<V: Datum>(
        &mut self,
        name: impl Into<String>,
        parameters: &[Formal],
        body: impl Fn(Arguments) -> V + 'static,
    ) {
        self.add(Formal::scalar(V::TYPE), name, parameters, move |given| {
            [body(given).operand()].into()
        });
    }

    /// One that returns nothing.
    fn procedure(
        &mut self,
        name: impl Into<String>,
        parameters: &[Formal],
        body: impl Fn(Arguments) + 'static,
    ) {
        self.add(None, name, parameters, move |given| {
            body(given);
            Vec::new()
        });
    }
}
