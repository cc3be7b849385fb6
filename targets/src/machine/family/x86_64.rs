//! x86-64, with the System V ABI.

use gentype::record::Type;
use gentype::{Ability, Direction, Scalar};

use super::{
    Code, Cpu, Family, Guard, Isa, Kind, Spaces, System, granted, starts_with_any, with_cpu,
};
use crate::api::Shipped;
use crate::api::libm::{Environment, InstructionSet, Platform};
use crate::machine::Machine;
use crate::machine::abi::{self, Carrier, Passing};

pub static FAMILIES: &[&Family] = &[&X86_64];

pub static X86_64: Family = Family {
    names: &["x86_64"],
    aliases: &["amd64"],
    foreign_systems: "x32",
    kind: Kind::Cpu(Cpu {
        system: System::Plain,
        libm: Some(&LIBM),
        stack_probe: None,
        has_sve: |_| false,
    }),
    code: Code::Objects,
    shipped: &[
        Shipped::new("x86_64-linux-gnu").at("x86_64-linux-gnu.bc").embedded("X86_64"),
        Shipped::new("x86_64-linux-gnu")
            .for_cpu("x86-64-v3")
            .at("x86-64-v3-x86_64-linux-gnu.bc")
            .embedded("X86_64_V3"),
        Shipped::new("x86_64-linux-gnu").for_cpu("x86-64-v4").embedded("X86_64_V4"),
    ],
    cpu_options: |cpu, _| with_cpu("-march", cpu, &[]),
    is_its_cpu: |cpu| starts_with_any(cpu, "x86-64 znver haswell skylake icelake"),
    // The quotients of a loop that has been vectorized would be estimated.
    kernel_options: |machine, _| Vec::from_iter(machine.relaxed.then_some("-mrecip=none")),
    implied_features: |cpu| match cpu {
        "x86-64" => Some(""),
        "x86-64-v2" => Some("+sse4.1"),
        "x86-64-v3" => Some("+avx2,+f16c,+fma"),
        "x86-64-v4" => Some("+avx512dq,+avx512f,+f16c,+fma"),
        _ => None,
    },
    typed_in_15: false,
    abilities,
    argument,
    result: |machine, ty| match argument(machine, ty) {
        Passing::Indirect { .. } => Passing::Direct,
        passing => passing,
    },
    passing_varies: |ty| abi::size(ty) > 16,
    most_alignment: |_| usize::MAX,
    address_bits: |_| 64,
    spaces: Spaces::Flat,
    convention: "",
    guard: Guard::Fences,
    isa: Isa::X86_64,
};

static LIBM: Platform = Platform {
    sets: &[
        InstructionSet { letter: 'b', lanes: [&[4], &[2]], pointers: 2, features: &[] },
        InstructionSet { letter: 'c', lanes: [&[8], &[4]], pointers: 2, features: &["+avx"] },
        InstructionSet { letter: 'd', lanes: [&[8], &[4]], pointers: 4, features: &["+avx2"] },
        InstructionSet {
            letter: 'e',
            lanes: [&[16], &[8]],
            pointers: 8,
            features: &["+avx512f", "+fma"],
        },
    ],
    convention: "",
    directive: None,
    ilogb: [i32::MIN; 2],
    fusing: Some(&["+avx2", "+fma"]),
    scalable: None,
    // This is MXCSR, whose bits 7 to 12 mask the traps.
    environment: Environment {
        default: [3 << 13 | 1 << 15 | 1 << 6, 0x3f << 7],
        mode: (13, [Direction::Nearest, Direction::Down, Direction::Up, Direction::TowardZero]),
        register: 'x',
    },
};

/// Whether it has `feature`, which is AVX-512 or at most AVX, or one that implies that.
pub fn reaches(machine: &Machine, feature: &str) -> bool {
    const LADDER: [&str; 5] = ["sse4.1", "sse4.2", "avx", "avx2", "avx512f"];
    let beside: &[_] = match feature {
        "avx512f" => &["avx512bw", "avx512cd", "avx512dq", "avx512vl"],
        _ => &["avx512bw", "avx512cd", "avx512dq", "avx512vl", "f16c", "fma", "fma4"],
    };
    let above = LADDER.iter().skip_while(|&&rung| rung != feature);
    above.chain(beside).any(|rung| machine.has_feature(rung))
}

/// LLVM would do a saturating conversion lane by lane.
fn abilities(machine: &Machine, ty: Type) -> Vec<Ability> {
    let (half, has) = (ty.scalar == Scalar::Half, |feature| machine.has_feature(feature));
    let is_widest = !half && abi::size(ty) == 64;
    granted([
        (Ability::Fma, !half && (has("fma") || has("fma4"))),
        (Ability::Conversion, has("f16c")),
        (Ability::DirectedConversion, half && has("f16c")),
        (Ability::Sqrt, true),
        (Ability::Rounding, reaches(machine, "sse4.1")),
        (Ability::IntegerInstructions, true),
        (Ability::Scaling, is_widest && has("avx512f")),
        (Ability::Classes, is_widest && has("avx512dq")),
    ])
}

/// The size of the widest vector register.
pub fn register_bytes(machine: &Machine) -> usize {
    let mut registers = [("avx512f", 64), ("avx", 32)].into_iter();
    registers.find(|(feature, _)| reaches(machine, feature)).map_or(16, |(_, bytes)| bytes)
}

fn argument(machine: &Machine, ty: Type) -> Passing {
    match abi::size(ty) {
        _ if ty.lanes == 1 => abi::extended_below(32, ty.scalar),
        bytes @ ..=4 => Passing::Coerced(Carrier::Integer(8 * bytes)),
        8 => Passing::Coerced(Carrier::Like(Type::new(Scalar::Double, 1))),
        bytes if bytes <= register_bytes(machine) => Passing::Direct,
        bytes => Passing::Indirect { align: machine.alignment(bytes), byval: true },
    }
}
