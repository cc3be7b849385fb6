//! NVIDIA's GPUs.

use gentype::record::AddressSpace;
use gentype::{Ability, Scalar};

use super::{Code, Family, Guard, Isa, Kind, Runtime, Spaces, granted, with_cpu};
use crate::api::Shipped;
use crate::machine::abi;

pub static FAMILIES: &[&Family] = &[&NVPTX64];

pub static NVPTX64: Family = Family {
    names: &["nvptx64"],
    aliases: &[],
    foreign_systems: "",
    kind: Kind::Gpu(&Runtime {
        // Earlier releases drop the arguments of a variadic call.
        printf: |machine| (machine.llvm >= 19).then_some("printf"),
        abi_options: |_| Vec::new(),
    }),
    code: Code::Ptx,
    shipped: &[
        Shipped::new("nvptx64--").at("nvptx64--.bc"),
        Shipped::new("nvptx64--nvidiacl").at("nvptx64--nvidiacl.bc"),
        Shipped::new("nvptx64-nvidia-cuda").embedded("NVPTX64"),
    ],
    cpu_options,
    is_its_cpu: |cpu| sm_number(cpu).is_some(),
    kernel_options: |_, _| Vec::new(),
    implied_features: |_| Some(""),
    typed_in_15: false,
    abilities: |machine, ty| {
        let generation = machine.cpu().and_then(sm_number);
        granted([
            (Ability::Fma, ty.scalar != Scalar::Half || generation >= Some(53)),
            (Ability::Conversion, true),
            (Ability::Sqrt, true),
            (Ability::Rounding, true),
            (Ability::IntegerInstructions, true),
            (Ability::SaturatingConversion, true),
            (Ability::DirectedArithmetic, ty.scalar != Scalar::Half),
            (Ability::DirectedConversion, true),
            (Ability::AtomicAddition, ty.scalar != Scalar::Half),
            (Ability::Estimates, ty.scalar == Scalar::Float),
            (Ability::Seeds, ty.scalar != Scalar::Half),
            (Ability::ScalarLanes, ty.scalar != Scalar::Half),
        ])
    },
    argument: abi::whole,
    result: abi::whole,
    passing_varies: |_| false,
    most_alignment: |_| usize::MAX,
    address_bits: |_| 64,
    spaces: Spaces::Numbered {
        numbers: [0, 1, 3, 4, 0],
        // The constant bank serializes threads that read different entries.
        tables: AddressSpace::Global,
        spells_zero: false,
    },
    convention: "",
    // A fence would not stop `ptxas`.
    guard: Guard::Spelling,
    isa: Isa::Ptx,
};

/// The number in the name of an NVIDIA generation: 90 for `sm_90a`.
pub fn sm_number(cpu: &str) -> Option<u32> {
    cpu.strip_prefix("sm_")?.trim_end_matches(char::is_alphabetic).parse().ok()
}

/// Without a CUDA installation, clang asks for a PTX too old for shuffles, and from release 21 on
/// keeps to that even for a GPU that needs a later one.
fn cpu_options(cpu: Option<&str>, llvm: u32) -> Option<Vec<String>> {
    // clang would take AMD's names too.
    let generation = cpu.map_or(Some(0), sm_number)?;
    let version = match generation {
        ..=75 => "+ptx63",
        76..=86 => "+ptx71",
        _ if llvm < 21 => return with_cpu("-march", cpu, &[]),
        87 | 89 | 90 => "+ptx80",
        100..=103 | 120 | 121 => "+ptx88",
        _ => "+ptx90",
    };
    with_cpu("-march", cpu, &["-Xclang", "-target-feature", "-Xclang", version])
}
