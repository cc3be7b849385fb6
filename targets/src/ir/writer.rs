//! The text of one function, and the instructions that bodies and exports both need.

use std::collections::BTreeSet;

use gentype::record::Type;

use super::Globals;
use super::numbering::renumber;
use super::syntax::{Typed, aggregate, list, type_name};
use crate::{Formal, Target};

pub struct Writer<'a> {
    pub target: &'a Target,
    pub globals: &'a mut Globals,
    /// The label of the block being written.
    pub block: String,
    /// The name of the body being written, if its rare paths are to be outlined.
    pub outlining: Option<String>,
    /// A routine's parameters.
    pub parameters: Vec<(Formal, Typed)>,
    /// Instructions that must come first.
    pub prologue: BTreeSet<String>,
    /// Whether it involves other work-items.
    pub convergent: bool,
    text: String,
    temporaries: u32,
}

impl<'a> Writer<'a> {
    pub fn new(target: &'a Target, globals: &'a mut Globals) -> Self {
        let (parameters, prologue, convergent, text, temporaries) = Default::default();
        Self {
            target,
            globals,
            block: "entry".into(),
            outlining: None,
            parameters,
            prologue,
            convergent,
            text,
            temporaries,
        }
    }

    /// An instruction without a result.
    pub fn line(&mut self, instruction: impl AsRef<str>) {
        self.text.extend(["  ", instruction.as_ref(), "\n"]);
    }

    /// A name that nothing else in the function has.
    pub fn unique(&mut self, stem: &str) -> String {
        self.temporaries += 1;
        format!("{stem}{}", self.temporaries)
    }

    /// An instruction with a result of type `ty`.
    pub fn value(&mut self, ty: impl Into<String>, instruction: impl AsRef<str>) -> Typed {
        let name = self.unique("%t");
        self.line(format!("{name} = {}", instruction.as_ref()));
        Typed::new(ty, name)
    }

    pub fn start_block(&mut self, label: &str) {
        self.text.extend([label, ":\n"]);
        self.block = label.into();
    }

    /// A cast instruction, unless the value has the type already.
    pub fn cast(&mut self, instruction: &str, value: Typed, to: &str) -> Typed {
        if value.ty == to {
            value
        } else {
            self.value(to, format!("{instruction} {value} to {to}"))
        }
    }

    /// The instruction that calls an intrinsic, which this also declares.
    pub fn intrinsic(&mut self, name: &str, result: &str, arguments: &[Typed]) -> String {
        let types = list(arguments.iter().map(|argument| &argument.ty));
        self.globals.insert(format!("declare {result} @llvm.{name}({types})"));
        format!("call {result} @llvm.{name}({})", list(arguments))
    }

    /// Calls a recorded function, and gives the instruction that yields each of its results.
    pub fn call(&mut self, function: &str, results: &[Type], arguments: &[Typed]) -> Vec<String> {
        let (convention, ty) = (self.convention(), aggregate(results));
        let call = format!("call {convention}{ty} {}({})", internal(function), list(arguments));
        if results.len() == 1 {
            return vec![call];
        }
        let structure = self.value(ty, call);
        (0..results.len()).map(|index| format!("extractvalue {structure}, {index}")).collect()
    }

    /// The vector of type `ty` whose lanes are `lane(0)`, `lane(1)` and so on.
    pub fn gather(&mut self, ty: Type, mut lane: impl FnMut(&mut Self, u32) -> Typed) -> Typed {
        if ty.lanes == 1 {
            return lane(self, 0);
        }
        (0..ty.lanes).fold(Typed::new(type_name(ty), "undef"), |vector, index| {
            let value = lane(self, index);
            self.value(type_name(ty), format!("insertelement {vector}, {value}, i32 {index}"))
        })
    }

    /// One lane of `value`, which has type `ty`.
    pub fn lane(&mut self, value: &Typed, ty: Type, index: u32) -> Typed {
        if ty.lanes == 1 {
            return value.clone();
        }
        self.value(
            type_name(Type::new(ty.scalar, 1)),
            format!("extractelement {value}, i32 {index}"),
        )
    }

    /// `value`, a `ty`, in each of `lanes` lanes, unless it has that many already.
    pub fn broadcast(&mut self, value: Typed, ty: Type, lanes: u32) -> Typed {
        if ty.lanes == lanes {
            return value;
        }
        let vector = type_name(Type::new(ty.scalar, lanes));
        let first = self.value(&vector, format!("insertelement {vector} undef, {value}, i32 0"));
        self.shuffle(&first, ty, &vec![0; lanes as usize])
    }

    /// The given lanes of a vector with the element type of `ty`.
    pub fn shuffle(&mut self, vector: &Typed, ty: Type, lanes: &[u32]) -> Typed {
        let (count, mask) = (lanes.len(), list(lanes.iter().map(|lane| format!("i32 {lane}"))));
        let shuffle =
            format!("shufflevector {vector}, {} undef, <{count} x i32> <{mask}>", vector.ty);
        self.value(type_name(Type::new(ty.scalar, count as u32)), shuffle)
    }

    /// The whole definition. `signature` runs from the return type to the last parameter.
    pub fn finish(self, linkage: &str, signature: &str, attributes: &str) -> String {
        let prologue: String = self.prologue.iter().map(|line| format!("  {line}\n")).collect();
        let (convention, text) = (self.convention(), renumber(&(prologue + &self.text)));
        format!("\ndefine {linkage}{convention}{signature} {attributes} #0 {{\nentry:\n{text}}}\n")
    }

    pub fn convention(&self) -> &'static str {
        if self.target.architecture.is_spir() { "spir_func " } else { "" }
    }
}

/// The symbol of something that the library keeps to itself.
pub fn internal(name: &str) -> String {
    format!("@__oxclc_{name}")
}
