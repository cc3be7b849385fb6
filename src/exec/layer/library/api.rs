//! The part of OpenCL that the layer uses.

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

/// The place of each function in a driver's table, which `build.rs` takes from `opencl-sys`.
#[expect(non_upper_case_globals, reason = "they have OpenCL's names")]
pub mod entry {
    include!(concat!(env!("OUT_DIR"), "/entries.rs"));
}

/// An object of a driver's. It starts with a pointer to that driver's table.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle(pub usize);

pub const NULL: Handle = Handle(0);

pub type Text = *const c_char;
pub type Out = *mut c_void;
pub type Notify = Option<unsafe extern "system" fn(Handle, Out)>;
pub type GetPlatforms = unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> i32;

pub const SUCCESS: i32 = 0;
pub const BUILD_FAILURE: i32 = -11;
pub const COMPILE_FAILURE: i32 = -15;
pub const LINK_FAILURE: i32 = -17;
pub const INVALID_VALUE: i32 = -30;
pub const INVALID_BINARY: i32 = -42;

pub const PLATFORM_VERSION: u32 = 0x0901;
pub const PLATFORM_NAME: u32 = 0x0902;
pub const DEVICE_TYPE: u32 = 0x1000;
pub const DEVICE_SINGLE_FP_CONFIG: u32 = 0x101b;
pub const DEVICE_NAME: u32 = 0x102b;
pub const DEVICE_VENDOR: u32 = 0x102c;
pub const DRIVER_VERSION: u32 = 0x102d;
pub const DEVICE_PLATFORM: u32 = 0x1031;
pub const CONTEXT_DEVICES: u32 = 0x1081;
pub const PROGRAM_REFERENCE_COUNT: u32 = 0x1160;
pub const PROGRAM_CONTEXT: u32 = 0x1161;
pub const PROGRAM_DEVICES: u32 = 0x1163;
pub const PROGRAM_SOURCE: u32 = 0x1164;
pub const PROGRAM_BINARY_SIZES: u32 = 0x1165;
pub const PROGRAM_BINARIES: u32 = 0x1166;
pub const PROGRAM_KERNEL_NAMES: u32 = 0x1168;
pub const BUILD_STATUS: u32 = 0x1181;
pub const BUILD_OPTIONS: u32 = 0x1182;
pub const BUILD_LOG: u32 = 0x1183;
pub const KERNEL_NAME: u32 = 0x1190;
pub const KERNEL_PROGRAM: u32 = 0x1194;
pub const KERNEL_ATTRIBUTES: u32 = 0x1195;

/// Answers a query with `value`, as every `clGet*Info` does.
pub unsafe fn answer(value: &[u8], size: usize, out: Out, size_out: *mut usize) -> i32 {
    if !out.is_null() && size < value.len() {
        return INVALID_VALUE;
    }
    // SAFETY: the caller of the query gives null or room for `size` bytes, and null or a `size_t`.
    unsafe {
        if !out.is_null() {
            ptr::copy_nonoverlapping(value.as_ptr(), out.cast(), value.len());
        }
        give(size_out, value.len());
    }
    SUCCESS
}

/// Writes a result that the caller may not want.
pub unsafe fn give<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller of the API gives room for it.
        unsafe { place.write(value) };
    }
}

/// The values that a query gives.
pub fn queried<T: Clone + Default>(
    query: impl Fn(usize, Out, *mut usize) -> i32,
) -> Result<Vec<T>, i32> {
    let checked = |status| if status == SUCCESS { Ok(()) } else { Err(status) };
    let mut size = 0;
    checked(query(0, ptr::null_mut(), &mut size))?;
    let mut values = vec![T::default(); size.div_ceil(size_of::<T>())];
    if size > 0 {
        checked(query(size, values.as_mut_ptr().cast(), ptr::null_mut()))?;
    }
    Ok(values)
}

/// The string that a query gives, without its final zero; or nothing.
pub fn queried_text(query: impl Fn(usize, Out, *mut usize) -> i32) -> Vec<u8> {
    let mut text = queried(query).unwrap_or_default();
    text.pop_if(|last| *last == 0);
    text
}

/// The first value that a query gives, or zero.
pub fn queried_one<T: Copy + Default>(query: impl Fn(usize, Out, *mut usize) -> i32) -> T {
    queried(query).unwrap_or_default().first().copied().unwrap_or_default()
}

pub unsafe fn list<'a, T>(start: *const T, count: u32) -> &'a [T] {
    // SAFETY: the caller of the API gives null or so many items.
    if start.is_null() { &[] } else { unsafe { slice::from_raw_parts(start, count as usize) } }
}

/// The count and the start of `items`, which is null if there are none.
pub fn parts<T>(items: &[T]) -> (u32, *const T) {
    (items.len() as u32, items.first().map_or(ptr::null(), |_| items.as_ptr()))
}

pub unsafe fn bytes(text: Text) -> Vec<u8> {
    // SAFETY: the caller of the API gives null or a string.
    if text.is_null() { Vec::new() } else { unsafe { CStr::from_ptr(text) }.to_bytes().into() }
}

pub fn terminated(text: &[u8]) -> Vec<u8> {
    [text, b"\0"].concat()
}
