use rug::Float;

use crate::remez::{interpolate, real};
use crate::source::{Source, Variable, both, pi};

pub fn recipe(source: &mut Source) {
    let constant = || ((pi() * 2_u32).ln() - 1_u32) / 2_u32;
    source.constant("STIRLING_CONSTANT", "`(log(2 pi) - 1) / 2`.", constant());
    let doc = "`log(gamma(y)) = (y - 1/2) (log(y) - 1) + STIRLING_CONSTANT + P(1/y^2) / y`.";
    source.tiered("STIRLING", doc, both(0.0..0.25), &[[4, 14], [5, 16]], |z| {
        let y = || z().recip_sqrt();
        let leading = (y() - 0.5) * (y().ln() - 1_u32) + constant();
        ((y().ln_gamma() - leading) * y(), z().sqrt())
    });

    let doc = "`log(gamma(2 + t)) = t P(t)`.";
    // Less the logarithm of 1 + t, as little as a quarter of it remains.
    let series = |t: Variable| ((t() + 2_u32).ln_gamma() / t(), real(4));
    source.wide_polynomial("LGAMMA", doc, both(-0.5..0.5), ([10, 20], 2), series);
    source.polynomial("LGAMMA_SPEC", doc, both(-0.5..0.5), [8, 18], series);

    let doc = "`sin(pi r) / pi = r P(r^2)`.";
    source.wide_polynomial("SINC", doc, both(0.0..0.25), ([6, 9], 2), |z| {
        let ratio = z().sqrt().sin_pi() / z().sqrt() / pi();
        (ratio.clone(), ratio.recip())
    });

    let doc = "For each half unit below -2, a zero `z` of `lgamma`, and `1 / |gamma(z + d)| = 1 + d P(d)`.";
    source.table("LGAMMA_ZEROS", doc, |format| {
        // Further down, no number is so near a pole that its result is small.
        let (lowest, terms) = [(10, 9), (18, 16)][format];
        (4..2 * lowest).map(|halves| around_zero(-f64::from(halves) / 2.0, terms)).collect()
    });
}

/// The zero in the half unit below `top` in three words, and the coefficients, five of them in two.
fn around_zero(top: f64, terms: usize) -> Vec<(Float, usize)> {
    let excess = |x: Float| x.gamma().abs().recip() - 1_u32;
    // The excess is negative from the pole to the zero.
    let (pole, other) = if top.fract() == 0.0 { (top, top - 0.5) } else { (top - 0.5, top) };
    let (mut near, mut far) = (real(pole), real(other));
    for _ in 0..256 {
        let middle = real(&near + &far) / 2_u32;
        (near, far) = if excess(middle.clone()) < 0 { (middle, far) } else { (near, middle) };
    }
    let interval = top - 0.5 - near.to_f64()..top - near.to_f64();
    let coefficients = interpolate(&interval, terms, |d| excess(real(d + &near)) / d);
    let sized = coefficients.into_iter().enumerate().map(|(at, c)| (c, 1 + usize::from(at < 5)));
    [(near.clone(), 3)].into_iter().chain(sized).collect()
}
