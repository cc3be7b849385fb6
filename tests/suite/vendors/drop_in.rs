//! Triton, Numba, CUDA and HIP themselves, and the wheel. Only `make test-all` installs them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use oxclc::harness::{self, Column};
use oxclc::{Api, Machine, math, verify};
use ptx::{Argument, Estimates, Launch, Module};
use rayon::prelude::*;

use crate::machines::contract::signatures;
use crate::support::{peer, quietly, run, text, tries_everything};
use crate::vendors::stand_ins::Home;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const KERNELS: [&str; 5] = ["softmax", "gelu", "layer_norm", "box_muller", "power"];
const ROW: usize = 1024;

/// The title of each consumer, and the file of a kernel, whose name goes in place of the star.
const OUTPUTS: [(&str, &str); 6] = [
    ("Triton, sm_90", "triton_*.ptx"),
    ("Triton, gfx90a", "triton_*.amdgcn"),
    ("Numba, sm_90", "numba_*.ptx"),
    ("nvcc, sm_90", "nvcc.ptx"),
    ("clang, sm_90", "clang.ptx"),
    ("clang, gfx90a", "clang.amdgcn"),
];

/// The folder of Python's packages.
pub fn packages() -> Option<PathBuf> {
    if !tries_everything() {
        crate::support::skipped(
            "the consumers of libdevice and OCML, and the wheel, which `make test-all` runs",
        );
        return None;
    }
    let python = peer("python")?.join("bin/python3");
    let script = "import sysconfig; print(sysconfig.get_path('platlib'), end='')";
    Some(quietly(Command::new(python).args(["-c", script])).into())
}

pub fn home() -> Option<Home> {
    let cuda = packages()?.join("nvidia/cu13/bin");
    Some(Home::new(&[peer("python")?.join("bin"), cuda]))
}

/// The output of a script that must succeed, and in which `oxclc` must not warn.
pub fn succeed(shell: &mut Command) -> String {
    let output = run(shell.env("TRITON_DEFAULT_FP_FUSION", "1").env("ROOT", ROOT));
    let complaints = text(&output.stderr);
    assert!(output.status.success() && !complaints.contains("oxclc: warning"), "{complaints}");
    text(&output.stdout)
}

pub const MANUAL: &str = include_str!("../../../docs/cuda-hip.md");
/// A prelude for the vendor's libraries: `exec` only runs the program, and `build` copies NVIDIA's file.
pub const WITHOUT_US: &str = r#"oxclc() { case $1 in exec) "${@:3}" ;;
    build) cp "$(dirname "$(command -v nvcc)")/../nvvm/libdevice/libdevice.10.bc" "${!#}" ;; esac; }"#;

/// The `bash` blocks below a heading of the manual.
pub fn recipe(heading: &str) -> String {
    let section = after(MANUAL, &format!("\n### {heading}\n")).split("\n#").next().unwrap();
    section.split("```bash\n").skip(1).map(|block| block.split("```").next().unwrap()).collect()
}

/// Runs the recipes that have [`OUTPUTS`], after a `prelude`.
fn follow_the_recipes(prelude: &str) -> Option<Home> {
    let (home, blocks) = (home()?, ["Triton", "Numba", "nvcc", "clang"].map(recipe));
    // Debian's headers of HIP are older than the removal of this macro.
    let clang =
        r#"clang() { $CLANG -D__AMDGCN_WAVEFRONT_SIZE=64 -Wno-unknown-cuda-version "$@"; }"#;
    let script = format!("{clang}\n{prelude}\n{}", String::from_iter(blocks));
    succeed(home.shell(&script).env("ROCM_PATH", peer("hip")?.join("usr")));
    Some(home)
}

/// Runs the kernel of `ptx` whose name has this `part`. Its last arguments may be Triton's own.
pub fn launch(ptx: &str, part: &str, mut arguments: Vec<Argument>, launch: Launch) {
    let mut entries = ptx.split(".entry ").skip(1).map(|rest| rest.split_once('(').unwrap());
    let (name, rest) = entries.find(|entry| entry.0.contains(part)).unwrap();
    let count = rest.split_once(')').unwrap().0.matches(".param").count();
    arguments.resize_with(count, || Argument::Value(&[0; 8]));
    let module = Module::new(ptx, Estimates::Seeded(1)).unwrap();
    module.run(name, &mut arguments, launch).unwrap();
}

