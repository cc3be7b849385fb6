//! The header for CUDA, under NVRTC on the simulation of PTX, and for HIP.

use std::fs;
use std::process::Command;

use oxclc::standalone::Host;
use oxclc::verify::Verifier;
use oxclc::{Language, Scalar, Standalone};

use super::{example, names, passes, verify};
use crate::support::{clang, clangs, peer, preferring, quietly};

#[test]
fn nvrtcs_code_has_the_native_bits() {
    let Some(nvrtc) = peer("cuda-nvrtc") else { return };
    let cases =
        [("precise", "--fmad=true", 10), ("precise", "--use_fast_math", 20), ("exact", "-w", 200)];
    for (turn, (tier, option, share)) in cases.into_iter().enumerate() {
        let names = names("sin pow div_rtz copysign", share, turn);
        let mut command = verify("cuda", &names);
        command.args(["--device=ptx", "--accuracy", tier, "--", option]);
        passes(command.env("LD_LIBRARY_PATH", nvrtc.join("lib")), &names);
    }
}

#[test]
fn each_clang_compiles_the_manuals_kernel_for_hip() {
    let (folder, kernel) = (tempfile::tempdir().unwrap(), example("python").split(r#"""""#).nth(1));
    let opening =
        "#define __global__ __attribute__((global))\nconstexpr struct { int x; } threadIdx = {};";
    let source = format!("#include \"oxclc_math.cuh\"\n{opening}{}", kernel.unwrap());
    fs::write(folder.path().join("k.hip"), source).unwrap();
    fs::write(folder.path().join("oxclc_math.cuh"), Standalone::new(Language::Cuda).whole())
        .unwrap();
    for clang in clangs().into_iter().filter_map(clang) {
        let mut command = Command::new(clang.program());
        command.args(["--offload-arch=gfx90a", "--cuda-device-only", "-nogpuinc", "-nogpulib"]);
        let code =
            quietly(command.args(["-O2", "-Wall", "-S", "k.hip", "-o", "-"]).current_dir(&folder));
        assert!(code.contains("v_fma") && !code.contains("swappc"), "{code}");
    }
}

/// This checks the guards against LLVM's optimizer, and not against its back end for AMD.
#[test]
fn the_functions_for_hip_bear_fast_math_on_the_cpu() {
    let estimates = [
        "sqrt(x)=__builtin_elementwise_sqrt(x)",
        "rcp(x)=(1/(x))",
        "rsq(x)=(1/__builtin_elementwise_sqrt(x))",
    ];
    let both = |macro_: &str| [macro_.into(), macro_.replacen('(', "f(", 1)];
    let macros =
        estimates.into_iter().flat_map(both).map(|one: String| format!("-D__builtin_amdgcn_{one}"));
    let options = ["-xc++", "-O3", "-march=native", "-ffast-math", "-D__HIP__", "-Ddevice=unused"];
    let options = options.into_iter().map(String::from).chain(macros).map(Into::into).collect();
    let host = Host::new(Standalone::new(Language::Cuda), preferring(22).program().into(), options);
    let verifier = Verifier { device: host.device(), own: false, strict: true, samples: 500 };

    let builtins = names("pow atanh fmin div_rtz sqrt", 12, 0)
        .into_iter()
        .flat_map(|name| oxclc::find(name).unwrap());
    let jobs = builtins.flat_map(|one| one.variants.iter().map(move |variant| (one, variant)));
    let jobs = Vec::from_iter(jobs.filter(|(_, variant)| variant.element != Scalar::Half));
    for report in verifier.sample(&jobs).unwrap() {
        assert!(report.passed, "{report:#?}");
    }
}
