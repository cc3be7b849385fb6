use crate::remez::real;
use crate::sheet::{Sheet, both};

pub fn recipe(sheet: &mut Sheet) {
    sheet.constant("LN_2", "`ln 2`.", real(2).ln());

    // A little more than ln(2) / 2, because k is rounded from a rounded quotient.
    let reduced = both(-0.3467..0.3467);
    sheet.polynomial("EXP", "`e^r = 1 + r + r^2 P(r)`.", reduced, [5, 10], |r| {
        ((r().exp_m1() - r()) / r().square(), r().square() / r().exp())
    });
}
