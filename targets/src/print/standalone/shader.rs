//! What GLSL and WGSL share.
//!
//! Vulkan and WebGPU promise that sums and products are correctly rounded, and little else. A
//! compiler may rearrange them, need not fuse `fma`, and may assume that no value is special.

use std::rc::Rc;

use gentype::record::Type;
use gentype::{Ability, Estimate, Op, Scalar, Tier};

use super::{Part, is_special, suffix};
use crate::module::Profile;
use crate::print::c_like::Language;

/// Floats do without doubles and longs, which a device may lack. A table would need a buffer that a
/// caller might fill wrongly, since some drivers copy a constant array for each invocation.
pub fn profile(tier: Tier, element: Scalar) -> Profile {
    let can = move |ability, _| match ability {
        Ability::Fma | Ability::Sqrt => true,
        Ability::Doubles => element == Scalar::Double,
        _ => false,
    };
    Profile {
        integers: 32..=element.bits(),
        rounds_quotients: false,
        doubts: |op, _| matches!(op, Op::Fma | Op::Div | Op::Sqrt),
        loads: |_| false,
        keeps_special_values: false,
        ..Profile::new(tier, Rc::new(can))
    }
}

/// The constant by which a program chooses the driver's own `fma` for a part.
pub fn switch(part: &Part) -> String {
    format!("oxclc_fused_{}", suffix(part.element))
}

/// A part's switch is for its own type. The few floats of the doubles keep the emulation.
pub fn promise(part: &Part, op: Op, ty: Type) -> Option<String> {
    (op == Op::Fma && ty.scalar == part.element).then(|| switch(part))
}

/// The constant with these `bits`, where the literal of a long ends in `suffix`.
pub fn constant(language: &impl Language, ty: Type, bits: u64, suffix: &str) -> String {
    let (word, from) = match ty.scalar.bits() {
        1 => return (bits != 0).to_string(),
        32 => (format!("{bits:#x}u"), Type::new(Scalar::UInt, 1)),
        _ => (format!("{bits:#x}{suffix}"), Type::new(Scalar::ULong, 1)),
    };
    let word =
        if is_special(ty, bits) { format!("{word} + {}", zero(language, from)) } else { word };
    language.reinterpreted(&word, from, language.held(ty))
}

/// `value`, a float, with that zero added to its bits. An exclusive or would cancel that of a caller.
pub fn sealed(language: &impl Language, value: &str, ty: Type) -> String {
    let word = Type::new(ty.scalar.unsigned(), 1);
    let bits = format!("{} + {}", language.bitcast(value, ty, word), zero(language, word));
    language.bitcast(&bits, word, ty)
}

/// The zero that no compiler knows, which each function has a copy of. It comes from a storage
/// buffer, since some drivers compile a shader anew for the contents of a uniform one.
fn zero(language: &impl Language, word: Type) -> String {
    language.converted("_Z", Type::new(Scalar::UInt, 1), word)
}

/// The function for users, which begins by fetching that zero.
pub fn public(signature: &str, statements: &str) -> String {
    format!("{signature} {{ oxclc_begin(); {statements} }}\n")
}

pub fn conversion(language: &impl Language, value: &str, from: Type, to: Type) -> String {
    let plain = |value: &str| format!("{}({value})", language.type_name(to));
    match (from.scalar, to.scalar) {
        // lavapipe takes `double(float(x))` for `x`, even under `precise`.
        (Scalar::Double, Scalar::Float) => language.sealed(&plain(value), to),
        // Neither naga nor Mesa 22 always extends the sign.
        (Scalar::Int, Scalar::ULong) => {
            let (word, sign) = (Type::new(Scalar::UInt, 1), 1 << 31);
            let biased = format!(
                "{} ^ {}",
                language.bitcast(value, from, word),
                language.constant(word, sign)
            );
            format!("{} - {}", plain(&biased), language.constant(to, sign))
        }
        _ => plain(value),
    }
}

/// The operations that both languages spell alike, and C does not.
pub fn instruction(op: Op, ty: Type, x: &[String]) -> Option<String> {
    match (op, ty.scalar) {
        (Op::Fma, _) => Some(format!("fma({})", x.join(", "))),
        (Op::Sqrt | Op::Estimate(Estimate::Sqrt), _) => Some(format!("sqrt({})", x[0])),
        (Op::And, Scalar::Bool) => Some(x.join(" && ")),
        (Op::Or, Scalar::Bool) => Some(x.join(" || ")),
        (Op::Xor, Scalar::Bool) => Some(x.join(" != ")),
        _ => None,
    }
}
