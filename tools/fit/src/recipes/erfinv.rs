use rug::Float;

use crate::remez::{interpolate, real};
use crate::source::{Source, both, pi};

pub fn recipe(source: &mut Source) {
    source.constant("SQRT_2", "`sqrt(2)`.", real(2).sqrt());
    source.wide_polynomial(
        "ERFINV",
        "`erfinv(p) = p P(p^2)`.",
        both(0.0..0.25),
        ([7, 15], 1),
        |z| {
            let target = inverse((1_u32 - z().sqrt()).ln()) / z().sqrt();
            (target.clone(), target.recip())
        },
    );
    // The limits are those of the least subnormal numbers.
    source.pieces("ERFCINV", "`erfcinv(e^(-s^2))`.", [10.2, 27.3], |s| inverse(-s.square()));

    let doc = "For each quarter of an octave of floats `q` from `2^-24` to 1/2, `erfcinv(q)` as a polynomial in what the mantissa differs from the middle. The lowest coefficient has two words.";
    source.table("ERFINV_TAIL", doc, |format| {
        let row = |index: i32| {
            let (exponent, middle) = (index / 4 - 24, 1.125 + f64::from(index % 4) / 4.0);
            let root = |d: &Float| inverse((real(d + middle) << exponent).ln());
            let coefficients = interpolate(&(-0.125..0.125), 7, root).into_iter().enumerate();
            coefficients.map(|(term, c)| (c, 1 + usize::from(term == 0))).collect()
        };
        (0..[4 * 23, 0][format]).map(row).collect()
    });
}

/// The `x` at which `log(erfc(x))` is `logarithm`, by Newton's method.
fn inverse(logarithm: Float) -> Float {
    (0..8).fold((-logarithm.clone()).sqrt(), |x, _| {
        let erfc = x.clone().erfc();
        let slope = (-x.clone().square()).exp() * 2_u32 / pi().sqrt() / &erfc;
        x + (erfc.ln() - &logarithm) / slope
    })
}
