//! The text of one function, and the instructions that every part of the printer needs.
//!
//! Results are numbered as they come. Bitcode keeps every name, which would be a third of a
//! library's size.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use gentype::record::{AddressSpace, Formal, Operand, Type};

use super::syntax::{Typed, list, numbered, types};
use super::ty::Ty;
use super::{Dialect, Unit};
use crate::machine::Machine;
use crate::module::{Body, Module};

pub struct Writer<'u, 'a> {
    pub machine: &'a Machine,
    pub dialect: Dialect,
    pub(super) unit: &'u mut Unit<'a>,
    /// The body being written, and the value of each of its variables so far.
    pub body: Option<&'a Body>,
    pub values: HashMap<u32, Typed>,
    /// Whether this function stays a call, so that no constant of a kernel reaches it.
    pub is_apart: bool,
    /// Whether rounding to an integer must not raise the inexact exception.
    pub rounds_silently: bool,
    /// The label of the block being written.
    pub block: String,
    /// A routine's parameters.
    pub parameters: Vec<(Formal, Typed)>,
    /// Instructions with named results that must come first.
    pub prologue: BTreeSet<String>,
    /// The attribute that extends its result, before a space.
    pub extension: String,
    /// The data that goes before its code, after a space.
    pub prefix: String,
    /// Whether it involves other work-items.
    pub convergent: bool,
    pub lines: Vec<String>,
    results: u32,
    labels: u32,
}

impl<'u, 'a> Writer<'u, 'a> {
    pub(super) fn new(unit: &'u mut Unit<'a>) -> Self {
        let (body, values, is_apart, rounds_silently, parameters, prologue) = Default::default();
        let (extension, prefix, convergent, lines, results, labels) = Default::default();
        let (machine, dialect, block) = (&unit.library.machine, unit.dialect, "entry".into());
        Self {
            machine,
            dialect,
            unit,
            body,
            values,
            is_apart,
            rounds_silently,
            block,
            parameters,
            prologue,
            extension,
            prefix,
            convergent,
            lines,
            results,
            labels,
        }
    }

    /// The value of a recorded operand.
    pub fn operand(&self, operand: Operand) -> Typed {
        match operand {
            Operand::Variable(variable) => self.values[&variable.id].clone(),
            Operand::Constant(ty, bits) => Typed::constant(ty, bits),
        }
    }

    pub fn operands(&self, operands: &[Operand]) -> Vec<Typed> {
        operands.iter().map(|&operand| self.operand(operand)).collect()
    }

    /// A line of the module, outside any function.
    pub fn declare(&mut self, line: impl Into<String>) {
        self.unit.globals.insert(line.into());
    }

    /// An instruction without a result.
    pub fn line(&mut self, instruction: impl AsRef<str>) {
        self.lines.push(["  ", instruction.as_ref(), "\n"].concat());
    }

    /// An instruction with a result of type `ty`, which may be `void`.
    pub fn value(&mut self, ty: impl Into<Ty>, instruction: impl AsRef<str>) -> Typed {
        let ty = ty.into();
        if ty == Ty::Void {
            self.line(instruction);
            return Typed::VOID;
        }
        let name = format!("%{}", self.results);
        self.results += 1;
        self.lines.push(["  ", &name, " = ", instruction.as_ref(), "\n"].concat());
        Typed::new(ty, name)
    }

    /// Returns `value`, which may be void, and gives its type.
    pub fn ret(&mut self, value: &Typed) -> Ty {
        self.line(format!("ret {value}"));
        value.ty.clone()
    }

    /// A label that nothing else in the function has.
    pub fn label(&mut self, stem: &str) -> String {
        self.labels += 1;
        format!("{stem}{}", self.labels)
    }

    pub fn start_block(&mut self, label: &str) {
        self.lines.push(format!("{label}:\n"));
        self.block = label.into();
    }

    /// `left operator right`.
    pub fn binary(&mut self, operator: &str, left: &Typed, right: &Typed) -> Typed {
        self.value(&left.ty, format!("{operator} {left}, {}", right.name))
    }

