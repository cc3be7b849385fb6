//! Searching for larger errors around the worst samples.
//!
//! An algorithm's error is noise under a smooth envelope. One sample says little of the envelope,
//! but the worst of many gather where it is highest, and their spread says how far to step.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::inputs::{are_exhaustive, columns, make_affordable};
use crate::check::harness::{BLOCK, Column};
use crate::{Bound, Overload, Result, Scalar};

/// How many places are searched at once.
const PEAKS: usize = 48;

/// The arguments of a call, and its error.
type Find = (Vec<u64>, f64);

/// Whether the error of `overload` is a matter of degree, with inputs left to try.
pub fn is_worthwhile(&Overload { builtin, variant, .. }: &Overload) -> bool {
    let rounds = !matches!(builtin.bound, Bound::Exact | Bound::FusedOrNot);
    rounds && builtin.is_lane_wise() && !are_exhaustive(builtin, variant)
}

/// The worst inputs that so many `rounds` of [`BLOCK`] more lead to, from `samples` with these
/// `errors`. `measure` gives the errors of other inputs.
pub fn climb(
    overload: &Overload,
    (samples, errors): (&[Column], Vec<f64>),
    (rounds, seed): (usize, u64),
    measure: impl Fn(&[Column]) -> Result<Vec<f64>>,
) -> Result<Vec<Column>> {
    let (types, mut random) = (overload.variant.inputs, Rng::with_seed(seed));
    let row = |index| samples.iter().map(|column| column.get(index)).collect();
    let mut peaks = highest(types, (0..errors.len()).map(row).zip(errors), true);
    for round in 0..rounds {
        let neighbour = |_| {
            // The higher a peak, the more often it is tried.
            let last = random.usize(..peaks.len());
            let [from, other] = [random.usize(..=last), last].map(|index| &peaks[index].0[..]);
            let mut row = step(types, from, other, &mut random);
            make_affordable(overload.builtin.name, &mut row);
            row
        };
        let rows: Vec<_> = (0..BLOCK).map(neighbour).collect();
        let errors = measure(&columns(types, &rows))?;
        let finds = peaks.into_iter().chain(rows.into_iter().zip(errors));
        peaks = highest(types, finds, round < rounds / 3);
    }
    Ok(columns(types, &Vec::from_iter(peaks.into_iter().map(|(row, _)| row))))
}

/// The worst finds, in order. While they are kept `apart`, each eighth of a binade has at most one.
fn highest(types: &[Scalar], finds: impl Iterator<Item = Find>, apart: bool) -> Vec<Find> {
    let coarsely = |(scalar, &bits): (&Scalar, &u64)| {
        if apart && scalar.is_float() { bits >> (scalar.digits() - 4) } else { bits }
    };
    let mut places = BTreeMap::<Vec<u64>, Find>::new();
    for (row, error) in finds {
        let place = places.entry(types.iter().zip(&row).map(coarsely).collect()).or_default();
        if error >= place.1 {
            *place = (row, error);
        }
    }
    let mut peaks: Vec<_> = places.into_values().collect();
    peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
    peaks.truncate(PEAKS);
    peaks
}

/// Moves one argument or all: an integer by up to 2, and a float by up to a binade, or mostly by up
/// to its distance from the `other` find.
fn step(types: &[Scalar], row: &[u64], other: &[u64], random: &mut Rng) -> Vec<u64> {
    let only = random.bool().then(|| random.usize(..row.len()));
    let moved = |(index, (&scalar, &bits)): (usize, (&Scalar, &u64))| {
        let distance = match () {
            () if only.is_some_and(|only| only != index) => 0,
            () if scalar.is_float() => {
                let shortest = random.i64(1..scalar.digits());
                let reach = match bits.abs_diff(other[index]) {
                    gap if gap > 0 && gap >> scalar.digits() == 0 && random.u32(..4) > 0 => {
                        gap as i64
                    }
                    _ => 1 << random.i64(shortest..scalar.digits()),
                };
                random.i64(-reach..=reach)
            }
            () => random.i64(-2..=2),
        };
        scalar.truncate(bits.wrapping_add_signed(distance))
    };
    types.iter().zip(row).enumerate().map(moved).collect()
}
