//! What clang calls from OpenCL C.

use gentype::Scalar;

use super::{Interface, Names, Support};
use crate::api::Api;
use crate::overload::Overload;

pub static INTERFACE: Interface = Interface {
    api: Api::OpenCl,
    name: "opencl",
    names: Names::Mangled { prefix: "", takes: |_, _| true },
    runtime: Support::OnGpus,
    adapters: |_| builtins::runtime::adapters(),
    approximates: true,
    withholds: |_| None,
    meets_options: true,
    // Each family lists its own.
    shipped: &[],
};

/// The same with a prefix, so that a test can run a GPU's routines on top of another runtime.
pub static HOSTED: Interface = Interface {
    api: Api::Hosted,
    name: "hosted",
    names: Names::Mangled { prefix: "ox_", takes: |_, _| true },
    runtime: Support::OpenCl,
    adapters: |_| Vec::new(),
    approximates: true,
    withholds: |_| None,
    meets_options: true,
    shipped: &[],
};

/// The second name that libclc has for an overload. A single half is always aligned, and under
/// fast-math LLVM's optimizer for AMD calls `__pow_fast` and its kin.
pub fn libclc_alias(overload: &Overload) -> Option<String> {
    match overload.builtin.name {
        name @ ("pow" | "pown" | "powr" | "rootn") if overload.element() == Scalar::Float => {
            Some(format!("__{name}_fast"))
        }
        name if overload.lanes == 1 && overload.in_memory().is_some() => {
            Some(name.replacen("_half", "a_half", 1))
        }
        _ => None,
    }
}

/// The builtin that such a name stands for.
pub fn unaliased(name: &str) -> String {
    name.trim_start_matches("__").trim_end_matches("_fast").replacen("a_half", "_half", 1)
}
