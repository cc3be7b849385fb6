use rug::Float;

use super::log::cut;
use crate::remez::real;
use crate::source::{FORMATS, Source, both, pi};

/// The tables of doubles have so many nodes for each octave, right angle or unit.
const NODES: u32 = 256;

/// What a mantissa times its short reciprocal is within of 1.
const LOG_REACH: [f64; 2] = [0.0704, 0.003];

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
    let reaches = counts.map(|count| 0.3467 / f64::from(count)).map(|reach| -reach..reach);
    source.polynomial("EXP_CLOSE", "`e^r - 1 = r + r^2/2 + r^3 P(r)`.", reaches, [3, 4], |r| {
        ((r().exp_m1() - r() - r().square() / 2) / (r().square() * r()), r().square())
    });
}

fn logarithms(source: &mut Source) {
    source.constant_from("LN_2_SHORT", "`ln 2`, with a short first word.", |format| {
        cut(real(2).ln(), format)
    });
    let doc = "For each share of the mantissas around 1: a short reciprocal, and the logarithm that it lacks.";
    source.table("LOG_NODES", doc, |format| {
        // The rows, that of 1, and the steps in a unit of a reciprocal above 1.
        let (count, one, fine) = [(8, 4, 16.0), (NODES, 150, 256.0)][format];
        let row = |index: u32| {
            // Below 1 the rows are half as long, and the reciprocal's steps twice.
            let at =
                |steps: f64| 1.0 + steps / f64::from(count) / if steps < 0.0 { 2.0 } else { 1.0 };
            let steps = f64::from(index) - f64::from(one);
            let unit = if steps < 0.0 { fine } else { 2.0 * fine };
            // A tie goes toward 1.
            let whole = (unit / at(steps) + 0.49).floor();
            let inverse = whole / unit;
            for end in [at(steps - 0.5), at(steps + 0.5)] {
                let last_place = f64::from(1 << (whole as u32).trailing_zeros()) / unit;
                let room = last_place * if end < 1.0 { 1.0 } else { 2.0 };
                assert!(
                    (end * inverse - 1.0).abs() < room.min(LOG_REACH[format]),
                    "row {index} is inexact"
                );
            }
            let [hi, rest] = cut(real(inverse).recip().ln(), format);
            // With a fourth word, a row of doubles is two loads.
            vec![(real(inverse), 1), (hi, 1), (rest, 1 + format)]
        };
        (0..count).map(row).collect()
    });
    let doc = "`log(1 + r) = r - r^2/2 + r^3 P(r)`.";
    source.polynomial("LOG_CLOSE", doc, LOG_REACH.map(|reach| -reach..reach), [5, 6], |r| {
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
