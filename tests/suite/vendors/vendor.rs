//! The libraries under libdevice's and OCML's names.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use libloading::Library;
use oxclc::eval::evaluate;
use oxclc::{Api, Overload, Toolchain, extra, math};
use rayon::prelude::*;

use crate::gpu::{AMD, NVIDIA, finish};
use crate::machines::contract::signatures;
use crate::support::runner::{Group, execute, has_native_bits, is_within_bound};
use crate::support::{
    clang, clangs, peer, preferring, quietly, run, sample, text, tool, toolchain,
};

const CUDA: [&str; 3] = ["-xcuda", "--offload-arch=sm_90", "--cuda-feature=+ptx80"];
const HIP: [&str; 3] = ["-xhip", "--offload-arch=gfx90a", "--no-gpu-bundle-output"];

/// clang, for the device's side of a file, with no SDK.
fn device_compiler(language: [&str; 3]) -> Command {
    let mut command = Command::new(preferring(22).program());
    command.args(language).args(["--cuda-device-only", "-nogpuinc", "-O2"]);
    command
}

fn library(triple: &str, api: Api) -> Toolchain {
    toolchain(22, triple, None).with_api(api).unwrap()
}

fn definitions(toolchain: &Toolchain) -> BTreeMap<String, String> {
    signatures(&toolchain.machine().library(), "define ")
}

#[test]
fn every_declared_name_is_defined_with_its_signature() {
    let Some(_) = clang(22) else { return };
    for (language, header, triple, api, count) in
        [(CUDA, "cuda", NVIDIA, Api::Libdevice, 430), (HIP, "hip", AMD, Api::Ocml, 258)]
    {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("k.cu");
        let compile = |text: &str, options: &[&str]| {
            // Only for this release does the header declare the SIMD intrinsics.
            let macros = "#define CUDA_VERSION 9000\n#define __device__ __attribute__((device))";
            fs::write(
                &source,
                format!("{macros}\n#include <__clang_{header}_libdevice_declares.h>\n{text}"),
            )
            .unwrap();
            quietly(
                device_compiler(language).args(["-nogpulib", "-o", "-"]).args(options).arg(&source),
            )
        };
        let text = compile("", &["-E", "-P"]);
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let is_function = |word: &&str| {
            ["__nv_", "__ocml_", "__ockl_f"].iter().any(|start| word.starts_with(start))
        };
        let names: BTreeSet<_> = words.filter(is_function).collect();
        let addresses: String = names.iter().map(|name| format!("(void *){name},")).collect();
        let ir =
            compile(&format!("__device__ void *all[] = {{{addresses}}};"), &["-S", "-emit-llvm"]);

        let (mut theirs, ours) = (signatures(&ir, "declare "), definitions(&library(triple, api)));
        assert_eq!(theirs.len(), count);
        // The header has `short2` for the `int2` of AMD's file, to which `ocml.rs` holds it.
        theirs.remove("__ocml_pown_2f16");
        theirs
            .iter()
            .for_each(|(name, signature)| assert_eq!(ours.get(name), Some(signature), "{name}"));
    }
    let ocml = definitions(&library(AMD, Api::Ocml));
    assert_eq!(ocml["__ocml_fract_f64"], "double(double, ptr addrspace(5))");
    assert_eq!(ocml["__ocml_lgamma_r_f32"], "float(float, ptr addrspace(5))");
}

#[test]
fn each_clang_compiles_the_example_for_hip_with_our_ocml() {
    let folder = tempfile::tempdir().unwrap();
    let ours = oxclc::Machine::portable(Api::Ocml, 15).unwrap();
    oxclc::build_portable(&ours, &folder.path().join("ocml.bc")).unwrap();
    for clang in clangs().into_iter().filter_map(clang) {
        let mut command = Command::new(clang.program());
        command.args(["-xhip", "--offload-arch=gfx90a", "--cuda-device-only", "-nogpuinc", "-O2"]);
        command.arg(format!("--hip-device-lib-path={}", folder.path().display()));
        command.args(["--hip-device-lib=ocml.bc", "-S", "-o", "-"]);
        let code =
            quietly(command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/vendor/wave.cu")));
        assert!(code.contains("__oxclc_") && !code.contains("__ocml_"));
    }
}

#[test]
fn nothing_that_nvidias_file_exports_is_missing() {
    let Some(tools) = peer("cuda-nvcc-tools") else { return };
    let mut listing = tool("llvm-nm");
    listing.args(["--defined-only", "-g", "-j"]).arg(tools.join("nvvm/libdevice/libdevice.10.bc"));
    let (theirs, ours) = (quietly(&mut listing), definitions(&library(NVIDIA, Api::Libdevice)));
    assert!(theirs.lines().count() > 300);
    assert_eq!(theirs.lines().find(|name| !ours.contains_key(*name)), None);
}

#[test]
fn every_entry_runs_on_the_cpu_within_its_bound() {
    [Api::Libdevice, Api::Ocml].into_par_iter().for_each(|api| {
        let group = |entry: &'static oxclc::Entry| Group {
            overloads: vec![entry.overload],
            symbol: Some(&entry.symbol),
        };
        let groups = sample(api.entries().iter().map(group).collect(), 4, 0);
        let toolchain = toolchain(22, "x86_64-linux-gnu", Some("x86-64-v3")).with_api(api).unwrap();
        execute(&toolchain, (&groups, 300), &[], |overload, inputs, results, native| {
            has_native_bits(overload, inputs, results, native);
            // Every half has been measured on a device, with these bits.
            if inputs[0].scalar.bits() > 16 || inputs.len() > 1 {
                is_within_bound(overload, inputs, results);
            }
        });
    });
}

