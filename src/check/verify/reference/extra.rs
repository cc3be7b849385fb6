//! The functions that OpenCL lacks. At the edges they follow C99 and POSIX.

use rug::Float;
use rug::float::{Constant, Round};

use super::conversion::{to_float, to_whole};
use super::math::{EXACT, least_scale};
use super::{TrueValue, decode};
use crate::check::harness::Call;
use crate::{Overload, Scalar};

/// Above this order `jn` and `yn` give only their limits, and else NaN.
const HIGHEST_ORDER: f64 = 65536.0;

pub fn true_values(overload: &Overload, call: &Call) -> Option<Vec<TrueValue>> {
    let (name, element) = (overload.builtin.name, overload.element());
    let arguments = decode(overload, call).concat();
    if let Some(bits) =
        name.split_once("_rt").and_then(|parts| directed(parts, element, &arguments))
    {
        return Some(vec![TrueValue::rounded(element, bits)]);
    }
    let (a, last) = (arguments[0], arguments[arguments.len() - 1]);
    let real = |value: f64| Float::with_val(element.digits() as u32 + 40, value);
    let length = || arguments.iter().fold(real(0.0), |sum, &x| sum.hypot(&real(x)));
    let root_2 = || real(2.0).sqrt();
    let values = match name {
        "j0" | "j1" => vec![bessel(name[1..].parse().ok()?, real(a), false)],
        "y0" | "y1" => vec![bessel(name[1..].parse().ok()?, real(a), true)],
        "jn" | "yn" => vec![bessel(a, real(last), name == "yn")],
        // From here on it has overflowed.
        "i0" if a.abs() > element.emax() as f64 => vec![real(f64::INFINITY)],
        "i1" if a.abs() > element.emax() as f64 => vec![real(a * f64::INFINITY)],
        "i0" | "i1" => vec![modified(name == "i1", real(a))],
        "erfcx" => vec![erfcx(real(a))],
        "normcdf" => vec![(real(-a) / root_2()).erfc() / 2],
        "erfinv" => vec![inverse(real(a), real(1.0) - a.abs())],
        "erfcinv" => vec![inverse(real(1.0) - a, real(a.min(2.0 - a)))],
        "normcdfinv" => vec![inverse(real(a) * 2 - 1, real(a.min(1.0 - a)) * 2) * root_2()],
        "rcbrt" => vec![real(a).cbrt().recip()],
        "norm3d" | "norm4d" => vec![length()],
        "rhypot" | "rnorm3d" | "rnorm4d" => vec![length().recip()],
        "sincospi" => vec![real(a).sin_pi(), real(a).cos_pi()],
        "lrint" | "llrint" | "lround" | "llround" => {
            let whole =
                if name.ends_with("rint") { to_whole(real(a), "e") } else { real(a).round() };
            let inside = whole.to_f64() as i64;
            return Some(vec![TrueValue::exactly(Scalar::Long, inside as u64)]);
        }
        _ => return None,
    };
    let least = least_scale(overload.builtin, &arguments);
    Some(values.into_iter().map(|value| TrueValue::new(element, value, least)).collect())
}

/// The bits of an operation in a mode. With so many digits, nothing is rounded that matters.
fn directed((operation, mode): (&str, &str), element: Scalar, arguments: &[f64]) -> Option<u64> {
    let operand = |index: usize, precision| Float::with_val(precision, arguments[index]);
    let fused = |b: f64, c: f64| {
        let (mut sum, factors) = (operand(0, EXACT), [b, c].map(|x| Float::with_val(53, x)));
        sum.mul_add_round(
            &factors[0],
            &factors[1],
            if mode == "n" { Round::Down } else { Round::Up },
        );
        sum
    };
    let value = match (operation, arguments) {
        ("add", &[_, y]) => fused(1.0, y),
        ("sub", &[_, y]) => fused(1.0, -y),
        ("fma", &[_, b, c]) => fused(b, c),
        ("mul", &[_, y]) => operand(0, 128) * y,
        ("div", &[_, y]) => operand(0, 128) / y,
        ("rcp", _) => operand(0, 128).recip(),
        ("sqrt", _) => operand(0, 128).sqrt(),
        _ => return None,
    };
    Some(to_float(value, element, mode))
}

