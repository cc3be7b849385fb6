use crate::sheet::{Sheet, Variable, both, pi};

pub fn recipe(sheet: &mut Sheet) {
    sheet.constant("ONE_OVER_PI", "`1/pi`.", pi().recip());
    sheet.tiered("ASIN", "`asin(s) = s + s^3 P(s^2)`.", both(0.0..0.25), [[5, 13], [5, 12]], |z| {
        ((z().sqrt().asin() / z().sqrt() - 1) / z(), z())
    });
    let atan = |z: Variable| ((z().sqrt().atan() / z().sqrt() - 1) / z(), z());
    sheet.polynomial("ATAN", "`atan(t) = t + t^3 P(t^2)`.", both(0.0..0.25), [6, 12], atan);
    sheet.polynomial("ATAN_SPEC", "The same up to `t = 1`.", both(0.0..1.0), [8, 19], atan);
}
