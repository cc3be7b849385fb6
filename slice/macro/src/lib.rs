//! Records the math and extra builtins, and prints them as the functions of `oxclc-slice`.
//!
//! Rust allows AVX2 only in a function that is marked for it, and in what is inlined there. A body
//! is many generic functions and closures, and any of them that stayed a call would make a call of
//! each operation too. Its recording is one flat function, whose inlining is certain.

mod body;
mod signature;

use std::rc::Rc;

use builtins::Section;
use gentype::record::Type;
use gentype::{Ability, Builtin, Scalar, Tier};
use proc_macro::TokenStream;
use targets::Overload;
use targets::module::{Builder, Module, Profile};

/// Defines the modules `kernels`, `separate`, `in_place` and `array`, each with an item for each builtin.
#[proc_macro]
pub fn functions(_: TokenStream) -> TokenStream {
    let builtins =
        Vec::from_iter([Section::Math, Section::Extra].into_iter().flat_map(Section::builtins));
    let markers = String::from_iter(builtins.iter().map(|one| format!("pub struct {};", one.name)));
    let kernels = kernels(&builtins);
    let [separate, in_place, array] = [signature::separate, signature::in_place, signature::array]
        .map(|form| builtins.iter().map(|&builtin| form(builtin)).collect::<String>());
    let text = format!(
        "#[allow(non_camel_case_types, unused, clippy::all)] mod kernels {{
            use gentype::{{Direction::*, Op, Scalar::{{self, *}}, f16}};
            use crate::{{drive::Kernel, register::{{Register, on_one_lane, seldom}}}};
            {markers}{kernels}
        }}
        mod separate {{ use super::*; {separate} }}
        /// The functions that write their result over their first argument of its type.
        pub mod in_place {{ use super::*; {in_place} }}
        /// The functions on arrays, for use inside a loop.
        pub mod array {{ use super::*; {array} }}"
    );
    text.parse().expect("the printer writes Rust")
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
    // Any number of lanes but one gives the same statements.
    let vector =
        |builtin, variant| Overload { lanes: 4, ..Overload::of_variant(builtin, variant)[0] };
    let overloads = builtins
        .iter()
        .flat_map(|&one| one.variants.iter().map(move |variant| vector(one, variant)));
    let mut builder = Builder::new(profile.clone());
    let entries =
        Vec::from_iter(overloads.map(|overload| (overload, builder.overload(overload, &[]))));
    let module = builder.finish();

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
