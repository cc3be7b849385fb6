//! What PowerPC does in its own way.

use gentype::record::{Operand, Type};
use gentype::{Op, Scalar};

use super::{Step, Typed, Writer};

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    match step {
        Step::Apply(Op::Div, &[x, y], to) if to.scalar.is_float() => writer.strict_quotient(x, y),
        Step::Apply(Op::Convert, &[x], to) if is_long(x.ty()) && to.scalar == Scalar::Float => {
            let short = with_odd_end(writer, x);
            Some(writer.general(Op::Convert, &[short], x.ty(), to))
        }
        _ => None,
    }
}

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
