//! The instructions of AMD's GPUs.

mod arithmetic;
mod effects;
mod launch;
mod shuffle;

pub use arithmetic::spell;

use super::{AXES, PURE, Step, Ty, Typed, Writer};
use crate::machine::family::amdgcn::{generation, has_narrow_waves, stated_version};

// The assembler's names for the generation of the GPU, under HSA and under other systems.
const ON_HSA: &str = ".amdgcn.gfx_generation_number";
const ELSEWHERE: &str = ".option.machine_version_major";

/// Assembly that is no code, but that has these `lines` for a GPU whose generation meets a
/// `condition`.
fn for_generations(condition: &str, lines: &str) -> String {
    let test =
        |symbol| format!(r".ifdef {symbol}\0A.if {symbol} {condition}\0A{lines}\0A.endif\0A.endif");
    [ON_HSA, ELSEWHERE].map(test).join(r"\0A")
}
