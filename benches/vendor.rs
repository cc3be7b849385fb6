//! The size of each function beside NVIDIA's libdevice and AMD's OCML. Run it with `make bench`.
//!
//! Each kernel makes one call. Its instructions are all that it has, those for rare inputs too, but
//! for the padding. The executed ones are those of PTX, counted on the simulation.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use oxclc::device::{Program, Simulator, Supplier, Work};
use oxclc::verify::timing::{self, BUILTINS};
use oxclc::{Api, Clang, Entry, Tier, Toolchain};

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;

const SIMULATED_ITEMS: usize = 1024;

/// Each vendor's names, triple, GPU, and files below `target/peers`.
const VENDORS: [(Api, &str, &str, &[&str]); 2] = [
    (
        Api::Libdevice,
        "nvptx64-nvidia-cuda",
        "sm_90",
        &["cuda-nvcc-tools/nvvm/libdevice/libdevice.10.bc"],
    ),
    (
        Api::Ocml,
        "amdgcn-amd-amdhsa",
        "gfx90a",
        &[
            "rocm-device-libs/lib/amdgcn/bitcode/ocml.bc",
            "rocm-device-libs/lib/amdgcn/bitcode/oclc_daz_opt_off.bc",
            "rocm-device-libs/lib/amdgcn/bitcode/oclc_finite_only_off.bc",
            "rocm-device-libs/lib/amdgcn/bitcode/oclc_unsafe_math_off.bc",
            "rocm-device-libs/lib/amdgcn/bitcode/oclc_correctly_rounded_sqrt_on.bc",
            "rocm-device-libs/lib/amdgcn/bitcode/oclc_isa_version_90a.bc",
        ],
    ),
];

fn peer(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("target/peers").join(file)
}

/// Both of its streams.
fn output(command: &mut Command) -> Outcome<String> {
    let output = command.output()?;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    if output.status.success() { Ok(text) } else { Err(text.into()) }
}

/// For each kernel, a figure of each kind.
type Figures = Vec<Vec<f64>>;

fn main() -> Outcome {
    println!(
        "# Beside libdevice and OCML\n\nThis is the output of `make figures`; see [CUDA and HIP](../cuda-hip.md)."
    );
    for (api, triple, cpu, files) in VENDORS {
        let files = Vec::from_iter(files.iter().map(|file| peer(file)));
        if !files[0].exists() {
            eprintln!("{api} is left out: there is no {}", files[0].display());
            continue;
        }
        let toolchain = Toolchain::probe(Clang::find()?, triple, Some(cpu))?.with_api(api)?;
        for (element, tiers) in timing::FORMS {
            let entry = |name| timing::entry(api, name, element);
            let entries = BUILTINS.split(' ').map(entry).collect::<Result<Vec<_>, _>>()?;
            let overloads = Vec::from_iter(entries.iter().map(|entry| entry.overload));
            let theirs = measure(&toolchain, &entries, &files)?;
            for &tier in tiers {
                let folder = tempfile::tempdir()?;
                let library = [folder.path().join("oxclc.bc")];
                toolchain.clone().with_tier(tier).build(&overloads, &library[0])?;
                println!("\n## oxclc / {api}, on {cpu}: {}, {}\n", element.name(), tier.name());
                print_table(&measure(&toolchain, &entries, &library)?, &theirs, tier);
            }
        }
    }
    Ok(())
}

fn print_table(ours: &Figures, theirs: &Figures, tier: Tier) {
    let kinds = &["instructions", "registers", "executed"][..ours[0].len()];
    let row = |title: &str, cell: &dyn Fn(usize) -> String| {
        println!("| {title} | {} |", Vec::from_iter((0..kinds.len()).map(cell)).join(" | "));
    };
    row("builtin", &|at| kinds[at].into());
    row("---", &|_| "---".into());
    for ((name, ours), theirs) in BUILTINS.split(' ').zip(ours).zip(theirs) {
        row(name, &|at| format!("{:.0} / {:.0}", ours[at], theirs[at]));
    }
    let mean = |at: usize, counts: &dyn Fn(&str) -> bool| {
        let rows =
            BUILTINS.split(' ').zip(ours.iter().zip(theirs)).filter(|(name, _)| counts(name));
        let logs = Vec::from_iter(rows.map(|(_, (ours, theirs))| (ours[at] / theirs[at]).ln()));
        format!("{:.2}", (logs.iter().sum::<f64>() / logs.len() as f64).exp())
    };
    row("**mean ratio**", &|at| mean(at, &|_| true));
    if tier == Tier::Exact {
        let is_unary =
            |name: &str| oxclc::of_tier(tier).any(|one| one.name == name && one.inputs.len() == 1);
        row("**those of the tier with one argument**", &|at| mean(at, &is_unary));
    }
}

fn kernel_name(entry: &Entry) -> String {
    format!("k{}", entry.symbol)
}

/// It is not declared as OpenCL's `kernel`, whose body stock clang 22 leaves behind a call on NVIDIA.
fn kernel(entry: &Entry, amd: bool) -> String {
    let (overload, symbol) = (entry.overload, &entry.symbol);
    let (ty, count) = (overload.result().to_string(), overload.inputs().len());
    let (kind, index) = match amd {
        true => ("kernel", "__builtin_amdgcn_workitem_id_x()"),
        false => (
            "__attribute__((nvptx_kernel))",
            "__nvvm_read_ptx_sreg_ctaid_x() * 256 + __nvvm_read_ptx_sreg_tid_x()",
        ),
    };
    format!(
        "{ty} {symbol}({});\n{kind} void {}(global {ty} *x, global {ty} *y, global {ty} *out) {{\n\
         uint i = {index}; out[i] = {symbol}({}); }}\n",
        vec![ty.as_str(); count].join(", "),
        kernel_name(entry),
        ["x[i]", "y[i]"][..count].join(", ")
    )
}

