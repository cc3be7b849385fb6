use rug::Float;

use crate::remez::real;
use crate::source::{Source, both, pi};

/// Where `erf` of a float changes from one polynomial to the other.
const SPLIT: f64 = 13.0 / 16.0;
/// The table of `erfc` has so many rows for each unit, up to `LAST`.
const STEPS: u32 = 64;
const LAST: f64 = 10.25;
/// The way to the nearest row is at most so long.
const STEP: f64 = 0.5 / STEPS as f64;

pub fn recipe(source: &mut Source) {
    let doc = "`erf(x) = x + x P(x^2)`.";
    source.polynomial("ERF_SMALL", doc, both(0.0..SPLIT * SPLIT), [6, 0], |z| {
        let ratio = z().sqrt().erf() / z().sqrt();
        (ratio.clone() - 1, ratio.recip())
    });
    let doc = "`erfc(13/16 + t) = 2^P(t) / 4`, as closely as `erf` needs it.";
    source.polynomial("ERF_LARGE", doc, both(0.0..4.0 - SPLIT), [7, 0], |t| {
        let erfc = (t() + SPLIT).erfc();
        ((erfc.clone() * 4_u32).log2(), erfc * real(2).ln())
    });
    let doc = "`erf(x) = t / sqrt(1 + t^2)`, where `t = x P(x^2)`.";
    source.polynomial("ERF_SPEC", doc, both(0.0..16.0), [8, 0], |z| {
        let rest = 1_u32 - z().sqrt().erf().square();
        let ratio = z().sqrt().erf() / (rest.clone() * z()).sqrt();
        (ratio.clone(), rest / ratio)
    });

    let doc = "At `r = i/64`: `erfc(r)` and the magnitude of its slope, each in two words. For float, times `2^64`.";
    source.table("ERFC_NODES", doc, |format| {
        let row = |index| {
            let (r, scale) = (|| real(index) / STEPS, [64, 0][format]);
            let slope = (-r().square()).exp() * 2_u32 / pi().sqrt();
            // With a fourth word, a row is one load for a float and two for a double.
            vec![(r().erfc() << scale, 2), (slope << scale, 2)]
        };
        (0..=(LAST * f64::from(STEPS)) as u32).map(row).collect()
    });

    // What a step weighs beside the result.
    means(
        source,
        "ERFC",
        LAST,
        [[[3, 8], [2, 6], [0, 4], [0, 2]], [[4, 8], [3, 7], [0, 5], [0, 3]]],
        |u| u.abs() * 2 + STEP,
    );
    means(
        source,
        "ERF",
        6.0,
        [[[0, 5], [0, 4], [0, 2], [0, 1]], [[0, 6], [0, 5], [0, 3], [0, 1]]],
        |u| {
            let r = u.abs() / STEP;
            (-r.clone().square()).exp() * STEP / (r + STEP).erf()
        },
    );

    let doc = "`erfc(x) = e^(-x^2) P(t) / (x + 2)`, where `t = (x - 2) / (x + 2)`.";
    source.wide_polynomial("ERFCX", doc, both(-1.0..1.0), ([13, 29], 3), |t| {
        let x = || (t() + 1_u32) * 2_u32 / (1_u32 - t());
        let target = scaled_erfc(x()) * (x() + 2_u32);
        (target.clone(), target.recip())
    });
}

/// The mean of `e^(-2ut - zt^2)` for `t` from 0 to 1, by powers of `z`, for nodes up to `last`.
fn means(
    source: &mut Source,
    stem: &str,
    last: f64,
    terms: [[[usize; 2]; 4]; 2],
    weight: impl Fn(Float) -> Float,
) {
    let products = || both(-last * STEP..last * STEP);
    let doc = "The mean of `e^(-2ut)` is `1 + u P(u)`.";
    source.tiered(&format!("{stem}_MEAN_0"), doc, products(), &terms.map(|tier| tier[0]), |u| {
        ((moment(0, u()) - 1) / u(), u() * weight(u()))
    });
    for power in 1..4 {
        let doc = format!("The factor of `z^{power}` in the mean of `e^(-2ut - zt^2)`.");
        source.tiered(
            &format!("{stem}_MEAN_{power}"),
            &doc,
            products(),
            &terms.map(|tier| tier[power as usize]),
            |u| (moment(power, u()), weight(u()) * STEP.powi(2 * power as i32)),
        );
    }
}

/// The mean of `e^(-2ut) (-t^2)^power / power!` for `t` from 0 to 1.
fn moment(power: u32, u: Float) -> Float {
    let mut term = real((-1_i32).pow(power)) / real(Float::factorial(power));
    (0..60).fold(real(0), |sum, n| {
        let next = sum + real(&term / (n + 2 * power + 1));
        term *= real(&u * -2) / (n + 1);
        next
    })
}

/// `e^(x^2) erfc(x)`; where its factors are out of MPFR's range, by the asymptotic series.
fn scaled_erfc(x: Float) -> Float {
    let square = x.clone().square();
    if x < 100 {
        return x.erfc() * square.exp();
    }
    let series = (1..40).rev().fold(real(1), |sum, n| 1 - sum * (f64::from(n) - 0.5) / &square);
    series / x / pi().sqrt()
}
