//! A small GPU kit, run against the stand-in for CUDA's driver. PoCL stands in for NVIDIA's OpenCL.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::gpu::cuda::Driver;
use crate::support::{oxclc, peer, quietly, run, text};

struct Kit(TempDir);

impl Kit {
    /// It has moved since it was made.
    fn new(builtins: &[&str]) -> Option<Self> {
        let libdevice = peer("cuda-nvcc-tools")?.join("nvvm/libdevice/libdevice.10.bc");
        let folder = tempfile::tempdir().unwrap();
        let [made, moved] = ["made", "the kit"].map(|name| folder.path().join(name));
        let mut make = oxclc(["gpu-kit", "make", "--libdevice"]);
        quietly(make.arg(libdevice).arg("-o").arg(&made).args(builtins));
        fs::rename(made, moved).unwrap();
        // PoCL needs a linker, and the script one tool. There is no clang.
        for tool in ["dirname", "ld"] {
            symlink(format!("/usr/bin/{tool}"), folder.path().join(tool)).unwrap();
        }
        Some(Self(folder))
    }

    /// Whether its script succeeds, and the report.
    fn run(&self, options: &[&str], faults: &[&str]) -> (bool, String) {
        let (driver, script) = (Driver::new(), Command::new(self.0.path().join("the kit/run.sh")));
        let mut script = driver.serve(script, faults);
        script.args(options).arg("--samples=100").current_dir(&self.0).env("PATH", self.0.path());
        let output = run(&mut script);
        assert_eq!(text(&output.stderr), "");
        let report = fs::read_to_string(self.0.path().join("oxclc-report.md")).unwrap();
        (output.status.success(), report)
    }
}

fn assert_has(report: &str, parts: &[&str]) {
    for part in parts {
        assert!(report.contains(part), "no `{part}` in:\n{report}");
    }
}

#[test]
fn every_stage_passes_on_the_gpu_that_has_room() {
    let Some(kit) = Kit::new(&["exp2", "get_local_id"]) else { return };
    let (passed, report) = kit.run(&["--opencl=pocl"], &["FULL"]);
    assert!(passed, "{report}");
    let stages = ["routines", "source path", "layer", "spec tier", "exact tier", "precise tier"];
    stages.iter().for_each(|stage| assert_has(&report, &[&format!("- {stage}: 1 passed")]));
    assert_has(&report, &["time beside libdevice: 5 passed", "(CUDA:1), with CUDA 11.0"]);
    assert_has(&report, &["CUDA_ERROR_OUT_OF_MEMORY", "as OpenCL C on", "The device's own"]);

    // A call takes the simulation tens of nanoseconds, so a chain that was optimized away shows.
    let races = report.split("Picoseconds").skip(1);
    let rows =
        Vec::from_iter(races.filter_map(|race| race.lines().find(|row| row.contains("exp2"))));
    assert_eq!(rows.len(), 5);
    for cell in rows.iter().flat_map(|row| row.split('|').skip(2).take(2)) {
        assert!(cell.trim().parse::<f64>().unwrap() > 5e3, "{rows:?}");
    }
}

#[test]
fn it_goes_on_past_every_kind_of_failure_and_ends_in_time() {
    let Some(kit) = Kit::new(&["rsqrt", "get_local_id"]) else { return };
    let faults = ["CRASH=chain__nv_rsqrtf", "REFUSE=chain__nv_rsqrt(", "EXCLUSIVE"];
    let (passed, report) = kit.run(&[], &[&faults[..], &["MISCOMPILE=.entry run("]].concat());
    assert!(!passed);
    assert_has(&report, &["libdevice: 5 failed", "SIGABRT", "ptxas fatal", "run 1 at a time"]);
    assert_has(&report, &["routines: 1 passed", "layer: 1 skipped", "precise tier: 1 failed"]);
    assert_has(&report, &["BREACH", "Some tasks have failed."]);

    let start = Instant::now();
    let (passed, report) = kit.run(&["--seconds=10"], &["HANG=.entry"]);
    assert!(!passed && start.elapsed() < Duration::from_secs(13), "{:?}", start.elapsed());
    assert_has(&report, &["## time beside libdevice: not run", "exact tier: 1 out of time"]);

    let (passed, report) = kit.run(&[], &["NO_INIT"]);
    assert!(!passed);
    assert_has(&report, &["cuInit fails with", "precise tier: 1 not run"]);
}
