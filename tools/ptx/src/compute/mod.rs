//! The instructions that only compute. Each becomes a closure over its registers.

mod bits;
mod compare;
mod convert;
mod estimate;
mod float;
mod integer;

pub use estimate::Estimates;
pub use float::sum;

use crate::Result;
use crate::code::{Closure, Computation, Register, lanes};
use crate::opcode::{Opcode, Type, UNKNOWN};

/// The registers of an instruction, with vectors spelled out.
pub struct Operands {
    pub outputs: Vec<Register>,
    pub inputs: Vec<Register>,
}

pub const ARITY: &str = "the number of operands is wrong";

impl Operands {
    /// Has each lane compute the outputs from the inputs.
    fn spread<const N: usize, const M: usize>(
        self,
        f: impl Closure<[u64; N], [u64; M]>,
    ) -> Result<Computation> {
        let inputs: [Register; N] = self.inputs.try_into().map_err(|_| ARITY)?;
        let outputs: [Register; M] = self.outputs.try_into().map_err(|_| ARITY)?;
        Ok(Box::new(move |registers, mask| {
            let (inputs, outputs) = (inputs.map(|r| &registers[r]), outputs.map(|r| &registers[r]));
            for lane in lanes(mask) {
                let results = f(inputs.map(|input| input[lane].get()));
                outputs.iter().zip(results).for_each(|(output, result)| output[lane].set(result));
            }
        }))
    }

    /// The same for one output.
    pub fn map<const N: usize>(self, f: impl Closure<[u64; N], u64>) -> Result<Computation> {
        self.spread(move |inputs| [f(inputs)])
    }

    /// The same for each element, where all operands are of type `ty`.
    fn each<const N: usize>(self, ty: Type, f: impl Closure<[u64; N], u64>) -> Result<Computation> {
        self.map(move |inputs| ty.each(inputs, &f))
    }
}

pub fn decode(
    opcode: &mut Opcode,
    operands: Operands,
    estimates: Estimates,
) -> Result<Computation> {
    let ty = *opcode.types.last().ok_or(UNKNOWN)?;
    match (opcode.name, ty.format()) {
        ("mov", _) => bits::mov(ty, operands),
        ("selp", _) => operands.map(|[a, b, p]| if p & 1 == 1 { a } else { b }),
        ("setp", _) => compare::setp(opcode, operands),
        ("cvt", _) => convert::cvt(opcode, operands),
        (_, Some(format)) => float::decode(opcode, format, operands, estimates),
        (_, None) => integer::decode(opcode, ty, operands),
    }
}
