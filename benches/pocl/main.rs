//! Times plain scalar kernels and two Python packages on PoCL, as it is and under `oxclc exec`, and
//! on Intel's runtime. Run it with `make bench`.
//!
//! A runtime is chosen for a whole process, so this program runs itself and `packages.py`, turn by
//! turn in each way, and the best time of each counts. With the argument `measure` it times the
//! first device of any runtime, once.

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use oxclc::Scalar;
use oxclc::device::{Device, Supplier, Work};
use oxclc::harness::{Column, PRELUDE};

const BUILTINS: [&str; 8] = ["exp", "log", "sin", "pow", "tanh", "erf", "atan", "cbrt"];
/// Each with how many times fewer work-items it has.
const PROGRAMS: [(&str, usize); 3] = [("black_scholes", 1), ("n_body", 64), ("softmax_gelu", 1)];
/// The runtime below `target/peers`, and whether it runs under `oxclc exec`.
const WAYS: [(&str, bool); 3] =
    [("pocl-cpu", false), ("pocl-cpu", true), ("intel-opencl-rt", false)];
const ITEMS: usize = 384 << 10;
const TURNS: usize = 3;
const RUNS: usize = 12;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    if std::env::args().any(|argument| argument == "measure") {
        return measure();
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (peers, this) = (root.join("target/peers"), std::env::current_exe()?);
    let programs = [
        [this.as_os_str(), "measure".as_ref()].map(OsString::from),
        [peers.join("pyopencl/bin/python"), root.join("benches/pocl/packages.py")].map(Into::into),
    ];
    let mut times = Vec::<(String, [f64; 3])>::new();
    for (way, (runtime, overlaid)) in WAYS.into_iter().enumerate().cycle().take(TURNS * WAYS.len())
    {
        let runtime = peers.join(runtime);
        for program in &programs {
            let exec = [env!("CARGO_BIN_EXE_oxclc"), "exec", "--"].map(OsString::from);
            let words = [&exec[..if overlaid { 3 } else { 0 }], program].concat();
            // The time for which a second core takes part varies more than the kernels differ.
            let mut command = Command::new("taskset");
            command.args(["--cpu-list", "0"]).args(words).env("POCL_CPU_MAX_CU_COUNT", "1");
            command.env("OCL_ICD_VENDORS", runtime.join("etc/OpenCL/vendors"));
            command.envs((way == 2).then(|| ("LD_LIBRARY_PATH", runtime.join("lib"))));
            command.env("PYTHONPATH", peers.join("openmm")).env("PYOPENCL_NO_CACHE", "1");
            let output = command.env("POCL_KERNEL_CACHE", "0").output()?;
            if !output.status.success() {
                return Err(String::from_utf8_lossy(&output.stderr).into());
            }
            for (name, time) in
                String::from_utf8(output.stdout)?.lines().filter_map(|line| line.split_once('\t'))
            {
                let index =
                    times.iter().position(|(other, _)| other == name).unwrap_or(times.len());
                times.extend((index == times.len()).then(|| (name.into(), [f64::MAX; 3])));
                times[index].1[way] = times[index].1[way].min(time.parse()?);
            }
        }
    }

    println!(
        "# Speed on PoCL\n\nThis is the output of `make figures`; see [speed](../speed.md).\n"
    );
    println!("| kernel | stock | `oxclc exec` | times as fast as stock | as Intel's runtime |");
    println!("|---|---|---|---|---|");
    let mut logarithms = BTreeMap::<_, Vec<_>>::new();
    for (name, [stock, ours, intel]) in &times {
        let (unit, ratios) =
            (if name.contains("building") { "s" } else { "ns" }, [stock / ours, intel / ours]);
        println!(
            "| {name} | {stock:.2} {unit} | {ours:.2} {unit} | {:.2} | {:.2} |",
            ratios[0], ratios[1]
        );
        logarithms
            .entry(name.split_once('(').map(|(_, ty)| ty))
            .or_default()
            .push(ratios.map(f64::ln));
    }
    for (ty, logarithms) in logarithms.iter().filter_map(|(ty, list)| Some(((*ty)?, list))) {
        let mean = |at: usize| {
            (logarithms.iter().map(|pair| pair[at]).sum::<f64>() / logarithms.len() as f64).exp()
        };
        println!("| **geometric mean ({ty}** | | | **{:.2}** | **{:.2}** |", mean(0), mean(1));
    }
    Ok(())
}

/// Prints the device, and then each kernel's name and its nanoseconds for a work-item.
fn measure() -> Outcome {
    let device = Device::find_any("")?;
    println!("{device}");
    let mut source = PRELUDE.to_owned() + include_str!("programs.cl");
    let mut kernels = Vec::new();
    for scalar in
        [Scalar::Float, Scalar::Double].into_iter().filter(|&format| device.computes(format, true))
    {
        for name in BUILTINS {
            let (ty, builtin) = (scalar.name(), oxclc::find(name)?[0]);
            let arguments = ["x[i]", "y[i]"][..builtin.inputs.len()].join(", ");
            source += &format!(
                "kernel void {name}_{ty}(global const {ty} *x, global const {ty} *y, global {ty} *out) {{\n\
                 size_t i = get_global_id(0); out[i] = {name}({arguments}); }}\n"
            );
            let ranges = builtin.ordinary_ranges().collect();
            kernels.push((
                format!("{name}({ty})"),
                format!("{name}_{ty}"),
                scalar,
                ranges,
                Work::line(ITEMS, 1024),
            ));
        }
    }
    for (name, fewer) in PROGRAMS {
        kernels.push((
            name.into(),
            name.into(),
            Scalar::Float,
            vec![0.0..30.0],
            Work::line(ITEMS / fewer, 64),
        ));
    }

    let start = Instant::now();
    let program = device.build(&source, Supplier::Device)?;
    let (mut building, mut random) = (start.elapsed(), fastrand::Rng::with_seed(1));
    for (title, kernel, scalar, ranges, work) in kernels {
        let [x, y] = [0, ranges.len() - 1].map(|index| {
            let range = &ranges[index];
            Column::new(
                scalar,
                (0..ITEMS)
                    .map(|_| scalar.encode(range.start + random.f64() * (range.end - range.start))),
            )
        });
        let mut out = x.bytes.clone();
        // SAFETY: no kernel goes beyond the element of its last work-item.
        let mut run =
            || unsafe { program.run(&kernel, &[&x.bytes, &y.bytes], &mut [&mut out], work) };
        building += run()?;
        let best = (0..RUNS)
            .map(|_| run())
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .min()
            .unwrap_or_default();
        println!("{title}\t{}", best.as_secs_f64() * 1e9 / (work.groups[0] * work.size[0]) as f64);
    }
    println!("building those\t{}", building.as_secs_f64());
    Ok(())
}
