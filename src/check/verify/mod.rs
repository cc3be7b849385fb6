//! Measuring the compiled library on a device, against MPFR.

mod climb;
mod count;
mod double_precision;
mod estimate;
mod flushing;
mod inputs;
mod journal;
#[doc(hidden)]
pub mod kernels;
mod reference;
#[doc(hidden)]
pub mod runtime;
mod sweep;
#[doc(hidden)]
pub mod timing;
mod true_value;

use rayon::prelude::*;
use serde::Serialize;

#[doc(hidden)]
pub use count::executed;
#[doc(hidden)]
pub use flushing::ON_BITS;
#[doc(hidden)]
pub use inputs::inputs;
#[doc(hidden)]
pub use journal::Journal;
use reference::true_values;
#[doc(hidden)]
pub use sweep::{PARTS, can_sweep};
use true_value::TrueValue;

use crate::check::device::Device;
use crate::check::eval::Number;
use crate::check::harness::{self, BLOCK, Call, Column, Harness};
use crate::{AddressSpace, Builtin, Overload, Result, Variant};

/// About so many overloads are built as one program, whose fixed cost they share.
const BATCH: usize = 96;

/// A builtin, and one of its element types.
pub type Job = (&'static Builtin, &'static Variant);

/// How accurate one builtin is for one element type.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// The builtin's name.
    pub builtin: String,
    /// The element type's name; empty for a routine.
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
    /// How many overloads were run.
    pub overloads: usize,
    /// How many inputs each was given.
    pub count: u64,
    /// Whether those are all that there are.
    pub exhaustive: bool,
    /// A call whose bits differ from the native instance's, if ours were tested and there is one.
    pub differs: Option<String>,
    /// Whether the bits agree and the error is within our bound, or a device's own within OpenCL's.
    pub passed: bool,
}

impl Report {
    /// That of a routine that has been right so far in `count` work-items.
    #[doc(hidden)]
    pub fn exact(name: &str, count: usize) -> Self {
        let (builtin, count) = (name.into(), count as u64);
        Self { builtin, count, bound: 0.5, opencl: 0.5, passed: true, ..Self::default() }
    }
}

/// How [`Verifier::search`] chooses inputs. The default has the chosen and the random ones alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Search {
    seed: u64,
    climb: usize,
}

impl Search {
    /// Other random inputs than those of seed 0.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// About so many more `inputs`, near the worst so far, for each inexact, lane-wise builtin.
    pub fn with_climb(self, inputs: usize) -> Self {
        Self { climb: inputs, ..self }
    }
}

/// Measures builtins on one device.
#[derive(Clone, Debug)]
pub struct Verifier {
    /// Where they run.
    pub device: Device,
    /// Whether to measure the device's own builtins instead of ours.
    pub own: bool,
    /// Whether to hold them to our bounds and bits, as opposed to OpenCL's limits.
    pub strict: bool,
    /// How many random inputs to add to the chosen ones.
    pub samples: usize,
}

