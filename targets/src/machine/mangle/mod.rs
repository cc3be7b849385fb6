//! Symbol names, as clang gives them to the overloaded functions of OpenCL C.

mod itanium;
mod microsoft;

use gentype::record::Formal;

use crate::machine::Machine;
use crate::machine::family::System;

/// The symbols of an overloaded function: one, unless clang's releases disagree.
pub fn mangle(
    machine: &Machine,
    name: &str,
    parameters: &[Formal],
    result: Option<Formal>,
) -> Vec<String> {
    match machine.family.system() {
        System::Msvc => Vec::from_iter(microsoft::symbol(name, parameters, result)),
        _ => itanium::symbols(machine, name, parameters),
    }
}

/// The name of the function that a symbol stands for.
pub fn demangled(symbol: &str) -> &str {
    itanium::name(symbol).or_else(|| microsoft::name(symbol)).unwrap_or(symbol)
}
