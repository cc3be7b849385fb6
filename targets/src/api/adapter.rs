//! Functions whose signatures are not those of a builtin, made from builtins.

use std::rc::Rc;

use gentype::Tier;
use gentype::record::routine::{Arguments, Routine};
use gentype::record::{Formal, Operand};

/// A routine whose `body` gives each lane of its `result`.
pub fn adapter(
    result: Option<Formal>,
    name: impl Into<String>,
    parameters: &[Formal],
    body: impl Fn(Arguments) -> Vec<Operand> + 'static,
) -> Routine {
    Routine { name: name.into(), parameters: parameters.into(), result, body: Rc::new(body) }
}

/// Records the builtin `name` for the type of its first input, and gives its one or two results.
pub fn call(name: &str, inputs: &[Operand]) -> Vec<Operand> {
    call_at(Tier::default(), name, inputs)
}

/// The same, for a tier.
pub fn call_at(tier: Tier, name: &str, inputs: &[Operand]) -> Vec<Operand> {
    let mut declared = builtins::all().filter(|builtin| builtin.name == name);
    let element = inputs[0].ty().scalar;
    let variant = declared.find_map(|one| builtins::in_tier(one, element, tier).variant(element));
    let (result, output) = (variant.expect("an adapter calls what there is").record)(inputs);
    [result].into_iter().chain(output).collect()
}
