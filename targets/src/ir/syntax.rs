//! How LLVM spells types and constants.

use std::fmt;

use gentype::Scalar;
use gentype::record::{Operand, Type};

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
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.name)
    }
}

impl From<Operand> for Typed {
    fn from(operand: Operand) -> Self {
        let name = match operand {
            Operand::Variable(variable) => format!("%v{}", variable.id),
            Operand::Constant(Type { scalar, lanes: 1 }, bits) => literal(scalar, bits),
            Operand::Constant(_, 0) => "zeroinitializer".into(),
            Operand::Constant(Type { scalar, lanes }, bits) => {
                let lane = format!("{} {}", element(scalar), literal(scalar, bits));
                format!("<{}>", list((0..lanes).map(|_| &lane)))
            }
        };
        Self::new(type_name(operand.ty()), name)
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
