//! The builtins are within their bounds, and `verify` would notice if they were not.

mod cases;
pub mod device;
mod edge_cases;
mod exact;
mod finite_paths;
mod flushing;
mod search;
mod sweep;
