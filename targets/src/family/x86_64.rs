//! x86-64, with the System V ABI.

use gentype::record::{Operand, Type};
use gentype::{Ability, Direction, Op, Primitive, Scalar};

use super::{Code, Cpu, Family, Guard, Kind, Spaces, System, granted, starts_with_any, with_cpu};
use crate::abi::{self, Carrier, Passing};
use crate::api::libm::{Environment, Fusing, InstructionSet, Platform};
use crate::llvm::{Step, Typed, Writer};
use crate::{Machine, Shipped};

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
    spell,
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
    fusing: Some(Fusing { features: &["+avx2", "+fma"], test: HAS_AVX2_AND_FMA }),
    scalable: None,
    // This is MXCSR, whose bits 7 to 12 mask the traps.
    environment: Environment {
        read: |writer| {
            let place = with_mxcsr(writer, "stmxcsr", |_, _| {});
            let bits = writer.value("i32", format!("load i32, {place}"));
            writer.cast("zext", bits, "i64")
        },
        write: |writer, bits| {
            let bits = writer.cast("trunc", bits.clone(), "i32");
            with_mxcsr(writer, "ldmxcsr", |writer, place| {
                writer.line(format!("store {bits}, {place}"))
            });
        },
        default: [3 << 13 | 1 << 15 | 1 << 6, 0x3f << 7],
        mode: (13, [Direction::Nearest, Direction::Down, Direction::Up, Direction::TowardZero]),
        register: 'x',
    },
};

/// Runs an `instruction` on a word of the stack, after `prepare`, and gives the word's place.
fn with_mxcsr(
    writer: &mut Writer,
    instruction: &str,
    prepare: impl FnOnce(&mut Writer, &Typed),
) -> Typed {
    writer.prologue.insert("%mxcsr = alloca i32".into());
    let place = Typed::new(writer.dialect.pointer("i32", 0), "%mxcsr");
    prepare(writer, &place);
    let bytes = writer.cast("bitcast", place.clone(), &writer.dialect.pointer("i8", 0));
    writer.intrinsic(&format!("x86.sse.{instruction}"), "void", &[bytes]);
    place
}

/// In leaf 1, bits 12, 27 and 28 of `ecx` are FMA, `xgetbv` and AVX. Bits 1 and 2 from `xgetbv` say
/// that the system saves AVX's registers, which implies leaves up to 13. In leaf 7, bit 5 of `ebx`
/// is AVX2.
const HAS_AVX2_AND_FMA: &str = r#"  %leaf1 = call i32 asm sideeffect "mov $$1, %eax; cpuid", "={cx},~{ax},~{bx},~{dx}"()
  %bits = and i32 %leaf1, u0x18001000
  %fma = icmp eq i32 %bits, u0x18001000
  br i1 %fma, label %more, label %no
more:
  %saved = call i32 asm sideeffect "xgetbv", "={ax},{cx},~{dx}"(i32 0)
  %leaf7 = call { i32, i32, i32 } asm sideeffect "cpuid", "={ax},={bx},={cx},0,2,~{dx}"(i32 7, i32 0)
  %ebx = extractvalue { i32, i32, i32 } %leaf7, 1
  %registers = and i32 %saved, 6
  %avx2 = and i32 %ebx, 32
  %both = or i32 %registers, %avx2
  %all = icmp eq i32 %both, 38
  ret i1 %all
no:
  ret i1 false
"#;

/// Whether it has `feature`, which is AVX-512 or at most AVX, or one that implies that.
fn reaches(machine: &Machine, feature: &str) -> bool {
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

fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    match step {
        Step::Apply(Op::Narrow(direction), &[x], to) => {
            let bits = narrow(writer, direction, x);
            Some(writer.cast_to("bitcast", bits, to))
        }
        // Only quotients of floats are ever estimated.
        Step::Apply(Op::Div, &[x, y], to) if to.scalar == Scalar::Float => {
            writer.strict_quotient(x, y)
        }
        Step::Primitive(Primitive::Scale, [x, n], ty) => Some(scale(writer, x, n, ty)),
        Step::Primitive(Primitive::PositiveNormal, [x], ty) => {
            Some(is_positive_normal(writer, x, ty))
        }
        Step::Permute(words, index) => permute(writer, words, index),
        _ => None,
    }
}

