//! The text of one function, and the instructions that every part of the printer needs.
//!
//! Results are numbered as they come. Bitcode keeps every name, which would be a third of a
//! library's size.

use std::collections::{BTreeSet, HashMap};

use gentype::record::{AddressSpace, Formal, Operand, Type};

use super::syntax::{Typed, aggregate, list, type_name};
use super::{Dialect, Unit};
use crate::machine::Machine;
use crate::module::{Body, Module};

pub struct Writer<'u, 'a> {
    pub machine: &'a Machine,
    pub dialect: Dialect,
    pub(super) unit: &'u mut Unit<'a>,
    /// The body being written, and the value of each of its variables so far.
    pub(super) body: Option<&'a Body>,
    pub(super) values: HashMap<u32, Typed>,
    /// Whether this function stays a call, so that no constant of a kernel reaches it.
    pub(super) is_apart: bool,
    /// Whether rounding to an integer must not raise the inexact exception.
    pub(super) rounds_silently: bool,
    /// The label of the block being written.
    pub block: String,
    /// A routine's parameters.
    pub(super) parameters: Vec<(Formal, Typed)>,
    /// Instructions with named results that must come first.
    pub prologue: BTreeSet<String>,
    /// The data that goes before its code, after a space.
    pub(super) prefix: String,
    /// Whether it involves other work-items.
    pub(super) convergent: bool,
    pub(super) lines: Vec<String>,
    results: u32,
    labels: u32,
}

impl<'u, 'a> Writer<'u, 'a> {
    pub(super) fn new(unit: &'u mut Unit<'a>) -> Self {
        let (body, values, is_apart, parameters, prologue, convergent, lines, results, labels) =
            Default::default();
        let (machine, dialect, block) = (&unit.library.machine, unit.dialect, "entry".into());
        Self {
            machine,
            dialect,
            unit,
            body,
            values,
            is_apart,
            rounds_silently: false,
            block,
            parameters,
            prologue,
            prefix: String::new(),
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
        self.lines.push(format!("  {}\n", instruction.as_ref()));
    }

    /// An instruction with a result of type `ty`, which may be `void`.
    pub fn value(&mut self, ty: impl Into<String>, instruction: impl AsRef<str>) -> Typed {
        let ty = ty.into();
        if ty == "void" {
            self.line(instruction);
            return Typed::new(ty, "");
        }
        let name = format!("%{}", self.results);
        self.results += 1;
        self.lines.push(format!("  {name} = {}\n", instruction.as_ref()));
        Typed::new(ty, name)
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

    /// `set` where `mask` is, and else `clear`.
    pub fn select(&mut self, mask: &Typed, set: &Typed, clear: &Typed) -> Typed {
        self.value(&set.ty, format!("select {mask}, {set}, {clear}"))
    }

    /// A cast instruction, unless the value has the type already.
    pub fn cast(&mut self, instruction: &str, value: Typed, to: &str) -> Typed {
        match value.ty == to {
            true => value,
            false => self.value(to, format!("{instruction} {value} to {to}")),
        }
    }

    /// The same, to a recorded type.
    pub fn cast_to(&mut self, instruction: &str, value: Typed, to: Type) -> Typed {
        self.cast(instruction, value, &type_name(to))
    }

    /// The type of a pointer.
    pub fn pointer(&self, pointee: &str, space: AddressSpace) -> String {
        self.dialect.pointer(pointee, self.machine.family.address_space(space))
    }

    /// Calls an intrinsic, which this also declares.
    pub fn intrinsic(&mut self, name: &str, result: &str, arguments: &[Typed]) -> Typed {
        self.intrinsic_with(name, result, arguments, "")
    }

    /// The same, with `attributes` after the call.
    pub fn intrinsic_with(
        &mut self,
        name: &str,
        result: &str,
        arguments: &[Typed],
        attributes: &str,
    ) -> Typed {
        let types = list(arguments.iter().map(|argument| &argument.ty));
        self.declare(format!("declare {result} @llvm.{name}({types})"));
        let call = format!("call {result} @llvm.{name}({}) {attributes}", list(arguments));
        self.value(result, call.trim_end())
    }

    /// Calls a function of the library, and gives each of its results.
    pub fn call(&mut self, function: &str, results: &[Type], arguments: &[Typed]) -> Vec<Typed> {
        let (convention, ty) = (self.machine.family.convention, aggregate(results));
        let mut call = format!("call {convention}{ty} {}({})", internal(function), list(arguments));
        if let Some(body) = self.unit.rare_paths.get(function) {
            call += &super::variants::attribute(self, body);
        }
        let returned = self.value(ty, call);
        self.parts(returned, results)
    }

    /// Each of the `results` that a function has `returned`.
    pub(super) fn parts(&mut self, returned: Typed, results: &[Type]) -> Vec<Typed> {
        if results.len() == 1 {
            return vec![returned];
        }
        let part =
            |(index, &ty)| self.value(type_name(ty), format!("extractvalue {returned}, {index}"));
        results.iter().enumerate().map(part).collect()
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
            let named = |(index, value): (_, &Typed)| Typed::new(&value.ty, format!("%x{index}"));
            let parameters: Vec<_> = arguments.iter().enumerate().map(named).collect();
            let mut writer = Writer { is_apart: self.is_apart, ..Writer::new(self.unit) };
            let value = compute(&mut writer, &parameters);
            let text = writer.finish_internal(name, &parameters, &value, "alwaysinline");
            self.unit.helpers.1 += &text;
        }
        self.call(name, &[result], arguments).remove(0)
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

    /// The vector of `compute` on each lane of the `values`, which are of type `ty`. Its elements
    /// are of type `to`.
    pub fn lane_wise(
        &mut self,
        (values, ty): (&[Typed], Type),
        to: gentype::Scalar,
        mut compute: impl FnMut(&mut Self, &[Typed]) -> Typed,
    ) -> Typed {
        self.gather(Type::new(to, ty.lanes), |writer, index| {
            let lanes: Vec<_> = values.iter().map(|value| writer.lane(value, ty, index)).collect();
            compute(writer, &lanes)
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
    pub(super) fn finish(self, linkage: &str, signature: &str, attributes: &str) -> String {
        let prologue: String = self.prologue.iter().map(|line| format!("  {line}\n")).collect();
        let (convention, text) = (self.machine.family.convention, self.lines.concat());
        format!(
            "\ndefine {linkage}{convention}{signature} {attributes} #0{} {{\nentry:\n{prologue}{text}}}\n",
            self.prefix
        )
    }

    /// That of a function that the library keeps to itself, and that only computes its `result`.
    pub(super) fn finish_internal(
        mut self,
        name: &str,
        parameters: &[Typed],
        result: &Typed,
        inlining: &str,
    ) -> String {
        self.line(format!("ret {result}"));
        let signature = format!("{} {}({})", result.ty, internal(name), list(parameters));
        let attributes = format!("{inlining} readnone{}", self.dialect.returning());
        self.finish("internal ", &signature, &attributes)
    }
}

/// The symbol of something that the library keeps to itself.
pub fn internal(name: &str) -> String {
    format!("@{}", Module::internal_symbol(name))
}
