//! LLVM's types.

use std::fmt;
use std::rc::Rc;

use gentype::Scalar;
use gentype::record::Type;

use super::syntax::{address_space, list};

/// A type of LLVM's. It displays as the IR spells it.
#[derive(Clone, PartialEq, Eq)]
pub enum Ty {
    Void,
    /// An integer of so many bits.
    Int(u32),
    Half,
    Float,
    Double,
    Vector(u32, Rc<Self>),
    /// A vector with so many lanes in each 128 bits of a register.
    Scalable(u32, Rc<Self>),
    /// The number of an address space, and the pointee if the dialect names that.
    Pointer(u32, Option<Rc<Self>>),
    Array(usize, Rc<Self>),
    Structure(Rc<[Self]>),
    /// The result and the parameters.
    Function(Rc<Self>, Rc<[Self]>),
    /// A structure that the module declares under this name.
    Named(Rc<str>),
    /// SPIR-V's own type for `event_t`.
    Event,
    Metadata,
}

impl Ty {
    pub const I1: Self = Self::Int(1);
    pub const I8: Self = Self::Int(8);
    pub const I16: Self = Self::Int(16);
    pub const I32: Self = Self::Int(32);
    pub const I64: Self = Self::Int(64);

    /// A vector of so many `lanes` of this type, or for one lane the type itself.
    pub fn times(self, lanes: u32) -> Self {
        if lanes == 1 { self } else { Self::Vector(lanes, self.into()) }
    }

    pub fn array(self, length: usize) -> Self {
        Self::Array(length, self.into())
    }

    /// One type as itself, and several as a structure.
    pub fn aggregate(types: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let members = Rc::<[Self]>::from_iter(types.into_iter().map(Into::into));
        if let [only] = &*members { only.clone() } else { Self::Structure(members) }
    }

    /// That of a function that returns this type.
    pub fn function<'a>(self, parameters: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::Function(self.into(), parameters.into_iter().cloned().collect())
    }

    /// The lanes of a fixed vector, and else 1.
    pub fn lanes(&self) -> u32 {
        if let Self::Vector(lanes, _) = self { *lanes } else { 1 }
    }

    /// The type of a lane. What is no vector is its own only lane.
    pub fn element(&self) -> Self {
        match self {
            Self::Vector(_, element) | Self::Scalable(_, element) => Self::clone(element),
            _ => self.clone(),
        }
    }

    /// What an overloaded intrinsic's name ends in, such as `v8f32`.
    pub fn suffix(&self) -> String {
        match self {
            Self::Int(bits) => format!("i{bits}"),
            Self::Half => "f16".into(),
            Self::Float => "f32".into(),
            Self::Double => "f64".into(),
            Self::Vector(lanes, element) => format!("v{lanes}{}", element.suffix()),
            Self::Scalable(lanes, element) => format!("nxv{lanes}{}", element.suffix()),
            _ => unreachable!("the library calls no intrinsic that is overloaded on {self}"),
        }
    }
}

impl From<Scalar> for Ty {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Half => Self::Half,
            Scalar::Float => Self::Float,
            Scalar::Double => Self::Double,
            _ => Self::Int(scalar.bits()),
        }
    }
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Self {
        Self::from(ty.scalar).times(ty.lanes)
    }
}

impl From<&Self> for Ty {
    fn from(ty: &Self) -> Self {
        ty.clone()
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            // These two are common, and formatting a number is slow.
            Self::Int(32) => f.write_str("i32"),
            Self::Int(64) => f.write_str("i64"),
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Half => f.write_str("half"),
            Self::Float => f.write_str("float"),
            Self::Double => f.write_str("double"),
            Self::Vector(lanes, element) => write!(f, "<{lanes} x {element}>"),
            Self::Scalable(lanes, element) => write!(f, "<vscale x {lanes} x {element}>"),
            Self::Pointer(space, Some(pointee)) => write!(f, "{pointee}{}*", address_space(*space)),
            Self::Pointer(space, None) => write!(f, "ptr{}", address_space(*space)),
            Self::Array(length, element) => write!(f, "[{length} x {element}]"),
            Self::Structure(members) => write!(f, "{{ {} }}", list(&**members)),
            Self::Function(result, parameters) => write!(f, "{result} ({})", list(&**parameters)),
            Self::Named(name) => write!(f, "%{name}"),
            Self::Event => f.write_str(r#"target("spirv.Event")"#),
            Self::Metadata => f.write_str("metadata"),
        }
    }
}