/// The instructions and registers; for NVIDIA also the executed instructions.
fn measure(toolchain: &Toolchain, entries: &[&Entry], libraries: &[PathBuf]) -> Outcome<Figures> {
    let (folder, amd) = (tempfile::tempdir()?, toolchain.machine().api() == Api::Ocml);
    let [source, code, cubin] = ["k.cl", "k.s", "k.cubin"].map(|name| folder.path().join(name));
    fs::write(&source, String::from_iter(entries.iter().map(|entry| kernel(entry, amd))))?;
    let mut clang = toolchain.command();
    for library in libraries {
        clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(library);
    }
    clang.args(["-mllvm", "-amdgpu-internalize-symbols"].iter().filter(|_| amd));
    output(clang.args(["-O3", "-w", "-S", "-o"]).args([&code, &source]))?;
    let text = fs::read_to_string(&code)?;
    if amd {
        return entries.iter().map(|entry| size_of_gcn(&text, &kernel_name(entry))).collect();
    }

    let mut ptxas = Command::new(peer("cuda-nvcc-tools/bin/ptxas"));
    let log = output(ptxas.args(["-v", "-arch=sm_90", "-o"]).args([&cubin, &code]))?;
    let mut readelf = Command::new(format!("llvm-readelf-{}", toolchain.machine().llvm()));
    let (sections, cubin) = (output(readelf.arg("-SW").arg(&cubin))?, fs::read(&cubin)?);
    let simulator = Simulator::default();
    let simulated = simulator.device().build("", Supplier::Linked(text.as_bytes()))?;
    let figures = |entry: &&Entry| {
        let name = kernel_name(entry);
        let registers = word_after(after(&log, &format!("entry function '{name}'"))?, "Used ")?;
        let mut figures = vec![size_of_sass(&cubin, &sections, &name)?, registers.parse()?];
        run(&simulated, entry)?;
        figures.push(simulator.take_log().instructions as f64 / SIMULATED_ITEMS as f64);
        Ok(figures)
    };
    entries.iter().map(figures).collect()
}

fn after<'a>(text: &'a str, key: &str) -> Outcome<&'a str> {
    Ok(text.split_once(key).ok_or_else(|| format!("no `{key}` in a tool's output"))?.1)
}

fn word_after<'a>(text: &'a str, key: &str) -> Outcome<&'a str> {
    Ok(after(text, key)?.split_whitespace().next().ok_or(key)?)
}

/// The instructions of a kernel and of the functions that it calls, and its vector registers.
fn size_of_gcn(text: &str, kernel: &str) -> Outcome<Vec<f64>> {
    let (mut pending, mut sizes) = (BTreeSet::from([kernel]), BTreeMap::new());
    while let Some(name) = pending.pop_first() {
        let lines = after(text, &format!("\n{name}:"))?.lines();
        let lines = lines.take_while(|line| !line.starts_with(".Lfunc_end"));
        let code = lines.filter_map(|line| line.strip_prefix('\t'));
        let code = Vec::from_iter(code.filter(|line| line.starts_with(char::is_alphabetic)));
        sizes.insert(name, code.len());
        let symbols =
            code.iter().filter_map(|line| line.split_once("@rel32")?.0.rsplit(' ').next());
        let is_function = |symbol: &&str| text.contains(&format!("\t{symbol},@function"));
        pending.extend(symbols.filter(is_function).filter(|symbol| !sizes.contains_key(symbol)));
    }
    let registers = word_after(after(text, &format!(" {kernel}.kd\n"))?, ".vgpr_count:")?;
    Ok(vec![sizes.values().sum::<usize>() as f64, registers.parse()?])
}

/// The instructions in a kernel's section, which has its callees too, less the `NOP`s at its end.
fn size_of_sass(cubin: &[u8], sections: &str, kernel: &str) -> Outcome<f64> {
    const NOP: [u8; 2] = [0x18, 0x79];
    let fields = after(sections, &format!(" .text.{kernel} "))?.split_whitespace();
    let numbers = fields.skip(2).take(2).map(|field| usize::from_str_radix(field, 16));
    let [offset, size] = numbers.collect::<Result<Vec<_>, _>>()?[..] else {
        return Err("a section has no offset and size".into());
    };
    let instructions = cubin[offset..offset + size].chunks(16).rev();
    Ok(instructions.skip_while(|instruction| instruction.starts_with(&NOP)).count() as f64)
}

/// Runs a kernel on ordinary inputs.
fn run(program: &Program, entry: &Entry) -> Outcome {
    let [x, y] = timing::operands(&entry.overload, SIMULATED_ITEMS).map(|column| column.bytes);
    let (mut out, work) = (x.clone(), Work::line(SIMULATED_ITEMS, 256));
    // SAFETY: a simulation checks every access.
    unsafe { program.run(&kernel_name(entry), &[&x, &y], &mut [&mut out], work) }?;
    Ok(())
}
