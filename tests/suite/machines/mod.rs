//! The library of each machine links, and has the native bits.

pub mod contract;
mod libclc;
mod memory;
mod mismatch;
pub mod objects;
mod relaxed;
mod scalable;
mod snapshots;
mod systems;
