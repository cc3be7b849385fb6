//! Options of clang's that change what a library must be: each is honoured or refused by name.

use std::path::Path;
use std::process::Command;

use oxclc::device::{Simulator, Supplier, Work};
use oxclc::{Api, Error, Family, Overload, Toolchain};
use rayon::prelude::*;
use targets::sm_number;

use crate::gpu::{AMD, NVIDIA, finish};
use crate::support::kernel::{Kernel, assert_refused, split, with_each_clang};
use crate::support::{
    clang, clangs, oxclc, quietly, run, sample, text, toolchain, tries_everything,
};

#[test]
fn amds_optimizer_does_not_replace_our_builtins() {
    let calls = "sqrt(x) powr(x,2.0f) pow(x,0.5f) pown(x,3) rootn(x,2) fmax(x,y) sin(x)+cos(x) \
        fma(x,0.0f,y) exp2(x) log(x) ldexp(x,(int)y) round(x) native_divide(x,3.0f)";
    let kernel = |(index, call)| {
        format!(
            "kernel void k{index}(global float *p) {{ float x = p[0], y = p[1]; *p = {call}; }}\n"
        )
    };
    let source = String::from_iter(calls.split(' ').enumerate().map(kernel));
    with_each_clang(|version| {
        let (kernel, gpu) = (Kernel::new(&source), toolchain(version, AMD, Some("gfx90a")));
        let (off, needed) =
            ("-mllvm -amdgpu-simplify-libcall=false", gpu.machine().needed_options());
        assert_eq!(needed.is_empty(), version > 15);
        for mode in ["", "-cl-fast-relaxed-math"] {
            let stock =
                |options: &str| kernel.stock(&gpu, "k.s", &format!("-S {mode} {options}")).unwrap();
            kernel.library(&gpu, |ir| ir);
            let ours = stock(off);
            assert!(stock(&needed.join(" ")) == ours, "clang {version} {mode}");
            let link = |options| kernel.link(&gpu, ["k.cl", "k.s"], &format!("{mode} {options}"));
            assert!(link("").unwrap() == link(off).unwrap(), "clang {version} {mode}");

            // Without the option, or without the mark, they are replaced.
            kernel.library(&gpu, |ir| if version > 15 { ir.replace("nobuiltin", "") } else { ir });
            assert!(stock("") != ours, "clang {version} {mode}");
        }
    });
}

#[test]
fn doctor_gives_the_options_that_stock_clang_needs() {
    let Some(_) = clang(15) else { return };
    let report = quietly(&mut oxclc(["doctor"]));
    let oldest = report.split_once("clang-15:").unwrap().1;
    assert!(oldest.contains("amdgcn needs -mllvm -amdgpu-simplify-libcall=false\n"), "{report}");
    assert!(oldest.contains("x86_64 under fast-math keeps the same bits with -mrecip=none\n"));
    assert_eq!(
        toolchain(22, "x86_64", None).machine().fast_math_options().len(),
        usize::from(clang(22).is_none())
    );
}

#[test]
fn the_machine_is_what_clang_makes_of_the_options() {
    with_each_clang(|version| {
        let kernel = Kernel::new("kernel void k(global float8 *p) { *p = fma(*p, p[1], p[2]); }");
        let link = |triple, cpu, options: &str| {
            let options = format!("-Wno-psabi {options}");
            kernel.link(&toolchain(version, triple, cpu), ["k.cl", "k.s"], &options)
        };
        for (cpu, options, is_fused) in [
            (None, "-mavx2", false),
            (None, "-march=haswell", true),
            (None, "-mfma --target=x86_64-linux-musl -Dshort=long", true),
            (Some("x86-64-v3"), "-mno-fma", false),
        ] {
            let code = link("x86_64", cpu, options).unwrap();
            assert!(code.contains("%ymm") && !code.contains("fmaf"), "{options}: {code}");
            assert_eq!(code.contains("vfmadd"), is_fused, "{options}: {code}");
        }
        link("riscv64", None, "-mabi=lp64").unwrap();
        for (triple, option) in [
            ("x86_64", "-m32"),
            ("x86_64", "-mx32"),
            ("x86_64", "--target=aarch64"),
            ("x86_64", "--target=x86_64-windows"),
            ("x86_64", "-Xclang -fdefault-calling-conv=regcall"),
            ("aarch64", "-mabi=darwinpcs"),
            ("aarch64", "-mbig-endian"),
        ] {
            assert_refused(link(triple, None, option), &format!("cannot honour `{option}`"));
        }
    });
}

