//! AArch64, with the standard procedure call ABI.

use gentype::record::{Operand, Type};
use gentype::{Ability, Direction, Scalar};

use super::{Code, Cpu, Family, Guard, Kind, Spaces, System, granted, starts_with_any, with_cpu};
use crate::abi::{self, Carrier, Passing};
use crate::api::libm::{Environment, InstructionSet, Platform};
use crate::llvm::{Step, Typed, Writer};
use crate::{Machine, Shipped};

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
    spell: |writer, step| match step {
        Step::Pick(table, index) if is_bytes(table.ty()) && is_bytes(index.ty()) => {
            Some(look_up_bytes(writer, table, index))
        }
        // Two loads of longs are as fast as a `tbl` of four registers.
        Step::Permute(words, index) if index.ty().scalar == Scalar::Int => {
            Some(writer.in_parts(index, 4, |writer, part| permute(writer, words, &part)))
        }
        _ => None,
    },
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
        read: |writer| {
            let code = "mrs $0, fpcr; mrs x16, fpsr; bfi $0, x16, 32, 32";
            writer.value("i64", format!(r#"call i64 asm sideeffect "{code}", "=r,~{{x16}}"()"#))
        },
        // Writing FPCR is slow, and seldom needed.
        write: |writer, bits| {
            let code = "mrs x16, fpcr; cmp w16, ${0:w}; b.eq 1f; mov w16, ${0:w}; msr fpcr, x16; \
                1: lsr x16, $0, 32; msr fpsr, x16";
            writer.line(format!(
                r#"call void asm sideeffect "{code}", "r,~{{x16}},~{{cc}}"({bits})"#
            ));
        },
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

fn is_bytes(ty: Type) -> bool {
    ty.lanes > 1 && ty.scalar.bits() == 8
}

/// `tbl`. LLVM 19 and 22 find it by themselves, but then write wrong code unless the table and the
/// indices are equally long.
fn look_up_bytes(writer: &mut Writer, table: Operand, index: Operand) -> Typed {
    let (ty, lanes) = (table.ty(), index.ty().lanes);
    let [table, index] = [(table, 16), (index, lanes.max(8))].map(|(vector, count)| {
        let repeated = Vec::from_iter((0..count).map(|lane| lane % vector.ty().lanes));
        writer.shuffle(&writer.operand(vector), vector.ty(), &repeated)
    });
    let name = format!("aarch64.neon.tbl1.v{}i8", lanes.max(8));
    let found = writer.intrinsic(&name, &index.ty, &[table, index.clone()]);
    writer.shuffle(&found, ty, &Vec::from_iter(0..lanes))
}

/// `tbl` on the bytes of eight ints, for four of them.
fn permute(writer: &mut Writer, words: &[u64], index: &Typed) -> Typed {
    let ints = |bits| Typed::constant(Type::new(Scalar::Int, 4), bits);
    let first = writer.binary("mul", index, &ints(0x0404_0404));
    let places = writer.binary("add", &first, &ints(0x0302_0100));
    let [lower, upper] = [0, 4].map(|at| Typed::vector(Scalar::Int, words[at..at + 4].iter().copied()));
    let arguments = [lower, upper, places].map(|part| writer.cast("bitcast", part, "<16 x i8>"));
    writer.intrinsic("aarch64.neon.tbl2.v16i8", "<16 x i8>", &arguments)
}
