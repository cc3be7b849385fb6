//! Running overloads as object code for a CPU, under qemu if it is not this one, and under Wine if
//! it is for Windows.

use std::fs::{self, File};
use std::iter::repeat_n;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use oxclc::harness::{self, BLOCK, Column};
use oxclc::{Machine, Overload, Toolchain, verify};

use crate::support::{quietly, run, tool};

/// Overloads of one builtin and type.
pub struct Group {
    pub overloads: Vec<Overload>,
    /// The name by which its only overload is called, if that is a vendor's.
    pub symbol: Option<&'static str>,
}

impl From<Vec<Overload>> for Group {
    fn from(overloads: Vec<Overload>) -> Self {
        Self { overloads, symbol: None }
    }
}

/// Code for this CPU runs twice, with scalable vectors of two lengths.
pub const WITH_SVE: &str = "neoverse-v1";

/// What every kernel here is compiled with.
const OPTIONS: [&str; 2] = ["-cl-std=CL2.0", "-Wno-psabi"];

/// Writes a function `dispatch` that runs any of the groups, beside `output`.
fn write_source(groups: &[Group], output: &Path) -> PathBuf {
    let (mut source, mut cases) = (harness::PRELUDE.to_owned(), String::new());
    for (index, Group { overloads, symbol }) in groups.iter().enumerate() {
        let (function, name) =
            (harness::function(&format!("apply{index}"), overloads), overloads[0].name());
        let declarations = match symbol {
            Some(symbol) => format!("#define {name} {symbol}\n{};\n", overloads[0]),
            None => harness::prototypes(overloads),
        };
        source += &format!("{declarations}__attribute__((noinline)) {function}#undef {name}\n");
        cases += &format!("case {index}: apply{index}({}); break;\n", harness::ARGUMENTS);
    }
    source += &format!(
        "void dispatch(uint function, {}) {{ switch (function) {{\n{cases}}} }}",
        harness::PARAMETERS
    );
    let kernel = output.with_extension("cl");
    fs::write(&kernel, source).unwrap();
    kernel
}

/// Compiles that function as `oxclc link` does.
pub fn compile(toolchain: &Toolchain, groups: &[Group], options: &[&str], output: &Path) {
    let options = Vec::from_iter(OPTIONS.iter().chain(options).map(Into::into));
    let kernel = write_source(groups, output);
    assert_eq!(toolchain.link(&kernel, &Overload::all(), &options, output).unwrap(), "");
}

/// Compiles it with clang alone, and a library that was built without the `options`.
pub fn compile_with_stock_clang(
    toolchain: &Toolchain,
    groups: &[Group],
    options: &[&str],
    output: &Path,
) {
    compile_with_library_of((toolchain, toolchain), groups, options, output);
}

/// Compiles it with one toolchain's clang alone, and the library of another.
pub fn compile_with_library_of(
    (toolchain, other): (&Toolchain, &Toolchain),
    groups: &[Group],
    options: &[&str],
    output: &Path,
) {
    let (kernel, library) = (write_source(groups, output), output.with_extension("bc"));
    let overloads = Vec::from_iter(groups.iter().flat_map(|group| group.overloads.clone()));
    other.build(&overloads, &library).unwrap();
    let mut clang = toolchain.command();
    clang.args(["-O2", "-c"]).args(OPTIONS).args(options).arg(kernel).arg("-o").arg(output);
    quietly(clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(library));
}

/// Calls `check` with each overload, about so many `samples` of inputs, its results and the native ones.
pub fn execute(
    toolchain: &Toolchain,
    (groups, samples): (&[Group], usize),
    options: &[&str],
    check: impl Fn(&Overload, &[Column], &[Column], &[Column]),
) {
    execute_object(toolchain, (groups, samples), options, check, |object| {
        compile(toolchain, groups, options, object);
    });
}

