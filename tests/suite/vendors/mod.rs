//! libdevice and OCML, and their consumers.

pub mod drop_in;
mod frameworks;
mod ocml;
pub mod stand_ins;
pub mod vendor;
