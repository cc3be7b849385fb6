//! The names under which programs find the functions, and those that the library leaves to them.

use std::collections::BTreeSet;

use super::{Prototype, Ty, Typed, Writer, attributes, module_of};
use crate::api::libm::Function;
use crate::machine::Machine;
use crate::overload::Overload;

/// The scalar functions under the names that C23 has added, such as `rsqrt`. An older program may
/// have a function of its own with such a name, so only a shared library has them, in which they can be told
/// from those by their versions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StandardNames {
    /// A module whose symbols answer only references to glibc's versions of them.
    pub shared: String,
    /// The linker's version script for that.
    pub versions: String,
}

#[doc(hidden)]
impl Machine {
    /// What goes with the [`libm_modules`](Self::libm_modules) of these `overloads`.
    pub fn libm_names(&self, overloads: &[Overload]) -> StandardNames {
        let new = scalars(self, overloads).filter_map(|one| Some((one, one.declaration.since?)));
        let new = Vec::from_iter(new);
        let shared = module_of(self, |unit| {
            let define = |(function, version): &(Function, &str)| {
                let mut writer = Writer::new(unit);
                let (prototype, own) = writer.exported(function);
                writer.pass_on(&prototype, &own);
                let symbol = format!("\"{}@{version}\"", function.symbol());
                writer.finish("", &prototype.signature(&symbol), "")
            };
            new.iter().map(define).collect()
        });
        // A reference that has no version would take the first one, even if that is not the default.
        let versions = BTreeSet::from_iter(new.iter().map(|&(_, version)| version));
        let versions = ["OXCLC"].into_iter().chain(versions).map(|name| format!("{name} {{}};\n"));
        StandardNames { shared, versions: versions.collect() }
    }
}

fn scalars(machine: &Machine, overloads: &[Overload]) -> impl Iterator<Item = Function> {
    let functions =
        overloads.iter().flat_map(|&overload| Function::of(machine.platform(), overload));
    functions.filter(|function| function.set.is_none())
}

/// A module of what only glibc's functions and old programs need, if there is any such.
pub(super) fn of_glibc(machine: &Machine, overloads: &[Overload]) -> Option<String> {
    let is_gamma = |one: &Function| ["lgamma", "tgamma"].contains(&one.declaration.name);
    let gammas = Vec::from_iter(scalars(machine, overloads).filter(is_gamma));
    let define = |mut writer: Writer, function: &Function| {
        let pointer = writer.dialect.pointer(Ty::I32, 0);
        if function.declaration.name == "lgamma" {
            // glibc's own functions write the first. Linkers keep a weak name with its strong one.
            writer.declare("@__signgam = global i32 0");
            writer.declare(format!("@signgam = weak alias i32, {pointer} @__signgam"));
            return String::new();
        }
        // Its callers negate the result if this sign is negative.
        let ((prototype, own), sign) = (writer.exported(function), Typed::new(pointer, "%sign"));
        writer.line(format!("store i32 0, {sign}"));
        writer.pass_on(&prototype, &own);
        let symbol = format!("__{}_finite", function.named("gamma_r"));
        let parameters = [prototype.parameters(), vec![sign]].concat();
        writer.finish("weak ", &prototype.with(&symbol, &parameters), "")
    };
    (!gammas.is_empty()).then(|| {
        module_of(machine, |unit| gammas.iter().map(|one| define(Writer::new(unit), one)).collect())
    })
}

impl Writer<'_, '_> {
    /// The prototype and the symbol of a function that another module exports.
    pub(super) fn exported(&mut self, function: &Function) -> (Prototype, String) {
        let (prototype, own) =
            (Prototype::of(function, self.machine, self.dialect), function.own_symbol());
        self.declare(format!("declare {} nobuiltin #0", prototype.signature(&own)));
        (prototype, own)
    }

    /// The whole definition of an exported function, with its other names. A scalar one is weak, since
    /// an archive has them all in one member, and a program may define any for itself.
    pub(super) fn finish_export(mut self, function: &Function, symbol: &str) -> String {
        let prototype = Prototype::of(function, self.machine, self.dialect);
        let (linkage, other) = match function.set {
            Some(_) => ("", Some(function.symbol()).filter(|standard| standard != symbol)),
            None => (
                "weak ",
                function.declaration.has_finite_name.then(|| format!("__{symbol}_finite")),
            ),
        };
        if let Some(other) = other {
            self.alias(&other, prototype.result.clone().function(&prototype.types), symbol);
        }
        self.finish(linkage, &prototype.signature(symbol), attributes(function))
    }

    /// Gives the function `symbol`, which is a `ty`, an `other` name.
    pub(super) fn alias(&mut self, other: &str, ty: Ty, symbol: &str) {
        let pointer = self.dialect.pointer(&ty, 0);
        self.declare(format!("@{other} = weak alias {ty}, {pointer} @{symbol}"));
        let directive = self.machine.family.libm().and_then(|platform| platform.directive);
        if let Some(directive) = directive.filter(|_| other.starts_with("_ZGV")) {
            self.declare(format!(r#"module asm "{directive} {other}""#));
        }
    }
}
