use crate::remez::real;
use crate::sheet::{Sheet, both};

/// A little more than `ln(2) / 2`, because `k` is rounded from a rounded quotient.
const REDUCED: f64 = 0.3467;

pub fn recipe(sheet: &mut Sheet) {
    sheet.constant("LN_2", "`ln 2`.", real(2).ln());
    sheet.constant("LN_10", "`ln 10`.", real(10).ln());
    sheet.constant("LOG10_2", "`log10(2)`.", real(2).log10());

    sheet.polynomial("EXP", "`e^r = 1 + r + r^2 P(r)`.", both(-REDUCED..REDUCED), [5, 10], |r| {
        ((r().exp_m1() - r()) / r().square(), r().square() / r().exp())
    });
    sheet.polynomial("EXP_SPEC", "`e^r = 1 + r P(r)`.", both(-REDUCED..REDUCED), [5, 11], |r| {
        (r().exp_m1() / r(), r() / r().exp())
    });
    let doc = "`e^r - 1 = r + r^2 P(r)`.";
    sheet.polynomial("EXPM1_SPEC", doc, both(-REDUCED..REDUCED), [5, 10], |r| {
        ((r().exp_m1() - r()) / r().square(), r().square() / r().exp_m1())
    });
    let doc = "`e^r - 1 = r + r^2/2 + r^3 P(r)`.";
    sheet.polynomial("EXPM1", doc, both(-REDUCED..REDUCED), [5, 10], |r| {
        let cube = r().square() * r();
        ((r().exp_m1() - r() - r().square() / 2) / &cube, cube / r().exp_m1())
    });
    sheet.tiered("EXP2", "`2^r = 1 + r P(r)`.", both(-0.5..0.5), [[6, 11], [5, 11]], |r| {
        ((r().exp2() - 1) / r(), r() / r().exp2())
    });

    let squares = || both(0.0..REDUCED * REDUCED);
    sheet.tiered("SINH", "`sinh(r) = r + r^3 P(r^2)`.", squares(), [[3, 5], [2, 5]], |z| {
        ((z().sqrt().sinh() / z().sqrt() - 1) / z(), z())
    });
    sheet.polynomial("COSH", "`cosh(r) = 1 + r^2 P(r^2)`.", squares(), [3, 5], |z| {
        ((z().sqrt().cosh() - 1) / z(), z())
    });
}
