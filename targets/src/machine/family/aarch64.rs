//! AArch64, with the standard procedure call ABI.

use gentype::record::Type;
use gentype::{Ability, Direction, Scalar};

use super::{
    Code, Cpu, Family, Guard, Isa, Kind, Spaces, System, granted, starts_with_any, with_cpu,
};
use crate::api::Shipped;
use crate::api::libm::{Environment, InstructionSet, Platform};
use crate::machine::Machine;
use crate::machine::abi::{self, Carrier, Passing};

pub static FAMILIES: &[&Family] = &[&AARCH64];

pub static AARCH64: Family = Family {
    names: &["aarch64"],
    aliases: &["arm64"],
    foreign_systems: "ilp32",
    kind: Kind::Cpu(Cpu {
        system: System::Plain,
        libm: Some(&LIBM),
        stack_probe: None,
        has_sve: |machine| machine.has_feature("sve"),
    }),
    code: Code::Objects,
    shipped: &[Shipped::new("aarch64-linux-gnu").at("aarch64-linux-gnu.bc").embedded("AARCH64")],
    cpu_options: |cpu, _| with_cpu("-mcpu", cpu, &[]),
    is_its_cpu: |cpu| starts_with_any(cpu, "cortex- neoverse- apple-"),
    kernel_options: |_, _| Vec::new(),
    implied_features: |_| Some(""),
    typed_in_15: false,
    abilities: |machine, ty| {
        granted([
            (Ability::Fma, ty.scalar != Scalar::Half || machine.has_feature("fullfp16")),
            (Ability::Conversion, true),
            (Ability::Sqrt, true),
            (Ability::Rounding, true),
            (Ability::IntegerInstructions, true),
            (Ability::SaturatingConversion, true),
        ])
    },
    argument,
    result: |machine, ty| match argument(machine, ty) {
        Passing::Coerced(_) => Passing::Direct,
        passing => passing,
    },
    passing_varies: |_| false,
    most_alignment: |_| 16,
    address_bits: |_| 64,
    spaces: Spaces::Flat,
    convention: "",
    guard: Guard::Fences,
    isa: Isa::AArch64,
};

/// AdvSIMD, with variants of floats for half a register too, and SVE.
static LIBM: Platform = Platform {
    sets: &[InstructionSet { letter: 'n', lanes: [&[2, 4], &[2]], pointers: 2, features: &[] }],
    convention: "aarch64_vector_pcs ",
    directive: Some(".variant_pcs"),
    ilogb: [-i32::MAX, i32::MAX],
    fusing: None,
    scalable: Some(&["+sve"]),
    // This is FPCR, whose bits 8 to 12 and 15 enable the traps, and above it FPSR.
    environment: Environment {
        default: [1 << 24 | 3 << 22 | 0x9f << 8, 0],
        mode: (22, [Direction::Nearest, Direction::Up, Direction::Down, Direction::TowardZero]),
        register: 'w',
    },
};

fn argument(_: &Machine, ty: Type) -> Passing {
    match abi::size(ty) {
        _ if ty.lanes == 1 => Passing::Direct,
        ..=4 => Passing::Coerced(Carrier::Integer(32)),
        17.. => Passing::Indirect { align: 16, byval: false },
        bytes if ty.lanes == 3 => {
            Passing::Coerced(Carrier::Like(Type::new(Scalar::Int, bytes as u32 / 4)))
        }
        _ => Passing::Direct,
    }
}
