//! Loading PTX, and refusing what a real driver is known or reported to refuse.

use std::{process, thread};

use cudarc::driver::sys::CUresult::{self, *};
use ptx::{Estimates, Module};

use crate::played;

/// The newest PTX that the driver of CUDA 11.0 takes.
const NEWEST: (u32, u32) = (7, 0);

pub struct Loaded {
    pub module: Module,
    text: String,
}

impl Loaded {
    /// An error has the log.
    pub fn new(text: &str) -> Result<Self, (CUresult, String)> {
        let meets = |fault| played(fault).is_some_and(|word| text.contains(&word));
        if meets("CRASH") {
            process::abort();
        }
        while meets("HANG") {
            thread::park();
        }
        let invalid = |why: &str| (CUDA_ERROR_INVALID_PTX, format!("ptxas fatal : {why}"));
        if meets("REFUSE") {
            return Err(invalid("the stand-in was told to refuse this"));
        }
        if let Some(mark) = [".ptr .shared", ".ptr .const"].iter().find(|&mark| text.contains(mark))
        {
            return Err(invalid(&format!("a kernel has a parameter with `{mark}`")));
        }
        if text.lines().any(|line| line.starts_with(".extern .func") && !line.contains("vprintf")) {
            return Err(invalid("unresolved extern function"));
        }
        if version(text).ok_or_else(|| invalid("missing .version directive"))? > NEWEST {
            return Err((CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "unsupported .version".into()));
        }
        let text = if meets("MISCOMPILE") { text.replace("fma.rn", "fma.rz") } else { text.into() };
        let module = Module::new(&text, Estimates::Seeded(1));
        Ok(Self { module: module.map_err(|error| invalid(&error.to_string()))?, text })
    }

    /// How many parameters `kernel` has, if it is there. The stand-in takes only those of 64 bits.
    pub fn parameters(&self, kernel: &str) -> Option<usize> {
        let rest = self.text.split_once(&format!(".entry {kernel}("))?.1;
        Some(rest.split_once(')')?.0.matches(".param ").count())
    }
}

fn version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) =
        text.lines().find_map(|line| line.strip_prefix(".version "))?.split_once('.')?;
    major.parse().ok().zip(minor.parse().ok())
}
