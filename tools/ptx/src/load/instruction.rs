//! Decoding an instruction.

use std::array;

use super::Loader;
use crate::code::{
    Action, Call, Callee, Control, Exchange, Instruction, Meeting, SINK, Slot, lanes,
};
use crate::compute::{self, ARITY, Operands};
use crate::memory::Space;
use crate::opcode::{Kind, Opcode, Type, UNKNOWN};
use crate::syntax::{self, Operand};
use crate::{Result, format};

pub const WORD: Type = Type { kind: Kind::Unsigned, bits: 32, packed: false };

/// `registers`, and the sink in the places that are left.
pub fn padded<const N: usize>(registers: &[usize]) -> [usize; N] {
    array::from_fn(|at| registers.get(at).copied().unwrap_or(SINK))
}

impl Loader<'_> {
    pub(super) fn instruction(&mut self, written: &syntax::Instruction) -> Result<Instruction> {
        let mut opcode = Opcode::new(written.opcode);
        let may_fuse = ["add", "sub", "mul"].contains(&opcode.name)
            && opcode.types.iter().any(|ty| ty.format().is_some())
            && written.opcode.split('.').all(|word| format::rounding(word).is_none());
        if may_fuse {
            self.module.fusable.push(format!("line {}: {}", written.line + 1, written.opcode));
        }
        let action = self.action(&mut opcode, &written.operands)?;
        opcode.finish()?;
        let guard = written.guard.map(|(name, value)| self.register(name).map(|p| (p, value)));
        Ok(Instruction { line: written.line, rank: 0, guard: guard.transpose()?, action })
    }

    fn action(&mut self, opcode: &mut Opcode, operands: &[Operand]) -> Result<Action> {
        if ["bra", "brx", "call", "ret"].contains(&opcode.name) {
            opcode.take("uni");
        }
        Ok(Action::Control(match (opcode.name, operands) {
            ("bra", [label]) => Control::Branch(self.constant(0), self.labels(label)?),
            ("brx", [_, labels]) if opcode.take("idx") => Control::Branch(
                padded::<1>(&self.inputs(&operands[..1], WORD)?)[0],
                self.labels(labels)?,
            ),
            ("ret", []) => self.link.map_or(Control::Exit, Control::Return),
            ("exit", []) => Control::Exit,
            ("trap", []) => Control::Trap,
            ("call", _) => return self.call(operands),
            ("bar", [_]) if opcode.take("warp") => self.exchange(opcode, &[], operands)?,
            ("bar" | "barrier", [Operand::Bits(0)]) if opcode.take("sync") => {
                opcode.take("cta");
                Control::Barrier { aligned: opcode.take("aligned") || opcode.name == "bar" }
            }
            ("shfl", [result, _, _, _, _]) | ("vote", [result, _, _]) => {
                self.exchange(opcode, &self.outputs(result)?, &operands[1..])?
            }
            // Every access takes effect at once, for all threads.
            ("membar" | "fence", []) => {
                opcode.take_any("sc acq_rel acquire release");
                opcode.take_any("cta gl gpu sys cluster").ok_or(UNKNOWN)?;
                return Ok(Action::Compute(Box::new(|_, _| {})));
            }
            ("mov", [result, Operand::Name("%clock64" | "%globaltimer", 0)]) => {
                return Ok(Action::Clock(padded::<1>(&self.outputs(result)?)[0]));
            }
            ("ld" | "ldu" | "st" | "atom" | "red", _) => return self.access(opcode, operands),
            (_, [result, inputs @ ..]) => return self.computation(opcode, result, inputs),
            _ => return Err(UNKNOWN.into()),
        }))
    }

    fn computation(
        &mut self,
        opcode: &mut Opcode,
        result: &Operand,
        inputs: &[Operand],
    ) -> Result<Action> {
        let ty = opcode.types.last().copied().unwrap_or(WORD);
        let outputs = self.outputs(result).map_err(|why| format!("{UNKNOWN}, or: {why}"))?;
        let operands = Operands { outputs, inputs: self.inputs(inputs, ty)? };
        Ok(Action::Compute(match (opcode.name, &operands.outputs[..]) {
            ("activemask", &[output]) => Box::new(move |registers, mask| {
                lanes(mask).for_each(|lane| registers[output][lane].set(mask.into()));
            }),
            ("isspacep", _) => {
                let space = opcode.take_with(Space::named).ok_or(UNKNOWN)?;
                // No space has the null pointer.
                operands.map(move |[p]| (p != 0 && Space::of(p) == Some(space)).into())?
            }
            _ => compute::decode(opcode, operands, self.estimates)?,
        }))
    }

    fn exchange(
        &mut self,
        opcode: &mut Opcode,
        outputs: &[usize],
        inputs: &[Operand],
    ) -> Result<Control> {
        let mode = opcode.take_any("all any uni ballot up down bfly idx");
        let kind = match (opcode.name, mode.unwrap_or_default()) {
            _ if !opcode.take("sync") => return Err(UNKNOWN.into()),
            ("bar", "") => Meeting::Wait,
            ("vote", "all") => Meeting::All,
            ("vote", "any") => Meeting::Any,
            ("vote", "uni") => Meeting::Uniform,
            ("vote", "ballot") => Meeting::Ballot,
            ("shfl", "up") => Meeting::Up,
            ("shfl", "down") => Meeting::Down,
            ("shfl", "bfly") => Meeting::Butterfly,
            ("shfl", "idx") => Meeting::Index,
            _ => return Err(UNKNOWN.into()),
        };
        let mut inputs = self.inputs(inputs, WORD)?;
        let members = inputs.pop().ok_or(ARITY)?;
        let (outputs, inputs) = (padded(outputs), padded(&inputs));
        Ok(Control::Exchange(Box::new(Exchange { kind, members, outputs, inputs })))
    }

    fn slots(&self, lists: &[Operand]) -> Result<Vec<Slot>> {
        let slot = |operand: &Operand| match operand {
            Operand::Name(name, 0) => self.slot(name),
            _ => Err("expected a variable in the `.param` space".into()),
        };
        lists.iter().flat_map(Operand::leaves).map(slot).collect()
    }

    fn call(&mut self, operands: &[Operand]) -> Result<Action> {
        let is_list = |operand: &&Operand| matches!(operand, Operand::List(_));
        let (results, rest) = operands.split_at(operands.iter().take_while(is_list).count());
        let [Operand::Name(name, 0), arguments @ ..] = rest else { return Err(ARITY.into()) };
        let (results, arguments) = (self.slots(results)?, self.slots(arguments)?);
        let sizes = |slots: &[Slot]| Vec::from_iter(slots.iter().map(Slot::len));
        let sizes_here = [sizes(&arguments), sizes(&results)];
        let call = |callee| Box::new(Call { callee, arguments, results });
        match self.callees.get(name).cloned().flatten() {
            Some(callee) if sizes_here == [sizes(&callee.parameters), sizes(&callee.results)] => {
                Ok(Action::Control(Control::Call(call(callee))))
            }
            Some(_) => Err(format!("`{name}` has other parameters or results")),
            None if *name == "vprintf" && sizes_here == [vec![8, 8], vec![4]] => {
                Ok(Action::Print(call(Callee::default())))
            }
            None => Err(format!("the module does not define `{name}`")),
        }
    }
}
