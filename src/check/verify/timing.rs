//! The time of a call on an NVIDIA GPU, with our libdevice or with NVIDIA's.
//!
//! Each thread makes a long chain of calls in its registers, so memory has no part in the time.

use std::ffi::OsString;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use crate::check::device::{Device, Program, Work};
use crate::check::harness::{self, BLOCK, Column, PRELUDE};
use crate::toolchain::Scratch;
use crate::{Api, Entry, Error, Overload, Result, Scalar, Tier};

/// The builtins that are compared with the vendors'.
pub const BUILTINS: &str = "exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sinpi cospi asin \
    acos atan atan2 sinh cosh tanh asinh acosh atanh pow cbrt hypot fmod erf erfc tgamma lgamma \
    rsqrt erfinv normcdf";

/// Each type in which they are, with its tiers.
pub const FORMS: [(Scalar, &[Tier]); 2] = [
    (Scalar::Float, &[Tier::Precise, Tier::Spec, Tier::Exact]),
    (Scalar::Double, &[Tier::Precise, Tier::Exact]),
];

/// How many calls a thread makes.
pub const CHAIN: u32 = 256;
/// How many inputs the threads share.
pub const ROWS: usize = 16 * BLOCK;
/// A group of this size fits a GPU however many registers it needs.
const GROUP: usize = 128;
/// A launch grows until it takes so long. By then it fills the GPU many times over.
const LONG_ENOUGH: Duration = Duration::from_millis(10);
const MOST_THREADS: usize = 1 << 30;

/// A vendor's function for the builtin `name` of `element`.
pub fn entry(api: Api, name: &str, element: Scalar) -> Result<&'static Entry> {
    let is_it = |one: Overload| one.builtin.name == name && one.element() == element;
    let found = api.entries().iter().find(|entry| is_it(entry.overload));
    found.ok_or_else(|| Error::UnknownBuiltin(name.into()))
}

/// Two columns of so many ordinary inputs. A function of one argument ignores the second.
pub fn operands(overload: &Overload, count: usize) -> [Column; 2] {
    let (scalar, mut random) = (overload.element(), fastrand::Rng::with_seed(1));
    let mut ranges = overload.builtin.ordinary_ranges();
    [(); 2].map(|()| {
        let Range { start, end } = ranges.next().unwrap_or(0.0..1.0);
        let value = |_| scalar.encode(start + random.f64() * (end - start));
        Column::new(scalar, (0..count).map(value))
    })
}

/// Whose libdevice a program calls.
#[derive(Clone, Copy, Debug)]
pub enum Library<'a> {
    /// Ours, in a tier.
    Ours(Tier),
    /// The one in this file.
    Theirs(&'a Path),
}

/// Writes the PTX of a chain for each of `entries`, which are libdevice's, to `output`.
pub fn link(entries: &[&Entry], library: Library, output: &Path) -> Result<()> {
    let (scratch, toolchain) = (Scratch::new()?, Device::preparing(output.into()));
    let (ours, toolchain) = (scratch.path("oxclc.bc"), toolchain.toolchain()?);
    let library = match library {
        Library::Theirs(file) => fs::canonicalize(file).map_err(Error::file(file))?,
        Library::Ours(tier) => {
            let overloads = Vec::from_iter(entries.iter().map(|entry| entry.overload));
            toolchain.clone().with_api(Api::Libdevice)?.with_tier(tier).build(&overloads, &ours)?;
            ours
        }
    };
    let source = PRELUDE.to_owned() + &String::from_iter(entries.iter().copied().map(chain));
    let options = ["-O3", "-Xclang", "-mlink-builtin-bitcode", "-Xclang"].map(OsString::from);
    let options = [&options[..], &[library.into()]].concat();
    toolchain.link(&scratch.write("chains.cl", &source)?, &[], &options, output).map(drop)
}

/// Each call's arguments depend on the last result, through a mask that is zero at run time.
fn chain(entry: &Entry) -> String {
    let (symbol, element) = (&entry.symbol, entry.overload.element());
    let (ty, bits, count) =
        (element.name(), element.signed().name(), entry.overload.inputs().len());
    let (parameters, arguments) = (vec![ty; count].join(", "), ["a", "b"][..count].join(", "));
    format!(
        "{ty} {symbol}({parameters});
        kernel void chain{symbol}(global {bits} *mask, global {ty} *x, global {ty} *y, global {ty} *out) {{
          uint row = (uint)get_global_id(0) % {ROWS};
          {bits} zero = *mask;
          {ty} a = x[row], b = y[row], result;
          _Pragma(\"unroll 4\") for (uint n = 0; n < {CHAIN}; n++) {{
            result = {symbol}({arguments});
            a = as_{ty}(as_{bits}(a) ^ (as_{bits}(result) & zero));
            b = as_{ty}(as_{bits}(b) ^ (as_{bits}(result) & zero));
          }}
          out[row] = result;
        }}\n"
    )
}

/// The seconds for each call in a `program` of [`link`]'s, at best in three launches. If that has
/// our library in a `tier`, it is an error for a result to lack the native bits.
pub fn time(program: &Program, entry: &Entry, tier: Option<Tier>) -> Result<f64> {
    let [x, y] = operands(&entry.overload, ROWS);
    let (name, mut out) = (format!("chain{}", entry.symbol), x.clone());
    let mut launch = |threads| {
        let (inputs, work) = ([&[0; 8], &x.bytes[..], &y.bytes], Work::line(threads, GROUP));
        // SAFETY: each thread touches one of the rows.
        unsafe { program.run(&name, &inputs, &mut [&mut out.bytes], work) }
    };
    let mut threads = BLOCK;
    let least = loop {
        // One slow launch may be the first, or have been interrupted.
        let mut least = launch(threads)?;
        for _ in 0..if least >= LONG_ENOUGH { 2 } else { 0 } {
            least = least.min(launch(threads)?);
        }
        if least >= LONG_ENOUGH || threads >= MOST_THREADS {
            break least;
        }
        threads *= 2;
    };

    if let Some(overload) = tier.map(|tier| entry.overload.at(tier)) {
        let start = |all: &Column| Column::new(all.scalar, (0..BLOCK).map(|row| all.get(row)));
        let inputs = &[start(&x), start(&y)][..overload.inputs().len()];
        let native = harness::natively(&overload, inputs);
        if let Some(fault) = super::first_difference(&overload, inputs, &[start(&out)], &native) {
            return Err(Error::Device(fault));
        }
    }
    Ok(least.as_secs_f64() / (threads as f64 * f64::from(CHAIN)))
}
