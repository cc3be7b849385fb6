//! What an OpenCL driver adds to clang: macros, extensions and build options.

use std::ffi::OsString;

use crate::{Ability, Code, Machine, Scalar, Type};

/// Every device has these since OpenCL 1.1, but clang does not offer them on every target.
const EXTENSIONS: &str = "-cl-ext=+cl_khr_byte_addressable_store,\
    +cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics,\
    +cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics";

/// The starts of options that drivers take and clang does not. None changes what a kernel means.
const HINTS: [&str; 5] =
    ["-cl-no-subgroup-ifp", "-create-library", "-enable-link-options", "-cl-nv-", "-cl-intel-"];

/// A driver's options for clang, and then the user's, which so prevail.
pub fn clang_options(machine: &Machine, given: &[OsString]) -> Vec<OsString> {
    let words = || given.iter().filter_map(|option| option.to_str());
    // A second definition would draw a warning.
    let is_given = |name: &str| {
        words().any(|word| word.strip_prefix("-D").unwrap_or(word).split('=').next() == Some(name))
    };
    let version = words().rev().find_map(|word| {
        word.strip_prefix("-cl-std=").or_else(|| word.strip_prefix("-std=")).map(opencl_version)
    });
    let macros = macros(machine, version.unwrap_or("120")).filter(|(name, _)| !is_given(name));
    let macros = macros.map(|(name, value)| format!("-D{name}={value}").into());

    let first = ["-O2", "-Xclang", EXTENSIONS].map(OsString::from);
    // PTX has no later DWARF, and older releases crash on the calls that a later one describes.
    let debugs_ptx = machine.family().code() == Code::Ptx && words().any(|word| word == "-g");
    let dwarf = debugs_ptx.then(|| "-gdwarf-2".into());
    first.into_iter().chain(macros).chain(dwarf).chain(given.iter().cloned()).collect()
}

/// OpenCL's build options as clang takes them. Its own stay as they are.
pub fn translated(given: &[OsString]) -> impl Iterator<Item = OsString> {
    let is_hint = |word: &str| HINTS.iter().any(|hint| word.starts_with(hint));
    given.iter().filter_map(move |option| match option.to_str() {
        Some("-cl-opt-disable") => Some("-O0".into()),
        Some(word) if is_hint(word) => None,
        _ => Some(option.clone()),
    })
}

/// Whether clang's `options` leave the optimizer on.
pub fn optimizes(options: &[OsString]) -> bool {
    let mut levels = options.iter().filter(|option| option.as_encoded_bytes().starts_with(b"-O"));
    levels.next_back().is_none_or(|level| level != "-O0")
}

/// The oldest OpenCL that has this language. A kernel that sees a later one may use what the
/// language lacks.
fn opencl_version(standard: &str) -> &'static str {
    match &*standard.to_lowercase() {
        "cl" | "cl1.0" => "100",
        "cl1.1" => "110",
        "cl1.2" => "120",
        "cl2.0" | "clc++" | "clc++1.0" => "200",
        "cl3.1" => "310",
        _ => "300",
    }
}

/// The specification's macros that clang leaves to a driver.
fn macros(
    machine: &Machine,
    version: &'static str,
) -> impl Iterator<Item = (&'static str, &'static str)> {
    // For SPIR the device is unknown, and clang itself knows which of AMD's GPUs are fast.
    let ours = machine.family().is_cpu() || machine.family().code() == Code::Ptx;
    let fast = [
        ("FP_FAST_FMAF", Scalar::Float),
        ("FP_FAST_FMA", Scalar::Double),
        ("FP_FAST_FMA_HALF", Scalar::Half),
    ];
    let fast = fast
        .into_iter()
        .filter(move |&(_, format)| ours && machine.can(Ability::Fma, Type::new(format, 1)));
    [("__OPENCL_VERSION__", version), ("CL_VERSION_3_1", "310"), ("__ROUNDING_MODE__", "rte")]
        .into_iter()
        .chain(fast.map(|(name, _)| (name, "1")))
}
