//! The instructions that the header executes after NVRTC, beside those of our libdevice after clang.
//! They are counted on the simulation of PTX, in chains of calls.

use std::fs;

use oxclc::device::{Simulator, Supplier, Work};
use oxclc::standalone::Nvrtc;
use oxclc::verify::timing::{self, BUILTINS, CHAIN, Library, ROWS};
use oxclc::{Api, Entry, Language, Scalar, Standalone, Tier};

use crate::{Outcome, table};

const THREADS: usize = 64;
/// For the older one, NVRTC moves each constant into a register, which `ptxas` need not do.
const GPUS: [&str; 2] = ["compute_100", "compute_75"];

pub fn run() -> Outcome {
    let (simulator, folder) = (Simulator::default(), tempfile::tempdir()?);
    for element in [Scalar::Float, Scalar::Double] {
        let entry = |name| timing::entry(Api::Libdevice, name, element);
        let entries = BUILTINS.split(' ').map(entry).collect::<Result<Vec<_>, _>>()?;
        let linked = folder.path().join("chains.ptx");
        timing::link(&entries, Library::Ours(Tier::Precise), &linked)?;
        let header = Standalone::new(Language::Cuda);
        let header = header.print(&Vec::from_iter(entries.iter().map(|one| one.overload)), &[]);
        let source = header + &String::from_iter(entries.iter().map(chain));
        let load = |ptx: Vec<u8>| simulator.device().build("", Supplier::Linked(&ptx));
        let (mut programs, mut rows) = (vec![load(fs::read(&linked)?)?], Vec::new());
        for gpu in GPUS {
            let nvrtc =
                Nvrtc::new(Tier::Precise, simulator.device(), vec![format!("-arch={gpu}")])?;
            programs.push(load(nvrtc.compile(&source)?.into())?);
        }
        for entry in entries {
            let ([x, y], mut counts) = (timing::operands(&entry.overload, ROWS), Vec::new());
            for program in &programs {
                let (kernel, mut out) = (format!("chain{}", entry.symbol), x.bytes.clone());
                let (inputs, work) =
                    ([&[0; 8], &x.bytes[..], &y.bytes], Work::line(THREADS, THREADS));
                // SAFETY: a simulation checks every access.
                unsafe { program.run(&kernel, &inputs, &mut [&mut out], work) }?;
                counts.push(
                    simulator.take_log().instructions as f64 / (THREADS as f64 * f64::from(CHAIN)),
                );
            }
            rows.push((
                entry.overload.builtin.name,
                [counts[0], counts[1] / counts[0], counts[2] / counts[0]].map(Some).into(),
            ));
        }
        let heading = format!(
            "CUDA, in {}: the header's simulated instructions over libdevice's",
            element.name()
        );
        table::print(&heading, &["libdevice", GPUS[0], GPUS[1]], &rows);
    }
    Ok(())
}

/// The kernel that [`timing::link`] writes in OpenCL C.
fn chain(Entry { symbol, overload, .. }: &&Entry) -> String {
    let (ty, function) = (overload.element().name(), Standalone::symbol(overload));
    let bits = if overload.element() == Scalar::Float { "int" } else { "long long" };
    let (name, arguments) =
        (bits.replace(' ', ""), ["a", "b"][..overload.inputs().len()].join(", "));
    let mixed =
        |x| format!("__{name}_as_{ty}(__{ty}_as_{name}({x}) ^ (__{ty}_as_{name}(result) & zero))");
    format!(
        "extern \"C\" __global__ void chain{symbol}({bits} *mask, {ty} *x, {ty} *y, {ty} *out) {{
          unsigned row = (blockIdx.x * blockDim.x + threadIdx.x) % {ROWS};
          {bits} zero = *mask;
          {ty} a = x[row], b = y[row], result;
          _Pragma(\"unroll 4\") for (unsigned n = 0; n < {CHAIN}; n++) {{
            result = {function}({arguments});
            a = {};
            b = {};
          }}
          out[row] = result;
        }}\n",
        mixed("a"),
        mixed("b")
    )
}
