//! Measuring the compiled library on a device, against MPFR.

mod hard;
mod inputs;
mod journal;
mod reference;
mod screen;
mod sweep;
mod truth;

use rayon::prelude::*;
use serde::Serialize;

pub use inputs::inputs;
pub use journal::Journal;
pub use sweep::{PARTS, can_sweep};
use truth::Truth;

use crate::device::Device;
use crate::eval::literal;
use crate::harness::{self, Column, Harness};
use crate::{Bound, Builtin, Error, Overload, Result, Scalar};

/// How accurate one builtin is for one element type.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The builtin's name.
    pub builtin: &'static str,
    /// The element type's name.
    #[serde(rename = "type")]
    pub element: &'static str,
    /// The largest error in ULP; infinite for a wrong NaN, sign of zero or integer.
    pub error: f64,
    /// The arguments that give it, as literals.
    pub input: Vec<String>,
    /// Our bound in ULP.
    pub bound: f64,
    /// OpenCL's limit in ULP; infinite if it has none.
    pub opencl: f64,
    /// How many inputs were tried.
    pub count: u64,
    /// Whether those are all that there are.
    pub exhaustive: bool,
    /// A call whose bits differ from the native instance's, if ours were tested and there is one.
    pub differs: Option<String>,
    /// Whether the bits agree and the error is within our bound, or a device's own within OpenCL's.
    pub passed: bool,
}

/// Measures builtins on one device.
#[derive(Clone, Debug)]
pub struct Verifier {
    /// Where they run.
    pub device: Device,
    /// Whether to measure the device's own builtins instead of ours.
    pub own: bool,
    /// How many random inputs to add to the chosen ones.
    pub samples: usize,
}

impl Verifier {
    /// Whether the device can run builtins for `element`.
    pub fn covers(&self, element: Scalar) -> bool {
        use crate::device::Supplier;
        self.device
            .computes(element, if self.own { Supplier::Device } else { Supplier::Oxclc(&[]) })
    }

    /// Runs every overload for `element` on the same [`inputs`].
    pub fn sample(&self, builtin: &'static Builtin, element: Scalar) -> Result<Report> {
        let inputs = inputs(builtin, element, self.samples);
        let harness = Harness::new(&self.device, harness::overloads(builtin, element), self.own)?;
        let rows = (0..inputs[0].count()).into_par_iter();
        let truths: Vec<_> = rows
            .map(|index| truths(builtin, element, &row(&inputs, index)))
            .collect::<Result<_>>()?;
        let native = (!self.own && builtin.bound.is_reproducible())
            .then(|| harness::natively(builtin, element, &inputs));

        let (mut worst, mut differs) = ((0.0, 0), None);
        for (form, overload) in harness.overloads().iter().enumerate() {
            let results = harness.run(form, &inputs)?;
            for (index, truths) in truths.iter().enumerate() {
                let error = largest_error(truths, results.iter().map(|column| column.get(index)));
                worst = if error > worst.0 { (error, index) } else { worst };
            }
            let difference =
                |native: &Vec<_>| first_difference(overload, &inputs, &results, native);
            differs = differs.or_else(|| native.as_ref().and_then(difference));
        }

        let mut report = self.report(builtin, element, worst.0, &row(&inputs, worst.1));
        report.count = truths.len() as u64;
        report.exhaustive = inputs::are_exhaustive(builtin, element);
        report.passed &= differs.is_none();
        Ok(Report { differs, ..report })
    }

    fn report(&self, builtin: &Builtin, element: Scalar, error: f64, input: &[u64]) -> Report {
        let opencl = builtin.opencl_limit(element).unwrap_or(f64::INFINITY);
        Report {
            builtin: builtin.name,
            element: element.name(),
            error,
            input: literals(builtin, element, input),
            bound: builtin.bound.ulp(element),
            opencl,
            count: 0,
            exhaustive: false,
            differs: None,
            passed: if self.own { error <= opencl } else { builtin.bound.admits(element, error) },
        }
    }
}

/// The largest error in ULP of `results`, which `builtin` gave for `inputs` wherever it ran.
pub fn error(
    builtin: &Builtin,
    element: Scalar,
    inputs: &[Column],
    results: &[Column],
) -> Result<f64> {
    (0..inputs[0].count()).try_fold(0.0, |worst: f64, index| {
        let truths = truths(builtin, element, &row(inputs, index))?;
        Ok(worst.max(largest_error(&truths, row(results, index).into_iter())))
    })
}

/// Describes the first input for which `results` and `native` differ, NaN payloads aside.
pub fn first_difference(
    overload: &Overload,
    inputs: &[Column],
    results: &[Column],
    native: &[Column],
) -> Option<String> {
    results.iter().zip(native).find_map(|(found, expected)| {
        let (scalar, nan) = (found.scalar, |bits| found.scalar.decode(bits).is_nan());
        let pairs = (0..found.count()).map(|index| (index, found.get(index), expected.get(index)));
        let (index, found, expected) =
            { pairs }.find(|&(_, a, b)| a != b && !(nan(a) && nan(b)))?;
        let input = literals(overload.builtin, overload.element(), &row(inputs, index)).join(", ");
        let (found, expected) = (literal(scalar, found), literal(scalar, expected));
        Some(format!("`{overload}` of ({input}) gives {found}, and natively {expected}"))
    })
}

fn row(columns: &[Column], index: usize) -> Vec<u64> {
    columns.iter().map(|column| column.get(index)).collect()
}

fn literals(builtin: &Builtin, element: Scalar, input: &[u64]) -> Vec<String> {
    builtin.input_types(element).zip(input).map(|(scalar, &bits)| literal(scalar, bits)).collect()
}

/// The true result, and what should go through the pointer.
fn truths(builtin: &Builtin, element: Scalar, input: &[u64]) -> Result<Vec<Truth>> {
    let arguments: Vec<_> =
        builtin.input_types(element).zip(input).map(|(ty, &x)| ty.decode(x)).collect();
    let values = reference::exact(builtin.name, element, &arguments);
    let values = values.ok_or(Error::NoReference(builtin.name))?;
    let least = reference::least_scale(builtin.name, arguments[0]);
    let mut truths: Vec<_> = builtin
        .result_types(element)
        .zip(values)
        .map(|(ty, value)| Truth::new(ty, value, least))
        .collect();
    if let (Bound::FusedOrNot, &[a, b, c]) = (builtin.bound, &arguments[..]) {
        truths[0].alternative = Some(reference::unfused(element, [a, b, c]));
    }
    Ok(truths)
}

fn largest_error(truths: &[Truth], results: impl Iterator<Item = u64>) -> f64 {
    truths.iter().zip(results).map(|(truth, bits)| truth.error(bits)).fold(0.0, f64::max)
}
