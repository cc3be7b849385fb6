//! Writing a module of LLVM IR.
//!
//! Each overload is an exported function that undoes the calling convention and runs a body. A
//! body serves all the overloads of one element type and width: they call it, unless it is short.

mod body;
mod effects;
mod export;
mod memory;
mod numbering;
mod outline;
mod primitives;
mod ptx;
mod routine;
mod syntax;
mod writer;

use std::collections::{BTreeSet, HashMap, HashSet};

use gentype::record::{Function, Recorder, Type};
use gentype::{Access, Bound, Builtin, Capability, Shape};

use crate::{Overload, Routine, Target};

/// What functions refer to, and the module must declare: intrinsics and tables, as lines of IR.
type Globals = BTreeSet<String>;

/// A body of up to so many statements is repeated in each overload. Every function of a library
/// costs time whenever that is linked.
const SHORT: usize = 32;

/// The IR text of a library that defines those of `overloads` and `routines` that `target` has.
pub fn module(target: &Target, overloads: &[Overload], routines: &[Routine]) -> String {
    let (mut recorder, mut globals) = (Recorder::default(), Globals::new());
    let (mut exports, mut functions) = (String::new(), String::new());
    let (mut symbols, mut bodies) = (HashSet::new(), HashMap::new());
    let is_short =
        |body: &Function| body.body.statements.len() <= if target.compact { 1 } else { SHORT };

    let overloads: Vec<_> =
        overloads.iter().map(|overload| overload.in_tier(target.accuracy)).collect();
    let named = overloads.iter().map(|overload| (overload, overload.symbols(target)));
    for (overload, names) in named.filter(|(_, names)| !names.is_empty()) {
        let lane_by_lane = target.architecture.is_gpu() && is_long_extra(overload.builtin);
        let recorded =
            Overload { lanes: if lane_by_lane { 1 } else { overload.lanes }, ..*overload };
        let (name, inputs) = body_signature(&recorded);
        let body = &*bodies.entry(name.clone()).or_insert_with(|| {
            let (capabilities, lanes) = (capabilities(target, overload), recorded.result().lanes);
            let body = recorder.record(name, capabilities, (&inputs, lanes), |inputs| {
                let (result, output) = (overload.variant.record)(inputs);
                [result].into_iter().chain(output).collect()
            });
            if !is_short(&body) || lane_by_lane {
                functions += &body::write(target, &mut globals, &body);
            }
            body
        });
        for symbol in names {
            // Where two address spaces have one number, their overloads are one symbol.
            if symbols.insert(symbol.clone()) {
                let body = (body, is_short(body) && !lane_by_lane);
                exports += &export::write(target, &mut globals, overload, &symbol, body);
            }
        }
    }
    for routine in routines {
        for symbol in target.symbols(routine).into_iter().filter(|s| symbols.insert(s.clone())) {
            let body = routine::record(&mut recorder, target, routine);
            exports += &routine::write(target, &mut globals, routine, &symbol, &body);
        }
    }
    for function in recorder.finish() {
        functions += &body::write(target, &mut globals, &function);
    }

    let globals: String = globals.into_iter().map(|line| line + "\n").collect();
    let Target { data_layout, triple, .. } = target;
    format!(
        "source_filename = \"oxclc\"\ntarget datalayout = \"{data_layout}\"\n\
         target triple = \"{triple}\"\n\n{globals}{exports}{functions}\n{}\n",
        common_attributes(target)
    )
}

/// These functions are large and seldom used in vectors, and a GPU's lanes are registers anyway.
fn is_long_extra(builtin: &Builtin) -> bool {
    let mut extras = builtins::SECTIONS.into_iter().filter(|section| section.name == "extra");
    builtin.bound != Bound::Exact
        && extras.any(|section| section.builtins().any(|extra| extra.name == builtin.name))
}

/// A name such as `ldexp_float8_int8`, and the parameters: a scalar for all lanes is in each.
fn body_signature(overload: &Overload) -> (String, Vec<Type>) {
    let spread = |(ty, input): (Type, &gentype::Parameter)| match input.shape {
        Shape::Whole | Shape::Table => ty,
        _ => Type::new(ty.scalar, overload.result().lanes),
    };
    let inputs = overload.inputs().into_iter().zip(overload.builtin.inputs);
    let inputs: Vec<_> = inputs.map(spread).collect();
    let types: String = inputs.chunk_by(Type::eq).map(|run| format!("_{}", run[0])).collect();
    (format!("{}{types}", overload.builtin.name), inputs)
}

fn capabilities(target: &Target, overload: &Overload) -> Vec<Capability> {
    let lacks = |&capability: &Capability| match capability {
        // Every device loads and stores halves, even one that takes no SPIR-V that converts them.
        Capability::HalfConversion => {
            target.architecture.is_spir() && overload.builtin.access != Access::Registers
        }
        Capability::Fma => target.api.implements_fma_by(overload),
        _ => false,
    };
    target.capabilities().into_iter().filter(|capability| !lacks(capability)).collect()
}

/// A CPU's library says which instructions it counts on. A GPU's suits later ones too.
fn common_attributes(target: &Target) -> String {
    let cpu = target.cpu.as_ref().filter(|_| target.architecture.is_cpu()).map(|cpu| {
        format!(r#" "target-cpu"="{cpu}" "target-features"="{}""#, target.features.join(","))
    });
    let flushing =
        if target.ftz { r#" "denormal-fp-math-f32"="preserve-sign,preserve-sign""# } else { "" };
    format!("attributes #0 = {{ nounwind{flushing}{} }}", cpu.unwrap_or_default())
}