impl Verifier {
    /// What keeps the device from running some overloads of a job, if anything does.
    #[doc(hidden)]
    pub fn lacks(&self, (builtin, variant): Job) -> Option<&'static str> {
        let overloads = Overload::of_variant(builtin, variant);
        overloads.iter().find_map(|overload| self.device.lacks(overload, self.own))
    }

    /// Those that it can run.
    #[doc(hidden)]
    pub fn overloads(&self, (builtin, variant): Job) -> Vec<Overload> {
        let mut overloads = Overload::of_variant(builtin, variant);
        overloads.retain(|overload| self.device.lacks(overload, self.own).is_none());
        // Devices compile source as OpenCL C 1.2.
        let is_source = self.own || self.device.is_via_source() && !self.device.is_gpu();
        overloads.retain(|overload| !is_source || overload.space != Some(AddressSpace::Generic));
        overloads.retain(|overload| self.device.executor().is_none() || overload.is_plain());
        overloads
    }

    /// `jobs`, in the groups that are best given to [`sample`](Self::sample). A device's own
    /// builtins go one at a time, since it may lack any.
    #[doc(hidden)]
    pub fn batches<'a>(&self, jobs: &'a [Job]) -> Vec<&'a [Job]> {
        let mut size = 0;
        let together = |&before: &Job, next: &Job| {
            size += self.overloads(before).len();
            // Some drivers take very long over a large source.
            let is_alone = self.own || self.device.is_via_source();
            let together = if is_alone { before.0.name == next.0.name } else { size < BATCH };
            size *= usize::from(together);
            together
        };
        jobs.chunk_by(together).collect()
    }

    /// Runs all the overloads of each job on the same inputs.
    pub fn sample(&self, jobs: &[Job]) -> Result<Vec<Report>> {
        self.search(jobs, Search::default())
    }

    /// Does so with the inputs of any seed, and goes on to climb from the worst of them.
    pub fn search(&self, jobs: &[Job], search: Search) -> Result<Vec<Report>> {
        let overloads = jobs.iter().flat_map(|&job| self.overloads(job)).collect();
        let harness = Harness::new(&self.device, overloads, self.own)?;
        let mut first = 0;
        let measure = |&job: &Job| {
            let forms = first..first + self.overloads(job).len();
            first = forms.end;
            self.search_one(&harness, &forms.collect::<Vec<_>>(), search)
        };
        jobs.iter().map(measure).collect()
    }

    /// `forms` are the numbers of one job's overloads. The first climbs, and all get its finds.
    fn search_one(&self, harness: &Harness, forms: &[usize], search: Search) -> Result<Report> {
        let first = &harness.overloads()[forms[0]];
        let samples = inputs::seeded(first.builtin, first.variant, self.samples, search.seed);
        let (sampled, sample_errors) = self.measure(harness, forms, &samples)?;
        let rounds = search.climb.div_ceil(BLOCK);
        if rounds == 0 || !climb::is_worthwhile(first) {
            return Ok(sampled);
        }

        let measure = |inputs: &[Column]| {
            Ok(errors(&all_true_values(first, inputs)?, &self.run(harness, forms[0], inputs)?))
        };
        let finds = climb::climb(first, (&samples, sample_errors), (rounds, search.seed), measure)?;
        let (climbed, _) = self.measure(harness, forms, &finds)?;
        let count = sampled.count + (rounds * BLOCK) as u64;
        let passed = sampled.passed && climbed.passed;
        let differs = sampled.differs.clone().or(climbed.differs.clone());
        let worse = if climbed.error > sampled.error { climbed } else { sampled };
        Ok(Report { count, passed, differs, ..worse })
    }

    /// The report on `inputs`, and the error of the first of `forms` for each.
    fn measure(
        &self,
        harness: &Harness,
        forms: &[usize],
        inputs: &[Column],
    ) -> Result<(Report, Vec<f64>)> {
        let overloads = harness.overloads();
        let Overload { builtin, variant, .. } = overloads[forms[0]];
        let (mut worst, mut differs, mut first_errors) = ((0.0, forms[0], 0), None, None);

        for alike in forms.chunk_by(|&a, &b| harness::agree(&overloads[a], &overloads[b])) {
            let first = &overloads[alike[0]];
            let true_values = all_true_values(first, inputs)?;
            let native = (self.strict && builtin.bound.is_reproducible())
                .then(|| harness::natively(first, inputs));
            let mut previous = Vec::new();
            for &form in alike {
                let results = self.run(harness, form, inputs)?;
                if results != previous {
                    let errors = errors(&true_values, &results);
                    for (index, &error) in errors.iter().enumerate() {
                        worst = if error > worst.0 { (error, form, index) } else { worst };
                    }
                    first_errors.get_or_insert(errors);
                    let difference = |native: &Vec<_>| {
                        first_difference(&overloads[form], inputs, &results, native)
                    };
                    differs = differs.or_else(|| native.as_ref().and_then(difference));
                    previous = results;
                }
            }
        }

        let (error, overload) = (worst.0, &overloads[worst.1]);
        let mut report = self.report(overload, error, &Call::at(overload, inputs, worst.2));
        (report.overloads, report.count) = (forms.len(), inputs[0].count() as u64);
        report.exhaustive = inputs::are_exhaustive(builtin, variant);
        report.passed &= differs.is_none();
        Ok((Report { differs, ..report }, first_errors.unwrap_or_default()))
    }

    /// The results of a form, but for what flushing may do to them.
    fn run(&self, harness: &Harness, form: usize, inputs: &[Column]) -> Result<Vec<Column>> {
        let (overload, results) = (&harness.overloads()[form], harness.run(form, inputs)?);
        match self.device.flushes() || self.own && !self.device.has_subnormals() {
            true => self.without_flushing(overload, inputs, results),
            false => Ok(results),
        }
    }

    /// Whether `builtin` gives the hardware's estimates as they are.
    fn is_unbounded(&self, builtin: &Builtin) -> bool {
        self.device.is_gpu() && builtin.name.starts_with("native_")
    }

    /// Whether an `error` in ULP passes.
    fn admits(&self, overload: &Overload, error: f64) -> bool {
        let (builtin, element) = (overload.builtin, overload.element());
        match self.strict && !self.is_unbounded(builtin) {
            true => builtin.admits(element, error),
            false => error <= builtin.opencl_limit(element),
        }
    }

    fn report(&self, overload: &Overload, error: f64, call: &Call) -> Report {
        let (builtin, element) = (overload.builtin, overload.element());
        let opencl = builtin.opencl_limit(element);
        Report {
            builtin: builtin.name.into(),
            element: element.name(),
            error,
            input: literals(overload, call),
            bound: if self.is_unbounded(builtin) { opencl } else { builtin.limit(element) },
            opencl,
            overloads: 0,
            count: 0,
            exhaustive: false,
            differs: None,
            passed: self.admits(overload, error),
        }
    }
}

