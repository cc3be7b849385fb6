//! The families of targets. Each has a file that says everything about it, and nothing in a
//! [`Family`] has a default.

mod aarch64;
pub(crate) mod amdgcn;
mod macos;
pub(crate) mod nvptx;
mod powerpc64le;
mod riscv64;
mod spir;
mod windows;
pub mod x86_64;

use std::fmt;

use gentype::Ability;
use gentype::record::{AddressSpace, Type};

use crate::api::libm::Platform;
use crate::api::{Api, Shipped};
use crate::machine::abi::Passing;
use crate::machine::{KernelTraits, Machine, UnsupportedTarget, is_name};

static FAMILIES: &[&[&Family]] = &[
    x86_64::FAMILIES,
    aarch64::FAMILIES,
    riscv64::FAMILIES,
    powerpc64le::FAMILIES,
    spir::FAMILIES,
    nvptx::FAMILIES,
    amdgcn::FAMILIES,
    windows::FAMILIES,
    macos::FAMILIES,
];

/// Targets that share an instruction set and a calling convention.
pub struct Family {
    /// How its triples start; a whole one, if it is for a [`System`] with a convention of its own.
    pub(crate) names: &'static [&'static str],
    /// Other first parts of its triples. One that ends in `*` may go on with a version.
    pub(crate) aliases: &'static [&'static str],
    /// Words that the rest of a triple must not have, since those systems call in other ways.
    pub(crate) foreign_systems: &'static str,
    pub(crate) kind: Kind,
    pub(crate) code: Code,
    /// The libraries with OpenCL's names that are installed and embedded.
    pub(crate) shipped: &'static [Shipped],

    /// What tells a clang of some major version of a CPU; none if it cannot be one of these.
    pub(crate) cpu_options: fn(Option<&str>, u32) -> Option<Vec<String>>,
    /// Whether a name is that of one of its CPUs, as far as the spelling tells.
    pub(crate) is_its_cpu: fn(&str) -> bool,
    /// What else clang needs to compile a kernel with the library.
    pub(crate) kernel_options: fn(&Machine, KernelTraits) -> Vec<&'static str>,
    /// The features that the name of a CPU stands for; none if it does not tell enough.
    pub(crate) implied_features: fn(&str) -> Option<&'static str>,
    /// Whether clang 15 must keep the library's pointers typed.
    pub(crate) typed_in_15: bool,

    /// What the hardware has for a type. Whatever LLVM would turn into a call of the C library or
    /// of the compiler's runtime, or would compute otherwise, must be left out.
    pub(crate) abilities: fn(&Machine, Type) -> Vec<Ability>,
    /// How an argument is passed.
    pub(crate) argument: fn(&Machine, Type) -> Passing,
    /// How a result is returned.
    pub(crate) result: fn(&Machine, Type) -> Passing,
    /// Whether it depends on the CPU how a type is passed.
    pub(crate) passing_varies: fn(Type) -> bool,
    /// The largest alignment that any type has, in bytes.
    pub(crate) most_alignment: fn(&Machine) -> usize,
    /// The size of `size_t`.
    pub(crate) address_bits: fn(&Machine) -> u32,
    pub(crate) spaces: Spaces,
    /// LLVM's name for the calling convention, with a space after it.
    pub(crate) convention: &'static str,

    /// How its arithmetic is kept from being fused or rearranged.
    pub(crate) guard: Guard,
    /// Whose own instructions it has, where LLVM's general ones are missing or will not do.
    pub(crate) isa: Isa,
}

/// An instruction set. The printer of LLVM has a file for each but the last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Isa {
    X86_64,
    AArch64,
    PowerPc,
    Spir,
    Ptx,
    Gcn,
    Other,
}

/// What supplies the runtime, and how lanes are computed.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// One flat memory, vector units, and a runtime of someone else's.
    Cpu(Cpu),
    /// A form that a driver compiles further.
    Spir,
    /// The library is also the runtime, and each lane is a register.
    Gpu(&'static Runtime),
}

/// What only a CPU has.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    pub system: System,
    /// Its math library for C, if it has one.
    pub libm: Option<&'static Platform>,
    pub stack_probe: Option<StackProbe>,
    /// Whether loops may be vectorized for Arm's scalable vectors.
    pub has_sve: fn(&Machine) -> bool,
}

