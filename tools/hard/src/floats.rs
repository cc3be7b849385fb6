//! Every float for which a double that is within 1 ULP of the result may round to the wrong float.
//!
//! That is a property of the function, so the lists outlast any change of the precise tier.

use rayon::prelude::*;
use rug::float::Round;

use crate::mpfr::truth;

const HEADER: &str = "\
//! Written by `make hard-cases`: for each function, the bits of every float whose result a double
//! within 1 ULP may round wrongly, and the bits of the right one.

#![expect(non_upper_case_globals)]

";

/// The floats that are tried at once.
const RUN: u32 = 2048;

type OnSlice = fn(&mut [f64]);

macro_rules! on_slices {
    ($($name:ident)+) => { [$((stringify!($name), slice::in_place::$name as OnSlice)),+] };
}

/// The source of the lists.
pub fn lists() -> String {
    let functions = on_slices!(
        acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi erf erfc exp exp10
        exp2 expm1 lgamma log log10 log1p log2 rsqrt sin sinh sinpi tan tanh tanpi tgamma
    );
    let list = |(name, function): (&str, OnSlice)| {
        let runs = (0..=u32::MAX / RUN).into_par_iter();
        let pairs: Vec<_> = runs.flat_map_iter(|run| in_run(name, function, run * RUN)).collect();
        format!("pub const {name}: &[(u32, u32)] = &[{}];\n", pairs.join(", "))
    };
    HEADER.to_owned() + &functions.map(list).concat()
}

fn in_run(name: &str, function: OnSlice, first: u32) -> Vec<String> {
    let mut results: [f64; RUN as usize] =
        std::array::from_fn(|at| f32::from_bits(first + at as u32).into());
    function(&mut results);
    // Any other double that is as good is at most two steps away.
    let is_close = |y: &f64| {
        let [low, high] = [-4.0, 4.0].map(|steps| (y.abs() * (1.0 + steps * f64::EPSILON)) as f32);
        low < high
    };
    if !results.iter().fold(false, |any, y| any | is_close(y)) {
        return Vec::new();
    }
    let pair = |(input, _)| {
        let truth = truth(name, &[f32::from_bits(input).into()]);
        let right = truth.to_f32();
        let may_err =
            [Round::Down, Round::Up].iter().any(|&to| truth.to_f64_round(to) as f32 != right);
        may_err.then(|| format!("(0x{input:08x}, 0x{:08x})", right.to_bits()))
    };
    (first..=u32::MAX).zip(results).filter(|(_, y)| is_close(y)).filter_map(pair).collect()
}