/// `vpermd` or `vpermq`. A register of AVX2 holds only one half of each of eight longs.
fn permute(writer: &mut Writer, words: &[u64], index: Operand) -> Option<Typed> {
    let (scalar, has_512) = (index.ty().scalar, reaches(writer.machine, "avx512f"));
    if has_512 && abi::size(index.ty()) >= 64 {
        let (count, form) = if scalar == Scalar::Int { (16, "si") } else { (8, "di") };
        let table = Typed::vector(scalar, words.iter().copied().cycle().take(count));
        let name = format!("x86.avx512.permvar.{form}.512");
        return Some(writer.in_parts(index, count as u32, |writer, part| {
            writer.intrinsic(&name, &table.ty, &[table.clone(), part])
        }));
    }
    let of_halves = |writer: &mut Writer, shift: u32, index: &Typed| {
        let table = Typed::vector(Scalar::Int, words.iter().map(|word| Scalar::Int.truncate(word >> shift)));
        writer.intrinsic("x86.avx2.permd", &index.ty, &[table, index.clone()])
    };
    let of_part = |writer: &mut Writer, part: Typed| {
        if scalar == Scalar::Int {
            return of_halves(writer, 0, &part);
        }
        let ints = Type::new(Scalar::Int, 8);
        let part = writer.cast_to("bitcast", part, ints);
        let twice = writer.shuffle(&part, ints, &[0, 0, 2, 2, 4, 4, 6, 6]);
        let [lower, upper] = [0, 32].map(|shift| of_halves(writer, shift, &twice));
        let is_upper = Typed::vector(Scalar::Bool, (0..8).map(|lane| lane % 2));
        writer.select(&is_upper, &upper, &lower)
    };
    (has_512 || writer.machine.has_feature("avx2")).then(|| writer.in_parts(index, 32 / scalar.bytes() as u32, of_part))
}

/// `vfpclass`, which has a bit for every other class.
fn is_positive_normal(writer: &mut Writer, x: &Typed, ty: Type) -> Typed {
    let form = if ty.scalar == Scalar::Float { "ps" } else { "pd" };
    let every_lane = Typed::constant(Type::new(Scalar::Bool, ty.lanes), 1);
    let (name, arguments) =
        (format!("x86.avx512.fpclass.{form}.512"), [x.clone(), Typed::word(0xff)]);
    let is_other = writer.intrinsic(&name, &every_lane.ty, &arguments);
    writer.binary("xor", &is_other, &every_lane)
}

/// `vscalef`, which takes the exponents as floats.
fn scale(writer: &mut Writer, x: &Typed, n: &Typed, ty: Type) -> Typed {
    const CURRENT_DIRECTION: usize = 4;
    let (form, n) = match ty.scalar {
        Scalar::Float => ("ps", n.clone()),
        _ => ("pd", writer.cast_to("trunc", n.clone(), Type::new(Scalar::Int, ty.lanes))),
    };
    let (n, every_lane) =
        (writer.cast_to("sitofp", n, ty), Typed::new(format!("i{}", ty.lanes), "-1"));
    let arguments = [x.clone(), n, x.clone(), every_lane, Typed::word(CURRENT_DIRECTION)];
    writer.intrinsic(&format!("x86.avx512.mask.scalef.{form}.512"), &x.ty, &arguments)
}

/// The bits of the half next to each float in a direction.
fn narrow(writer: &mut Writer, direction: Direction, x: Operand) -> Typed {
    let mode = match direction {
        Direction::Nearest => 0,
        Direction::Down => 1,
        Direction::Up => 2,
        Direction::TowardZero => 3,
    };
    // F16C converts four or eight, and gives eight.
    let ty = x.ty();
    let (count, name) = if ty.lanes <= 4 { (4, "128") } else { (8, "256") };
    let floats = writer.broadcast(writer.operand(x), ty, ty.lanes.max(2));
    let parts = (0..ty.lanes).step_by(8).map(|first| {
        let lanes: Vec<_> = (first..first + count).map(|lane| lane % ty.lanes).collect();
        let arguments = [writer.shuffle(&floats, ty, &lanes), Typed::word(mode)];
        writer.intrinsic(&format!("x86.vcvtps2ph.{name}"), "<8 x i16>", &arguments)
    });
    let parts: Vec<_> = parts.collect();
    writer.gather(Type::new(Scalar::UShort, ty.lanes), |writer, index| {
        writer.lane(&parts[index as usize / 8], Type::new(Scalar::UShort, 8), index % 8)
    })
}
