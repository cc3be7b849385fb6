//! The types that a parameter can have in OpenCL C.

use gentype::record::Type;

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

/// The type of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Formal {
    /// A scalar or a vector.
    Value(Type),
    /// `size_t`.
    Size,
    /// A pointer.
    Pointer {
        /// What it points to.
        pointee: Type,
        /// Where.
        space: AddressSpace,
        /// Whether that is `const`.
        constant: bool,
    },
}

impl Formal {
    /// The declaration of `name` with this type.
    pub fn declare(self, name: &str) -> String {
        match self {
            Self::Value(ty) => format!("{ty} {name}"),
            Self::Size => format!("size_t {name}"),
            Self::Pointer { pointee, space, constant } => {
                format!(
                    "{}{} {pointee} *{name}",
                    if constant { "const " } else { "" },
                    space.name()
                )
            }
        }
    }
}
