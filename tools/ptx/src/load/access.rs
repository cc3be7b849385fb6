//! Decoding loads, stores and atomics.

use super::instruction::padded;
use super::{Loader, Symbol};
use crate::Result;
use crate::code::{Access, Action, Register, SINK, Transfer, Update};
use crate::compute::{ARITY, sum};
use crate::format::{Format, Mode, NEAREST};
use crate::memory::Space;
use crate::opcode::{Opcode, Type, UNKNOWN};
use crate::syntax::Operand;

impl Loader<'_> {
    pub(super) fn access(&mut self, opcode: &mut Opcode, operands: &[Operand]) -> Result<Action> {
        let ([ty], space) = (opcode.types()?, opcode.take_with(Space::named));
        let order = opcode.take_any("volatile relaxed acquire release acq_rel");
        // Scopes and caches make no difference to a memory that is always coherent.
        while opcode.take_any("weak cta gpu sys cluster nc ca cg cs lu cv wb wt").is_some() {}
        while opcode.take_with(|word| word.strip_prefix("L1::")).is_some() {}
        let count = opcode.take_any("v2 v4 v8").map_or(Ok(1), |v| v[1..].parse()).unwrap_or(1);
        let vector = |list: Vec<_>| if list.len() == count { Ok(list) } else { Err(ARITY) };

        let (address, transfer) = match (opcode.name, operands) {
            ("ld" | "ldu", [to, at]) => (at, Transfer::Load(vector(self.outputs(to)?)?)),
            ("st", [at, _]) => (at, Transfer::Store(vector(self.inputs(&operands[1..], ty)?)?)),
            ("atom", [old, at, values @ ..]) if count == 1 => {
                let [old] = padded(&self.outputs(old)?);
                (at, atomic(opcode, ty, old, &self.inputs(values, ty)?)?)
            }
            ("red", [at, values @ ..]) if count == 1 => {
                (at, atomic(opcode, ty, SINK, &self.inputs(values, ty)?)?)
            }
            _ => return Err(UNKNOWN.into()),
        };
        let (base, offset) = self.address(address, space)?;
        let communicates = order.is_some() || matches!(transfer, Transfer::Atomic { .. });
        Ok(Action::Access(Box::new(Access { space, base, offset, ty, communicates, transfer })))
    }

    /// A register and an offset.
    fn address(&mut self, operand: &Operand, space: Option<Space>) -> Result<(Register, u64)> {
        let Operand::Address(address) = operand else { return Err("expected an address".into()) };
        match **address {
            Operand::Bits(address) => Ok((self.constant(0), address)),
            Operand::Name(name, offset) => match self.symbol(name)? {
                Symbol::Register(base) => Ok((base, offset)),
                Symbol::Variable(home, address, _) if space.is_none_or(|space| space == home) => {
                    let window = if space.is_none() { home.window() } else { 0 };
                    Ok((self.constant(0), (window + address).wrapping_add(offset)))
                }
                _ => Err(format!("`{name}` is no variable of that space")),
            },
            _ => Err("expected an address".into()),
        }
    }
}

fn atomic(opcode: &mut Opcode, ty: Type, old: Register, operands: &[Register]) -> Result<Transfer> {
    let name = opcode.take_any("and or xor cas exch add inc dec min max").ok_or(UNKNOWN)?;
    let update: Update = match (name, ty.format()) {
        _ if operands.len() != 1 + usize::from(name == "cas") => return Err(ARITY.into()),
        ("add", Some(format)) => {
            opcode.take("noftz");
            Box::new(move |([a, b, _], space): ([u64; 3], Space)| {
                let ftz = format == Format::Single && space == Space::Global;
                let mode = Mode { format, ftz, sat: false };
                ty.each([a, b], |pair| mode.write(sum(format, NEAREST)(pair.map(|x| mode.read(x)))))
            })
        }
        (_, Some(_)) => return Err(UNKNOWN.into()),
        (name, None) => {
            let f: fn([i128; 3]) -> i128 = match name {
                "and" => |[a, b, _]| a & b,
                "or" => |[a, b, _]| a | b,
                "xor" => |[a, b, _]| a ^ b,
                "cas" => |[a, b, c]| if a == b { c } else { a },
                "exch" => |[_, b, _]| b,
                "add" => |[a, b, _]| a + b,
                "inc" => |[a, b, _]| if a >= b { 0 } else { a + 1 },
                "dec" => |[a, b, _]| if a == 0 || a > b { b } else { a - 1 },
                "min" => |[a, b, _]| a.min(b),
                _ => |[a, b, _]| a.max(b),
            };
            Box::new(move |(values, _): ([u64; 3], Space)| f(values.map(|x| ty.value(x))) as u64)
        }
    };
    Ok(Transfer::Atomic { old, operands: padded(operands), update })
}