    /// Whether two scalars pass a `test`, such as `icmp eq`.
    pub fn compare(&mut self, test: &str, left: &Typed, right: impl Display) -> Typed {
        self.value(Ty::I1, format!("{test} {left}, {right}"))
    }

    /// `set` where `mask` is, and else `clear`.
    pub fn select(&mut self, mask: &Typed, set: &Typed, clear: &Typed) -> Typed {
        self.value(&set.ty, format!("select {mask}, {set}, {clear}"))
    }

    /// A cast instruction, unless the value has the type already.
    pub fn cast(&mut self, instruction: &str, value: Typed, to: impl Into<Ty>) -> Typed {
        let to = to.into();
        match value.ty == to {
            true => value,
            false => self.value(&to, format!("{instruction} {value} to {to}")),
        }
    }

    /// The type of a pointer.
    pub fn pointer(&self, pointee: impl Into<Ty>, space: AddressSpace) -> Ty {
        self.dialect.pointer(pointee, self.machine.family.address_space(space))
    }

    /// Calls an intrinsic, which this also declares.
    pub fn intrinsic(&mut self, name: &str, result: impl Into<Ty>, arguments: &[Typed]) -> Typed {
        self.intrinsic_with(name, result, arguments, "")
    }

    /// Calls an intrinsic whose name is `stem` and then the type of its first argument.
    pub fn overloaded(&mut self, stem: &str, result: impl Into<Ty>, arguments: &[Typed]) -> Typed {
        self.intrinsic(&format!("{stem}.{}", arguments[0].ty.suffix()), result, arguments)
    }

    /// Calls an intrinsic, with `attributes` after the call.
    pub fn intrinsic_with(
        &mut self,
        name: &str,
        result: impl Into<Ty>,
        arguments: &[Typed],
        attributes: &str,
    ) -> Typed {
        let (result, types) = (result.into(), list(types(arguments)));
        let callee = format!("{result} @llvm.{name}");
        self.declare(format!("declare {callee}({types})"));
        let call = format!("call {callee}({}) {attributes}", list(arguments));
        self.value(result, call.trim_end())
    }

    /// Calls a function of the library.
    pub fn call(&mut self, function: &str, result: impl Into<Ty>, arguments: &[Typed]) -> Typed {
        let (convention, ty) = (self.machine.family.convention, result.into());
        let mut call = format!("call {convention}{ty} {}({})", internal(function), list(arguments));
        if let Some(body) = self.unit.rare_paths.get(function) {
            call += &super::variants::attribute(self, body);
        }
        self.value(ty, call)
    }

    /// Each member of a structure, or any other value by itself.
    pub fn members(&mut self, whole: Typed) -> Vec<Typed> {
        let Ty::Structure(types) = &whole.ty else { return vec![whole] };
        let member = |(index, ty)| self.value(ty, format!("extractvalue {whole}, {index}"));
        types.iter().enumerate().map(member).collect()
    }

    /// The structure or array of type `ty` that has these `members`.
    pub fn compose(&mut self, ty: &Ty, members: &[Typed]) -> Typed {
        members.iter().enumerate().fold(Typed::new(ty, "undef"), |whole, (index, member)| {
            self.value(ty, format!("insertvalue {whole}, {member}, {index}"))
        })
    }

    /// What `compute` makes of the `arguments`. Its instructions stand once in the library, in a
    /// function of this `name` that is always inlined.
    pub fn helper(
        &mut self,
        name: &str,
        (arguments, result): (&[Typed], Type),
        compute: impl FnOnce(&mut Writer, &[Typed]) -> Typed,
    ) -> Typed {
        let name = &format!("{name}{}", if self.is_apart { "_apart" } else { "" });
        if self.unit.helpers.0.insert(name.into()) {
            let parameters = numbered(types(arguments));
            let mut writer = Writer { is_apart: self.is_apart, ..Writer::new(self.unit) };
            let value = compute(&mut writer, &parameters);
            let text = writer.finish_internal(name, &parameters, &value, "alwaysinline");
            self.unit.helpers.1 += &text;
        }
        self.call(name, result, arguments)
    }

