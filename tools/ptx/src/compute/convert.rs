//! `cvt`.

use rustc_apfloat::{Float, Round};

use super::Operands;
use crate::Result;
use crate::code::Computation;
use crate::format::{Format, Mode, NEAREST, in_software, rounding};
use crate::opcode::Opcode;

const NO_ROUNDING: &str = "this conversion needs a rounding modifier";

fn to_integral(x: f64, round: Round) -> f64 {
    match round {
        Round::TowardZero => x.trunc(),
        Round::TowardNegative => x.floor(),
        Round::TowardPositive => x.ceil(),
        _ => x.round_ties_even(),
    }
}

pub fn cvt(opcode: &mut Opcode, operands: Operands) -> Result<Computation> {
    let ([to, from], ftz, sat) = (opcode.types()?, opcode.take("ftz"), opcode.take("sat"));
    let mode = |format| Mode { format, ftz: ftz && format == Format::Single, sat };
    let read = move |mode: Mode, x| mode.format.widen(mode.read(from.truncate(x)));
    let mut take_integral = || opcode.take_with(|word| rounding(word.strip_suffix('i')?));

    match (to.format().map(mode), from.format().map(mode)) {
        (None, None) if sat => operands.map(move |[a]| to.saturate(from.value(a))),
        (None, None) => operands.map(move |[a]| to.extend(from.extend(a))),
        (None, Some(source)) => {
            let round = take_integral().ok_or(NO_ROUNDING)?;
            let nan = u64::from(from.bits == 64 || to.bits == 64) << (to.bits - 1);
            operands.map(move |[a]| match read(source, a) {
                x if x.is_nan() => to.extend(nan),
                x => to.saturate(to_integral(x, round) as i128),
            })
        }
        (Some(result), None) => {
            let round = opcode.take_with(rounding).ok_or(NO_ROUNDING)?;
            operands.map(move |[a]| {
                result.write(match from.value(a) {
                    // A double holds these exactly.
                    n if n.abs() < 1 << 53 => result.format.narrow(n as i64 as f64, round),
                    n => in_software!(result.format, F => F::from_i128_r(n, round).value.to_bits() as u64),
                })
            })
        }
        (Some(result), Some(source)) => {
            let integral = take_integral();
            let round = opcode.take_with(rounding).or((to.bits >= from.bits).then_some(NEAREST));
            let round = round.ok_or(NO_ROUNDING)?;
            let convert = move |a| {
                let x = read(source, a);
                let x = integral.map_or(x, |round| to_integral(x, round));
                result.write(result.format.narrow(x, round))
            };
            match to.packed {
                true => operands.map(move |[high, low]| convert(high) << to.bits | convert(low)),
                false => operands.map(move |[a]| convert(a)),
            }
        }
    }
}
