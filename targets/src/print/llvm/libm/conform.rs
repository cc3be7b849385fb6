//! A scalar function as C has it: with `errno`, the exception flags and the rounding mode.
//!
//! In its [`Direct`] region it is just the builtin. Elsewhere a careful function runs that in the
//! default environment, restores the caller's, and raises what the result stands for by a division.

use gentype::record::Type;
use gentype::{Ability, Scalar};

use super::{Prototype, SELDOM, Ty, Typed, Writer, attributes};
use crate::api::libm::{Direct, Environment, Function, Kind, Step};
use crate::module::Body;

impl<'a> Writer<'_, 'a> {
    /// Writes the function of this prototype and symbol, and gives the text of any that it calls.
    pub(super) fn conforming(
        &mut self,
        function: &Function,
        body: &'a Body,
        (prototype, symbol): (&Prototype, &str),
    ) -> String {
        let (direct, parameters) = (self.direct(function), prototype.parameters());
        if matches!(direct, Direct::Never) {
            self.carefully(function, body, &parameters);
            return String::new();
        }
        let inputs = &parameters[..function.overload.builtin.inputs.len()];
        let admits = self.step(Step::Admits, function);
        if let Some(admits) = admits {
            let is_inside = self.run(admits, inputs).remove(0);
            self.go_on_if(&is_inside);
        }
        if direct.needs_nearest() {
            let is_nearest = self.rounds_to_nearest();
            self.go_on_if(&is_nearest);
        }
        self.rounds_silently = function.declaration.kind == Kind::Integer { signals: false };
        let results = match self.step(Step::Direct, function) {
            Some(own) => self.run(own, inputs),
            None => self.c_results(function, body, &parameters),
        };
        self.hand_over(function, &parameters, results);
        if admits.is_none() {
            return String::new();
        }

        let careful = format!("{symbol}.careful");
        self.start_block("careful");
        self.pass_on(prototype, &careful);
        let mut writer = Writer::new(self.unit);
        writer.carefully(function, body, &parameters);
        let attributes = format!("noinline {}", attributes(function));
        writer.finish("internal ", &prototype.with(&careful, &parameters), &attributes)
    }

    fn step(&self, step: Step, function: &Function) -> Option<&'a Body> {
        let name = step.of(function);
        let mut steps = self.unit.library.module.entries.iter();
        steps.find(|body| body.function.name == name).filter(|body| !body.results().is_empty())
    }

    /// Its region on this machine. What stands in for a missing instruction may raise anything.
    fn direct(&self, function: &Function) -> Direct {
        let rounds = self.machine.can(Ability::Rounding, Type::new(Scalar::Double, 1));
        match function.declaration.direct {
            direct if matches!(direct, Direct::Bits) || rounds && self.machine.has_fma() => direct,
            _ => Direct::Never,
        }
    }

    fn environment(&self) -> &'static Environment {
        &self.machine.platform().environment
    }

    fn go_on_if(&mut self, condition: &Typed) {
        let (fails, next) =
            (self.value(Ty::I1, format!("xor {condition}, true")), self.label("direct"));
        self.line(format!("br {fails}, label %careful, label %{next}{SELDOM}"));
        self.start_block(&next);
    }

    /// Only that mode takes a quarter and three quarters of a ULP different ways. Two sums are several
    /// times as fast as reading the mode.
    fn rounds_to_nearest(&mut self) -> Typed {
        let ty = Type::new(Scalar::Float, 1);
        let constant = |value: f64| Typed::constant(ty, ty.scalar.encode(value));
        let one = self.pinned(&constant(1.0));
        let [low, high] = [0.25, 0.75]
            .map(|share| self.binary("fadd", &one, &constant(share * f64::from(f32::EPSILON))));
        self.compare("fcmp one", &low, &high.name)
    }

    /// `value`, which the optimizer then neither knows nor moves across a change of the environment.
    fn pinned(&mut self, value: &Typed) -> Typed {
        let register =
            if matches!(value.ty, Ty::Int(_)) { 'r' } else { self.environment().register };
        let call = format!(r#"call {} asm sideeffect "", "={register},0"({value})"#, value.ty);
        self.value(&value.ty, call)
    }

    fn carefully(&mut self, function: &Function, body: &'a Body, parameters: &[Typed]) {
        let Environment { default: [cleared, set], mode, .. } = *self.environment();
        let word = |bits: u64| Typed::new(Ty::I64, (bits as i64).to_string());
        let saved = self.read_environment();
        let default = self.binary("and", &saved, &word(!cleared));
        let default = self.binary("or", &default, &word(set));
        self.write_environment(&default);

        let inputs = &parameters[..function.overload.builtin.inputs.len()];
        let mut given = Vec::from_iter(inputs.iter().map(|input| self.pinned(input)));
        let results = self.c_results(function, body, &given);
        let mode = self.binary("lshr", &saved, &word(mode.0));
        let mode = self.binary("and", &mode, &word(3));
        given.push(self.cast("trunc", mode, Ty::I32));
        given.extend(results);
        let report = self.step(Step::Report, function).expect("each function has one");
        let all = self.run(report, &given);
        let all = Vec::from_iter(all.iter().map(|value| self.pinned(value)));
        let [value, above, below, replaces, errno, others @ ..] = &all[..] else { unreachable!() };

        self.write_environment(&saved);
        self.set_errno(errno);
        let above = self.pinned(above);
        let quotient = self.binary("fdiv", &above, below);
        let (quotient, mut value) = (self.pinned(&quotient), value.clone());
        if quotient.ty == value.ty {
            let replaces = self.compare("icmp ne", replaces, 0);
            value = self.select(&replaces, &quotient, &value);
        }
        self.hand_over(function, parameters, [&[value], others].concat());
    }

    /// Unless `number` is 0.
    fn set_errno(&mut self, number: &Typed) {
        let pointer = self.dialect.pointer(Ty::I32, 0);
        self.declare(format!("declare {pointer} @__errno_location() nounwind"));
        let has_failed = self.compare("icmp ne", number, 0);
        self.line(format!("br {has_failed}, label %errno, label %raise{SELDOM}"));
        self.start_block("errno");
        let place = self.value(&pointer, format!("call {pointer} @__errno_location()"));
        self.line(format!("store {number}, {place}"));
        self.line("br label %raise");
        self.start_block("raise");
    }
}
