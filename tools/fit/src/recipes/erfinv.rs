use rug::Float;

use crate::remez::real;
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
}

/// The `x` at which `log(erfc(x))` is `logarithm`, by Newton's method.
fn inverse(logarithm: Float) -> Float {
    (0..8).fold((-logarithm.clone()).sqrt(), |x, _| {
        let erfc = x.clone().erfc();
        let slope = (-x.clone().square()).exp() * 2_u32 / pi().sqrt() / &erfc;
        x + (erfc.ln() - &logarithm) / slope
    })
}
