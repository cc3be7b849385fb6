//! 64-bit little-endian PowerPC, with the ELFv2 ABI. Its baseline is POWER8.

use gentype::record::Type;
use gentype::{Ability, Scalar};

use super::{
    Code, Cpu, Family, Guard, Isa, Kind, Spaces, System, granted, starts_with_any, with_cpu,
};
use crate::api::Shipped;
use crate::machine::Machine;
use crate::machine::abi::{self, Carrier, Passing};

pub static FAMILIES: &[&Family] = &[&Family {
    names: &["powerpc64le"],
    aliases: &["ppc64le"],
    foreign_systems: "aix",
    kind: Kind::Cpu(Cpu {
        system: System::Plain,
        libm: None,
        stack_probe: None,
        has_sve: |_| false,
    }),
    code: Code::Objects,
    shipped: &[Shipped::new("powerpc64le-linux-gnu").at("powerpc64le-linux-gnu.bc")],
    cpu_options: |cpu, _| with_cpu("-mcpu", cpu, &[]),
    is_its_cpu: |cpu| starts_with_any(cpu, "pwr power ppc"),
    // The quotients of a loop that has been vectorized would be estimated.
    kernel_options: |machine, _| Vec::from_iter(machine.relaxed.then_some("-mrecip=none")),
    implied_features: |_| Some(""),
    typed_in_15: false,
    abilities: |machine, ty| {
        granted([
            (Ability::Fma, ty.scalar != Scalar::Half),
            (Ability::Conversion, machine.has_feature("power9-vector")),
            (Ability::Sqrt, true),
            (Ability::Rounding, machine.has_feature("vsx")),
            (Ability::IntegerInstructions, true),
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
    isa: Isa::PowerPc,
}];

fn passing(_: &Machine, ty: Type) -> Passing {
    match abi::size(ty) {
        _ if ty.lanes == 1 => abi::extended_below(64, ty.scalar),
        bytes @ ..16 => Passing::Coerced(Carrier::Integer(8 * bytes)),
        16 => Passing::Direct,
        bytes => Passing::Indirect { align: bytes, byval: false },
    }
}
