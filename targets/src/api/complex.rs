//! OCML's complex functions, with the special values of C's Annex G.
//!
//! The formulas for the tangent and the inverse functions are Kahan's, from "Branch Cuts for Complex
//! Elementary Functions". An error is small beside the magnitude of the result, but it need not be
//! beside a much smaller part.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E};

use gentype::record::routine::{Cell, Datum, Flag, Routine};
use gentype::record::{AsOperand, Formal, Type};
use gentype::{Float, Mask};

use super::adapter::{adapter, call};

trait Real: Float + Datum {
    /// The builtin of this name.
    fn of(name: &str, inputs: &[Self]) -> Self {
        Self::from_operand(call(name, &Vec::from_iter(inputs.iter().map(|x| x.operand())))[0])
    }

    fn sine_and_cosine(self) -> (Self, Self) {
        let both = call("sincos", &[self.operand()]);
        (Self::from_operand(both[0]), Self::from_operand(both[1]))
    }
}

impl<F: Float + Datum> Real for F {}

/// The real part and the imaginary one.
type Complex<F> = (F, F);
type Function<F> = fn(Complex<F>) -> Complex<F>;

/// Beyond this, `e^-x` is lost in a sum with `e^x`.
const ONE_SIDED: f64 = 20.0;
/// What the double `LN_2` lacks.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;

pub fn adapters() -> Vec<Routine> {
    [of_format::<Cell<f32>>(), of_format::<Cell<f64>>()].concat()
}

fn of_format<F: Real>() -> Vec<Routine> {
    let functions: [(&str, Function<F>); 15] = [
        ("exp", exp),
        ("log", log),
        ("sqrt", sqrt),
        ("sinh", |z| hyperbolic(true, z)),
        ("cosh", |z| hyperbolic(false, z)),
        ("tanh", tanh),
        ("sin", |z| swap(hyperbolic(true, swap(z)))),
        ("cos", |(x, y)| hyperbolic(false, (-y, x))),
        ("tan", |z| swap(tanh(swap(z)))),
        ("asin", asin),
        ("acos", acos),
        ("atan", |z| swap(atanh(swap(z)))),
        ("asinh", |z| swap(asin(swap(z)))),
        ("acosh", acosh),
        ("atanh", atanh),
    ];
    let (pair, name) =
        (Formal::Value(Type::new(F::TYPE, 2)), |stem| format!("__ocml_c{stem}_f{}", F::BITS));
    let parts = |lanes: Vec<F>| (lanes[0], lanes[1]);
    let lanes = |(x, y): Complex<F>| vec![x.operand(), y.operand()];
    let unary = |(stem, function): (_, Function<F>)| {
        adapter(Some(pair), name(stem), &[pair], move |given| {
            lanes(function(parts(given.lanes(0))))
        })
    };
    let others = [
        adapter(Some(Formal::scalar(F::TYPE)), name("abs"), &[pair], |z| call("hypot", z.0[0])),
        adapter(Some(pair), name("div"), &[pair, pair], move |given| {
            lanes(quotient(parts(given.lanes(0)), parts(given.lanes(1))))
        }),
    ];
    functions.into_iter().map(unary).chain(others).collect()
}

/// `i` times the conjugate. On both sides of an odd function, it turns circular into hyperbolic.
fn swap<F: Real>((x, y): Complex<F>) -> Complex<F> {
    (y, x)
}

/// The larger magnitude of the parts. An infinity prevails over NaN.
fn extent<F: Real>((x, y): Complex<F>) -> F {
    (x.abs().lt(y.abs()) | y.is_infinite()).select(y.abs(), x.abs())
}

/// Whether 1 is lost beside `z`.
fn is_large<F: Real>(z: Complex<F>) -> Flag {
    extent(z).gt(1.0 / F::EPSILON)
}

/// `(m, n)` with `e^x = m 2^n`, so that a small factor can keep the product finite.
fn scaled_exp<F: Real>(x: F) -> (F, F::Int) {
    // Even the least subnormal factor overflows there.
    let most = (2 * (F::EMAX + F::DIGITS)) as f64 * LN_2;
    let (k, n) = x.gt(ONE_SIDED).select(x.at_most(most), 0.0).round_product(LOG2_E);
    let high = F::TYPE.decode(F::TYPE.encode(LN_2));
    let rest = k.fma(high - LN_2 - LN_2_REST, k.fma(-high, x.at_most(most)));
    (F::of("exp", &[rest]), n)
}

