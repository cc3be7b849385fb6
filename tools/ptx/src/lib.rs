//! A simulation of NVIDIA's PTX, as its manual defines it, for testing where there is no GPU.
//!
//! It shares no arithmetic with the library that it tests. An unknown instruction or modifier is an
//! error, as is an access that is misaligned or outside its variable.
//!
//! ```
//! use oxclc_ptx::{Argument, Estimates, Launch, Module};
//!
//! let text = ".entry third(.param .u64 to) {
//!     .reg .b64 %address;
//!     .reg .f32 %x;
//!     ld.param.u64 %address, [to];
//!     rcp.rz.f32 %x, 3.0;
//!     st.global.f32 [%address], %x;
//!     ret;
//! }";
//! let (module, mut x) = (Module::new(text, Estimates::Nearest)?, [0; 4]);
//! let outcome = module.run("third", &mut [Argument::Output(&mut x)], Launch::new([1; 3], [1; 3]))?;
//! assert_eq!((u32::from_le_bytes(x), outcome.instructions), (0x3eaa_aaaa, 4));
//! # Ok::<(), oxclc_ptx::Error>(())
//! ```

mod code;
mod compute;
mod format;
mod load;
mod memory;
mod opcode;
mod run;
mod syntax;

use std::collections::HashMap;

use code::{Instruction, Kernel, Register};
pub use compute::Estimates;
use memory::Layout;
pub use run::{Argument, Launch, Outcome};

/// Why a module does not load, or a kernel does not finish.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

type Result<T, E = String> = std::result::Result<T, E>;

/// PTX that is decoded and ready to run.
#[derive(Default)]
pub struct Module {
    text: String,
    /// All functions, each after those that it calls.
    code: Vec<Instruction>,
    /// Where in the code each label is.
    labels: Vec<usize>,
    kernels: HashMap<String, Kernel>,
    /// How many registers a thread has. Nothing recurs, so each function has its own for good.
    registers: usize,
    /// The register that holds each constant.
    constants: HashMap<u64, Register>,
    /// The variables of each space.
    layouts: [Layout; 4],
    fusable: Vec<String>,
}

impl Module {
    /// Decodes `text`, whose approximate instructions will give `estimates`.
    pub fn new(text: &str, estimates: Estimates) -> Result<Self, Error> {
        let module = syntax::parse(text).and_then(|items| load::load(text, &items, estimates));
        module.map_err(Error)
    }

    /// Each float `add`, `sub` and `mul` with no rounding modifier. The simulation rounds them to
    /// nearest, but `ptxas` may fuse them.
    pub fn fusable(&self) -> &[String] {
        &self.fusable
    }
}

/// `problem`, with the line of `text` that has it.
fn at_line(text: &str, line: usize, problem: &str) -> String {
    let words = text.lines().nth(line).unwrap_or_default().split_whitespace();
    format!("line {}, `{}`: {problem}", line + 1, Vec::from_iter(words).join(" "))
}
