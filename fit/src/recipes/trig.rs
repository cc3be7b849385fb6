use rug::Float;
use rug::float::Constant;

use crate::sheet::{Sheet, Variable, both, pi};

pub fn recipe(sheet: &mut Sheet) {
    sheet.constant("HALF_PI", "`pi/2`.", pi() / 2);

    // A little more than pi/4, because q is rounded from a rounded quotient.
    let squares = || both(0.0..0.79 * 0.79);
    let sine = |z: Variable| {
        let ratio = z().sqrt().sin() / z().sqrt();
        ((ratio.clone() - 1) / z(), z() / ratio)
    };
    sheet.polynomial("SIN", "`sin(r) = r + r^3 P(r^2)`.", squares(), [3, 6], sine);
    sheet.polynomial(
        "SIN_SPEC",
        "The same up to a right angle.",
        both(0.0..1.58 * 1.58),
        [4, 8],
        sine,
    );
    sheet.polynomial("COS", "`cos(r) = 1 + r^2 P(r^2)`.", squares(), [4, 7], |z| {
        ((z().sqrt().cos() - 1) / z(), z() / z().sqrt().cos())
    });

    sheet.polynomial("TAN", "`2 tan(r/2) = r + r^3 P(r^2)`.", squares(), [4, 9], |z| {
        let half = z().sqrt() / 2_u32;
        ((half.clone().tan() / half - 1) / z(), z())
    });

    sheet.constant("PI", "`pi`.", pi());
    let doc = "`sin(pi r) = r (3 + P(r^2))`.";
    let eighths = || both(0.0..1.0 / 16.0);
    sheet.polynomial("SINPI", doc, eighths(), [5, 7], |z| {
        let ratio = z().sqrt().sin_pi() / z().sqrt();
        (ratio.clone() - 3, ratio.recip())
    });
    let doc = "`sin(pi r) = r (pi + r^2 P(r^2))`, up to `r = 1/2`.";
    sheet.polynomial("SINPI_WHOLE", doc, both(0.0..0.25), [5, 8], |z| {
        let ratio = z().sqrt().sin_pi() / z().sqrt();
        ((ratio.clone() - pi()) / z(), z() / ratio)
    });
    sheet.polynomial("COSPI", "`cos(pi r) = 1 + r^2 P(r^2)`.", eighths(), [4, 7], |z| {
        ((z().sqrt().cos_pi() - 1) / z(), z() / z().sqrt().cos_pi())
    });

    // Enough words for the window of four that the largest finite number reads.
    let two_over_pi = 2 / Float::with_val(1400, Constant::Pi);
    sheet.digits("TWO_OVER_PI", "`2/pi`, after a word of zeros.", two_over_pi, [8, 20]);
}
