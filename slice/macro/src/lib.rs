//! Records the math and extra builtins, and prints them as the functions of `oxclc-slice`.
//!
//! Rust allows AVX2 only in a function that is marked for it, and in what is inlined there. A body
//! is many generic functions and closures, and any of them that stayed a call would make a call of
//! each operation too. Its recording is one flat function, whose inlining is certain.

mod body;
mod doubt;
mod signature;

use std::collections::BTreeSet;
use std::rc::Rc;

use builtins::Section;
use gentype::record::Type;
use gentype::{Ability, Bound, Builtin, Scalar, Tier};
use proc_macro::TokenStream;
use targets::Overload;
use targets::module::{Builder, Module, Profile};

/// Defines the module `kernels`, one for the functions of each tier, and `Real` for `Lanes`.
#[proc_macro]
pub fn functions(_: TokenStream) -> TokenStream {
    let builtins =
        Vec::from_iter([Section::Math, Section::Extra].into_iter().flat_map(Section::builtins));
    let markers = builtins.iter().flat_map(|one| TIERS.map(|tier| marker(one, tier)));
    let markers = BTreeSet::from_iter(markers.map(|name| format!("pub struct {name};")));
    let (markers, kernels) = (String::from_iter(markers), kernels(&builtins));
    let [precise, spec, exact] = TIERS.map(|tier| {
        let is_promised = |builtin: &&'static Builtin| {
            let own = builtins::in_tier(builtin, builtin.variants[0].element, tier);
            tier != Tier::Exact || own.bound == Bound::Exact
        };
        let builtins = builtins.iter().copied().filter(is_promised);
        let [separate, in_place, array] =
            [signature::separate, signature::in_place, signature::array]
                .map(|form| String::from_iter(builtins.clone().map(|builtin| form(builtin, tier))));
        let imports = "#[allow(unused)] use {
            crate::{Argument, UnequalLengths, drive::*, kernels, real::Real},
            core::mem::{MaybeUninit, zeroed}, gentype::Element,
        };";
        format!(
            "{imports} {separate}
            /// The functions that write their result over their first argument of its type.
            pub mod in_place {{ {imports} {in_place} }}
            /// The functions on arrays. A formula of several is faster with [`map!`](crate::map).
            pub mod array {{ {imports} {array} }}"
        )
    });
    let methods = String::from_iter(builtins.iter().map(|builtin| signature::of_lanes(builtin)));
    let text = format!(
        "#[allow(non_camel_case_types, unused, clippy::all)] mod kernels {{
            use gentype::{{Direction::*, Element, Op, Scalar::{{self, *}}, f16}};
            use crate::{{drive::Kernel, register::{{Register, on_one_lane, seldom}}}};
            {markers}{kernels}
        }}
        mod precise {{ {precise} }}
        /// The same functions in the spec tier, which is within OpenCL's limits and faster.
        pub mod spec {{ {spec} }}
        /// The functions that are correctly rounded, in the exact tier.
        pub mod exact {{ {exact} }}
        real_lanes! {{ {methods} }}"
    );
    text.parse().expect("the printer writes Rust")
}

const TIERS: [Tier; 3] = [Tier::Precise, Tier::Spec, Tier::Exact];

/// The tier whose code a builtin has in a `tier`.
fn source(builtin: &Builtin, tier: Tier) -> Tier {
    if builtins::of_tier(tier).any(|own| own.name == builtin.name) { tier } else { Tier::Precise }
}

/// The type that stands for a builtin in a tier.
fn marker(builtin: &Builtin, tier: Tier) -> String {
    match source(builtin, tier) {
        Tier::Precise => builtin.name.into(),
        own => format!("{}_{}", builtin.name, own.name()),
    }
}

/// The implementation of `Kernel` for each builtin and type, and what those need.
fn kernels(builtins: &[&'static Builtin]) -> String {
    let can = |ability, ty: Type| match ability {
        Ability::Fma => ty.scalar != Scalar::Half,
        Ability::Conversion
        | Ability::Sqrt
        | Ability::Rounding
        | Ability::Doubles
        | Ability::Branches => true,
        _ => false,
    };
    let profile = Profile::new(Tier::Precise, Rc::new(can));
    let (mut builder, mut entries) = (Builder::new(profile.clone()), Vec::new());
    for &builtin in builtins {
        for tier in TIERS.into_iter().filter(|&tier| source(builtin, tier) == tier) {
            for variant in builtin.variants {
                // Any number of lanes but one gives the same statements.
                let overload = Overload { lanes: 4, ..Overload::of_variant(builtin, variant)[0] };
                entries.push(((overload, tier), builder.overload_in(tier, overload, &[])));
            }
        }
    }
    let module = doubt::without_settling(builder.finish());

    let mut printer = body::Printer::default();
    for bits in [32, 64] {
        let (overloads, entries): (Vec<_>, _) = (entries.iter())
            .map(|&(overload, place)| (overload, module.entries[place].clone()))
            .filter(|(_, entry)| body::word_bits(&module, entry) == bits)
            .unzip();
        let words = Module { entries, ..module.clone() }
            .lower(&Profile { integers: bits..=64, ..profile.clone() });
        printer.print(&words, bits, &overloads);
    }
    printer.finish()
}

/// Such as `f32` or `u8`.
fn in_rust(scalar: Scalar) -> String {
    let integer = if scalar.is_signed() { 'i' } else { 'u' };
    format!("{}{}", if scalar.is_float() { 'f' } else { integer }, scalar.bits())
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
