//! The builtins as OpenCL C, for a driver that takes only source.
//!
//! The text has two parts: the bodies, and then the overloads under the builtins' own names.

mod language;
mod overloads;
mod shield;

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use builtins::Section;
use gentype::record::Type;
use gentype::{Ability, Builtin, Scalar, Tier};
use language::Spelling;

use super::c_like;
use crate::module::{Builder, Profile};
use crate::overload::Overload;

/// The macros that the rest is written with.
const OPENING: &str = include_str!("opening.h");
/// The sections whose results differ between vendors.
const SECTIONS: [Section; 4] = [Section::Math, Section::Extra, Section::Common, Section::Geometric];

/// The choices that shape the builtins as OpenCL C.
///
/// ```
/// let text = oxclc_targets::OpenClC::default().definitions(["exp", "hypot"]);
/// assert!(text.contains("float4, hypot,"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct OpenClC {
    tier: Tier,
    vectors: BTreeSet<Type>,
    reproducible: bool,
}

/// A part of the builtins, to go before a program.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// The overloads that it defines. It is an error if the program defines one too.
    pub defined: Vec<Overload>,
    /// Those for which a call is an error as well.
    pub left_out: Vec<Overload>,
    /// Further lines, which the program's macros do not reach either.
    pub more: String,
    /// The names of the macros that the options define, if those are known.
    pub macros: Option<HashSet<String>>,
    /// Whether no later text of ours is to count, as long as that asks for no higher tier.
    pub is_final: bool,
}

impl OpenClC {
    /// The macro by which a source shows that it has the builtins already. It is the tier's rank.
    pub const MARK: &str = "__OXCLC_SOURCE";

    /// The declarations that it defines in any case. The `native_` functions stay the hardware's.
    #[doc(hidden)]
    pub fn builtins() -> impl Iterator<Item = &'static Builtin> + Clone {
        Self::declared().filter(|one| !one.name.starts_with("native_"))
    }

    fn declared() -> impl Iterator<Item = &'static Builtin> + Clone {
        SECTIONS.into_iter().flat_map(Section::builtins)
    }

    /// The names of all that it can define.
    #[doc(hidden)]
    pub fn names(&self) -> BTreeSet<&'static str> {
        let natives = Self::declared().filter(|_| self.reproducible);
        Self::builtins().chain(natives).map(|builtin| builtin.name).collect()
    }

    /// The same, for a tier.
    pub fn with_tier(self, tier: Tier) -> Self {
        Self { tier, ..self }
    }

    /// The same, with vector code for these types. Other vectors are computed lane by lane, which
    /// is less text and as fast on a GPU.
    pub fn with_vectors(self, types: impl IntoIterator<Item = Type>) -> Self {
        Self { vectors: types.into_iter().collect(), ..self }
    }

    /// The same, in which even the `native_` functions and `mad` have [one result](Overload::precise).
    pub fn with_reproducible(self, reproducible: bool) -> Self {
        Self { reproducible, ..self }
    }

    /// The definitions of all its builtins, as a header.
    pub fn header(&self) -> String {
        let defined = Self::overloads(self.names());
        self.print(&Part { defined, is_final: true, ..Part::default() })
    }

    /// Every overload of those of `names` that it has. The text goes before a program's own.
    pub fn definitions(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let known = self.names();
        let names = names.into_iter().filter_map(|name| known.get(name.as_ref()).copied());
        self.print(&Part { defined: Self::overloads(names), ..Part::default() })
    }

    /// Every overload with one of `names`. Those for integers count too, since in some compilers
    /// one declaration hides all of the driver's.
    #[doc(hidden)]
    pub fn overloads<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Overload> {
        let names = BTreeSet::from_iter(names);
        let named = builtins::all().filter(|builtin| names.contains(builtin.name));
        let mut overloads = Vec::from_iter(named.flat_map(Overload::of));
        overloads.sort_by_key(|overload| (overload.builtin.name, overload.element()));
        overloads
    }

    /// The line that `line` makes of the result and the declarator of each of `overloads`, for the
    /// compilers that have its types.
    #[doc(hidden)]
    pub fn lines(overloads: &[Overload], line: impl Fn(Type, String) -> String) -> String {
        overloads::lines(overloads, |one| {
            line(one.result(), format!("{}{}", one.builtin.name, overloads::parameters(one)))
        })
    }

    /// `text`, which has functions with these `names`, with our macros and none of a program's.
    #[doc(hidden)]
    pub fn shielded(names: &[&str], text: &str) -> String {
        shield::shielded(names, &format!("{OPENING}{text}"))
    }

    /// The text of `part`.
    #[doc(hidden)]
    pub fn print(&self, part: &Part) -> String {
        let spelling = Spelling::default();
        let print = |doubles| self.functions(&spelling, &part.defined, doubles);
        let functions = match self.tier {
            Tier::Exact => {
                format!("#ifdef __OXCLC_DOUBLE\n{}#else\n{}#endif\n", print(true), print(false))
            }
            _ => print(true),
        };
        let left_out = Self::lines(&part.left_out, |result, declarator| {
            format!("__OXCLC_LEAVE_OUT {result} {declarator};\n")
        });
        let names = part.defined.iter().chain(&part.left_out).map(|one| one.builtin.name);
        let names = Vec::from_iter(BTreeSet::from_iter(names));
        // A compiler would drop our attributes from a builtin that its own header defines.
        let strict = "#pragma clang diagnostic error \"-Wignored-attributes\"\n";
        let text = [strict, &spelling.macros(), &functions, &left_out, &part.more];

        let (mark, rank, tier) = (Self::MARK, self.tier as u8, self.tier.name());
        format!(
            "#ifndef {mark}\n// OpenCL C builtins, written by oxclc.\n\
             // SPDX-License-Identifier: MIT OR Apache-2.0 WITH LLVM-exception\n\n{}{}{}\
             #elif {mark} < {rank}\n\
             #error \"this needs oxclc's {tier} tier, but has been given a lower one before\"\n#endif\n",
            Self::shielded(&names, &text.concat()),
            shield::without_drivers_macros(&names, part.macros.as_ref()),
            if part.is_final { format!("#define {mark} {rank}\n") } else { String::new() }
        )
    }

    /// What OpenCL C guarantees. Only the exact tier computes floats with `doubles`.
    #[doc(hidden)]
    pub fn profile(&self, doubles: bool) -> Profile {
        let can = move |ability, ty: Type| match ability {
            Ability::Fma => ty.scalar != Scalar::Half,
            Ability::Conversion | Ability::Sqrt | Ability::Rounding => true,
            Ability::Doubles => doubles,
            _ => false,
        };
        let vectors = Some(self.vectors.clone());
        Profile {
            vectors,
            integers: 32..=64,
            rounds_quotients: false,
            ..Profile::new(self.tier, Rc::new(can))
        }
    }

    fn functions(&self, spelling: &Spelling, defined: &[Overload], doubles: bool) -> String {
        let mut builder = Builder::new(self.profile(doubles));
        let entries = Vec::from_iter(
            defined.iter().map(|one| builder.overload(one.precise(self.reproducible), &[])),
        );
        let (module, mut entries) = (builder.finish(), entries.into_iter());
        let tables = module.tables.iter().map(|(symbol, rows)| spelling.table(symbol, rows));
        let definitions = overloads::lines(defined, |overload| {
            let body = &module.entries[entries.next().expect("each overload has an entry")];
            overloads::definition(overload, &c_like::call_of_entry(spelling, overload, body))
        });
        format!(
            "{}{}\n{definitions}",
            String::from_iter(tables),
            c_like::functions(spelling, &module)
        )
    }
}
