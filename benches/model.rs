//! Cycles on cores that are not at hand, as `llvm-mca` models them. Run it with `make bench-model`.
//!
//! A program calls each function once, with ordinary arguments, under qemu. The instructions that
//! it executed, less its branches, are what the model repeats. So a call itself costs nothing.

#![allow(dead_code, reason = "it shares modules with the benchmark `speed`")]

#[path = "speed/inputs.rs"]
mod inputs;
#[path = "speed/loops.rs"]
mod loops;
#[path = "speed/mkl.rs"]
mod mkl;
#[path = "speed/peers.rs"]
mod peers;
#[path = "speed/process.rs"]
mod process;
#[path = "speed/table.rs"]
mod table;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use oxclc::harness::PRELUDE;
use oxclc::{Builtin, Clang, Overload, Scalar, Toolchain, Type};
use peers::{Naming, SHARED};
use process::{output, succeed};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const ITERATIONS: u32 = 100;

struct Architecture {
    name: &'static str,
    cpu: Option<&'static str>,
    register_bytes: u32,
    cores: &'static [&'static str],
    /// Where the peers are below `target/peers`, and which of [`SHARED`] they are.
    peers: (&'static str, &'static [usize]),
    /// An instruction that no function has.
    marker: &'static str,
    branches: &'static [&'static str],
}

const ARCHITECTURES: [Architecture; 2] = [
    Architecture {
        name: "aarch64",
        cpu: None,
        register_bytes: 16,
        cores: &["neoverse-n1", "neoverse-v2"],
        peers: ("aarch64/sleef/usr/lib/aarch64-linux-gnu", &[1]),
        marker: "yield",
        branches: &["b\t", "b.", "bl\t", "blr", "br\t", "cb", "tbz", "tbnz", "ret"],
    },
    Architecture {
        name: "x86_64",
        cpu: Some("x86-64-v3"),
        register_bytes: 32,
        cores: &["skylake", "alderlake"],
        peers: ("lib", &[0, 1]),
        marker: "sfence",
        branches: &["j", "call", "ret", "endbr"],
    },
];

fn main() -> Outcome {
    let builtins =
        inputs::USUAL.split(' ').map(oxclc::find).collect::<Result<Vec<_>, _>>()?.concat();
    println!(
        "# Modelled speed\n\nThis is the output of `make bench-model`; see [speed](../speed.md)."
    );
    for architecture in ARCHITECTURES {
        for scalar in [Scalar::Float, Scalar::Double] {
            let ty = Type::new(scalar, architecture.register_bytes / scalar.bytes() as u32);
            architecture.compare(&builtins, ty)?;
        }
    }
    Ok(())
}

