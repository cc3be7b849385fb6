//! The operations, by C's operators. Comparisons of vectors give integers of the operands' size, which
//! is also what a choice between vectors takes.

use gentype::Op;
use gentype::record::{Operand, Type};

use super::{Language, Writer};

impl<L: Language> Writer<'_, L> {
    pub(super) fn operation(&self, op: Op, operands: &[Operand], to: Type) -> String {
        let (language, from) = (self.language, operands[0].ty());
        let x = Vec::from_iter(operands.iter().map(|&operand| self.operand(operand)));
        let (held, last) = (|ty| language.held(ty), operands[operands.len() - 1].ty());
        if let Some(instruction) = language.instruction(op, held(last), &x) {
            return instruction;
        }
        // With the sign of its type, where that matters.
        let signed = |index: usize| match from.scalar.is_signed() {
            true => language.bitcast(&x[index], held(from), from),
            false => x[index].clone(),
        };
        let infix = |sign: &str| format!("{} {sign} {}", x[0], x[1]);
        let truths = |of: Type| Type::new(of.scalar.signed(), of.lanes);
        let mask = |test: String| match from.lanes {
            1 => test,
            _ => language.converted(&test, truths(held(from)), held(to)),
        };
        match op {
            Op::Add => infix("+"),
            Op::Sub => infix("-"),
            Op::Mul => infix("*"),
            Op::Div => infix("/"),
            Op::And => infix("&"),
            Op::Or => infix("|"),
            Op::Xor => infix("^"),
            Op::Shl => format!("{} << {}", x[0], language.count(x[1].clone(), to)),
            Op::Shr => {
                let count = if to.lanes == 1 { x[1].clone() } else { signed(1) };
                language.reinterpreted(
                    &format!("{} >> {}", signed(0), language.count(count, to)),
                    to,
                    held(to),
                )
            }
            // Two shifts bring no bits across for a count of 0.
            Op::FunnelShift => {
                let last = language.constant(to, u64::from(to.scalar.bits()) - 1);
                format!("{} << {2} | {} >> 1 >> ({2} ^ {last})", x[0], x[1], x[2])
            }
            Op::MagnitudeBits => {
                let magnitude = language.constant(to, u64::MAX >> (65 - to.scalar.bits()));
                format!("{} & {magnitude}", language.bitcast(&x[0], from, held(to)))
            }
            Op::Eq => mask(infix("==")),
            Op::Ne => mask(infix("!=")),
            Op::Lt => mask(format!("{} < {}", signed(0), signed(1))),
            Op::Le => mask(format!("{} <= {}", signed(0), signed(1))),
            Op::Neg => format!("-{}", x[0]),
            Op::Select if to.lanes == 1 => format!("{} ? {} : {}", x[0], x[1], x[2]),
            Op::Select => format!(
                "{} ? {} : {}",
                language.converted(&x[0], held(from), truths(held(to))),
                x[1],
                x[2]
            ),
            Op::Bitcast => language.reinterpreted(&x[0], held(from), held(to)),
            Op::Convert if from.scalar.is_float() => {
                language.reinterpreted(&language.converted(&x[0], from, to), to, held(to))
            }
            Op::Convert => language.converted(&signed(0), from, held(to)),
            _ => unreachable!("a language whose profile leads to {op:?} spells it"),
        }
    }
}
