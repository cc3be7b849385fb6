//! Counting the instructions that a builtin executes.

use std::ops::Range;

use fastrand::Rng;

use crate::check::device::Simulator;
use crate::check::harness::{BLOCK, Column, Harness};
use crate::{Overload, Result, Scalar};

/// How many instructions of PTX each of `overloads` executes for an element, on average over
/// ordinary inputs. That includes the loop which loads its arguments and stores its results.
pub fn executed(simulator: &Simulator, overloads: Vec<Overload>, seed: u64) -> Result<Vec<f64>> {
    let harness = Harness::new(&simulator.device(), overloads, false)?;
    let count = |(form, overload): (usize, &Overload)| {
        let mut random = Rng::with_seed(seed);
        let column = |(&scalar, range): (&Scalar, Range<f64>)| {
            let value = |_| scalar.encode(range.start + random.f64() * (range.end - range.start));
            Column::new(scalar, (0..32 * BLOCK).map(value))
        };
        let ranges = overload.variant.inputs.iter().zip(overload.builtin.ordinary_ranges());
        let inputs = Vec::from_iter(ranges.map(column));
        simulator.take_log();
        harness.run(form, &inputs)?;
        Ok(simulator.take_log().instructions as f64 / inputs[0].count() as f64)
    };
    harness.overloads().iter().enumerate().map(count).collect()
}
