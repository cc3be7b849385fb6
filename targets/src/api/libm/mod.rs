//! What C compilers take from a math library: the names of `<math.h>`, and those that the vector
//! function ABI makes of them.

mod declarations;
mod direct;
mod mode;
mod report;
mod steps;

use declarations::DECLARATIONS;
pub(crate) use declarations::{Declaration, Kind};
pub(crate) use direct::Direct;
use gentype::record::AddressSpace;
use gentype::{Direction, Scalar};
use steps::Arguments;
pub(crate) use steps::Step;

use super::{Interface, Names, Support};
use crate::api::Api;
use crate::overload::Overload;

pub static INTERFACE: Interface = Interface {
    api: Api::Libm,
    name: "libm",
    names: Names::C,
    runtime: Support::None,
    adapters: |_| Vec::new(),
    approximates: true,
    withholds: |_| None,
    meets_options: true,
    // It is installed for the host alone, and as code.
    shipped: &[],
};

/// What a family's C libraries have agreed on.
pub(crate) struct Platform {
    /// Its instruction sets in the vector function ABI, from the oldest to the newest.
    pub sets: &'static [InstructionSet],
    /// LLVM's name for the calling convention of vector variants, with a space after it.
    pub convention: &'static str,
    /// The directive that tells a loader of that convention. LLVM writes none for an alias.
    pub directive: Option<&'static str>,
    /// `FP_ILOGB0` and `FP_ILOGBNAN`.
    pub ilogb: [i32; 2],
    /// The features that code with FMA counts on, if some of its CPUs lack that.
    pub fusing: Option<&'static [&'static str]>,
    /// The features of its scalable vectors, if it has variants for such.
    pub scalable: Option<&'static [&'static str]>,
    pub environment: Environment,
}

/// The rounding mode, the traps and the exception flags, as one `i64`.
pub(crate) struct Environment {
    /// The bits to clear and those to set, for rounding to nearest with no flushing and no traps.
    pub default: [u64; 2],
    /// The place of the mode's two bits, and the direction of each of their values.
    pub mode: (u64, [Direction; 4]),
    /// The constraint of inline assembly for a register that holds a float.
    pub register: char,
}

/// An instruction set of the vector function ABI.
pub(crate) struct InstructionSet {
    /// What stands for it in symbols.
    pub letter: char,
    /// The lanes of its variants for floats, and for doubles.
    pub lanes: [&'static [u32]; 2],
    /// How many pointers a register holds.
    pub pointers: u32,
    /// What a caller must have.
    pub features: &'static [&'static str],
}

/// A function of the library.
#[derive(Clone, Copy)]
pub(crate) struct Function {
    pub declaration: &'static Declaration,
    pub overload: Overload,
    /// That of a vector variant.
    pub set: Option<&'static InstructionSet>,
}

impl Function {
    /// Those that stand for `overload` on any machine of a platform.
    pub fn of(platform: &'static Platform, overload: Overload) -> Vec<Self> {
        let element = overload.element();
        let is_private = overload.space.is_none_or(|space| space == AddressSpace::Private);
        if !matches!(element, Scalar::Float | Scalar::Double) || overload.scalar_form || !is_private
        {
            return Vec::new();
        }
        let sets = platform.sets.iter();
        let format = usize::from(element == Scalar::Double);
        let sets = sets.filter(|set| set.lanes[format].contains(&overload.lanes));
        let declared = DECLARATIONS.iter().filter(|one| one.builtin == overload.builtin.name);
        let forms = |declaration: &'static Declaration| {
            let variants = sets.clone().filter(move |_| declaration.is_vectorized).map(Some);
            let scalar = (overload.lanes == 1).then_some(None);
            variants.chain(scalar).map(move |set| Self { declaration, overload, set })
        };
        declared.flat_map(forms).collect()
    }

    /// Such as `expf`, `lgammaf_r` or `_ZGVdN8v_expf`.
    pub fn symbol(&self) -> String {
        self.named(self.declaration.name)
    }

    /// The symbol that only our header leads to, if programs may use the standard one for their own.
    pub fn own_symbol(&self) -> String {
        match self.declaration.since {
            Some(_) => self.named(&format!("oxclc_{}", self.declaration.name)),
            None => self.symbol(),
        }
    }

    /// Its symbol if the scalar function of doubles had this name.
    pub fn named(&self, name: &str) -> String {
        let suffix = if self.overload.element() == Scalar::Float { "f" } else { "" };
        let name = match name.strip_suffix("_r") {
            Some(stem) => format!("{stem}{suffix}_r"),
            None => format!("{name}{suffix}"),
        };
        let Some(set) = self.set else { return name };
        let kinds = "v".repeat(self.overload.builtin.inputs.len() + self.pointers());
        format!("_ZGV{}N{}{kinds}_{name}", set.letter, self.overload.lanes)
    }

    /// How many of its last results go through pointers that it is given.
    pub fn pointers(&self) -> usize {
        match self.declaration.name {
            "sincos" => 2,
            "lgamma" => 0,
            _ => usize::from(self.overload.output().is_some()),
        }
    }

    /// The scalar function of a vector variant.
    pub fn scalar(self) -> Self {
        Self { overload: self.overload.scalar(), set: None, ..self }
    }
}

/// The builtin that a symbol may stand for.
pub(crate) fn builtin(symbol: &str) -> Option<&'static str> {
    let variant = symbol.strip_prefix("_ZGV").and_then(|rest| rest.split_once('_'));
    let name = variant.map_or(symbol, |(_, name)| name);
    let spellings = [name, name.strip_suffix('f').unwrap_or(name), &name.replace("f_r", "_r")];
    DECLARATIONS.iter().find(|one| spellings.contains(&one.name)).map(|one| one.builtin)
}