fn bessel(n: f64, x: Float, second_kind: bool) -> Float {
    let (order, a, odd) = (n.abs(), x.clone().abs(), n % 2.0 != 0.0);
    let own = |n: i32, x: Float| if second_kind { x.yn(n) } else { x.jn(n) };
    let value = match () {
        () if x.is_nan() || second_kind && x < 0 => return Float::with_val(2, f64::NAN),
        () if order < 2.0 || !a.is_normal() => own(order.min(2.0) as i32, a),
        () if order > HIGHEST_ORDER && a > order / 2.0 => Float::with_val(2, f64::NAN),
        () if order > HIGHEST_ORDER => own(2, Float::new(a.prec())),
        // MPFR may take minutes for a high order, and for any beyond the order.
        () if !second_kind && a < order && order < 200.0 => own(order as i32, a),
        () if !second_kind && a < order => by_wronskian(order as u32, &a),
        () => upward(own, order as u32, &a).1,
    };
    if odd && (n < 0.0) != (!second_kind && x.is_sign_negative()) { -value } else { value }
}

/// The values for `order - 1` and `order`. This is stable for `Y`, and for `J` up to the order `x`.
fn upward(function: impl Fn(i32, Float) -> Float, order: u32, x: &Float) -> (Float, Float) {
    let step = |(before, value): (Float, Float), k| (value.clone(), value * (2 * k) / x - before);
    (1..order).fold((function(0, x.clone()), function(1, x.clone())), step)
}

/// `J(n)` for `x < n`, from `J(n+1) Y(n) - J(n) Y(n+1) = 2 / (pi x)` and the continued fraction for
/// `J(n+1) / J(n)`. At worst, that gains `2.7 sqrt(m^3 / n)` bits in `m` steps.
fn by_wronskian(order: u32, x: &Float) -> Float {
    let steps = 40 + 20 * f64::from(order).cbrt() as u32;
    let step = |rest: Float, k: u32| (2 * k / x.clone() - rest).recip();
    let ratio = (order + 1..order + steps).rev().fold(Float::new(x.prec()), step);
    let (y, next) = upward(|n, x| x.yn(n), order + 1, x);
    2_u32 / ((ratio * y - next) * x * Float::with_val(x.prec(), Constant::Pi))
}

/// By the series.
fn modified(first_order: bool, x: Float) -> Float {
    let half = x / 2_u32;
    let (square, count) = (half.clone().square(), 30 + 3 * half.to_f64().abs() as u32);
    let term = |sum: Float, k: u32| sum * &square / (k * (k + u32::from(first_order))) + 1;
    let series = (1..count).rev().fold(Float::with_val(half.prec(), 1), term);
    if first_order { series * half } else { series }
}

fn root_pi(like: &Float) -> Float {
    Float::with_val(like.prec(), Constant::Pi).sqrt()
}

/// Far out, by Laplace's continued fraction.
fn erfcx(x: Float) -> Float {
    if x > 20 {
        let fraction = (1..30).rev().fold(x.clone(), |rest, k| f64::from(k) / 2.0 / rest + &x);
        return (fraction * root_pi(&x)).recip();
    }
    x.clone().square().exp() * x.erfc()
}

/// The number whose `erf` is `p`, where `q = 1 - |p|`: Newton's method on `erf` or on `log(erfc)`.
fn inverse(p: Float, q: Float) -> Float {
    let real = |value: f64| Float::with_val(p.prec(), value);
    if q <= 0 || p.is_nan() {
        return if q.is_zero() { p * f64::INFINITY } else { real(f64::NAN) };
    }
    let (central, logarithm) = (q > 0.5, q.ln());
    let slope = |x: &Float| (-x.clone().square()).exp() * 2_u32 / root_pi(x);
    let step = |x: &Float| match central {
        true => (p.clone().abs() - x.clone().erf()) / slope(x),
        false => {
            let erfc = x.clone().erfc();
            (erfc.clone().ln() - &logarithm) * erfc / slope(x)
        }
    };
    // A start from doubles saves most of the steps.
    let (size, depth) = (p.to_f64().abs(), logarithm.to_f64());
    let rough = |x: f64, _| {
        let slope = (-x * x).exp() * std::f64::consts::FRAC_2_SQRT_PI;
        x + if central { size - libm::erf(x) } else { (libm::erfc(x).ln() - depth) * libm::erfc(x) }
            / slope
    };
    let start = if central { size } else { (-depth).sqrt() };
    let mut x = real((0..if start < 26.0 { 6 } else { 0 }).fold(start, rough));
    loop {
        let change = step(&x);
        x += &change;
        if change.abs() <= x.clone() >> 45 {
            return x.copysign(&p);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recurrences_agree_with_mpfr() {
        for (order, x) in [(200, 1e-30), (200, 199.9), (777, 500.0), (1000, 999.0), (300, 350.5)] {
            let x = Float::with_val(93, x);
            for (second_kind, right) in [(false, x.clone().jn(order)), (true, x.clone().yn(order))]
            {
                let ratio = bessel(order.into(), x.clone(), second_kind) / right;
                assert!((ratio - 1_u32).abs() < 1e-22, "{order}, {x}, {second_kind}");
            }
        }
    }
}
