//! Symbol names: the Itanium C++ mangling, as clang applies it to OpenCL C.

use gentype::Scalar;
use gentype::record::{Pointee, Type};

use crate::{AddressSpace, Api, Architecture, Formal, Overload, Routine, Target};

impl Overload {
    /// The symbols for this overload: one, unless clang's releases disagree or the target's
    /// [`Api`] has none or several.
    pub fn symbols(&self, target: &Target) -> Vec<String> {
        if !target.api.entries().is_empty() {
            return target.api.names_for(self);
        }
        let parameters: Vec<_> = self.parameters().into_iter().map(|(formal, _)| formal).collect();
        // Mesa makes those for generic pointers itself, and not all its drivers have any.
        let wanted = target.api != Api::Mesa || self.space != Some(AddressSpace::Generic);
        target
            .api
            .spell(self.name())
            .filter(|_| wanted)
            .map_or(Vec::new(), |name| mangle(target, &name, &parameters))
    }
}

impl Target {
    /// The symbols for a routine; none if the library for this target does without it.
    pub fn symbols(&self, routine: &Routine) -> Vec<String> {
        match self.api.spell(routine.name.clone()).filter(|_| self.defines(routine)) {
            Some(name) if routine.name == "printf" || routine.name.starts_with("__") => vec![name],
            Some(name) => mangle(self, &name, &routine.parameters),
            None => Vec::new(),
        }
    }
}

fn mangle(target: &Target, name: &str, parameters: &[Formal]) -> Vec<String> {
    let symbol = |spells_zero| {
        let mut mangler = Mangler { target, spells_zero, seen: Vec::new() };
        let types: String = parameters.iter().map(|&formal| mangler.formal(formal)).collect();
        format!("_Z{}{}", counted(name), if types.is_empty() { "v" } else { &types })
    };
    let mut symbols = vec![symbol(false)];
    // clang 19 and earlier spell out amdgcn's generic address space.
    symbols.extend((target.architecture == Architecture::Amdgcn).then(|| symbol(true)));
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
    target: &'a Target,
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
            Formal::Size => code(self.target.size_type().scalar).into(),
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
        let name = match self.target.architecture.address_space(space) {
            _ if self.target.architecture.is_cpu() => format!("CL{}", space.name()),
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
        Scalar::UShort => "t",
        Scalar::Int => "i",
        Scalar::UInt => "j",
        Scalar::Long => "l",
        Scalar::ULong => "m",
        Scalar::Half => "Dh",
        Scalar::Float => "f",
        Scalar::Double => "d",
    }
}
