//! Binaries. Ours leave in an envelope, so that we know them again and a driver by itself refuses them.

use std::sync::Arc;
use std::{ptr, slice};

use super::api::*;
use super::drivers::Driver;
use super::helper;
use super::programs::{Origin, Program, Unit};
use super::wire::{Bytes, Contents, Wire};

/// How an envelope starts.
const MAGIC: &[u8] = b"\x7foxclc binary\0";

/// A driver's binary of a program with our builtins. Its fields follow [`MAGIC`] in this order.
struct Envelope {
    tag: String,
    contents: Contents,
    binary: Bytes,
}

pub const FOREIGN: &str = "it comes as a binary that was built without us";

/// The driver's binary of `program` for each device; empty where there is none.
pub unsafe fn of(program: Handle) -> Result<Vec<Bytes>, i32> {
    // SAFETY: there is as much room for each as the driver has asked for.
    unsafe {
        let query = |name, size, out, size_out| {
            Driver::of(program).clGetProgramInfo(program, name, size, out, size_out)
        };
        let sizes: Vec<usize> =
            queried(|size, out, size_out| query(PROGRAM_BINARY_SIZES, size, out, size_out))?;
        let mut binaries = Vec::from_iter(sizes.into_iter().map(|size| vec![0; size]));
        let place = |binary: &mut Bytes| {
            if binary.is_empty() { ptr::null_mut() } else { binary.as_mut_ptr() }
        };
        let mut places = Vec::from_iter(binaries.iter_mut().map(place));
        match query(
            PROGRAM_BINARIES,
            size_of_val(&places[..]),
            places.as_mut_ptr().cast(),
            ptr::null_mut(),
        ) {
            SUCCESS => Ok(binaries),
            status => Err(status),
        }
    }
}

/// Answers a query for the binaries of `program`, which is made of `units`, or for their sizes.
pub unsafe fn answer_for(
    program: Handle,
    units: &[Unit],
    name: u32,
    size: usize,
    out: Out,
    size_out: *mut usize,
) -> i32 {
    let contents = Contents {
        exported: units.iter().flat_map(|unit| unit.contents.exported.clone()).collect(),
        replaced: units.iter().flat_map(|unit| unit.contents.replaced.clone()).collect(),
        needs_overlay: units.iter().any(|unit| unit.contents.needs_overlay),
    };
    let tag = helper::tag().unwrap_or_default().to_owned();
    let wrap = |binary: Bytes| match binary.is_empty() {
        true => binary,
        false => [MAGIC, &tag.encoded(), &contents.encoded(), &binary.encoded()].concat(),
    };
    // SAFETY: the pointers are the query's, and each that `out` lists is null or has room.
    unsafe {
        if out.is_null() {
            return Driver::of(program).clGetProgramInfo(program, name, size, out, size_out);
        }
        let binaries = match of(program) {
            Ok(binaries) if size < binaries.len() * size_of::<usize>() => return INVALID_VALUE,
            Ok(binaries) => binaries.into_iter().map(wrap),
            Err(status) => return status,
        };
        give(size_out, binaries.len() * size_of::<usize>());
        for (index, binary) in binaries.enumerate() {
            match out.cast::<*mut u8>().add(index) {
                place if name == PROGRAM_BINARY_SIZES => {
                    place.cast::<usize>().write_unaligned(binary.len())
                }
                place => drop(answer(
                    &binary,
                    binary.len(),
                    place.read_unaligned().cast(),
                    ptr::null_mut(),
                )),
            }
        }
    }
    SUCCESS
}

pub unsafe extern "system" fn clCreateProgramWithBinary(
    context: Handle,
    count: u32,
    devices: *const Handle,
    lengths: *const usize,
    binaries: *const *const u8,
    statuses: *mut i32,
    status: *mut i32,
) -> Handle {
    // SAFETY: there are `count` binaries, each null or of its length, and a status is null or has room.
    unsafe {
        let create = |lengths, binaries| {
            Driver::of(context).clCreateProgramWithBinary(
                context, count, devices, lengths, binaries, statuses, status,
            )
        };
        let given = list(binaries, count).iter().zip(list(lengths, count));
        let given = given.map(|(&start, &length)| {
            (!start.is_null() && length > 0).then(|| slice::from_raw_parts(start, length))
        });
        let Some(given) = Option::<Vec<_>>::from_iter(given).filter(|given| !given.is_empty())
        else {
            return create(lengths, binaries);
        };
        let opened = Result::<Vec<_>, _>::from_iter(given.iter().map(|binary| open(binary)));
        let opened = opened.and_then(|opened| {
            match opened.iter().all(Option::is_some) || !helper::are_required() {
                true => Ok(opened),
                false => Err("it was built without us, and our builtins are required".into()),
            }
        });
        match opened {
            Ok(opened) => {
                let inner = opened
                    .iter()
                    .zip(&given)
                    .map(|(opened, &given)| opened.as_ref().map_or(given, |ours| &ours.binary));
                let (starts, lengths): (Vec<_>, Vec<_>) =
                    inner.map(|binary| (binary.as_ptr(), binary.len())).unzip();
                let unit = |ours: &Option<Envelope>| {
                    Some(Unit { source: None, contents: ours.as_ref()?.contents.clone() })
                };
                let units = Option::<Arc<[_]>>::from_iter(opened.iter().map(unit));
                Program::add(create(lengths.as_ptr(), starts.as_ptr()), Origin::Binary, units)
            }
            // A program with a cache then builds its source again.
            Err(reason) => {
                helper::say("warning", &format!("a binary is refused: {reason}"));
                give(status, INVALID_BINARY);
                (0..count as usize)
                    .filter(|_| !statuses.is_null())
                    .for_each(|at| *statuses.add(at) = INVALID_BINARY);
                NULL
            }
        }
    }
}

/// What is in `binary`, if it is an envelope; or why that does not suit this run.
fn open(binary: &[u8]) -> Result<Option<Envelope>, String> {
    let Some(mut rest) = binary.strip_prefix(MAGIC) else { return Ok(None) };
    let rest = &mut rest;
    let mut read = || {
        let (tag, contents, binary) = (Wire::get(rest)?, Wire::get(rest)?, Wire::get(rest)?);
        Some(Envelope { tag, contents, binary })
    };
    let (envelope, tag) = (read().ok_or("it is cut short")?, helper::tag().unwrap_or_default());
    match envelope.tag == tag {
        true => Ok(Some(envelope)),
        false => Err(format!("it has the builtins `{}`, and this run has `{tag}`", envelope.tag)),
    }
}
