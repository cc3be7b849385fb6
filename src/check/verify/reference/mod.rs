//! What each builtin means, in terms of wide integers and of MPFR.
//!
//! These are kept apart from the builtins, so that an oracle shares no code with what it judges.

mod conversion;
mod discrete;
mod extra;
mod geometry;
mod intrinsic;
mod math;
mod media;

pub use math::{least_scale, precise_name};

use super::true_value::TrueValue;
use crate::check::harness::Call;
use crate::{Error, Overload, Result};

/// The true result, and what should go through the pointer. What OpenCL leaves open is left out.
pub fn true_values(overload: &Overload, call: &Call) -> Result<Vec<TrueValue>> {
    let references = [
        media::true_values,
        extra::true_values,
        intrinsic::true_values,
        conversion::true_values,
        discrete::true_values,
        geometry::true_values,
        math::true_values,
    ];
    let true_values = references.into_iter().find_map(|reference| reference(overload, call));
    true_values.ok_or(Error::NoReference(overload.builtin.name))
}

/// The value of each lane of each argument; exact, but for 64-bit integers.
fn decode(overload: &Overload, call: &Call) -> Vec<Vec<f64>> {
    let arguments = overload.variant.inputs.iter().zip(&call.arguments);
    arguments.map(|(scalar, lanes)| lanes.iter().map(|&x| scalar.decode(x)).collect()).collect()
}
