//! `oxclc link` builds what an OpenCL driver builds, with each release of clang.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use oxclc::{Family, Overload, Toolchain};
use tempfile::TempDir;

use crate::support::{clang, clangs, machines, quietly, tool, unresolved};

/// A linked kernel.
struct Linked {
    file: PathBuf,
    warnings: String,
    _folder: TempDir,
}

impl Linked {
    fn text(&self) -> String {
        fs::read_to_string(&self.file).unwrap()
    }
}

fn link(toolchain: &Toolchain, source: &str, options: &str, extension: &str) -> Linked {
    let folder = tempfile::tempdir().unwrap();
    let kernel = folder.path().join("k.cl");
    let file = kernel.with_extension(extension);
    fs::write(&kernel, source).unwrap();
    let options = Vec::from_iter(options.split_whitespace().map(Into::into));
    let warnings = toolchain.link(&kernel, &Overload::all(), &options, &file);
    let warnings = warnings.unwrap_or_else(|error| panic!("{:?}: {error}", toolchain.command()));
    Linked { file, warnings, _folder: folder }
}

fn each_clang(triple: &str, cpu: Option<&str>) -> impl Iterator<Item = Toolchain> {
    let clangs = clangs().into_iter().filter_map(clang);
    clangs.map(move |clang| Toolchain::probe(clang, triple, cpu).unwrap())
}

#[test]
fn a_drivers_macros_follow_the_language_and_yield_to_the_users() {
    let fast = "FP_FAST_FMAF && FP_FAST_FMA && !FP_FAST_FMA_HALF";
    for (triple, options, holds) in [
        ("spirv64", "", "__OPENCL_VERSION__ == 120 && CL_VERSION_3_1 == 310 && !FP_FAST_FMAF"),
        ("spirv64", "-cl-std=CL1.1 -cl-std=CL3.0", "__OPENCL_VERSION__ == 300"),
        ("aarch64", "-cl-std=CL2.0", &format!("__OPENCL_VERSION__ == 200 && {fast}")),
        ("aarch64", "-D __OPENCL_VERSION__=220", "__OPENCL_VERSION__ == 220"),
        ("riscv64", "", "cl_khr_byte_addressable_store && cl_khr_local_int32_extended_atomics"),
        ("x86_64", "-U__OPENCL_VERSION__ -Drte=7", "!__OPENCL_VERSION__ && __ROUNDING_MODE__ == 7"),
        ("x86_64", "-D__ROUNDING_MODE__=1", "__ROUNDING_MODE__ == 1 && !FP_FAST_FMA"),
    ] {
        for toolchain in each_clang(triple, None) {
            let source = format!("#if !({holds})\n#error {holds}\n#endif\n");
            assert_eq!(link(&toolchain, &source, options, "bc").warnings, "");
        }
    }
}

/// Hashing kernels test the macro, and otherwise bring a function of the same name.
#[test]
fn a_kernel_gets_the_media_operations_unless_it_declines_them() {
    let source = "#ifdef cl_amd_media_ops
        #pragma OPENCL EXTENSION cl_amd_media_ops : enable
        #else
        static uint amd_bitalign(uint hi, uint lo, uint n) { return 77; }
        #endif
        uint f(void) { return amd_bitalign(0x21, 0x43000000, 24); }";
    for toolchain in each_clang("nvptx64", None) {
        for (options, result) in [("", 0x2143), ("-DOXCLC_NO_EXTENSIONS", 77)] {
            let linked = link(&toolchain, source, options, "ll");
            assert_eq!(linked.warnings, "");
            assert!(linked.text().contains(&format!("ret i32 {result}\n")), "{}", linked.text());
        }
    }
}

#[test]
fn the_specifications_build_options_are_taken() {
    let options = "-cl-single-precision-constant -cl-denorms-are-zero \
        -cl-fp32-correctly-rounded-divide-sqrt -cl-uniform-work-group-size -cl-no-subgroup-ifp \
        -cl-mad-enable -cl-no-signed-zeros -cl-kernel-arg-info -create-library \
        -enable-link-options -cl-nv-maxrregcount=32 -Werror -g -cl-opt-disable";
    let source = "inline float twice(float x) { return exp(x) * 2; }
        kernel void k(global float *x) { *x = twice(*x); }";
    for toolchain in each_clang("nvptx64", None) {
        let linked = link(&toolchain, source, options, "ll");
        assert_eq!(linked.warnings, "");
        assert!(linked.text().contains("define internal float @twice("), "{}", linked.text());
        let calls = "kernel void k(global float *x) { *x = sin(*x); }";
        assert!(link(&toolchain, calls, "-g", "ptx").text().contains(".loc"));
    }
}

