use std::ops::Range;

use rug::Float;

use super::trig::POLE;
use crate::remez::real;
use crate::source::{Source, Variable, both, pi};

pub fn recipe(source: &mut Source) {
    let ln_2 = || real(2).ln();
    // Each of these is fitted for its own relative error.
    let mut fit = |name, doc, interval: Range<f64>, terms, target: &dyn Fn(Variable) -> Float| {
        source
            .polynomial(name, doc, both(interval), [0, terms], |x| (target(x), target(x).recip()));
    };
    // For a series in `z = r^2`.
    let odd = |function: fn(Float) -> Float, z: Variable| function(z().sqrt()) / z().sqrt();

    fit("EXP2_SHORT", "`2^r - 1 = r P(r)`.", -0.5..0.5, 8, &|r| (r() * ln_2()).exp_m1() / r());
    fit("COSH_SHORT", "`cosh(r ln 2) = P(r^2)`.", 0.0..0.25, 5, &|z| (z().sqrt() * ln_2()).cosh());
    fit("SINH_SHORT", "`sinh(r ln 2) = r P(r^2)`.", 0.0..0.25, 4, &|z| {
        odd(|r| (r * real(2).ln()).sinh(), z)
    });
    fit("LOG2_SHORT", "`log2((1 + s) / (1 - s)) = s P(s^2)`.", 0.0..0.029_438, 6, &|z| {
        odd(Float::atanh, z) * 2_u32 / ln_2()
    });
    fit("SIN_SHORT", "`sin(r) = r P(r^2)`.", 0.0..2.4675, 6, &|z| odd(Float::sin, z));
    let doc = "`tan(r) (1 - c r^2) = r P(r^2)`, where `c` is that of `TAN`.";
    fit("TAN_SHORT", doc, 0.0..0.6169, 5, &|z| odd(Float::tan, z) * (1_u32 - z() * POLE));
    fit("ASIN_SHORT", "`asin(t) = t P(t^2)`.", 0.0..0.25, 8, &|z| odd(Float::asin, z));
    fit("ATAN_SHORT", "`atan(t) = t P(t^2)`.", 0.0..0.1716, 7, &|z| odd(Float::atan, z));
    let doc = "`erfc(a) = e^(-a^2) t P(t - 1/5)`, where `t = 1 / (a + 3)`.";
    fit("ERFC_SHORT", doc, 1.0 / 13.25 - 0.2..1.0 / 3.0 - 0.2, 12, &|u| {
        let a = || (u() + 0.2_f64).recip() - 3_u32;
        a().erfc() * a().square().exp() * (a() + 3_u32)
    });

    source.polynomial("ERF_SHORT", "`erfc(a) = 2^(a P(a))`.", both(0.0..4.9), [0, 14], |a| {
        (a().erfc().log2() / a(), a() * ln_2() * a().erfc() / a().erf())
    });
    let doc = "`STIRLING` from 4 on, for logarithms to the base 2.";
    source.polynomial("STIRLING_SHORT", doc, both(0.0..1.0 / 16.0), [0, 6], |z| {
        let y = || z().recip_sqrt();
        let leading = (y() - 0.5) * (y().ln() - 1_u32) + ((pi() * 2_u32).ln() - 1_u32) / 2_u32;
        ((y().ln_gamma() - leading) * y() / ln_2(), z().sqrt())
    });
}
