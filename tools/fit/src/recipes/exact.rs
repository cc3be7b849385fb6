use rug::Float;
use rug::ops::Pow;

use crate::remez::real;
use crate::source::{Source, both, pi};

/// The tables have so many nodes for each unit.
const NODES: u32 = 128;

pub fn recipe(source: &mut Source) {
    in_two_words(source);

    let constants = [pi() / 2, real(2).ln(), real(10).ln(), real(2).ln().recip()];
    source.big("BIG_CONSTANTS", "`pi/2`, `ln 2`, `ln 10` and `log2(e)`.", constants.into_iter());
    let factorial = |n| real(Float::factorial(n));
    source.big("INVERSE_FACTORIALS", "`1/n!`.", (0..44).map(|n| factorial(n).recip()));
    source.big("INVERSE_ODDS", "`1/(2n + 1)`.", (0..40).map(|n| real(2 * n + 1).recip()));
    let stirling = |n: u32| {
        let magnitude =
            factorial(2 * n - 2) * real(2 * n).zeta() * 2_u32 / (pi() * 2_u32).pow(2 * n);
        if n % 2 == 1 { magnitude } else { -magnitude }
    };
    source.big("STIRLING_TERMS", "`B(2n) / (2n (2n - 1))`, from `n = 1`.", (1..=24).map(stirling));
}

/// The fast paths, which only doubles have.
fn in_two_words(source: &mut Source) {
    let mut nodes = |name, doc, count: u32, function: fn(Float) -> Float| {
        let row = |node| vec![(function(real(node) / NODES), 2)];
        source.table(name, doc, |format| (0..count * format as u32).map(row).collect());
    };
    nodes("EXP_NODES", "`2^(n/128)`.", NODES, Float::exp2);
    nodes("ATAN_NODES", "`atan(n/128)`.", NODES + 1, Float::atan);

    let (doc, reach) = ("`e^r - 1 = r + r^2/2 + r^3 P(r)`.", 0.3467 / f64::from(NODES));
    source.polynomial("EXP_CLOSE", doc, both(-reach..reach), [0, 5], |r| {
        ((r().exp_m1() - r() - r().square() / 2) / (r().square() * r()), r().square())
    });
    let (doc, reach) = ("`atan(u) = u + u^3 P(u^2)`.", 0.501 / f64::from(NODES));
    source.polynomial("ATAN_CLOSE", doc, both(0.0..reach * reach), [0, 4], |z| {
        ((z().sqrt().atan() / z().sqrt() - 1) / z(), z())
    });

    let doc = "`2 atanh(t/2) = t P(t^2)`.";
    source.wide_polynomial("LOG_CLOSE", doc, both(0.0..0.117_76), ([0, 11], 3), |z| {
        let half = z().sqrt() / 2_u32;
        (half.clone().atanh() / half, real(1))
    });
    let squares = || both(0.0..0.79 * 0.79);
    source.wide_polynomial("SIN_CLOSE", "`sin(r) = r P(r^2)`.", squares(), ([0, 9], 4), |z| {
        (z().sqrt().sin() / z().sqrt(), z().sqrt() / z().sqrt().sin())
    });
    source.wide_polynomial("COS_CLOSE", "`cos(r) = P(r^2)`.", squares(), ([0, 10], 4), |z| {
        (z().sqrt().cos(), z().sqrt().cos().recip())
    });
}
