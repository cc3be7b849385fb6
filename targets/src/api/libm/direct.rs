//! The calls that run in the caller's floating-point environment.
//!
//! A builtin computes values that it then discards, so it may raise any exception, and it needs
//! rounding to nearest. Changing the environment takes longer than most builtins do. So each function
//! declares the arguments for which neither matters, and tells them by their bits, which raises nothing.

use gentype::record::{AsOperand, Operand, Recorded};
use gentype::{Direction, Float, Int, Mask, Number, Of, PerFormat, Value};

use super::Arguments;

/// Where the code of a function raises no false invalid, division by zero or overflow, and has no
/// error to report.
#[derive(Clone, Copy)]
pub(crate) enum Direct {
    /// Nowhere.
    Never,
    /// Everywhere, since it only moves bits.
    Bits,
    /// Everywhere, since it is one instruction of any CPU that has FMA.
    Instruction,
    /// Where each argument has such a magnitude, and the mode is to nearest. It may raise inexact.
    Nearest(Magnitudes),
    /// The same for the exponent of a power, if the base is positive and the result well in range.
    Power(Magnitudes),
    /// The same for a divisor, if one step finds the quotient.
    Quotient(Magnitudes),
    /// Where each argument has such a magnitude, in any mode.
    AnyMode(Magnitudes),
    /// Where a normal number is scaled to another, in any mode.
    Scaled,
}

/// Some numbers around zero.
#[derive(Clone, Copy)]
pub(crate) struct Magnitudes {
    least: PerFormat<f64>,
    /// What positive numbers stay below, and what the magnitudes of negative ones do.
    limits: [PerFormat<f64>; 2],
    has_zero: bool,
}

impl Magnitudes {
    pub const fn new(least: PerFormat<f64>, limit: PerFormat<f64>) -> Self {
        Self { least, limits: [limit; 2], has_zero: false }
    }

    pub const fn negative_below(self, limit: PerFormat<f64>) -> Self {
        Self { limits: [self.limits[0], limit], ..self }
    }

    pub const fn or_zero(self) -> Self {
        Self { has_zero: true, ..self }
    }

    fn contain<F: Float>(self, x: F) -> F::Mask {
        let bits = |value: PerFormat<f64>| F::TYPE.encode(value.of::<F>()) as i64;
        let least = bits(self.least);
        let [positive, negative] = self.limits.map(|limit| bits(limit) - least);
        if negative == 0 {
            return (x.to_bits() - least).lt_unsigned(positive);
        }
        // The shift drops the sign.
        let span = x.sign_bit().select(F::int(negative), positive) << 1;
        let inside = ((x.to_bits() - least) << 1).lt_unsigned(span);
        if self.has_zero { (!inside).rarely(|| (x.to_bits() << 1).eq(0), inside) } else { inside }
    }
}

impl Direct {
    pub fn needs_nearest(self) -> bool {
        matches!(self, Self::Nearest(_) | Self::Power(_) | Self::Quotient(_))
    }

    /// Whether these arguments are in the region; none if that does not depend on them.
    pub(super) fn admits<F: Float<Instance = Recorded>>(self, given: Arguments) -> Option<F::Mask> {
        let floats = given.floats::<F>();
        let x = floats[0];
        match self {
            Self::Never | Self::Bits | Self::Instruction => None,
            Self::Nearest(magnitudes) | Self::AnyMode(magnitudes) => {
                floats.iter().map(|&x| magnitudes.contain(x)).reduce(|a, b| a & b)
            }
            Self::Power(exponents) => Some(
                x.is_positive_normal() & exponents.contain(floats[1]) & is_in_range(x, floats[1]),
            ),
            Self::Quotient(divisors) => {
                // A dividend may also be that much smaller.
                let (gap, most) = (exponent_field(x) - exponent_field(floats[1]), F::DIGITS - 6);
                Some(divisors.contain(floats[1]) & (gap + most).lt_unsigned(2 * most))
            }
            Self::Scaled => {
                let field = exponent_field(x) + given.exponent::<F>();
                let stays = (field - 1).lt_unsigned(2 * F::EMAX);
                Some(x.abs().is_positive_normal() & stays)
            }
        }
    }
}

fn exponent_field<F: Float>(x: F) -> F::Int {
    (x.to_bits() & F::EXPONENT_MASK).shr_unsigned(F::MANTISSA_BITS)
}

/// Whether `|y log2(x)|` is below `0.82 (EMAX + 1)`. The bits of a number are nearly its logarithm:
/// those of `x` fall short by a factor of at most 1.45, and a sum of bits of a product by 1.13.
fn is_in_range<F: Float>(x: F, y: F) -> F::Mask {
    let logarithm: F = (x.to_bits() - F::from(1.0).to_bits()).convert();
    let limit = F::TYPE.encode((F::EMAX + 1) as f64 / 2.0 / F::EPSILON) + F::TYPE.encode(1.0);
    let [a, b] = [logarithm, y].map(|factor| factor.to_bits() & !F::SIGN_MASK);
    (a + b).lt_unsigned(limit as i64)
}

/// The results of an exact function in its region, if the builtin `name` would round on the way, or
/// compute something inexact and discard it. Every step here is exact, but for a difference.
pub(super) fn in_any_mode<F>(name: &str, given: Arguments) -> Option<Vec<Operand>>
where
    F: Float<Instance = Recorded> + Number,
{
    let x = given.floats::<F>()[0];
    let exponent = || exponent_field(x) - F::EMAX;
    let rounded = || {
        let whole = x.integer(Direction::TowardZero);
        (whole + ((x - whole) * 2.0).integer(Direction::TowardZero)).with_sign_of(x)
    };
    Some(match name {
        "round" => vec![rounded().operand()],
        "lround" | "llround" => {
            vec![rounded().to_integer::<Of<F, i64>>(Direction::TowardZero).operand()]
        }
        "fdim" => vec![(x - given.floats::<F>()[1].at_most(x)).abs().operand()],
        "ldexp" | "scalbn" | "scalbln" => vec![x.scale_normal(given.exponent::<F>()).operand()],
        "logb" => vec![exponent().convert::<F>().operand()],
        "ilogb" => vec![exponent().convert::<Of<F, i32>>().operand()],
        "frexp" => {
            let power = exponent() + 1;
            vec![x.scale_normal(-power).operand(), power.convert::<Of<F, i32>>().operand()]
        }
        _ => return None,
    })
}