/// The same, for the object that `make` writes to a path.
pub fn execute_object(
    toolchain: &Toolchain,
    (groups, samples): (&[Group], usize),
    options: &[&str],
    check: impl Fn(&Overload, &[Column], &[Column], &[Column]),
    make: impl FnOnce(&Path),
) {
    let folder = tempfile::tempdir().unwrap();
    let [object, driver, program, requests] =
        ["k.o", "driver.o", "program.exe", "requests"].map(|name| folder.path().join(name));
    make(&object);
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/support/driver.c");
    quietly(
        toolchain
            .command()
            .args(options)
            .args(["-O1", "-ffreestanding", "-c", "-o"])
            .args([&driver, &source]),
    );
    link(toolchain.machine(), [&driver, &object], &program);

    let (mut bytes, mut expected) = (Vec::new(), Vec::new());
    for (index, Group { overloads: group, .. }) in groups.iter().enumerate() {
        let inputs = verify::inputs(group[0].builtin, group[0].variant, samples);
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

    for mut command in commands(toolchain.machine(), &program) {
        let output = run(command.stdin(File::open(&requests).unwrap()));
        assert!(output.status.success(), "{}", output.status);
        let mut answers = &output.stdout[..];
        for (group, (inputs, natives)) in groups.iter().zip(&expected) {
            for (overload, native) in group.overloads.iter().zip(natives) {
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
}

fn is_windows(machine: &Machine) -> bool {
    machine.triple().contains("windows")
}

/// With no library, except that Windows has no other way to make a system call.
fn link(machine: &Machine, objects: [&Path; 2], program: &Path) {
    if !is_windows(machine) {
        quietly(tool("ld.lld").args(["-e", "start", "-o"]).arg(program).args(objects));
        return;
    }
    let [names, imports] = ["def", "lib"].map(|extension| program.with_extension(extension));
    let text = "LIBRARY kernel32.dll\nEXPORTS\nExitProcess\nGetStdHandle\nReadFile\nWriteFile\n";
    fs::write(&names, text).unwrap();
    quietly(
        tool("llvm-dlltool").args(["-m", "i386:x86-64", "-d"]).arg(names).arg("-l").arg(&imports),
    );
    let options = ["-entry:start", "-subsystem:console", "-nodefaultlib"];
    let output = format!("-out:{}", program.display());
    quietly(tool("lld-link").args(options).arg(output).args(objects).arg(imports));
}

/// Each way in which `program` is to be run.
fn commands(machine: &Machine, program: &Path) -> Vec<Command> {
    let architecture = machine.family().names()[0];
    let qemu = |cpu: Option<&str>| {
        let mut qemu = Command::new(format!("qemu-{}", architecture.replace("powerpc", "ppc")));
        qemu.args(cpu.iter().flat_map(|&cpu| ["-cpu", cpu])).arg(program);
        qemu
    };
    if is_windows(machine) {
        let mut wine = Command::new("wine");
        wine.arg(program).env("WINEPREFIX", concat!(env!("CARGO_TARGET_TMPDIR"), "/wine"));
        // A new prefix would offer to download .NET and a browser.
        wine.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
            .env("WINEDEBUG", "-all");
        vec![wine]
    } else if machine.cpu() == Some(WITH_SVE) {
        [16, 64].map(|bytes| qemu(Some(&format!("max,sve-default-vector-length={bytes}")))).into()
    } else if runs_here(architecture, machine.has_fma()) {
        vec![Command::new(program)]
    } else {
        vec![qemu(["x86_64", "aarch64"].contains(&architecture).then_some("max"))]
    }
}

/// An x86-64 with FMA stands for x86-64-v3.
fn runs_here(architecture: &str, fma: bool) -> bool {
    #[cfg(target_arch = "x86_64")]
    if fma && !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")) {
        return false;
    }
    architecture == std::env::consts::ARCH
}

/// The native bits where those are promised, and else the bound.
pub fn has_native_bits(
    overload: &Overload,
    inputs: &[Column],
    results: &[Column],
    native: &[Column],
) {
    match overload.builtin.bound.is_reproducible() {
        true => assert_eq!(verify::first_difference(overload, inputs, results, native), None),
        false => is_within_bound(overload, inputs, results),
    }
}

pub fn is_within_bound(overload: &Overload, inputs: &[Column], results: &[Column]) {
    let error = verify::error(overload, inputs, results).unwrap();
    assert!(overload.builtin.admits(overload.element(), error), "{overload}: {error} ULP");
}
