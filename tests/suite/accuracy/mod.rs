//! The builtins are within their bounds, and `verify` would notice if they were not.

mod cases;
pub mod device;
mod edge_cases;
mod exact;
mod fast_paths;
mod finite_paths;
mod flushing;
pub mod mpfr;
mod search;
mod sweep;
