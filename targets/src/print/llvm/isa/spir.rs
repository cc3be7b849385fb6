//! What SPIR-V lacks of LLVM's forms.

use gentype::record::Type;
use gentype::{Estimate, Op, Scalar};

use crate::print::llvm::{Step, Typed, Writer, list};

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    match step {
        Step::Any(mask, lanes @ 4..) => Some(any_by_bytes(writer, mask, lanes)),
        // A driver may estimate this, which is why a module checks it.
        Step::Apply(Op::Estimate(Estimate::Sqrt), x, ty) => {
            Some(writer.general(Op::Sqrt, &writer.operands(x), ty, ty))
        }
        _ => None,
    }
}

/// LLVM rewrites every plainer form to a reduction or to an integer of one bit per lane, and
/// SPIR-V has neither. It does not see through a byte that is 2 or 0.
fn any_by_bytes(writer: &mut Writer, mask: &Typed, lanes: u32) -> Typed {
    let (bytes, twos) = (format!("<{lanes} x i8>"), list((0..lanes).map(|_| "i8 2")));
    let flags =
        writer.value(&bytes, format!("select {mask}, {bytes} <{twos}>, {bytes} zeroinitializer"));
    let word = if lanes == 16 {
        let ty = Type::new(Scalar::Long, 2);
        let pair = writer.cast_to("bitcast", flags, ty);
        let [low, high] = [0, 1].map(|index| writer.lane(&pair, ty, index));
        writer.binary("or", &low, &high)
    } else {
        writer.cast("bitcast", flags, &format!("i{}", 8 * lanes))
    };
    writer.value("i1", format!("icmp ne {word}, 0"))
}
