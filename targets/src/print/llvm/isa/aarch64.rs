//! AArch64's own instructions.

use gentype::Scalar;
use gentype::record::{Operand, Type};

use super::{Step, Ty, Typed, Writer};

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    match step {
        Step::Pick(table, index) if is_bytes(table.ty()) && is_bytes(index.ty()) => {
            Some(look_up_bytes(writer, table, index))
        }
        // Two loads of longs are as fast as a `tbl` of four registers.
        Step::Permute(words, index) if index.ty().scalar == Scalar::Int => {
            Some(writer.in_parts(index, 4, |writer, part| permute(writer, words, &part)))
        }
        _ => None,
    }
}

fn is_bytes(ty: Type) -> bool {
    ty.lanes > 1 && ty.scalar.bits() == 8
}

/// `tbl`. LLVM 19 and 22 find it by themselves, but then write wrong code unless the table and the
/// indices are equally long.
fn look_up_bytes(writer: &mut Writer, table: Operand, index: Operand) -> Typed {
    let lanes = index.ty().lanes;
    let [table, index] = [(table, 16), (index, lanes.max(8))].map(|(vector, count)| {
        writer.shuffle(&writer.operand(vector), (0..count).map(|lane| lane % vector.ty().lanes))
    });
    let name = format!("aarch64.neon.tbl1.{}", index.ty.suffix());
    let found = writer.intrinsic(&name, &index.ty, &[table, index.clone()]);
    writer.shuffle(&found, 0..lanes)
}

/// `tbl` on the bytes of eight ints, for four of them.
fn permute(writer: &mut Writer, words: &[u64], index: &Typed) -> Typed {
    let (ints, bytes) =
        (|bits| Typed::constant(Type::new(Scalar::Int, 4), bits), Type::new(Scalar::UChar, 16));
    let first = writer.binary("mul", index, &ints(0x0404_0404));
    let places = writer.binary("add", &first, &ints(0x0302_0100));
    let [lower, upper] =
        [0, 4].map(|at| Typed::vector(Scalar::Int, words[at..at + 4].iter().copied()));
    let arguments = [lower, upper, places].map(|part| writer.cast("bitcast", part, bytes));
    writer.intrinsic("aarch64.neon.tbl2.v16i8", bytes, &arguments)
}

/// FPCR, and above it FPSR.
pub fn read_environment(writer: &mut Writer) -> Typed {
    let code = "mrs $0, fpcr; mrs x16, fpsr; bfi $0, x16, 32, 32";
    writer.value(Ty::I64, format!(r#"call i64 asm sideeffect "{code}", "=r,~{{x16}}"()"#))
}

/// Writing FPCR is slow, and seldom needed.
pub fn write_environment(writer: &mut Writer, bits: &Typed) {
    let code = "mrs x16, fpcr; cmp w16, ${0:w}; b.eq 1f; mov w16, ${0:w}; msr fpcr, x16; \
        1: lsr x16, $0, 32; msr fpsr, x16";
    writer.line(format!(r#"call void asm sideeffect "{code}", "r,~{{x16}},~{{cc}}"({bits})"#));
}
