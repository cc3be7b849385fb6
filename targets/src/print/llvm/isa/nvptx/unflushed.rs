//! What must keep its subnormal numbers in a function that flushes floats.
//!
//! There LLVM gives `.ftz` to its instructions on halves too, and to the `abs` and `neg` that it
//! makes of masks. It also narrows arithmetic on widened halves. So it is shown none of these. That
//! also keeps releases before 22 from joining a load and a widening, which they get wrong.

use gentype::record::Type;
use gentype::{Op, Scalar};

use super::arithmetic::assembly;
use super::{Step, Ty, Typed, Writer};

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    match step {
        Step::Apply(op, operands, to) => {
            let from = operands[0].ty();
            let code = match (op, from.scalar, to.scalar) {
                (Op::Convert, Scalar::Half, Scalar::Float) => "cvt.f32.f16 $0, $1",
                (Op::Convert, Scalar::Float, Scalar::Half) => "cvt.rn.f16.f32 $0, $1",
                (Op::Bitcast, Scalar::Half, _) => "mov.b16 $0, $1",
                (Op::MagnitudeBits, Scalar::Float, _) => "and.b32 $0, $1, 0x7fffffff",
                (Op::Fma, Scalar::Half, _) => "fma.rn.f16 $0, $1, $2, $3",
                _ => return None,
            };
            Some(hidden(writer, (op, code), &writer.operands(operands), from, to))
        }
        _ => None,
    }
}

/// The instruction `code` on each lane, unless the plain form of `op` is a constant.
fn hidden(writer: &mut Writer, (op, code): (Op, &str), x: &[Typed], from: Type, to: Type) -> Typed {
    // The type and the class of a register. Only a converted float is not taken as its bits.
    let register = |scalar: Scalar| match scalar.bits() {
        16 => (Ty::I16, "h"),
        _ if code.starts_with("cvt") => (Ty::Float, "f"),
        _ => (Ty::I32, "r"),
    };
    let ((input, class), (output, result_class)) = (register(from.scalar), register(to.scalar));
    let text = format!(r#""{code};", "={result_class}{}""#, format!(",{class}").repeat(x.len()));
    writer.helper(&format!("{}_{from}_{to}", &code[..3]), (x, to), |writer, values| {
        let spelled = writer.lane_wise(values, |writer, lanes| {
            let lanes = lanes.iter().map(|lane| writer.cast("bitcast", lane.clone(), &input));
            let lanes = Vec::from_iter(lanes);
            let result = assembly(writer, &output, &text, &lanes);
            writer.cast("bitcast", result, to.scalar)
        });
        let plain = writer.general(op, values, from, to);
        writer.unless_constant(&plain, &spelled)
    })
}