#[test]
fn build_takes_the_kernels_options() {
    let Some(_) = clang(15) else { return };
    let (kernel, exp) = (Kernel::new(""), Overload::of(oxclc::find("exp").unwrap()[0]));
    for (options, is_fenced) in [("-cl-mad-enable", false), ("-cl-fast-relaxed-math", true)] {
        let spir = toolchain(15, "spir64", None).with_options(&split(options)).unwrap();
        spir.build(&exp, &kernel.path("library.ll")).unwrap();
        assert_eq!(kernel.read("library.ll").contains("arithmetic.fence"), is_fenced);
    }
    let refusal = run(oxclc(["build", "--target=x86_64", "-o"])
        .arg(kernel.path("a.bc"))
        .args(["--", "-m32"]));
    assert!(text(&refusal.stderr).contains("cannot honour `-m32`"), "{refusal:?}");
}

/// What `--print-supported-cpus` gives.
fn listed_cpus(version: u32, triple: &str) -> Vec<String> {
    let mut clang = Command::new(clang(version).unwrap().program());
    let listing =
        run(clang.args([&format!("--target={triple}"), "-nogpulib", "--print-supported-cpus"]));
    let listing = text(&[listing.stdout, listing.stderr].concat());
    let names = listing.lines().filter_map(|line| line.strip_prefix('\t')?.split(' ').next());
    names.map(Into::into).collect()
}

/// Links the examples for a CPU and assembles them. Gives the reason if it cannot.
fn link_examples(version: u32, triple: &str, cpu: &str) -> Result<(), Error> {
    let target = Toolchain::probe(clang(version).unwrap(), triple, Some(cpu))?;
    let names = match target.machine().family().is_gpu() {
        true => "gpu/reduction gpu/scan gpu/histogram",
        false => "black_scholes/kernel",
    };
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let kernel = Kernel::new(&String::from_iter(
        names.split(' ').map(|name| format!("#include <{name}.cl>\n")),
    ));
    let output = kernel.path(if triple == NVIDIA { "k.ptx" } else { "k.o" });
    let options = ["-cl-std=CL3.0".into(), "-I".into(), examples.into()];
    target.link(&kernel.path("k.cl"), &Overload::all(), &options, &output)?;
    // `ptxas` has dropped some generations, but takes their code for a later one.
    match sm_number(cpu) {
        Some(101) => {}
        Some(..75) if version > 15 => finish(&output, (triple, "sm_75")),
        Some(_) if version > 15 => finish(&output, (triple, cpu)),
        _ if triple == AMD => finish(&output, (triple, cpu)),
        _ => {}
    }
    Ok(())
}

#[test]
fn every_listed_cpu_links_the_examples_or_is_refused_with_the_reason() {
    let mut cases = Vec::new();
    for version in clangs().into_iter().filter(|&version| clang(version).is_some()) {
        let cpus = Family::all().filter(|family| family.is_cpu()).map(|family| family.names()[0]);
        for triple in cpus.filter(|name| !name.contains('-')).chain([NVIDIA, AMD]) {
            let listed = listed_cpus(version, triple);
            assert!(listed.len() > 5, "{triple}");
            cases.extend(listed.into_iter().map(|cpu| (version, triple, cpu)));
        }
    }
    let mut cases = sample(cases, 100, 0);
    if !tries_everything() && clang(22).is_some() {
        cases.extend(["sm_110", "sm_20"].map(|cpu| (22, NVIDIA, cpu.into())));
    }
    let failures = cases.par_iter().filter_map(|(version, triple, cpu)| {
        let is_explained = match link_examples(*version, triple, cpu).err()? {
            // Those of 32 bits, and the names that only LLVM's back end knows, such as `sm_100f`.
            Error::UnknownCpu { .. }
                if !cpu.starts_with("gfx") && (*triple != NVIDIA || cpu.ends_with('f')) =>
            {
                Ok(())
            }
            Error::Tool { diagnostics, .. } if diagnostics.contains("'__oxclc_needs_") => Ok(()),
            Error::Tool { diagnostics, .. }
                if diagnostics.contains("only supported for 32-bit") =>
            {
                Ok(())
            }
            error => Err(error.to_string()),
        };
        Some(format!("clang {version}, {triple} {cpu}: {:.400}", is_explained.err()?))
    });
    assert_eq!(failures.collect::<Vec<_>>().join("\n"), "");
}

