//! Symbol names: the Itanium C++ mangling, as clang applies it to OpenCL C.

use gentype::Scalar;
use gentype::record::Type;

use crate::{AddressSpace, Architecture, Overload};

impl Overload {
    /// The symbols that clang calls for this overload: one, unless its releases disagree.
    pub fn symbols(&self, architecture: Architecture) -> Vec<String> {
        let name = self.builtin.name;
        let mut vectors = Vec::new();
        let mut symbol = format!("_Z{}{name}", name.len());
        for input in self.inputs() {
            symbol += &mangle(input, &mut vectors);
        }
        let Some((pointee, space)) = self.output() else { return vec![symbol] };
        let pointee = mangle(pointee, &mut vectors);
        let spell = |qualifier| format!("{symbol}P{qualifier}{pointee}");
        qualifiers(architecture, space).into_iter().map(spell).collect()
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

fn qualifiers(architecture: Architecture, space: AddressSpace) -> Vec<String> {
    let vendor = |name: String| format!("U{}{name}", name.len());
    match architecture.address_space(space) {
        _ if architecture.is_cpu() => vec![vendor(format!("CL{}", space.name()))],
        // clang 19 and earlier spell this one out.
        0 if architecture == Architecture::Amdgcn => vec![String::new(), vendor("AS0".into())],
        0 => vec![String::new()],
        number => vec![vendor(format!("AS{number}"))],
    }
}
