//! The types that a parameter can have in OpenCL C.

use std::format;
use std::string::{String, ToString};

use super::Type;
use crate::Scalar;

/// Where a pointer points. OpenCL C 1.2 calls the overloads for the named address spaces, later
/// versions those for the generic one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are OpenCL C's names")]
pub enum AddressSpace {
    Private,
    Global,
    Local,
    Constant,
    Generic,
}

impl AddressSpace {
    /// The qualifier in OpenCL C.
    pub fn name(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Global => "global",
            Self::Local => "local",
            Self::Constant => "constant",
            Self::Generic => "generic",
        }
    }
}

/// The type of a parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formal {
    /// A scalar or a vector.
    Value(Type),
    /// `size_t`.
    Size,
    /// The enumeration of this name.
    Enumeration(&'static str),
    /// `event_t`.
    Event,
    /// A pointer.
    Pointer {
        /// What it points to.
        pointee: Pointee,
        /// Where.
        space: AddressSpace,
        /// `const`, `volatile` or nothing.
        qualifier: &'static str,
    },
    /// Any further arguments.
    Variadic,
}

/// What a pointer points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointee {
    /// A scalar or a vector.
    Value(Type),
    /// An atomic object.
    Atomic(Scalar),
    /// `event_t`.
    Event,
    /// `void`.
    Void,
}

impl Formal {
    /// One `scalar`.
    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Value(Type::new(scalar, 1))
    }

    /// A pointer to `pointee`.
    pub const fn pointer(qualifier: &'static str, space: AddressSpace, pointee: Pointee) -> Self {
        Self::Pointer { pointee, space, qualifier }
    }

    /// The declaration of `name` with this type.
    pub fn declare(self, name: &str) -> String {
        let declaration = match self {
            Self::Value(ty) => format!("{ty} {name}"),
            Self::Size => format!("size_t {name}"),
            Self::Enumeration(enumeration) => format!("{enumeration} {name}"),
            Self::Event => format!("event_t {name}"),
            Self::Pointer { pointee, space, qualifier } => {
                let pointee = match pointee {
                    Pointee::Value(ty) => ty.to_string(),
                    Pointee::Atomic(scalar) => format!("atomic_{}", scalar.name()),
                    Pointee::Event => "event_t".into(),
                    Pointee::Void => "void".into(),
                };
                format!("{qualifier} {} {pointee} *{name}", space.name())
            }
            Self::Variadic => "...".into(),
        };
        declaration.trim().into()
    }
}