/// What the kernel `k` of `source` makes of its one argument, which points to `words`.
fn simulate(simulator: &Simulator, source: &str, words: &[u32]) -> Vec<u32> {
    let program = simulator.device().build(source, Supplier::Oxclc(&Overload::all())).unwrap();
    let mut bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    // SAFETY: a simulation checks every access.
    unsafe { program.run("k", &[], &mut [&mut bytes], Work::line(1, 1)) }.unwrap();
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn libdevice_flushes_only_where_nvidias_does() {
    let source = "float __nv_fast_fdividef(float, float), __nv_fmaf_rn(float, float, float);
        #define IEEE(mode) ({ float __nv_fmaf_ieee_##mode(float, float, float); __nv_fmaf_ieee_##mode(a, b, -0.0f); })
        kernel void k(global float *x) {
            float a = x[0], b = x[1];
            x[0] = IEEE(rn); x[1] = IEEE(rz); x[2] = IEEE(ru); x[3] = IEEE(rd);
            x[4] = __nv_fmaf_rn(a, b, -0.0f);
            x[5] = __nv_fast_fdividef(x[5], x[6]);
        }";
    // Minus seven of the least subnormal number times a quarter, and 2^-120 over 2^-127.
    let words = [0x8000_0007, 0.25_f32.to_bits(), 0, 0, 0, 7 << 23, 1 << 22];
    let [zero, one, two] = [0x8000_0000, 0x8000_0001, 0x8000_0002];
    with_each_clang(|clang| {
        for ftz in [false, true] {
            let toolchain = toolchain(clang, NVIDIA, Some("sm_75")).with_api(Api::Libdevice);
            let found = simulate(&Simulator::new(toolchain.unwrap()).with_ftz(ftz), source, &words);
            assert_eq!(found[..5], [two, one, one, two, if ftz { zero } else { two }], "{clang}");
            let quotient = f32::from_bits(found[5]);
            assert!(if ftz { quotient.is_infinite() } else { (quotient - 128.0).abs() < 1e-4 });
        }
    });
}

#[test]
fn a_conversion_to_the_wrong_space_gives_the_kernels_own_null_on_nvidia() {
    // The optimizer knows where the first three point, and not where `hidden` does.
    let source = "#define NULLS(p) (!to_global(p) | !to_local(p) << 1 | !to_private(p) << 2)
        kernel void k(global uint *out) {
            local uint shared[2];
            uint own, *known[] = { out, shared + 1, &own }, *volatile hidden;
            for (int n = 0; n < 3; n++) { hidden = known[n]; out[n + 3] = NULLS(hidden); }
            out[0] = NULLS(known[0]); out[1] = NULLS(known[1]); out[2] = NULLS(known[2]);
            hidden = shared + 1; *to_local(hidden) = 7; out[6] = shared[1];
        }";
    with_each_clang(|version| {
        let simulator = Simulator::new(toolchain(version, NVIDIA, Some("sm_80")));
        assert_eq!(simulate(&simulator, source, &[0; 7]), [6, 5, 3, 6, 5, 3, 7], "clang {version}");
        let short = "-cl-std=CL2.0 -Xclang -fcuda-short-ptr -mllvm -nvptx-short-ptr";
        let (kernel, gpu) = (Kernel::new(source), toolchain(version, NVIDIA, Some("sm_80")));
        kernel.link(&gpu, ["k.cl", "k.ptx"], short).unwrap();
        finish(&kernel.path("k.ptx"), (NVIDIA, "sm_80"));
    });
}
