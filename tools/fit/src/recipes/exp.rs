use crate::remez::real;
use crate::source::{Source, both};

/// A little more than `ln(2) / 2`, because `k` is rounded from a rounded quotient.
const REDUCED: f64 = 0.3467;

pub fn recipe(source: &mut Source) {
    source.constant("LN_2", "`ln 2`.", real(2).ln());
    source.constant("LN_10", "`ln 10`.", real(10).ln());
    source.constant("LOG10_2", "`log10(2)`.", real(2).log10());

    source.polynomial("EXP", "`e^r = 1 + r + r^2 P(r)`.", both(-REDUCED..REDUCED), [5, 10], |r| {
        ((r().exp_m1() - r()) / r().square(), r().square() / r().exp())
    });
    source.polynomial("EXP_SPEC", "`e^r = 1 + r P(r)`.", both(-REDUCED..REDUCED), [5, 11], |r| {
        (r().exp_m1() / r(), r() / r().exp())
    });
    let doc = "`e^r - 1 = r + r^2 P(r)`.";
    source.polynomial("EXPM1_SPEC", doc, both(-REDUCED..REDUCED), [5, 10], |r| {
        ((r().exp_m1() - r()) / r().square(), r().square() / r().exp_m1())
    });
    let doc = "`e^r - 1 = r + r^2/2 + r^3 P(r)`.";
    source.polynomial("EXPM1", doc, both(-REDUCED..REDUCED), [5, 10], |r| {
        let cube = r().square() * r();
        ((r().exp_m1() - r() - r().square() / 2) / &cube, cube / r().exp_m1())
    });
    source.tiered("EXP2", "`2^r = 1 + r P(r)`.", both(-0.5..0.5), &[[5, 11], [6, 11]], |r| {
        ((r().exp2() - 1) / r(), r() / r().exp2())
    });

    let squares = || both(0.0..REDUCED * REDUCED);
    source.tiered("SINH", "`sinh(r) = r + r^3 P(r^2)`.", squares(), &[[2, 5], [3, 5]], |z| {
        ((z().sqrt().sinh() / z().sqrt() - 1) / z(), z())
    });
    source.polynomial("COSH", "`cosh(r) = 1 + r^2 P(r^2)`.", squares(), [3, 5], |z| {
        ((z().sqrt().cosh() - 1) / z(), z())
    });
    let doc = "`tanh(x) = x + x^3 P(x^2)`, up to `ln 2`.";
    source.polynomial("TANH", doc, both(0.0..4.0 * REDUCED * REDUCED), [6, 13], |z| {
        let ratio = z().sqrt().tanh() / z().sqrt();
        ((ratio.clone() - 1) / z(), z() / ratio)
    });
}
