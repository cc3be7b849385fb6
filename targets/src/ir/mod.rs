//! Writing a module of LLVM IR.
//!
//! Each overload is a thin exported function that undoes the calling convention and calls a body.
//! A body serves all the overloads of one element type and width.

mod body;
mod export;
mod primitives;
mod syntax;
mod writer;

use std::collections::{BTreeSet, HashSet};

use gentype::Capability;
use gentype::record::{Recorder, Type};

use crate::{Overload, Target};

/// What functions refer to, and the module must declare: intrinsics and tables, as lines of IR.
type Globals = BTreeSet<String>;

/// The IR text of a library that defines `overloads` for `target`.
pub fn module(target: &Target, overloads: &[Overload]) -> String {
    let capabilities = Capability::ALL.into_iter().filter(|&capability| target.has(capability));
    let mut recorder = Recorder::new(capabilities.collect());
    let mut globals = Globals::new();
    let mut functions = String::new();

    let (mut symbols, mut bodies) = (HashSet::new(), HashSet::new());
    for overload in overloads {
        let wide = |scalar| Type::new(scalar, overload.lanes);
        let body = format!("{}_{}", overload.builtin.name, wide(overload.element()));
        for symbol in overload.symbols(target.architecture) {
            // Where two address spaces have one number, their overloads are one symbol.
            if symbols.insert(symbol.clone()) {
                functions += &export::write(target, &mut globals, overload, &symbol, &body);
            }
        }
        if bodies.insert(body.clone()) {
            let inputs: Vec<_> =
                overload.builtin.input_types(overload.element()).map(wide).collect();
            recorder.record(body, &inputs, |inputs| {
                let (result, output) = (overload.variant.record)(inputs);
                [result].into_iter().chain(output).collect()
            });
        }
    }
    for function in recorder.finish() {
        functions += &body::write(target, &mut globals, &function);
    }

    let globals: String = globals.into_iter().map(|line| line + "\n").collect();
    let Target { data_layout, triple, .. } = target;
    format!(
        "source_filename = \"oxclc\"\ntarget datalayout = \"{data_layout}\"\n\
         target triple = \"{triple}\"\n\n{globals}{functions}"
    )
}
