//! What the whole library costs to build, store and link, beside libclc. Run it with `make bench`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use oxclc::{Clang, Machine, Toolchain};

const ROUNDS: usize = 15;
const KERNEL: &str = "kernel void k(global float *x) { *x = sin(*x); }";

/// Each target, and libclc's file for it if it has one.
const TARGETS: [(&str, Option<&str>); 6] = [
    ("x86_64", None),
    ("aarch64", None),
    ("riscv64", None),
    ("spir64", None),
    ("nvptx64", Some("nvptx64--.bc")),
    ("amdgcn-amd-amdhsa", Some("amdgcn-amd-amdhsa.bc")),
];

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn seconds(command: &mut Command) -> Outcome<f64> {
    let start = Instant::now();
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(start.elapsed().as_secs_f64())
}

fn main() -> Outcome {
    select()?;
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [kernel, ours, linked] = ["sin.cl", "oxclc.bc", "sin.bc"].map(|name| folder.join(name));
    fs::write(&kernel, KERNEL)?;
    let libclc = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/peers/libclc/usr/lib/clc");
    if !libclc.is_dir() {
        println!(
            "libclc is left out: `make bench` unpacks it where the distribution has libclc-22"
        );
    }

    println!("\n| target | build | file | libclc's file | linking one `sin` | with libclc |");
    println!("|---|---|---|---|---|---|");
    for (triple, file) in TARGETS {
        let mut build = Command::new(env!("CARGO_BIN_EXE_oxclc"));
        let building = seconds(build.args(["build", "--target", triple, "-o"]).arg(&ours))?;

        let theirs = file.map(|file| libclc.join(file)).filter(|file| file.is_file());
        let libraries = [Some(ours.clone()), theirs];
        let (toolchain, mut best) =
            (Toolchain::probe(Clang::find()?, triple, None)?, [f64::MAX; 2]);
        for _ in 0..ROUNDS {
            for (library, best) in libraries.iter().flatten().zip(&mut best) {
                let mut link = toolchain.command();
                link.args([
                    "-O2",
                    "-c",
                    "-emit-llvm",
                    "-Xclang",
                    "-mlink-builtin-bitcode",
                    "-Xclang",
                ]);
                *best = best.min(seconds(link.arg(library).arg(&kernel).arg("-o").arg(&linked))?);
            }
        }

        let [ours, theirs] = [0, 1].map(|index| {
            let size = libraries[index].as_ref().and_then(|file| fs::metadata(file).ok());
            let size = size.map(|size| size.len() as f64 / 1e6);
            let cells = |size| [format!("{size:.1} MB"), format!("{:.0} ms", best[index] * 1e3)];
            size.map(cells).unwrap_or_default()
        });
        println!(
            "| {triple} | {building:.1} s | {} | {} | {} | {} |",
            ours[0], theirs[0], ours[1], theirs[1]
        );
    }
    let kibibytes = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss();
    println!("\nNo process took more than {} MiB.", kibibytes / 1024);

    println!("\n| calls in a kernel | `oxclc link` | for each call |\n|---|---|---|");
    for count in [1000, 3000, 10_000] {
        let names = ["exp", "log", "sin", "cbrt", "fabs", "tanh"].into_iter().cycle();
        let calls =
            names.zip(0..count).map(|(name, at)| format!("x[{at}] = {name}(x[{}]);\n", at + 1));
        fs::write(
            &kernel,
            format!("kernel void k(global float *x) {{\n{}}}", String::from_iter(calls)),
        )?;
        let mut link = Command::new(env!("CARGO_BIN_EXE_oxclc"));
        link.args(["link", "--target", "x86_64", "--cpu", "x86-64-v3", "-o"])
            .args([&linked, &kernel]);
        let time = seconds(&mut link)?;
        println!("| {count} | {time:.2} s | {:.2} ms |", time * 1e3 / f64::from(count));
    }
    Ok(())
}

/// The first call in a process, as a compiler makes it.
fn select() -> Outcome {
    let symbols = [
        "_Z13get_global_idj",
        "_Z7barrierj",
        "_Z3expf",
        "_Z3logf",
        "_Z3sinDv4_f",
        "_Z3powff",
        "_Z4sqrtf",
    ];
    let start = Instant::now();
    let selection =
        Machine::new("amdgcn-amd-amdhsa", "", 19)?.with_cpu("gfx90a", "")?.library_for(symbols);
    let time = start.elapsed().as_secs_f64() * 1e3;
    println!(
        "\n`library_for` gives the {} lines of IR for {} symbols in {time:.1} ms.",
        selection.ir.lines().count(),
        symbols.len()
    );
    Ok(())
}
