use rug::Float;

use crate::remez::real;
use crate::source::{FORMATS, Source, both, split};

/// A little more than `ln(2) / 2`, because `k` is rounded from a rounded quotient.
const REDUCED: f64 = 0.3467;

/// Likewise for eighths.
const EIGHTH: f64 = 0.0435;
/// With the second word of the exponent in a power of floats.
const POWER: f64 = 0.065;

pub fn recipe(source: &mut Source) {
    source.constant("LN_2", "`ln 2`.", real(2).ln());
    source.constant("LN_10", "`ln 10`.", real(10).ln());
    source.constant("LOG10_2", "`log10(2)`.", real(2).log10());

    eighths(source);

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
    source.tiered("EXP2", "`2^r = 1 + r P(r)`.", both(-0.5..0.5), &[[5, 0], [6, 0]], |r| {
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

/// The table of `g 2^(j/8)`, and the series that go with it.
fn eighths(source: &mut Source) {
    let factors = [common_factor(0, 1 << 14), common_factor(1, 1 << 22)];
    let node = |format: usize, j: i32| (real(j) / 8_u32).exp2() * &factors[format];
    let error = |format: usize| {
        let lost = |j| split(node(format, j), format).nth(1).expect("it has words").abs();
        (0..8).map(|j| (lost(j) << (FORMATS[format].1 - 1)).to_f64()).fold(0.0, f64::max)
    };
    let doc = format!(
        "`g 2^(j/8)`. The factor `g` is near 1, and such that one word holds each within {:.3} ULP (double {:.3}).",
        error(0),
        error(1)
    );
    source.table("EIGHTHS", &doc, |format| (0..8).map(|j| vec![(node(format, j), 1)]).collect());
    source.table("HALF_EIGHTHS", "`g 2^(j/8) / 2` and `g 2^(-j/8) / 2`.", |format| {
        (0..8).map(|j| vec![(node(format, j - 8), 1), (node(format, -j - 8), 1)]).collect()
    });

    let bases = [
        ("EXP", "e", real(1), [5, 8]),
        ("EXP2", "2", real(2).ln(), [0, 8]),
        ("EXP10", "10", real(10).ln(), [0, 8]),
    ];
    for (stem, base, log, terms) in bases {
        let (doc, most) = (format!("`{base}^r = g (1 + P(r))`."), EIGHTH / log.to_f64());
        let name = format!("{stem}_EIGHTH");
        source.tiered_by_format(
            &name,
            &doc,
            [-POWER..POWER, -most..most],
            &[terms],
            |format, r| ((r() * &log).exp() / &factors[format] - 1, real(1)),
        );
    }
    let squares = || both(0.0..EIGHTH * EIGHTH);
    let doc = "`cosh(r) = g (1 + P(r^2))`.";
    source.tiered_by_format("COSH_EIGHTH", doc, squares(), &[[2, 4], [3, 4]], |format, z| {
        (z().sqrt().cosh() / &factors[format] - 1, real(1))
    });
    let doc = "`sinh(r) = g r P(r^2)`.";
    source.tiered_by_format("SINH_EIGHTH", doc, squares(), &[[2, 4]], |format, z| {
        (z().sqrt().sinh() / z().sqrt() / &factors[format], z().sqrt())
    });
}

/// Of the first so many numbers of a format from 1 up, the `g` for which every `g 2^(j/8)` is
/// closest to one too. This is Gal's method, and spares the table its second words.
fn common_factor(format: usize, count: u64) -> Float {
    let places = FORMATS[format].1 - 1;
    let fraction = |x: Float| (x << 64_u32).to_integer().expect("it is finite").to_u64_wrapping();
    // In ULP, the product with `1 + i 2^-places` is `node 2^places + i node`.
    let nodes = (1..8).map(|j| (real(j) / 8_u32).exp2());
    let lines = Vec::from_iter(nodes.map(|node| [node.clone() << places, node].map(fraction)));
    let worst = |&i: &u64| {
        let at = |[start, slope]: &[u64; 2]| start.wrapping_add(slope.wrapping_mul(i));
        lines.iter().map(|line| at(line).cast_signed().unsigned_abs()).max()
    };
    (real((0..count).min_by_key(worst).expect("there are some")) >> places) + 1
}
