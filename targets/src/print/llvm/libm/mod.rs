//! The exported function of a name in C.

mod conform;
mod dispatch;
mod names;
mod scalable;

use gentype::record::Type;
pub use names::StandardNames;

use super::syntax::{Typed, list, type_name};
use super::writer::Writer;
use super::{Dialect, Unit};
use crate::api::libm::Function;
use crate::machine::{Library, Machine};
use crate::module::{Body, Module};
use crate::overload::Overload;

/// What stands before the symbol of a scalar function that is only its builtin, as a vector variant is.
const BARE: &str = "bare";

/// A function's prototype in IR.
#[derive(PartialEq)]
struct Prototype {
    convention: &'static str,
    pub result: String,
    /// The types of the inputs, and then those of the pointers. A vector variant has a pointer for
    /// each lane, in as many registers as that takes.
    types: Vec<String>,
}

impl Prototype {
    pub fn of(function: &Function, machine: &Machine, dialect: Dialect) -> Self {
        let overload = &function.overload;
        let mut types: Vec<_> = overload.inputs().into_iter().map(type_name).collect();
        let results = overload.variant.results;
        for &scalar in &results[results.len() - function.pointers()..] {
            let pointer = dialect.pointer(&type_name(Type::new(scalar, 1)), 0);
            types.extend(match function.set.map(|set| set.pointers) {
                Some(n) => vec![format!("<{n} x {pointer}>"); (overload.lanes / n) as usize],
                None => vec![pointer],
            });
        }
        let returns = function.pointers() < results.len();
        let platform = function.set.and(machine.family.libm());
        Self {
            convention: platform.map_or("", |platform| platform.convention),
            result: if returns { type_name(overload.result()) } else { "void".into() },
            types,
        }
    }

    pub fn parameters(&self) -> Vec<Typed> {
        self.types
            .iter()
            .enumerate()
            .map(|(index, ty)| Typed::new(ty, format!("%x{index}")))
            .collect()
    }

    /// What follows `define`, `declare` or `call`.
    pub fn with(&self, symbol: &str, arguments: &[Typed]) -> String {
        format!("{}{} @{symbol}({})", self.convention, self.result, list(arguments))
    }
}

/// A module of what `write` gives.
fn module_of(machine: &Machine, write: impl FnOnce(&mut Unit) -> String) -> String {
    let empty = Library::new(machine, &[], &[]);
    let mut unit = Unit::new(&empty, Dialect::of(machine.llvm));
    let functions = write(&mut unit);
    unit.finish(&functions)
}

/// The symbol of some `kind` of code for a function, which the library keeps to itself.
fn hidden(kind: &str, function: &Function) -> String {
    Module::internal_symbol(&format!("{kind}.{}", function.symbol()))
}