#[test]
fn a_function_marked_only_inline_is_defined_and_not_exported() {
    let source = "inline float f(float x) {
            for (int i = 0; i < x; i++) x += tgamma(x) + lgamma(x) + pow(x, 1.5f) + sin(x);
            return x;
        }
        extern inline float g(float x) { return -x; }
        kernel void k(global float *x) { x[0] = f(x[0]) + f(x[1]) + f(x[2]); }";
    for toolchain in each_clang("spirv64", None).chain(each_clang("amdgcn", Some("gfx90a"))) {
        let linked = link(&toolchain, source, "", "bc");
        assert_eq!((unresolved(&linked.file), &*linked.warnings), (vec![], ""));
        let exported = quietly(tool("llvm-nm").args(["-g", "-j"]).arg(&linked.file));
        assert!(exported.lines().any(|name| name == "g"), "{exported}");
        assert!(exported.lines().all(|name| name != "f"), "{exported}");
    }
}

#[test]
fn what_is_undefined_and_no_runtimes_is_named() {
    let source = "float load_image(float);
        __attribute__((overloadable)) float sin(float, float);
        float unused(float);
        extern constant float scale;
        kernel void k(global float *x, read_only image2d_t image) {
            const sampler_t nearest = CLK_FILTER_NEAREST;
            barrier(CLK_LOCAL_MEM_FENCE);
            printf(\"%d\", atomic_inc((global int *)x));
            x[get_global_id(0)] = load_image(sin(*x, scale));
            *x = read_imagef(image, nearest, (int2)(0)).x;
        }";
    let warning =
        |name| format!("oxclc: warning: `{name}` is undefined: another unit must define it\n");
    for toolchain in each_clang("spir64", None).chain(each_clang("aarch64", None)) {
        let warnings = link(&toolchain, source, "", "bc").warnings;
        assert_eq!(warnings, ["load_image", "scale", "sin"].map(warning).concat());
    }
}

/// Of these, one release or another makes `i31`, `i33`, `i65`, `i24`, `i4`, or an intrinsic that
/// cannot be translated.
#[test]
fn the_optimizer_stays_within_spir_v() {
    for statement in [
        "switch (n & 0x7fffffff) { case 1: x[1] = 1; break; case 70: x[7] = 2; break; case 900: *x = 3; }",
        "uint sum = 0; for (uint i = 0; i < n; i++) sum += i; *x = sum;",
        "ulong sum = 0; for (ulong i = 0; i < *x; i++) sum += i * i; *x = sum;",
        "*x = any(vload4(0, (global int *)x) > (int)n) + all(vload3(1, (global float *)x) > 1);",
        "*x = n && *x * n / n != *x;",
        "*x = (n > (uint)*x ? n - (uint)*x : 0) + ((n > 7) - (n < 7));",
        "*x = n << 24 | (n & 0xff00) << 8 | n >> 8 & 0xff00 | n >> 24;",
    ] {
        let source = format!("kernel void k(global ulong *x, uint n) {{ {statement} }}");
        for toolchain in each_clang("spirv64", None) {
            let llvm = toolchain.machine().llvm();
            if clang(llvm).unwrap().writes_spirv() {
                let linked = link(&toolchain, &source, "", "spv");
                quietly(Command::new("spirv-val").arg(&linked.file));
            }
            // The back end would widen these without a word.
            let ir = link(&toolchain, &source, "", "ll").text();
            let odd = [3, 4, 31, 33, 65].map(|bits| format!(" i{bits} "));
            assert!(!odd.iter().any(|odd| ir.contains(odd)), "clang {llvm}: {ir}");
        }
    }
}

/// The first kernel is written unoptimized, and the second keeps its calls.
#[test]
fn spir_v_never_calls_the_devices_own_builtin() {
    let sum = "ulong sum = 0; for (ulong i = 0; i < n; i++) sum += i * i; *x = tanh(*x) + sum;";
    for statements in [sum.into(), "*x = tanh(*x);".repeat(120)] {
        let source = format!("kernel void k(global float *x, ulong n) {{ {statements} }}");
        for toolchain in each_clang("spirv64", None) {
            if clang(toolchain.machine().llvm()).unwrap().writes_spirv() {
                let linked = link(&toolchain, &source, "", "spv");
                let listing = quietly(Command::new("spirv-dis").arg(&linked.file));
                let calls = |name: &str| {
                    listing.lines().any(|line| line.contains("OpExtInst") && line.contains(name))
                };
                assert!(calls(" fma ") && !calls(" tanh "), "clang {}", toolchain.machine().llvm());
            }
        }
    }
}

/// The optimizer leaves the end of the inner loop before that loop.
#[test]
fn the_blocks_of_spir_v_follow_their_dominators() {
    let source = "kernel void k(global float *x, long n) {
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = 0; j < 999; j++) sum += x[i + j];
            switch (n * i) { case 1: x[i] = sum; break; case 1L << 40: x[7] = 2; break; case 90: *x = 3; }
        }
    }";
    for toolchain in each_clang("spirv64", None) {
        if clang(toolchain.machine().llvm()).unwrap().writes_spirv() {
            for options in ["", "-cl-opt-disable"] {
                quietly(
                    Command::new("spirv-val").arg(&link(&toolchain, source, options, "spv").file),
                );
            }
        }
    }
}

