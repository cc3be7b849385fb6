use crate::sheet::{Sheet, both};

/// Where `erf` changes from one polynomial to the other.
const SPLIT: f64 = 13.0 / 16.0;

pub fn recipe(sheet: &mut Sheet) {
    let doc = "`erf(x) = x + x P(x^2)`.";
    sheet.polynomial("ERF_SMALL", doc, both(0.0..SPLIT * SPLIT), [6, 11], |z| {
        let ratio = z().sqrt().erf() / z().sqrt();
        (ratio.clone() - 1, ratio.recip())
    });

    let doc = "`erfc(13/16 + t) = e^P(t) / 4`, as closely as `erf` needs it.";
    let until_saturation = [0.0..4.0 - SPLIT, 0.0..6.0 - SPLIT];
    sheet.polynomial("ERF_LARGE", doc, until_saturation, [7, 20], |t| {
        let erfc = (t() + SPLIT).erfc();
        ((erfc.clone() * 4_u32).ln(), erfc)
    });

    let doc = "`erfc(x) = e^(-x^2) P(t) / (x + 2)`, where `t = (x - 2) / (x + 2)`.";
    let until_underflow = [10.25, 27.5].map(|x| -1.0..(x - 2.0) / (x + 2.0));
    sheet.wide_polynomial("ERFC", doc, until_underflow, ([11, 27], 3), |t| {
        let x = || (t() + 1_u32) * 2_u32 / (1_u32 - t());
        let target = x().erfc() * x().square().exp() * (x() + 2_u32);
        (target.clone(), target.recip())
    });
}