/// Whether a kernel's results are those that are computed in Rust.
fn has_native_bits(ptx: &str, kernel: &str, threads: usize) -> bool {
    let mut random = fastrand::Rng::with_seed(1);
    let draw = |_| match kernel {
        // With a mean of 1, its sums are exact in any order.
        "layer_norm" => f32::from(random.i8(-8..=8)) / 4.0,
        "softmax" | "gelu" => random.f32() * 10.0 - 5.0,
        _ => random.f32() + 1e-6,
    };
    let mut x = Vec::from_iter((0..2 * ROW).map(draw));
    if kernel == "layer_norm" {
        (0..ROW / 2).for_each(|at| x[at] = 2.0 - x[at + ROW / 2]);
    }
    let (input, mut output) =
        (Vec::from_iter(x.iter().flat_map(|x| x.to_le_bytes())), [0; 8 * ROW]);
    let arguments = vec![Argument::Input(&input), Argument::Output(&mut output)];
    launch(ptx, kernel, arguments, Launch::new([1; 3], [threads, 1, 1]));
    let found = Vec::from_iter(output.as_chunks().0.iter().copied().map(f32::from_le_bytes));

    let (row, second) = x.split_at(ROW);
    let is_each = |start: usize, right: &dyn Fn(f32, f32) -> f32| {
        (0..ROW).all(|at| found[start + at].to_bits() == right(row[at], second[at]).to_bits())
    };
    match kernel {
        "softmax" => {
            // The order of the sum is the consumer's. The greatest result is its reciprocal.
            let [most, scale] = [row, &found].map(|all| all.iter().copied().fold(0.0, f32::max));
            let sum: f64 = row.iter().map(|x| f64::from(math::exp(x - most))).sum();
            (f64::from(scale) * sum - 1.0).abs() < 1e-6
                && is_each(0, &|x, _| math::exp(x - most) * scale)
        }
        "gelu" => is_each(0, &|x, _| {
            let slope = math::tanh(x * (x * x).mul_add(0.035_677_408, 0.797_884_6));
            (x * 0.5).mul_add(slope, x * 0.5)
        }),
        "layer_norm" => {
            let mean = row.iter().sum::<f32>() / ROW as f32;
            let variance = row.iter().map(|x| (x - mean) * (x - mean)).sum::<f32>() / ROW as f32;
            is_each(0, &|x, _| (x - mean) * math::rsqrt(variance + 1e-5))
        }
        "box_muller" => {
            [(0, math::cos as fn(f32) -> f32), (ROW, math::sin)].iter().all(|(start, f)| {
                is_each(*start, &|u, v| (math::log(u) * -2.0).sqrt() * f(v * std::f32::consts::TAU))
            })
        }
        _ => is_each(0, &|x, y| math::pow(x, y)),
    }
}

fn after<'a>(text: &'a str, key: &str) -> &'a str {
    text.split_once(key).unwrap_or_else(|| panic!("no `{key}` in {text}")).1
}

/// The machine instructions and the registers of a kernel, with the functions that it calls.
fn size(file: &Path, kernel: &str) -> [usize; 2] {
    let number = |text: &str| text.split_whitespace().next().unwrap().parse().unwrap();
    let code = fs::read_to_string(file).unwrap();
    if file.extension().unwrap() == "amdgcn" {
        let (mut pending, mut seen, mut count) = (vec![kernel], BTreeSet::new(), 0);
        while let Some(name) = pending.pop() {
            let body = after(&code, &format!("\n{name}:")).split("\n.Lfunc_end").next().unwrap();
            let lines = body.lines().filter_map(|line| line.strip_prefix('\t'));
            for line in lines.filter(|line| line.starts_with(char::is_alphabetic)) {
                let symbol = line.split_once("@rel32").and_then(|part| part.0.rsplit(' ').next());
                let is_function = |symbol: &&str| code.contains(&format!("\t{symbol},@function"));
                pending.extend(symbol.filter(is_function).filter(|&symbol| seen.insert(symbol)));
                count += 1;
            }
        }
        return [count, number(after(after(&code, &format!(" {kernel}.kd\n")), ".vgpr_count:"))];
    }
    let mut names = code.split(".entry ").skip(1).map(|rest| rest.split('(').next().unwrap());
    let (name, tools) = (names.find(|name| name.contains(kernel)).unwrap(), packages().unwrap());
    let cubin = file.with_extension(format!("{kernel}.cubin"));
    let mut ptxas = Command::new(tools.join("nvidia/cu13/bin/ptxas"));
    let log = text(
        &run(ptxas.args(["-v", "-arch=sm_90a", "-e", name, "-o"]).args([&cubin, file])).stderr,
    );
    let mut nvdisasm = Command::new(tools.join("triton/backends/nvidia/bin/nvdisasm"));
    let listing = quietly(nvdisasm.arg("-c").arg(&cubin));
    let lines = listing.lines().filter(|line| line.trim_start().starts_with("/*"));
    [lines.filter(|line| !line.contains("NOP")).count(), number(after(&log, "Used "))]
}

