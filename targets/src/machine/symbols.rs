//! The symbols of a machine's functions, and the functions that some symbols stand for.

use std::collections::BTreeSet;

use gentype::record::routine::Routine;
use gentype::record::{AddressSpace, Formal};
use gentype::{Builtin, Scalar};

use super::abi::Passing;
use crate::api::{Api, Names, Support, libm, opencl};
use crate::machine::mangle::mangle;
use crate::machine::{Machine, demangled};
use crate::overload::Overload;

#[doc(hidden)]
impl Machine {
    /// The overloads and routines that have one of `symbols`, which are taken out.
    pub fn asked(&self, symbols: &mut BTreeSet<&str>) -> (Vec<Overload>, Vec<Routine>) {
        // Mangling every overload would take longer than all the rest.
        let forms = |name: &str| {
            [name.into(), name.replace(|c: char| c.is_ascii_digit(), ""), opencl::unaliased(name)]
        };
        let mut names =
            BTreeSet::from_iter(symbols.iter().flat_map(|symbol| forms(self.unprefixed(symbol))));
        let entries = self.api.entries().iter().filter(|entry| symbols.contains(&*entry.symbol));
        names.extend(entries.map(|entry| entry.overload.builtin.name.into()));
        let named = builtins::all().filter(|builtin| names.contains(builtin.name));
        self.called(symbols, named.flat_map(Overload::of))
    }

    /// Those of `overloads` and of its routines that have one of `symbols`, which are taken out.
    pub fn called(
        &self,
        symbols: &mut BTreeSet<&str>,
        overloads: impl Iterator<Item = Overload>,
    ) -> (Vec<Overload>, Vec<Routine>) {
        let names: BTreeSet<_> = symbols.iter().map(|&symbol| self.unprefixed(symbol)).collect();
        let is_asked = |builtin: &&Builtin| {
            names.iter().any(|name| name.contains(builtin.name) && name.contains("_bf16"))
        };
        let of_bfloat16 = builtins::of_bfloat16().filter(is_asked).flat_map(Overload::of);
        let overloads = overloads.chain(of_bfloat16);
        let mut take = |own: Vec<String>| {
            own.iter().filter(|symbol| symbols.remove(symbol.as_str())).count() > 0
        };
        let overloads = overloads.filter(|overload| take(self.symbols(overload))).collect();
        let mut routines = self.candidates();
        routines.retain(|routine| match &*routine.name {
            name if name != "printf" && self.printf() == Some(name) => take(vec!["printf".into()]),
            name => names.contains(name) && take(self.routine_symbols(routine)),
        });
        (overloads, routines)
    }

    /// The routines that its library defines.
    pub fn routines(&self) -> Vec<Routine> {
        let mut routines = self.candidates();
        routines.retain(|routine| !self.routine_symbols(routine).is_empty());
        routines
    }

    /// The symbols for an overload: one, unless clang's releases disagree or the [`Api`](crate::Api)
    /// has none or several.
    pub fn symbols(&self, overload: &Overload) -> Vec<String> {
        match self.api.interface().names {
            Names::C => {
                let functions = libm::Function::of(self.platform(), *overload).into_iter();
                functions.filter(|function| self.suits(function)).map(|one| one.symbol()).collect()
            }
            _ if overload.element() == Scalar::BFloat16 => bfloat16_symbols(overload),
            Names::Listed(entries) => entries.symbols(overload),
            Names::Mangled { prefix, takes } if takes(&overload.name(), overload.space) => {
                let parameters = Vec::from_iter(overload.parameters().iter().map(|pair| pair.0));
                let result = overload.returned().map(Formal::Value);
                let alias = opencl::libclc_alias(overload).filter(|_| self.family.is_gpu());
                let names = [overload.name()].into_iter().chain(alias);
                let mangled = |name| mangle(self, &format!("{prefix}{name}"), &parameters, result);
                names.flat_map(mangled).collect()
            }
            Names::Mangled { .. } => Vec::new(),
        }
    }

    /// The symbols for a routine; none if the library does without it.
    pub fn routine_symbols(&self, routine: &Routine) -> Vec<String> {
        let name = routine.name.as_str();
        let prefix = match self.api.interface().names {
            _ if self.api.adapts(name, self.family.is_gpu()) => "",
            Names::Mangled { prefix, takes } if takes(name, None) && self.supplies(name) => prefix,
            _ => return Vec::new(),
        };
        match name.starts_with("__") || routine.parameters.contains(&Formal::Variadic) {
            true => vec![format!("{prefix}{name}")],
            false => mangle(self, &format!("{prefix}{name}"), &routine.parameters, routine.result),
        }
    }

    /// The routine that answers a call of `printf`, if the library has one.
    pub(crate) fn printf(&self) -> Option<&'static str> {
        match (self.api.interface().runtime, self.family.runtime()) {
            (Support::None, _) => None,
            (_, Some(runtime)) => (runtime.printf)(self),
            (support, None) => {
                (support == Support::OpenCl && self.family.is_cpu()).then_some("printf")
            }
        }
    }

    /// Whether the library, as opposed to a runtime, has the routine `name` of OpenCL's runtime.
    fn supplies(&self, name: &str) -> bool {
        let (support, gpu) = (self.api.interface().runtime, self.family.is_gpu());
        match name {
            _ if support == Support::None || Api::all().any(|api| api.has_adapter(name)) => false,
            _ if name.contains("printf") => self.printf() == Some(name),
            // Only a GPU's own instructions tell where a pointer points, and the time.
            _ if ["get_fence", "__to_", "clock_"].iter().any(|stem| name.starts_with(stem)) => gpu,
            _ => gpu || support != Support::OnGpus,
        }
    }

    /// What its C libraries have agreed on, for a machine of [`Api::Libm`].
    pub(crate) fn platform(&self) -> &'static libm::Platform {
        self.family.libm().expect("the API serves this family")
    }

    /// Whether its code for `function` takes the arguments where callers put them.
    pub(crate) fn suits(&self, function: &libm::Function) -> bool {
        !matches!(
            (self.family.argument)(self, function.overload.inputs()[0]),
            Passing::Indirect { .. }
        )
    }

    fn candidates(&self) -> Vec<Routine> {
        [builtins::runtime::routines(), (self.api.interface().adapters)(self.tier)].concat()
    }

    /// The name of the function that a symbol stands for, without the API's prefix.
    fn unprefixed<'a>(&self, symbol: &'a str) -> &'a str {
        match self.api.interface().names {
            Names::Mangled { prefix, .. } => {
                demangled(symbol).strip_prefix(prefix).unwrap_or(demangled(symbol))
            }
            Names::Listed(_) => symbol,
            Names::C => libm::builtin(symbol).unwrap_or(symbol),
        }
    }
}

/// Such as `oxclc_exp_bf16` and `oxclc_exp_bf16x8`. No whole library has them.
fn bfloat16_symbols(overload: &Overload) -> Vec<String> {
    let width = if overload.lanes == 1 { String::new() } else { format!("x{}", overload.lanes) };
    let is_named = overload.space.is_none_or(|space| space == AddressSpace::Generic);
    Vec::from_iter(is_named.then(|| format!("oxclc_{}_bf16{width}", overload.builtin.name)))
}