/// The function that LLVM calls to touch each page of a large frame in turn. A system's runtime has
/// one, but the library brings its own.
#[derive(Clone, Copy)]
pub(crate) struct StackProbe {
    pub symbol: &'static str,
    /// Its assembly, as a string of IR.
    pub code: &'static str,
}

/// The systems that call or name functions in ways of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum System {
    /// Any other, such as Linux, or none.
    Plain,
    /// Windows, with Microsoft's mangling.
    Msvc,
    /// Windows, with GNU's.
    MinGw,
    MacOs,
}

impl System {
    /// That of what follows the first part of a triple; none if no family is for it.
    fn of(rest: &str) -> Option<Self> {
        let has = |words: &str| words.split(' ').any(|word| rest.contains(word));
        match () {
            () if has("cygwin cygnus itanium uefi") => None,
            () if has("mingw windows-gnu win32-gnu") => Some(Self::MinGw),
            () if has("windows win32") => Some(Self::Msvc),
            () if has("darwin macos") => Some(Self::MacOs),
            () => (!has("apple macho -ios tvos watchos xros")).then_some(Self::Plain),
        }
    }
}

/// What a GPU's routines need of it.
pub(crate) struct Runtime {
    /// The routine that answers a call of `printf`, if there is one.
    pub printf: fn(&Machine) -> Option<&'static str>,
    /// See [`Machine::abi_options`].
    pub abi_options: fn(&Machine) -> Vec<String>,
}

/// What a kernel becomes after bitcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// Assembly and object files.
    Objects,
    /// PTX.
    Ptx,
    /// SPIR-V.
    SpirV,
    /// Nothing.
    Bitcode,
}

/// The address spaces, as IR and symbols spell them.
#[derive(Clone, Copy)]
pub(crate) enum Spaces {
    /// All are 0, and symbols name them.
    Flat,
    /// Symbols have LLVM's numbers.
    Numbered {
        /// Those of private, global, local, constant and generic memory.
        numbers: [u32; 5],
        /// Where constant tables lie.
        tables: AddressSpace,
        /// Whether some releases of clang spell out space 0, which makes a second symbol.
        spells_zero: bool,
    },
}

/// What stands between the library and a back end that fuses or rearranges arithmetic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Guard {
    /// Fences around the values that could be merged with another operation.
    Fences,
    /// Those only under options that rearrange, since a driver's vectorizer does not know them.
    FencesIfRelaxed,
    /// The printer spells each operation in a way that nothing changes.
    Spelling,
}

/// A word of some triples that are often asked for, and why they have no library.
const REFUSED: [(&str, &str); 2] = [
    (
        "vulkan",
        "Vulkan takes SPIR-V for shaders, and oxclc's is for kernels: it needs OpenCL's pointers \
         and extended instructions, and an `fma` that is always fused",
    ),
    (
        "wasm",
        "WebAssembly has no instruction that always fuses `fma`, so most math would run in \
         software, and oxclc has no description of its calling convention",
    ),
];

