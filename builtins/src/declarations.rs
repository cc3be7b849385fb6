//! The builtins as data, by section and by tier.

use gentype::{Bound, Builtin, Scalar, Tier};

use crate::exact::functions as exact;
use crate::{
    bfloat16, common, convert, extra, geometric, integer, intrinsic, math, memory, relational,
};

/// The declarations of each file of a section, and their forms in the spec tier.
pub(crate) type Families =
    (&'static [&'static [Builtin]], &'static [&'static [Option<&'static Builtin>]]);

macro_rules! sections {
    ($($Section:ident $module:ident,)+) => {
        /// A section of the specification, or one of our own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Section {
            $(#[doc = concat!("`", stringify!($module), "`.")] $Section,)+
        }

        impl Section {
            /// Every section.
            pub const ALL: &[Self] = &[$(Self::$Section),+];
        }

        static SECTIONS: &[(&str, Families)] = &[$((stringify!($module), $module::FAMILIES)),+];
    };
}

sections! {
    Math math,
    Integer integer,
    Common common,
    Geometric geometric,
    Relational relational,
    Convert convert,
    Memory memory,
    Extra extra,
    Intrinsic intrinsic,
}

impl Section {
    /// Its name on the command line, which is also that of its module.
    pub fn name(self) -> &'static str {
        SECTIONS[self as usize].0
    }

    /// Its declarations.
    pub fn builtins(self) -> impl Iterator<Item = &'static Builtin> + Clone {
        SECTIONS[self as usize].1.0.iter().copied().flatten()
    }

    /// Whether it has a builtin of this name.
    pub fn has(self, name: &str) -> bool {
        self.builtins().any(|builtin| builtin.name == name)
    }
}

/// The declaration of every builtin, for OpenCL C's types and in the precise tier.
pub fn all() -> impl Iterator<Item = &'static Builtin> + Clone {
    Section::ALL.iter().flat_map(|section| section.builtins())
}

/// The declarations for bfloat16, which are the same in every tier.
pub fn of_bfloat16() -> impl Iterator<Item = &'static Builtin> + Clone {
    static FAMILIES: [&[Builtin]; 2] = [exact::bfloat16::BUILTINS, bfloat16::in_float::BUILTINS];
    FAMILIES.into_iter().flatten()
}

/// The declarations that a tier has in place of those of the precise one.
pub fn of_tier(tier: Tier) -> impl Iterator<Item = &'static Builtin> + Clone {
    let sections = if tier == Tier::Spec { SECTIONS } else { &[] };
    let spec = sections.iter().flat_map(|(_, (_, spec))| spec.iter().copied().flatten().flatten());
    spec.copied().chain(if tier == Tier::Exact { &EXACT[..] } else { &[] })
}

/// What stands for `builtin` of an `element` type in a tier. Where a tier has nothing of its own,
/// that is `builtin` itself.
pub fn in_tier(builtin: &'static Builtin, element: Scalar, tier: Tier) -> &'static Builtin {
    let stands_in = |own: &&Builtin| own.name == builtin.name && own.variant(element).is_some();
    of_tier(tier).find(stands_in).unwrap_or(builtin)
}

/// They take all but their code and their bound from the precise tier.
static EXACT: [Builtin; exact::BUILTINS.len()] = {
    let (mut all, mut index) = ([Builtin::DEFAULT; exact::BUILTINS.len()], 0);
    while index < all.len() {
        let Builtin { name, variants, .. } = exact::BUILTINS[index];
        all[index] = Builtin { variants, bound: Bound::Exact, tiered: false, ..*in_math(name) };
        index += 1;
    }
    all
};

const fn in_math(name: &str) -> &'static Builtin {
    let (mut family, mut index) = (0, 0);
    loop {
        let builtins = math::FAMILIES.0[family];
        if builtins[index].name.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
            return &builtins[index];
        }
        (family, index) =
            if index + 1 < builtins.len() { (family, index + 1) } else { (family + 1, 0) };
    }
}
