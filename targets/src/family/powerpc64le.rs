//! 64-bit little-endian PowerPC, with the ELFv2 ABI. Its baseline is POWER8.

use gentype::record::{Operand, Type};
use gentype::{Ability, Op, Scalar};

use super::{Code, Cpu, Family, Guard, Kind, Spaces, System, granted, starts_with_any, with_cpu};
use crate::abi::{self, Carrier, Passing};
use crate::llvm::{Step, Typed, Writer};
use crate::{Machine, Shipped};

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
    spell: |writer, step| match step {
        Step::Apply(Op::Div, &[x, y], to) if to.scalar.is_float() => writer.strict_quotient(x, y),
        Step::Apply(Op::Convert, &[x], to) if is_long(x.ty()) && to.scalar == Scalar::Float => {
            let short = with_odd_end(writer, x);
            Some(writer.general(Op::Convert, &[short], x.ty(), to))
        }
        _ => None,
    },
}];

fn is_long(ty: Type) -> bool {
    matches!(ty.scalar, Scalar::Long | Scalar::ULong)
}

/// A long that a double holds, and that rounds to the same float as `x`. QEMU, on which much of
/// this code is run, converts through a double and would round twice.
fn with_odd_end(writer: &mut Writer, x: Operand) -> Typed {
    const DROPPED: u64 = (1 << (64 - 53)) - 1;
    let (ty, x) = (x.ty(), writer.operand(x));
    let constant = |bits| Typed::constant(ty, bits);
    let dropped = writer.binary("and", &x, &constant(DROPPED));
    let carry = writer.binary("add", &dropped, &constant(DROPPED));
    let odd = writer.binary("or", &x, &carry);
    let odd = writer.binary("and", &odd, &constant(!DROPPED));

    let least = if ty.scalar.is_signed() { 1 << 53 } else { 0 };
    let range = [writer.binary("add", &x, &constant(least)), constant(least + (1 << 53))];
    let unsigned = Type::new(Scalar::ULong, ty.lanes);
    let fits = writer.general(Op::Le, &range, unsigned, Type::new(Scalar::Bool, ty.lanes));
    writer.select(&fits, &x, &odd)
}

fn passing(_: &Machine, ty: Type) -> Passing {
    match abi::size(ty) {
        _ if ty.lanes == 1 => abi::extended_below(64, ty.scalar),
        bytes @ ..16 => Passing::Coerced(Carrier::Integer(8 * bytes)),
        16 => Passing::Direct,
        bytes => Passing::Indirect { align: bytes, byval: false },
    }
}
