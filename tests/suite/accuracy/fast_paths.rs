//! What the exact tier rests on: each fast path is well within the bound that it claims, and seldom
//! in doubt. `OXCLC_SAMPLES=1000000` tries more arguments, and `--nocapture` shows the figures.

use builtins::exact::{Unrounded, toward_and_away};
use gentype::{Builtin, Native, Scalar, Val, Value};
use rayon::prelude::*;
use rug::Float;
use rug::float::Round;

use super::mpfr::{arguments, functions, ordinary_arguments, rounded, truth};

/// The share of its bound that an error may reach. Most floats can all be tried, and a double's
/// roundings seldom go one way.
fn margin(format: Scalar) -> f64 {
    if format == Scalar::Float { 0.8 } else { 0.5 }
}

fn samples(builtin: &Builtin) -> usize {
    let usual = std::env::var("OXCLC_SAMPLES").map_or(8000, |count| count.parse().unwrap());
    // MPFR takes its time over these.
    usual / if ["erfc", "lgamma", "tgamma"].contains(&builtin.name) { 2 } else { 1 }
}

fn each_function(check: impl Fn(&'static Builtin, Scalar) -> Option<String> + Sync) {
    let formats = |builtin| [Scalar::Float, Scalar::Double].map(|format| (builtin, format));
    let jobs = Vec::from_iter(functions().into_iter().flat_map(formats));
    let faults: Vec<_> = jobs.par_iter().filter_map(|&(one, format)| check(one, format)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// The roots of floats have none: each of their cases is tried instead.
fn has_rounding_test(builtin: &Builtin, format: Scalar) -> bool {
    format == Scalar::Double || !["cbrt", "rsqrt"].contains(&builtin.name)
}

/// The middle of the fast path's interval, and half its width.
fn interval(name: &str, format: Scalar, x: &[f64]) -> Option<[Float; 2]> {
    let x = Vec::from_iter(x.iter().map(|&x| Val::<Native, f64>::from(x)));
    let of = if format == Scalar::Float { Unrounded::of_floats } else { Unrounded::of_doubles };
    let Unrounded { hi, ends, factor, power, is_usual } = of(name, &x).unwrap();
    let real = |x: Val<Native, f64>| Float::with_val(300, f64::from_bits(x.raw()));
    let [low, high] =
        [ends.0, ends.1].map(|lo| ((real(hi) + real(lo)) * real(factor)) << power.raw() as i32);
    (is_usual.raw() != 0).then(|| [(low.clone() + &high) / 2_u32, (high - low).abs() / 2_u32])
}

#[test]
fn each_error_is_well_within_its_bound() {
    each_function(|builtin, format| {
        has_rounding_test(builtin, format).then_some(())?;
        let (name, mut random) = (builtin.name, fastrand::Rng::with_seed(1));
        let (mut worst, mut tried) = ((0.0, Vec::new()), 0);
        for _ in 0..samples(builtin) {
            let x = arguments(builtin, format, &mut random);
            let Some([middle, bound]) = interval(name, format, &x) else { continue };
            let truth = truth(name, &x);
            // Out of range, and where a function is its tiny argument, only the rounded result counts.
            let [lowest, highest] = [format.emin() + 3 * format.digits(), format.emax() + 2];
            if truth
                .get_exp()
                .is_none_or(|exponent| !(lowest..highest).contains(&i64::from(exponent)))
            {
                let [right, found] = [&truth, &middle].map(|y| rounded(y, format, Round::Nearest));
                let ends = [middle.clone() - &bound, middle.clone() + &bound];
                let is_certain =
                    ends.iter().all(|end| rounded(end, format, Round::Nearest) == found);
                assert!(right == found || !is_certain, "{name} of {x:?} is {right}, not {found}");
                continue;
            }
            let share =
                if middle == truth { 0.0 } else { ((middle - truth).abs() / bound).to_f64() };
            (worst, tried) = (if share > worst.0 { (share, x) } else { worst }, tried + 1);
        }
        let report =
            format!("{name} of {format:?} errs by {:.3} of its bound at {:?}", worst.0, worst.1);
        println!("{report}");
        (worst.0 > margin(format) || tried < samples(builtin) / 5)
            .then_some(format!("{report}, in {tried}"))
    });
}

/// A bound that is too loose is as right, but slow.
#[test]
fn ordinary_arguments_are_seldom_in_doubt() {
    each_function(|builtin, format| {
        has_rounding_test(builtin, format).then_some(())?;
        let (mut random, mut sum) = (fastrand::Rng::with_seed(1), 0.0);
        for _ in 0..1000 {
            let x = ordinary_arguments(builtin, format, &mut random);
            // The chance that the interval holds a midpoint.
            sum += interval(builtin.name, format, &x).map_or(1.0, |[middle, bound]| {
                (bound << (format.digits() as i32 + 1 - middle.get_exp().unwrap_or(0))).to_f64()
            });
        }
        let report =
            format!("{} of {format:?} is in doubt once in {:.0}", builtin.name, 1000.0 / sum);
        println!("{report}");
        (1000.0 / sum < if format == Scalar::Float { 200.0 } else { 8000.0 }).then_some(report)
    });
}

pub fn toward_and_away_from_zero(name: &str, format: Scalar, x: &[f64], nearest: f64) -> [f64; 2] {
    fn of<F: gentype::Float<Instance = Native>>(name: &str, x: &[f64], nearest: f64) -> [f64; 2] {
        let x = Vec::from_iter(x.iter().map(|&x| F::from(x)));
        let (toward, away) = toward_and_away(name, &x, nearest.into()).unwrap();
        [toward, away].map(|y| F::TYPE.decode(y.raw()))
    }
    match format {
        Scalar::Float => of::<Val<Native, f32>>(name, x, nearest),
        _ => of::<Val<Native, f64>>(name, x, nearest),
    }
}

#[test]
fn each_result_is_rounded_in_both_directions() {
    each_function(|builtin, format| {
        let (name, mut random) = (builtin.name, fastrand::Rng::with_seed(2));
        // C's library has neither.
        let count = if name == "pown" || name == "rootn" { 0 } else { samples(builtin) / 4 };
        (0..count).find_map(|_| {
            let x = arguments(builtin, format, &mut random);
            let truth = truth(name, &x);
            let nearest = rounded(&truth, format, Round::Nearest);
            let is_in_range = truth.get_exp().is_some_and(|n| i64::from(n) <= format.emax() + 1);
            let is_plain = is_in_range && nearest != 0.0 && (name != "powr" || x[0] > 0.0);
            let right = [Round::Zero, Round::AwayZero].map(|to| rounded(&truth, format, to));
            let found = toward_and_away_from_zero(name, format, &x, nearest);
            (is_plain && found != right)
                .then(|| format!("{name} of the {format:?} {x:?} is {right:?}, not {found:?}"))
        })
    });
}
