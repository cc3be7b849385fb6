//! Races `map!` with a call of the slices for each builtin, and prints a table.

use std::hint::black_box;
use std::time::Instant;

use oxclc_slice::real::*;
use oxclc_slice::{self as slice, UnequalLengths, map};

const LENGTHS: [usize; 5] = [16, 100, 2000, 100_000, 10_000_000];

/// From two arguments, with room for one temporary.
type Way<T> = fn(&[T], &[T], &mut [T], &mut [T]) -> Result<(), UnequalLengths>;

fn each<T: Real>(result: &mut [T], other: &[T], combine: impl Fn(T, T) -> T) {
    result.iter_mut().zip(other).for_each(|(result, &other)| *result = combine(*result, other));
}

fn gelu<T: Real>(x: T) -> T {
    T::constant(0.5) * x * (T::constant(1.0) + erf(x * T::constant(0.5_f64.sqrt())))
}

/// Each formula, in one pass and in several.
fn formulas<T: Real>() -> [(&'static str, [Way<T>; 2]); 4] {
    let wave: [Way<T>; 2] = [
        |x, y, _, result| map!(|x, y| sin(x) * exp(y), x, y => result),
        |x, y, spare, result| {
            slice::sin(x, result).and(slice::exp(y, spare))?;
            each(result, spare, |a, b| a * b);
            Ok(())
        },
    ];
    let gelu: [Way<T>; 2] = [
        |x, _, _, result| map!(|x| gelu(x), x => result),
        |x, _, _, result| {
            each(result, x, |_, x| x * T::constant(0.5_f64.sqrt()));
            slice::in_place::erf(result);
            each(result, x, |erf, x| T::constant(0.5) * x * (T::constant(1.0) + erf));
            Ok(())
        },
    ];
    let power: [Way<T>; 2] = [
        |x, y, _, result| map!(|x, y| pow(fabs(x), y), x, y => result),
        |x, y, _, result| slice::fabs(x, result).and(slice::in_place::pow(result, y)),
    ];
    let mish: [Way<T>; 2] = [
        |x, _, _, result| map!(|x| x * tanh(log1p(exp(x))), x => result),
        |x, _, _, result| {
            slice::exp(x, result)?;
            slice::in_place::log1p(result);
            slice::in_place::tanh(result);
            each(result, x, |a, x| x * a);
            Ok(())
        },
    ];
    [
        ("`sin(x) * exp(y)`", wave),
        ("GELU, as a generic function", gelu),
        ("`x * tanh(log1p(exp(x)))`", mish),
        ("`pow(fabs(x), y)`", power),
    ]
}

/// The best time of the second way over that of the first, in alternating runs.
fn ratio<T: Real>(ways: [Way<T>; 2], length: usize) -> f64 {
    let column = |step: f64| {
        Vec::from_iter((0..length).map(|at| T::constant((at as f64 * step).fract() * 10.0 - 5.0)))
    };
    let [x, y, mut spare, mut result] = [0.618, 0.414, 0.0, 0.0].map(column);
    let mut best = [f64::MAX; 2];
    for _ in 0..(40_000_000 / length).clamp(5, 100) {
        for (way, best) in ways.iter().zip(&mut best) {
            let start = Instant::now();
            for _ in 0..100_000_usize.div_ceil(length) {
                black_box(way)(&x, &y, &mut spare, &mut result).expect("one length");
            }
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best[1] / best[0]
}

fn rows<T: Real>(ty: &str) {
    for (name, ways) in formulas::<T>() {
        let ratios = LENGTHS.map(|length| format!("{:.2}", ratio(ways, length)));
        println!("| {name} | {ty} | {} |", ratios.join(" | "));
    }
}

fn main() {
    let set = slice::instruction_set();
    println!("# Speed of formulas\n");
    println!(
        "This is the output of `make bench-host`; see [speed](../speed.md) for the machine.\n"
    );
    println!("The speed of `map!` with {set} at each length, where that of separate calls is 1.\n");
    println!("| formula | type | {} |", LENGTHS.map(|length| length.to_string()).join(" | "));
    println!("|---|---|{}", "---|".repeat(LENGTHS.len()));
    rows::<f32>("float");
    rows::<f64>("double");
}
