//! A stand-in for `libcuda.so`, with two GPUs that are simulations of PTX.
//!
//! It has the functions that `oxclc` calls. A variable `STAND_IN_FAULT` makes it play a fault:
//!
//! | `FAULT` | effect |
//! |---|---|
//! | `NO_INIT` | `cuInit` fails. |
//! | `FULL` | The first GPU has no memory for a context. |
//! | `EXCLUSIVE` | The GPUs say that they serve one process at a time. |
//! | `REFUSE`, `CRASH`, `HANG`, `MISCOMPILE` | The JIT does so with PTX that contains the variable's value. |

mod jit;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;
use std::{env, ptr, slice};

use cudarc::driver::sys::CUresult::*;
use cudarc::driver::sys::{self, *};
use jit::Loaded;
use ptx::{Argument, Launch};

static STARTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static HAS_CONTEXT: Cell<bool> = const { Cell::new(false) };
}

struct Function {
    loaded: *const Loaded,
    name: String,
    parameters: usize,
}

fn played(fault: &str) -> Option<String> {
    env::var(format!("STAND_IN_{fault}")).ok()
}

/// Each allocation, by its address.
fn memory() -> MutexGuard<'static, BTreeMap<CUdeviceptr, Vec<u8>>> {
    static MEMORY: Mutex<BTreeMap<CUdeviceptr, Vec<u8>>> = Mutex::new(BTreeMap::new());
    MEMORY.lock().unwrap()
}

fn require(condition: bool, error: CUresult) -> Result<(), CUresult> {
    if condition { Ok(()) } else { Err(error) }
}

fn anytime() -> Result<(), CUresult> {
    Ok(())
}

fn once_started() -> Result<(), CUresult> {
    require(STARTED.load(SeqCst), CUDA_ERROR_NOT_INITIALIZED)
}

fn in_context() -> Result<(), CUresult> {
    require(HAS_CONTEXT.get(), CUDA_ERROR_INVALID_CONTEXT)
}

fn handle<T, Handle>(value: T) -> *mut Handle {
    Box::into_raw(Box::new(value)).cast()
}

/// Writes as much of `text` as fits into `size` bytes, with its terminator.
unsafe fn write_text(text: &str, to: *mut c_char, size: usize) {
    let bytes = Vec::from_iter(text.bytes().take(size - 1).chain([0]));
    // SAFETY: the caller has that much room.
    unsafe { to.copy_from(bytes.as_ptr().cast(), bytes.len()) };
}

