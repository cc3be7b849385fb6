//! Finding the devices. Each probe is a process of its own, whose last line is its answer.

use std::io::Write;

use oxclc::device::{Device, Supplier};
use serde::{Deserialize, Serialize};

use crate::cli::Outcome;

/// A module with nothing in it, of the version and the generation that the kit's have.
const EMPTY: &[u8] = b".version 6.3\n.target sm_75\n.address_size 64\n";

/// A probe's answer, if there is a device.
#[derive(Serialize, Deserialize)]
pub struct Found {
    pub name: String,
    pub version: String,
    pub is_exclusive: bool,
}

fn answer(device: Option<Device>, out: &mut impl Write) -> Outcome {
    let found = device.map(|device| Found {
        name: device.to_string(),
        version: device.platform_version().into(),
        is_exclusive: device.is_exclusive(),
    });
    Ok(writeln!(out, "{}", serde_json::to_string(&found)?)?)
}

/// The answer in a probe's `output`.
pub fn found(output: &str) -> Option<Found> {
    output.lines().rev().find_map(|line| serde_json::from_str(line).ok()?)
}

pub fn gpu(out: &mut impl Write) -> Outcome {
    let gpus = Device::under_cuda();
    if gpus.is_empty() {
        return Err("found no driver of CUDA's, libcuda.so.1, or it has no GPU".into());
    }
    for gpu in gpus {
        match gpu.and_then(|gpu| gpu.build("", Supplier::Linked(EMPTY)).map(|_| gpu)) {
            Ok(gpu) => return answer(Some(gpu), out),
            Err(error) => writeln!(out, "{error}")?,
        }
    }
    Err("no GPU can be used".into())
}

pub fn opencl(name: &str, out: &mut impl Write) -> Outcome {
    match Device::find_any(name) {
        Ok(device) => answer(Some(device), out),
        Err(error) => Ok(writeln!(out, "{error}")?),
    }
}
