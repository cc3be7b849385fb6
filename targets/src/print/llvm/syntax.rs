//! How LLVM spells values.

use std::fmt::{self, Write};

use gentype::Scalar;
use gentype::record::Type;

use super::ty::Ty;

/// The attributes of a call that only computes.
pub const PURE: &str = "nounwind readnone willreturn";

/// A value and its type. It displays as an argument: `float %v1`.
#[derive(Clone)]
pub struct Typed {
    pub ty: Ty,
    pub name: String,
}

impl Typed {
    /// What an instruction without a result gives.
    pub const VOID: Self = Self { ty: Ty::Void, name: String::new() };

    pub fn new(ty: impl Into<Ty>, name: impl Into<String>) -> Self {
        Self { ty: ty.into(), name: name.into() }
    }

    /// An `i32`.
    pub fn word(value: usize) -> Self {
        Self::new(Ty::I32, value.to_string())
    }

    /// The same `bits` in every lane of a `ty`.
    pub fn constant(ty: Type, bits: u64) -> Self {
        match ty.lanes > 1 && bits == 0 {
            true => Self::new(ty, "zeroinitializer"),
            false => Self::new(ty.scalar, literal(ty.scalar, bits)).times(ty.lanes),
        }
    }

    /// This constant in each of so many `lanes`.
    pub fn times(self, lanes: u32) -> Self {
        if lanes == 1 {
            return self;
        }
        let lane = self.to_string();
        Self::new(self.ty.times(lanes), format!("<{}>", list((0..lanes).map(|_| &lane))))
    }

    /// The constant vector with these bits in its `lanes`.
    pub fn vector(scalar: Scalar, lanes: impl Iterator<Item = u64>) -> Self {
        let lanes = Vec::from_iter(lanes.map(|bits| Self::constant(Type::new(scalar, 1), bits)));
        Self::new(Type::new(scalar, lanes.len() as u32), format!("<{}>", list(lanes)))
    }
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.ty.fmt(f)?;
        if self.name.is_empty() { Ok(()) } else { f.write_str(" ").and(f.write_str(&self.name)) }
    }
}

/// The parameters `%x0`, `%x1` and so on, of these `types`.
pub fn numbered(types: impl IntoIterator<Item = impl Into<Ty>>) -> Vec<Typed> {
    (0..).zip(types).map(|(index, ty)| Typed::new(ty, format!("%x{index}"))).collect()
}

pub fn types(values: &[Typed]) -> impl Iterator<Item = &Ty> {
    values.iter().map(|value| &value.ty)
}

/// The items, with commas between them.
pub fn list(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        text += if index == 0 { "" } else { ", " };
        write!(text, "{item}").expect("a string takes any text");
    }
    text
}

/// The ` addrspace(N)` of a pointer or a global, which is left out for 0.
pub fn address_space(number: u32) -> String {
    if number == 0 { String::new() } else { format!(" addrspace({number})") }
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
