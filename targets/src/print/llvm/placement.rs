//! Where the code of each body goes.

use gentype::Frequency;

use super::Unit;
use crate::api::Names;
use crate::module::{Body, Role};

/// A body of up to so many statements is repeated in each export. Every function of a library costs
/// time whenever that is linked.
const SHORT: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Into each export that runs it.
    InExports,
    /// Into a function that must be inlined, as for a loop around it to be vectorized.
    Inlined,
    /// Into a function that is worth inlining.
    Hinted,
    /// Into a function that stays a call.
    Apart,
    /// The same, for the rare path of an [`Inlined`](Self::Inlined) body. It has vector variants.
    RarePath,
}

impl Unit<'_> {
    pub(super) fn placement(&self, body: &Body) -> Placement {
        let (machine, size) = (&self.library.machine, body.function.body.statements.len());
        let names = &machine.api.interface().names;
        let is_short = size <= if machine.compact { 1 } else { SHORT };
        // Kernels count on a vendor's library for its GPU being inlined.
        let stands_in = machine.family.is_gpu() && matches!(names, Names::Listed(_));
        match body.role {
            Role::RarePath => Placement::RarePath,
            Role::Routine | Role::Step => Placement::InExports,
            Role::Builtin(_) if matches!(names, Names::C) => Placement::InExports,
            Role::Builtin(builtin) if is_short && !machine.is_by_lane(builtin) => {
                Placement::InExports
            }
            _ if body.function.frequency == Frequency::Cold || machine.compact => Placement::Apart,
            _ if stands_in || machine.vectorizes() && body.is_scalar() => Placement::Inlined,
            _ => Placement::Hinted,
        }
    }
}
