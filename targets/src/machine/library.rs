//! A machine's library: a module, and the names under which it is called.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use builtins::Section;
use gentype::record::Type;
use gentype::record::routine::Routine;
use gentype::{Ability, Access, Bound, Builtin, Scalar, WIDTHS};

use super::Machine;
use super::abi::Passing;
use crate::api::{Names, libm};
use crate::module::{Builder, Module, Profile};
use crate::overload::Overload;

/// The functions of a library for one machine.
#[derive(Clone)]
#[non_exhaustive]
pub struct Library {
    /// What it is for.
    pub machine: Machine,
    /// What its users call. Each undoes the calling convention, and runs an entry of the module.
    pub exports: Vec<Export>,
    /// What those run.
    pub module: Module,
}

/// A function under a name that users call.
#[derive(Clone)]
#[non_exhaustive]
pub struct Export {
    /// That name.
    pub symbol: String,
    /// Its signature.
    pub source: Source,
    /// The place of its body. One that has a single lane runs for each lane of the export.
    pub entry: usize,
}

/// What an export stands for.
#[derive(Clone)]
pub enum Source {
    /// An overload of a builtin.
    Overload(Overload),
    /// A routine.
    Routine(Routine),
}

impl Library {
    /// The one that defines those of `overloads` and `routines` that `machine` has.
    pub fn new(machine: &Machine, overloads: &[Overload], routines: &[Routine]) -> Self {
        let (mut builder, interface) = (Builder::new(machine.profile()), machine.api.interface());
        // Where two address spaces have one number, their overloads are one symbol.
        let (mut exports, mut symbols) = (Vec::new(), HashSet::new());
        for &overload in overloads {
            for symbol in
                machine.symbols(&overload).into_iter().filter(|one| symbols.insert(one.clone()))
            {
                let computed = if interface.approximates {
                    overload
                } else {
                    overload.precise(machine.reproducible)
                };
                let recorded =
                    if machine.is_by_lane(computed.builtin) { computed.scalar() } else { computed };
                let entry = builder.overload(recorded, &machine.withheld(&computed));
                exports.push(Export {
                    symbol,
                    source: Source::Overload(computed.at(machine.tier)),
                    entry,
                });
            }
            if matches!(interface.names, Names::C) {
                libm::Step::record(&mut builder, machine.platform(), overload, machine.tier);
            }
        }
        for routine in routines {
            for symbol in machine
                .routine_symbols(routine)
                .into_iter()
                .filter(|one| symbols.insert(one.clone()))
            {
                let entry = builder.routine(routine, &symbol);
                exports.push(Export { symbol, source: Source::Routine(routine.clone()), entry });
            }
        }
        Self { machine: machine.clone(), exports, module: builder.finish() }
    }

    /// The one that defines all that `machine` has.
    pub fn whole(machine: &Machine) -> Self {
        Self::new(machine, &Overload::all(), &machine.routines())
    }

    /// How many of the arguments of an export a call copies to memory.
    pub fn arguments_in_memory(&self, export: &Export) -> usize {
        let formals = match &export.source {
            Source::Overload(one) => {
                one.parameters().into_iter().map(|(formal, _)| formal).collect()
            }
            Source::Routine(routine) => routine.parameters.clone(),
        };
        let passing = |ty| (self.machine.family.argument)(&self.machine, ty);
        let passings = formals.into_iter().filter_map(Builder::seen_as).map(passing);
        passings.filter(|passing| matches!(passing, Passing::Indirect { byval: true, .. })).count()
    }
}

impl Machine {
    /// What its module may have.
    #[doc(hidden)]
    pub fn profile(&self) -> Profile {
        // Bodies ask at almost every step.
        let types = Scalar::NUMBERS.iter().flat_map(|&one| WIDTHS.map(|n| Type::new(one, n)));
        let table = HashMap::<_, _>::from_iter(types.map(|ty| (ty, self.abilities(ty))));
        let can = move |ability, ty: Type| {
            table
                .get(&Type::new(ty.scalar.carrier(), ty.lanes))
                .is_some_and(|listed| listed.contains(&ability))
        };
        let (rounds_quotients, outlines_rare_paths) = (self.rounds_quotients, self.vectorizes());
        Profile { rounds_quotients, outlines_rare_paths, ..Profile::new(self.tier, Rc::new(can)) }
    }

    /// Whether the vector overloads of `builtin` run its scalar body. The inexact extras are large and
    /// seldom used in vectors, and a GPU's lanes are registers anyway.
    pub(crate) fn is_by_lane(&self, builtin: &Builtin) -> bool {
        self.family.is_gpu() && builtin.bound != Bound::Exact && Section::Extra.has(builtin.name)
    }

    /// The abilities that an overload must do without.
    fn withheld(&self, overload: &Overload) -> Vec<Ability> {
        // Every device loads and stores halves, even one that takes no SPIR-V that converts them.
        let in_memory = self.family.is_spir() && overload.builtin.access != Access::Registers;
        let of_api = (self.api.interface().withholds)(overload);
        of_api.into_iter().chain(in_memory.then_some(Ability::Conversion)).collect()
    }
}
