//! x86-64's own instructions.
//!
//! `vgetexp` and `vgetmant` are left out: they make `log` slower, and take a subnormal for zero in
//! a thread that flushes.

use gentype::record::{Operand, Type};
use gentype::{Direction, Op, Scalar};

use super::{Step, Ty, Typed, Writer};
use crate::machine::family::x86_64::reaches;

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    match step {
        Step::Apply(Op::Narrow(direction), &[x], to) => {
            let bits = narrow(writer, direction, x);
            Some(writer.cast("bitcast", bits, to))
        }
        // Only quotients of floats are ever estimated.
        Step::Apply(Op::Div, &[x, y], to) if to.scalar == Scalar::Float => {
            writer.strict_quotient(x, y)
        }
        Step::Apply(Op::Scale, &[x, n], ty) => {
            Some(scale(writer, &writer.operand(x), &writer.operand(n), ty))
        }
        Step::Apply(Op::PositiveNormal, &[x], _) => {
            Some(is_positive_normal(writer, &writer.operand(x), x.ty()))
        }
        Step::Permute(words, index) => permute(writer, words, index),
        _ => None,
    }
}

/// `vpermd` or `vpermq`. A register of AVX2 holds only one half of each of eight longs.
fn permute(writer: &mut Writer, words: &[u64], index: Operand) -> Option<Typed> {
    let (Type { scalar, lanes }, has_512) = (index.ty(), reaches(writer.machine, "avx512f"));
    if has_512 && scalar.bits() * lanes >= 512 {
        let (count, form) = if scalar == Scalar::Int { (16, "si") } else { (8, "di") };
        let table = Typed::vector(scalar, words.iter().copied().cycle().take(count));
        let name = format!("x86.avx512.permvar.{form}.512");
        return Some(writer.in_parts(index, count as u32, |writer, part| {
            writer.intrinsic(&name, &table.ty, &[table.clone(), part])
        }));
    }
    let of_halves = |writer: &mut Writer, shift: u32, index: &Typed| {
        let table = Typed::vector(
            Scalar::Int,
            words.iter().map(|word| Scalar::Int.truncate(word >> shift)),
        );
        writer.intrinsic("x86.avx2.permd", &index.ty, &[table, index.clone()])
    };
    let of_part = |writer: &mut Writer, part: Typed| {
        if scalar == Scalar::Int {
            return of_halves(writer, 0, &part);
        }
        let part = writer.cast("bitcast", part, Ty::I32.times(8));
        let twice = writer.shuffle(&part, [0, 0, 2, 2, 4, 4, 6, 6]);
        let [lower, upper] = [0, 32].map(|shift| of_halves(writer, shift, &twice));
        let is_upper = Typed::vector(Scalar::Bool, (0..8).map(|lane| lane % 2));
        writer.select(&is_upper, &upper, &lower)
    };
    (has_512 || writer.machine.has_feature("avx2"))
        .then(|| writer.in_parts(index, 256 / scalar.bits(), of_part))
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
        _ => ("pd", writer.cast("trunc", n.clone(), Ty::I32.times(ty.lanes))),
    };
    let (n, every_lane) = (writer.cast("sitofp", n, ty), Typed::new(Ty::Int(ty.lanes), "-1"));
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
    let floats = writer.broadcast(writer.operand(x), ty.lanes.max(2));
    let parts = (0..ty.lanes).step_by(8).map(|first| {
        let lanes = (first..first + count).map(|lane| lane % ty.lanes);
        let arguments = [writer.shuffle(&floats, lanes), Typed::word(mode)];
        writer.intrinsic(&format!("x86.vcvtps2ph.{name}"), Ty::I16.times(8), &arguments)
    });
    let parts: Vec<_> = parts.collect();
    writer.gather(ty.lanes, |writer, index| writer.lane(&parts[index as usize / 8], index % 8))
}

/// MXCSR.
pub fn read_environment(writer: &mut Writer) -> Typed {
    let place = with_mxcsr(writer, "stmxcsr", |_, _| {});
    let bits = writer.value(Ty::I32, format!("load i32, {place}"));
    writer.cast("zext", bits, Ty::I64)
}

pub fn write_environment(writer: &mut Writer, bits: &Typed) {
    let bits = writer.cast("trunc", bits.clone(), Ty::I32);
    with_mxcsr(writer, "ldmxcsr", |writer, place| writer.line(format!("store {bits}, {place}")));
}

/// Runs an `instruction` on a word of the stack, after `prepare`, and gives the word's place.
fn with_mxcsr(
    writer: &mut Writer,
    instruction: &str,
    prepare: impl FnOnce(&mut Writer, &Typed),
) -> Typed {
    writer.prologue.insert("%mxcsr = alloca i32".into());
    let place = Typed::new(writer.dialect.pointer(Ty::I32, 0), "%mxcsr");
    prepare(writer, &place);
    let bytes = writer.cast("bitcast", place.clone(), writer.dialect.pointer(Ty::I8, 0));
    writer.intrinsic(&format!("x86.sse.{instruction}"), Ty::Void, &[bytes]);
    place
}

/// The blocks of a function that returns whether this CPU has AVX2 and FMA.
///
/// In leaf 1, bits 12, 27 and 28 of `ecx` are FMA, `xgetbv` and AVX. Bits 1 and 2 from `xgetbv` say
/// that the system saves AVX's registers, which implies leaves up to 13. In leaf 7, bit 5 of `ebx`
/// is AVX2.
pub const HAS_AVX2_AND_FMA: &str = r#"  %leaf1 = call i32 asm sideeffect "mov $$1, %eax; cpuid", "={cx},~{ax},~{bx},~{dx}"()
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
