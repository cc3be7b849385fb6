//! Inputs that are hard for a function however it is computed, and that chance would not find.

use std::f64::consts::LN_2;

use fastrand::Rng;
use rug::Float;
use rug::float::Constant;

use super::inputs::{in_binades, roughly};
use super::reference::precise_name;
use crate::Scalar;

/// About `count` rows of arguments for the builtin `name`.
pub fn inputs(name: &str, element: Scalar, count: usize, random: &mut Rng) -> Vec<Vec<u64>> {
    let row: fn(Scalar, &mut Rng) -> Vec<u64> = match precise_name(name) {
        "sin" | "cos" | "sincos" | "tan" => {
            return near_right_angles(element).map(|x| vec![x]).collect();
        }
        "atan2" | "atan2pi" | "divide" | "fdim" | "hypot" => comparable_pair,
        "fma" => cancelling_sum,
        "fmod" | "remainder" | "remquo" => near_multiple,
        "ldexp" => subnormal_scaling,
        "pow" | "powr" => extreme_power,
        "pown" => |element, random| {
            let row = extreme_power(element, random);
            vec![row[0], Scalar::Int.encode(element.decode(row[1]))]
        },
        _ => return Vec::new(),
    };
    (0..count).map(|_| row(element, random)).collect()
}

/// For each exponent `e`, the numbers `m 2^e` that come closest to a multiple of `pi/2`: their `m`
/// are the denominators of the continued fraction of `2^e 2/pi`.
fn near_right_angles(element: Scalar) -> impl Iterator<Item = u64> {
    let (digits, emax) = (element.digits() as i32, element.emax() as i32);
    let two_over_pi = 2_u32 / Float::with_val((emax + 4 * digits) as u32, Constant::Pi);
    (1 - digits..=emax + 1 - digits).flat_map(move |e| {
        let mut rest = (two_over_pi.clone() << e).fract();
        let mut denominators = vec![0.0, 1.0];
        while let [.., before, last] = denominators[..]
            && last < libm::scalbn(1.0, digits)
        {
            rest.recip_mut();
            denominators.push(rest.clone().floor().to_f64() * last + before);
            rest.fract_mut();
        }
        let best = denominators.into_iter().rev().skip(1).take(3);
        best.map(move |m| element.encode(libm::scalbn(m, e)))
    })
}

/// An addend that cancels the product, meets its last digits or lies just beyond them, with
/// results anywhere, subnormals included. Short mantissas make ties.
fn cancelling_sum(element: Scalar, random: &mut Rng) -> Vec<u64> {
    let (digits, low, high) = (element.digits(), element.emin() / 2, element.emax() / 2 + 2);
    let exponents = [-3..3, low - digits..low + 3, high - 3..high][random.usize(..3)].clone();
    let [a, b] = [(); 2].map(|()| {
        in_binades(element, exponents.clone(), random) & u64::MAX << random.i64(0..digits - 1)
    });
    let shift = if random.bool() { 0 } else { random.i64(-3 * digits..digits + 3) };
    let sum = libm::scalbn(-element.decode(a) * element.decode(b), shift as i32);
    vec![a, b, element.encode(sum) ^ random.u64(..4)]
}

/// A result among the subnormals.
fn subnormal_scaling(element: Scalar, random: &mut Rng) -> Vec<u64> {
    let from = random.i64(element.emin() - element.digits()..=element.emax());
    let to = element.emin() - random.i64(0..element.digits() + 3);
    vec![in_binades(element, from..from + 1, random), Scalar::Int.encode((to - from) as f64)]
}

/// A result near overflow or underflow, often with `x` near 1.
fn extreme_power(element: Scalar, random: &mut Rng) -> Vec<u64> {
    let nearness = if random.bool() { -3..1 } else { -element.digits()..0 };
    let x = element.encode((1.0 + element.decode(in_binades(element, nearness, random))).abs());
    let edge = if random.bool() { element.emax() + 2 } else { element.emin() + 2 };
    let exponent = edge as f64 - random.f64() * (element.digits() + 4) as f64;
    vec![x, roughly(element, exponent * LN_2 / element.decode(x).ln(), random)]
}

/// Two numbers, each of which matters to a sum with the other, anywhere in the range.
fn comparable_pair(element: Scalar, random: &mut Rng) -> Vec<u64> {
    let (lowest, highest) = (element.emin() - element.digits(), element.emax());
    let centre =
        [lowest + random.i64(0..40), highest - 1, random.i64(lowest..highest)][random.usize(..3)];
    let spread = if random.bool() { 1 } else { element.digits() };
    [(); 2].map(|()| in_binades(element, centre - spread..centre + 2, random)).into()
}

/// A dividend at or next to a multiple of half the divisor.
fn near_multiple(element: Scalar, random: &mut Rng) -> Vec<u64> {
    let exponents = element.emin() - element.digits()..element.emax();
    let y = in_binades(element, exponents, random) & u64::MAX << random.i64(0..element.digits());
    let halves = random.i64(..) >> random.i64(60 - element.digits()..64);
    let x = element.encode(element.decode(y) * (halves as f64 / 2.0));
    vec![element.truncate(x.wrapping_add_signed(random.i64(-1..=1))), y]
}
