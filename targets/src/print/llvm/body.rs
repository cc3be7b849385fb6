//! The statements of a body.

use gentype::Frequency;
use gentype::record::{Block, Operand, Statement, Type, Variable};

use super::placement::Placement;
use super::syntax::Typed;
use super::ty::Ty;
use super::writer::Writer;
use crate::module::Body;

/// The weights of a branch that is seldom taken.
pub const SELDOM: &str = r#", !prof !{!"branch_weights", i32 1, i32 2000}"#;

impl<'a> Writer<'_, 'a> {
    /// `body` as an internal function of this `name`.
    pub(super) fn function(mut self, name: &str, body: &'a Body) -> String {
        let placement = self.unit.placement(body);
        self.is_apart = matches!(placement, Placement::Apart | Placement::RarePath);
        let named = |one: &Variable| Typed::new(one.ty, format!("%v{}", one.id));
        let parameters: Vec<_> = body.function.parameters.iter().map(named).collect();
        let inlining = match placement {
            Placement::Inlined => "alwaysinline",
            Placement::Hinted => "inlinehint",
            _ => "noinline",
        };
        let ty = Ty::aggregate(body.results());
        let compute = |writer: &mut Self, arguments: &[Typed]| {
            let results = writer.in_place(body, arguments);
            if let [only] = &results[..] { only.clone() } else { writer.compose(&ty, &results) }
        };
        let types = body.function.parameters.iter().map(|one| one.ty);
        if self.goes_through_memory(types.chain(body.results())) {
            return self.function_through_memory((name, inlining), (&parameters, &ty), compute);
        }
        let returned = compute(&mut self, &parameters);
        self.finish_internal(name, &parameters, &returned, inlining)
    }

    /// Calls such a function, whose parameters and `results` have these types.
    fn call_body(
        &mut self,
        name: &str,
        (types, results): (Vec<Type>, &[Type]),
        arguments: &[Typed],
    ) -> Vec<Typed> {
        let ty = Ty::aggregate(results.iter().copied());
        let returned = match self.goes_through_memory(types.iter().chain(results).copied()) {
            true => self.call_through_memory(name, arguments, &ty),
            false => self.call(name, ty, arguments),
        };
        self.members(returned)
    }

    /// The results of `body` for these arguments, from its statements here or from a call.
    pub(super) fn run(&mut self, body: &'a Body, arguments: &[Typed]) -> Vec<Typed> {
        match self.unit.placement(body) {
            Placement::InExports => self.in_place(body, arguments),
            _ => {
                let types = body.function.parameters.iter().map(|one| one.ty).collect();
                self.call_body(&body.function.name, (types, &body.results()), arguments)
            }
        }
    }

    fn in_place(&mut self, body: &'a Body, arguments: &[Typed]) -> Vec<Typed> {
        self.body = Some(body);
        self.define(&body.function.parameters, arguments.to_vec());
        self.statements(&body.function.body)
    }

    fn define(&mut self, variables: &[Variable], values: impl IntoIterator<Item = Typed>) {
        let rearranges = self.machine.may_be_relaxed() || self.machine.relaxed;
        for (variable, mut value) in variables.iter().zip(values) {
            let is_at_risk = |body: &Body| {
                body.sealed.contains(&variable.id)
                    && (rearranges || !body.unfusable.contains(&variable.id))
            };
            if self.body.is_some_and(is_at_risk) {
                value = self.seal(value, variable.ty);
            }
            self.values.insert(variable.id, value);
        }
    }

    fn statements(&mut self, block: &Block) -> Vec<Typed> {
        for statement in &block.statements {
            let (result, value) = match statement {
                Statement::Apply { result, op, operands } => {
                    (*result, self.operation(*op, operands, result.ty))
                }
                Statement::Position { result } => {
                    let Type { scalar, lanes } = result.ty;
                    (*result, self.gather(lanes, |_, lane| Typed::new(scalar, lane.to_string())))
                }
                Statement::Pick { result, argument, index } => {
                    (*result, self.pick(*argument, *index))
                }
                Statement::Lookup { result, rows, index, column } => {
                    (*result, self.lookup(rows, *index, *column))
                }
                Statement::Effect { result, effect } => {
                    let value = self.effect(*effect, result.map(|result| result.ty));
                    self.define(result.as_slice(), value);
                    continue;
                }
                Statement::Call { results, function, arguments } => {
                    let types: Vec<_> = results.iter().map(|result| result.ty).collect();
                    let passed = arguments.iter().map(|one| one.ty()).collect();
                    let values =
                        self.call_body(function, (passed, &types), &self.operands(arguments));
                    self.define(results, values);
                    continue;
                }
                Statement::IfAny { results, mask, frequency, taken, otherwise } => {
                    let values = self.if_any((*mask, *frequency), taken, otherwise);
                    self.define(results, values);
                    continue;
                }
                Statement::Repeat { carried, initial, body } => {
                    self.repeat(carried, initial, body);
                    continue;
                }
            };
            self.define(&[result], [value]);
        }
        self.operands(&block.results)
    }

    fn if_any(
        &mut self,
        (mask, frequency): (Operand, Frequency),
        taken: &Block,
        otherwise: &[Operand],
    ) -> Vec<Typed> {
        let any = self.any(&self.operand(mask));
        let (before, rare) = (self.block.clone(), self.label("if"));
        let merge = format!("{rare}.end");
        let weights = if frequency == Frequency::Cold { SELDOM } else { "" };
        self.line(format!("br {any}, label %{rare}, label %{merge}{weights}"));
        self.start_block(&rare);
        let values = self.statements(taken);
        let after = self.block.clone();
        self.line(format!("br label %{merge}"));
        self.start_block(&merge);
        let pairs = values.into_iter().zip(self.operands(otherwise));
        pairs
            .map(|(value, other)| self.value(&value.ty, phi([(&value, &after), (&other, &before)])))
            .collect()
    }

    fn repeat(&mut self, carried: &[Variable], initial: &[Operand], body: &Block) {
        let (before, head) = (self.block.clone(), self.label("loop"));
        self.line(format!("br label %{head}"));
        self.start_block(&head);
        // These lines end with values that are not known until the body is written.
        let (first, initial) = (self.lines.len(), self.operands(initial));
        let current: Vec<_> = initial.iter().map(|value| self.value(&value.ty, "")).collect();
        self.define(carried, current.clone());

        let next = self.statements(body);
        // SPIR-V wants a block of its own to lead back.
        self.line(format!("br label %{head}.test"));
        self.start_block(&format!("{head}.test"));
        let again = self.any(&next[carried.len()]);
        for (index, value) in current.iter().enumerate() {
            let choice = phi([(&initial[index], &before), (&next[index], &self.block)]);
            self.lines[first + index] = format!("  {} = {choice}\n", value.name);
        }
        self.line(format!("br {again}, label %{head}, label %{head}.end"));
        self.start_block(&format!("{head}.end"));
    }
}

fn phi(incoming: [(&Typed, &String); 2]) -> String {
    let [first, second] = incoming.map(|(value, block)| format!("[ {}, %{block} ]", value.name));
    format!("phi {} {first}, {second}", incoming[0].0.ty)
}
