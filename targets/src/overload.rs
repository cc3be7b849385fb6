//! The overloads that a declaration stands for in OpenCL C.

use std::fmt;

use gentype::record::Type;
use gentype::{Builtin, Scalar, Variant};

/// The number of lanes of OpenCL C's scalar and vector types.
pub const WIDTHS: [u32; 6] = [1, 2, 3, 4, 8, 16];

/// Where a pointer points. OpenCL C 1.2 calls the overloads for the first three, later versions
/// those for the generic address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are OpenCL C's names")]
pub enum AddressSpace {
    Private,
    Global,
    Local,
    Generic,
}

impl AddressSpace {
    /// The qualifier in OpenCL C.
    pub fn name(self) -> &'static str {
        match self {
            Self::Private => "private",
            Self::Global => "global",
            Self::Local => "local",
            Self::Generic => "generic",
        }
    }
}

/// One function of OpenCL C. It displays as its prototype.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    /// The declaration that it comes from.
    pub builtin: &'static Builtin,
    /// The element type, and the body for it.
    pub variant: &'static Variant,
    /// The vector width.
    pub lanes: u32,
    /// Whether the parameters that may be scalars are so.
    pub scalar_form: bool,
    /// The address space of the pointer parameter, if there is one.
    pub space: Option<AddressSpace>,
}

impl Overload {
    /// Every overload of `builtin`.
    pub fn of(builtin: &'static Builtin) -> Vec<Self> {
        use AddressSpace::{Generic, Global, Local, Private};
        let spaces: &[_] = match builtin.output {
            Some(_) => &[Some(Private), Some(Global), Some(Local), Some(Generic)],
            None => &[None],
        };
        let has_scalar_form = builtin.inputs.iter().any(|input| input.also_scalar);
        let mut overloads = Vec::new();
        for variant in builtin.variants {
            for lanes in WIDTHS {
                let forms: &[_] =
                    if has_scalar_form && lanes > 1 { &[false, true] } else { &[false] };
                for &scalar_form in forms {
                    let with = |&space| Self { builtin, variant, lanes, scalar_form, space };
                    overloads.extend(spaces.iter().map(with));
                }
            }
        }
        overloads
    }

    /// Every overload of every builtin.
    pub fn all() -> Vec<Self> {
        builtins::all().flat_map(Self::of).collect()
    }

    /// The element type.
    pub fn element(&self) -> Scalar {
        self.variant.element
    }

    /// The types of the parameters that are passed by value.
    pub fn inputs(&self) -> Vec<Type> {
        let ty = |input: &gentype::Parameter| {
            let lanes = if self.scalar_form && input.also_scalar { 1 } else { self.lanes };
            Type::new(input.kind.scalar(self.element()), lanes)
        };
        self.builtin.inputs.iter().map(ty).collect()
    }

    /// What the pointer parameter points to, and where.
    pub fn output(&self) -> Option<(Type, AddressSpace)> {
        let scalar = self.builtin.output?.kind.scalar(self.element());
        Some((Type::new(scalar, self.lanes), self.space?))
    }

    /// The return type.
    pub fn result(&self) -> Type {
        Type::new(self.builtin.result.scalar(self.element()), self.lanes)
    }
}

impl fmt::Display for Overload {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let inputs = self.inputs().into_iter().zip(self.builtin.inputs);
        let inputs = inputs.map(|(ty, input)| format!("{ty} {}", input.name));
        let output = self.output().zip(self.builtin.output);
        let output =
            output.map(|((ty, space), output)| format!("{} {ty} *{}", space.name(), output.name));
        let parameters: Vec<_> = inputs.chain(output).collect();
        write!(f, "{} {}({})", self.result(), self.builtin.name, parameters.join(", "))
    }
}