#[test]
fn an_ordinary_kernel_for_spir_v_is_optimized() {
    for toolchain in each_clang("spirv64", None) {
        let source = "kernel void k(global float *x) { *x = exp(*x) + sin(x[1]); }";
        assert!(!link(&toolchain, source, "", "ll").text().contains("alloca"));
    }
}

/// PoCL gives each work-group its own only in the kernel itself.
#[test]
fn a_local_variable_stays_in_a_kernel_that_has_too_many_calls_to_inline() {
    let calls = "*x = sin(*x); ".repeat(120);
    let source = format!(
        "kernel void k(global float *x) {{ local int sign; {calls} *x = lgamma_r(*x, &sign) * sign; }}"
    );
    for toolchain in each_clang("spir64", None) {
        let text = link(&toolchain, &source, "", "ll").text();
        let mut ours = text.split("\ndefine ").filter(|body| body.starts_with("internal"));
        assert!(ours.clone().any(|body| body.contains("@__oxclc__Z3sinf(")));
        assert_eq!(ours.find(|body| body.contains("@k.sign") && body.contains("lgamma_r")), None);
    }
}

#[test]
fn a_kernel_is_a_plain_function_in_any_cpus_object_and_a_kernel_in_bitcode() {
    let source = "kernel void k(global float *x) { *x = exp(*x); }
        __attribute__((noinline)) kernel void inner(global float *x) { *x += 1; }
        kernel void outer(global float *x) { inner(x); inner(x + 1); }";
    let is_cpu = |triple| Family::of(triple).unwrap().is_cpu();
    for (triple, cpu) in machines().filter(|&(triple, cpu)| is_cpu(triple) && cpu.is_none()) {
        for toolchain in each_clang(triple, cpu) {
            let object = link(&toolchain, source, "", "o");
            let symbols = quietly(tool("llvm-nm").arg(&object.file));
            assert!(symbols.contains(" T k\n") && !symbols.contains(" U _Z"), "{symbols}");
            // From release 23 on, clang itself gives it C's convention.
            let is_marked =
                link(&toolchain, source, "", "ll").text().contains("spir_kernel void @k(");
            assert_eq!(is_marked, toolchain.machine().llvm() < 23);
        }
    }
}

/// LLVM's time grows faster than the size of a function, so that size is what is counted.
#[test]
fn hundreds_of_long_builtins_stay_calls_and_short_ones_do_not() {
    let step = "a = sin(a); b = fmax(pow(b, a), 0.5);";
    let helper = format!(
        "inline void step(double *p, double *q) {{ double a = *p, b = *q; {step} *p = a; *q = b; }}"
    );
    for toolchain in each_clang("x86_64", Some("x86-64-v3")) {
        let body = |step: &str, times| {
            let steps = step.repeat(times);
            let source = format!(
                "{helper} void k(global double *x) {{ double a = x[0], b = x[1]; {steps} *x = b; }}"
            );
            let ir = link(&toolchain, &source, "", "ll").text();
            ir.split_once(" @k(").unwrap().1.split_once("\n}").unwrap().0.to_owned()
        };
        let few = body(step, 4);
        assert!(few.contains("@llvm.fma") && !few.contains("@_Z"), "{few}");
        for many in [body(step, 51), body(step, 160), body("step(&a, &b);", 160)] {
            assert!(!many.contains("@llvm.fma") && !many.contains("fmax"), "{many}");
        }
    }
}
