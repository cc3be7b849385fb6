//! Arithmetic on floats: by the host where it rounds as asked, and otherwise in software.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Quad};
use rustc_apfloat::{Float, Round};

use super::{Closure, Estimates, Operands, estimate};
use crate::Result;
use crate::code::Computation;
use crate::format::{Format, Mode, NEAREST, convert, in_software, rounding};
use crate::opcode::{Opcode, Type, UNKNOWN};

/// The operands of an instruction on floats.
pub struct Floats {
    pub mode: Mode,
    ty: Type,
    operands: Operands,
}

impl Floats {
    pub fn each<const N: usize>(self, f: impl Closure<[u64; N], u64>) -> Result<Computation> {
        let Self { mode, ty, operands } = self;
        operands.each(ty, move |inputs| mode.write(f(inputs.map(|x| mode.read(x)))))
    }
}

/// A closure over bits, from an expression for the host's floats and one for the software's.
macro_rules! rounded {
    ($format:expr, $round:expr, |$($x:ident),*| $host:expr, $soft:expr) => {
        move |[$($x),*]: [u64; [$(stringify!($x)),*].len()]| match ($format, $round) {
            (Format::Single, NEAREST) => {
                let [$($x),*] = [$(f32::from_bits($x as u32)),*];
                u64::from($host.to_bits())
            }
            (Format::Double, NEAREST) => {
                let [$($x),*] = [$(f64::from_bits($x)),*];
                $host.to_bits()
            }
            _ => in_software!($format, F => {
                let [$($x),*] = [$(F::from_bits($x.into())),*];
                $soft.value.to_bits() as u64
            }),
        }
    };
}

pub fn sum(format: Format, round: Round) -> impl Fn([u64; 2]) -> u64 {
    rounded!(format, round, |a, b| (a + b), a.add_r(b, round))
}

pub fn decode(
    opcode: &mut Opcode,
    format: Format,
    operands: Operands,
    estimates: Estimates,
) -> Result<Computation> {
    let ([ty], sign) = (opcode.types()?, format.sign());
    let mode = Mode { format, ftz: opcode.take("ftz"), sat: opcode.take("sat") };
    let floats = Floats { mode, ty, operands };
    let name = opcode.name;
    match name {
        _ if opcode.take("approx") => estimate::decode(name, floats, estimates),
        "div" if opcode.take("full") => estimate::decode("div.full", floats, estimates),
        "abs" => floats.each(move |[a]| if format.is_nan(a) { a } else { a & !sign }),
        "neg" => floats.each(move |[a]| a ^ sign),
        "copysign" => floats.operands.map(move |[a, b]| a & sign | b & !sign),
        "min" | "max" => {
            let wanted = if name == "min" { Ordering::Less } else { Ordering::Greater };
            let keeps_nan = opcode.take("NaN");
            floats.each(move |[a, b]| match [a, b].map(|x| format.is_nan(x)) {
                [true, _] | [_, true] if keeps_nan => format.nan(),
                [true, _] => b,
                [_, true] => a,
                _ if format.ordinal(a).cmp(&format.ordinal(b)) == wanted => a,
                _ => b,
            })
        }
        "testp" => {
            // The manual counts zeros as normal.
            let is_subnormal = move |x| format.flush(x) != x;
            let class = opcode.take_any("finite infinite number notanumber normal subnormal");
            let test: fn(f64, bool) -> bool = match class.ok_or(UNKNOWN)? {
                "finite" => |x, _| x.is_finite(),
                "infinite" => |x, _| x.is_infinite(),
                "number" => |x, _| !x.is_nan(),
                "notanumber" => |x, _| x.is_nan(),
                "normal" => |x, subnormal| x.is_finite() && !subnormal,
                _ => |_, subnormal| subnormal,
            };
            floats.operands.each(ty, move |[a]| test(format.widen(a), is_subnormal(a)).into())
        }
        _ => {
            let default = ["add", "sub", "mul"].contains(&name).then_some(NEAREST);
            arithmetic(name, opcode.take_with(rounding).or(default).ok_or(UNKNOWN)?, floats)
        }
    }
}

fn arithmetic(name: &str, round: Round, floats: Floats) -> Result<Computation> {
    let (format, one) = (floats.mode.format, floats.mode.format.narrow(1.0, round));
    let quotient = rounded!(format, round, |a, b| (a / b), a.div_r(b, round));
    match name {
        "add" => floats.each(sum(format, round)),
        "sub" => floats.each(rounded!(format, round, |a, b| (a - b), a.sub_r(b, round))),
        "mul" => floats.each(rounded!(format, round, |a, b| (a * b), a.mul_r(b, round))),
        "fma" | "mad" => floats.each(rounded!(
            format,
            round,
            |a, b, c| a.mul_add(b, c),
            a.mul_add_r(b, c, round)
        )),
        "div" => floats.each(quotient),
        "rcp" => floats.each(move |[a]| quotient([one, a])),
        "sqrt" => floats.each(move |[a]| square_root(format, format.widen(a), round)),
        _ => Err(UNKNOWN.into()),
    }
}

fn square_root(format: Format, x: f64, round: Round) -> u64 {
    // A double has over twice the digits of the other formats, so rounding twice does no harm.
    let nearest = format.narrow(x.sqrt(), NEAREST);
    if round == NEAREST {
        return nearest;
    }
    // The square of a double is exact in quadruple precision.
    let quad = |x: f64| convert::<_, Quad>(Double::from_bits(x.to_bits().into()), round);
    let root = quad(format.widen(nearest));
    match ((root * root).value.partial_cmp(&quad(x)), round == Round::TowardPositive) {
        (Some(Ordering::Less), true) => nearest + 1,
        (Some(Ordering::Greater), false) => nearest - 1,
        _ => nearest,
    }
}
