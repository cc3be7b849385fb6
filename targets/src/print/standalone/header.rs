//! What the headers for C and CUDA share. Each has an opening that defines the macros used here.

use gentype::record::Type;
use gentype::{Estimate, Frequency, Op, Rows, Scalar};

use crate::module::{Body, Module, Role};
use crate::print::c_like::{Language, list};

/// A rare path of more statements stays out of line.
const LONGEST_INLINED: usize = 600;

pub fn type_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "__oxclc_bool",
        Scalar::UInt => "unsigned",
        Scalar::Long => "__oxclc_long",
        Scalar::ULong => "__oxclc_ulong",
        _ => scalar.name(),
    }
}

/// The guard against a second inclusion depends on the text, so that another header is not skipped.
pub fn file(text: &str) -> String {
    // FNV-1a, since the hashers of `std` may change with Rust's release.
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(16_777_619);
    let guard = format!("OXCLC_{:08X}", text.bytes().fold(2_166_136_261, step));
    format!("#ifndef {guard}\n#define {guard}\n\n{text}#endif\n")
}

/// Bits, since options change the meaning of a literal, and C++ long had none in hexadecimal.
pub fn constant(language: &impl Language, ty: Type, bits: u64) -> String {
    let integer = match ty.scalar.bits() {
        1 => bits.to_string(),
        32 => format!("{bits:#x}U"),
        _ => format!("(__oxclc_ulong){bits:#x}ULL"),
    };
    let word = Type::new(ty.scalar.unsigned(), 1);
    if ty.scalar.is_float() { language.bitcast(&integer, word, ty) } else { integer }
}

pub fn bitcast(value: &str, from: Type, to: Type) -> String {
    match (from.scalar.is_float(), to.scalar.is_float()) {
        (_, true) => format!("__OXCLC_as_{to}({value})"),
        (true, _) => format!("__OXCLC_bits_of_{from}({value})"),
        _ => conversion(value, to),
    }
}

pub fn conversion(value: &str, to: Type) -> String {
    format!("({})({value})", type_name(to.scalar))
}

/// A macro for each operation that needs one in either language.
pub fn instruction(op: Op, ty: Type, operands: &[String]) -> Option<String> {
    let of_library = |name: &str| {
        let suffix = if ty.scalar == Scalar::Float { "f" } else { "" };
        Some(format!("__OXCLC_LIBRARY({name}{suffix})({})", operands.join(", ")))
    };
    let name = match op {
        Op::Fma => return of_library("fma"),
        Op::Abs => return of_library("fabs"),
        Op::Round(direction) => {
            return of_library(["rint", "floor", "ceil", "trunc"][direction as usize]);
        }
        Op::Sqrt | Op::Estimate(Estimate::Sqrt) => "sqrt",
        Op::ReciprocalSeed => "reciprocal_seed",
        Op::ReciprocalRootSeed => "root_seed",
        Op::LeadingZeros => "clz",
        Op::MulHigh => "mul_high",
        _ => return None,
    };
    Some(format!("__OXCLC_{name}_{ty}({})", operands.join(", ")))
}

pub fn tables(language: &impl Language, module: &Module) -> String {
    let table = |rows: &Rows| {
        let (word, width) = (language.held(Type::new(rows.scalar, 1)), rows.entries[0].len());
        let row =
            |row: &&[u64]| format!("  {{{}}},\n", list(row.iter().map(|x| format!("{x:#x}U"))));
        format!(
            "\n__OXCLC_TABLE {} {}[][{width}] = {{\n{}}};\n",
            language.type_name(word),
            language.symbol(&Module::table_name(rows)),
            String::from_iter(rows.entries.iter().map(row))
        )
    };
    module.tables.values().map(table).collect()
}

pub fn definition(module: &Module, body: &Body, signature: &str, statements: &str) -> String {
    let length = module.straight_length(&body.function.body);
    let qualifier = match (body.role, body.function.frequency) {
        (Role::Rounded(_), _) => "SOFTWARE",
        (Role::Branch, _) => "KERNEL",
        (_, Frequency::Cold) if length.is_some_and(|length| length <= LONGEST_INLINED) => "RARE",
        (_, Frequency::Cold) => "COLD",
        _ => "INLINE",
    };
    format!("__OXCLC_{qualifier} {signature} {{\n  __OXCLC_BEGIN\n{statements}  __OXCLC_END\n}}\n")
}

pub fn public(signature: &str, statements: &str) -> String {
    format!("__OXCLC_PUBLIC {signature} {{ {statements} }}\n")
}
