use rug::Float;

use crate::remez::real;
use crate::source::{FORMATS, Source, both, pi};

/// The tables of doubles have so many nodes for each octave, right angle or unit.
const NODES: u32 = 256;

pub fn recipe(source: &mut Source) {
    exponentials(source);
    logarithms(source);
    angles(source);

    source.fine_pieces("ERF_PIECES", "`erf`.", 7.0, Float::erf);
    source.fine_pieces("ERFCX_PIECES", "`e^(x^2) erfc(x)`.", 28.0, |x| {
        x.clone().square().exp() * x.erfc()
    });
    source.fine_pieces("LGAMMA_PIECES", "`log(gamma(1 + x))`.", 255.0, |x| (x + 1_u32).ln_gamma());
    source.constant("LOG_ROOT_TWO_PI", "`log(2 pi) / 2`.", (pi() * 2_u32).ln() / 2);
}

fn exponentials(source: &mut Source) {
    let doc = "`2^(j/8)` for float and `2^(j/256)` for double, and the share of it that rounding has lost.";
    let counts = [8, NODES];
    source.table("EXP_NODES", doc, |format| {
        let row = |node| {
            let power = (real(node) / counts[format]).exp2();
            let rounded = real(Float::with_val(FORMATS[format].1, &power));
            vec![(rounded.clone(), 1), ((power / rounded).ln(), 1)]
        };
        (0..counts[format]).map(row).collect()
    });
    let reaches = || counts.map(|count| 0.3467 / f64::from(count)).map(|reach| -reach..reach);
    source.polynomial("EXP_CLOSE", "`e^r = 1 + r + r^2 P(r)`.", reaches(), [4, 5], |r| {
        ((r().exp_m1() - r()) / r().square(), r().square())
    });
    source.polynomial("EXPM1_CLOSE", "`e^r - 1 = r + r^2/2 + r^3 P(r)`.", reaches(), [0, 4], |r| {
        ((r().exp_m1() - r() - r().square() / 2) / (r().square() * r()), r().square())
    });
}

fn logarithms(source: &mut Source) {
    // So many places leave room for a factor of any exponent.
    let cut = |x: Float| {
        let hi = (x.clone() << 42_u32).round() >> 42_u32;
        [hi.clone(), x - hi]
    };
    source.constant_from("LN_2_SHORT", "`ln 2`, with a short first word.", |_| cut(real(2).ln()));
    let doc = "For each 256th of the mantissas around 1: a short reciprocal, and the logarithm that it lacks.";
    source.table("LOG_NODES", doc, |format| {
        let row = |index: u32| {
            let steps = f64::from(index) - 150.0;
            // Below 1 the steps are half as long, and the reciprocal's twice. A tie goes toward 1.
            let (middle, unit) = if steps < 0.0 {
                (1.0 + steps / 512.0, 256.0)
            } else {
                (1.0 + steps / 256.0, 512.0)
            };
            let inverse = real((unit / middle + 0.49).floor() / unit);
            let [hi, rest] = cut(inverse.clone().recip().ln());
            // With a fourth word, a row is two loads.
            vec![(inverse, 1), (hi, 1), (rest, 2)]
        };
        (0..NODES * format as u32).map(row).collect()
    });
    let doc = "`log(1 + r) = r - r^2/2 + r^3 P(r)`.";
    source.polynomial("LOG_CLOSE", doc, both(-0.003..0.003), [0, 6], |r| {
        ((r().ln_1p() - r() + r().square() / 2) / (r().square() * r()), real(1))
    });
}

fn angles(source: &mut Source) {
    let mut nodes = |name, doc, count: u32, row: fn(Float) -> Vec<Float>| {
        let row = |node| row(real(node) / NODES).into_iter().map(|value| (value, 2)).collect();
        source.table(name, doc, |format| (0..count * format as u32).map(row).collect());
    };
    nodes("SINE_NODES", "The sine and the cosine of `j/256` right angles.", NODES + 1, |share| {
        vec![(share.clone() / 2_u32).sin_pi(), (share / 2_u32).cos_pi()]
    });
    nodes("ATAN_NODES", "`atan(j/256)`.", NODES + 1, |slope| vec![slope.atan()]);
    nodes("ASIN_NODES", "`asin(j/256)`, and its cosine.", 183, |sine| {
        vec![sine.clone().asin(), sine.asin().cos()]
    });

    // On the circle, a step of the sine is up to sqrt(2) times as long.
    let squares = |steps: f64| both(0.0..(steps / f64::from(NODES)).powi(2));
    source.polynomial("ATAN_CLOSE", "`atan(u) = u + u^3 P(u^2)`.", squares(0.501), [0, 3], |z| {
        ((z().sqrt().atan() / z().sqrt() - 1) / z(), z())
    });
    source.polynomial("ASIN_CLOSE", "`asin(u) = u + u^3 P(u^2)`.", squares(0.71), [0, 3], |z| {
        ((z().sqrt().asin() / z().sqrt() - 1) / z(), z())
    });
}
