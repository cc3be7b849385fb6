//! Modules and their passes, with no device.

mod amd_model;
pub mod passes;
