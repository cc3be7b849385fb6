//! What a library is built for, and which functions it then has under which symbols.

pub(crate) mod abi;
mod error;
pub(crate) mod family;
mod layout;
mod library;
mod mangle;
mod options;
mod symbols;

pub use error::UnsupportedTarget;
pub use family::{Code, Family};
use gentype::record::Type;
use gentype::{Ability, Scalar, Tier};
pub use library::{Export, Library, Source};
pub use mangle::demangled;
pub use options::{KernelTraits, LLVM_VERSIONS, clang_version};

use crate::api::{Api, Names};

/// A machine as one release of clang describes it in the IR that it emits, and the choices that
/// shape its library.
#[derive(Clone, Debug)]
pub struct Machine {
    pub(crate) family: &'static Family,
    pub(crate) triple: String,
    pub(crate) data_layout: String,
    pub(crate) cpu: Option<String>,
    pub(crate) features: Vec<String>,
    /// The numeric flags of the module.
    pub(crate) flags: Vec<(String, u32)>,
    pub(crate) llvm: u32,
    pub(crate) api: Api,
    pub(crate) tier: Tier,
    pub(crate) ftz: bool,
    pub(crate) compact: bool,
    pub(crate) relaxed: bool,
    pub(crate) doubles: bool,
    pub(crate) reproducible: bool,
    /// Whether SPIR's driver is known to round `/` and `sqrt` of floats correctly.
    pub(crate) rounds_quotients: bool,
    /// Whether the kernel is known to have this very CPU and ABI.
    pub(crate) matched: bool,
}

impl Machine {
    /// The baseline machine of a triple, for a module with this data layout that LLVM of the major
    /// version `llvm` will read. It has OpenCL's names and the precise tier.
    pub fn new(triple: &str, data_layout: &str, llvm: u32) -> Result<Self, UnsupportedTarget> {
        let machine = Self::of_family(Family::of(triple)?, triple, data_layout, llvm);
        if !LLVM_VERSIONS.contains(&llvm) {
            return Err(UnsupportedTarget::Llvm(llvm));
        }
        let (layout, triple) = (data_layout.into(), triple.into());
        layout::check(&machine).map_err(|reason| UnsupportedTarget::Layout {
            layout,
            triple,
            reason,
        })?;
        Ok(machine)
    }

    pub(crate) fn of_family(
        family: &'static Family,
        triple: &str,
        data_layout: &str,
        llvm: u32,
    ) -> Self {
        let (triple, data_layout, tier) = (triple.into(), data_layout.into(), Tier::Precise);
        let (cpu, features, flags, api, ftz, compact, relaxed) = Default::default();
        Self {
            family,
            triple,
            data_layout,
            cpu,
            features,
            flags,
            llvm,
            api,
            tier,
            ftz,
            compact,
            relaxed,
            doubles: true,
            reproducible: false,
            matched: false,
            rounds_quotients: !family.is_spir(),
        }
    }

