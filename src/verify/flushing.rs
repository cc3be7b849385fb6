//! What flushing subnormals to zero may change.

use super::{Call, Column};
use crate::{Bound, Overload, Scalar};

/// The builtins that work on bits, and so must not flush.
pub const ON_BITS: [&str; 6] = ["copysign", "fabs", "frexp", "ilogb", "logb", "nextafter"];

/// `results`, from a device that flushes the subnormals of `format`, with the native results in
/// place of those that this explains.
///
/// OpenCL lets such a device take a subnormal argument for a zero, and give a zero for a subnormal
/// result. Where an argument or a result is so small that its square is subnormal, a second word may
/// be lost too, and with it one step, or a whole term of a sum. Nothing else may change.
pub fn without_flushing(
    format: Scalar,
    overload: &Overload,
    inputs: &[Column],
    mut results: Vec<Column>,
) -> Vec<Column> {
    let (builtin, flushing) = (overload.builtin, Flushing(format));
    let is_sum = matches!(builtin.bound, Bound::OfTerms | Bound::FusedOrNot | Bound::TenBits)
        || builtin.name == "distance";
    for index in (0..results[0].count()).filter(|_| !ON_BITS.contains(&builtin.name)) {
        let call = Call::at(overload, inputs, index);
        let native = call.natively(overload);
        let arguments = overload.variant.inputs.iter().zip(&call.arguments);
        let mut values = (arguments
            .flat_map(|(&scalar, lanes)| lanes.iter().map(move |&x| (scalar, x))))
        .chain(results.iter().map(|column| column.scalar).zip(native));
        let explains = |reading: Call| {
            let mut pairs = results.iter().zip(reading.natively(overload));
            pairs.all(|(column, right)| {
                flushing.allows(column.scalar, column.get(index), right, &call)
            })
        };
        if values.any(|(scalar, bits)| flushing.is_tiny(scalar, bits))
            && (is_sum || flushing.readings(overload, &call).any(explains))
        {
            for (column, bits) in results.iter_mut().zip(native) {
                let size = column.scalar.bytes();
                column.bytes[index * size..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
            }
        }
    }
    results
}

#[derive(Clone, Copy)]
struct Flushing(Scalar);

impl Flushing {
    fn least_normal(self) -> f64 {
        2.0_f64.powi(self.0.emin() as i32)
    }

    fn is_subnormal(self, scalar: Scalar, bits: u64) -> bool {
        scalar == self.0 && scalar.decode(bits).abs() < self.least_normal()
    }

    fn is_tiny(self, scalar: Scalar, bits: u64) -> bool {
        let size = scalar.decode(bits).abs();
        scalar == self.0 && size != 0.0 && size < self.least_normal().sqrt()
    }

    /// `call`, with the subnormal lanes of each choice of its arguments as zeros.
    fn readings(self, overload: &Overload, call: &Call) -> impl Iterator<Item = Call> {
        (0..1 << call.arguments.len()).map(move |choice: usize| {
            let mut call = call.clone();
            let arguments = call.arguments.iter_mut().zip(overload.variant.inputs).enumerate();
            for (_, (lanes, &scalar)) in arguments.filter(|(index, _)| choice >> index & 1 == 1) {
                let subnormal = lanes.iter_mut().filter(|bits| self.is_subnormal(scalar, **bits));
                subnormal.for_each(|bits| *bits &= 1 << (scalar.bits() - 1));
            }
            call
        })
    }

    /// Whether `found` will do where a reading of `call` natively gives `right`.
    fn allows(self, scalar: Scalar, found: u64, right: u64, call: &Call) -> bool {
        let [value, right_value] = [found, right].map(|bits| scalar.decode(bits));
        let flushed = scalar == self.0;
        scalar.truncate(right).abs_diff(found) <= u64::from(flushed)
            || value.is_nan() && right_value.is_nan()
            || flushed && value == 0.0 && right_value.abs() <= self.least_normal()
            // An argument that was taken for a zero may be handed on as it is.
            || right_value == 0.0 && self.is_subnormal(scalar, found) && call.own().any(|bits| bits == found)
    }
}
