//! Recording the functions of a module.

use std::collections::HashMap;
use std::rc::Rc;

use gentype::record::routine::{Arguments, Routine};
use gentype::record::{Abilities, Formal, Operand, Recorder, Type};
use gentype::{Ability, Parameter, Scalar, Shape, Tier};

use super::{Body, Module, Profile, Role};
use crate::overload::Overload;

/// A module in the making. Each method that adds a function gives its place among the entries.
pub struct Builder {
    profile: Profile,
    recorder: Recorder,
    entries: Vec<Body>,
    /// Those of builtins, by their names. One serves all the overloads of a type and a width.
    places: HashMap<String, usize>,
}

impl Builder {
    /// An empty one.
    pub fn new(profile: Profile) -> Self {
        Self { profile, recorder: Recorder::default(), entries: Vec::new(), places: HashMap::new() }
    }

    /// The body of `overload` in the profile's tier, which does without the `withheld` abilities. If
    /// its vectors are not legal and it works lane by lane, that is the body of the scalar overload.
    pub fn overload(&mut self, overload: Overload, withheld: &[Ability]) -> usize {
        self.overload_in(self.profile.tier, overload, withheld)
    }

    /// The body of `overload` in another `tier`, for a module that has several.
    pub fn overload_in(&mut self, tier: Tier, overload: Overload, withheld: &[Ability]) -> usize {
        let mut overload = overload.at(tier);
        let ty = Type::new(overload.element(), overload.lanes);
        if overload.builtin.is_lane_wise() && !self.profile.allows(ty) {
            overload = overload.scalar();
        }
        let (name, inputs) = signature(&overload);
        let name =
            if tier == self.profile.tier { name } else { format!("{name}_in_{}", tier.name()) };
        if let Some(&place) = self.places.get(&name) {
            return place;
        }
        let (withheld, can) = (withheld.to_vec(), self.profile.abilities.clone());
        let can = Rc::new(move |ability, ty| !withheld.contains(&ability) && can(ability, ty));
        let (role, lanes) = (Role::Builtin(overload.builtin), overload.result().lanes);
        self.places.insert(name.clone(), self.entries.len());
        self.record((name, role), can, (&inputs, lanes), |inputs| {
            let (result, output) = (overload.variant.record)(inputs);
            [result].into_iter().chain(output).collect()
        })
    }

    /// The body of `routine`, under this `name`.
    pub fn routine(&mut self, routine: &Routine, name: &str) -> usize {
        let lanes = |ty: Type| vec![Type::new(ty.scalar, 1); ty.lanes as usize];
        let types = routine
            .parameters
            .iter()
            .map(|&formal| Self::seen_as(formal).map_or(Vec::new(), lanes));
        let (types, can) = (Vec::from_iter(types), self.profile.abilities.clone());
        self.record((name.into(), Role::Routine), can, (&types.concat(), 1), |mut rest| {
            let take =
                |types: &Vec<_>| rest.split_off(..types.len()).expect("a lane for each type");
            (routine.body)(Arguments(&Vec::from_iter(types.iter().map(take))))
        })
    }

    /// What the body of a routine sees of a parameter.
    pub fn seen_as(formal: Formal) -> Option<Type> {
        match formal {
            Formal::Value(ty) => Some(ty),
            Formal::Size => Some(Type::new(Scalar::ULong, 1)),
            Formal::Enumeration(_) => Some(Type::new(Scalar::UInt, 1)),
            _ => None,
        }
    }

    /// A function of some `parameters` of one width, for a printer's own use.
    pub fn step(
        &mut self,
        name: String,
        parameters: &[Type],
        body: impl FnOnce(&[Operand]) -> Vec<Operand>,
    ) -> usize {
        let can = self.profile.abilities.clone();
        self.record((name, Role::Step), can, (parameters, parameters[0].lanes), body)
    }

    fn record(
        &mut self,
        (name, role): (String, Role),
        abilities: Abilities,
        signature: (&[Type], u32),
        body: impl FnOnce(&[Operand]) -> Vec<Operand>,
    ) -> usize {
        self.entries.push(Body::new(self.recorder.record(name, abilities, signature, body), role));
        self.entries.len() - 1
    }

    /// The module, lowered for the profile.
    pub fn finish(self) -> Module {
        let shared = self.recorder.finish().into_iter().map(|one| Body::new(one, Role::Shared));
        let module =
            Module { entries: self.entries, shared: shared.collect(), ..Module::default() };
        module.lower(&self.profile)
    }
}

/// A name such as `ldexp_float8_int8`, and the parameters: a scalar for all lanes is in each.
fn signature(overload: &Overload) -> (String, Vec<Type>) {
    let spread = |((ty, &scalar), input): ((Type, &Scalar), &Parameter)| match input.shape {
        Shape::Whole | Shape::Table => Type::new(scalar, ty.lanes),
        _ => Type::new(scalar, overload.result().lanes),
    };
    let inputs = overload.inputs().into_iter().zip(overload.variant.inputs);
    let inputs = Vec::from_iter(inputs.zip(overload.builtin.inputs).map(spread));
    let types: String = inputs.chunk_by(Type::eq).map(|run| format!("_{}", run[0])).collect();
    (format!("{}{types}", overload.builtin.name), inputs)
}