    /// The vector of so many `lanes`, which are `lane(0)`, `lane(1)` and so on.
    pub fn gather(&mut self, lanes: u32, mut lane: impl FnMut(&mut Self, u32) -> Typed) -> Typed {
        let first = lane(self, 0);
        if lanes == 1 {
            return first;
        }
        let vector = self.only_first(&first, first.ty.clone().times(lanes));
        (1..lanes).fold(vector, |vector, index| {
            let value = lane(self, index);
            self.value(&vector.ty, format!("insertelement {vector}, {value}, i32 {index}"))
        })
    }

    /// A vector of type `ty` with `value` in its first lane, and the others undefined.
    pub fn only_first(&mut self, value: &Typed, ty: Ty) -> Typed {
        self.value(&ty, format!("insertelement {ty} undef, {value}, i32 0"))
    }

    /// The vector of `compute` on each lane of the `values`.
    pub fn lane_wise(
        &mut self,
        values: &[Typed],
        mut compute: impl FnMut(&mut Self, &[Typed]) -> Typed,
    ) -> Typed {
        self.gather(values[0].ty.lanes(), |writer, index| {
            let lanes = writer.lane_of_each(values, index);
            compute(writer, &lanes)
        })
    }

    /// One lane of `value`. A scalar stands for every lane.
    pub fn lane(&mut self, value: &Typed, index: u32) -> Typed {
        let Ty::Vector(_, element) = &value.ty else { return value.clone() };
        self.value(&**element, format!("extractelement {value}, i32 {index}"))
    }

    pub fn lane_of_each(&mut self, values: &[Typed], index: u32) -> Vec<Typed> {
        values.iter().map(|value| self.lane(value, index)).collect()
    }

    /// `value` in each of `lanes` lanes, unless it has that many already.
    pub fn broadcast(&mut self, value: Typed, lanes: u32) -> Typed {
        if value.ty.lanes() == lanes {
            return value;
        }
        let first = self.only_first(&value, value.ty.element().times(lanes));
        self.shuffle(&first, (0..lanes).map(|_| 0))
    }

    /// The given `lanes` of a vector.
    pub fn shuffle(&mut self, vector: &Typed, lanes: impl IntoIterator<Item = u32>) -> Typed {
        self.merge([vector, &Typed::new(&vector.ty, "undef")], &Vec::from_iter(lanes))
    }

    /// The given `lanes` of two vectors, where those of the second follow those of the first.
    pub fn merge(&mut self, [first, second]: [&Typed; 2], lanes: &[u32]) -> Typed {
        let (count, mask) = (lanes.len() as u32, lanes.iter().map(|lane| format!("i32 {lane}")));
        let mask = format!("{} <{}>", Ty::I32.times(count), list(mask));
        let ty = first.ty.element().times(count);
        self.value(ty, format!("shufflevector {first}, {second}, {mask}"))
    }

    /// The whole definition. `signature` runs from the return type to the last parameter.
    pub fn finish(self, linkage: &str, signature: &str, attributes: &str) -> String {
        let prologue: String = self.prologue.iter().map(|line| format!("  {line}\n")).collect();
        let (convention, text) = (self.machine.family.convention, self.lines.concat());
        format!(
            "\ndefine {linkage}{convention}{}{signature} {attributes} #0{} {{\nentry:\n{prologue}{text}}}\n",
            self.extension, self.prefix
        )
    }

    /// That of a function that the library keeps to itself, and that only computes its `result`.
    pub fn finish_internal(
        mut self,
        name: &str,
        parameters: &[Typed],
        result: &Typed,
        inlining: &str,
    ) -> String {
        let signature = format!("{} {}({})", self.ret(result), internal(name), list(parameters));
        let attributes = format!("{inlining} readnone{}", self.dialect.returning());
        self.finish("internal ", &signature, &attributes)
    }
}

/// The symbol of something that the library keeps to itself.
pub fn internal(name: &str) -> String {
    format!("@{}", Module::internal_symbol(name))
}
