use rug::Float;

use crate::remez::real;
use crate::source::{Source, both, pi};

/// Where the pieces end, and the expansions around infinity begin; for `i0` and `i1`, twice this.
const FAR: f64 = 8.0;

pub fn recipe(source: &mut Source) {
    source.constant("TWO_BY_PI", "`2/pi`.", 2 / pi());
    source.constant("SQRT_TWO_PI", "`sqrt(2 pi)`.", (pi() * 2_u32).sqrt());
    for n in [0, 1] {
        let (j, y) = (|x: Float| x.jn(n), |x: Float| x.yn(n));
        source.pieces(&format!("J{n}"), &format!("`j{n}`."), [FAR; 2], j);
        let doc = format!("`y{n}`; in the first piece less `(2/pi) (log(x) j{n}(x) - {n}/x)`.");
        source.pieces(&format!("Y{n}"), &doc, [FAR; 2], |x| {
            // Both terms are infinite at 0 itself. Beside the first piece, only signs are asked for.
            let x = x.max(&(real(1) >> 150));
            let singular = (x.clone().ln() * j(x.clone()) - n / x.clone()) * 2 / pi();
            if x < 0.5 { y(x) - singular } else { y(x) }
        });
        source.pieces(&format!("I{n}"), &format!("`i{n}`."), [2.0 * FAR; 2], |x| modified(n, x));

        let squares = || both(0.0..1.0 / (FAR * FAR));
        let doc = format!(
            "`hypot(j{n}(x), y{n}(x)) = sqrt(2 / (pi x)) (1 + z P(z))`, where `z = 1/x^2`."
        );
        source.polynomial(&format!("AMPLITUDE_{n}"), &doc, squares(), [4, 12], |z| {
            let x = || z().recip_sqrt();
            ((j(x()).hypot(&y(x())) * (pi() * x() / 2_u32).sqrt() - 1) / z(), z())
        });
        let doc = format!("The phase is `x - {}pi/4 + ({}/8 + z P(z)) / x`.", 2 * n + 1, 4 * n - 1);
        source.polynomial(&format!("PHASE_{n}"), &doc, squares(), [4, 13], |z| {
            let x = || z().recip_sqrt();
            let shift = y(x()).atan2(&j(x())) - x() + pi() * (2 * n + 1) / 4_u32;
            ((shift.remainder(&pi()) * x() - f64::from(4 * n - 1) / 8.0) / z(), z() / x())
        });

        let doc = format!("`i{n}(x) = e^x P(1/x) / sqrt(x)`.");
        let reciprocals = [110.0, 750.0].map(|overflow| 1.0 / overflow..0.5 / FAR);
        source.wide_polynomial(&format!("I{n}_FAR"), &doc, reciprocals, ([6, 14], 1), |u| {
            let target = modified(n, u().recip()) * (-u().recip()).exp() / u().sqrt();
            (target.clone(), target.recip())
        });
    }
}

/// `i0` or `i1`, by its series.
fn modified(n: i32, x: Float) -> Float {
    let ratio = x.clone().square() / 4_u32;
    let count = 60 + 2 * x.to_f64() as i32;
    let series = (1..count).rev().fold(real(1), |sum, k| sum * &ratio / (k * (k + n)) + 1);
    if n == 0 { series } else { series * x / 2 }
}
