//! Doubles whose results are very close to a double, or to the middle of two.
//!
//! Over a window of consecutive doubles a function is a cubic, so three sums of fixed-point numbers
//! take its place within a ULP from one argument to the next.

use gentype::{Builtin, Scalar};
use rayon::prelude::*;
use rug::Float;

use crate::mpfr::{functions, ordinary_arguments, truth};

const WINDOWS: u64 = 512;
const WINDOW: u64 = 1 << 22;
/// So many of each kind are kept for a function.
const KEPT: usize = 3;

/// A line for each case: its function, how many bits tell its result from the edge, and its arguments.
pub fn table() -> String {
    let lines = |builtin: &Builtin| {
        let windows = (0..WINDOWS).into_par_iter().filter_map(|seed| in_window(builtin, seed));
        let mut found: Vec<_> = windows.collect();
        found.sort_by(|a, b| b.bits.total_cmp(&a.bits));
        let of_kind = |kind| found.iter().filter(move |case| case.is_midpoint == kind).take(KEPT);
        let line = |case: &Case| {
            let arguments = String::from_iter(case.arguments.iter().map(|x| format!("\t{x:?}")));
            format!("{}\t{:.0}{arguments}\n", builtin.name, case.bits)
        };
        String::from_iter(of_kind(true).chain(of_kind(false)).map(line))
    };
    "function\tbits\targuments\n".to_owned()
        + &String::from_iter(functions().into_iter().map(lines))
}

struct Case {
    arguments: Vec<f64>,
    bits: f64,
    is_midpoint: bool,
}

/// The hardest in a window of ordinary arguments, unless its result is exact.
fn in_window(builtin: &Builtin, seed: u64) -> Option<Case> {
    let first = ordinary_arguments(builtin, Scalar::Double, &mut fastrand::Rng::with_seed(seed));
    let at = |step: u64| [&[f64::from_bits(first[0].to_bits() + step)], &first[1..]].concat();
    let last_place = truth(builtin.name, &first).get_exp()? - 54;
    // In halves of a ULP.
    let value = |step| Float::with_val(256, truth(builtin.name, &at(step))) >> last_place;

    let fraction = |y: Float| (y << 128_u32).to_integer().map(|whole| whole.to_u128_wrapping());
    let mut sums =
        [fraction(value(0))?, fraction(value(1))?, fraction(value(2))?, fraction(value(3))?];
    for order in 1..4 {
        (order..4).rev().for_each(|at| sums[at] = sums[at].wrapping_sub(sums[at - 1]));
    }
    let mut best = (u64::MAX, 0);
    for step in 0..WINDOW {
        let distance = ((sums[0] >> 64) as i64).unsigned_abs();
        if distance < best.0 {
            best = (distance, step);
        }
        (0..3).for_each(|at| sums[at] = sums[at].wrapping_add(sums[at + 1]));
    }
    let (y, edge) = (value(best.1), value(best.1).round());
    let (bits, is_midpoint) =
        (54.0 - (y - &edge).abs().log2().to_f64(), edge.to_integer()?.is_odd());
    bits.is_finite().then(|| Case { arguments: at(best.1), bits, is_midpoint })
}
