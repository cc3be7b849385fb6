//! The clocks. They never go back, and in the end they go on.

use fastrand::Rng;

use super::{Case, Launch, ROWS};
use crate::Routine;

/// A GPU's clock for the device ticks about once in a microsecond.
const PATIENCE: usize = 100_000;

pub fn case(routine: &Routine, launch: Launch, _: &mut Rng) -> Option<Case> {
    let scope = routine.name.strip_prefix("clock_read_").filter(|_| launch.gpu)?;
    let whole = format!("clock_read_{}()", scope.trim_start_matches("hilo_"));
    let code = format!(
        "ulong first = {whole}, seen = first;\n  \
         for (int n = 0; n < {PATIENCE} && seen == first; n++) seen = as_ulong(CALL());\n  \
         out[0][me] = first < seen && seen <= {whole};"
    );
    Some(Case::by_row(launch, code, [[0; ROWS]; 3], |_, _| Some(1)))
}