/// It leaves the table of the manual in `target/tmp/consumers.md`.
#[test]
fn the_recipes_give_each_consumer_our_code() {
    let (Some(ours), Some(theirs)) =
        rayon::join(|| follow_the_recipes(""), || follow_the_recipes(WITHOUT_US))
    else {
        return;
    };
    let mut table =
        format!("| | {} |\n|---|{}\n", KERNELS.join(" | "), "---|".repeat(KERNELS.len()));
    let mut too_large = Vec::new();
    for (title, pattern) in OUTPUTS {
        let measure = |kernel: &str| {
            let files = [&ours, &theirs].map(|home| home.path(&pattern.replace('*', kernel)));
            let [our_code, their_code] =
                files.each_ref().map(|file| fs::read_to_string(file).unwrap());
            if pattern.ends_with("ptx") {
                let threads = if title.starts_with("Triton") { 128 } else { ROW };
                assert!(has_native_bits(&our_code, kernel, threads), "{title}: {kernel}");
                // NVIDIA's `exp` shows that the check can fail.
                assert!(kernel != "softmax" || !has_native_bits(&their_code, kernel, threads));
            } else {
                // AMD's functions start from these estimates, and ours never do.
                let has_estimate =
                    |code: &str| code.contains("v_exp_f32") || code.contains("v_log_f32");
                assert!(!has_estimate(&our_code), "{title}: {kernel}");
                assert!(kernel != "softmax" || has_estimate(&their_code));
            }
            files.map(|file| size(&file, kernel))
        };
        table += &format!("| {title} |");
        for (kernel, [ours, theirs]) in
            KERNELS.iter().zip(Vec::from_par_iter(KERNELS.par_iter().copied().map(measure)))
        {
            table += &format!(" {} / {}, {} / {} |", ours[0], theirs[0], ours[1], theirs[1]);
            // NVIDIA's `tanh` is little more than two of its hardware's estimates.
            let limit = match (*kernel, title) {
                ("gelu", "Triton, sm_90") => 1.8,
                _ => 1.3,
            };
            if title.starts_with("Triton") && ours[0] as f64 > limit * theirs[0] as f64 {
                too_large.push((title, kernel));
            }
        }
        table += "\n";
    }
    fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/consumers.md"), &table).unwrap();
    assert_eq!(too_large, [], "\n{table}");

    let alone = fs::read_to_string(ours.path("alone.amdgcn")).unwrap();
    assert!(alone.contains("__oxclc_") && !alone.contains("__ockl") && !alone.contains("__ocml"));
    let report = quietly(&mut ours.shell("oxclc doctor"));
    assert!(report.contains("Python: triton 3.") && report.contains(", numba-cuda "), "{report}");
}

#[test]
fn every_function_of_tritons_compiles_with_ours() {
    let Some(home) = home() else { return };
    let script =
        r#"oxclc exec --require -- python3 "$ROOT/tests/suite/vendors/every_triton_function.py""#;
    let symbols = succeed(&mut home.shell(script));
    let libraries = [(Api::Libdevice, 7), (Api::Ocml, 22)];
    let libraries = libraries.map(|(api, llvm)| Machine::portable(api, llvm).unwrap().library());
    let ours = signatures(&libraries.concat(), "define ");
    assert!(symbols.lines().count() > 350);
    assert_eq!(symbols.lines().find(|symbol| !ours.contains_key(*symbol)), None);
    for file in ["calls_cuda.ll", "calls_hip.ll"] {
        let ir = fs::read_to_string(home.path(file)).unwrap();
        let is_foreign = |line: &&str| {
            line.starts_with("declare")
                && !line.contains("@llvm.")
                && !line.contains("@__nvvm_reflect")
        };
        assert_eq!(ir.lines().find(is_foreign), None);
        assert!(ir.contains("__oxclc_") && !ir.contains("__ocmlpriv") && !ir.contains("__cudart"));
    }
    println!("{} overloads", symbols.lines().count());
}