/// Exports each function, after its precondition, and holds it to the signature in CUDA's header.
macro_rules! driver {
    ($($when:ident fn $name:ident($($parameter:ident: $Type:ty),*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        unsafe extern "C" fn $name($($parameter: $Type),*) -> CUresult {
            const _: unsafe fn($($Type),*) -> CUresult = sys::$name;
            let outcome = $when().and_then(|()| {
                // SAFETY: the caller keeps to the driver's manual.
                unsafe { $body };
                Ok(())
            });
            outcome.err().unwrap_or(CUDA_SUCCESS)
        }
    )*};
}

driver! {
    anytime fn cuInit(_flags: c_uint) {
        require(played("NO_INIT").is_none(), CUDA_ERROR_SYSTEM_DRIVER_MISMATCH)?;
        STARTED.store(true, SeqCst);
    }
    anytime fn cuGetErrorString(error: CUresult, text: *mut *const c_char) {
        *text = CString::new(format!("error {} of the stand-in", error as u32)).unwrap().into_raw();
    }
    anytime fn cuDriverGetVersion(version: *mut c_int) {
        *version = 11_000;
    }
    once_started fn cuDeviceGetCount(count: *mut c_int) {
        *count = 2;
    }
    once_started fn cuDeviceGet(device: *mut CUdevice, ordinal: c_int) {
        *device = ordinal;
    }
    once_started fn cuDeviceGetName(name: *mut c_char, size: c_int, _device: CUdevice) {
        write_text("a simulation of PTX behind a stand-in driver", name, size as usize);
    }
    once_started fn cuDeviceGetAttribute(value: *mut c_int, which: CUdevice_attribute, _device: CUdevice) {
        require(which == CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, CUDA_ERROR_NOT_SUPPORTED)?;
        *value = match played("EXCLUSIVE") {
            Some(_) => CUcomputemode::CU_COMPUTEMODE_EXCLUSIVE_PROCESS,
            None => CUcomputemode::CU_COMPUTEMODE_DEFAULT,
        } as c_int;
    }
    once_started fn cuDevicePrimaryCtxRetain(context: *mut CUcontext, device: CUdevice) {
        require(device > 0 || played("FULL").is_none(), CUDA_ERROR_OUT_OF_MEMORY)?;
        *context = ptr::without_provenance_mut(1 + device as usize);
    }
    once_started fn cuCtxSetCurrent(context: CUcontext) {
        HAS_CONTEXT.set(!context.is_null());
    }

    in_context fn cuModuleLoadDataEx(
        module: *mut CUmodule, image: *const c_void, count: c_uint, options: *mut CUjit_option,
        values: *mut *mut c_void
    ) {
        let value = |option| (0..count as usize).find(|&at| *options.add(at) == option).map(|at| *values.add(at));
        let loaded = Loaded::new(&CStr::from_ptr(image.cast()).to_string_lossy());
        *module = handle(loaded.map_err(|(error, log)| {
            if let Some(buffer) = value(CUjit_option::CU_JIT_ERROR_LOG_BUFFER)
                && let Some(size) = value(CUjit_option::CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
            {
                write_text(&log, buffer.cast(), size.addr());
            }
            error
        })?);
    }
    in_context fn cuModuleUnload(module: CUmodule) {
        drop(Box::from_raw(module.cast::<Loaded>()));
    }
    in_context fn cuModuleGetFunction(function: *mut CUfunction, module: CUmodule, name: *const c_char) {
        let (loaded, name) = (&*module.cast::<Loaded>(), CStr::from_ptr(name).to_string_lossy());
        let parameters = loaded.parameters(&name).ok_or(CUDA_ERROR_NOT_FOUND)?;
        *function = handle(Function { loaded, name: name.into(), parameters });
    }

    in_context fn cuMemAlloc_v2(address: *mut CUdeviceptr, size: usize) {
        require(size > 0, CUDA_ERROR_INVALID_VALUE)?;
        let mut memory = memory();
        *address = memory.last_key_value().map_or(0, |(&last, _)| last) + (1 << 40);
        memory.insert(*address, vec![0xa5; size]);
    }
    in_context fn cuMemFree_v2(address: CUdeviceptr) {
        memory().remove(&address).ok_or(CUDA_ERROR_INVALID_VALUE)?;
    }
    in_context fn cuMemcpyHtoD_v2(to: CUdeviceptr, from: *const c_void, size: usize) {
        let mut memory = memory();
        let bytes = memory.get_mut(&to).and_then(|bytes| bytes.get_mut(..size));
        bytes.ok_or(CUDA_ERROR_INVALID_VALUE)?.copy_from_slice(slice::from_raw_parts(from.cast(), size));
    }
    in_context fn cuMemcpyDtoH_v2(to: *mut c_void, from: CUdeviceptr, size: usize) {
        let memory = memory();
        let bytes = memory.get(&from).and_then(|bytes| bytes.get(..size));
        to.copy_from(bytes.ok_or(CUDA_ERROR_INVALID_VALUE)?.as_ptr().cast(), size);
    }

    in_context fn cuLaunchKernel(
        function: CUfunction, across: c_uint, down: c_uint, deep: c_uint, x: c_uint, y: c_uint,
        z: c_uint, _shared: c_uint, _stream: CUstream, values: *mut *mut c_void, _extra: *mut *mut c_void
    ) {
        let Function { loaded, name, parameters } = &*function.cast::<Function>();
        let addresses = (0..*parameters).map(|at| *(*values.add(at)).cast::<CUdeviceptr>());
        let mut memory = memory();
        let mut unused = BTreeMap::from_iter(memory.iter_mut());
        let arguments = addresses.map(|address| unused.remove(&address).map(|bytes| Argument::Output(bytes)));
        let mut arguments: Vec<_> = arguments.collect::<Option<_>>().ok_or(CUDA_ERROR_ILLEGAL_ADDRESS)?;
        let [groups, size] = [[across, down, deep], [x, y, z]].map(|axes| axes.map(|n| n as usize));
        (**loaded).module.run(name, &mut arguments, Launch::new(groups, size)).map_err(|error| {
            eprintln!("the simulation of PTX stops: {error}");
            CUDA_ERROR_LAUNCH_FAILED
        })?;
    }

    in_context fn cuEventCreate(event: *mut CUevent, _flags: c_uint) {
        *event = handle(None::<Instant>);
    }
    in_context fn cuEventRecord(event: CUevent, _stream: CUstream) {
        *event.cast() = Some(Instant::now());
    }
    in_context fn cuEventSynchronize(_event: CUevent) {}
    in_context fn cuEventElapsedTime(milliseconds: *mut f32, start: CUevent, end: CUevent) {
        let [start, end] = [start, end].map(|event| *event.cast::<Option<Instant>>());
        let (start, end) = start.zip(end).ok_or(CUDA_ERROR_INVALID_HANDLE)?;
        *milliseconds = (end - start).as_secs_f32() * 1e3;
    }
    in_context fn cuEventDestroy_v2(event: CUevent) {
        drop(Box::from_raw(event.cast::<Option<Instant>>()));
    }
}
