//! The approximate instructions, with the errors that the manual allows them.

use std::f64::consts::PI;

use fastrand::Rng;
use rustc_apfloat::Round;

use super::float::Floats;
use crate::Result;
use crate::code::Computation;
use crate::format::{Format, NEAREST};
use crate::opcode::UNKNOWN;

/// Which of the values within its documented error an approximate instruction gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Estimates {
    /// The correctly rounded one.
    Nearest,
    /// The least.
    Lowest,
    /// The greatest.
    Highest,
    /// Any, as a function of this seed and the arguments. Each extreme comes a third of the time.
    Seeded(u64),
}

/// A function of the argument.
type Of<T> = fn(f64) -> T;

#[derive(Clone, Copy)]
enum Tolerance {
    /// So many floats away from the correctly rounded result.
    Steps(i64),
    /// A power of two.
    Absolute(f64),
    /// A power of two.
    Relative(f64),
}
use Tolerance::{Absolute, Relative, Steps};

impl Estimates {
    /// An ordinal from `low` to `high`, for arguments whose bits are `key`.
    fn choose(self, [low, nearest, high]: [i64; 3], key: u64) -> i64 {
        match self {
            Self::Nearest => nearest,
            Self::Lowest => low,
            Self::Highest => high,
            Self::Seeded(seed) => {
                let mut random = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ key);
                [low, high, random.i64(low..=high)][random.usize(..3)]
            }
        }
    }

    fn near(self, format: Format, exact: f64, tolerance: Tolerance, key: u64) -> u64 {
        let ordinal = |x, round| format.ordinal(format.narrow(x, round));
        let nearest = ordinal(exact, NEAREST);
        let within = |error: f64| {
            let low = ordinal(exact - error, Round::TowardPositive);
            (low.min(nearest), ordinal(exact + error, Round::TowardNegative).max(nearest))
        };
        let (low, high) = match tolerance {
            _ if !format.widen(format.at_ordinal(nearest)).is_finite() => (nearest, nearest),
            Absolute(power) => within(power.exp2()),
            _ if exact == 0.0 => (nearest, nearest),
            Relative(power) => within(exact.abs() * power.exp2()),
            Steps(steps) => {
                // The sign stays, and infinity is the last step.
                let (infinity, sign) = (format.infinity() as i64, nearest >> 63);
                let step = |by: i64| ((nearest ^ sign) + by).clamp(0, infinity) ^ sign;
                (step(-steps).min(step(steps)), step(-steps).max(step(steps)))
            }
        };
        format.at_ordinal(self.choose([low, nearest, high], key))
    }

    /// An estimate of a double that reads and writes only the upper word. The manual gives no
    /// error, so this takes one unit of that word.
    fn gross(self, x: u64, f: Of<f64>) -> u64 {
        let exact = f(f64::from_bits(x >> 32 << 32));
        let word = (exact.to_bits().saturating_add(1 << 31) >> 32) as i64;
        let step = if exact < 0.0 { -1 } else { 1 } * i64::from(exact.is_normal());
        match exact.is_nan() {
            true => 0x7fff_ffff << 32,
            false => ((word + step * self.choose([-1, 0, 1], x >> 32)) as u64) << 32,
        }
    }
}

fn inverse_root(x: f64) -> f64 {
    x.sqrt().recip()
}

fn of_sine(x: f64) -> Tolerance {
    // Beyond these ranges the manual promises nothing.
    let ranges = [(2.0 * PI, -20.5), (100.0 * PI, -14.7)];
    Absolute(ranges.into_iter().find(|range| x.abs() <= range.0).map_or(0.0, |range| range.1))
}

pub fn decode(name: &str, floats: Floats, estimates: Estimates) -> Result<Computation> {
    let format = floats.mode.format;
    let (f, tolerance): (Of<f64>, Of<Tolerance>) = match (name, format) {
        ("div" | "div.full", Format::Single) => {
            let limit = if name == "div" { 126_f64.exp2() } else { f64::INFINITY };
            return floats.each(move |[a, b]| {
                let [x, y] = [a, b].map(|x| format.widen(x));
                let exact = if y.abs() > limit { x * 0_f64.copysign(y) } else { x / y };
                estimates.near(format, exact, Steps(2), a << 32 | b)
            });
        }
        ("rcp" | "rsqrt", Format::Double) if floats.mode.ftz => {
            let f = if name == "rcp" { f64::recip } else { inverse_root };
            return floats.each(move |[a]| estimates.gross(a, f));
        }
        // The manual gives no error for this one either.
        ("rsqrt", Format::Double) => (inverse_root, |_| Steps(1)),
        ("rcp", Format::Single) => (f64::recip, |_| Steps(1)),
        ("sqrt", Format::Single) => (f64::sqrt, |_| Relative(-23.0)),
        ("rsqrt", Format::Single) => (inverse_root, |_| Relative(-22.9)),
        ("sin", Format::Single) => (f64::sin, of_sine),
        ("cos", Format::Single) => (f64::cos, of_sine),
        ("lg2", Format::Single) => {
            (f64::log2, |x| if 0.5 < x && x < 2.0 { Absolute(-22.0) } else { Relative(-22.0) })
        }
        ("ex2", Format::Single) => (f64::exp2, |_| Steps(2)),
        ("ex2", Format::Half) => (f64::exp2, |_| Relative(-9.9)),
        ("ex2", Format::Brain) => (f64::exp2, |_| Relative(-7.0)),
        ("tanh", Format::Single) => (f64::tanh, |_| Relative(-11.0)),
        ("tanh", Format::Half) => (f64::tanh, |_| Absolute(-10.987)),
        ("tanh", Format::Brain) => (f64::tanh, |_| Absolute(-8.0)),
        _ => return Err(UNKNOWN.into()),
    };
    floats.each(move |[a]| match format.widen(a) {
        // The manual lists the results for these.
        x if x == 0.0 || !x.is_finite() => format.narrow(f(x), NEAREST),
        x => estimates.near(format, f(x), tolerance(x), a),
    })
}