impl<'a> Writer<'_, 'a> {
    /// A `symbol` is that of a function, its own one, or a [`hidden`] one.
    pub(super) fn c_function(
        mut self,
        overload: &Overload,
        symbol: &str,
        body: &'a Body,
    ) -> String {
        let standard = symbol.split_once('.').map_or(symbol, |(_, standard)| standard);
        let is_it = |one: &Function| [one.symbol(), one.own_symbol()].iter().any(|s| s == standard);
        let functions = Function::of(self.machine.platform(), *overload);
        let function = functions.into_iter().find(is_it).expect("it gave this symbol");
        let prototype = Prototype::of(&function, self.machine, self.dialect);
        let parameters = prototype.parameters();

        let careful = match function.set.is_some() || symbol == hidden(BARE, &function) {
            true => {
                let results = self.c_results(&function, body, &parameters);
                self.hand_over(&function, &parameters, results);
                String::new()
            }
            false => self.conforming(&function, body, (&prototype, symbol)),
        };
        if standard == symbol {
            return careful + &self.finish_export(&function, symbol);
        }
        // A hidden one has instructions that its callers must first look for.
        let attributes = format!("noinline {}", attributes(&function));
        careful + &self.finish("hidden ", &prototype.with(symbol, &parameters), &attributes)
    }

    /// The results of the builtin's `body`, as C has them.
    fn c_results(&mut self, function: &Function, body: &'a Body, given: &[Typed]) -> Vec<Typed> {
        let mut results = self.run(body, &given[..function.overload.builtin.inputs.len()]);
        self.adapt(function, &given[0], &mut results);
        results
    }

    /// Stores those of the `results` that go through pointers, and returns.
    fn hand_over(&mut self, function: &Function, parameters: &[Typed], mut results: Vec<Typed>) {
        if function.declaration.name == "lgamma" {
            self.declare("@signgam = external global i32");
            self.line(format!("store {}, {} @signgam", results[1], self.dialect.pointer("i32", 0)));
        }
        let stored = results.split_off(results.len() - function.pointers());
        for lane in 0..function.overload.lanes {
            let pointers = self.pointers_of_lane(function, parameters, lane);
            for (value, pointer) in stored.iter().zip(pointers) {
                let value = self.lane(value, function.overload.result(), lane);
                self.line(format!("store {value}, {pointer}"));
            }
        }
        self.line(results.first().map_or("ret void".into(), |result| format!("ret {result}")));
    }

    /// Calls a function of this prototype with its own parameters, and returns what that does.
    fn pass_on(&mut self, prototype: &Prototype, symbol: &str) {
        let call = format!("tail call {}", prototype.with(symbol, &prototype.parameters()));
        let result = self.value(&prototype.result, call);
        self.give(&result);
    }

    fn give(&mut self, result: &Typed) {
        self.line(format!("ret {}", result.to_string().trim_end()));
    }

    /// Where the results of one lane go.
    fn pointers_of_lane(
        &mut self,
        function: &Function,
        parameters: &[Typed],
        lane: u32,
    ) -> Vec<Typed> {
        let registers = &parameters[function.overload.builtin.inputs.len()..];
        let Some(set) = function.set.filter(|_| !registers.is_empty()) else {
            return registers.into();
        };
        let pointee = type_name(Type::new(function.overload.element(), 1));
        let pick = |registers: &[Typed]| {
            let (register, index) =
                (&registers[(lane / set.pointers) as usize], lane % set.pointers);
            let pointer = self.dialect.pointer(&pointee, 0);
            self.value(pointer, format!("extractelement {register}, i32 {index}"))
        };
        registers.chunks(registers.len() / function.pointers()).map(pick).collect()
    }

    /// Makes C's results of OpenCL's, for a first argument `x`.
    fn adapt(&mut self, function: &Function, x: &Typed, results: &mut [Typed]) {
        let element = function.overload.element();
        let int = |value: i32| Typed::new("i32", value.to_string());
        match function.overload.builtin.name {
            "ilogb" => {
                let platform = self.machine.platform();
                for (test, value) in ["oeq", "uno"].into_iter().zip(platform.ilogb) {
                    let special = self.value("i1", format!("fcmp {test} {x}, 0.0"));
                    results[0] = self.select(&special, &int(value), &results[0]);
                }
            }
            // At a pole OpenCL's sign is 0. C's is -1 for -0, and else 1.
            "lgamma_r" => {
                let ty = Type::new(element.signed(), 1);
                let bits = self.cast_to("bitcast", x.clone(), ty);
                let minus_zero = Typed::constant(ty, 1 << (element.bits() - 1));
                let is_minus_zero =
                    self.value("i1", format!("icmp eq {bits}, {}", minus_zero.name));
                let odd = self.binary("or", &results[1], &int(1));
                results[1] = self.select(&is_minus_zero, &int(-1), &odd);
            }
            _ => {}
        }
    }
}

/// Without the last, LLVM may pack two scalar quotients into a vector whose other lanes raise invalid.
fn attributes(function: &Function) -> &'static str {
    if function.set.is_some() { "nobuiltin" } else { "nobuiltin noimplicitfloat" }
}
