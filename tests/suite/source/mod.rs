//! The builtins as OpenCL C: `link`, `build` and `verify --via source`.

mod generated;
mod includes;

use std::fs;
use std::process::Command;

use oxclc::Scalar;
use oxclc::device::Device;
use oxclc::source::{Compiler, Linker, Program};
use oxclc::verify::kernels;

use crate::support::{on_peer, oxclc, preferring, quietly, run, text, tries_everything};

#[test]
fn the_source_has_our_bits_on_a_driver_and_on_the_simulation() {
    let verify = |names: &[&str]| {
        let mut command = oxclc(["verify", "--via=source", "--samples=2000"]);
        command.args(names);
        command
    };
    let (all, few) =
        (["math", "extra", "common", "geometric", "kernels"], ["div_rte", "cross", "kernels"]);
    if let Some(command) =
        on_peer("intel-opencl-rt", &mut verify(if tries_everything() { &all } else { &few }))
    {
        let table = quietly(command);
        assert!(
            table.contains("as OpenCL C") && table.contains("| kernel triples | double"),
            "{table}"
        );
    }
    quietly(verify(&["sqrt"]).arg("--device=ptx"));
    assert!(!run(&mut verify(&["popcount"])).status.success());
}

#[test]
fn a_kernel_that_goes_wrong_only_with_our_source_is_found() {
    let device = Device::find_any("pocl").unwrap().via_source(Default::default());
    let (name, source) = kernels::all().find(|kernel| kernel.0 == "loops").unwrap();
    for (wrong, passes) in [("x", true), ("1.001f * x", false), ("NAN", false)] {
        let planted = source
            .replace("sum + x;", &format!("sum +\n#ifdef OXCLC_H\n{wrong}\n#else\nx\n#endif\n;"));
        let report = kernels::compare(&device, (name, &planted), Scalar::Float, 0).unwrap();
        assert_eq!((report.passed, report.differs.is_none()), (passes, passes), "{wrong}");
    }
}

#[test]
fn a_linked_kernel_stands_alone_and_compiles_for_both_gpus() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(
        path("own.h"),
        b"#pragma once\n// caf\xe9\nstatic float own(float x) { return F(x); }",
    )
    .unwrap();
    let kernel = "#include \"own.h\"\n#include \"own.h\"\n#include <oxclc.h>\n\
                  kernel void k(global float4 *x) { *x = own(x->x) + remquo(*x, j0(*x), (global int4 *)x); }\n\
                  char line[__LINE__ == 5 ? 1 : -1];";
    fs::write(path("k.cl"), kernel.replace("char line[", "typedef char line[")).unwrap();
    let oxclc = |arguments: &str| run(oxclc(arguments.split(' ')).current_dir(&folder));
    assert!(oxclc("link k.cl --target opencl-c -o all.cl -- -DF=tan").status.success());
    fs::remove_file(path("own.h")).unwrap();
    let compile = |file: &str, options: &[&str]| {
        let mut clang = Command::new(preferring(22).program());
        quietly(clang.args(["-xcl", "-Wall", "-Werror", "-nogpulib"]).args(options).arg(path(file)))
    };
    for target in
        [["--target=nvptx64", "-cl-std=CL1.2"], ["--target=amdgcn-amd-amdhsa", "-cl-std=CL2.0"]]
    {
        let assembly = compile("all.cl", &[&target[..], &["-O1", "-S", "-o-"]].concat());
        assert!(assembly.contains("__oxclc_") && !assembly.contains("_Z3tan"), "{target:?}");
    }

    assert!(oxclc("build --target opencl-c -o all.h").status.success());
    compile("all.h", &["--target=spir64", "-fsyntax-only"]);
    for (arguments, cause) in [
        ("link k.cl --target opencl-c -o k.cl", "the kernel itself"),
        ("build --target opencl-c -o all.bc", ".cl or .h"),
        ("build --target opencl-c --ftz -o all.h", "takes no"),
    ] {
        assert!(text(&oxclc(arguments).stderr).contains(cause), "{arguments}");
    }
}

/// A compiler that keeps what it is to build, and accepts everything.
struct Keeper(Vec<u8>);

impl Compiler for Keeper {
    fn accepts(&mut self, _: &[u8]) -> oxclc::Result<bool> {
        Ok(true)
    }

    fn builds(&mut self, text: &[u8]) -> oxclc::Result<bool> {
        self.0 = text.into();
        Ok(true)
    }
}

/// What the layer would first give a driver for `source`.
fn first_try(source: &str) -> String {
    let (linker, mut keeper) = (Linker::default(), Keeper(Vec::new()));
    Program::read(&linker, source.as_bytes(), &[]).unwrap().give(&mut keeper, &[], false).unwrap();
    text(&keeper.0)
}

#[test]
fn only_what_may_be_called_is_defined() {
    let prelude = |source: &str| Linker::default().prelude(source.as_bytes());
    for (source, replaced) in [
        ("void f() { /* tan(x) */ s.length = sin(x); \"cos(x)\"; int step = 1; }", &["sin"][..]),
        ("void f() { APPLY(exp, y0, j1); }", &["exp"]),
        ("#define J(u, v) u##v\nvoid f() { J(log, 2)(x); }", &["log", "log2"]),
        ("float erfinv(float x);\nfloat sign(float x) { return erfinv(x); }", &["sign"]),
        ("kernel void dot(global float4 *a, float4 b) { *a = dot(*a, b); }", &["dot"]),
    ] {
        assert_eq!(prelude(source).replaced, replaced, "{source}");
    }
    let calls = "float f(float long1) { return sin(long1) * cos(MINUS long1) + exp(local1); }";
    assert_eq!(prelude(&format!("{calls} float sign(real x);")).own, ["sign"]);
    let has_double =
        |literal| first_try(&format!("void f() {{ exp({literal}); }}")).contains("do_exp_double");
    assert_eq!(["1.0", "1.", ".5", "1e3", "1e-3", "1.5e-3", "M_PI"].map(has_double), [true; 7]);
    assert_eq!(["1.0f", "1.f", "1e3f", "1.5e-3f", "M_PI_F", "v.x"].map(has_double), [false; 6]);
}
