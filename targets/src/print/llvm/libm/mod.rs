//! The exported function of a name in C.

mod conform;
mod dispatch;
mod names;
mod scalable;

use gentype::record::Type;
pub use names::StandardNames;

use super::body::SELDOM;
use super::isa::HAS_AVX2_AND_FMA;
use super::scalable::Scalable;
use super::syntax::{Typed, list, numbered, types};
use super::ty::Ty;
use super::writer::{Writer, internal};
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
    result: Ty,
    /// The types of the inputs, and then those of the pointers. A vector variant has a pointer for
    /// each lane, in as many registers as that takes.
    types: Vec<Ty>,
}

impl Prototype {
    fn of(function: &Function, machine: &Machine, dialect: Dialect) -> Self {
        let overload = &function.overload;
        let mut types: Vec<_> = overload.inputs().into_iter().map(Ty::from).collect();
        let results = overload.variant.results;
        for &scalar in &results[results.len() - function.pointers()..] {
            let pointer = dialect.pointer(scalar, 0);
            types.extend(match function.set.map(|set| set.pointers) {
                Some(n) => vec![Ty::Vector(n, pointer.into()); (overload.lanes / n) as usize],
                None => vec![pointer],
            });
        }
        let returns = function.pointers() < results.len();
        let platform = function.set.and(machine.family.libm());
        Self {
            convention: platform.map_or("", |platform| platform.convention),
            result: if returns { overload.result().into() } else { Ty::Void },
            types,
        }
    }

    fn parameters(&self) -> Vec<Typed> {
        numbered(&self.types)
    }

    /// What follows `define` or `declare`.
    fn signature(&self, symbol: &str) -> String {
        self.with(symbol, &self.parameters())
    }

    /// What follows `call`, or `define` for other parameters than its own.
    fn with(&self, symbol: &str, arguments: &[Typed]) -> String {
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
            let pointer = self.dialect.pointer(Ty::I32, 0);
            self.line(format!("store {}, {pointer} @signgam", results[1]));
        }
        let stored = results.split_off(results.len() - function.pointers());
        for lane in 0..function.overload.lanes {
            let pointers = self.pointers_of_lane(function, parameters, lane);
            for (value, pointer) in stored.iter().zip(pointers) {
                let value = self.lane(value, lane);
                self.line(format!("store {value}, {pointer}"));
            }
        }
        self.ret(results.first().unwrap_or(&Typed::VOID));
    }

    /// Calls a function of this prototype with its own parameters, and returns what that does.
    fn pass_on(&mut self, prototype: &Prototype, symbol: &str) {
        let call = format!("tail call {}", prototype.signature(symbol));
        let result = self.value(&prototype.result, call);
        self.ret(&result);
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
        let (register, index) = ((lane / set.pointers) as usize, lane % set.pointers);
        let pick = |registers: &[Typed]| self.lane(&registers[register], index);
        registers.chunks(registers.len() / function.pointers()).map(pick).collect()
    }

    /// Makes C's results of OpenCL's, for a first argument `x`.
    fn adapt(&mut self, function: &Function, x: &Typed, results: &mut [Typed]) {
        let element = function.overload.element();
        let int = |value: i32| Typed::new(Ty::I32, value.to_string());
        match function.overload.builtin.name {
            "ilogb" => {
                let platform = self.machine.platform();
                for (test, value) in ["oeq", "uno"].into_iter().zip(platform.ilogb) {
                    let special = self.compare(&format!("fcmp {test}"), x, "0.0");
                    results[0] = self.select(&special, &int(value), &results[0]);
                }
            }
            // At a pole OpenCL's sign is 0. C's is -1 for -0, and else 1.
            "lgamma_r" => {
                let ty = Type::new(element.signed(), 1);
                let bits = self.cast("bitcast", x.clone(), ty);
                let minus_zero = Typed::constant(ty, 1 << (element.bits() - 1));
                let is_minus_zero = self.compare("icmp eq", &bits, &minus_zero.name);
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
