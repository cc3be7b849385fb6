//! Symbol names: the Itanium C++ mangling, as clang applies it to OpenCL C.

use gentype::Scalar;
use gentype::record::Type;

use crate::{AddressSpace, Architecture, Formal, Overload, Target};

impl Overload {
    /// The symbols for this overload: one, unless clang's releases disagree or the target's
    /// [`Api`](crate::Api) does without it.
    pub fn symbols(&self, target: &Target) -> Vec<String> {
        let Some(name) = target.api.spell(self.name()) else { return Vec::new() };
        let mut vectors = Vec::new();
        let mut symbols = vec![format!("_Z{}{name}", name.len())];
        for (formal, _) in self.parameters() {
            let spellings = match formal {
                Formal::Value(ty) => vec![mangle(ty, &mut vectors)],
                Formal::Size => vec![mangle(target.size_type(), &mut vectors)],
                Formal::Pointer { pointee, space, constant } => {
                    let constant = if constant { "K" } else { "" };
                    let pointee = mangle(pointee, &mut vectors);
                    let spell = |qualifier| format!("P{qualifier}{constant}{pointee}");
                    qualifiers(target.architecture, space).into_iter().map(spell).collect()
                }
            };
            let extend =
                |next: &String| symbols.iter().map(|s| s.clone() + next).collect::<Vec<_>>();
            symbols = spellings.iter().flat_map(extend).collect();
        }
        symbols
    }
}

/// A vector type that has been seen before is written as a reference to it.
fn mangle(ty: Type, seen: &mut Vec<Type>) -> String {
    let code = match ty.scalar {
        Scalar::Bool => "b",
        Scalar::Char => "c",
        Scalar::UChar => "h",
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
