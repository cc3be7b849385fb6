//! Inputs that are hard for a function however it is computed, and that chance would not find.

use std::f64::consts::LN_2;
use std::ops::RangeInclusive;

use fastrand::Rng;
use rug::Float;
use rug::float::Constant;

use super::random_floats::{in_binades, roughly};
use crate::Scalar;
use crate::check::verify::reference::precise_name;

/// The orders of `jn` and `yn` whose recurrence takes long. Those beyond take no time.
const HIGH_ORDERS: RangeInclusive<i128> = 200..=65536;

/// Lowers an order that chance has made high. [`high_orders`] has as many as there is time for.
pub fn make_affordable(name: &str, row: &mut [u64]) {
    let order = Scalar::Int.integer(row[0]);
    if matches!(name, "jn" | "yn") && HIGH_ORDERS.contains(&order.abs()) {
        row[0] = Scalar::Int.encode((order % HIGH_ORDERS.start()) as f64);
    }
}

/// For `jn` and `yn`, `count` rows whose orders fall geometrically from the highest. The argument
/// is in turn within the few `n^(1/3)` of the order where the function turns, just beyond, below
/// with the result still in range, and far beyond.
pub fn high_orders(name: &str, element: Scalar, count: usize, random: &mut Rng) -> Vec<Vec<u64>> {
    let (lowest, highest) = (*HIGH_ORDERS.start() as f64, *HIGH_ORDERS.end() as f64);
    let row = |index: usize| {
        let order = (highest * (lowest / highest).powf(index as f64 / count as f64)).floor();
        let x = match (index % 4, random.f64()) {
            (0, fraction) => order + order.cbrt() * (4.0 * fraction - 2.0),
            (1, fraction) => order * (1.0 + fraction),
            (2, fraction) => order - order.cbrt() * 15.0 * fraction,
            (_, fraction) => order.powf(1.0 + 2.0 * fraction),
        };
        let order = if random.bool() { order } else { -order };
        vec![Scalar::Int.encode(order), roughly(element, x, random)]
    };
    (0..count).filter(|_| matches!(name, "jn" | "yn")).map(row).collect()
}

