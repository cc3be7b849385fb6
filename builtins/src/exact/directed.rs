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
/// is zero or NaN, or the exponent overflows in every direction, both are that too. Gives none if the
/// exact tier lacks the function.
pub fn toward_and_away<F: Float>(name: &str, arguments: &[F], nearest: F) -> Option<(F, F)> {
    let wide = [0, arguments.len() - 1].map(|at| arguments[at].convert::<Of<F, f64>>());
    // Infinity stands for the power of two after the greatest number.
    let (y, doubling) =
        nearest.is_infinite().select((F::pow2(F::EMAX), F::int(1)), (nearest.abs(), F::int(0)));
    let side = side(
        name,
        &wide[..arguments.len()],
        (y.with_sign_of(nearest).convert(), doubling.convert()),
    )?;
    let side =
        y.is_finite_nonzero().select(side.convert::<F::Int>().at_most(F::int(1) - doubling), 0);
    let moved = |steps: F::Int| F::from_bits(nearest.to_bits() + steps);
    Some((moved(side.at_most(0)), moved(side.at_least(0))))
}

/// 1 if the true result has a greater magnitude than `y 2^n`, -1 if a lesser one, and 0 if it is that.
fn side<B: Instance>(name: &str, x: &[Double<B>], (y, n): (Double<B>, Word<B>)) -> Option<Word<B>> {
    let Unrounded { hi, ends, factor, power, is_usual } = Unrounded::of_doubles(name, x)?;
    let unscaled = (y / factor).scale_in_halves(n - power);
    let [low, high] = [ends.0, ends.1].map(|lo| (hi - unscaled + lo).flip_sign(unscaled.to_bits()));
    let is_known = is_usual & ((low.gt(0.0) & high.gt(0.0)) | (low.lt(0.0) & high.lt(0.0)));

    let in_doubt = || {
        let [(first, one), (last, other)] = [x[0], x[x.len() - 1]].map(operand);
        let lean = lean(name, x, y);
        let accurately = || {
            let magnitude =
                accurate_of(name, &[first, last][..x.len()]).expect("it has a fast path");
            let excess = magnitude.abs() - Big::of(y.abs()).scale(n);
            let is_noise = excess.exponent.lt(magnitude.exponent - Big::<B>::GOOD);
            is_noise.select(lean, sign(!excess.is_negative()))
        };
        let found = (one & other & !is_on_asymptote(name, x[0], y)).rarely(accurately, lean);
        (one & other).select(found, of_special(name, y))
    };
    Some((!is_known & y.is_finite_nonzero()).rarely(in_doubt, sign(low.gt(0.0))))
}

/// Whether `y` is on a line that the function never crosses, so that it has only its [`lean`] side.
/// That spares the accurate path the tiny arguments and the saturated results.
fn is_on_asymptote<B: Instance>(name: &str, x: Double<B>, y: Double<B>) -> Truth<B> {
    let (is_itself, is_one) = (y.eq(x) & x.abs().lt(1.0), y.abs().eq(1.0));
    match name {
        "asin" | "asinh" | "atan" | "atanh" | "log1p" | "sin" | "sinh" | "tan" => is_itself,
        "tanh" => is_itself | is_one,
        "expm1" => is_itself | y.eq(-1.0),
        "cos" | "cosh" | "erf" => is_one,
        "erfc" => (is_one & is_tiny(x)) | y.eq(2.0),
        "exp" | "exp10" | "exp2" => is_one & is_tiny(x),
        _ => is_one & !is_one,
    }
}

fn is_tiny<B: Instance>(x: Double<B>) -> Truth<B> {
    x.abs().lt(bit(40))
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
    let (a, of_x, is_tiny) = (x.abs(), sign(x.gt(0.0)), is_tiny(x));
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
