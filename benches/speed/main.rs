//! Races our inlined x86-64 code against other vector libraries. Run it with `make bench`.
//!
//! Every library runs the same compiled loop over the same inputs. Arguments name the builtins to
//! run. It prints Markdown, and draws `speed.svg` in cargo's folder for temporary files.

mod chart;
mod inputs;
mod loops;
mod mkl;
mod peers;
mod process;
mod table;

use std::error::Error;
use std::path::Path;

use inputs::{USUAL, inputs, ordinary};
use loops::{Arrays, Form, Loops};
use oxclc::{Builtin, Scalar, Tier, Type};
use peers::Supplier;
use rayon::prelude::*;
use table::Figures;

type Outcome<T = ()> = Result<T, Box<dyn Error + Send + Sync>>;
type Builtins<'a> = &'a [&'static Builtin];

/// The peers that claim 1 ULP.
const RIVALS: [&str; 3] = ["MKL", "SVML-HA", "SLEEF"];
const PRECISE: Supplier = Supplier::Ours(Tier::Precise);

fn main() -> Outcome {
    #[cfg(target_arch = "x86_64")]
    let supported = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    let supported = false;
    if !supported {
        return Err("the benchmark needs an x86-64 CPU with AVX2 and FMA".into());
    }
    let mut names: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if names.is_empty() {
        names.extend(USUAL.split(' ').map(String::from));
    }
    let builtins =
        names.iter().map(|name| oxclc::find(name)).collect::<Result<Vec<_>, _>>()?.concat();
    let mut libraries = vec![("oxclc", PRECISE), ("oxclc spec", Supplier::Ours(Tier::Spec))];
    libraries.extend(Supplier::peers()?);
    let sleef = libraries.iter().find(|(name, _)| *name == "SLEEF");
    let (_, sleef) = sleef.ok_or("the benchmark needs SLEEF: run `make bench`")?;

    println!(
        "# Speed of each builtin\n\nThis is the output of `make figures`; see [speed](../speed.md)."
    );
    let mut panels = Vec::new();
    for ty in [Type::new(Scalar::Float, 8), Type::new(Scalar::Double, 4)] {
        let builtins: Vec<_> =
            builtins.iter().copied().filter(|b| b.variant(ty.scalar).is_some()).collect();
        panels.push((ty, against_peers(&builtins, Form::Throughput(ty), &libraries)?));
        in_other_forms(&builtins, ty, sleef)?;
        if loops::has_avx_512() {
            // The libraries of bitcode come last, and are built for AVX2.
            let count = libraries.partition_point(|(_, one)| !matches!(one, Supplier::Bitcode(..)));
            let wide = Form::Wide(Type::new(ty.scalar, 2 * ty.lanes));
            against_peers(&builtins, wide, &libraries[..count])?;
        }
    }
    chart::draw(&Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed.svg"), &panels)
}

fn against_peers(
    builtins: Builtins,
    form: Form,
    libraries: &[(&'static str, Supplier)],
) -> Outcome<Vec<chart::Point>> {
    let (ty, build) = (form.ty(), |(_, supplier): &(_, _)| Loops::build(supplier, builtins, form));
    let all: Vec<_> = libraries.par_iter().map(build).collect::<Outcome<_>>()?;
    let names: Vec<_> = libraries.iter().map(|&(name, _)| name).collect();

    let row = |builtin: &&'static Builtin| {
        let inputs = ordinary(builtin, ty.scalar, 0);
        let times = loops::race(&mut Vec::from_iter(
            all.iter().map(|l| (l.of(builtin), Arrays::new(&inputs))),
        ));
        let time_of = |name: &str| times[names.iter().position(|&other| other == name)?];
        let rival = RIVALS.into_iter().filter_map(time_of).reduce(f64::min);
        let ratio = |of: Option<f64>, to: Option<f64>| Some(to? / of?);
        let speeds = times.iter().map(|&time| ratio(time, rival));
        let direct = [ratio(times[0], time_of(RIVALS[0])), ratio(times[1], time_of("libmvec"))];
        (builtin.name, speeds.chain(direct).chain([times[0]]).collect())
    };
    let titles = [&names[..], &["oxclc / MKL", "spec / libmvec", "oxclc, ns an element"]].concat();
    let set = if let Form::Wide(_) = form { "AVX-512" } else { "AVX2" };
    let heading =
        format!("{ty} with {set}: speed, where the fastest of MKL, SVML-HA and SLEEF is 1");
    let speeds = table::print(&heading, &titles, &builtins.iter().map(row).collect::<Vec<_>>());

    let row = |builtin: &&'static Builtin| {
        (builtin.name, all.iter().map(|l| error(l, builtin)).collect::<Figures>())
    };
    let errors: Vec<_> = builtins.par_iter().map(row).collect();
    let worst = |column: usize| {
        errors
            .iter()
            .filter_map(|(name, row)| Some((row[column]?, name)))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let listed = (0..names.len()).filter_map(|at| {
        worst(at).map(|(error, name)| format!("{} {error:.2} (`{name}`)", names[at]))
    });
    println!(
        "\nThe largest errors on these ranges, in ULP: {}.",
        listed.collect::<Vec<_>>().join(", ")
    );
    let point =
        |at: usize| Some(chart::Point { name: names[at], error: worst(at)?.0, speed: speeds[at]? });
    Ok((0..names.len()).filter_map(point).filter(|point| point.error.is_finite()).collect())
}

/// The largest on some thousands of ordinary inputs, against MPFR.
fn error(loops: &Loops, builtin: &'static Builtin) -> Option<f64> {
    let (entrant, overload) = (loops.of(builtin)?, loops::overload(builtin, loops.form.ty())?);
    let (element, alike) =
        (overload.element(), overload.inputs().iter().all(|&ty| ty == overload.result()));
    let error = |seed| {
        let inputs = ordinary(builtin, element, seed);
        let mut arrays = Arrays::new(&inputs);
        entrant.pass(&mut arrays);
        oxclc::verify::error(&overload, &inputs, &[arrays.results(element)]).ok()
    };
    (0..8).filter(|_| alike).filter_map(error).reduce(f64::max)
}

/// Our own time in other loops and on other inputs.
fn in_other_forms(builtins: Builtins, ty: Type, sleef: &Supplier) -> Outcome {
    let element = ty.scalar;
    let shapes =
        [(element, ty.lanes), (element, 1), (element, 3), (element, 16), (Scalar::Half, 8)];
    let shapes = shapes.map(|(scalar, lanes)| Type::new(scalar, lanes));
    let shapes = &shapes[..if element == Scalar::Float { 5 } else { 4 }];
    let forms: Vec<_> =
        shapes.iter().copied().map(Form::Throughput).chain([Form::Latency(ty)]).collect();
    let all: Vec<_> = forms
        .par_iter()
        .map(|&form| Loops::build(&PRECISE, builtins, form))
        .collect::<Outcome<_>>()?;
    let sleef = Loops::build(sleef, builtins, forms[0])?;

    let power = |exponent: i64| 2.0_f64.powi(exponent as i32);
    let unusual = [
        ("huge", power(element.emax() - 8)),
        ("subnormal", power(element.emin()) / 4.0),
        ("NaN", f64::NAN),
    ];
    let row = |builtin: &&'static Builtin| {
        let usual = all.iter().map(|l| (l.of(builtin), ordinary(builtin, l.form.ty().scalar, 0)));
        let scaled =
            |scale| inputs(builtin, element, 0, &|fraction| Some(scale * (1.0 + fraction)));
        let rare = unusual.map(|(_, scale)| (all[0].of(builtin), scaled(scale)));
        let theirs = [(sleef.of(builtin), scaled(unusual[0].1))];
        let entrants = usual.chain(rare).chain(theirs);
        let mut times = loops::race(&mut Vec::from_iter(
            entrants.map(|(one, inputs)| (one, Arrays::new(&inputs))),
        ));
        let (latency, base) = (times.remove(shapes.len()), times.remove(0));
        (builtin.name, times.iter().map(|&time| Some(time? / base?)).chain([latency]).collect())
    };
    let widths: Vec<_> = shapes[2..].iter().map(Type::to_string).collect();
    let titles = ["scalar loop"].into_iter().chain(widths.iter().map(String::as_str));
    let titles: Vec<_> = titles
        .chain(unusual.map(|(title, _)| title))
        .chain(["huge, in SLEEF", "latency, ns a call"])
        .collect();
    let heading =
        format!("{ty}: our time for an element, where that of ordinary inputs in a {ty} is 1");
    table::print(&heading, &titles, &builtins.iter().map(row).collect::<Vec<_>>());
    Ok(())
}
