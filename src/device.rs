//! Running kernels on OpenCL devices, with our builtins or with the device's own.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fmt, fs, ptr};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::CL_DEVICE_TYPE_ALL;
use opencl3::error_codes::ClError;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE};
use opencl3::types::CL_BLOCKING;

use crate::compile::Scratch;
use crate::{Clang, Error, Overload, Result, Scalar, Toolchain};

impl From<ClError> for Error {
    fn from(error: ClError) -> Self {
        Self::Device(format!("OpenCL reports {error}"))
    }
}

/// Whose builtins a program calls.
#[derive(Clone, Copy, Debug)]
pub enum Supplier<'a> {
    /// These of ours are linked in before the device sees the program.
    Oxclc(&'a [Overload]),
    /// The device compiles the source itself.
    Device,
}

/// An OpenCL device. It displays as its name and its platform's.
#[derive(Clone, Debug)]
pub struct Device {
    handle: opencl3::device::Device,
    name: String,
    platform_version: String,
    extensions: String,
    takes_spirv: bool,
    /// Made on first use and kept: PoCL loads its own library anew for each, which takes a second.
    context: OnceLock<Arc<Context>>,
    /// What links its programs; found on first use.
    toolchain: OnceLock<Toolchain>,
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl Device {
    /// Every device that takes SPIR or SPIR-V. A machine without OpenCL has none.
    pub fn all() -> Result<Vec<Self>> {
        let mut devices = Self::of_any_kind()?;
        devices.retain(|device| device.takes_spirv || device.has("cl_khr_spir"));
        Ok(devices)
    }

    fn of_any_kind() -> Result<Vec<Self>> {
        let mut devices = Vec::new();
        for platform in opencl3::platform::get_platforms().unwrap_or_default() {
            for id in platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default() {
                let handle = opencl3::device::Device::new(id);
                let (name, version) = (handle.name()?, handle.driver_version()?);
                devices.push(Self {
                    handle,
                    name: format!("{} ({} {version})", name.trim(), platform.name()?),
                    platform_version: platform.version()?,
                    extensions: handle.extensions()?,
                    takes_spirv: handle.il_version().is_ok_and(|il| il.contains("SPIR-V")),
                    context: OnceLock::new(),
                    toolchain: OnceLock::new(),
                });
            }
        }
        Ok(devices)
    }

    /// The first of [`all`](Self::all) with `name` in its own or its platform's, in any case. PoCL's also answer
    /// to `pocl`, and every device to the empty name.
    pub fn find(name: &str) -> Result<Self> {
        Self::choose(Self::all()?, name, " that takes SPIR or SPIR-V")
    }

    /// The same among all devices, even those that only compile source themselves.
    pub fn find_any(name: &str) -> Result<Self> {
        Self::choose(Self::of_any_kind()?, name, "")
    }

    /// What its platform says of its version.
    pub fn platform_version(&self) -> &str {
        &self.platform_version
    }

    fn choose(devices: Vec<Self>, name: &str, kind: &str) -> Result<Self> {
        let wanted = name.to_lowercase();
        let wanted = if wanted == "pocl" { "portable computing language" } else { &wanted };
        let found = devices.iter().find(|device| device.name.to_lowercase().contains(wanted));
        found.cloned().ok_or_else(|| {
            let names: String = devices.iter().map(|device| format!("\n  {device}")).collect();
            Error::Device(match devices.len() {
                0 => format!("found no OpenCL device{kind}: install PoCL"),
                _ => format!("no device matches `{name}`; there are:{names}"),
            })
        })
    }

    fn has(&self, extension: &str) -> bool {
        self.extensions.split(' ').any(|listed| listed == extension)
    }

    /// A type of `overload` that the device cannot compute with, in our builtins or in its `own`.
    pub fn lacks(&self, overload: &Overload, own: bool) -> Option<Scalar> {
        // SPIR is LLVM's own IR, whose half runs whether the device advertises it or not.
        let half = self.has("cl_khr_fp16") || !own && !self.takes_spirv;
        let formats = [(Scalar::Half, half), (Scalar::Double, self.has("cl_khr_fp64"))];
        let lacking = |&(format, has): &(_, bool)| !has && overload.computes_with(format);
        formats.into_iter().find(lacking).map(|(format, _)| format)
    }

    /// Builds `source`. To be linked with our builtins, it is compiled as OpenCL C 2.0.
    pub fn build(&self, source: &str, supplier: Supplier) -> Result<Program> {
        use opencl3::program::Program as Built;
        let context =
            kept(&self.context, || Ok(Context::from_device(&self.handle)?.into()))?.clone();
        let exact = "-cl-fp32-correctly-rounded-divide-sqrt";
        let (mut built, options) = match supplier {
            Supplier::Device => (Built::create_from_source(&context, source)?, String::new()),
            Supplier::Oxclc(overloads) if self.takes_spirv => {
                (Built::create_from_il(&context, &self.link(source, overloads)?)?, exact.into())
            }
            Supplier::Oxclc(overloads) => {
                let binary = self.link(source, overloads)?;
                // SAFETY: the device is the context's own.
                let built =
                    unsafe { Built::create_from_binary(&context, context.devices(), &[&binary]) }?;
                (built, format!("-x spir -spir-std=1.2 {exact}"))
            }
        };
        built.build(context.devices(), &options).map_err(|error| {
            let log = built.get_build_log(self.handle.id()).unwrap_or_default();
            Error::Refused { device: self.to_string(), status: error.to_string(), log }
        })?;
        let queue = CommandQueue::create_default(&context, 0)?;
        Ok(Program { built, queue, context })
    }

    /// The oldest clang that can do it links, since a runtime reads no bitcode newer than its own.
    fn link(&self, source: &str, overloads: &[Overload]) -> Result<Vec<u8>> {
        let (family, file) = if self.takes_spirv { ("spirv", "k.spv") } else { ("spir", "k.bc") };
        let toolchain = kept(&self.toolchain, || {
            let triple =
                format!("{family}{}", self.handle.address_bits()?).replace("spir32", "spir");
            let clang = Clang::installed().find(|clang| !self.takes_spirv || clang.writes_spirv());
            Toolchain::new(clang.map_or_else(Clang::find, Ok)?, &triple, None)
        })?;

        let scratch = Scratch::new()?;
        let (kernel, linked) = (scratch.write("kernel.cl", source)?, scratch.path(file));
        toolchain.link(&kernel, overloads, &["-cl-std=CL2.0".into()], &linked)?;
        fs::read(&linked).map_err(Error::file(&linked))
    }
}

fn kept<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}

