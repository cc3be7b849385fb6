//! The instructions of NVIDIA's GPUs.

mod arithmetic;
mod effects;
mod libdevice;
mod unflushed;

use super::{AXES, PURE, Step, Ty, Typed, Writer, is_among_lanes, list};
use crate::machine::family::nvptx::sm_number;

pub fn spell(writer: &mut Writer, step: Step) -> Option<Typed> {
    let spelled = libdevice::spell(writer, step).or_else(|| unflushed::spell(writer, step));
    spelled.or_else(|| arithmetic::spell(writer, step))
}
