//! What CUDA's driver gets, and what becomes of its errors. The driver is the stand-in in
//! `tests/cuda/`.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use oxclc::device::Estimates;
use ptx::{Argument, Launch, Module};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::gpu::NVIDIA;
use crate::support::{clangs, oxclc, peer, quietly, run, text, toolchain};

/// A folder with the stand-in, under the driver's name.
pub struct Driver(TempDir);

impl Driver {
    pub fn new() -> Self {
        let library = env::current_exe().unwrap().with_file_name("libcuda_stand_in.so");
        assert!(library.exists(), "cargo has not built {}", library.display());
        let folder = tempfile::tempdir().unwrap();
        symlink(library, folder.path().join("libcuda.so")).unwrap();
        Self(folder)
    }

    /// Makes `command` load it, and it play `faults` such as `FULL` or `REFUSE=text`.
    pub fn serve(&self, mut command: Command, faults: &[&str]) -> Command {
        for fault in faults {
            let (name, value) = fault.split_once('=').unwrap_or((fault, ""));
            command.env(format!("STAND_IN_{name}"), value);
        }
        command.env("LD_LIBRARY_PATH", self.0.path());
        command
    }
}

/// The standard error of a command that must fail.
fn complaint(command: &mut Command) -> String {
    let output = run(command);
    assert_eq!(output.status.code(), Some(1), "{command:?}: {}", text(&output.stdout));
    text(&output.stderr)
}

fn eval(device: &str) -> Command {
    oxclc(["eval", "exp(1.0f)", "--device", device])
}

const E: &str = "0x1.5bf0a8p+1f";

#[test]
fn a_driver_that_does_not_start_says_why_and_stops_no_other() {
    let (driver, why) = (Driver::new(), "cuInit fails with CUDA_ERROR_SYSTEM_DRIVER_MISMATCH");
    let serve = |command| driver.serve(command, &["NO_INIT"]);
    assert!(complaint(&mut serve(eval("cuda"))).contains(why));
    let alone = complaint(serve(eval("")).env("OCL_ICD_VENDORS", driver.0.path()));
    assert!(alone.contains(why) && !alone.contains("PoCL"), "{alone}");
    assert!(quietly(&mut serve(eval("pocl"))).contains(E));
    let doctor = quietly(&mut serve(oxclc(["doctor"])));
    assert!(doctor.contains(why) && doctor.contains("Portable Computing Language"), "{doctor}");
}

#[test]
fn a_full_gpu_says_so_and_stops_no_other_device() {
    let driver = Driver::new();
    let serve = |device| driver.serve(eval(device), &["FULL"]);
    let full = complaint(&mut serve("cuda"));
    assert!(full.contains("(CUDA:0) fails with CUDA_ERROR_OUT_OF_MEMORY"), "{full}");
    for device in ["cuda:1", "pocl"] {
        assert!(quietly(&mut serve(device)).contains(E));
    }
}

