//! Results in the caller's rounding mode, computed to nearest.

use builtins::exact::toward_and_away;
use gentype::record::{AsOperand, Operand, Recorded};
use gentype::{Arithmetic, Direction, Float, Mask, Of, Value, directed};

use super::Arguments;
use super::declarations::Operation;

/// The number of a mode, and the direction of each number.
#[derive(Clone, Copy)]
pub(super) struct Mode(pub Operand, pub [Direction; 4]);

/// A correctly rounded result. The last two say where it would be if exponents had no limits.
pub(super) struct Rounded<F: Float> {
    pub value: F,
    pub is_inexact: F::Mask,
    pub is_huge: F::Mask,
    pub is_tiny: F::Mask,
}

impl Mode {
    /// What `rounded` gives for its direction.
    pub fn choose<F: Float<Instance = Recorded>>(self, rounded: impl Fn(Direction) -> F) -> F {
        let (number, directions) = (Of::<F, i32>::from_operand(self.0), self.1);
        let other = |value, at: usize| number.eq(at as i64).select(rounded(directions[at]), value);
        (1..directions.len()).fold(rounded(directions[0]), other)
    }

    /// Rounds in its direction the `results` of the exact tier's builtin `name`, which are the nearest.
    pub fn redirect<F: Float<Instance = Recorded>>(
        self,
        name: &str,
        given: Arguments,
        results: &mut [Operand],
    ) {
        let names = match name {
            "sincos" => &["sin", "cos"][..],
            "lgamma_r" => &["lgamma"],
            _ => &[name],
        };
        let nearest = self.1.iter().position(|&direction| direction == Direction::Nearest);
        let is_directed = Of::<F, i32>::from_operand(self.0).ne(nearest.expect("a mode is") as i64);
        for (name, result) in names.iter().zip(results) {
            let y = F::from_operand(*result);
            let directed = || {
                let (toward, away) =
                    toward_and_away(name, &given.floats(), y).expect("the tier has it");
                self.choose(|direction| match direction {
                    Direction::Nearest => y,
                    Direction::Down => y.sign_bit().select(away, toward),
                    Direction::Up => y.sign_bit().select(toward, away),
                    Direction::TowardZero => toward,
                })
            };
            *result = is_directed.rarely(directed, y).operand();
        }
    }

    /// The result of an operation, of which this is the `nearest`.
    pub fn round<F: Float<Instance = Recorded>>(
        self,
        operation: Operation,
        given: Arguments,
        nearest: F,
    ) -> Rounded<F> {
        let (is_trivial, terms @ [a, b, c]) = as_fused(operation, given, nearest);
        let (value, is_inexact) = self.fused(terms);
        let value = is_trivial.select(nearest, value);

        // At either end of the range, half the result or twice it tells on which side it is. An
        // addend that halving would round counts only by its sign.
        let (small, large) = a.abs().lt(b.abs()).select((a, b), (b, a));
        let is_high = value.abs().ge(F::pow2(F::EMAX));
        let halved = (small, large * 0.5, c.abs().lt(1.0).select(c, c * 0.5));
        let (a, b, c) = is_high.select(halved, (small * 2.0, large, c * 2.0));
        let is_at_end = is_high | value.abs().eq(F::MIN_NORMAL);
        let scaled = is_at_end.rarely(|| self.fused([a, b, c]).0, value).abs();
        Rounded {
            value,
            is_inexact: is_inexact & !is_trivial,
            is_huge: scaled.ge(F::pow2(F::EMAX)) & !is_trivial,
            is_tiny: scaled.lt(is_at_end.select(F::from(2.0 * F::MIN_NORMAL), F::MIN_NORMAL)),
        }
    }

    /// `a b + c`, and whether that is inexact.
    fn fused<F: Float<Instance = Recorded>>(self, terms: [F; 3]) -> (F, F::Mask) {
        let toward = |direction| directed(Arithmetic::Fma, direction, terms);
        let [down, up] = [Direction::Down, Direction::Up].map(toward);
        let value = self.choose(|direction| match direction {
            Direction::Nearest => toward(direction),
            Direction::Down => down,
            Direction::Up => up,
            Direction::TowardZero => up.gt(0.0).select(down, up),
        });
        (value, down.lt(up))
    }
}

/// Whether the `nearest` result is exact for a plain reason, and else the terms of an `fma` for it.
fn as_fused<F: Float<Instance = Recorded>>(
    operation: Operation,
    given: Arguments,
    nearest: F,
) -> (F::Mask, [F; 3]) {
    let floats = given.floats::<F>();
    let x = floats[0];
    match operation {
        Operation::Fused => (nearest.is_nan(), [x, floats[1], floats[2]]),
        Operation::Difference => (!x.gt(floats[1]), [x, 1.0.into(), -floats[1]]),
        Operation::Scaling => {
            let (mantissa, exponent) = x.split_exponent();
            let total = (exponent + given.exponent::<F>()).confine(2 * F::EMIN, 2 * F::EMAX);
            let a = mantissa.with_sign_of(x) * F::pow2(total >> 1);
            (!x.is_finite_nonzero(), [a, F::pow2(total - (total >> 1)), 0.0.into()])
        }
    }
}
