use crate::sheet::{Sheet, both, pi};

pub fn recipe(sheet: &mut Sheet) {
    sheet.constant("ONE_OVER_PI", "`1/pi`.", pi().recip());
    sheet.polynomial("ASIN", "`asin(s) = s + s^3 P(s^2)`.", both(0.0..0.25), [5, 13], |z| {
        ((z().sqrt().asin() / z().sqrt() - 1) / z(), z())
    });
    sheet.polynomial("ATAN", "`atan(t) = t + t^3 P(t^2)`.", both(0.0..0.25), [6, 12], |z| {
        ((z().sqrt().atan() / z().sqrt() - 1) / z(), z())
    });
}