fn value(call: &str) -> f64 {
    let number = evaluate(call, None).unwrap().value;
    number.scalar.decode(number.lanes[0])
}

/// The test above takes each name's meaning from the library itself. This one does not.
#[test]
fn each_name_means_what_it_says() {
    for (call, right) in [
        ("__nv_cyl_bessel_i0f(1.0f)", 1.266_065_877_752),
        ("__nv_cyl_bessel_i1(1.0)", 0.565_159_103_992),
        ("__ocml_ncdf_f32(1.0f)", 0.841_344_746_069),
        ("__ocml_ncdfinv_f64(0.975)", 1.959_963_984_540),
        ("__ocml_len4_f32(1.0f, 1.0f, 1.0f, 1.0f)", 2.0),
        ("__ocml_rlen3_f64(1.0, 2.0, 2.0)", 1.0 / 3.0),
        ("__ocml_pown_2f16((half2)(2), (int2)(3))", 8.0),
        ("__ocml_max_f32(NAN, -2.0f)", -2.0),
        ("__ocml_min_f64(3.0, 2.0)", 2.0),
        ("__ocml_fmuladd_f32(2.0f, 3.0f, 1.0f)", 7.0),
        ("__ocml_native_rcp_f16((half)4)", 0.25),
        ("__ocml_cvtrtp_f32_u32(0xffffff01u)", 4_294_967_296.0),
        ("__ocml_cvtrtz_f32_s32(-1)", -1.0),
        ("__ockl_ctz_u64(8UL)", 3.0),
        ("__ockl_sadd_u32(2u, 7u, 1u)", 6.0),
        ("__nv_jn(2, 3.0)", 0.486_091_260_586),
        ("__nv_powif(-2.0f, 3)", -8.0),
        ("__nv_fast_powf(2.0f, 3.0f)", 8.0),
        ("__nv_ilogbf(NAN)", i32::MIN.into()),
        ("__nv_byte_perm(0x33221100u, 0x77665544u, 0x0347u)", 0x0033_4477.into()),
        ("__nv_umax(0x80000000u, 1u)", 2_147_483_648.0),
        ("__nv_llmin(-1L, 1L)", -1.0),
        ("__nv_mulhi(-1, 1)", -1.0),
        ("__nv_umulhi(0xffffffffu, 2u)", 1.0),
        ("__nv_urhadd(0xffffffffu, 0u)", 2_147_483_648.0),
        ("__nv_usad(0xffffffffu, 0u, 1u)", 0.0),
        ("__nv_vaddus4(0x7fff0102, 0x01020304)", (0x80ff_0406_u32 as i32).into()),
        ("__nv_vcmplts2(0x0001ffff, 0)", 65535.0),
    ] {
        assert!((value(call) - right).abs() <= 1e-7 * right.abs(), "{call} is {}", value(call));
    }

    // The results in each mode lie in order, and some are inexact.
    let modes = [["_rd", "_rz", "_rn", "_ru"], ["_rtn", "_rtz", "_rte", "_rtp"]];
    for entry in Api::all().flat_map(Api::entries) {
        let Some(modes) = modes.iter().find(|modes| entry.symbol.contains(modes[0])) else {
            continue;
        };
        let literal = |(ty, number): (oxclc::Type, &str)| match ty.scalar.bits() {
            bits if !ty.scalar.is_float() => format!("({ty}){}L", (1_i64 << (bits - 2)) + 1),
            _ => format!("({ty}){number}"),
        };
        let arguments: Vec<_> = entry
            .overload
            .inputs()
            .into_iter()
            .zip(["1001.3", "0.0123", "0.3"])
            .map(literal)
            .collect();
        let [down, inward, nearest, up] = modes.map(|mode| {
            value(&format!("{}({})", entry.symbol.replace(modes[0], mode), arguments.join(", ")))
        });
        assert!(
            down < up && inward == down && (nearest == down || nearest == up),
            "{}",
            entry.symbol
        );
    }
}

