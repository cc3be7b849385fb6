//! Symbol names: the Itanium C++ mangling, as clang applies it to OpenCL C.

use gentype::Scalar;
use gentype::record::Type;

use crate::{AddressSpace, Architecture, Overload};

impl Overload {
    /// The symbol that clang calls for this overload.
    pub fn symbol(&self, architecture: Architecture) -> String {
        let name = self.builtin.name;
        let mut vectors = Vec::new();
        let mut symbol = format!("_Z{}{name}", name.len());
        for input in self.inputs() {
            symbol += &mangle(input, &mut vectors);
        }
        if let Some((pointee, space)) = self.output() {
            symbol +=
                &format!("P{}{}", qualifier(architecture, space), mangle(pointee, &mut vectors));
        }
        symbol
    }
}

/// A vector type that has been seen before is written as a reference to it.
fn mangle(ty: Type, seen: &mut Vec<Type>) -> String {
    let code = match ty.scalar {
        Scalar::Bool => "b",
        Scalar::Short => "s",
        Scalar::UShort => "t",
        Scalar::Int => "i",
        Scalar::UInt => "j",
        Scalar::Long => "l",
        Scalar::ULong => "m",
        Scalar::Half => "Dh",
        Scalar::Float => "f",
        Scalar::Double => "d",
    };
    match seen.iter().position(|&earlier| earlier == ty) {
        _ if ty.lanes == 1 => code.into(),
        Some(0) => "S_".into(),
        Some(index) => format!("S{}_", index - 1),
        None => {
            seen.push(ty);
            format!("Dv{}_{code}", ty.lanes)
        }
    }
}

fn qualifier(architecture: Architecture, space: AddressSpace) -> String {
    let name = match architecture.address_space(space) {
        _ if architecture.is_cpu() => format!("CL{}", space.name()),
        0 => return String::new(),
        number => format!("AS{number}"),
    };
    format!("U{}{name}", name.len())
}