/// A program that is ready to run.
pub struct Program {
    built: opencl3::program::Program,
    queue: CommandQueue,
    context: Arc<Context>,
}

/// How many work-items run a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// In all.
    pub items: usize,
    /// In each group.
    pub group: usize,
}

impl Program {
    /// Runs `kernel`, whose parameters are global pointers to `inputs` and then to `outputs`, and
    /// gives the time that it took without the transfers.
    ///
    /// # Safety
    ///
    /// The kernel must stay within the buffers: a CPU device runs it inside this process.
    pub unsafe fn run(
        &self,
        kernel: &str,
        inputs: &[&[u8]],
        outputs: &mut [&mut [u8]],
        work: Work,
    ) -> Result<Duration> {
        let kernel = Kernel::create(&self.built, kernel)?;
        // SAFETY: a host pointer is only read, for the length of its slice, before this returns.
        let buffer = |flags, length, host| unsafe {
            Buffer::<u8>::create(&self.context, flags, length, host)
        };
        let copied = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
        let reads = inputs
            .iter()
            .map(|bytes| buffer(copied, bytes.len(), bytes.as_ptr().cast_mut().cast()));
        let writes =
            outputs.iter().map(|bytes| buffer(CL_MEM_READ_WRITE, bytes.len(), ptr::null_mut()));
        let buffers = reads.chain(writes).collect::<Result<Vec<_>, _>>()?;

        let mut launch = ExecuteKernel::new(&kernel);
        launch.set_global_work_size(work.items).set_local_work_size(work.group);
        for buffer in &buffers {
            // SAFETY: every parameter is a global pointer.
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
