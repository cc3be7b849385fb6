use std::f64::consts::FRAC_2_PI;

use rug::Float;
use rug::float::Constant;

use crate::source::{Source, Variable, both, pi};

/// About `4 / pi^2`, in digits that a float has too.
pub const POLE: f64 = (FRAC_2_PI * FRAC_2_PI) as f32 as f64;

pub fn recipe(source: &mut Source) {
    source.constant("HALF_PI", "`pi/2`.", pi() / 2);

    // A little more than pi/4, because q is rounded from a rounded quotient.
    let squares = || both(0.0..0.79 * 0.79);
    let sine = |z: Variable| {
        let ratio = z().sqrt().sin() / z().sqrt();
        ((ratio.clone() - 1) / z(), z() / ratio)
    };
    source.polynomial("SIN", "`sin(r) = r + r^3 P(r^2)`.", squares(), [3, 6], sine);
    source.polynomial(
        "SIN_SPEC",
        "The same up to a right angle.",
        both(0.0..1.58 * 1.58),
        [4, 7],
        sine,
    );
    source.polynomial("COS", "`cos(r) = 1 + r^2 P(r^2)`.", squares(), [4, 7], |z| {
        ((z().sqrt().cos() - 1) / z(), z() / z().sqrt().cos())
    });

    let doc = "`tan(r) (1 - c r^2) = r + r^3 P(r^2)`, where `c` is `4 / pi^2` as a float.";
    source.polynomial("TAN", doc, squares(), [3, 7], |z| {
        let ratio = z().sqrt().tan() / z().sqrt() * (1_u32 - z() * POLE);
        ((ratio.clone() - 1) / z(), z() / ratio)
    });

    source.constant("PI", "`pi`.", pi());
    let doc = "`sin(pi r) = r (3 + P(r^2))`.";
    let eighths = || both(0.0..1.0 / 16.0);
    source.polynomial("SINPI", doc, eighths(), [5, 7], |z| {
        let ratio = z().sqrt().sin_pi() / z().sqrt();
        (ratio.clone() - 3, ratio.recip())
    });
    let doc = "`sin(pi r) = r (pi + r^2 P(r^2))`, up to `r = 1/2`.";
    source.polynomial("SINPI_WHOLE", doc, both(0.0..0.25), [5, 8], |z| {
        let ratio = z().sqrt().sin_pi() / z().sqrt();
        ((ratio.clone() - pi()) / z(), z() / ratio)
    });
    source.polynomial("COSPI", "`cos(pi r) = 1 + r^2 P(r^2)`.", eighths(), [4, 7], |z| {
        ((z().sqrt().cos_pi() - 1) / z(), z() / z().sqrt().cos_pi())
    });

    // Enough words for the window that the largest finite number reads: four, or six to be exact.
    let two_over_pi = 2 / Float::with_val(1600, Constant::Pi);
    source.digits("TWO_OVER_PI", "`2/pi`, after a word of zeros.", two_over_pi, [8, 22]);
}
