use crate::source::{Source, both};

pub fn recipe(source: &mut Source) {
    source.polynomial("ROUGH_EXP2", "`2^r = 1 + r P(r)`.", both(-0.5..0.5), [4, 0], |r| {
        ((r().exp2() - 1) / r(), r() / r().exp2())
    });
    // A power multiplies this one's error by up to 100.
    source.polynomial("ROUGH_LOG2", "`log2(1 + f) = f P(f)`.", both(-0.293..0.415), [7, 0], |f| {
        (f().log2_1p() / f(), f() / f().log2_1p())
    });
    source.polynomial(
        "ROUGH_SIN",
        "`sin(r) = r + r^3 P(r^2)`.",
        both(0.0..1.58 * 1.58),
        [3, 0],
        |z| {
            let ratio = z().sqrt().sin() / z().sqrt();
            ((ratio.clone() - 1) / z(), z() / ratio)
        },
    );
}
