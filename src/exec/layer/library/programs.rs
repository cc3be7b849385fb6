//! What we remember of each program.
//!
//! The host's handle for a source stays the driver's own, with the host's text, and never runs.
//! Each try is a program of its own, since some drivers cannot build one again that has failed. The
//! last is the **shadow**, from which the kernels come.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::api::{
    Handle, KERNEL_PROGRAM, NULL, PROGRAM_REFERENCE_COUNT, SUCCESS, Text, queried_one,
};
use super::drivers::Driver;
use super::wire::{Bytes, Contents, Source};

static PROGRAMS: Mutex<BTreeMap<Handle, Program>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Origin {
    /// We have not seen it made.
    #[default]
    Unknown,
    Source,
    Binary,
    SpirV,
    Link,
}

#[derive(Clone, Default)]
pub struct Program {
    pub origin: Origin,
    /// How many references the host has. Without any, we keep one for as long as it has kernels.
    references: usize,
    pub shadow: Option<Handle>,
    /// What it is made of, if it has our builtins.
    pub units: Option<Arc<[Unit]>>,
    /// Its builds that still count, the latest last.
    pub builds: Vec<Build>,
    /// The log of its build, if the shadow comes from the cache.
    pub log: Option<Arc<[u8]>>,
    /// The lines that the shadow's log counts too many.
    pub lines: usize,
    /// Held while it is built.
    pub turn: Arc<Mutex<()>>,
}

#[derive(Clone)]
pub struct Unit {
    /// If it can be compiled again.
    pub source: Option<Source>,
    pub contents: Contents,
}

#[derive(Clone)]
pub struct Build {
    pub devices: Vec<Handle>,
    /// The host's options.
    pub given: Bytes,
    /// Those that the driver got.
    pub options: Bytes,
}

fn all() -> MutexGuard<'static, BTreeMap<Handle, Program>> {
    PROGRAMS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Program {
    /// Starts to remember a program that has just been made, if it has.
    pub fn add(handle: Handle, origin: Origin, units: Option<Arc<[Unit]>>) -> Handle {
        all().extend(
            (handle != NULL)
                .then(|| (handle, Self { origin, references: 1, units, ..Self::default() })),
        );
        handle
    }

    /// One that was made before we came is remembered from here on.
    pub unsafe fn adopt(handle: Handle) -> Self {
        // SAFETY: the host has given this program.
        let references = unsafe { count(handle) };
        all().entry(handle).or_insert_with(|| Self { references, ..Self::default() }).clone()
    }

    pub fn with<T>(handle: Handle, use_it: impl FnOnce(&mut Self) -> T) -> Option<T> {
        all().get_mut(&handle).map(use_it)
    }
}

/// The program that has the kernels of `program`.
pub fn built(program: Handle) -> Handle {
    Program::with(program, |known| known.shadow).flatten().unwrap_or(program)
}

/// The host's handle for such a program.
pub fn host_handle(built: Handle) -> Handle {
    all().iter().find(|(_, known)| known.shadow == Some(built)).map_or(built, |(&handle, _)| handle)
}

unsafe fn count(program: Handle) -> usize {
    // SAFETY: the program is alive.
    queried_one::<u32>(|size, out, size_out| unsafe {
        Driver::of(program).clGetProgramInfo(program, PROGRAM_REFERENCE_COUNT, size, out, size_out)
    }) as usize
}

/// Lets go of `program` if the host has, and no kernel is left that could name it.
unsafe fn forget_if_unused(program: Handle) {
    let mut programs = all();
    // SAFETY: we have a reference to both.
    unsafe {
        let is_unused =
            |known: &Program| known.references == 0 && count(known.shadow.unwrap_or(program)) <= 1;
        if let Some(known) = programs
            .get(&program)
            .is_some_and(is_unused)
            .then(|| programs.remove(&program))
            .flatten()
        {
            drop(programs);
            for handle in known.shadow.into_iter().chain([program]) {
                Driver::of(handle).clReleaseProgram(handle);
            }
        }
    }
}

/// The same for all. A kernel that was running outlives the host's last call for it.
pub unsafe fn forget_unused() {
    let orphans = Vec::from_iter(
        all().iter().filter(|(_, known)| known.references == 0).map(|(&handle, _)| handle),
    );
    // SAFETY: each is looked up again.
    orphans.into_iter().for_each(|program| unsafe { forget_if_unused(program) });
}

pub unsafe extern "system" fn clCreateProgramWithSource(
    context: Handle,
    count: u32,
    strings: *const Text,
    lengths: *const usize,
    status: *mut i32,
) -> Handle {
    // SAFETY: the arguments are the caller's.
    let program = unsafe {
        Driver::of(context).clCreateProgramWithSource(context, count, strings, lengths, status)
    };
    Program::add(program, Origin::Source, None)
}

pub unsafe extern "system" fn clCreateProgramWithIL(
    context: Handle,
    il: Text,
    length: usize,
    status: *mut i32,
) -> Handle {
    // SAFETY: the arguments are the caller's.
    let program = unsafe { Driver::of(context).clCreateProgramWithIL(context, il, length, status) };
    Program::add(program, Origin::SpirV, None)
}

pub unsafe extern "system" fn clRetainProgram(program: Handle) -> i32 {
    let before = Program::with(program, |known| {
        known.references += 1;
        known.references - 1
    });
    // SAFETY: the argument is the caller's. The reference that we have kept becomes the host's.
    if before == Some(0) {
        SUCCESS
    } else {
        unsafe { Driver::of(program).clRetainProgram(program) }
    }
}

pub unsafe extern "system" fn clReleaseProgram(program: Handle) -> i32 {
    let left = Program::with(program, |known| {
        known.references = known.references.saturating_sub(1);
        known.references
    });
    // SAFETY: the argument is the caller's.
    unsafe {
        if left != Some(0) {
            return Driver::of(program).clReleaseProgram(program);
        }
        forget_if_unused(program);
    }
    SUCCESS
}

pub unsafe extern "system" fn clCreateKernel(
    program: Handle,
    name: Text,
    status: *mut i32,
) -> Handle {
    // SAFETY: the arguments are the caller's.
    unsafe { Driver::of(program).clCreateKernel(built(program), name, status) }
}

pub unsafe extern "system" fn clCreateKernelsInProgram(
    program: Handle,
    count: u32,
    kernels: *mut Handle,
    count_out: *mut u32,
) -> i32 {
    // SAFETY: the arguments are the caller's.
    unsafe {
        Driver::of(program).clCreateKernelsInProgram(built(program), count, kernels, count_out)
    }
}

pub unsafe extern "system" fn clReleaseKernel(kernel: Handle) -> i32 {
    // SAFETY: the argument is the caller's.
    unsafe {
        let driver = Driver::of(kernel);
        let built = queried_one(|size, out, size_out| {
            driver.clGetKernelInfo(kernel, KERNEL_PROGRAM, size, out, size_out)
        });
        let (program, status) = (host_handle(built), driver.clReleaseKernel(kernel));
        forget_if_unused(program);
        status
    }
}