/// What `adapters.cl` computes with the library of `api`.
fn adapted(api: Api) -> [f64; 18] {
    let folder = tempfile::tempdir().unwrap();
    let (object, shared) = (folder.path().join("k.o"), folder.path().join("k.so"));
    let source = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/vendors/adapters.cl"));
    let options =
        ["-cl-std=CL2.0", "-fPIC", &format!("-D{}", api.name().to_uppercase())].map(Into::into);
    let toolchain = library(&format!("{}-linux-gnu", std::env::consts::ARCH), api);
    toolchain.link(source, &Overload::all(), &options, &object).unwrap();
    quietly(
        Command::new("cc").args(["-shared", "-Wl,--no-undefined", "-o"]).args([&shared, &object]),
    );

    type Run = unsafe extern "C" fn(&[f32; 3], &[f64; 3], &mut [f64; 18]);
    let mut out = [0.0; 18];
    // SAFETY: it has no initializers, and `run` is of this type.
    unsafe {
        Library::new(&shared).unwrap().get::<Run>("run").unwrap()(
            &[3.0, 4.0, 12.0],
            &[3.0, 4.0, 12.0],
            &mut out,
        )
    };
    out
}

#[test]
fn the_functions_of_pointers_run_too() {
    let found = adapted(Api::Libdevice);
    let ((sine, cosine), (sinpi, cospi)) = (math::sincos(3.0_f32), extra::sincospi(3.0_f32 / 16.0));
    let floats = [sine, cosine, sinpi, cospi, f32::NAN, 13.0, 0.2, 0.0].map(f64::from);
    let ((sine, cosine), (sinpi, cospi)) = (math::sincos(3.0), extra::sincospi(3.0 / 16.0));
    let doubles = [sine, cosine, sinpi, cospi, f64::NAN, 13.0, 0.2, 0.0];
    assert_eq!(format!("{:?}", &found[..16]), format!("{:?}", [floats, doubles].concat()));
    assert!((found[16] - sine).abs() < 1e-4 && (found[17] - cosine).abs() < 1e-3);

    assert_eq!(adapted(Api::Ocml)[..2], [32.5, 1.0]);
    assert_eq!(adapted(Api::OpenCl)[..3], [13.0, 0.2, extra::j0(3.0_f32).into()]);
    assert_eq!(extra::norm(&vec![3e30_f32; 1 << 16]), 3e30 * 256.0);
    assert_eq!(extra::rnorm(&[f64::NAN, f64::NEG_INFINITY]), 0.0);
}

/// Compiles the example with what `oxclc install` has put into `libraries`.
pub fn compile_the_example(libraries: &Path) {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/vendor/wave.cu");
    let [ptx, object] = ["wave.ptx", "wave.hsaco"].map(|name| libraries.join(name));
    let with = |option: &str, folder| format!("{option}={}", libraries.join(folder).display());
    for (flush, form) in [
        ("-fno-gpu-flush-denormals-to-zero", ".rn.f32"),
        ("-fgpu-flush-denormals-to-zero", ".rn.ftz.f32"),
    ] {
        let options =
            [flush, "-Wno-unknown-cuda-version", &with("--cuda-path", "cuda"), source, "-S", "-o"];
        quietly(device_compiler(CUDA).args(options).arg(&ptx));
        let code = fs::read_to_string(&ptx).unwrap();
        // Without a rounding mode, `ptxas` would be free to fuse them.
        let mut arithmetic = code
            .split_whitespace()
            .filter(|word| ["add.", "sub.", "mul.", "fma."].iter().any(|op| word.starts_with(op)));
        assert_eq!(arithmetic.find(|word| word.ends_with("f32") && !word.ends_with(form)), None);
        assert!(code.contains("add.rp.f64") && code.contains(form));
        finish(&ptx, (NVIDIA, "sm_90"));
    }
    let options =
        [&with("--hip-device-lib-path", "hip"), "--hip-device-lib=ocml.bc", source, "-c", "-o"];
    quietly(device_compiler(HIP).args(options).arg(&object));
    assert_eq!(crate::support::unresolved(&object), [""; 0]);
}

#[test]
fn every_entry_assembles() {
    let gpus = [(Api::Libdevice, (NVIDIA, "sm_90"), "k.ptx"), (Api::Ocml, (AMD, "gfx90a"), "k.o")];
    gpus.into_par_iter().for_each(|(api, gpu, name)| {
        let folder = tempfile::tempdir().unwrap();
        let (library, output) = (folder.path().join("library.bc"), folder.path().join(name));
        let toolchain = toolchain(22, gpu.0, Some(gpu.1)).with_api(api).unwrap();
        toolchain.build(&sample(Overload::all(), 4, 0), &library).unwrap();
        let action = if gpu.0 == AMD { "-c" } else { "-S" };
        let done = run(toolchain.command().args(["-O1", action, "-o"]).args([&output, &library]));
        // With no kernel to be inlined into, the reductions have no local memory.
        let complaints = text(&done.stderr);
        let mut lines = complaints.lines().filter(|line| line.contains(':'));
        assert!(
            done.status.success() && lines.all(|line| line.contains("__ockl_wgred_")),
            "{complaints}"
        );
        finish(&output, gpu);
    });
}
