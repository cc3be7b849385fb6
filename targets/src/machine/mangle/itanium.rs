//! The Itanium C++ mangling, as clang applies it to OpenCL C.

use gentype::Scalar;
use gentype::record::{AddressSpace, Formal, Pointee, Type};

use crate::machine::Machine;
use crate::machine::family::Spaces;

/// One, unless clang's releases disagree.
pub fn symbols(machine: &Machine, name: &str, parameters: &[Formal]) -> Vec<String> {
    let symbol = |spells_zero| {
        let mut mangler = Mangler { machine, spells_zero, seen: Vec::new() };
        let types: String = parameters.iter().map(|&formal| mangler.formal(formal)).collect();
        format!("_Z{}{}", counted(name), if types.is_empty() { "v" } else { &types })
    };
    let mut symbols = vec![symbol(false)];
    let twice = matches!(machine.family.spaces, Spaces::Numbered { spells_zero: true, .. });
    symbols.extend(twice.then(|| symbol(true)));
    symbols.dedup();
    symbols
}

fn counted(name: &str) -> String {
    format!("{}{name}", name.len())
}

/// What a later type can refer to.
#[derive(PartialEq)]
enum Part {
    Whole(Formal),
    Atomic(Scalar),
    /// What this pointer points to, with its qualifiers.
    Qualified(Formal),
}

struct Mangler<'a> {
    machine: &'a Machine,
    spells_zero: bool,
    seen: Vec<Part>,
}

impl Mangler<'_> {
    /// A part that has been seen before is written as a reference to it.
    fn once(&mut self, part: Part, spell: impl FnOnce(&mut Self) -> String) -> String {
        match self.seen.iter().position(|earlier| *earlier == part) {
            Some(0) => "S_".into(),
            Some(index) => format!("S{}_", index - 1),
            None => {
                let text = spell(self);
                self.seen.push(part);
                text
            }
        }
    }

    fn formal(&mut self, formal: Formal) -> String {
        let whole = Part::Whole(formal);
        match formal {
            Formal::Value(Type { scalar, lanes: 1 }) => code(scalar).into(),
            Formal::Value(ty) => {
                self.once(whole, |_| format!("Dv{}_{}", ty.lanes, code(ty.scalar)))
            }
            Formal::Size => code(self.machine.size_type().scalar).into(),
            Formal::Enumeration(name) => self.once(whole, |_| counted(name)),
            Formal::Event => counted("ocl_event"),
            Formal::Variadic => "z".into(),
            Formal::Pointer { pointee, space, qualifier } => self.once(whole, |this| {
                let qualifier = qualifier.replace("const", "K").replace("volatile", "V");
                let qualified =
                    |this: &mut Self| this.space(space) + &qualifier + &this.pointee(pointee);
                format!("P{}", this.once(Part::Qualified(formal), qualified))
            }),
        }
    }

    fn pointee(&mut self, pointee: Pointee) -> String {
        match pointee {
            Pointee::Value(ty) => self.formal(Formal::Value(ty)),
            Pointee::Atomic(scalar) => {
                self.once(Part::Atomic(scalar), |_| format!("U7_Atomic{}", code(scalar)))
            }
            Pointee::Event => self.formal(Formal::Event),
            Pointee::Void => "v".into(),
        }
    }

    fn space(&self, space: AddressSpace) -> String {
        let name = match self.machine.family.address_space(space) {
            _ if matches!(self.machine.family.spaces, Spaces::Flat) => {
                format!("CL{}", space.name())
            }
            0 if !self.spells_zero => return String::new(),
            number => format!("AS{number}"),
        };
        format!("U{}", counted(&name))
    }
}

fn code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "b",
        Scalar::Char => "c",
        Scalar::UChar => "h",
        Scalar::Short => "s",
        Scalar::UShort | Scalar::BFloat16 => "t",
        Scalar::Int => "i",
        Scalar::UInt => "j",
        Scalar::Long => "l",
        Scalar::ULong => "m",
        Scalar::Half => "Dh",
        Scalar::Float => "f",
        Scalar::Double => "d",
    }
}

/// That of the function that such a symbol stands for.
pub fn name(symbol: &str) -> Option<&str> {
    let counted = symbol.strip_prefix("_Z")?;
    let rest = counted.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.get(..counted[..counted.len() - rest.len()].parse().ok()?)
}
