//! Whose names a library defines. Each API has a file that says everything about it.

mod adapter;
mod complex;
mod entries;
mod libdevice;
pub(crate) mod libm;
mod mesa;
mod ockl;
mod ocml;
pub(crate) mod opencl;
mod pocl;
mod shipped;

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use entries::Entries;
pub use entries::Entry;
use gentype::record::AddressSpace;
use gentype::record::routine::Routine;
use gentype::{Ability, Tier};
pub use shipped::Shipped;

use crate::overload::Overload;

/// A consumer's set of symbols.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Api {
    /// What clang calls from OpenCL C.
    #[default]
    OpenCl,
    /// What PoCL's CPU devices call: the same, with `_cl_` before each name.
    Pocl,
    /// What Mesa takes from libclc.
    Mesa,
    /// What CUDA's compilers take from NVIDIA's libdevice: `__nv_sinf` and so on.
    Libdevice,
    /// What HIP's compilers take from AMD's OCML: `__ocml_sin_f32` and so on.
    Ocml,
    /// For tests: a GPU's routines on top of another runtime, with `ox_` before each name.
    #[doc(hidden)]
    Hosted,
    /// What C compilers take from a math library: `expf`, `_ZGVdN8v_expf` and so on.
    Libm,
}

static INTERFACES: &[&Interface] = &[
    &opencl::INTERFACE,
    &pocl::INTERFACE,
    &mesa::INTERFACE,
    &libdevice::INTERFACE,
    &ocml::INTERFACE,
    &libm::INTERFACE,
    &opencl::HOSTED,
];

/// Everything about an API.
pub(crate) struct Interface {
    api: Api,
    /// Its name on the command line.
    name: &'static str,
    pub names: Names,
    /// Where it has the routines of OpenCL's runtime.
    pub runtime: Support,
    /// Its further functions, whose signatures are not a builtin's.
    pub adapters: fn(Tier) -> Vec<Routine>,
    /// An ability that an overload must do without.
    pub withholds: fn(&Overload) -> Option<Ability>,
    /// Whether its `native_` and `half_` functions may be less accurate than the others.
    pub approximates: bool,
    /// Whether the options of a kernel can reach the library's code.
    pub meets_options: bool,
    pub shipped: &'static [Shipped],
}

/// How an API names the builtins.
pub(crate) enum Names {
    /// As OpenCL C does, after a prefix.
    Mangled {
        prefix: &'static str,
        /// Whether it has a function, and the overload whose pointer is into this address space.
        takes: fn(&str, Option<AddressSpace>) -> bool,
    },
    /// One by one.
    Listed(&'static LazyLock<Entries>),
    /// As C and its vector function ABI do.
    C,
}

/// What an API's routines of OpenCL's runtime stand on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Support {
    /// It has none.
    None,
    /// A GPU's own instructions. Elsewhere it has none.
    OnGpus,
    /// Those, or elsewhere the builtins of OpenCL C.
    OpenCl,
    /// The built-in variables of SPIR-V.
    SpirV,
}

impl Api {
    /// Every one that has a consumer.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        INTERFACES.iter().map(|interface| interface.api).filter(|&api| api != Self::Hosted)
    }

    pub(crate) fn interface(self) -> &'static Interface {
        INTERFACES.iter().find(|interface| interface.api == self).expect("each API is listed")
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        self.interface().name
    }

    /// Its unmangled names for overloads; none unless it is a vendor's. A few more are adapters.
    #[doc(hidden)]
    pub fn entries(self) -> &'static [Entry] {
        match self.interface().names {
            Names::Listed(entries) => &entries.all,
            Names::Mangled { .. } | Names::C => &[],
        }
    }

    /// Its functions whose signatures are not a builtin's, such as `__nv_sincos`.
    #[doc(hidden)]
    pub fn adapters(self) -> Vec<Routine> {
        (self.interface().adapters)(Tier::default())
    }

    /// Whether its library has the adapter of this name.
    pub(crate) fn adapts(self, name: &str, on_gpu: bool) -> bool {
        self.has_adapter(name) && (on_gpu || !ocml::is_only_for_amd(name))
    }

    pub(crate) fn has_adapter(self, name: &str) -> bool {
        static NAMES: LazyLock<Vec<(Api, String)>> = LazyLock::new(|| {
            Api::all()
                .flat_map(|api| api.adapters().into_iter().map(move |one| (api, one.name)))
                .collect()
        });
        NAMES.iter().any(|(api, known)| *api == self && known == name)
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Api {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = || Vec::from_iter(Self::all().map(Self::name)).join(", ");
        let known = Self::all().find(|api| api.name() == name);
        known.ok_or_else(|| format!("expected one of {}", names()))
    }
}
