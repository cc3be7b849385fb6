//! An NVIDIA GPU that is simulated on the CPU, from its PTX.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ptx::{Argument, Estimates, Launch, Module};

use super::{Backend, Device, Work};
use crate::toolchain::text;
use crate::{Error, Overload, Result, Toolchain};

impl From<ptx::Error> for Error {
    fn from(error: ptx::Error) -> Self {
        Self::Device(format!("the simulation of PTX stops: {error}"))
    }
}

/// Runs PTX as its manual defines it. That checks what LLVM emits, but neither `ptxas` nor a GPU.
///
/// ```
/// use oxclc::device::{Simulator, Supplier, Work};
/// use oxclc::{Clang, Overload, Toolchain};
///
/// let toolchain = Toolchain::probe(Clang::find()?, "nvptx64", Some("sm_80"))?;
/// let simulator = Simulator::new(toolchain).with_options(["-ffp-contract=off"]);
/// let source = "kernel void k(global float *x) { *x = exp(*x); }";
/// let program = simulator.device().build(source, Supplier::Oxclc(&Overload::all()))?;
/// let mut x = 1_f32.to_le_bytes();
/// // SAFETY: a simulation checks every access.
/// unsafe { program.run("k", &[], &mut [&mut x], Work::line(1, 1)) }?;
/// assert_eq!(f32::from_le_bytes(x), std::f32::consts::E);
///
/// let log = simulator.take_log();
/// assert!(log.instructions < 100 && log.fusable.is_empty());
/// # Ok::<(), oxclc::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulator {
    toolchain: Option<Box<Toolchain>>,
    options: Vec<OsString>,
    ftz: bool,
    estimates: Estimates,
    log: Arc<Mutex<Log>>,
}

/// What a [`Simulator`] and its clones have seen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Log {
    /// How many instructions all threads have executed together.
    pub instructions: u64,
    /// Each float `add`, `sub` and `mul` with no rounding modifier in the programs that were built.
    /// The simulation rounds them to nearest, but `ptxas` may fuse them.
    pub fusable: Vec<String>,
    /// The output of `printf`.
    pub printed: String,
}

impl Default for Simulator {
    /// One whose programs are linked as those of a real GPU are.
    fn default() -> Self {
        let (toolchain, options, ftz, log) = Default::default();
        Self { toolchain, options, ftz, estimates: Estimates::Seeded(1), log }
    }
}

impl Simulator {
    /// One whose programs `toolchain` links, which must be for `nvptx64`.
    pub fn new(toolchain: Toolchain) -> Self {
        Self {
            ftz: toolchain.machine().ftz(),
            toolchain: Some(toolchain.into()),
            ..Self::default()
        }
    }

    /// The same, with these further options for clang.
    pub fn with_options(mut self, options: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.options.extend(options.into_iter().map(Into::into));
        self
    }

    /// The same, for programs that flush subnormal floats if `ftz`.
    pub fn with_ftz(self, ftz: bool) -> Self {
        Self { ftz, ..self }
    }

    /// The same, with approximate instructions that give these `estimates`.
    pub fn with_estimates(self, estimates: Estimates) -> Self {
        Self { estimates, ..self }
    }

    /// Whether it was set to flush subnormal floats.
    pub fn flushes(&self) -> bool {
        self.ftz
    }

    /// The device that it simulates.
    pub fn device(&self) -> Device {
        let name = format!("a simulation of PTX{}", if self.ftz { " that flushes" } else { "" });
        let toolchain = self.toolchain.clone().map(|toolchain| (*toolchain).into());
        let device = Device::new(name, Backend::Simulated(self.clone()));
        Device { toolchain: toolchain.unwrap_or_default(), ..device }
    }

    /// What it has seen since this was last called.
    pub fn take_log(&self) -> Log {
        std::mem::take(&mut self.log())
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn link(
        &self,
        toolchain: Toolchain,
        kernel: &Path,
        overloads: &[Overload],
        options: &[OsString],
        output: &Path,
    ) -> Result<String> {
        toolchain.with_ftz(self.ftz).link(
            kernel,
            overloads,
            &[options, &self.options].concat(),
            output,
        )
    }

    pub(super) fn load(&self, ptx: &[u8]) -> Result<Program> {
        let module = Module::new(&text(ptx), self.estimates)?;
        self.log().fusable.extend_from_slice(module.fusable());
        Ok(Program { module: module.into(), simulator: self.clone() })
    }
}

pub struct Program {
    module: Box<Module>,
    simulator: Simulator,
}

impl Program {
    /// See [`super::Program::run`].
    pub fn run(
        &self,
        kernel: &str,
        inputs: &[&[u8]],
        outputs: &mut [&mut [u8]],
        work: Work,
    ) -> Result<Duration> {
        let mut arguments = Vec::from_iter(inputs.iter().map(|bytes| Argument::Input(bytes)));
        arguments.extend(outputs.iter_mut().map(|bytes| Argument::Output(bytes)));
        let start = Instant::now();
        let outcome =
            self.module.run(kernel, &mut arguments, Launch::new(work.groups, work.size))?;
        let mut log = self.simulator.log();
        log.instructions += outcome.instructions;
        log.printed += &text(&outcome.printed);
        Ok(start.elapsed())
    }
}
