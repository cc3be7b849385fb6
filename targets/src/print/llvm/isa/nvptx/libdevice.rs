//! The functions of libdevice that stand for one instruction, and flush otherwise than the builtin
//! that they are on a CPU.

use super::arithmetic::{assembly, in_form};
use super::{Step, Ty, Typed, Writer};

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    let Step::Export(symbol, arguments) = step else { return None };
    let mode = match symbol {
        "__nv_fast_fdividef" => {
            return Some(in_form(writer, true, |writer, form| {
                writer.intrinsic(&format!("nvvm.div.approx{form}.f"), Ty::Float, arguments)
            }));
        }
        "__nv_fmaf_ieee_rn" => "rn",
        "__nv_fmaf_ieee_rz" => "rz",
        "__nv_fmaf_ieee_ru" => "rp",
        "__nv_fmaf_ieee_rd" => "rm",
        _ => return None,
    };
    // LLVM may make a plain `fma` of its intrinsic, and that follows the caller's denormal mode.
    let code = format!(r#""fma.{mode}.f32 $0, $1, $2, $3;", "=f,f,f,f""#);
    Some(assembly(writer, &Ty::Float, &code, arguments))
}
