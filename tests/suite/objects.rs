//! Object code for each target: it calls no other library, and on CPUs it has the native bits.
//!
//! Generating code is slow, so each builtin and type is tried in one overload, chosen in turn, and
//! a few in all of them. With `OXCLC_EVERY_OVERLOAD` set, as `make test-all` does, all are.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use oxclc::harness::{self, BLOCK, Column};
use oxclc::{Overload, Toolchain, verify};

use crate::support::{quietly, run, tool, toolchain, unresolved};

/// Between them, these pass every type in every way.
const IN_EVERY_OVERLOAD: [&str; 2] = ["frexp", "ldexp"];

/// The overloads to try, grouped by builtin and type. `turn` varies the choice.
fn groups(turn: usize) -> Vec<Vec<Overload>> {
    let every = std::env::var_os("OXCLC_EVERY_OVERLOAD").is_some();
    let variants = oxclc::builtins().into_iter().flat_map(|builtin| {
        builtin.variants.iter().map(move |variant| harness::overloads(builtin, variant.element))
    });
    let mut random = fastrand::Rng::with_seed(turn as u64);
    let choose =
        |all: Vec<Overload>| match every || IN_EVERY_OVERLOAD.contains(&all[0].builtin.name) {
            true => all,
            false => vec![all[random.usize(..all.len())]],
        };
    variants.map(choose).collect()
}

/// Compiles a function `dispatch` that runs any of the groups.
fn compile(toolchain: &Toolchain, groups: &[Vec<Overload>], output: &Path) {
    let (mut source, mut cases) = (harness::PRELUDE.to_owned(), String::new());
    for (index, group) in groups.iter().enumerate() {
        let function = harness::function(&format!("apply{index}"), group);
        source += &format!("{}__attribute__((noinline)) {function}", harness::prototypes(group));
        cases += &format!(
            "case {index}: apply{index}(form, block, in0, in1, in2, out0, out1, spill, slot); break;\n"
        );
    }
    source += &format!(
        "void dispatch(uint function, {}) {{ switch (function) {{\n{cases}}} }}",
        harness::PARAMETERS
    );
    let kernel = output.with_extension("cl");
    fs::write(&kernel, source).unwrap();
    let options = ["-cl-std=CL2.0", "-Wno-psabi"].map(Into::into);
    assert_eq!(toolchain.link(&kernel, &Overload::all(), &options, output).unwrap(), "");
}

/// Calls `check` with each chosen overload, its inputs, its results and the native ones.
fn execute(
    (version, architecture, cpu): (u32, &str, Option<&str>),
    driver_options: &[&str],
    check: impl Fn(&Overload, &[Column], &[Column], &[Column]),
) {
    let toolchain = toolchain(version, &format!("{architecture}-linux-gnu"), cpu);
    let groups = groups(version as usize + architecture.len());
    let folder = tempfile::tempdir().unwrap();
    let [object, driver, program, requests] =
        ["k.o", "driver.o", "program", "requests"].map(|name| folder.path().join(name));
    compile(&toolchain, &groups, &object);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/driver.c");
    quietly(
        toolchain
            .command()
            .args(driver_options)
            .args(["-O1", "-ffreestanding", "-c", "-o"])
            .args([&driver, &source]),
    );
    quietly(tool("ld.lld").args(["-e", "start", "-o"]).args([&program, &driver, &object]));

    let (mut bytes, mut expected) = (Vec::new(), Vec::new());
    for (index, group) in groups.iter().enumerate() {
        let (builtin, element) = (group[0].builtin, group[0].element());
        let inputs = verify::inputs(builtin, element, 8000);
        let native = harness::natively(builtin, element, &inputs);
        let size =
            |columns: &[Column], at: usize| columns.get(at).map_or(0, |column| column.bytes.len());
        let sizes = [0, 1, 2]
            .map(|at| size(&inputs, at))
            .into_iter()
            .chain([0, 1].map(|at| size(&native, at)));
        for form in 0..group.len() {
            let request = [index, form, inputs[0].count() / BLOCK].into_iter().chain(sizes.clone());
            bytes.extend(request.flat_map(|field| (field as u32).to_le_bytes()));
            inputs.iter().for_each(|column| bytes.extend(&column.bytes));
        }
        expected.push((inputs, native));
    }
    fs::write(&requests, bytes).unwrap();

    let mut command = Command::new(&program);
    if !runs_here(architecture, cpu) {
        command = Command::new(format!("qemu-{architecture}"));
        command.args(["-cpu", "max"].iter().filter(|_| architecture != "riscv64")).arg(&program);
    }
    let output = run(command.stdin(File::open(&requests).unwrap()));
    assert!(output.status.success(), "{}", output.status);
    let mut answers = &output.stdout[..];
    for (group, (inputs, native)) in groups.iter().zip(&expected) {
        for overload in group {
            let take = |like: &Column| {
                let bytes =
                    answers.split_off(..like.bytes.len()).expect("an answer to each request");
                Column { scalar: like.scalar, bytes: bytes.into() }
            };
            let results: Vec<_> = native.iter().map(take).collect();
            check(overload, inputs, &results, native);
        }
    }
}

