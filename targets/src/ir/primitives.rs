//! The operations that each target spells in its own way.

use gentype::record::{Operand, Type};
use gentype::{Capability, Direction, Estimate, Scalar};

use super::ptx;
use super::syntax::{Typed, list, suffix, type_name};
use super::writer::Writer;
use crate::Architecture;

/// The attributes of inline assembly that only computes.
const PURE: &str = "nounwind readnone willreturn";

impl Writer<'_> {
    /// A GPU's approximate instruction, on each lane.
    pub fn estimate(&mut self, function: Estimate, x: Operand) -> Typed {
        // Before LLVM 17 the general intrinsics were the bare instructions.
        let bare = self.target.llvm < 17;
        let (nvptx, amdgcn) = match function {
            Estimate::Reciprocal => ("rcp.approx.ftz", "amdgcn.rcp.f32"),
            Estimate::Sqrt => ("sqrt.approx", "amdgcn.sqrt.f32"),
            Estimate::ReciprocalSqrt => ("rsqrt.approx", "amdgcn.rsq.f32"),
            Estimate::Exp2 => ("ex2.approx", if bare { "exp2.f32" } else { "amdgcn.exp2.f32" }),
            Estimate::Log2 => ("lg2.approx", if bare { "log2.f32" } else { "amdgcn.log.f32" }),
            Estimate::Sin => ("sin.approx", "sin.f32"),
            Estimate::Cos => ("cos.approx", "cos.f32"),
        };
        if self.target.architecture == Architecture::Nvptx64 {
            return self.nvvm((nvptx, ".f"), &[x.into()], x.ty(), Scalar::Float);
        }
        self.gather(x.ty(), |writer, index| {
            let lane = writer.lane(&x.into(), x.ty(), index);
            let call = writer.intrinsic(amdgcn, "float", &[lane]);
            writer.value("float", call)
        })
    }

    /// The bits of the half next to each float in a direction.
    pub fn narrow(&mut self, direction: Direction, x: Operand) -> Typed {
        let (ty, bits) = (x.ty(), Type::new(Scalar::UShort, x.ty().lanes));
        let f16c = match direction {
            Direction::Nearest => "0",
            Direction::Down => "1",
            Direction::Up => "2",
            Direction::TowardZero => "3",
        };
        if self.target.architecture == Architecture::Nvptx64 {
            let ptx =
                format!("{}{}", ptx::mode(direction), if self.target.ftz { ".ftz" } else { "" });
            return self.gather(bits, |writer, index| {
                let lane = writer.lane(&x.into(), ty, index);
                let code = format!(r#""cvt.{ptx}.f16.f32 $0, $1;", "=h,f""#);
                writer.value("i16", format!("call i16 asm {code}({lane}) {PURE}"))
            });
        }
        // F16C converts four or eight, and gives eight.
        let (count, name) = if ty.lanes <= 4 { (4, "128") } else { (8, "256") };
        let floats = self.broadcast(x.into(), ty, ty.lanes.max(2));
        let parts = (0..ty.lanes).step_by(8).map(|first| {
            let lanes: Vec<_> = (first..first + count).map(|lane| lane % ty.lanes).collect();
            let arguments = [self.shuffle(&floats, ty, &lanes), Typed::new("i32", f16c)];
            let call = self.intrinsic(&format!("x86.vcvtps2ph.{name}"), "<8 x i16>", &arguments);
            self.value("<8 x i16>", call)
        });
        let parts: Vec<_> = parts.collect();
        self.gather(bits, |writer, index| {
            writer.lane(&parts[index as usize / 8], Type::new(Scalar::UShort, 8), index % 8)
        })
    }

    /// The bits of a half. LLVM before 22 turns masks of its sign back into operations on half, and
    /// those into calls where the CPU has none: a zero that it cannot see through prevents that.
    pub fn bits_of_half(&mut self, half: Operand, to: Type) -> Typed {
        let bits = self.cast("bitcast", half.into(), &type_name(to));
        if self.target.has(Capability::HalfConversion) || self.target.llvm >= 22 {
            return bits;
        }
        let zero = self.value("i16", format!(r#"call i16 asm "", "=r,0"(i16 0) {PURE}"#));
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
