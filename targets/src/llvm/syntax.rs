//! How LLVM spells types and constants.

use std::fmt;

use gentype::record::Type;
use gentype::{Rows, Scalar};

/// The attributes of a call that only computes.
pub const PURE: &str = "nounwind readnone willreturn";

/// A value and its type. It displays as an argument: `float %v1`.
#[derive(Clone)]
pub struct Typed {
    pub ty: String,
    pub name: String,
}

impl Typed {
    pub fn new(ty: impl Into<String>, name: impl Into<String>) -> Self {
        Self { ty: ty.into(), name: name.into() }
    }

    /// An `i32`.
    pub fn word(value: usize) -> Self {
        Self::new("i32", value.to_string())
    }

    /// The same `bits` in every lane of a `ty`.
    pub fn constant(ty @ Type { scalar, lanes }: Type, bits: u64) -> Self {
        let name = match (lanes, bits) {
            (1, _) => literal(scalar, bits),
            (_, 0) => "zeroinitializer".into(),
            _ => {
                let lane = format!("{} {}", element(scalar), literal(scalar, bits));
                format!("<{}>", list((0..lanes).map(|_| &lane)))
            }
        };
        Self::new(type_name(ty), name)
    }

    /// The constant vector with these bits in its `lanes`.
    pub fn vector(scalar: Scalar, lanes: impl Iterator<Item = u64>) -> Self {
        let lanes = Vec::from_iter(lanes.map(|bits| Self::constant(Type::new(scalar, 1), bits)));
        Self::new(type_name(Type::new(scalar, lanes.len() as u32)), format!("<{}>", list(lanes)))
    }
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

/// The items, with commas between them.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub fn element(scalar: Scalar) -> String {
    if scalar.is_float() { scalar.name().into() } else { format!("i{}", scalar.bits()) }
}

pub fn type_name(ty: Type) -> String {
    match ty.lanes {
        1 => element(ty.scalar),
        lanes => format!("<{lanes} x {}>", element(ty.scalar)),
    }
}

/// One type as itself, and several as a structure.
pub fn aggregate(types: &[Type]) -> String {
    match types {
        [only] => type_name(*only),
        _ => format!("{{ {} }}", list(types.iter().map(|&ty| type_name(ty)))),
    }
}

/// The types of an entry of a table, of a row, and of the whole.
pub fn table_types(rows: &Rows) -> [String; 3] {
    let entry = element(rows.scalar);
    let row = format!("[{} x {entry}]", rows.entries[0].len());
    let whole = format!("[{} x {row}]", rows.entries.len());
    [entry, row, whole]
}

/// The ` addrspace(N)` of a pointer or a global, which is left out for 0.
pub fn address_space(number: u32) -> String {
    if number == 0 { String::new() } else { format!(" addrspace({number})") }
}

/// What an overloaded intrinsic's name ends in, such as `v8f32`.
pub fn suffix(ty: Type) -> String {
    let vector = if ty.lanes == 1 { String::new() } else { format!("v{}", ty.lanes) };
    format!("{vector}{}{}", if ty.scalar.is_float() { 'f' } else { 'i' }, ty.scalar.bits())
}

pub fn literal(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Half => format!("0xH{bits:04X}"),
        // A float is written as the double of the same value.
        Scalar::Float | Scalar::Double => format!("0x{:016X}", scalar.decode(bits).to_bits()),
        _ => scalar.sign_extend(bits).to_string(),
    }
}

/// A symbol in IR, where Microsoft's need quotes.
pub fn global(symbol: &str) -> String {
    if symbol.starts_with('?') { format!("@\"{symbol}\"") } else { format!("@{symbol}") }
}
