//! 64-bit RISC-V.

use gentype::record::Type;
use gentype::{Ability, Scalar};

use super::{
    Code, Cpu, Family, Guard, Isa, Kind, Spaces, System, granted, starts_with_any, with_cpu,
};
use crate::api::Shipped;
use crate::machine::Machine;
use crate::machine::abi::{self, Carrier, Passing};

pub static FAMILIES: &[&Family] = &[&RISCV64];

pub static RISCV64: Family = Family {
    names: &["riscv64"],
    aliases: &[],
    foreign_systems: "",
    kind: Kind::Cpu(Cpu {
        system: System::Plain,
        libm: None,
        stack_probe: None,
        has_sve: |_| false,
    }),
    code: Code::Objects,
    shipped: &[Shipped::new("riscv64-linux-gnu").at("riscv64-linux-gnu.bc").embedded("RISCV64")],
    // A bare triple would have no floating-point unit.
    cpu_options: |cpu, _| {
        with_cpu("-mcpu", cpu, if cpu.is_none() { &["-march=rv64gc", "-mabi=lp64d"] } else { &[] })
    },
    is_its_cpu: |cpu| starts_with_any(cpu, "sifive- generic-rv"),
    kernel_options: |_, _| Vec::new(),
    implied_features: |_| Some(""),
    typed_in_15: false,
    abilities: |machine, ty| {
        granted([
            // For half, LLVM may go through float, which rounds twice.
            (Ability::Fma, ty.scalar != Scalar::Half && machine.has_feature("d")),
            (Ability::Conversion, machine.has_feature("zfh")),
            (Ability::Sqrt, true),
            (Ability::IntegerInstructions, true),
            (Ability::SaturatingConversion, true),
        ])
    },
    argument: passing,
    result: passing,
    passing_varies: |_| false,
    most_alignment: |_| usize::MAX,
    address_bits: |_| 64,
    spaces: Spaces::Flat,
    convention: "",
    guard: Guard::Fences,
    isa: Isa::Other,
};

fn passing(machine: &Machine, ty: Type) -> Passing {
    match abi::size(ty) {
        _ if ty == Type::new(Scalar::UInt, 1) => Passing::Extended("signext"),
        _ if ty.lanes == 1 => abi::extended_below(64, ty.scalar),
        bytes @ ..8 if machine.llvm() >= 23 => Passing::Coerced(Carrier::Integer(8 * bytes)),
        bytes @ ..=16 => Passing::Coerced(Carrier::Integer(8 * bytes.max(8))),
        bytes => Passing::Indirect { align: bytes, byval: false },
    }
}
