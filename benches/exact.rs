//! Races the exact tier through each interface. Run it with `make bench-exact`, which gives it the file
//! of the Rust entrants. It prints Markdown.
//!
//! A round has so many different arguments that the rounding test fails for its share of them, and
//! that no processor learns for which.

#![allow(dead_code, reason = "it shares modules with other benchmarks")]

#[path = "host/calls.rs"]
mod calls;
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

use calls::{calls_of, slice_of};
use libloading::Library;
use libloading::os::unix::{Library as Unix, RTLD_GLOBAL, RTLD_NOW};
use loops::{Arrays, BYTES, Form, Loop, Loops};
use oxclc::{Api, Builtin, Clang, Overload, Scalar, Tier, Toolchain, Type};
use peers::{SHARED, Supplier};
use rayon::prelude::*;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

const ARRAYS: u64 = 256;
const ROUNDS: usize = 8;

fn main() -> Outcome {
    let entrants = std::env::args().nth(1).filter(|word| word != "--bench");
    let entrants = entrants.ok_or("run this with `make bench-exact`")?;
    let names = inputs::USUAL
        .split(' ')
        .filter(|&name| oxclc::of_tier(Tier::Exact).any(|one| one.name == name));
    let builtins = names.map(oxclc::find).collect::<Result<Vec<_>, _>>()?.concat();

    let folder = tempfile::tempdir()?;
    let file = folder.path().join("libours.so");
    // C's `lgamma` also gives the sign.
    let in_libm = builtins.iter().copied().chain(oxclc::find("lgamma_r")?);
    let scalars = Vec::from_iter(in_libm.flat_map(Overload::of).filter(|one| one.lanes == 1));
    let toolchain = Toolchain::probe(Clang::find()?, "x86_64-linux-gnu", None)?;
    toolchain.with_tier(Tier::Exact).with_api(Api::Libm)?.build(&scalars, &file)?;
    let (_, sleef, naming) = SHARED[1];
    // SAFETY: these libraries do nothing on loading but look at the CPU.
    let ([rust, glibc, ours], sleef) = unsafe {
        (
            [Library::new(entrants)?, Library::new("libm.so.6")?, Library::new(&file)?],
            Supplier::Shared(Unix::open(Some(sleef), RTLD_NOW | RTLD_GLOBAL)?.into(), naming),
        )
    };

    println!(
        "# Speed of the exact tier\n\nThis is the output of `make bench-exact`; see [speed](../speed.md#the-exact-tier)."
    );
    for ty in [Type::new(Scalar::Float, 8), Type::new(Scalar::Double, 4)] {
        let suppliers = [
            &Supplier::Ours(Tier::Exact),
            &sleef,
            &Supplier::Ours(Tier::Precise),
            &Supplier::Accurate,
        ];
        let build = |supplier: &&Supplier| Loops::build(supplier, &builtins, Form::Throughput(ty));
        let vectors: Vec<_> = suppliers.par_iter().map(build).collect::<Outcome<_>>()?;
        let row = |builtin: &&'static Builtin| {
            let (name, element) = (builtin.name, ty.scalar);
            let (in_c, own) = (peers::in_c(name, ty), format!("exact_{name}"));
            let slices =
                [&own, name].map(|name| slice_of(&rust, name, element, BYTES / element.bytes()));
            let scalars = [
                (&glibc, &in_c),
                (&ours, &in_c),
                (&rust, &format!("scalar_{own}_{}", element.bits())),
            ];
            let scalars =
                scalars.map(|(library, symbol)| calls_of(library, symbol, builtin, element));
            let all =
                vectors[..3].iter().map(|loops| loops.of(builtin)).chain(slices).chain(scalars);
            let [exact, sleef, precise, slice, precise_slice, glibc, c, rust] =
                race(builtin, element, &Vec::from_iter(all), ARRAYS)[..]
            else {
                unreachable!()
            };
            let ratios = [
                (sleef, exact),
                (exact, precise),
                (slice, precise_slice),
                (c, glibc),
                (rust, glibc),
            ];
            let no_double = race(builtin, element, &[vectors[3].of(builtin)], 1)[0];
            (
                name,
                ratios
                    .map(|(a, b)| Some(a? / b?))
                    .into_iter()
                    .chain([exact, slice, no_double])
                    .collect(),
            )
        };
        let titles = [
            "speed with AVX2, where SLEEF is 1",
            "time, where the precise tier's is 1",
            "the same for slices",
            "time of the libm, where glibc's is 1",
            "the same for Rust",
            "AVX2, ns an element",
            "slices, ns",
            "AVX2 with `--no-double`, ns",
        ];
        table::print(ty.scalar.name(), &titles, &builtins.iter().map(row).collect::<Vec<_>>());
    }
    Ok(())
}

/// The nanoseconds that each loop takes for an element of so many arrays: the mean of each array's
/// best in interleaved rounds.
fn race(
    builtin: &Builtin,
    element: Scalar,
    entrants: &[Option<Loop>],
    count: u64,
) -> Vec<Option<f64>> {
    let all = Vec::from_iter((0..count).map(|seed| inputs::ordinary(builtin, element, seed)));
    let mut best = vec![vec![f64::INFINITY; all.len()]; entrants.len()];
    for _ in 0..ROUNDS {
        for (entrant, best) in entrants.iter().zip(&mut best) {
            let Some(entrant) = entrant else { continue };
            for (inputs, best) in all.iter().zip(best) {
                // Filling them brings them into the first cache.
                *best = best.min(entrant.time(&mut Arrays::new(inputs), 1));
            }
        }
    }
    let mean = |times: Vec<f64>| times.iter().sum::<f64>() / count as f64;
    best.into_iter().map(mean).map(|time| time.is_finite().then_some(time)).collect()
}