impl Architecture {
    fn compare(&self, builtins: &[&'static Builtin], ty: Type) -> Outcome {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/peers").join(self.peers.0);
        let peers = Vec::from_iter(self.peers.1.iter().map(|&index| SHARED[index]));
        let files = Vec::from_iter(peers.iter().map(|(_, file, _)| folder.join(file)));
        let exported = output(self.tool("nm")?.args(["-Dj", "--defined-only"]).args(&files))?;

        // For each builtin our function, and then those of the peers that have one.
        let callees = |builtin: &&Builtin| {
            let symbol =
                |&(.., naming): &(_, _, Naming)| naming(builtin.name, ty, builtin.inputs.len());
            let is_there = |symbol: &String| exported.lines().any(|line| line == symbol);
            let ours = format!("ours_{}", builtin.name);
            Vec::from_iter([ours].into_iter().chain(peers.iter().map(symbol).filter(is_there)))
        };
        let callees = Vec::from_iter(builtins.iter().map(callees));
        let executed = self.executed(&self.program(builtins, &callees, ty), &files)?;
        let cycles = self.cores.iter().map(|core| self.cycles(&executed, core));
        let mut cycles = cycles.collect::<Outcome<Vec<_>>>()?;

        let row = |(builtin, callees): (&&'static Builtin, &Vec<_>)| {
            let figures = cycles.iter_mut().flat_map(|cycles| {
                let mut own = cycles.drain(..callees.len());
                let (ours, theirs) = (own.next(), own.reduce(f64::min));
                [theirs.zip(ours).map(|(theirs, ours)| theirs / ours), ours]
            });
            (builtin.name, figures.collect())
        };
        let rows = Vec::from_iter(builtins.iter().zip(&callees).map(row));
        let titles = Vec::from_iter(self.cores.iter().flat_map(|&core| [core, "our cycles"]));
        let names = Vec::from_iter(peers.iter().map(|&(name, ..)| name)).join(" or ");
        let heading = format!("{ty} on {}: speed in the model, where {names} is 1", self.name);
        table::print(&heading, &titles, &rows);
        Ok(())
    }

    fn triple(&self) -> String {
        format!("{}-linux-gnu", self.name)
    }

    fn tool(&self, name: &str) -> Outcome<Command> {
        Ok(Command::new(format!("llvm-{name}-{}", Clang::find()?.version())))
    }

    /// Each call stands between markers.
    fn program(&self, builtins: &[&'static Builtin], callees: &[Vec<String>], ty: Type) -> String {
        let marker = format!("__asm__ volatile(\"{}\" ::: \"memory\");\n", self.marker);
        let (mut declarations, mut calls) = (PRELUDE.to_owned(), marker.clone());
        for (builtin, callees) in builtins.iter().zip(callees) {
            let (name, columns) = (builtin.name, inputs::ordinary(builtin, ty.scalar, 0));
            let join = |each: &dyn Fn(usize) -> String| {
                Vec::from_iter((0..columns.len()).map(each)).join(", ")
            };
            for (at, column) in columns.iter().enumerate() {
                let lanes = (0..ty.lanes as usize)
                    .map(|lane| ty.scalar.decode(column.get(lane)).to_string());
                let lanes = Vec::from_iter(lanes).join(", ");
                declarations += &format!("volatile {ty} {name}_{at} = ({ty})({lanes});\n");
            }
            let parameters = join(&|at| format!("{ty} x{at}"));
            for callee in callees {
                declarations +=
                    &format!("__attribute__((noinline)) {ty} {callee}({parameters});\n");
                calls += &format!(
                    "result = {callee}({});\n{marker}",
                    join(&|at| format!("{name}_{at}"))
                );
            }
            let arguments = join(&|at| format!("x{at}"));
            declarations +=
                &format!("{ty} {}({parameters}) {{ return {name}({arguments}); }}\n", callees[0]);
        }
        format!(
            "{declarations}volatile {ty} result;\nint run(void) __asm__(\"main\");\nint run(void) {{\n{calls}return 0; }}\n"
        )
    }

    /// The assembly of each call, as a region of `llvm-mca`.
    fn executed(&self, source: &str, libraries: &[std::path::PathBuf]) -> Outcome<String> {
        let folder = tempfile::tempdir()?;
        let [kernel, object, program, log, bytes] =
            ["k.cl", "k.o", "k", "log", "bytes"].map(|name| folder.path().join(name));
        fs::write(&kernel, source)?;
        let options = ["-cl-std=CL2.0", "-fPIC", "-fomit-frame-pointer"].map(Into::into);
        let toolchain = Toolchain::probe(Clang::find()?, &self.triple(), self.cpu)?;
        toolchain.link(&kernel, &Overload::all(), &options, &object)?;
        let mut gcc = Command::new(format!("{}-gcc", self.triple()));
        gcc.args(["-Wl,-z,now,--allow-shlib-undefined", "-o"]).args([&program, &object]);
        succeed(gcc.args(libraries))?;

        let mut qemu = Command::new(format!("qemu-{}", self.name));
        qemu.args(["-cpu", "max", "-d", "in_asm,exec,nochain", "-D"]).args([&log, &program]);
        qemu.env("QEMU_LD_PREFIX", Path::new("/usr").join(self.triple()));
        succeed(qemu.env("LD_LIBRARY_PATH", libraries[0].parent().ok_or("no folder")?))?;
        fs::write(&bytes, traced(&fs::read_to_string(log)?).ok_or("qemu's log has another form")?)?;

        let mut disassemble = self.tool("mc")?;
        // The C library has atomics that the baseline lacks.
        disassemble.args((self.name == "aarch64").then_some("--mattr=+lse"));
        let code = output(disassemble.args(["--disassemble", "--triple", self.name]).arg(bytes))?;
        let is_plain = |line: &&str| !self.branches.iter().any(|start| line.starts_with(start));
        let lines = Vec::from_iter(code.lines().map(str::trim).filter(is_plain));
        let parts = Vec::from_iter(lines.split(|&line| line == self.marker));
        let region =
            |lines: &&[&str]| format!("# LLVM-MCA-BEGIN\n{}\n# LLVM-MCA-END\n", lines.join("\n"));
        Ok(parts[1..parts.len() - 1].iter().map(region).collect())
    }

    fn cycles(&self, regions: &str, core: &str) -> Outcome<Vec<f64>> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, regions)?;
        let mut mca = self.tool("mca")?;
        mca.args(["--mtriple", self.name, "--mcpu", core, "--all-views=0", "--summary-view"]);
        let report = output(mca.arg(format!("--iterations={ITERATIONS}")).arg(file.path()))?;
        let totals = report.lines().filter_map(|line| line.strip_prefix("Total Cycles:"));
        totals.map(|total| Ok(total.trim().parse::<f64>()? / f64::from(ITERATIONS))).collect()
    }
}

/// The bytes that ran. The log lists a block when it is translated, and names it whenever it runs.
fn traced(log: &str) -> Option<String> {
    let hexadecimal = |digits: &str| u64::from_str_radix(digits, 16).ok();
    let (mut blocks, mut block, mut bytes) = (HashMap::new(), String::new(), String::new());
    for line in log.lines() {
        if let Some((_, rest)) = line.strip_prefix("0x").and_then(|line| line.split_once(':')) {
            // x86-64 has bytes there, and AArch64 a word.
            let digits = rest.split_whitespace().next()?.len();
            let is_code = |word: &&str| word.len() == digits && hexadecimal(word).is_some();
            for word in rest.split_whitespace().take_while(is_code) {
                let own = &hexadecimal(word)?.to_le_bytes()[..word.len() / 2];
                block.extend(own.iter().map(|byte| format!("{byte:#x} ")));
            }
        } else if line.starts_with("Trace") {
            let address = hexadecimal(line.split('/').nth(1)?)?;
            if !block.is_empty() {
                blocks.insert(address, std::mem::take(&mut block) + "\n");
            }
            bytes += blocks.get(&address)?;
        }
    }
    Some(bytes)
}
