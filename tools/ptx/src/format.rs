//! The formats of floats, whose values travel as bits.

use rustc_apfloat::ieee::Double;
use rustc_apfloat::{Float, FloatConvert, Round};

pub const NEAREST: Round = Round::NearestTiesToEven;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Half,
    Brain,
    Single,
    Double,
}

/// `$body`, in which `$soft` is the software float of `$format`.
macro_rules! in_software {
    ($format:expr, $soft:ident => $body:expr) => {
        in_software!($format, $soft, $body, Half Half, Brain BFloat, Single Single, Double Double)
    };
    ($format:expr, $soft:ident, $body:expr, $($ours:ident $theirs:ident),*) => {
        match $format {
            $(Format::$ours => {
                type $soft = rustc_apfloat::ieee::$theirs;
                $body
            })*
        }
    };
}
pub(crate) use in_software;

pub fn convert<A: FloatConvert<B>, B: Float>(x: A, round: Round) -> B {
    x.convert_r(round, &mut false).value
}

/// The direction that a modifier such as `rn` names.
pub fn rounding(modifier: &str) -> Option<Round> {
    match modifier {
        "rn" => Some(NEAREST),
        "rz" => Some(Round::TowardZero),
        "rm" => Some(Round::TowardNegative),
        "rp" => Some(Round::TowardPositive),
        _ => None,
    }
}

impl Format {
    pub fn sign(self) -> u64 {
        in_software!(self, F => 1 << (F::BITS - 1))
    }

    /// Also the mask of the exponent.
    pub fn infinity(self) -> u64 {
        in_software!(self, F => (1 << (F::BITS - 1)) - (1 << (F::PRECISION - 1)))
    }

    pub fn is_nan(self, x: u64) -> bool {
        x & (self.sign() - 1) > self.infinity()
    }

    /// The canonical one.
    pub fn nan(self) -> u64 {
        self.sign() - 1
    }

    pub fn flush(self, x: u64) -> u64 {
        if x & self.infinity() == 0 { x & self.sign() } else { x }
    }

    /// The number of floats from +0 to `x`, where -0 is at -1.
    pub fn ordinal(self, x: u64) -> i64 {
        if x & self.sign() == 0 { x as i64 } else { !(x ^ self.sign()) as i64 }
    }

    pub fn at_ordinal(self, n: i64) -> u64 {
        if n >= 0 { n as u64 } else { !n as u64 | self.sign() }
    }

    pub fn widen(self, x: u64) -> f64 {
        match self {
            Self::Single => f32::from_bits(x as u32).into(),
            Self::Double => f64::from_bits(x),
            _ => {
                let wide: Double =
                    in_software!(self, F => convert(F::from_bits(x.into()), NEAREST));
                f64::from_bits(wide.to_bits() as u64)
            }
        }
    }

    pub fn narrow(self, x: f64, round: Round) -> u64 {
        match self {
            Self::Single if round == NEAREST => (x as f32).to_bits().into(),
            Self::Double => x.to_bits(),
            _ => {
                let x = Double::from_bits(x.to_bits().into());
                in_software!(self, F => convert::<_, F>(x, round).to_bits() as u64)
            }
        }
    }
}

/// What `.ftz` and `.sat` do on the way into and out of an instruction.
#[derive(Clone, Copy)]
pub struct Mode {
    pub format: Format,
    pub ftz: bool,
    pub sat: bool,
}

impl Mode {
    pub fn read(self, x: u64) -> u64 {
        if self.ftz { self.format.flush(x) } else { x }
    }

    /// Only a double keeps the sign and payload of a NaN.
    #[inline]
    pub fn write(self, x: u64) -> u64 {
        let Self { format, sat, .. } = self;
        match format.is_nan(x) {
            true if sat => 0,
            true if format != Format::Double => format.nan(),
            _ if sat => {
                self.read(format.ordinal(x).clamp(0, format.narrow(1.0, NEAREST) as i64) as u64)
            }
            _ => self.read(x),
        }
    }
}
