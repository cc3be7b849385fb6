//! Object code for each target: it calls no other library, and on CPUs it has the native bits.
//!
//! Generating code is slow, so a builtin is tried in about three types, each in one overload, and
//! a few in all of them. `make test-all` tries every overload.

use std::fs::{self, File};
use std::iter::repeat_n;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use oxclc::harness::{self, BLOCK, Call, Column};
use oxclc::{Bound, Overload, Scalar, Toolchain, verify};

use crate::support::{quietly, run, sample, tool, toolchain, tries_everything, unresolved};

/// Between them, these pass every type in every way.
const IN_EVERY_OVERLOAD: [&str; 3] = ["abs", "frexp", "ldexp"];

/// The overloads to try, grouped by builtin and type. `turn` varies the choice.
fn groups(turn: usize) -> Vec<Vec<Overload>> {
    let (mut random, mut groups) = (fastrand::Rng::with_seed(turn as u64), Vec::new());
    for builtin in oxclc::builtins() {
        let every = tries_everything() || IN_EVERY_OVERLOAD.contains(&builtin.name);
        let share = if every { 1 } else { builtin.variants.len().div_ceil(3) };
        for variant in sample(builtin.variants.iter().collect(), share, random.usize(..)) {
            let all = Overload::of_variant(builtin, variant);
            groups.push(if every { all } else { vec![all[random.usize(..all.len())]] });
        }
    }
    groups
}

/// Compiles a function `dispatch` that runs any of the groups.
fn compile(toolchain: &Toolchain, groups: &[Vec<Overload>], output: &Path) {
    let (mut source, mut cases) = (harness::PRELUDE.to_owned(), String::new());
    for (index, group) in groups.iter().enumerate() {
        let function = harness::function(&format!("apply{index}"), group);
        source += &format!("{}__attribute__((noinline)) {function}", harness::prototypes(group));
        cases += &format!("case {index}: apply{index}({}); break;\n", harness::ARGUMENTS);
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
        let inputs = verify::inputs(group[0].builtin, group[0].variant, 8000);
        let mut natives = Vec::new();
        for alike in group.chunk_by(harness::agree) {
            natives.extend(repeat_n(Rc::new(harness::natively(&alike[0], &inputs)), alike.len()));
        }
        for (form, (overload, native)) in group.iter().zip(&natives).enumerate() {
            let buffers = harness::buffers(overload, &inputs);
            let outputs = [0, 1].map(|at| native.get(at).map_or(0, |column| column.bytes.len()));
            let sizes = buffers.iter().map(|buffer| buffer.len()).chain(outputs);
            let request = [index, form, inputs[0].count() / BLOCK].into_iter().chain(sizes);
            bytes.extend(request.flat_map(|field| (field as u32).to_le_bytes()));
            buffers.iter().for_each(|buffer| bytes.extend_from_slice(buffer));
        }
        expected.push((inputs, natives));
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
    for (group, (inputs, natives)) in groups.iter().zip(&expected) {
        for (overload, native) in group.iter().zip(natives) {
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
            let error = verify::error(overload, inputs, results).unwrap();
            assert!(builtin.admits(element, error), "{overload}: {error} ULP");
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
            // The terms of a sum may be subnormal when it is not.
            if !matches!(overload.builtin.bound, Bound::Exact | Bound::OneUlp) {
                return;
            }
            let (found, expected) = (&results[0], &native[0]);
            for index in 0..found.count() {
                let steps = found.get(index).abs_diff(expected.get(index));
                let nan = |column: &Column| column.scalar.decode(column.get(index)).is_nan();
                if steps > 1 && !(nan(found) && nan(expected)) {
                    let mut values = Call::at(overload, inputs, index).arguments;
                    values.extend(native.iter().map(|column| vec![column.get(index)]));
                    let mut typed = inputs.iter().chain(native).zip(&values);
                    let exempt = typed.any(|(column, lanes)| has_subnormal(column.scalar, lanes));
                    // So may the difference of two coordinates be, where that still matters.
                    let result = expected.scalar.decode(expected.get(index));
                    let exempt = exempt
                        || overload.builtin.name == "distance"
                            && result
                                < 2.0_f64
                                    .powi((found.scalar.emin() + found.scalar.digits()) as i32);
                    assert!(exempt, "{overload} of {values:x?} is {steps} steps off");
                }
            }
        },
    );
}

/// The least normal number counts, as the rounding of one.
fn has_subnormal(scalar: Scalar, lanes: &[u64]) -> bool {
    let magnitudes = lanes.iter().map(|&bits| scalar.decode(bits).abs());
    scalar.is_float() && { magnitudes }.any(|x| x > 0.0 && x <= 2.0_f64.powi(scalar.emin() as i32))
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
