//! The layer: a shared library that comes between a program and its OpenCL drivers.
//!
//! A loader takes it as a layer, or else as a driver without platforms. Either only serves to start
//! it: it then puts its functions into each driver's own table, through which every loader calls.
//!
//! `build.rs` compiles this by itself, so it depends on nothing but `std`. It only relays: the
//! program `oxclc` reads the source and decides what is built.

#![expect(non_snake_case, reason = "the functions have OpenCL's names")]

mod api;
mod binaries;
mod building;
mod drivers;
mod helper;
mod job;
mod linking;
mod names;
mod programs;
mod queries;
mod wire;

use std::ffi::{CStr, CString, c_void};
use std::os::unix::ffi::OsStringExt;
use std::{env, fs, ptr};

use api::{GetPlatforms, INVALID_VALUE, SUCCESS, Text, answer, entry};

unsafe extern "C" {
    fn dlopen(file: Text, mode: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: Text) -> *mut c_void;
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clGetLayerInfo(
    name: u32,
    size: usize,
    out: *mut c_void,
    size_out: *mut usize,
) -> i32 {
    const API_VERSION: u32 = 0x4240;
    const NAME: u32 = 0x4241;
    let value: &[u8] = match name {
        API_VERSION => &100_u32.to_ne_bytes(),
        NAME => b"oxclc\0",
        _ => return INVALID_VALUE,
    };
    // SAFETY: the pointers are the query's.
    unsafe { answer(value, size, out, size_out) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayer(
    entries: u32,
    next: *const usize,
    entries_out: *mut u32,
    out: *mut *const usize,
) -> i32 {
    // SAFETY: the loader's table has so many entries, and the other two pointers are for results.
    unsafe { clInitLayerWithProperties(entries, next, entries_out, out, ptr::null()) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayerWithProperties(
    entries: u32,
    next: *const usize,
    entries_out: *mut u32,
    out: *mut *const usize,
    _properties: *const u64,
) -> i32 {
    /// The loader passes on each call whose entry is null.
    static NOTHING: [usize; 1] = [0];
    if entries == 0 || next.is_null() || entries_out.is_null() || out.is_null() {
        return INVALID_VALUE;
    }
    // SAFETY: as for `clInitLayer`.
    unsafe {
        drivers::take_over(*next.add(entry::clGetPlatformIDs).cast());
        (*out, *entries_out) = (NOTHING.as_ptr(), 1);
    }
    SUCCESS
}

#[unsafe(no_mangle)]
extern "system" fn clDeinitLayer() -> i32 {
    SUCCESS
}

/// All that Khronos's loader asks of a driver at first. ocl-icd, which takes layers, also asks for
/// `clGetPlatformInfo`, and so passes over this one.
#[unsafe(no_mangle)]
unsafe extern "system" fn clGetExtensionFunctionAddress(name: Text) -> Option<GetPlatforms> {
    // SAFETY: a name ends in a zero.
    let is_asked = !name.is_null() && unsafe { CStr::from_ptr(name) } == PLATFORMS;
    is_asked.then_some(take_over_all)
}

const PLATFORMS: &CStr = c"clIcdGetPlatformIDsKHR";

/// Loads the drivers that Khronos's loader is about to, since that will not call again.
unsafe extern "system" fn take_over_all(_: u32, _: *mut api::Handle, count: *mut u32) -> i32 {
    const PLATFORM_NOT_FOUND: i32 = -1001;
    const RTLD_NOW: i32 = 2;
    let listed = env::var_os("OCL_ICD_FILENAMES").unwrap_or_default();
    let listed = env::split_paths(&listed).map(|library| library.into_os_string().into_vec());
    let vendors = env::var_os("OCL_ICD_VENDORS").unwrap_or("/etc/OpenCL/vendors".into());
    let files = fs::read_dir(vendors).into_iter().flatten().flatten().map(|entry| entry.path());
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "icd"));
    let named = files.filter_map(|file| Some(fs::read(file).ok()?.trim_ascii().to_vec()));

    for library in listed.chain(named).filter_map(|library| CString::new(library).ok()) {
        // SAFETY: the loader does the same with each of these, and a count is null or has room.
        unsafe {
            let library = dlopen(library.as_ptr(), RTLD_NOW);
            // Another layer of ours has platforms no more than this one.
            if library.is_null() || !dlsym(library, c"clGetLayerInfo".as_ptr()).is_null() {
                continue;
            }
            let find: Option<unsafe extern "system" fn(Text) -> Option<GetPlatforms>> =
                std::mem::transmute(dlsym(library, c"clGetExtensionFunctionAddress".as_ptr()));
            drivers::take_over(find.and_then(|find| find(PLATFORMS.as_ptr())));
        }
    }
    // SAFETY: the count is null or has room.
    unsafe { api::give(count, 0) };
    PLATFORM_NOT_FOUND
}
