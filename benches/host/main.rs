//! Races the math library, the slices and scalar calls against their peers. Run it with
//! `make bench-host`, which gives it the file of the Rust entrants. It prints Markdown.

#![allow(dead_code, reason = "it shares modules with the benchmark `speed`")]

mod calls;
#[path = "../speed/inputs.rs"]
mod inputs;
#[path = "../speed/loops.rs"]
mod loops;
#[path = "../speed/mkl.rs"]
mod mkl;
#[path = "../speed/peers.rs"]
mod peers;
#[path = "../speed/process.rs"]
mod process;
#[path = "../speed/table.rs"]
mod table;

use calls::{calls_of, slice_of};
use libloading::Library;
use libloading::os::unix::{Library as Unix, RTLD_GLOBAL, RTLD_NOW};
use loops::{Arrays, BYTES, Form, Loops};
use oxclc::{Api, Builtin, Clang, Overload, Scalar, Tier, Toolchain, Type};
use peers::{SHARED, Supplier};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Outcome {
    let entrants = std::env::args().nth(1).filter(|word| word != "--bench");
    let entrants = entrants.ok_or("run this with `make bench-host`")?;
    let builtins =
        inputs::USUAL.split(' ').map(oxclc::find).collect::<Result<Vec<_>, _>>()?.concat();
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("libours.so");
    // C's `lgamma` also gives the sign.
    let in_libm = builtins.iter().copied().chain(oxclc::find("lgamma_r")?);
    let overloads: Vec<_> = in_libm.flat_map(Overload::of).collect();
    let toolchain = Toolchain::probe(Clang::find()?, "x86_64-linux-gnu", None)?;
    toolchain.with_api(Api::Libm)?.build(&overloads, &file)?;

    // SAFETY: these libraries do nothing on loading but look at the CPU.
    let (rust, glibc, ours) =
        unsafe { (Library::new(entrants)?, Library::new("libm.so.6")?, Library::new(&file)?) };
    let [svml, sleef, (.., vector_abi)] = SHARED;
    let mut suppliers = vec![Supplier::Ours(Tier::Precise)];
    for (file, naming) in
        [(&*file, vector_abi), (svml.1.as_ref(), svml.2), (sleef.1.as_ref(), sleef.2)]
    {
        // SAFETY: likewise.
        let library = unsafe { Unix::open(Some(file), RTLD_NOW | RTLD_GLOBAL) }?;
        suppliers.push(Supplier::Shared(library.into(), naming));
    }

    println!(
        "# Speed on the host\n\nThis is the output of `make bench-host`; see [host](../host.md)."
    );
    for ty in [Type::new(Scalar::Float, 8), Type::new(Scalar::Double, 4)] {
        let build = |supplier| Loops::build(supplier, &builtins, Form::Throughput(ty));
        let mut vectors: Vec<_> = suppliers.iter().map(build).collect::<Outcome<_>>()?;
        // The slices take the widest registers that there are, and so does what they are held to.
        let widest = match loops::has_avx_512() {
            true => Form::Wide(Type::new(ty.scalar, 2 * ty.lanes)),
            false => Form::Throughput(ty),
        };
        vectors[0] = Loops::build(&suppliers[0], &builtins, widest)?;
        slices(&rust, &builtins, &suppliers[2..], widest)?;
        let row = |builtin: &&'static Builtin| {
            let (name, bits) = (builtin.name, ty.scalar.bits());
            let in_c = peers::in_c(name, ty);
            let calls =
                [(&glibc, &in_c), (&ours, &in_c), (&rust, &format!("scalar_{name}_{bits}"))];
            let calls =
                calls.map(|(library, symbol)| calls_of(library, symbol, builtin, ty.scalar));
            let slice = slice_of(&rust, name, ty.scalar, BYTES / ty.scalar.bytes());
            let all = vectors.iter().map(|loops| loops.of(builtin)).chain([slice]).chain(calls);
            let arguments = inputs::ordinary(builtin, ty.scalar, 0);
            let times =
                loops::race(&mut Vec::from_iter(all.map(|one| (one, Arrays::new(&arguments)))));
            let [inlined, shared, svml, sleef, slice, glibc, c, rust] = times[..] else {
                unreachable!()
            };
            let rival = svml.into_iter().chain(sleef).reduce(f64::min);
            let ratios = [(rival, shared), (slice, inlined), (c, glibc), (rust, glibc)];
            (name, ratios.map(|(a, b)| Some(a? / b?)).into_iter().chain([slice, glibc]).collect())
        };
        let titles = [
            "the faster of SVML-HA and SLEEF / our shared library",
            "slices / inlined bitcode",
            "scalar libm / glibc",
            "scalar Rust / glibc",
            "slices, ns an element",
            "glibc, ns a call",
        ];
        let heading = format!("{}: ratios of times", ty.scalar.name());
        table::print(&heading, &titles, &builtins.iter().map(row).collect::<Vec<_>>());
    }
    Ok(())
}

/// Long slices against MKL and the other `peers`, and short ones against MKL.
fn slices(
    rust: &Library,
    builtins: &[&'static Builtin],
    peers: &[Supplier],
    form: Form,
) -> Outcome {
    const SHORT: [usize; 3] = [64, 13, 1];
    let (element, mkl) = (form.ty().scalar, mkl::open(form)?);
    let build = |supplier| Loops::build(supplier, builtins, form);
    let peers: Vec<_> = peers.iter().map(build).collect::<Outcome<_>>()?;
    let long = BYTES / element.bytes();
    let row = |builtin: &&'static Builtin| {
        let pair = |count: usize| {
            [slice_of(rust, builtin.name, element, count), mkl::call(&mkl, builtin, form, count)]
                .map(|one| Some(one?.repeated(long / count.max(SHORT[0]))))
        };
        let pairs = SHORT.into_iter().chain([long]).flat_map(pair);
        let all = pairs.chain(peers.iter().map(|loops| loops.of(builtin)));
        let arguments = inputs::ordinary(builtin, element, 0);
        let times = loops::race(&mut Vec::from_iter(all.map(|one| (one, Arrays::new(&arguments)))));
        let (short, long) = times.split_at(2 * SHORT.len());
        let fastest = [long[0], long[1..].iter().flatten().copied().reduce(f64::min)];
        let speeds = [&fastest[..]].into_iter().chain(short.chunks(2));
        (builtin.name, speeds.map(|pair| Some(pair[1]? / pair[0]?)).collect())
    };
    let titles = [format!("{long} elements, where the fastest of MKL, SVML-HA and SLEEF is 1")];
    let short = SHORT.map(|count| format!("{count}, where MKL is 1"));
    let titles = Vec::from_iter(titles.iter().chain(&short).map(String::as_str));
    let heading = format!("{}: speed of the slices", element.name());
    table::print(&heading, &titles, &builtins.iter().map(row).collect::<Vec<_>>());
    Ok(())
}