impl Family {
    /// Every family.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        FAMILIES.iter().copied().flatten().copied()
    }

    /// The family of one of clang's triples.
    pub fn of(triple: &str) -> Result<&'static Self, UnsupportedTarget> {
        if let Some(&(_, reason)) = REFUSED.iter().find(|(word, _)| triple.contains(word)) {
            return Err(UnsupportedTarget::Refused { triple: triple.into(), reason });
        }
        let (name, rest) = triple.split_once('-').unwrap_or((triple, ""));
        let is_alias = |alias: &&str| match alias.strip_suffix('*') {
            Some(stem) => {
                name.strip_prefix(stem).is_some_and(|version| version.starts_with(char::is_numeric))
            }
            None => *alias == name,
        };
        let is_named =
            |family: &&Self| family.names.contains(&name) || family.aliases.iter().any(is_alias);
        let mut named = Self::all().filter(is_named).peekable();
        if named.peek().is_none() || !is_name(triple) {
            return Err(UnsupportedTarget::Architecture(triple.into()));
        }
        let knows = |family: &&Self| {
            let mut foreign = family.foreign_systems.split_whitespace();
            Some(family.system()) == System::of(rest) && !foreign.any(|word| rest.contains(word))
        };
        named.find(knows).ok_or_else(|| UnsupportedTarget::System(triple.into()))
    }

    /// How its triples start. Each of these is a triple by itself.
    pub fn names(&self) -> &'static [&'static str] {
        self.names
    }

    /// How the triples start of the families that pass a test, as a list in prose.
    pub fn listed(test: impl Fn(&Self) -> bool) -> String {
        let families = Self::all().filter(|f| f.system() == System::Plain && test(f));
        let names: Vec<_> = families.flat_map(Self::names).copied().collect();
        match names.split_last() {
            Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
            _ => names.concat(),
        }
    }

    /// Whether these are CPUs, with one flat address space and a C calling convention.
    pub fn is_cpu(&self) -> bool {
        self.cpu().is_some()
    }

    /// Whether these are GPUs, whose library is also their runtime.
    pub fn is_gpu(&self) -> bool {
        self.runtime().is_some()
    }

    /// Whether this is SPIR or SPIR-V, which a driver compiles further.
    pub fn is_spir(&self) -> bool {
        matches!(self.kind, Kind::Spir)
    }

    /// What its kernels become after bitcode.
    pub fn code(&self) -> Code {
        self.code
    }

    /// The targets that `api` needs, unless this is one of them.
    pub fn lacks(&self, api: Api) -> Option<String> {
        let (serves, save): (fn(&Self) -> bool, _) = match api {
            Api::OpenCl | Api::Hosted => return None,
            Api::Pocl => (Self::is_cpu, ""),
            Api::Mesa => (|family| family.code == Code::SpirV, ""),
            Api::Libdevice => (|family| family.isa == Isa::Ptx || family.is_cpu(), ""),
            Api::Ocml => (|family| family.isa == Isa::Gcn || family.is_cpu(), ""),
            Api::Libm => (|family| family.libm().is_some(), ", on neither Windows nor macOS"),
        };
        (!serves(self)).then(|| Self::listed(serves) + save)
    }

    /// Every library that is installed or embedded.
    pub fn shipped() -> impl Iterator<Item = Shipped> {
        let of_api =
            |api: Api| api.interface().shipped.iter().map(move |&one| Shipped { api, ..one });
        Api::all().flat_map(of_api).chain(Self::all().flat_map(|family| family.shipped).copied())
    }

    /// Whether one of its CPUs may have this name. LLVM has too many of some families to list.
    pub(crate) fn may_have(&self, cpu: &str) -> bool {
        let is_unclaimed = || Self::all().all(|family| !(family.is_its_cpu)(cpu));
        (self.is_its_cpu)(cpu) || self.is_cpu() && is_unclaimed()
    }

    pub(crate) fn runtime(&self) -> Option<&'static Runtime> {
        match self.kind {
            Kind::Gpu(runtime) => Some(runtime),
            Kind::Cpu(_) | Kind::Spir => None,
        }
    }

    pub(crate) fn cpu(&self) -> Option<Cpu> {
        match self.kind {
            Kind::Cpu(cpu) => Some(cpu),
            Kind::Gpu(_) | Kind::Spir => None,
        }
    }

    pub(crate) fn system(&self) -> System {
        self.cpu().map_or(System::Plain, |cpu| cpu.system)
    }

    pub(crate) fn libm(&self) -> Option<&'static Platform> {
        self.cpu()?.libm
    }

    /// LLVM's number for an address space.
    pub(crate) fn address_space(&self, space: AddressSpace) -> u32 {
        match self.spaces {
            Spaces::Flat => 0,
            Spaces::Numbered { numbers, .. } => numbers[space as usize],
        }
    }

    /// The address space of constant tables.
    pub(crate) fn table_space(&self) -> AddressSpace {
        match self.spaces {
            Spaces::Flat => AddressSpace::Constant,
            Spaces::Numbered { tables, .. } => tables,
        }
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.names[0])
    }
}

/// Those of some abilities whose condition holds.
fn granted<const N: usize>(abilities: [(Ability, bool); N]) -> Vec<Ability> {
    abilities.into_iter().filter_map(|(ability, has)| has.then_some(ability)).collect()
}

/// For [`Family::cpu_options`]: the CPU after a `flag` such as `-mcpu`, and some `others`.
fn with_cpu(flag: &str, cpu: Option<&str>, others: &[&str]) -> Option<Vec<String>> {
    let cpu = cpu.map(|cpu| format!("{flag}={cpu}"));
    Some(cpu.into_iter().chain(others.iter().map(|&other| other.into())).collect())
}

/// For [`Family::is_its_cpu`]: whether `cpu` starts with one of these words.
fn starts_with_any(cpu: &str, stems: &str) -> bool {
    stems.split_whitespace().any(|stem| cpu.starts_with(stem))
}
