//! The geometric functions, and the common ones that round.

use rug::Float;
use rug::float::Constant;

use super::{TrueValue, decode};
use crate::check::harness::Call;
use crate::{Overload, Scalar};

fn real(value: f64) -> Float {
    Float::with_val(192, value)
}

pub fn true_values(overload: &Overload, call: &Call) -> Option<Vec<TrueValue>> {
    let (name, element) = (overload.builtin.name, overload.element());
    let (arguments, position) = (decode(overload, call), call.position);
    let [p, q] = [0, arguments.len() - 1].map(|index| &arguments[index]);
    let precise = |value| Some(TrueValue::new(element, value, 0.0));
    let pi = || Float::with_val(192, Constant::Pi);
    let truth = match name.strip_prefix("fast_").unwrap_or(name) {
        "degrees" => precise(real(p[0]) * 180 / pi()),
        "radians" => precise(real(p[0]) * pi() / 180),
        "dot" => sum(element, p.iter().zip(q).map(|(&a, &b)| real(a) * b).collect()),
        "cross" if position == 3 => precise(real(0.0)),
        "cross" => {
            let [j, k] = [1, 2].map(|step| (position + step) % 3);
            sum(element, vec![real(p[j]) * q[k], -real(p[k]) * q[j]])
        }
        "mix" => mix(element, &arguments.concat()),
        "smoothstep" => smoothstep(element, &arguments.concat()),
        function @ ("length" | "distance" | "normalize") => {
            let infinite = p.iter().any(|x| x.is_infinite()) && name == "normalize";
            let lane = |(&a, &b): (&f64, &f64)| match function {
                "distance" => real(a) - b,
                _ if infinite => real(if a.is_infinite() { a.signum() } else { 0.0 * a }),
                _ => real(a),
            };
            let lanes: Vec<_> = p.iter().zip(q).map(lane).collect();
            let squares = lanes.iter().fold(real(0.0), |sum, lane| sum + lane.clone().square());
            let normal = (element.emin() + 2..element.emax()).contains(&exponent(&squares));
            let defined = function == name || normal || squares.is_zero();
            let value = match function {
                "normalize" if squares.is_zero() => lanes[position].clone(),
                "normalize" => &lanes[position] / squares.sqrt(),
                _ => squares.sqrt(),
            };
            precise(value).filter(|_| defined)
        }
        _ => return None,
    };
    Some(Vec::from_iter(truth))
}

/// The least `n` for which `2^n` exceeds the magnitude; far above any format's if there is none.
fn exponent(value: &Float) -> i64 {
    value.get_exp().map_or(if value.is_zero() { i64::MIN } else { i64::MAX }, i64::from)
}

/// A value whose error is measured in ULP of `scale`; none if its terms may overflow.
fn at_scale(element: Scalar, value: Float, scale: Float) -> Option<TrueValue> {
    let in_range = exponent(&scale) <= element.emax() || scale.is_nan();
    in_range.then(|| TrueValue::new(element, value, scale.to_f64().max(f64::MIN_POSITIVE)))
}

fn sum(element: Scalar, terms: Vec<Float>) -> Option<TrueValue> {
    let scale = terms.iter().fold(real(0.0), |sum, term| sum + term.clone().abs());
    at_scale(element, terms.into_iter().reduce(|sum, term| sum + term)?, scale)
}

fn mix(element: Scalar, arguments: &[f64]) -> Option<TrueValue> {
    let &[x, y, a @ 0.0..=1.0] = arguments else { return None };
    at_scale(element, (real(y) - x) * a + x, real(x.abs()) + y.abs())
}

/// Its error is measured in ULP of the numbers just above 1.
fn smoothstep(element: Scalar, arguments: &[f64]) -> Option<TrueValue> {
    let &[low, high, x] = arguments else { return None };
    let width = real(high) - low;
    (width > 0 && exponent(&width) <= element.emax() && !x.is_nan()).then(|| {
        let t = ((real(x) - low) / width).clamp(&0, &1);
        TrueValue::new(element, t.clone().square() * (3 - 2 * t), 1.0)
    })
}
