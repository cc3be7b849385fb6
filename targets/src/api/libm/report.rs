//! What C makes of a builtin's result: the value in the caller's rounding mode, an exception and
//! `errno`. All of it is computed to nearest, with every trap masked.

use builtins::extra::{jn_up_to, yn_up_to};
use gentype::record::{AsOperand, Operand, Recorded};
use gentype::{Direction, Float, Mask, Number, Of, Scalar, Value};

use super::Arguments;
use super::declarations::{Declaration, Kind, Poles};
use super::mode::{Mode, Rounded};

/// Linux has these numbers on every architecture.
const EDOM: i64 = 33;
const ERANGE: i64 = 34;

/// What has gone wrong in a call. At most one is set, but that `inexact` may come with another.
struct Errors<M> {
    domain: M,
    pole: M,
    overflow: M,
    underflow: M,
    inexact: M,
}

/// For the builtin's `nearest` result, and the `result` in the mode if the tier has that: that of C, the two terms of a quotient that raises the exception, a
/// flag that says if the quotient is the result instead, and the number for `errno` or 0.
pub(super) fn report<F: Float<Instance = Recorded> + Number>(
    declaration: &Declaration,
    given: Arguments,
    [nearest, result]: [Operand; 2],
    mode: Mode,
) -> Vec<Operand> {
    let floats = given.floats::<F>();
    let any = |test: fn(F) -> F::Mask| any(&floats, test);
    // The sum is quiet, and has the payload of an argument.
    let nan = floats.iter().fold(F::from(0.0), |sum, &x| x.is_nan().select(x + x, sum));
    let signals = any(|x| x.is_nan() & (x.to_bits() & 1 << (F::MANTISSA_BITS - 1)).eq(0));
    let (value, y, errors) = match result.ty().scalar.is_float() {
        true => {
            let (y, errors) =
                of_float(declaration, given, [nearest, result].map(F::from_operand), mode);
            let y = (any(F::is_nan) & y.is_nan()).select(nan, y);
            (y.operand(), y, errors)
        }
        false => {
            let (value, errors) = of_integer(declaration.kind, floats[0], result, mode);
            (value, floats[0], errors)
        }
    };
    let Errors { domain, pole, overflow, underflow, inexact } = errors;

    let (tiny, huge) = (F::from(F::MIN_NORMAL), F::pow2(F::EMAX));
    let [zero, one, three] = [0.0, 1.0, 3.0].map(F::from);
    let cases = [
        (inexact, (one, three)),
        (underflow, (tiny.with_sign_of(y), huge)),
        (overflow, (huge.with_sign_of(y), tiny)),
        (pole, (one, zero)),
        (domain | signals, (zero, zero)),
    ];
    let (above, below) =
        cases.into_iter().fold((one, one), |terms, (is_so, own)| is_so.select(own, terms));

    // A directed mode may take a result that has left the range back to its edge.
    let has_left = overflow | (underflow & y.eq(0.0));
    let is_bounded = matches!(declaration.kind, Kind::Bounded | Kind::AnyOrder { .. });
    let out_of_range =
        pole | if declaration.kind == Kind::Neighbour { overflow | underflow } else { has_left };
    let number = |is_so: F::Mask, value, wanted: bool, other: Of<F, i32>| {
        if wanted { is_so.select(Of::<F, i32>::from(value), other) } else { other }
    };
    let errno = number(out_of_range, ERANGE, declaration.sets_errno, 0.into());
    let errno = number(domain, EDOM, declaration.sets_errno, errno);
    let replaces = number(has_left, 1, is_bounded, 0.into());
    vec![value, above.operand(), below.operand(), replaces.operand(), errno.operand()]
}

fn any<F: Float>(floats: &[F], test: fn(F) -> F::Mask) -> F::Mask {
    floats.iter().map(|&x| test(x)).reduce(|a, b| a | b).expect("each function takes a float")
}

impl<M: Mask> Errors<M> {
    fn only(domain: M) -> Self {
        let no = domain & !domain;
        Self { domain, pole: no, overflow: no, underflow: no, inexact: no }
    }
}

fn of_integer<F: Float<Instance = Recorded> + Number>(
    kind: Kind,
    x: F,
    result: Operand,
    mode: Mode,
) -> (Operand, Errors<F::Mask>) {
    if kind == Kind::Exponent {
        return (result, Errors::only(!x.is_finite_nonzero()));
    }
    // Every number near the ends of a `long` is an integer.
    let least = Scalar::Long.limits().0 as f64;
    let errors = Errors::only(!(x.ge(least) & x.lt(-least)));
    if kind == Kind::RoundedAway {
        return (result, errors);
    }
    let whole = mode.choose(|direction| x.integer(direction));
    let value = whole.to_integer::<Of<F, i64>>(Direction::TowardZero);
    (value.operand(), Errors { inexact: whole.ne(x), ..errors })
}

fn of_float<F: Float<Instance = Recorded>>(
    declaration: &Declaration,
    given: Arguments,
    [nearest, y]: [F; 2],
    mode: Mode,
) -> (F, Errors<F::Mask>) {
    let floats = given.floats::<F>();
    let (x, are_finite) = (floats[0], !any(&floats, |x| !x.is_finite()));
    let y = match declaration.kind {
        Kind::AnyOrder { second_kind } => of_any_order(second_kind, given.0[0], x, y),
        _ => y,
    };
    let pole = match declaration.poles {
        Poles::AtZero => x.eq(0.0),
        Poles::NotPositive => x.le(0.0),
        Poles::Everywhere => are_finite,
    };
    let (escapes, is_tiny) = (are_finite & y.is_infinite(), y.abs().lt(F::MIN_NORMAL));
    let plain = Errors::only(y.is_nan() & !any(&floats, F::is_nan));
    let errors = Errors { pole: escapes & pole, overflow: escapes & !pole, ..plain };
    match declaration.kind {
        Kind::Bounded | Kind::AnyOrder { .. } => {
            let lost = if declaration.vanishes { is_tiny } else { is_tiny & nearest.ne(0.0) };
            (y, Errors { underflow: lost & are_finite & !any(&floats, |x| x.eq(0.0)), ..errors })
        }
        Kind::Neighbour => {
            let overflow = x.is_finite() & y.is_infinite();
            (y, Errors { overflow, underflow: is_tiny & x.ne(floats[1]), ..plain })
        }
        Kind::Integer { signals } => {
            let whole = mode.choose(|direction| x.integer(direction));
            let inexact = if signals { x.is_finite() & whole.ne(x) } else { plain.inexact };
            (whole, Errors { inexact, ..plain })
        }
        Kind::Rounded(operation) => {
            let Rounded { value, is_inexact, is_huge, is_tiny } = mode.round(operation, given, y);
            let (overflow, underflow) = (are_finite & is_huge, is_inexact & is_tiny);
            (value, Errors { overflow, underflow, inexact: is_inexact, ..plain })
        }
        Kind::Exact | Kind::Exponent | Kind::RoundedAway => (y, errors),
    }
}

/// A builtin gives NaN where its recurrence would take long. Two words of a double bear any length.
fn of_any_order<F: Float<Instance = Recorded>>(second_kind: bool, n: Operand, x: F, y: F) -> F {
    let recur = || {
        let (n, x) = (Of::<F, i32>::from_operand(n).convert(), x.convert::<Of<F, f64>>());
        let function = if second_kind { yn_up_to } else { jn_up_to };
        function(f64::INFINITY, n, x).convert()
    };
    (y.is_nan() & if second_kind { x.gt(0.0) } else { x.is_finite() }).rarely(recur, y)
}
