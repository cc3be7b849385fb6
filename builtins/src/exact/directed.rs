//! Rounding in a direction, by finding on which side of the nearest number the true result lies.

use core::f64::consts::FRAC_PI_4;

use gentype::{Float, Instance, Mask, Of, Val, Value};

use super::big::{Big, Truth, Word};
use super::close::bit;
use super::format::operand;
use super::functions::accurate_of;
use super::unrounded::Unrounded;
use crate::fit;

type Double<B> = Val<B, f64>;

/// The results of the function `name` toward zero and away from it, from the `nearest` one. Where that
/// is zero, infinite or NaN, both are that too. Gives none if the exact tier lacks the function.
pub fn toward_and_away<F: Float>(name: &str, arguments: &[F], nearest: F) -> Option<(F, F)> {
    let wide = [0, arguments.len() - 1].map(|at| arguments[at].convert::<Of<F, f64>>());
    let side = side(name, &wide[..arguments.len()], nearest.convert())?.convert::<F::Int>();
    let side = nearest.is_finite_nonzero().select(side, 0);
    let moved = |steps: F::Int| F::from_bits(nearest.to_bits() + steps);
    Some((moved(side.at_most(0)), moved(side.at_least(0))))
}

/// 1 if the true result has a greater magnitude than `y`, -1 if a lesser one, and 0 if it is `y`.
fn side<B: Instance>(name: &str, x: &[Double<B>], y: Double<B>) -> Option<Word<B>> {
    let Unrounded { hi, ends, factor, power, is_usual } = Unrounded::of_doubles(name, x)?;
    let unscaled = (y / factor).scale_in_halves(-power);
    let [low, high] = [ends.0, ends.1].map(|lo| (hi - unscaled + lo).flip_sign(unscaled.to_bits()));
    let is_known = is_usual & ((low.gt(0.0) & high.gt(0.0)) | (low.lt(0.0) & high.lt(0.0)));

    let accurately = || {
        let [(first, one), (last, other)] = [x[0], x[x.len() - 1]].map(operand);
        let magnitude = accurate_of(name, &[first, last][..x.len()]).expect("it has a fast path");
        let excess = magnitude.abs() - Big::of(y.abs());
        let is_noise = excess.exponent.lt(magnitude.exponent - Big::<B>::GOOD);
        let found = is_noise.select(lean(name, x, y), sign(!excess.is_negative()));
        (one & other).select(found, of_special(name, y))
    };
    Some((!is_known & y.is_finite_nonzero()).rarely(accurately, sign(low.gt(0.0))))
}

fn sign<B: Instance>(is_positive: Truth<B>) -> Word<B> {
    is_positive.select(Word::from(1), -1)
}

/// The side where an argument is zero or infinite. Only an angle is then inexact, and it is a
/// multiple of `pi/4`.
fn of_special<B: Instance>(name: &str, y: Double<B>) -> Word<B> {
    if !matches!(name, "acos" | "atan" | "atan2") {
        return 0.into();
    }
    let angle = fit::PI.double_word() * (y.abs().round_product(1.0 / FRAC_PI_4).0 * 0.25);
    sign((angle.hi - y.abs() + angle.lo).gt(0.0))
}

/// The side where the accurate path cannot tell the result from `y`. Either it is exact, or the
/// function is next to its tangent at 0 or to an asymptote, and the next term of its series decides.
fn lean<B: Instance>(name: &str, arguments: &[Double<B>], y: Double<B>) -> Word<B> {
    let (x, last) = (arguments[0], arguments[arguments.len() - 1]);
    let (a, of_x, is_tiny) = (x.abs(), sign(x.gt(0.0)), x.abs().lt(bit(40)));
    let only_if = |is_inexact: Truth<B>, side: Word<B>| is_inexact.select(side, 0);
    match name {
        "asin" | "atanh" | "cosh" | "sinh" | "tan" => 1.into(),
        "asinh" | "atan" | "cos" | "erf" | "sin" | "tanh" => (-1).into(),
        "expm1" => of_x,
        "log1p" => -of_x,
        "exp" | "exp10" | "exp2" => only_if(is_tiny, of_x),
        "acospi" | "tgamma" => only_if(is_tiny, -of_x),
        "cospi" => only_if(is_tiny, (-1).into()),
        "erfc" => sign(is_tiny & x.lt(0.0)),
        "atanpi" => only_if(a.ne(1.0), (-1).into()),
        "atan2pi" => only_if(a.ne(last.abs()), sign(last.lt(0.0) & a.gt(last.abs()))),
        "hypot" => only_if(y.eq(a.at_least(last.abs())), 1.into()),
        _ => 0.into(),
    }
}
