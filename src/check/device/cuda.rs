//! NVIDIA's GPUs, through the driver API of CUDA, which is loaded only if it is there.
//!
//! cudarc's safe layer drops the log of the JIT, so this uses the layer below that.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::OnceLock;
use std::time::Duration;

use cudarc::driver::result::{self, ctx, device, event, module, primary_ctx};
use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_MODE;
use cudarc::driver::sys::CUjit_option::{
    CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
};
use cudarc::driver::{DriverError, sys};

use super::{Backend, Device, Work, kept};
use crate::toolchain::text;
use crate::{Clang, Error, Result, Toolchain};

/// The room for the log of the JIT.
const LOG: usize = 1 << 16;

impl From<DriverError> for Error {
    fn from(error: DriverError) -> Self {
        Self::Device(format!("CUDA reports {}", explained(error)))
    }
}

/// Its name, and what the driver says of it.
fn explained(error: DriverError) -> String {
    format!("{:?}: {}", error.0, error.error_string().unwrap_or(c"unknown").to_string_lossy())
}

/// For `map_err`: says what has failed.
fn failure(what: &str) -> impl Fn(DriverError) -> Error {
    move |error| Error::Device(format!("{what} fails with {}", explained(error)))
}

/// One of the driver's handles.
#[derive(Clone, Copy, Debug)]
struct Handle<T>(T);

// SAFETY: any thread may use them, once it has made their context current.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: the driver has its own locks.
unsafe impl<T> Sync for Handle<T> {}

#[derive(Clone, Debug)]
pub struct Gpu {
    device: sys::CUdevice,
    pub driver_version: String,
    /// Whether it serves only one process at a time.
    pub is_exclusive: bool,
    /// Made on first use, since it takes memory that a GPU may lack, and kept for good.
    context: OnceLock<Handle<sys::CUcontext>>,
}

/// Each GPU, or why it cannot be had.
pub fn devices() -> Vec<Result<Device>> {
    // SAFETY: loading the driver is what every CUDA program does.
    if !unsafe { sys::is_culib_present() } {
        return Vec::new();
    }
    let describe = |ordinal| {
        let (device, mut version) = (device::get(ordinal)?, 0);
        // SAFETY: the device is the driver's own.
        let mode = unsafe {
            sys::cuDriverGetVersion(&mut version).result()?;
            device::get_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE)?
        };
        let gpu = Gpu {
            device,
            driver_version: format!("CUDA {}.{}", version / 1000, version % 1000 / 10),
            is_exclusive: mode != sys::CUcomputemode::CU_COMPUTEMODE_DEFAULT as i32,
            context: OnceLock::new(),
        };
        let name = format!("{} (CUDA:{ordinal})", device::get_name(device)?);
        Ok(Device::new(name, Backend::Cuda(Some(gpu))))
    };
    let describe = |ordinal| describe(ordinal).map_err(failure(&format!("CUDA:{ordinal}")));
    let started = result::init().map_err(failure("CUDA's cuInit"));
    match started.and_then(|()| Ok(device::get_count()?)) {
        Ok(count) => (0..count).map(describe).collect(),
        Err(error) => vec![Err(error)],
    }
}

/// That gives PTX 6.3, which drivers since CUDA 10 compile for any GPU from Turing on.
pub fn toolchain() -> Result<Toolchain> {
    Toolchain::probe(Clang::find()?, "nvptx64-nvidia-cuda", Some("sm_75"))
}

impl Gpu {
    pub fn load(&self, name: &str, ptx: &[u8]) -> Result<Program> {
        // SAFETY: the device is the driver's own.
        let retain = || unsafe { primary_ctx::retain(self.device) }.map(Handle);
        let context = *kept(&self.context, || retain().map_err(failure(name)))?;
        let (image, mut log, mut module) = ([ptx, &[0]].concat(), vec![0; LOG], ptr::null_mut());
        let mut options = [CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES];
        let mut values = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(LOG)];
        // SAFETY: the image is terminated, and each option has its value.
        let loaded = unsafe {
            ctx::set_current(context.0)?;
            let (options, values) = (options.as_mut_ptr(), values.as_mut_ptr());
            sys::cuModuleLoadDataEx(&mut module, image.as_ptr().cast(), 2, options, values)
        };
        loaded.result().map_err(|error| Error::Refused {
            device: name.into(),
            status: explained(error),
            log: text(log.split(|&byte| byte == 0).next().unwrap_or_default()),
        })?;
        Ok(Program { module: Handle(module), context })
    }
}

/// A resource of the driver's, and what releases it.
struct Owned<T: Copy>(T, unsafe fn(T) -> Result<(), DriverError>);

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: nothing else releases it.
        _ = unsafe { self.1(self.0) };
    }
}

pub struct Program {
    module: Handle<sys::CUmodule>,
    context: Handle<sys::CUcontext>,
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: no launch outlasts `run`.
        _ = unsafe { ctx::set_current(self.context.0).and(module::unload(self.module.0)) };
    }
}

impl Program {
    /// See [`super::Program::run`]. The time is that between two events.
    pub unsafe fn run(
        &self,
        kernel: &str,
        inputs: &[&[u8]],
        outputs: &mut [&mut [u8]],
        work: Work,
    ) -> Result<Duration> {
        let name = CString::new(kernel).map_err(|error| Error::Device(error.to_string()))?;
        let [groups, size] = [work.groups, work.size].map(|axes| axes.map(|n| n as u32).into());
        let new_event = || {
            let event = event::create(sys::CUevent_flags::CU_EVENT_DEFAULT);
            event.map(|event| Owned(event, event::destroy))
        };
        // SAFETY: each buffer is as long as its slice, every parameter is a pointer, and the caller
        // vouches for the kernel.
        let mut run = || unsafe {
            let upload = |bytes: &[u8]| {
                let buffer = Owned(result::malloc_sync(bytes.len())?, result::free_sync);
                result::memcpy_htod_sync(buffer.0, bytes).map(|()| buffer)
            };
            ctx::set_current(self.context.0)?;
            let function = module::get_function(self.module.0, name.clone())?;
            let contents = inputs.iter().copied().chain(outputs.iter().map(|bytes| &**bytes));
            let mut buffers = contents.map(upload).collect::<Result<Vec<_>, _>>()?;
            let mut arguments: Vec<*mut c_void> =
                buffers.iter_mut().map(|buffer| (&raw mut buffer.0).cast()).collect();

            let (start, end, stream) = (new_event()?, new_event()?, result::stream::null());
            event::record(start.0, stream)?;
            result::launch_kernel(function, groups, size, 0, stream, &mut arguments)?;
            event::record(end.0, stream)?;
            event::synchronize(end.0)?;
            for (bytes, buffer) in outputs.iter_mut().zip(&buffers[inputs.len()..]) {
                result::memcpy_dtoh_sync(bytes, buffer.0)?;
            }
            event::elapsed(start.0, end.0)
        };
        let milliseconds = run().map_err(failure(&format!("under CUDA, the kernel `{kernel}`")))?;
        Ok(Duration::from_secs_f32(milliseconds.max(0.0) / 1e3))
    }
}