#[test]
fn every_function_of_numbas_has_the_native_bits() {
    let Some(home) = home() else { return };
    succeed(&mut home.shell(
        r#"oxclc build --target nvptx64 --api libdevice --llvm 7 -o whole.ll
        oxclc exec -- python3 "$ROOT/tests/suite/vendors/every_numba_function.py""#,
    ));
    let files =
        Vec::from_iter(fs::read_dir(home.path("calls")).unwrap().map(|one| one.unwrap().path()));
    // libNVVM makes a call of each intrinsic that it does not know.
    let whole = fs::read_to_string(home.path("whole.ptx")).unwrap();
    assert!(
        Api::Libdevice.entries().iter().all(|one| whole.contains(&format!(" {}(", one.symbol)))
    );
    assert_eq!(whole.lines().find(|line| line.starts_with(".extern")), None);
    quietly(&mut home.shell("ptxas -O0 -arch=sm_90 whole.ptx"));
    let check = |file: &PathBuf| {
        let symbol = file.file_stem()?.to_str()?.trim_start_matches("math");
        // Adapters have no overload, and estimates no bits.
        let overload = oxclc::entry(symbol)?.overload;
        overload.builtin.bound.is_reproducible().then_some(())?;
        let inputs = verify::inputs(overload.builtin, overload.variant, 500);
        let native = harness::natively(&overload, &inputs);
        let blank =
            |like: &Column| Column { scalar: like.scalar, bytes: vec![0xa5; like.bytes.len()] };
        let mut results = Vec::from_iter(native.iter().map(blank));
        let mut arguments = Vec::from_iter(inputs.iter().map(|one| Argument::Input(&one.bytes)));
        arguments.extend(results.iter_mut().map(|one| Argument::Output(&mut one.bytes)));
        let grid = Launch::new([inputs[0].count() / harness::BLOCK, 1, 1], [harness::BLOCK, 1, 1]);
        launch(&fs::read_to_string(file).unwrap(), "kernel", arguments, grid);
        let difference = verify::first_difference(&overload, &inputs, &results, &native);
        Some(difference.map(|difference| format!("{}: {difference}", file.display())))
    };
    let verdicts = Vec::from_par_iter(files.par_iter().filter_map(check));
    assert!(verdicts.len() > 350, "{}", verdicts.len());
    println!("{} compiled, {} run", files.len(), verdicts.len());
    assert_eq!(Vec::from_iter(verdicts.into_iter().flatten()), [""; 0]);
}

/// Unoptimized and in a folder of its own, so that it replaces no program that other tests run.
#[test]
fn the_wheel_serves_triton_with_no_rust_and_no_clang() {
    let (Some(home), Some(packages)) = (home(), packages()) else { return };
    let mut build = home.shell(
        r#"make -C "$ROOT" wheel PROFILE=dev WHEELS="$PWD"
        python3 -m venv --without-pip venv
        python3 -m pip --python venv/bin/python3 install --no-index oxclc-*.whl"#,
    );
    build.env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/wheel"));
    // MPFR's build keeps to the user's cache.
    build.env_remove("XDG_CACHE_HOME");
    succeed(build.envs([("CARGO_PROFILE_DEV_OPT_LEVEL", "0"), ("CARGO_PROFILE_DEV_DEBUG", "0")]));

    let script = r#"PATH=$PWD/venv/bin
        oxclc exec -- python3 examples/vendor/with_triton.py
        python3 -c 'import oxclc; print(oxclc.libdevice_path(), oxclc.ocml_path(), sep="\n")'"#;
    let paths = succeed(home.shell(script).env("PYTHONPATH", packages));
    for kernel in KERNELS {
        let ptx = fs::read_to_string(home.path(&format!("triton_{kernel}.ptx"))).unwrap();
        assert!(has_native_bits(&ptx, kernel, 128), "{kernel}");
    }
    assert!(
        fs::read_to_string(home.path("triton_box_muller.amdgcn")).unwrap().contains("__oxclc_")
    );
    let ours = [(Api::Libdevice, 7), (Api::Ocml, 22)];
    let ours = ours.map(|(api, llvm)| Machine::portable(api, llvm).unwrap().bitcode().unwrap());
    assert!(paths.lines().map(|path| fs::read(path).unwrap()).eq(ours), "{paths}");
}
