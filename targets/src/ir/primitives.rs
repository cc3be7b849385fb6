//! The operations that each target spells in its own way.

use gentype::record::{Operand, Type};
use gentype::{Capability, Estimate, Scalar};

use super::syntax::{Typed, list, suffix, type_name};
use super::writer::Writer;
use crate::Architecture;

impl Writer<'_> {
    /// A GPU's approximate instruction, on each lane.
    pub fn estimate(&mut self, function: Estimate, x: Operand) -> Typed {
        // Before LLVM 17 the general intrinsics were the bare instructions.
        let bare = self.target.llvm < 17;
        let (nvptx, amdgcn) = match function {
            Estimate::Reciprocal => ("nvvm.rcp.approx.ftz.f", "amdgcn.rcp.f32"),
            Estimate::Sqrt => ("nvvm.sqrt.approx.f", "amdgcn.sqrt.f32"),
            Estimate::ReciprocalSqrt => ("nvvm.rsqrt.approx.f", "amdgcn.rsq.f32"),
            Estimate::Exp2 => {
                ("nvvm.ex2.approx.f", if bare { "exp2.f32" } else { "amdgcn.exp2.f32" })
            }
            Estimate::Log2 => {
                ("nvvm.lg2.approx.f", if bare { "log2.f32" } else { "amdgcn.log.f32" })
            }
            Estimate::Sin => ("nvvm.sin.approx.f", "sin.f32"),
            Estimate::Cos => ("nvvm.cos.approx.f", "cos.f32"),
        };
        let name = if self.target.architecture == Architecture::Nvptx64 { nvptx } else { amdgcn };
        self.gather(x.ty(), |writer, index| {
            let lane = writer.lane(&x.into(), x.ty(), index);
            let call = writer.intrinsic(name, "float", &[lane]);
            writer.value("float", call)
        })
    }

    /// The bits of a half. LLVM before 22 turns masks of its sign back into operations on half, and
    /// those into calls where the CPU has none: a zero that it cannot see through prevents that.
    pub fn bits_of_half(&mut self, half: Operand, to: Type) -> Typed {
        let bits = self.cast("bitcast", half.into(), &type_name(to));
        if self.target.has(Capability::HalfConversion) || self.target.llvm >= 22 {
            return bits;
        }
        let zero =
            self.value("i16", r#"call i16 asm "", "=r,0"(i16 0) nounwind readnone willreturn"#);
        let zeros = self.broadcast(zero, Type::new(to.scalar, 1), to.lanes);
        self.value(&bits.ty, format!("add {bits}, {}", zeros.name))
    }

    /// Whether any lane of a mask is set.
    pub fn any(&mut self, mask: Operand) -> Typed {
        let (ty, mask) = (mask.ty(), Typed::from(mask));
        if ty.lanes > 1 && self.target.architecture.is_cpu() {
            let call = self.intrinsic(&format!("vector.reduce.or.{}", suffix(ty)), "i1", &[mask]);
            return self.value("i1", call);
        }
        if ty.lanes > 3 && self.target.architecture.is_spir() {
            return self.any_by_bytes(mask, ty.lanes);
        }
        // A GPU's lanes are registers.
        let first = self.lane(&mask, ty, 0);
        (1..ty.lanes).fold(first, |any, index| {
            let lane = self.lane(&mask, ty, index);
            self.value("i1", format!("or {any}, {}", lane.name))
        })
    }

    /// LLVM rewrites every plainer form to a reduction or to an integer of one bit per lane, and
    /// SPIR-V has neither. It does not see through a byte that is 2 or 0.
    fn any_by_bytes(&mut self, mask: Typed, lanes: u32) -> Typed {
        let (bytes, twos) = (format!("<{lanes} x i8>"), list((0..lanes).map(|_| "i8 2")));
        let flags =
            self.value(&bytes, format!("select {mask}, {bytes} <{twos}>, {bytes} zeroinitializer"));
        let word = if lanes == 16 {
            let ty = Type::new(Scalar::Long, 2);
            let pair = self.cast("bitcast", flags, &type_name(ty));
            let [low, high] = [0, 1].map(|index| self.lane(&pair, ty, index));
            self.value("i64", format!("or {low}, {}", high.name))
        } else {
            self.cast("bitcast", flags, &format!("i{}", 8 * lanes))
        };
        self.value("i1", format!("icmp ne {word}, 0"))
    }
}