/// `a b 2^n`, where a zero factor prevails over NaN.
fn product<F: Real>(a: F, b: F, n: F::Int) -> F {
    let zero = a.eq(0.0).select(a, b);
    let plain = (a * b).scale_any(n);
    (plain.is_nan() & zero.eq(0.0)).select(zero, plain)
}

fn exp<F: Real>((x, y): Complex<F>) -> Complex<F> {
    let ((m, n), (sine, cosine)) = (scaled_exp(x), y.sine_and_cosine());
    let z = ((m * cosine).scale_any(n), y.eq(0.0).select(y, (m * sine).scale_any(n)));
    let limit = x.lt(0.0).select((F::from(0.0), F::from(0.0)), (x, sine));
    (x.is_infinite() & !y.is_finite()).select(limit, z)
}

/// `sinh z` or `cosh z`.
fn hyperbolic<F: Real>(is_sine: bool, (x, y): Complex<F>) -> Complex<F> {
    let far = || {
        let (m, n) = scaled_exp(x.abs());
        (m.with_sign_of(x), m, n - 1)
    };
    let near = (F::of("sinh", &[x]), F::of("cosh", &[x]), F::int(0));
    let ((sinh, cosh, n), (sine, cosine)) =
        (x.abs().gt(ONE_SIDED).rarely(far, near), y.sine_and_cosine());
    let (first, second) = if is_sine { (sinh, cosh) } else { (cosh, sinh) };
    let real = (x.is_infinite() & !y.is_finite()).select(x.abs(), product(first, cosine, n));
    (real, product(second, sine, n))
}

fn tanh<F: Real>((x, y): Complex<F>) -> Complex<F> {
    let (t, s) = (F::of("tan", &[y]), F::of("sinh", &[x.confine(-ONE_SIDED, ONE_SIDED)]));
    let (secant, cosh) = (t.fma(t, 1.0), s.fma(s, 1.0).sqrt());
    let below = (secant * s).fma(s, 1.0);
    let far = || {
        let e = F::of("exp", &[-x.abs()]);
        let z = (F::from(1.0).with_sign_of(x), t / secant * 4.0 * e * e);
        y.is_finite().select(z, x.is_infinite().select((z.0, F::from(0.0)), (t, t)))
    };
    let (real, imaginary) =
        x.abs().gt(ONE_SIDED).rarely(far, (secant * s * cosh / below, t / below));
    (x.eq(0.0).select(x, real), y.eq(0.0).select(y, imaginary))
}

/// `z 4^-n` and `n`, such that its magnitude neither overflows nor is subnormal.
fn moderated<F: Real>(z: Complex<F>) -> (Complex<F>, F::Int) {
    let for_small = extent(z).lt(F::MIN_NORMAL / F::EPSILON).select(F::int(-F::DIGITS), 0);
    let n = extent(z).gt(1.0 / F::MIN_NORMAL).select(F::int(1), for_small);
    let factor = F::pow2(n * -2);
    ((z.0 * factor, z.1 * factor), n)
}

/// `log |z|`, where `z` is not near the unit circle.
fn log_magnitude<F: Real>(z: Complex<F>) -> F {
    let ((x, y), n) = moderated(z);
    F::from_small_int(n).fma(2.0 * LN_2, F::of("log", &[F::of("hypot", &[x, y])]))
}

fn log<F: Real>(z @ (x, y): Complex<F>) -> Complex<F> {
    let (a, b) = x.abs().lt(y.abs()).select((y, x), (x, y));
    // `a^2 + b^2 - 1`, with the errors of both squares.
    let (p, q) = (a * a, b * b);
    let excess = (p - 1.0 + q) + (a.fma(a, -p) + b.fma(b, -q));
    let is_near = p.gt(0.25) & p.lt(4.0);
    (is_near.select(F::of("log1p", &[excess]) * 0.5, log_magnitude(z)), F::of("atan2", &[y, x]))
}

fn sqrt<F: Real>(z @ (x, y): Complex<F>) -> Complex<F> {
    let ((u, v), n) = moderated(z);
    let larger = ((u.abs() + F::of("hypot", &[u, v])) * 0.5).sqrt() * F::pow2(n);
    let smaller = larger.eq(0.0).select(larger, y.abs() / (larger + larger));
    let (real, imaginary) = x.lt(0.0).select((smaller, larger), (larger, smaller));
    y.is_infinite().select((y.abs(), y), (real, imaginary.with_sign_of(y)))
}

