//! The header for CUDA, in kernels that NVRTC compiles.

use std::time::Duration;

use cudarc::nvrtc::{self, CompileError, CompileOptions};

use super::{INPUTS, call, pointers};
use crate::check::device::{Device, Executor, Loops, Program, Supplier, Work};
use crate::{Error, Language, Overload, Result, Scalar, Standalone, Tier};

/// The size of a block of threads. It divides that of a harness's block.
const GROUP: usize = 128;

/// An NVIDIA GPU or its simulation, with NVRTC.
#[derive(Clone, Debug)]
pub struct Nvrtc {
    file: Standalone,
    gpu: Device,
    options: Vec<String>,
}

impl Nvrtc {
    /// That of a `gpu`, with these `options` for NVRTC.
    pub fn new(tier: Tier, gpu: Device, options: Vec<String>) -> Result<Self> {
        let problem = match () {
            () if !gpu.is_gpu() => format!("{gpu} does not run PTX: give --device cuda or ptx"),
            // SAFETY: loading NVRTC is what every program that uses it does.
            () if !unsafe { nvrtc::sys::is_culib_present() } => {
                "found no NVRTC: the library path must have CUDA's libnvrtc.so".into()
            }
            () => {
                let file = Standalone::new(Language::Cuda).with_tier(tier);
                return Ok(Self { file, gpu, options });
            }
        };
        Err(Error::Device(problem))
    }

    /// The device.
    pub fn device(self) -> Device {
        Device::executing(self.gpu.to_string(), self)
    }

    /// A kernel `loopN` for each of `overloads`, with a thread for each element. It needs the header.
    pub fn kernels(file: Standalone, overloads: &[Overload]) -> String {
        let kernel = |(form, overload): (usize, &Overload)| {
            format!(
                "extern \"C\" __global__ void loop{form}({}) {{\n  \
                 unsigned i = blockIdx.x * {GROUP} + threadIdx.x;\n  {}\n}}\n",
                pointers(file, overload, ""),
                call(overload, &Standalone::symbol(overload), "&out1[i]")
            )
        };
        overloads.iter().enumerate().map(kernel).collect()
    }

    /// The PTX of `source`.
    pub fn compile(&self, source: &str) -> Result<String> {
        let options = CompileOptions { options: self.options.clone(), ..CompileOptions::default() };
        let refusal = |error| {
            let (status, log) = match error {
                CompileError::CompileError { nvrtc, log, .. } => {
                    (format!("{:?}", nvrtc.0), log.to_string_lossy().into_owned())
                }
                other => (other.to_string(), String::new()),
            };
            Error::Refused { device: "NVRTC".into(), status, log }
        };
        Ok(nvrtc::compile_ptx_with_opts(source, options).map_err(refusal)?.to_src())
    }
}

impl Executor for Nvrtc {
    fn file(&self) -> Standalone {
        self.file
    }

    fn flushes(&self, format: Scalar) -> bool {
        let says_so =
            |option: &String| ["use_fast_math", "ftz=true"].contains(&option.trim_matches('-'));
        format == Scalar::Float && self.options.iter().any(says_so)
    }

    fn build(&self, overloads: &[Overload]) -> Result<Box<dyn Loops>> {
        let source = self.file.print(overloads, &[]) + &Self::kernels(self.file, overloads);
        let ptx = self.compile(&source)?;
        Ok(Box::new(self.gpu.build("", Supplier::Linked(ptx.as_bytes()))?))
    }
}

impl Loops for Program {
    unsafe fn run(
        &self,
        (form, count): (usize, usize),
        inputs: [&[u8]; INPUTS],
        mut outputs: [&mut [u8]; 2],
    ) -> Result<Duration> {
        // SAFETY: each thread touches its own element, and the caller vouches for the arrays.
        unsafe { self.run(&format!("loop{form}"), &inputs, &mut outputs, Work::line(count, GROUP)) }
    }
}