fn has_the_native_bits(version: u32, architecture: &str, cpu: Option<&str>) {
    execute((version, architecture, cpu), &[], |overload, inputs, results, native| {
        let (builtin, element) = (overload.builtin, overload.element());
        if builtin.bound.is_reproducible() {
            assert_eq!(verify::first_difference(overload, inputs, results, native), None);
        } else {
            let error = verify::error(builtin, element, inputs, results).unwrap();
            assert!(builtin.bound.admits(element, error), "{overload}: {error} ULP");
        }
    });
}

/// Where no input and no result is subnormal, flushing may cost a second word, and so one step.
#[test]
fn flushing_subnormals_harms_nothing_else() {
    const ON_BITS: [&str; 6] = ["copysign", "fabs", "frexp", "ilogb", "logb", "nextafter"];
    execute(
        (15, "x86_64", Some("x86-64-v3")),
        &["-DFLUSH"],
        |overload, inputs, results, native| {
            if ON_BITS.contains(&overload.builtin.name) {
                return assert_eq!(
                    verify::first_difference(overload, inputs, results, native),
                    None
                );
            }
            let (found, expected) = (&results[0], &native[0]);
            for index in (0..found.count()).filter(|_| overload.builtin.bound.is_reproducible()) {
                let value = |column: &Column| column.scalar.decode(column.get(index));
                let near_zero = |column: &Column| {
                    let (magnitude, scalar) = (value(column).abs(), column.scalar);
                    scalar.is_float()
                        && magnitude > 0.0
                        && magnitude <= 2.0_f64.powi(scalar.emin() as i32)
                };
                let exempt = inputs.iter().chain(native).any(near_zero)
                    || value(found).is_nan() && value(expected).is_nan();
                let steps = found.get(index).abs_diff(expected.get(index));
                assert!(
                    exempt || steps <= 1,
                    "{overload} of {:?} is {steps} steps off",
                    inputs.iter().map(value).collect::<Vec<_>>()
                );
            }
        },
    );
}

fn runs_here(architecture: &str, cpu: Option<&str>) -> bool {
    #[cfg(target_arch = "x86_64")]
    let cpu =
        cpu.filter(|_| !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")));
    architecture == std::env::consts::ARCH && cpu.is_none()
}

#[test]
fn x86_64_without_fma_has_the_native_bits() {
    has_the_native_bits(19, "x86_64", None);
}

#[test]
fn x86_64_with_fma_has_the_native_bits() {
    has_the_native_bits(22, "x86_64", Some("x86-64-v3"));
}

#[test]
fn aarch64_has_the_native_bits() {
    has_the_native_bits(22, "aarch64", None);
}

#[test]
fn riscv64_has_the_native_bits() {
    has_the_native_bits(19, "riscv64", None);
}

#[test]
fn gcn_code_calls_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("k.o");
    compile(&toolchain(19, "amdgcn-amd-amdhsa", Some("gfx90a")), &groups(0), &object);
    assert_eq!(unresolved(&object), [""; 0]);
}

#[test]
fn ptx_calls_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("k.ptx");
    compile(&toolchain(22, "nvptx64-nvidia-cuda", Some("sm_80")), &groups(1), &output);
    let ptx = fs::read_to_string(output).unwrap();
    assert!(ptx.contains(".func dispatch("));
    assert_eq!(ptx.lines().find(|line| line.starts_with(".extern")), None);
}
