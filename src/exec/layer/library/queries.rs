//! The queries whose answers would show what we have added, or must show that we are there.

use std::ptr::{null, null_mut};

use super::api::*;
use super::drivers::Driver;
use super::programs::{Program, built, host_handle};
use super::{binaries, helper};

/// Programs keep their binaries by the driver's version. With ours in it, they keep those apart.
pub unsafe extern "system" fn clGetDeviceInfo(
    device: Handle,
    name: u32,
    size: usize,
    out: Out,
    size_out: *mut usize,
) -> i32 {
    // SAFETY: the pointers are the query's, or those of `queried_text`.
    unsafe {
        let query = |size, out, size_out| {
            Driver::of(device).clGetDeviceInfo(device, name, size, out, size_out)
        };
        match (name == DRIVER_VERSION).then(helper::tag).flatten() {
            Some(tag) => answer(
                &[&queried_text(query)[..], b"+oxclc.", tag.as_bytes(), b"\0"].concat(),
                size,
                out,
                size_out,
            ),
            None => query(size, out, size_out),
        }
    }
}

pub unsafe extern "system" fn clGetProgramInfo(
    program: Handle,
    name: u32,
    size: usize,
    out: Out,
    size_out: *mut usize,
) -> i32 {
    let is_binary = [PROGRAM_BINARY_SIZES, PROGRAM_BINARIES].contains(&name);
    let units = Program::with(program, |known| known.units.clone()).flatten().filter(|_| is_binary);
    let asked = if [PROGRAM_REFERENCE_COUNT, PROGRAM_SOURCE].contains(&name) {
        program
    } else {
        built(program)
    };
    // SAFETY: the arguments are the caller's.
    unsafe {
        match units {
            Some(units) => binaries::answer_for(asked, &units, name, size, out, size_out),
            None => Driver::of(program).clGetProgramInfo(asked, name, size, out, size_out),
        }
    }
}

pub unsafe extern "system" fn clGetProgramBuildInfo(
    program: Handle,
    device: Handle,
    name: u32,
    size: usize,
    out: Out,
    size_out: *mut usize,
) -> i32 {
    let known = Program::with(program, |known| known.clone()).unwrap_or_default();
    let build = known.builds.iter().rfind(|build| build.devices.contains(&device));
    // SAFETY: the pointers are the query's, or those of `queried_text`.
    unsafe {
        let query = |size, out, size_out| {
            Driver::of(program).clGetProgramBuildInfo(
                known.shadow.unwrap_or(program),
                device,
                name,
                size,
                out,
                size_out,
            )
        };
        let text = match (name, build, &known.log) {
            (BUILD_OPTIONS, Some(build), _) => build.given.clone(),
            (BUILD_LOG, Some(_), Some(log)) => log.to_vec(),
            (BUILD_LOG, Some(_), None) if known.lines > 0 => {
                renumbered(&queried_text(query), known.lines)
            }
            _ => return query(size, out, size_out),
        };
        answer(&terminated(&text), size, out, size_out)
    }
}

pub unsafe extern "system" fn clGetKernelInfo(
    kernel: Handle,
    name: u32,
    size: usize,
    out: Out,
    size_out: *mut usize,
) -> i32 {
    // SAFETY: the pointers are the query's, which has written a handle if it has succeeded.
    unsafe {
        let query = |kernel| Driver::of(kernel).clGetKernelInfo(kernel, name, size, out, size_out);
        let status =
            if name == KERNEL_ATTRIBUTES { ask_source(kernel, query) } else { query(kernel) };
        if name == KERNEL_PROGRAM && status == SUCCESS && !out.is_null() {
            let place = out.cast::<Handle>();
            place.write_unaligned(host_handle(place.read_unaligned()));
        }
        status
    }
}

pub unsafe extern "system" fn clGetKernelArgInfo(
    kernel: Handle,
    index: u32,
    name: u32,
    size: usize,
    out: Out,
    size_out: *mut usize,
) -> i32 {
    // SAFETY: the arguments are the caller's, but for a kernel that is like its own.
    unsafe {
        ask_source(kernel, |kernel| {
            Driver::of(kernel).clGetKernelArgInfo(kernel, index, name, size, out, size_out)
        })
    }
}

/// The status of a `query` of what only the source says of `kernel`. A shadow from the cache has lost
/// that, so then the host's own program is built and asked.
unsafe fn ask_source(kernel: Handle, query: impl Fn(Handle) -> i32) -> i32 {
    // SAFETY: the kernel is the caller's, and `queried` gives as much room as it says.
    unsafe {
        let driver = Driver::of(kernel);
        let about = |name| {
            move |size, out, size_out| driver.clGetKernelInfo(kernel, name, size, out, size_out)
        };
        let program = host_handle(queried_one(about(KERNEL_PROGRAM)));
        let known = Program::with(program, |known| known.clone()).unwrap_or_default();
        let Some(build) = known.builds.last().filter(|_| known.log.is_some()) else {
            return query(kernel);
        };

        let _turn = known.turn.lock();
        let [name, options] =
            [&queried_text(about(KERNEL_NAME)), &build.options].map(|text| terminated(text));
        let create = || driver.clCreateKernel(program, name.as_ptr().cast(), null_mut());
        let mut plain = create();
        if plain == NULL {
            driver.clBuildProgram(program, 0, null(), options.as_ptr().cast(), None, null_mut());
            plain = create();
        }
        if plain == NULL {
            return query(kernel);
        }
        let status = query(plain);
        driver.clReleaseKernel(plain);
        status
    }
}

/// NVIDIA's `log`, which ignores `#line`, without our `lines`.
fn renumbered(log: &[u8], lines: usize) -> Vec<u8> {
    let moved = |line: &[u8]| {
        let rest = line.strip_prefix(b"<kernel>:")?;
        let (number, rest) = rest.split_at(rest.iter().position(|&byte| byte == b':')?);
        let number = str::from_utf8(number).ok()?.parse::<usize>().ok()?.checked_sub(lines)?;
        Some([format!("<kernel>:{number}").as_bytes(), rest].concat())
    };
    log.split_inclusive(|&byte| byte == b'\n')
        .flat_map(|line| moved(line).unwrap_or(line.into()))
        .collect()
}

#[test]
fn a_log_that_counts_our_lines_is_renumbered() {
    let log = b"<kernel>:503:7: warning: unused\n  x = <kernel>:600:\n<kernel>:2:1: note: ours";
    assert_eq!(
        renumbered(log, 500),
        b"<kernel>:3:7: warning: unused\n  x = <kernel>:600:\n<kernel>:2:1: note: ours"
    );
}
