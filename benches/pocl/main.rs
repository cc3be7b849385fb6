//! Times plain scalar kernels on PoCL, as it is and under `oxclc exec`. Run it with `make bench`.
//!
//! A runtime is chosen for a whole process, so this program runs itself, turn by turn in both
//! ways, and the best time of each counts. It takes conda-forge's PoCL if that has been unpacked.
//! With the argument `measure` it times the first device of any runtime, once.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use oxclc::Scalar;
use oxclc::device::{Device, Supplier, Work};
use oxclc::harness::{Column, PRELUDE};

const BUILTINS: [&str; 8] = ["exp", "log", "sin", "pow", "tanh", "erf", "atan", "cbrt"];
/// Each with how many times fewer work-items it has.
const PROGRAMS: [(&str, usize); 3] = [("black_scholes", 1), ("n_body", 64), ("softmax_gelu", 1)];
const BUILDING: &str = "building and first runs";
const ITEMS: usize = 384 << 10;
const TURNS: usize = 3;
const RUNS: usize = 12;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    if std::env::args().any(|argument| argument == "measure") {
        return measure();
    }
    let icds = [concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers/pocl-cpu/etc"), "/etc"];
    let icd = icds
        .map(|folder| Path::new(folder).join("OpenCL/vendors/pocl.icd"))
        .into_iter()
        .find(|icd| icd.exists());
    let icd = icd.ok_or("PoCL is not installed: run `make bench`")?;
    let (mut times, mut device) = (Vec::<(String, [f64; 2])>::new(), String::new());
    for overlaid in [false, true].repeat(TURNS) {
        let this = std::env::current_exe()?;
        let mut command = Command::new(if overlaid {
            env!("CARGO_BIN_EXE_oxclc").as_ref()
        } else {
            this.as_path()
        });
        command
            .args(["exec".as_ref(), this.as_os_str()].iter().filter(|_| overlaid))
            .arg("measure");
        command.env("OCL_ICD_VENDORS", &icd).env("POCL_KERNEL_CACHE", "0");
        let output = command.output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        let text = String::from_utf8(output.stdout)?;
        device = text.lines().next().unwrap_or_default().into();
        for (index, (name, time)) in
            text.lines().filter_map(|line| line.split_once('\t')).enumerate()
        {
            times.extend((index == times.len()).then(|| (name.into(), [f64::MAX; 2])));
            let best = &mut times[index].1[usize::from(overlaid)];
            *best = best.min(time.parse()?);
        }
    }

    println!("\n{device}\n\n| kernel | stock | `oxclc exec` | ratio |\n|---|---|---|---|");
    let mut logarithms = BTreeMap::<_, Vec<_>>::new();
    for (name, [stock, ours]) in &times {
        let unit = if name == BUILDING { "s" } else { "ns" };
        println!("| {name} | {stock:.2} {unit} | {ours:.2} {unit} | {:.2} |", stock / ours);
        logarithms
            .entry(name.split_once('(').map(|(_, ty)| ty))
            .or_default()
            .push((stock / ours).ln());
    }
    for (ty, logarithms) in logarithms.iter().filter_map(|(ty, list)| Some(((*ty)?, list))) {
        let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
        println!("| **geometric mean ({ty}** | | | **{mean:.2}** |");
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
    println!("{BUILDING}\t{}", building.as_secs_f64());
    Ok(())
}
