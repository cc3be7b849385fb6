//! PTX's arithmetic, always with a rounding mode, and the choice of its `.ftz` forms.
//!
//! `ptxas` may fuse any sum and product that have no mode, and LLVM leaves it out when a kernel
//! allows contraction. For plain operations LLVM chooses the `.ftz` form by the function's denormal
//! attribute. For these the library must: by `--ftz`, or in libdevice by asking the consumer.

use gentype::record::{Operand, Type};
use gentype::{Arithmetic, Direction, Estimate, Op, Scalar};

use super::{Step, Ty, Typed, Writer, list};
use crate::api::Api;

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    let Step::Apply(op, operands, to) = step else { return None };
    apply(writer, op, operands, to)
}

/// The `result` of inline assembly, whose `code` has its constraints too.
pub(super) fn assembly(writer: &mut Writer, result: &Ty, code: &str, operands: &[Typed]) -> Typed {
    let call = format!("call {result} asm {code}({}) {}", list(operands), writer.dialect.pure());
    writer.value(result, call)
}

/// Only the forms that flush are single instructions, and old releases lack their intrinsics.
fn seed(writer: &mut Writer, of_root: bool, x: &[Typed], ty: Type) -> Typed {
    let (name, bits) = (if of_root { "rsqrt" } else { "rcp" }, ty.scalar.bits());
    let code = format!(r#""{name}.approx.ftz.f{bits} $0, $1;", "={0},{0}""#, short(ty.scalar));
    writer.seed(of_root, (x, ty), |writer, x| assembly(writer, &x[0].ty, &code, x))
}

fn apply(writer: &mut Writer, op: Op, operands: &[Operand], to: Type) -> Option<Typed> {
    let (ty, values) = (operands[0].ty(), writer.operands(operands));
    let (is_wide, asks) = (ty.scalar.is_float() && ty.scalar != Scalar::Half, asks(writer));
    let name = match op {
        Op::Narrow(direction) if to.scalar == Scalar::Half => {
            let form = if writer.machine.ftz { ".ftz" } else { "" };
            let code = format!("cvt.{}{form}.f16.f32", mode(direction));
            let bits = writer.lane_wise(&values, |writer, x| {
                assembly(writer, &Ty::I16, &format!(r#""{code} $0, $1;", "=h,f""#), x)
            });
            return Some(writer.cast("bitcast", bits, to));
        }
        // Before release 22, LLVM leaves out the conversion of a long vector that has been loaded.
        Op::Convert if is_wide && to.scalar == Scalar::Double => {
            let widen =
                |writer: &mut Writer, x: &[Typed]| writer.cast("fpext", x[0].clone(), Ty::Double);
            return Some(writer.lane_wise(&values, widen));
        }
        // The instruction saturates, but gives 0 for NaN only from float to 32 bits.
        Op::ConvertSaturating if writer.dialect.is_oldest() => {
            let name = format!("nvvm.{}2{}.rz", short(ty.scalar), short(to.scalar));
            let whole =
                writer.lane_wise(&values, |writer, x| writer.intrinsic(&name, to.scalar, x));
            let both = [values[0].clone(), values[0].clone()];
            let is_number = writer.general(Op::Eq, &both, ty, Type::new(Scalar::Bool, ty.lanes));
            return Some(writer.select(&is_number, &whole, &Typed::constant(to, 0)));
        }
        Op::Narrow(direction) => {
            format!("{}2{}.{}", short(ty.scalar), short(to.scalar), mode(direction))
        }
        Op::Directed(operation, direction) => format!("{}.{}", stem(operation), mode(direction)),
        Op::Estimate(Estimate::Reciprocal) if writer.dialect.is_oldest() => {
            return Some(seed(writer, false, &values, ty));
        }
        Op::ReciprocalSeed | Op::ReciprocalRootSeed => {
            return Some(seed(writer, op == Op::ReciprocalRootSeed, &values, ty));
        }
        Op::Estimate(function) => estimate(function).into(),
        Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Sqrt if is_wide => {
            return Some(nearest(writer, op, operands));
        }
        // Some of libdevice's consumers have no denormal attribute.
        Op::Fma if is_wide && asks => "fma.rn".into(),
        Op::Round(Direction::Down) if asks => "floor".into(),
        Op::Round(Direction::Up) if asks => "ceil".into(),
        Op::Round(Direction::TowardZero) if asks => "trunc".into(),
        _ => return None,
    };
    let end =
        if matches!(op, Op::Narrow(_)) { String::new() } else { format!(".{}", short(ty.scalar)) };
    let has_form = to.scalar == Scalar::Float && is_wide && !name.ends_with(".ftz");
    Some(writer.lane_wise(&values, |writer, lanes| {
        in_form(writer, has_form, |writer, form| {
            writer.intrinsic(&format!("nvvm.{name}{form}{end}"), to.scalar, lanes)
        })
    }))
}

/// An ordinary operation on floats or doubles.
fn nearest(writer: &mut Writer, op: Op, operands: &[Operand]) -> Typed {
    let (ty, llvm) = (operands[0].ty(), writer.machine.llvm);
    let (name, skipped) = match (op, operands[0]) {
        (Op::Div, Operand::Constant(_, bits)) if ty.scalar.decode(bits) == 1.0 => ("rcp", 1),
        (Op::Div, _) => ("div", 0),
        (Op::Add, _) => ("add", 0),
        (Op::Sub, _) => ("sub", 0),
        (Op::Mul, _) => ("mul", 0),
        _ => ("sqrt", 0),
    };
    // LLVM makes plain operations of some intrinsics again: before 19 of all, and later of these.
    let reverts = ty.scalar == Scalar::Double && matches!(op, Op::Div | Op::Sqrt);
    let as_text = llvm < 19 || reverts && writer.machine.may_be_relaxed();
    let instruction = |writer: &mut Writer, form: &str, lanes: &[Typed]| {
        let result = Ty::from(ty.scalar);
        if as_text {
            let places = list((0..=lanes.len()).map(|index| format!("${index}")));
            let (bits, registers) =
                (ty.scalar.bits(), vec![short(ty.scalar); lanes.len() + 1].join(","));
            let code = format!(r#""{name}.rn{form}.f{bits} {places};", "={registers}""#);
            return assembly(writer, &result, &code, lanes);
        }
        let mut lanes = lanes.to_vec();
        if op == Op::Sub {
            lanes[1] = writer.value(&result, format!("fneg {}", lanes[1]));
        }
        let name = if op == Op::Sub { "add" } else { name };
        writer.intrinsic(&format!("nvvm.{name}.rn{form}.{}", short(ty.scalar)), &result, &lanes)
    };
    let values = writer.operands(operands);
    writer.helper(&format!("{name}_rn_{ty}"), (&values, ty), |writer, values| {
        let rounded = writer.lane_wise(&values[skipped..], |writer, lanes| {
            in_form(writer, ty.scalar == Scalar::Float, |writer, form| {
                instruction(writer, form, lanes)
            })
        });
        let plain = writer.general(op, values, ty, ty);
        writer.unless_constant(&plain, &rounded)
    })
}

/// Whether the library asks its consumer about flushing.
fn asks(writer: &Writer) -> bool {
    writer.machine.api == Api::Libdevice
}

/// What `write` gives for `.ftz` or for nothing, whichever is wanted of an instruction.
pub(super) fn in_form(
    writer: &mut Writer,
    has_form: bool,
    write: impl Fn(&mut Writer, &str) -> Typed,
) -> Typed {
    if !has_form || writer.machine.ftz || !asks(writer) {
        return write(writer, if has_form && writer.machine.ftz { ".ftz" } else { "" });
    }
    let (flushed, plain) = (write(writer, ".ftz"), write(writer, ""));
    // LLVM puts in the answer before it optimizes.
    let name = writer.dialect.bytes_of(Ty::I8.array(11), "@__oxclc_ftz");
    writer.declare(r#"@__oxclc_ftz = private unnamed_addr constant [11 x i8] c"__CUDA_FTZ\00""#);
    let bytes = writer.dialect.pointer(Ty::I8, 0);
    writer.declare(format!("declare i32 @__nvvm_reflect({bytes}) nounwind readnone"));
    let question =
        format!("%ftz = call i32 @__nvvm_reflect({name})\n  %flushes = icmp ne i32 %ftz, 0");
    writer.prologue.insert(question);
    writer.select(&Typed::new(Ty::I1, "%flushes"), &flushed, &plain)
}

fn mode(direction: Direction) -> &'static str {
    match direction {
        Direction::Nearest => "rn",
        Direction::Down => "rm",
        Direction::Up => "rp",
        Direction::TowardZero => "rz",
    }
}

fn stem(operation: Arithmetic) -> &'static str {
    match operation {
        Arithmetic::Add => "add",
        Arithmetic::Mul => "mul",
        Arithmetic::Div => "div",
        Arithmetic::Reciprocal => "rcp",
        Arithmetic::Sqrt => "sqrt",
        Arithmetic::Fma => "fma",
    }
}

fn estimate(function: Estimate) -> &'static str {
    match function {
        Estimate::Reciprocal => "rcp.approx.ftz",
        Estimate::Sqrt => "sqrt.approx",
        Estimate::ReciprocalSqrt => "rsqrt.approx",
        Estimate::Exp2 => "ex2.approx",
        Estimate::Log2 => "lg2.approx",
        Estimate::Sin => "sin.approx",
        Estimate::Cos => "cos.approx",
    }
}

/// How the name of an intrinsic says a type. For floats it is also their class of registers.
fn short(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Int => "i",
        Scalar::UInt => "ui",
        Scalar::Long => "ll",
        Scalar::ULong => "ull",
        Scalar::Float => "f",
        _ => "d",
    }
}
