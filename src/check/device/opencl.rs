//! OpenCL devices.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_FP_DENORM};
use opencl3::error_codes::ClError;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE};
use opencl3::program::Program as Built;
use opencl3::types::CL_BLOCKING;

use super::{Backend, Device, Work, kept};
use crate::toolchain::ROUNDED_QUOTIENTS;
use crate::{Clang, Error, Result, Toolchain};

impl From<ClError> for Error {
    fn from(error: ClError) -> Self {
        Self::Device(format!("OpenCL reports {error}"))
    }
}

#[derive(Clone, Debug)]
pub struct Runtime {
    handle: opencl3::device::Device,
    pub platform_version: String,
    extensions: String,
    pub takes_spirv: bool,
    /// Of float.
    pub has_subnormals: bool,
    /// Made on first use and kept: PoCL loads its own library anew for each, which takes a second.
    context: OnceLock<Arc<Context>>,
}

/// Each device, or why it cannot be had.
pub fn devices() -> Vec<Result<Device>> {
    let mut devices = Vec::new();
    for platform in opencl3::platform::get_platforms().unwrap_or_default() {
        let describe = |id| {
            let handle = opencl3::device::Device::new(id);
            let runtime = Runtime {
                handle,
                platform_version: platform.version()?,
                extensions: handle.extensions()?,
                takes_spirv: handle.il_version().is_ok_and(|il| il.contains("SPIR-V")),
                has_subnormals: handle.single_fp_config()? & CL_FP_DENORM != 0,
                context: OnceLock::new(),
            };
            let (name, version) = (handle.name()?, handle.driver_version()?);
            let name = format!("{} ({} {version})", name.trim(), platform.name()?);
            Ok(Device::new(name, Backend::OpenCl(runtime)))
        };
        let ids = platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default();
        devices.extend(ids.into_iter().map(describe));
    }
    devices
}

impl Runtime {
    pub fn has(&self, extension: &str) -> bool {
        self.extensions.split(' ').any(|listed| listed == extension)
    }

    pub fn takes_binaries(&self) -> bool {
        self.takes_spirv || self.has("cl_khr_spir")
    }

    /// That of the files that it takes.
    pub fn extension(&self) -> &'static str {
        if self.takes_spirv { "spv" } else { "bc" }
    }

    /// The oldest clang that can do it links, since a runtime reads no bitcode newer than its own.
    pub fn toolchain(&self) -> Result<Toolchain> {
        let family = if self.takes_spirv { "spirv" } else { "spir" };
        let triple = format!("{family}{}", self.handle.address_bits()?).replace("spir32", "spir");
        let clang = Clang::installed().find(|clang| !self.takes_spirv || clang.writes_spirv());
        Toolchain::probe(clang.map_or_else(Clang::find, Ok)?, &triple, None)?
            .with_options(&[ROUNDED_QUOTIENTS.into()])
    }

    /// Builds `binary` if there is one, and else `source`.
    pub fn build(&self, name: &str, source: &str, binary: Option<Vec<u8>>) -> Result<Program> {
        let context =
            kept(&self.context, || Ok(Context::from_device(&self.handle)?.into()))?.clone();
        let (mut built, options) = match binary {
            // PoCL counts its warnings on our stderr, as for vectors wider than the CPU's.
            None => (Built::create_from_source(&context, source)?, "-w".to_owned()),
            Some(spirv) if self.takes_spirv => {
                (Built::create_from_il(&context, &spirv)?, ROUNDED_QUOTIENTS.into())
            }
            Some(spir) => {
                // SAFETY: the device is the context's own.
                let built =
                    unsafe { Built::create_from_binary(&context, context.devices(), &[&spir]) }?;
                (built, format!("-x spir -spir-std=1.2 {ROUNDED_QUOTIENTS}"))
            }
        };
        built.build(context.devices(), &options).map_err(|error| {
            let log = built.get_build_log(self.handle.id()).unwrap_or_default();
            Error::Refused { device: name.into(), status: error.to_string(), log }
        })?;
        let queue = CommandQueue::create_default(&context, 0)?;
        Ok(Program { built, queue, context })
    }
}

pub struct Program {
    built: Built,
    queue: CommandQueue,
    context: Arc<Context>,
}

impl Program {
    /// See [`super::Program::run`].
    pub unsafe fn run(
        &self,
        kernel: &str,
        inputs: &[&[u8]],
        outputs: &mut [&mut [u8]],
        work: Work,
    ) -> Result<Duration> {
        let kernel = Kernel::create(&self.built, kernel)?;
        // SAFETY: a host pointer is only read, for the length of its slice, before this returns.
        let buffer = |bytes: &[u8]| unsafe {
            let (flags, host) =
                (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.as_ptr().cast_mut());
            Buffer::<u8>::create(&self.context, flags, bytes.len(), host.cast())
        };
        let contents = inputs.iter().copied().chain(outputs.iter().map(|bytes| &**bytes));
        let buffers = contents.map(buffer).collect::<Result<Vec<_>, _>>()?;

        let mut launch = ExecuteKernel::new(&kernel);
        let items = [0, 1, 2].map(|axis| work.groups[axis] * work.size[axis]);
        launch.set_global_work_sizes(&items).set_local_work_sizes(&work.size);
        for buffer in &buffers {
            // SAFETY: every parameter is a pointer.
            unsafe { launch.set_arg(buffer) };
        }
        let start = Instant::now();
        // SAFETY: the caller vouches for the kernel.
        unsafe { launch.enqueue_nd_range(&self.queue) }?.wait()?;
        let time = start.elapsed();

        for (bytes, buffer) in outputs.iter_mut().zip(&buffers[inputs.len()..]) {
            // SAFETY: the read blocks, and the buffer is as long as the slice.
            unsafe { self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, bytes, &[]) }?;
        }
        Ok(time)
    }
}
