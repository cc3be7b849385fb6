//! What flushing subnormal floats to zero may change.

use super::{Verifier, largest_error, true_values};
use crate::check::harness::{Call, Column};
use crate::{Bound, Overload, Result, Scalar};

/// Our builtins that work on bits, and so must not flush.
pub const ON_BITS: [&str; 6] = ["copysign", "fabs", "frexp", "ilogb", "logb", "nextafter"];

/// The format that is flushed.
#[derive(Clone, Copy)]
struct Flushed(Scalar);

impl Verifier {
    /// `results`, from a device that flushes, with the native results in place of those that this
    /// explains.
    ///
    /// OpenCL lets such a device take a subnormal argument for a zero, and give a zero for a
    /// subnormal result. Where an argument or a result is so small that its square is subnormal, a
    /// second word may be lost too, and with it one step. A sum may lose its subnormal terms, and
    /// must otherwise be within its bound. Nothing else may change.
    pub fn without_flushing(
        &self,
        overload: &Overload,
        inputs: &[Column],
        mut results: Vec<Column>,
    ) -> Result<Vec<Column>> {
        if self.strict && ON_BITS.contains(&overload.builtin.name) {
            return Ok(results);
        }
        // Only a shader flushes doubles.
        let executor = self.device.executor().filter(|one| one.flushes(overload.element()));
        let flushed = Flushed(executor.map_or(Scalar::Float, |_| overload.element()));
        for index in 0..results[0].count() {
            let call = Call::at(overload, inputs, index);
            let native = call.natively(overload);
            let found = Vec::from_iter(results.iter().map(|one| (one.scalar, one.get(index))));
            let pairs = || found.iter().copied().zip(native);
            let is_native = pairs().all(|((scalar, bits), right)| bits == scalar.truncate(right));
            let arguments = overload.variant.inputs.iter().zip(&call.arguments);
            let mut values = (arguments
                .flat_map(|(&scalar, lanes)| lanes.iter().map(move |&x| (scalar, x))))
            .chain(pairs().map(|((scalar, _), right)| (scalar, right)));
            if !is_native
                && values.any(|x| flushed.is_tiny(x))
                && self.explains(flushed, overload, &call, &found)?
            {
                for (column, bits) in results.iter_mut().zip(native) {
                    let size = column.scalar.bytes();
                    let place = &mut column.bytes[index * size..][..size];
                    place.copy_from_slice(&bits.to_le_bytes()[..size]);
                }
            }
        }
        Ok(results)
    }

    /// Whether some reading of `call` may give `found`.
    fn explains(
        &self,
        flushed: Flushed,
        overload: &Overload,
        call: &Call,
        found: &[(Scalar, u64)],
    ) -> Result<bool> {
        let builtin = overload.builtin;
        // A step from the native result is too little for these.
        let goes_by_bound = !self.strict
            || matches!(builtin.bound, Bound::OfTerms | Bound::FusedOrNot | Bound::TenBits)
            || builtin.name == "distance";
        for reading in flushed.readings(overload, call, !self.strict) {
            let pairs = || found.iter().copied().zip(reading.natively(overload));
            if pairs().all(|(found, right)| flushed.is_within_a_step(found, right, call)) {
                return Ok(true);
            }
            if goes_by_bound {
                let lost = flushed.most_lost(overload, &reading);
                let restored = pairs().map(|(found, right)| flushed.restored(found, right, lost));
                let error = largest_error(&true_values(overload, &reading)?, restored);
                if self.admits(overload, error) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Flushed {
    fn least_normal(self) -> f64 {
        self.0.decode(1 << (self.0.digits() - 1))
    }

    fn sign(self) -> u64 {
        1 << (self.0.bits() - 1)
    }

    fn is_subnormal(self, scalar: Scalar, bits: u64) -> bool {
        scalar == self.0
            && bits & !self.sign() != 0
            && scalar.decode(bits).abs() < self.least_normal()
    }

    fn is_tiny(self, (scalar, bits): (Scalar, u64)) -> bool {
        let size = scalar.decode(bits).abs();
        scalar == self.0 && size != 0.0 && size < self.least_normal().sqrt()
    }

    /// `call`, with each choice of its subnormal arguments as zeros. OpenCL leaves their signs open, so
    /// they may be `unsigned`.
    fn readings(self, overload: &Overload, call: &Call, unsigned: bool) -> Vec<Call> {
        let mut readings = vec![call.clone()];
        for (index, (&scalar, lanes)) in
            overload.variant.inputs.iter().zip(&call.arguments).enumerate()
        {
            let small =
                Vec::from_iter((0..lanes.len()).filter(|&at| self.is_subnormal(scalar, lanes[at])));
            // Each coordinate of a point is a choice of its own. A wider vector would have too many.
            for together in small.chunks(if lanes.len() <= 4 { 1 } else { lanes.len() }) {
                for reading in readings.clone() {
                    readings.extend([self.sign()].into_iter().chain(unsigned.then_some(0)).map(
                        |kept| {
                            let mut reading = reading.clone();
                            together.iter().for_each(|&at| reading.arguments[index][at] &= kept);
                            reading
                        },
                    ));
                }
            }
        }
        readings
    }

    /// Whether `found` will do where a reading of `call` natively gives `right`.
    fn is_within_a_step(self, (scalar, found): (Scalar, u64), right: u64, call: &Call) -> bool {
        let [value, right_value] = [found, right].map(|bits| scalar.decode(bits));
        let flushed = scalar == self.0;
        scalar.truncate(right).abs_diff(found) <= u64::from(flushed)
        || value.is_nan() && right_value.is_nan()
        || flushed && value == 0.0 && right_value.abs() <= self.least_normal()
        // An argument that was taken for a zero may be handed on as it is.
        || right_value == 0.0 && self.is_subnormal(scalar, found) && call.own().any(|bits| bits == found)
    }

    /// How far the result can move if each intermediate value that is subnormal becomes zero.
    fn most_lost(self, overload: &Overload, call: &Call) -> f64 {
        let lanes = |index: usize| call.arguments[index].iter().map(|&bits| self.0.decode(bits));
        let first = |index| lanes(index).next().unwrap_or_default();
        let result = self.0.decode(call.natively(overload)[0]);
        let terms = call.arguments[0].len() as f64;
        let factor = match overload.builtin.name {
            // A device's own `nextafter` steps over the subnormals.
            "nextafter" => f64::from(first(0).abs() <= self.least_normal()),
            "mad" | "mix" | "cross" => 2.0,
            "dot" | "distance" => terms,
            // The cubic's slope is at most 1.5, and both differences of its quotient may be lost.
            "smoothstep" => 1.0 + 3.0 / (first(1) - first(0)).abs(),
            // The terms are those of the squared length.
            "fast_length" | "fast_distance" if result > 0.0 => terms / result,
            "fast_normalize" => 1.0 + terms * result.abs() / lanes(0).map(|x| x * x).sum::<f64>(),
            _ => 0.0,
        };
        self.least_normal() * factor.max(0.0)
    }

    /// `found`, moved towards `right` by what may have been `lost`. A zero may stand for any subnormal.
    fn restored(self, (scalar, found): (Scalar, u64), right: u64, lost: f64) -> u64 {
        let [value, right_value] = [found, right].map(|bits| scalar.decode(bits));
        if scalar != self.0 || !value.is_finite() || !right_value.is_finite() {
            return found;
        }
        let lost = if value == 0.0 { lost.max(self.least_normal()) } else { lost };
        scalar.encode(right_value.clamp(value - lost, value + lost))
    }
}
