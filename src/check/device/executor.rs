//! Devices that take no OpenCL C, but a file of ours in another language.

use std::fmt::Debug;
use std::time::Duration;

use crate::{Overload, Result, Scalar, Standalone};

/// Such a device, and its compiler.
pub trait Executor: Debug + Send + Sync {
    /// What it takes.
    fn file(&self) -> Standalone;

    /// Whether it has this `format`, if the language does.
    fn computes(&self, _format: Scalar) -> bool {
        true
    }

    /// Whether it may flush subnormal numbers of this `format` to zero.
    fn flushes(&self, _format: Scalar) -> bool {
        false
    }

    /// Builds a loop for each of `overloads`, which are scalar.
    fn build(&self, overloads: &[Overload]) -> Result<Box<dyn Loops>>;
}

/// Loops that each apply an overload to arrays.
pub trait Loops: Send + Sync {
    /// Runs loop number `form` over `count` elements, which are whole blocks of a harness, and gives
    /// the time that it took without the transfers. No array is empty.
    ///
    /// # Safety
    ///
    /// Each array that the overload uses must have that many elements, and be aligned for them.
    unsafe fn run(
        &self,
        form_and_count: (usize, usize),
        inputs: [&[u8]; 4],
        outputs: [&mut [u8]; 2],
    ) -> Result<Duration>;
}