    /// The machine of a module with one function, which LLVM of version `llvm` has printed.
    pub fn from_ir(ir: &str, llvm: u32) -> Result<Self, UnsupportedTarget> {
        let quoted = |key: &str| ir.split_once(key)?.1.split('"').nth(1);
        let named = |key| quoted(key).ok_or(UnsupportedTarget::Unnamed);
        let machine = Self::new(named("target triple")?, named("target datalayout")?, llvm)?;
        let features = quoted(r#""target-features"="#).unwrap_or_default().split_terminator(',');
        let flag = |line: &str| {
            let (name, value) =
                line.strip_prefix('!')?.split_once(", !\"")?.1.split_once("\", i32 ")?;
            Some((name.into(), value.strip_suffix('}')?.parse().ok()?))
        };
        Ok(Self {
            flags: ir.lines().filter_map(flag).collect(),
            cpu: quoted(r#""target-cpu"="#).map(Into::into),
            features: features.map(Into::into).collect(),
            relaxed: quoted(r#""unsafe-fp-math"="#) == Some("true"),
            ..machine
        })
    }

    /// The same for a CPU or GPU, with the `features` of the kernel's functions, such as
    /// `+avx2,+fma`. A GPU and a level such as `x86-64-v3` need none.
    pub fn with_cpu(self, cpu: &str, features: &str) -> Result<Self, UnsupportedTarget> {
        if !is_name(cpu) || !self.family.may_have(cpu) {
            return Err(UnsupportedTarget::Cpu { triple: self.triple, cpu: cpu.into() });
        }
        let implied = (self.family.implied_features)(cpu);
        if implied.is_none() && features.is_empty() {
            return Err(UnsupportedTarget::Features(cpu.into()));
        }
        let lists = [implied.unwrap_or_default(), features];
        let features = lists.into_iter().flat_map(|list| list.split_terminator(','));
        let features = features.map(|signed| match signed.strip_prefix(['+', '-']) {
            Some(name) if is_name(name) => Ok(signed.into()),
            _ => Err(UnsupportedTarget::Feature(signed.into())),
        });
        Ok(Self { cpu: Some(cpu.into()), features: features.collect::<Result<_, _>>()?, ..self })
    }

    /// The same, for a kernel that has this very CPU and ABI if `matched`. Its library then does
    /// without the code that adapts to another, or refuses it.
    #[doc(hidden)]
    pub fn with_matched(self, matched: bool) -> Self {
        Self { matched, ..self }
    }

    /// The same, for the names of `api`.
    pub fn with_api(self, api: Api) -> Result<Self, UnsupportedTarget> {
        match self.family.lacks(api) {
            Some(needs) => Err(UnsupportedTarget::Api { api, needs }),
            None => Ok(Self { api, ..self }),
        }
    }

    /// The same, for a tier.
    pub fn with_tier(self, tier: Tier) -> Self {
        Self { tier, ..self }
    }

    /// The same, with a library that itself asks for subnormal floats to be flushed if `ftz`.
    pub fn with_ftz(self, ftz: bool) -> Self {
        Self { ftz, ..self }
    }

    /// The same, in which PoCL's `mad` and `fast_` functions have [one result](crate::Overload::precise)
    /// if `reproducible`.
    #[doc(hidden)]
    pub fn with_reproducible(self, reproducible: bool) -> Self {
        Self { reproducible, ..self }
    }

    /// The same, with long builtins that stay calls if `compact`: for a kernel with too many.
    #[doc(hidden)]
    pub fn with_compact(self, compact: bool) -> Self {
        Self { compact, ..self }
    }

    /// The same, for kernels with the attribute `unsafe-fp-math` if `relaxed`. Only SPIR needs to
    /// be told: every other library withstands that anyway.
    #[doc(hidden)]
    pub fn with_relaxed(self, relaxed: bool) -> Self {
        Self { relaxed, ..self }
    }

    /// The same, for a device that has `double` only if `doubles`. Without it, no builtin of a
    /// narrower type uses it either: the bits stay, but the exact tier and a software `fma` are slower.
    pub fn with_doubles(self, doubles: bool) -> Self {
        Self { doubles, ..self }
    }

    /// The same, for a driver that is given `-cl-fp32-correctly-rounded-divide-sqrt` if `rounded`.
    /// Otherwise a library for SPIR checks each quotient and root of floats.
    pub fn with_rounded_quotients(self, rounded: bool) -> Self {
        Self { rounds_quotients: rounded || !self.family.is_spir(), ..self }
    }

    /// Its family.
    #[doc(hidden)]
    pub fn family(&self) -> &'static Family {
        self.family
    }

    /// The module's `target triple`.
    pub fn triple(&self) -> &str {
        &self.triple
    }

    /// The module's `target datalayout`.
    pub fn data_layout(&self) -> &str {
        &self.data_layout
    }

    /// A function's `target-cpu`, if it has one.
    pub fn cpu(&self) -> Option<&str> {
        self.cpu.as_deref()
    }

    /// The major version of LLVM.
    pub fn llvm(&self) -> u32 {
        self.llvm
    }

    /// Whose names the library defines.
    pub fn api(&self) -> Api {
        self.api
    }

    /// The tier of the library.
    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// Whether the library asks for subnormal floats to be flushed.
    pub fn ftz(&self) -> bool {
        self.ftz
    }

    /// Whether builtins of narrower types may compute with `double`.
    pub fn has_doubles(&self) -> bool {
        self.doubles
    }

    /// Whether the library may rely on `ability` for a type.
    #[doc(hidden)]
    pub fn can(&self, ability: Ability, ty: Type) -> bool {
        self.abilities(ty).contains(&ability)
    }

    pub(crate) fn abilities(&self, ty: Type) -> Vec<Ability> {
        let mut abilities = (self.family.abilities)(self, ty);
        abilities.extend(self.doubles.then_some(Ability::Doubles));
        // In a loop that has been vectorized, a rare path costs a call in every round.
        let branches = self.family.is_cpu() && (ty.lanes > 1 || !self.vectorizes());
        abilities.extend(branches.then_some(Ability::Branches));
        abilities
    }

    /// Whether `fma` of floats and doubles is an instruction. Most math builtins use it.
    #[doc(hidden)]
    pub fn has_fma(&self) -> bool {
        self.can(Ability::Fma, Type::new(Scalar::Double, 1))
    }

    pub(crate) fn has_feature(&self, feature: &str) -> bool {
        let last = self.features.iter().rfind(|signed| signed[1..] == *feature);
        last.is_some_and(|signed| signed.starts_with('+'))
    }

    /// Its features, as a function's attribute lists them.
    #[doc(hidden)]
    pub fn features(&self) -> String {
        self.features.join(",")
    }

    /// Whether what has vector variants needs a scalable one too. Older releases of LLVM name
    /// those in another way.
    pub(crate) fn has_sve(&self) -> bool {
        self.llvm >= 19 && self.family.cpu().is_some_and(|cpu| (cpu.has_sve)(self))
    }

    /// The value of a module flag such as `amdhsa_code_object_version`.
    pub(crate) fn flag(&self, name: &str) -> Option<u32> {
        self.flags.iter().find(|flag| flag.0 == name).map(|flag| flag.1)
    }

    /// Whether the back end may rearrange the library's arithmetic at a kernel's wish. Before
    /// release 22, clang copies that wish onto every function that it links in.
    pub(crate) fn may_be_relaxed(&self) -> bool {
        self.llvm < 22 && self.api.interface().meets_options
    }

    /// Whether loops over scalar builtins may be vectorized, rare paths and all.
    pub(crate) fn vectorizes(&self) -> bool {
        let is_inlined = !matches!(self.api.interface().names, Names::C) && !self.compact;
        let fuses =
            (self.family.abilities)(self, Type::new(Scalar::Double, 1)).contains(&Ability::Fma);
        self.family.is_cpu() && self.llvm >= 19 && is_inlined && fuses
    }

    /// `size_t`.
    pub(crate) fn size_type(&self) -> Type {
        let narrow = (self.family.address_bits)(self) == 32;
        Type::new(if narrow { Scalar::UInt } else { Scalar::ULong }, 1)
    }

    /// The alignment of a type of so many bytes.
    pub(crate) fn alignment(&self, bytes: usize) -> usize {
        bytes.min((self.family.most_alignment)(self))
    }
}

/// Whether it is spelled as LLVM spells its CPUs, features and triples.
pub(crate) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+".contains(c))
}
