//! Trying all 2^32 inputs of a builtin, in parts that can be shared out and taken up again.

use std::env;
use std::hash::Hasher;

use rayon::prelude::*;

use super::estimate::{Estimates, estimates};
use super::journal::{Entry, Journal};
use super::{Job, Report, Verifier, double_precision, inputs, largest_error, true_values};
use crate::check::device::Device;
use crate::check::harness::{BLOCK, Call, Column, Harness};
use crate::{AddressSpace, Error, Overload, Result, Scalar};

/// The number of parts. Part `n` has the inputs whose top byte is `n`.
pub const PARTS: u32 = 256;
const PART_SIZE: u32 = 1 << 24;
/// Inputs sent to the device at once: few enough to stay in a cache.
const BATCH: u32 = 1 << 18;
/// How far, relative to a ULP or to a larger error, the stand-in may be from MPFR.
const AGREEMENT: f64 = 1e-3;

/// Whether a job is a math function of one float.
pub fn can_sweep((builtin, variant): Job) -> bool {
    variant.element == Scalar::Float && double_precision::function(builtin.name).is_some()
}

fn call(input: u32) -> Call {
    Call { arguments: vec![vec![input.into()]], position: 0 }
}

impl Verifier {
    /// Runs the `float8` overload of a job on those of `parts` that `journal` lacks. The report
    /// adds to the `sampled` one all that `journal` then has for this code. `progress` is called
    /// for each of `parts`.
    pub fn sweep(
        &self,
        (job, sampled): (Job, Report),
        parts: &[u32],
        journal: &Journal,
        progress: impl Fn() + Sync,
    ) -> Result<Report> {
        let (builtin, mut overloads) = (job.0, self.overloads(job));
        let lanes = if self.device.executor().is_some() { 1 } else { 8 };
        overloads.retain(|o| {
            o.lanes == lanes && o.space.is_none_or(|space| space == AddressSpace::Private)
        });
        let harness = Harness::new(&self.device, overloads, self.own)?;
        let code = match self.own {
            true => own_fingerprint(&self.device, &harness)?,
            false => fingerprint(&self.device, harness.overloads())?,
        };

        let done = journal.entries(&code);
        parts.par_iter().with_max_len(1).try_for_each(|&part| {
            if !done.contains_key(&part) {
                let (error, input) = sweep_part(&harness, part)?;
                journal.add(Entry::new(builtin.name, &code, part, error, input))?;
            }
            progress();
            Ok::<_, Error>(())
        })?;

        let done = journal.entries(&code);
        let worst = done.values().max_by(|a, b| a.error().total_cmp(&b.error()));
        let mut report = match worst.filter(|worst| worst.error() >= sampled.error) {
            Some(worst) => self.report(&harness.overloads()[0], worst.error(), &call(worst.input)),
            None => sampled.clone(),
        };
        report.count = done.len() as u64 * u64::from(PART_SIZE);
        report.exhaustive = done.len() == PARTS as usize;
        report.passed &= sampled.passed;
        Ok(Report { overloads: sampled.overloads, differs: sampled.differs, ..report })
    }
}

/// Tells one device, and our code as it is written for that device, from all others.
fn fingerprint(device: &Device, overloads: &[Overload]) -> Result<String> {
    if let Some(executor) = device.executor() {
        return Ok(hash(format!("{device} {}", executor.file().print(overloads, &[])).as_bytes()));
    }
    if let Some(text) = device.joined(&crate::check::harness::function("apply", overloads))? {
        return Ok(hash(format!("{device} {text}").as_bytes()));
    }
    let toolchain = device.toolchain()?;
    let (llvm, ir) = (toolchain.machine().llvm(), toolchain.ir(overloads));
    Ok(hash(format!("{device} {llvm} {ir}").as_bytes()))
}

/// A device's own code cannot be read. So that is known by its results, and by the folder of its runtime.
fn own_fingerprint(device: &Device, harness: &Harness) -> Result<String> {
    let overload = &harness.overloads()[0];
    let results = harness.run(0, &inputs(overload.builtin, overload.variant, 4000))?;
    let runtime = env::var_os("OCL_ICD_VENDORS");
    let name = format!("{device} {runtime:?} {overload}");
    Ok(hash(&[name.as_bytes(), &results[0].bytes].concat()))
}

fn hash(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// The largest error, as MPFR measures it, and its input.
fn sweep_part(harness: &Harness, part: u32) -> Result<(f64, u32)> {
    let overload = &harness.overloads()[0];
    let (builtin, scalar) = (overload.builtin, overload.variant.inputs[0]);
    let function =
        double_precision::function(builtin.name).ok_or(Error::NoReference(builtin.name))?;
    let mut worst = (0.0, part * PART_SIZE);
    for first in (0..PART_SIZE).step_by(BATCH as usize).map(|offset| part * PART_SIZE + offset) {
        // The inputs that fill up the last block are not looked at.
        let inputs =
            (0..BATCH.next_multiple_of(BLOCK as u32)).map(|offset| first.wrapping_add(offset));
        let bytes = inputs.map(u32::to_le_bytes).collect::<Vec<_>>().into_flattened();
        let results = harness.run(0, &[Column { scalar, bytes }])?;
        let measure = |input: u32| {
            let found = results.iter().map(|column| column.get((input - first) as usize));
            Ok::<_, Error>(largest_error(&true_values(overload, &call(input))?, found))
        };

        let Estimates { worst: estimated, mut suspects } =
            estimates(builtin, function, first, BATCH, &results);
        if let Some((estimate, input)) = estimated.filter(|&(estimate, _)| estimate > worst.0) {
            let error = measure(input)?;
            suspects.push(input);
            // An estimate that is too large, as it can be at a power of two, could hide a true error.
            if estimate > error + AGREEMENT * error.max(1.0) {
                suspects = (0..BATCH).map(|offset| first + offset).collect();
            }
        }
        for input in suspects {
            let error = measure(input)?;
            worst = if error > worst.0 { (error, input) } else { worst };
            if error.is_infinite() {
                return Ok(worst);
            }
        }
    }
    Ok(worst)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A `sqrt` that is wrong, if at all, only on a target that has the capability.
    macro_rules! sqrt_with_fault {
        ($module:ident, $faulty:literal) => {
            mod $module {
                use gentype::{Ability, Float, gentype};

                gentype! {
                    /// The square root.
                    fn sqrt(x: gentype) -> gentype for float {}
                }

                fn sqrt<F: Float>(x: F) -> F {
                    if $faulty && F::can(Ability::Estimates) { x } else { x.sqrt() }
                }
            }
        };
    }
    sqrt_with_fault!(right, false);
    sqrt_with_fault!(wrong_on_gpus, true);

    #[test]
    fn a_change_for_one_target_changes_the_fingerprint_there() {
        assert_eq!(right::native::sqrt(4.0_f32), wrong_on_gpus::native::sqrt(4.0_f32));
        let gpu = Device::preparing("unused".into());
        let [right, again, wrong] = [right::BUILTINS, right::BUILTINS, wrong_on_gpus::BUILTINS]
            .map(|builtins| fingerprint(&gpu, &Overload::of(&builtins[0])).unwrap());
        assert!(right == again && right != wrong);
    }
}
