//! AMD's GPUs.

use gentype::record::AddressSpace;
use gentype::{Ability, Scalar};

use super::{Code, Family, Guard, Isa, Kind, Runtime, Spaces, granted, starts_with_any, with_cpu};
use crate::api::Shipped;
use crate::machine::{KernelTraits, Machine, abi};

pub static FAMILIES: &[&Family] = &[&AMDGCN];

pub static AMDGCN: Family = Family {
    names: &["amdgcn"],
    aliases: &["amdgpu", "amdgpu*"],
    foreign_systems: "",
    kind: Kind::Gpu(&Runtime {
        // LLVM turns each call of `printf` into one of this. Only HSA has its buffer.
        printf: |machine| machine.triple().contains("amdhsa").then_some("__printf_alloc"),
        abi_options,
    }),
    code: Code::Objects,
    shipped: &[Shipped::new("amdgcn-amd-amdhsa").at("amdgcn-amd-amdhsa.bc").embedded("AMDGCN")],
    // For a bare triple, clang 15 would run the host's assembler.
    cpu_options: |cpu, _| with_cpu("-mcpu", cpu, &["-nogpulib", "-fintegrated-as"]),
    is_its_cpu: |cpu| generation_of(cpu).is_some(),
    kernel_options,
    implied_features: |_| Some(""),
    // Its `printf` needs them.
    typed_in_15: true,
    abilities: |machine, ty| {
        // Before release 18 a root is the bare instruction, and that of a float is so again in a
        // relaxed kernel.
        let root = machine.llvm >= 18 && (ty.scalar == Scalar::Double || !machine.may_be_relaxed());
        granted([
            // For half, LLVM may go through float, which rounds twice.
            (Ability::Fma, ty.scalar != Scalar::Half),
            (Ability::Conversion, true),
            (Ability::Sqrt, root),
            (Ability::Rounding, true),
            (Ability::IntegerInstructions, true),
            (Ability::SaturatingConversion, true),
            (Ability::AtomicAddition, ty.scalar != Scalar::Half),
            (Ability::Estimates, ty.scalar == Scalar::Float),
            (Ability::Seeds, ty.scalar != Scalar::Half),
            (Ability::Scaling, ty.scalar != Scalar::Half),
            (Ability::ScalarLanes, ty.scalar != Scalar::Half),
        ])
    },
    argument: abi::whole,
    result: abi::whole,
    passing_varies: |_| false,
    most_alignment: |_| usize::MAX,
    address_bits: |_| 64,
    spaces: Spaces::Numbered {
        numbers: [5, 1, 3, 4, 0],
        tables: AddressSpace::Constant,
        // clang 19 and earlier do, for generic pointers.
        spells_zero: true,
    },
    convention: "",
    guard: Guard::Fences,
    isa: Isa::Gcn,
};

fn kernel_options(machine: &Machine, kernel: KernelTraits) -> Vec<&'static str> {
    let options = [
        // Earlier releases put their own code in place of a builtin, even one that is marked as none.
        (["-mllvm", "-amdgpu-simplify-libcall=false"], machine.llvm < 18),
        // A callable copy of a kernel, if it stays, draws a warning for each use of local memory.
        (["-mllvm", "-amdgpu-internalize-symbols"], kernel.exports_only_kernels),
        // With opaque pointers, that release drops the calls, and may crash if a result is used.
        (["-Xclang", "-no-opaque-pointers"], kernel.prints && machine.llvm == 15),
    ];
    options.into_iter().filter_map(|(option, needed)| needed.then_some(option)).flatten().collect()
}

fn abi_options(machine: &Machine) -> Vec<String> {
    let version =
        stated_version(machine).map(|number| format!("-mcode-object-version={}", number / 100));
    let waves =
        if has_narrow_waves(machine) { "-mno-wavefrontsize64" } else { "-mwavefrontsize64" };
    version.into_iter().chain((generation(machine) >= Some(10)).then(|| waves.into())).collect()
}

/// The version of code objects, times 100, if the module has one. Its flag was renamed.
pub fn stated_version(machine: &Machine) -> Option<u32> {
    machine.flag("amdhsa_code_object_version").or(machine.flag("amdgpu_code_object_version"))
}

/// The generation of the machine's GPU, which its triple may give instead: 9 for `amdgpu9.0a`.
pub fn generation(machine: &Machine) -> Option<u32> {
    let of_triple =
        || machine.triple().strip_prefix("amdgpu")?.split(['.', '-']).next()?.parse().ok();
    machine.cpu().and_then(generation_of).or_else(of_triple)
}

/// The 9 of `gfx90a`, and the 10 of `gfx1030` and `gfx10-3-generic`.
fn generation_of(cpu: &str) -> Option<u32> {
    const OLD_NAMES: [(u32, &str); 3] = [
        (6, "tahiti pitcairn verde oland hainan"),
        (7, "kaveri hawaii kabini mullins bonaire"),
        (8, "carrizo iceland tonga fiji polaris stoney"),
    ];
    let Some(number) = cpu.strip_prefix("gfx") else {
        return OLD_NAMES.iter().find(|(_, names)| starts_with_any(cpu, names)).map(|old| old.0);
    };
    number.get(..if number.starts_with('1') { 2 } else { 1 })?.parse().ok()
}

/// Whether its waves have 32 lanes, as they do by default from gfx10 on.
pub fn has_narrow_waves(machine: &Machine) -> bool {
    generation(machine) >= Some(10) && !machine.has_feature("wavefrontsize64")
}
