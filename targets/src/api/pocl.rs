//! What PoCL's CPU devices call.

use super::{Interface, Names, Support};
use crate::api::Api;

pub static INTERFACE: Interface = Interface {
    api: Api::Pocl,
    name: "pocl",
    names: Names::Mangled { prefix: "_cl_", takes: |_, _| true },
    runtime: Support::None,
    adapters: |_| Vec::new(),
    withholds: |_| None,
    // PoCL's own are precise.
    approximates: false,
    // Its own linker copies no attribute, and its back end fuses only what is flagged.
    meets_options: false,
    shipped: &[],
};