/// `sqrt(1 - z)`, `sqrt(1 + z)`, and the imaginary part of `asin z`.
fn roots<F: Real>(z @ (x, y): Complex<F>) -> (Complex<F>, Complex<F>, F) {
    let (a, b) = (sqrt((F::from(1.0) - x, -y)), sqrt((x + 1.0, y)));
    let near = F::of("asinh", &[a.0.fma(b.1, -(a.1 * b.0))]);
    (a, b, is_large(z).rarely(|| log_magnitude(z) + LN_2, near).with_sign_of(y))
}

fn asin<F: Real>(z @ (x, y): Complex<F>) -> Complex<F> {
    let (a, b, imaginary) = roots(z);
    let cosine = is_large(z).select(y.abs(), a.0.fma(b.0, -(a.1 * b.1)).abs());
    (x.eq(0.0).select(x, F::of("atan2", &[x, cosine])), imaginary)
}

fn acos<F: Real>(z @ (x, y): Complex<F>) -> Complex<F> {
    let (a, b, imaginary) = roots(z);
    let (above, below, factor) =
        is_large(z).select((y.abs(), x, F::from(1.0)), (a.0, b.0, F::from(2.0)));
    (x.eq(0.0).select(F::from(FRAC_PI_2), F::of("atan2", &[above, below]) * factor), -imaginary)
}

fn acosh<F: Real>(z: Complex<F>) -> Complex<F> {
    let (angle, growth) = acos(z);
    (growth.abs(), z.1.is_nan().select(angle, angle.with_sign_of(z.1)))
}

fn atanh<F: Real>(z @ (x, y): Complex<F>) -> Complex<F> {
    let (a, gap) = (x.abs(), F::from(1.0) - x.abs());
    let real = F::of("log1p", &[a * 4.0 / gap.fma(gap, y * y)]) * 0.25;
    // Beside a pole the square of `y` may underflow.
    let is_at_pole = gap.eq(0.0) & y.abs().lt(F::EPSILON);
    let real = is_at_pole.rarely(|| (F::from(LN_2) - F::of("log", &[y.abs()])) * 0.5, real);
    let angle = F::of("atan2", &[y.abs() * 2.0, y.fma(-y, gap * (a + 1.0))]) * 0.5;
    let far = || {
        let h = F::of("hypot", &[x, y]);
        (
            h.is_infinite().select(F::from(0.0), a / h / h),
            (y.is_nan() | h.is_nan()).select(h + y, FRAC_PI_2),
        )
    };
    let (real, angle) = is_large(z).rarely(far, (real, angle));
    (x.eq(0.0).select(x, real.with_sign_of(x)), angle.with_sign_of(y))
}

/// `z 2^-n` and `n`, with the larger part from 1 to 2 if it is finite and not zero.
fn normalized<F: Real>(z: Complex<F>) -> (Complex<F>, F::Int) {
    // Beside an infinity, the other part shrinks so that its products stay finite.
    let n = extent(z).is_finite_nonzero().select(extent(z).split_exponent().1, 2);
    ((z.0.scale_any(F::int(0) - n), z.1.scale_any(F::int(0) - n)), n)
}

fn quotient<F: Real>(dividend: Complex<F>, w: Complex<F>) -> Complex<F> {
    let by_conjugate =
        |(a, b): Complex<F>, (c, d): Complex<F>| (a.fma(c, b * d), b.fma(c, -(a * d)));
    let ((z, m), (w, n)) = (normalized(dividend), normalized(w));
    let (above, below) = (by_conjugate(z, w), w.0.fma(w.0, w.1 * w.1));
    let plain = ((above.0 / below).scale_any(m - n), (above.1 / below).scale_any(m - n));

    // A quotient that is an infinity or zero has come out as two NaNs.
    let limit = || {
        let times = |(x, y): Complex<F>, factor: F| (x * factor, y * factor);
        let unit = |x: F| x.is_infinite().select(F::from(1.0), 0.0).with_sign_of(x);
        let direction = |(x, y): Complex<F>| (unit(x), unit(y));
        let is_finite = |(x, y): Complex<F>| x.is_finite() & y.is_finite();
        let infinity = F::from(f64::INFINITY);
        let cases = [
            (
                extent(w).is_infinite() & is_finite(z),
                times(by_conjugate(z, direction(w)), 0.0.into()),
            ),
            (
                extent(z).is_infinite() & is_finite(w),
                times(by_conjugate(direction(z), w), infinity),
            ),
            (below.eq(0.0), times(dividend, infinity.with_sign_of(w.0))),
        ];
        cases.into_iter().fold(plain, |other, (holds, value)| holds.select(value, other))
    };
    (plain.0.is_nan() & plain.1.is_nan()).rarely(limit, plain)
}