/// The largest error in ULP of `results`, which `overload` gave for `inputs` wherever it ran.
#[doc(hidden)]
pub fn error(overload: &Overload, inputs: &[Column], results: &[Column]) -> Result<f64> {
    Ok(errors(&all_true_values(overload, inputs)?, results).into_iter().fold(0.0, f64::max))
}

/// Describes the first input for which `results` and `native` differ, NaN payloads aside.
#[doc(hidden)]
pub fn first_difference(
    overload: &Overload,
    inputs: &[Column],
    results: &[Column],
    native: &[Column],
) -> Option<String> {
    results.iter().zip(native).filter(|(a, b)| a != b).find_map(|(found, expected)| {
        let (scalar, nan) = (found.scalar, |bits| found.scalar.decode(bits).is_nan());
        let pairs = (0..found.count()).map(|index| (index, found.get(index), expected.get(index)));
        let (index, found, expected) =
            { pairs }.find(|&(_, a, b)| a != b && !(nan(a) && nan(b)))?;
        let input = literals(overload, &Call::at(overload, inputs, index)).join(", ");
        let [found, expected] = [found, expected].map(|bits| Number { scalar, lanes: vec![bits] });
        Some(format!("`{overload}` of ({input}) gives {found}, and natively {expected}"))
    })
}

fn literals(overload: &Overload, call: &Call) -> Vec<String> {
    let arguments = overload.variant.inputs.iter().zip(call.arguments.clone());
    arguments.map(|(&scalar, lanes)| Number { scalar, lanes }.to_string()).collect()
}

fn all_true_values(overload: &Overload, inputs: &[Column]) -> Result<Vec<Vec<TrueValue>>> {
    let indices = (0..inputs[0].count()).into_par_iter();
    indices.map(|index| true_values(overload, &Call::at(overload, inputs, index))).collect()
}

/// The error of each row of `results`.
fn errors(true_values: &[Vec<TrueValue>], results: &[Column]) -> Vec<f64> {
    let error = |(index, true_values): (usize, &Vec<_>)| {
        largest_error(true_values, results.iter().map(|column| column.get(index)))
    };
    true_values.iter().enumerate().map(error).collect()
}

fn largest_error(true_values: &[TrueValue], results: impl Iterator<Item = u64>) -> f64 {
    true_values.iter().zip(results).map(|(truth, bits)| truth.error(bits)).fold(0.0, f64::max)
}
