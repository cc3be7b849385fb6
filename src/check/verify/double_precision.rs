//! The builtins of one float, in plain double precision.
//!
//! These have some 28 bits to spare, and stand in for MPFR where it would be too slow. Like the
//! references, they use nothing of the library: a fault that both had would go unseen.

use std::f64::consts::{FRAC_2_SQRT_PI, PI, SQRT_2};

use rug::Float;

use super::reference::precise_name;

/// How many consecutive inputs are computed at once. They have one sign.
pub const RUN: usize = 256;

/// For a run of inputs from the given bits on: a builtin's results, and what goes through its
/// pointer. An integer that is NaN may be anything.
pub type Function = fn(u32, &mut [[f64; RUN]; 2]);

/// The stand-in for a builtin of one 32-bit input.
pub fn function(name: &str) -> Option<Function> {
    macro_rules! one {
        ($function:expr) => {
            |first, [results, _]| for_run(first, |index, x| results[index] = $function(x))
        };
    }
    macro_rules! two {
        ($function:expr) => {
            |first, [a, b]| for_run(first, |index, x| (a[index], b[index]) = $function(x))
        };
    }
    Some(match precise_name(name) {
        "acos" => one!(libm::acos),
        "acosh" => one!(|x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
        "acospi" => one!(|x| libm::acos(x) / PI),
        "asin" => one!(libm::asin),
        "asinh" => one!(libm::asinh),
        "asinpi" => one!(|x| libm::asin(x) / PI),
        "atan" => one!(libm::atan),
        "atanh" => one!(libm::atanh),
        "atanpi" => one!(|x| libm::atan(x) / PI),
        "cbrt" => one!(f64::cbrt),
        "ceil" => one!(f64::ceil),
        "cos" => one!(f64::cos),
        "cosh" => one!(libm::cosh),
        "cospi" => one!(cospi),
        "erf" => one!(libm::erf),
        "erfc" => one!(libm::erfc),
        "exp" => one!(libm::exp),
        "exp10" => one!(|x| libm::exp(x * std::f64::consts::LN_10)),
        "exp2" => one!(libm::exp2),
        "expm1" => one!(libm::expm1),
        "fabs" => one!(f64::abs),
        "floor" => one!(f64::floor),
        "fract" => two!(fract),
        "frexp" => two!(|x| (libm::frexp(x).0, libm::frexp(x).1.into())),
        "ilogb" => one!(|x: f64| f64::from(if x.is_nan() { i32::MAX } else { libm::ilogb(x) })),
        "lgamma" | "lgamma_r" => two!(lgamma_r),
        "log" => one!(libm::log),
        "log10" => one!(libm::log10),
        "log1p" => one!(libm::log1p),
        "log2" => one!(libm::log2),
        "logb" => one!(|x: f64| if x.is_normal() { libm::ilogb(x).into() } else { x.abs().ln() }),
        "modf" => two!(libm::modf),
        "nan" => one!(|_| f64::NAN),
        "recip" => one!(f64::recip),
        "rint" => one!(f64::round_ties_even),
        "round" => one!(f64::round),
        "rsqrt" => one!(|x: f64| x.sqrt().recip()),
        "sin" => one!(f64::sin),
        "sincos" => two!(f64::sin_cos),
        "sinh" => one!(libm::sinh),
        "sinpi" => one!(sinpi),
        "sqrt" => one!(f64::sqrt),
        "tan" => one!(f64::tan),
        "tanh" => one!(libm::tanh),
        "tanpi" => one!(|x| sinpi(x) / cospi(x)),
        "tgamma" => one!(libm::tgamma),
        "trunc" => one!(f64::trunc),
        "erfcinv" => one!(|x: f64| inverse_erf(1.0 - x, x.min(2.0 - x))),
        "erfcx" => one!(erfcx),
        "erfinv" => one!(|x: f64| inverse_erf(x, 1.0 - x.abs())),
        "i0" => one!(|x| modified_bessel(0, x)),
        "i1" => one!(|x| modified_bessel(1, x)),
        "j0" => one!(|x| bessel(libm::j0, Float::j0, x)),
        "j1" => one!(|x| bessel(libm::j1, Float::j1, x)),
        "normcdf" => one!(|x: f64| libm::erfc(-x / SQRT_2) / 2.0),
        "normcdfinv" => {
            one!(|x: f64| inverse_erf(2.0 * x - 1.0, 2.0 * x.min(1.0 - x)) * SQRT_2)
        }
        "rcbrt" => one!(|x: f64| x.cbrt().recip()),
        "y0" => one!(|x| bessel(libm::y0, Float::y0, x)),
        "y1" => one!(|x| bessel(libm::y1, Float::y1, x)),
        _ => return None,
    })
}

#[inline]
fn for_run(first: u32, mut each: impl FnMut(usize, f64)) {
    (0..RUN).for_each(|index| each(index, f32::from_bits(first + index as u32).into()));
}

fn fract(x: f64) -> (f64, f64) {
    let fraction = (x - x.floor()).min(1.0_f32.next_down().into());
    (if x.is_normal() { fraction } else { x.clamp(-1.0, 1.0) * 0.0 }, x.floor())
}

fn lgamma_r(x: f64) -> (f64, f64) {
    let (logarithm, sign) = libm::lgamma_r(x);
    // Next to the zeros between the poles, the error of that is not relative.
    let cancels = x < 0.0 && logarithm.abs() < 0.1;
    let logarithm =
        if cancels { Float::with_val(53, x).ln_abs_gamma().0.to_f64() } else { logarithm };
    let sign = if x <= 0.0 && logarithm.is_infinite() { 0.0 } else { sign.into() };
    (logarithm, if x.is_finite() { sign } else { f64::NAN })
}

/// The distance from an even integer, with its sign. It is exact.
fn within_turn(x: f64) -> f64 {
    x - 2.0 * (x / 2.0).round_ties_even()
}

fn sinpi(x: f64) -> f64 {
    let r = within_turn(x);
    let sine = libm::sin(PI * r.abs().min(1.0 - r.abs()));
    sine.copysign(if sine == 0.0 { x } else { r })
}

fn cospi(x: f64) -> f64 {
    libm::sin(PI * (0.5 - within_turn(x).abs()))
}

/// Far out, by the asymptotic series. The square of a float is exact.
fn erfcx(x: f64) -> f64 {
    if x < 20.0 {
        return libm::exp(x * x) * libm::erfc(x);
    }
    let series = (1..8).rev().fold(1.0, |rest, k| 1.0 - rest * (f64::from(k) - 0.5) / (x * x));
    series * FRAC_2_SQRT_PI / (2.0 * x)
}

/// The number whose `erf` is `p`, where `q = 1 - |p|`: Newton's method on `erf` or on `log(erfc)`.
fn inverse_erf(p: f64, q: f64) -> f64 {
    if q <= 0.0 || p.is_nan() {
        return if q == 0.0 { p * f64::INFINITY } else { f64::NAN };
    }
    let central = q > 0.5;
    let mut x = if central { p.abs() / FRAC_2_SQRT_PI } else { (-q.ln()).sqrt() };
    loop {
        let residual = if central {
            p.abs() - libm::erf(x)
        } else {
            let erfc = libm::erfc(x);
            (erfc / q).ln() * erfc
        };
        let step = residual / (FRAC_2_SQRT_PI * libm::exp(-x * x));
        x += step;
        // The next step would be about the square of this one.
        if step.abs() <= 1e-8 * x {
            return x.copysign(p);
        }
    }
}

/// By the series, whose terms all have one sign. From 100 on, a float has overflowed.
fn modified_bessel(order: i32, x: f64) -> f64 {
    let half = x.clamp(-100.0, 100.0) / 2.0;
    let (mut sum, mut term, mut k) = (1.0, 1.0, 0);
    while term > sum * f64::EPSILON {
        k += 1;
        term *= half * half / f64::from(k * (k + order));
        sum += term;
    }
    sum * half.powi(order)
}

/// Next to the first zeros the bound is relative, and the error of a `rough` double is not.
fn bessel(rough: fn(f64) -> f64, exact: fn(Float) -> Float, x: f64) -> f64 {
    let value = rough(x);
    let cancels = (0.5..8.0).contains(&x.abs()) && value.abs() < 1e-3;
    if cancels { exact(Float::with_val(53, x)).to_f64() } else { value }
}
