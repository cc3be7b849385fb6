use crate::source::{Source, Variable, both, pi};

pub fn recipe(source: &mut Source) {
    source.constant("ONE_OVER_PI", "`1/pi`.", pi().recip());
    source.tiered(
        "ASIN",
        "`asin(s) = s + s^3 P(s^2)`.",
        both(0.0..0.25),
        &[[5, 12], [5, 13]],
        |z| ((z().sqrt().asin() / z().sqrt() - 1) / z(), z()),
    );
    let atan = |z: Variable| ((z().sqrt().atan() / z().sqrt() - 1) / z(), z());
    source.polynomial("ATAN", "`atan(t) = t + t^3 P(t^2)`.", both(0.0..0.25), [6, 12], atan);
    source.tiered(
        "ATAN_STEEP",
        "The same up to `t = 3/5`.",
        both(0.0..0.36),
        &[[5, 13], [6, 14]],
        atan,
    );
    source.polynomial("ATAN_SPEC", "The same up to `t = 1`.", both(0.0..1.0), [8, 19], atan);
}
