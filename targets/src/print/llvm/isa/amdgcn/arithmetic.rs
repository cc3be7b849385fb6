//! The arithmetic that AMD's GPUs do in their own way.

use gentype::record::{Operand, Type};
use gentype::{Estimate, Op, Scalar};

use super::{PURE, Step, Ty, Typed, Writer, for_generations, generation};

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    match step {
        Step::Apply(op, operands, ty) => apply(writer, op, operands, ty),
        // LLVM's own fence asks for a scalar register where the lanes agree, and cannot fill it.
        Step::Fence(value) => Some(writer.lane_wise(std::slice::from_ref(value), |writer, x| {
            writer.value(&x[0].ty, format!(r#"call {} asm "", "=v,0"({}) {PURE}"#, x[0].ty, x[0]))
        })),
        _ => None,
    }
}

fn apply(writer: &mut Writer, op: Op, operands: &[Operand], ty: Type) -> Option<Typed> {
    // The first generation cannot tell whether it has scaled a double.
    let is_first = generation(writer.machine) == Some(6);
    let lane = Ty::from(ty.scalar);
    match op {
        Op::Estimate(function) => {
            let (name, x) = (estimate(function, writer.machine.llvm), writer.operands(operands));
            Some(writer.lane_wise(&x, |writer, x| writer.intrinsic(name, Ty::Float, x)))
        }
        Op::Div if ty.scalar.is_float() && writer.machine.may_be_relaxed() && !is_first => {
            let values = writer.operands(operands);
            Some(writer.helper(&format!("quotient_{ty}"), (&values, ty), |writer, values| {
                let exact = writer.lane_wise(values, |writer, x| quotient(writer, x, ty.scalar));
                let plain = writer.general(op, values, ty, ty);
                writer.unless_constant(&plain, &exact)
            }))
        }
        Op::ReciprocalSeed | Op::ReciprocalRootSeed => {
            let (of_root, x) = (op == Op::ReciprocalRootSeed, &writer.operands(operands));
            let name = if of_root { "amdgcn.rsq" } else { "amdgcn.rcp" };
            Some(writer.seed(of_root, (x, ty), |writer, x| writer.overloaded(name, &lane, x)))
        }
        Op::Scale => {
            let (mut x, end) = (writer.operands(operands), lane.suffix());
            let name = match writer.machine.llvm {
                ..17 => format!("amdgcn.ldexp.{end}"),
                _ => format!("ldexp.{end}.i32"),
            };
            x[1] = writer.cast("trunc", x[1].clone(), Ty::I32.times(ty.lanes));
            Some(writer.lane_wise(&x, |writer, x| writer.intrinsic(&name, &lane, x)))
        }
        _ => None,
    }
}

fn estimate(function: Estimate, llvm: u32) -> &'static str {
    match function {
        Estimate::Reciprocal => "amdgcn.rcp.f32",
        Estimate::Sqrt => "amdgcn.sqrt.f32",
        Estimate::ReciprocalSqrt => "amdgcn.rsq.f32",
        // Before LLVM 17 the general intrinsics were the bare instructions.
        Estimate::Exp2 if llvm < 17 => "exp2.f32",
        Estimate::Log2 if llvm < 17 => "log2.f32",
        Estimate::Exp2 => "amdgcn.exp2.f32",
        Estimate::Log2 => "amdgcn.log.f32",
        Estimate::Sin => "sin.f32",
        Estimate::Cos => "cos.f32",
    }
}

/// The instructions that the hardware has for a correctly rounded quotient. LLVM's `fdiv` is these
/// too, but in a relaxed kernel only a product with the reciprocal's estimate.
fn quotient(writer: &mut Writer, operands: &[Typed], scalar: Scalar) -> Typed {
    let ty = Ty::from(scalar);
    let call = |writer: &mut Writer, stem: &str, result: &Ty, arguments: &[&Typed]| {
        let arguments: Vec<_> = arguments.iter().copied().cloned().collect();
        writer.overloaded(stem, result, &arguments)
    };
    let (x, y, pair) = (&operands[0], &operands[1], Ty::aggregate([&ty, &Ty::I1]));
    let [below, above] = ["false", "true"]
        .map(|which| call(writer, "amdgcn.div.scale", &pair, &[x, y, &Typed::new(Ty::I1, which)]));
    let [divisor, dividend] =
        [&below, &above].map(|scaled| writer.value(&ty, format!("extractvalue {scaled}, 0")));
    let was_scaled = writer.value(Ty::I1, format!("extractvalue {above}, 1"));
    let mut negated = writer.value(&ty, format!("fneg {divisor}"));
    if scalar == Scalar::Double && generation(writer.machine).is_none() {
        let refusal =
            for_generations("== 6", r".error \22oxclc: build the library with this --cpu\22");
        negated =
            writer.value(&ty, format!(r#"call {ty} asm "{refusal}", "=v,0"({negated}) {PURE}"#));
    }

    // One of Newton's steps refines the estimate for a float's quotient, and two that for a double's.
    let fma = |writer: &mut Writer, operands: [&Typed; 3]| call(writer, "fma", &ty, &operands);
    let one = Typed::constant(Type::new(scalar, 1), scalar.encode(1.0));
    let mut inverse = call(writer, "amdgcn.rcp", &ty, &[&divisor]);
    for _ in 0..scalar.bits() / 32 {
        let error = fma(writer, [&negated, &inverse, &one]);
        inverse = fma(writer, [&error, &inverse, &inverse]);
    }
    let mut quotient = writer.binary("fmul", &dividend, &inverse);
    let mut residual = fma(writer, [&negated, &quotient, &dividend]);
    if scalar == Scalar::Float {
        quotient = fma(writer, [&residual, &inverse, &quotient]);
        residual = fma(writer, [&negated, &quotient, &dividend]);
    }
    let rounded =
        call(writer, "amdgcn.div.fmas", &ty, &[&residual, &inverse, &quotient, &was_scaled]);
    call(writer, "amdgcn.div.fixup", &ty, &[&rounded, y, x])
}
