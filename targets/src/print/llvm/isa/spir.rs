//! What SPIR-V lacks of LLVM's forms.

use gentype::{Estimate, Op};

use super::{Step, Ty, Typed, Writer};

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    match step {
        Step::Any(mask) if mask.ty.lanes() >= 4 => Some(any_by_bytes(writer, mask)),
        // A driver may estimate this, which is why a module checks it.
        Step::Apply(Op::Estimate(Estimate::Sqrt), x, ty) => {
            Some(writer.general(Op::Sqrt, &writer.operands(x), ty, ty))
        }
        _ => None,
    }
}

/// LLVM rewrites every plainer form to a reduction or to an integer of one bit per lane, and
/// SPIR-V has neither. It does not see through a byte that is 2 or 0.
fn any_by_bytes(writer: &mut Writer, mask: &Typed) -> Typed {
    let lanes = mask.ty.lanes();
    let twos = Typed::new(Ty::I8, "2").times(lanes);
    let flags = writer.select(mask, &twos, &Typed::new(&twos.ty, "zeroinitializer"));
    let word = if lanes == 16 {
        let pair = writer.cast("bitcast", flags, Ty::I64.times(2));
        let [low, high] = [0, 1].map(|index| writer.lane(&pair, index));
        writer.binary("or", &low, &high)
    } else {
        writer.cast("bitcast", flags, Ty::Int(8 * lanes))
    };
    writer.compare("icmp ne", &word, 0)
}
