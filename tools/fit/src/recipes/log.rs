use rug::Float;

use crate::remez::real;
use crate::source::{Source, both};

/// The largest square of `(m - 1) / (m + 1)`, for `m` from `sqrt(1/2)` to `sqrt(2)`.
const LARGEST_SQUARE: f64 = 0.029_438;

/// `atanh(s) / s`, from `s^2`.
fn atanh_ratio(z: Float) -> Float {
    z.clone().sqrt().atanh() / z.sqrt()
}

pub fn recipe(source: &mut Source) {
    eighths(source);

    let doc = "`2 atanh(s) = 2s + s^3 P(s^2)`.";
    source.polynomial("LOG", doc, both(0.0..LARGEST_SQUARE), [0, 7], |z| {
        ((atanh_ratio(z()) - 1) * 2 / z(), z() / 2)
    });

    let doc = "`log(1 + f) = f + f^2 P(f)`.";
    source.tiered("LOG_DIRECT", doc, both(-0.293..0.415), &[[8, 0], [9, 0]], |f| {
        ((f().ln_1p() - f()) / f().square(), f().square() / f().ln_1p())
    });

    let doc = "`log(1 + f) = f - f^2/2 + f^3 P(f)`.";
    source.polynomial("LOG_THIRD", doc, both(-0.293..0.415), [8, 0], |f| {
        let cube = f().square() * f();
        ((f().ln_1p() - f() + f().square() / 2) / &cube, cube / f().ln_1p())
    });

    source.constant("LOG2_E", "`log2(e)`.", real(2).ln().recip());
    source.constant("LOG10_E", "`log10(e)`.", real(10).ln().recip());
    for base in [2, 10] {
        let doc = format!("`log{base}(1 + f) = f (log{base}(e) + f P(f))`.");
        source.polynomial(&format!("LOG{base}_DIRECT"), &doc, both(-0.293..0.415), [9, 0], |f| {
            let ln_base = real(base).ln();
            ((f().ln_1p() - f()) / f().square() / &ln_base, f().square() / f().ln_1p() * ln_base)
        });
    }
    source.constant("ONE_TWELFTH", "`1/12`.", real(12).recip());
    let doc = "`2 atanh(t/2) = t + t^3 (1/12 + t^2 P(t^2))`.";
    source.polynomial("LOG_WIDE", doc, both(0.0..4.0 * LARGEST_SQUARE), [3, 7], |z| {
        (((atanh_ratio(z() / 4) - 1) / z() - real(12).recip()) / z(), z().square())
    });
}

/// The logarithms of the numbers of four digits, and the series for the way from one.
fn eighths(source: &mut Source) {
    let step = || real(2).ln() / 8_u32;
    let doc = "`ln(2) / 8`, with a short first word.";
    source.constant_from("LN_2_EIGHTH", doc, |format| cut(step(), format));
    let doc =
        "`log(1 + j/8) - j ln(2) / 8` in two words, the first as short as that of `LN_2_EIGHTH`.";
    source.table("LOG_EIGHTHS", doc, |format| {
        let row =
            |j: u32| cut((real(j) / 8_u32).ln_1p() - step() * j, format).map(|word| (word, 1));
        (0..8).map(|j| row(j).into()).collect()
    });
    // The most that `t` can be is 2/33.
    let doc = "`2 atanh(t/2) = t + t^3 P(t^2)`.";
    source.wide_polynomial("LOG_EIGHTH", doc, both(0.0..0.003_674), ([2, 5], 1), |z| {
        ((atanh_ratio(z() / 4) - 1) / z(), z())
    });
}

/// A first word so short that it leaves room for a factor of eight times any exponent, and the rest.
pub fn cut(x: Float, format: usize) -> [Float; 2] {
    let places: u32 = [17, 42][format];
    let hi = (x.clone() << places).round() >> places;
    [hi.clone(), x - hi]
}