#[test]
fn a_program_that_the_jit_refuses_fails_with_the_log() {
    let verify = oxclc(["verify", "--device=cuda", "--samples=100", "fabs"]);
    let said = complaint(&mut Driver::new().serve(verify, &["REFUSE=.entry"]));
    for part in ["CUDA_ERROR_INVALID_PTX", "ptxas fatal : the stand-in", "failed to build fabs"] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn the_programs_of_each_tier_have_names_of_their_own() {
    let folder = tempfile::tempdir().unwrap();
    for tier in ["spec", "precise", "exact"] {
        quietly(oxclc(["verify", "exp2", "--accuracy", tier, "--prepare"]).arg(folder.path()));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

/// Links `source` in `folder`, and gives the PTX.
fn link(
    folder: &Path,
    (clang, triple): (u32, &str),
    options: &[&str],
    source: &str,
) -> oxclc::Result<String> {
    let [kernel, linked] = ["k.cl", "k.ptx"].map(|name| folder.join(name));
    fs::write(&kernel, source).unwrap();
    let options = Vec::from_iter(options.iter().map(Into::into));
    let toolchain = toolchain(clang, triple, Some("sm_75"));
    assert_eq!(toolchain.link(&kernel, &oxclc::Overload::all(), &options, &linked)?, "");
    Ok(fs::read_to_string(linked).unwrap())
}

/// It has static and dynamic local memory, and constant memory of the program's and of the host's.
const POINTERS: &str = r#"
constant int odd[] = {1000, 2000, 3000, 4000};
constant char name[] = "addrspace(4) %1";
kernel void k(global int *out, local int *restrict a, constant int *given, local int4 *b, int last) {
  local int own[4];
  size_t i = get_local_id(0);
  constant int *table = i % 2 ? odd : given;
  a[i] = table[i], b[i] = vload4(0, given), own[i] = 100 * name[10 + i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = a[last - i] + b[last - i].w + own[last - i];
}"#;

#[test]
fn a_kernel_is_one_entry_with_offsets_for_local_and_global_memory_for_constant() {
    let options = ["-O2", "-O0", "-g", "-fno-discard-value-names"];
    let builds = clangs().into_iter().flat_map(|clang| options.map(|option| (clang, option)));
    Vec::from_iter(builds).par_iter().for_each(|&(clang, option)| {
        let folder = tempfile::tempdir().unwrap();
        let ptx = link(folder.path(), (clang, NVIDIA), &[option], POINTERS).unwrap();
        assert!(!ptx.contains(".ptr .shared") && !ptx.contains(".const"), "{ptx}");
        assert!(option != "-O2" || !ptx.contains(".func"), "{ptx}");
        if let Some(tools) = peer("cuda-nvcc-tools") {
            let mut ptxas = Command::new(tools.join("bin/ptxas"));
            quietly(ptxas.args(["-arch=sm_90", "k.ptx"]).current_dir(&folder));
        }
        // The simulation reads no debugging information.
        if option == "-g" {
            return;
        }

        let words = |values: [i32; 4]| values.map(i32::to_le_bytes).concat();
        let (given, mut out) = (words([1, 2, 3, 4]), words([0; 4]));
        let ([a, b], last) = ([0_u64, 16].map(u64::to_le_bytes), 3_i32.to_le_bytes());
        let arguments = &mut [
            Argument::Output(&mut out),
            Argument::Value(&a),
            Argument::Input(&given),
            Argument::Value(&b),
            Argument::Value(&last),
        ];
        let module = Module::new(&ptx, Estimates::Nearest).unwrap();
        module.run("k", arguments, Launch::new([1; 3], [4, 1, 1])).unwrap();
        let sums = [(4000, b'%'), (3, b' '), (2000, b')'), (1, b'4')];
        assert_eq!(
            out,
            words(sums.map(|(a, own)| a + 4 + 100 * i32::from(own))),
            "{clang} {option}"
        );
    });
}

#[test]
fn nvidias_opencl_keeps_its_pointers_and_other_kernels_their_constant_memory() {
    let folder = tempfile::tempdir().unwrap();
    let ptx = link(folder.path(), (22, "nvptx64--nvidiacl"), &[], POINTERS).unwrap();
    assert!(ptx.contains(".ptr .shared") && ptx.contains(".ptr .const"), "{ptx}");
    assert!(!ptx.contains(".func"), "{ptx}");

    let source = "constant int t[] = {3, 1, 4}; kernel void k(global int *p) { *p = t[*p]; }";
    assert!(link(folder.path(), (22, NVIDIA), &[], source).unwrap().contains("ld.const"));
}

#[test]
fn pointers_that_cuda_cannot_pass_on_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let link = |clang, source: &str| link(folder.path(), (clang, NVIDIA), &[], source);
    let entry = "kernel void k(global int *p, constant int *c) { *p = first(c); }";
    let refusal = link(22, &format!("int first(constant int *c); {entry}")).unwrap_err();
    assert!(refusal.to_string().contains("another unit"), "{refusal}");
    let hidden = link(22, &format!("int first(constant int *c) {{ return *c; }} {entry}")).unwrap();
    assert!(!hidden.contains("first"), "{hidden}");

    let nested = "kernel void inner(local int *p) { *p += 1; }
        kernel void outer(global int *p) { local int x; x = *p; inner(&x); *p = x; }";
    let refusal = link(15, nested).unwrap_err();
    assert!(refusal.to_string().contains("cannot call a kernel"), "{refusal}");
    let (module, mut x) =
        (Module::new(&link(22, nested).unwrap(), Estimates::Nearest), [7, 0, 0, 0]);
    let launch = Launch::new([1; 3], [1; 3]);
    module.unwrap().run("outer", &mut [Argument::Output(&mut x)], launch).unwrap();
    assert_eq!(x, [8, 0, 0, 0]);
}
