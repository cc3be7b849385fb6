//! A target's library as IR text: all of it, or what one module needs.

use std::collections::BTreeSet;

use crate::{Overload, Routine, Target, module};

/// Part of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// A module that defines the symbols that the library has, and whatever they need.
    pub ir: String,
    /// The other symbols, in order. They are the caller's or the runtime's to supply.
    pub missing: Vec<String>,
}

impl Target {
    /// The whole library. The same target always gives the same text.
    pub fn library(&self) -> String {
        module(self, &Overload::all(), &self.routines())
    }

    /// Just `symbols`, such as those that a module declares and does not define. Their order does
    /// not matter.
    pub fn library_for(&self, symbols: impl IntoIterator<Item = impl AsRef<str>>) -> Selection {
        let symbols: Vec<_> = symbols.into_iter().collect();
        let mut missing: BTreeSet<_> = symbols.iter().map(AsRef::as_ref).collect();

        // Mangling every overload would take longer than all the rest.
        let called = missing.iter().map(|&symbol| demangled(symbol).trim_start_matches("_cl_"));
        let mut names: BTreeSet<_> = called
            .flat_map(|name| [name.into(), name.replace(|c: char| c.is_ascii_digit(), "")])
            .collect();
        let entries = self.api.entries().iter().filter(|entry| missing.contains(&*entry.symbol));
        names.extend(entries.map(|entry| entry.overload.builtin.name.into()));
        let overloads =
            builtins::all().filter(|builtin| names.contains(builtin.name)).flat_map(Overload::of);

        let (overloads, routines) = self.called(&mut missing, overloads);
        Selection {
            ir: module(self, &overloads, &routines),
            missing: missing.into_iter().map(Into::into).collect(),
        }
    }

    /// Those of `overloads` and of its routines that have one of `symbols`, which are taken out.
    pub fn called(
        &self,
        symbols: &mut BTreeSet<&str>,
        overloads: impl Iterator<Item = Overload>,
    ) -> (Vec<Overload>, Vec<Routine>) {
        let names: BTreeSet<_> = symbols.iter().map(|&symbol| demangled(symbol)).collect();
        let mut take = |own: Vec<String>| {
            own.iter().filter(|symbol| symbols.remove(symbol.as_str())).count() > 0
        };
        let overloads = overloads.filter(|overload| take(overload.symbols(self))).collect();
        let mut routines = all_routines();
        routines.retain(|routine| match &*routine.name {
            // For AMD, LLVM turns `printf` into calls of this.
            "__printf_alloc" => {
                names.contains("printf") && self.defines(routine) && take(vec!["printf".into()])
            }
            name => {
                self.api.spell(name.into()).is_some_and(|name| names.contains(&*name))
                    && take(self.symbols(routine))
            }
        });
        (overloads, routines)
    }

    /// The routines that its library defines.
    pub fn routines(&self) -> Vec<Routine> {
        let mut routines = all_routines();
        routines.retain(|routine| !self.symbols(routine).is_empty());
        routines
    }
}

fn all_routines() -> Vec<Routine> {
    let mut routines = builtins::runtime::routines();
    routines.extend(builtins::runtime::adapters());
    routines
}

/// The name of the function that a symbol stands for.
pub fn demangled(symbol: &str) -> &str {
    let name = symbol.strip_prefix("_Z").and_then(|counted| {
        let rest = counted.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.get(..counted[..counted.len() - rest.len()].parse().ok()?)
    });
    name.unwrap_or(symbol)
}
