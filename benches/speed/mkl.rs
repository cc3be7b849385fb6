//! MKL's vector math at high accuracy, whose functions are loops over whole arrays.
//!
//! Its public functions choose slow code on AMD's CPUs, so this calls the kernels that they choose
//! on Intel's.

use std::path::Path;

use libloading::Library;
use libloading::os::unix::{Library as Unix, RTLD_GLOBAL, RTLD_LAZY};
use oxclc::{Builtin, Scalar};

use crate::Outcome;
use crate::loops::{Form, Loop};

/// The library of kernels for the registers of a `form`.
pub fn open(form: Form) -> Outcome<Library> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/peers/mkl/lib");
    let file = |name: &str| folder.join(format!("libmkl_{name}.so.3"));
    // SAFETY: these libraries do nothing on loading but look at the CPU.
    unsafe {
        // The kernels call these, and do not name them.
        for name in ["core", "sequential", "intel_lp64"] {
            Unix::open(Some(file(name)), RTLD_LAZY | RTLD_GLOBAL)?.into_raw();
        }
        Ok(Library::new(file(if let Form::Wide(_) = form { "vml_avx512" } else { "vml_avx2" }))?)
    }
}

/// A call for the first `count` elements, if the `library` has the builtin.
pub fn call<'a>(
    library: &'a Library,
    builtin: &Builtin,
    form: Form,
    count: usize,
) -> Option<Loop<'a>> {
    let name = match builtin.name {
        "log" => "Ln".into(),
        "tgamma" => "TGamma".into(),
        "lgamma" => "LGamma".into(),
        name => name[..1].to_uppercase() + &name[1..],
    };
    let format = if form.ty().scalar == Scalar::Float { 's' } else { 'd' };
    let set = if let Form::Wide(_) = form { "Z0" } else { "L9" };
    let symbol = format!("mkl_vml_kernel_{format}{name}_{set}HAynn");
    type Array = *mut u8;
    // SAFETY: the kernel has one of these types, and each array has `count` elements.
    unsafe {
        let unary = *library.get::<unsafe extern "C" fn(usize, Array, Array)>(&symbol).ok()?;
        let binary =
            *library.get::<unsafe extern "C" fn(usize, Array, Array, Array)>(&symbol).ok()?;
        let is_unary = builtin.inputs.len() == 1;
        Some(Loop::new(count, move |arrays| {
            let [x, y, _, result] = arrays.columns();
            if is_unary { unary(count, x, result) } else { binary(count, x, y, result) }
        }))
    }
}