/// About `count` rows of arguments for the builtin `name`.
pub fn inputs(name: &str, element: Scalar, count: usize, random: &mut Rng) -> Vec<Vec<u64>> {
    let row: fn(Scalar, &mut Rng) -> Vec<u64> = match precise_name(name) {
        "sin" | "cos" | "sincos" | "tan" => {
            return near_right_angles(element).map(|x| vec![x]).collect();
        }
        "atan2" | "atan2pi" | "divide" | "fdim" | "hypot" | "rhypot" => comparable_pair,
        _ if name.starts_with("add_rt") || name.starts_with("sub_rt") => comparable_pair,
        _ if name == "fma" || name.starts_with("fma_rt") => cancelling_sum,
        _ if name.starts_with("mul_rt") => {
            |element, random| cancelling_sum(element, random)[..2].into()
        }
        _ if name.contains("norm3d") || name.contains("norm4d") => {
            return runs(&vec![element; if name.contains('3') { 3 } else { 4 }], count, random);
        }
        "jn" | "yn" => near_turning_point,
        "lgamma" | "lgamma_r" => return near_negative_zeros(element, count, random),
        _ if name.starts_with('v') && name.ends_with(['2', '4']) => |_, random| {
            let byte = |random: &mut Rng| [0, 1, 0x7f, 0x80, 0x81, 0xff][random.usize(..6)];
            [(); 2].map(|()| u32::from_le_bytes([(); 4].map(|()| byte(random))).into()).into()
        },
        "bitfield_insert" => return fields(element, 2, random),
        "bitfield_extract_signed" | "bitfield_extract_unsigned" => {
            return fields(element, 1, random);
        }
        "mad_sat" => near_saturation,
        _ if name.starts_with("convert_")
            || name.starts_with("vstore") && name.contains("half") =>
        {
            let near_ties = (0..count).map(|_| near_tie(element, random));
            return near_limits(element).chain(near_ties).map(|x| vec![x]).collect();
        }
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

/// The neighbours of the zeros of `lgamma`, one in each half unit below -2, and about `count` numbers
/// at any distance from them.
fn near_negative_zeros(element: Scalar, count: usize, random: &mut Rng) -> Vec<Vec<u64>> {
    const HALVES: RangeInclusive<u32> = 4..=39;
    let mut rows = Vec::new();
    for halves in HALVES {
        let pole = f64::from(halves.div_ceil(2));
        let (mut near, mut far) = (-pole, -f64::from(halves / 2) - 0.5);
        for _ in 0..64 {
            let middle = (near + far) / 2.0;
            (near, far) = if libm::lgamma(middle) > 0.0 { (middle, far) } else { (near, middle) };
        }
        let bits = element.encode(far);
        rows.extend((-2..=2).map(|step| vec![bits.wrapping_add_signed(step)]));
        for _ in 0..count / HALVES.count() {
            let most = if random.bool() { 0 } else { random.i64(0..element.digits()) };
            let share = libm::scalbn(2.0 * random.f64() - 1.0, -most as i32);
            rows.push(vec![element.encode(far + (far + pole) * share)]);
        }
    }
    rows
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

/// An argument near the order, where a Bessel function begins to oscillate, or well below it.
fn near_turning_point(element: Scalar, random: &mut Rng) -> Vec<u64> {
    let order = f64::from(random.u32(2..160));
    let factor = if random.bool() { 0.8 + 0.5 * random.f64() } else { random.f64() };
    vec![Scalar::Int.encode(order), roughly(element, order * factor, random)]
}

/// A dividend at or next to a multiple of half the divisor.
fn near_multiple(element: Scalar, random: &mut Rng) -> Vec<u64> {
    let exponents = element.emin() - element.digits()..element.emax();
    let y = in_binades(element, exponents, random) & u64::MAX << random.i64(0..element.digits());
    let halves = random.i64(..) >> random.i64(60 - element.digits()..64);
    let x = element.encode(element.decode(y) * (halves as f64 / 2.0));
    vec![element.truncate(x.wrapping_add_signed(random.i64(-1..=1))), y]
}

/// Every field within an integer, after so many random `operands`.
fn fields(element: Scalar, operands: usize, random: &mut Rng) -> Vec<Vec<u64>> {
    let size = u64::from(element.bits());
    let fields = (0..=size).flat_map(|offset| (0..=size - offset).map(move |n| [offset, n]));
    let row =
        |field| (0..operands).map(|_| element.truncate(random.u64(..))).chain(field).collect();
    fields.flat_map(|field| [field; 2]).map(row).collect()
}

/// A product just out of range, and an addend that may bring it back.
fn near_saturation(element: Scalar, random: &mut Rng) -> Vec<u64> {
    let (least, greatest) = element.limits();
    let a = element.integer(element.truncate((random.i64(..) >> random.u32(..64)) as u64)) | 1;
    let (limit, c) = (if random.bool() { least } else { greatest }, random.i128(least..=greatest));
    let b = (limit - c) / a;
    [a, b, limit - a * b + random.i128(-1..=1)].map(|n| element.truncate(n as u64)).into()
}

/// A number with few digits, or the next one: a tie in some narrower type, or nearly so.
fn near_tie(element: Scalar, random: &mut Rng) -> u64 {
    let (bits, digits) = match element.is_float() {
        true if random.u32(..4) == 0 => (in_binades(element, -152..-122, random), element.digits()),
        true => (in_binades(element, -27..66, random), element.digits()),
        false => ((random.i64(..) >> random.u32(..52)) as u64, 44),
    };
    let short = bits & u64::MAX << random.i64(0..digits);
    element.truncate(short.wrapping_add_signed(random.i64(-1..=1)))
}

/// Numbers ever closer to the ends of the integer types, and of the normal halves and floats.
fn near_limits(element: Scalar) -> impl Iterator<Item = u64> {
    let exponents = [-126, -14, 0, 7, 8, 15, 16, 31, 32, 63, 64, 128].into_iter();
    let below = exponents.flat_map(|end| (1..=34).map(move |gap| (end, end - gap)));
    let signed = below.flat_map(|pair| [(1, pair), (-1, pair)]);
    let bits = signed.filter_map(move |(sign, (end, gap))| match element.is_float() {
        true => {
            Some(element.encode(libm::scalbn(sign.into(), end) - libm::scalbn(sign.into(), gap)))
        }
        false => {
            (gap >= 0 && end <= 64).then(|| (i128::from(sign) * ((1 << end) - (1 << gap))) as u64)
        }
    });
    bits.flat_map(move |bits| [-1, 0, 1].map(|n| element.truncate(bits.wrapping_add_signed(n))))
}

/// About `count` rows in runs that fill whole vectors with lanes of a kind: floats of comparable
/// size anywhere in the range, zeros, or integers that nearly all have one sign.
pub fn runs(types: &[Scalar], count: usize, random: &mut Rng) -> Vec<Vec<u64>> {
    const RUN: usize = 32;
    let mut rows = Vec::new();
    for _ in 0..count.div_ceil(RUN) {
        let (place, spread, sign) = (random.u32(..5), 1 << random.u32(..5), random.u64(..2));
        let fraction = random.f64();
        let mut lane = |&scalar: &Scalar| {
            if !scalar.is_float() {
                let sign = sign ^ u64::from(random.u32(..16) == 0);
                return scalar.truncate(random.u64(..)) >> 1 | sign << (scalar.bits() - 1);
            }
            let (lowest, highest) = (scalar.emin() - scalar.digits(), scalar.emax());
            let span = if place == 0 { 2 * scalar.digits() } else { highest - lowest };
            let top = match place {
                1 => highest,
                2 => lowest - 2,
                _ => lowest + (fraction * span as f64) as i64,
            };
            in_binades(scalar, top - spread..top + 1, random) * u64::from(random.u32(..16) > 0)
        };
        rows.extend((0..RUN).map(|_| types.iter().map(&mut lane).collect()));
    }
    rows
}
