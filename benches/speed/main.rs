//! Races our inlined x86-64-v3 code against other vector libraries. Run it with `make bench`.
//!
//! Every contestant runs the same compiled loop over the same ordinary inputs, which fit the L1
//! cache. Rounds are interleaved and the best of each counts. Arguments name the builtins to run.

mod loops;
mod peers;

use std::error::Error;
use std::time::Instant;

use loops::{Loop, Loops, VECTORS};
use oxclc::harness::Column;
use oxclc::{Builtin, Scalar, Type};
use peers::Peer;

const ROUNDS: usize = 60;
const PASSES: usize = 20;
/// The builtins whose speed is summed up on a line of their own.
const HEADLINE: [&str; 5] = ["exp", "log", "sin", "cos", "pow"];

/// Those that are raced unless arguments name others.
const USUAL: &str = "exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sinpi cospi asin acos atan \
    atan2 sinh cosh tanh asinh acosh atanh pow cbrt hypot fmod erf erfc tgamma lgamma";

/// A builtin's time per element, and how many times as fast it is as each peer that has it, as our
/// own scalar loop, and as the faster peer of 1 ULP.
struct Row {
    name: &'static str,
    nanoseconds: f64,
    ratios: Vec<Option<f64>>,
}

fn main() -> Result<(), Box<dyn Error>> {
    #[cfg(target_arch = "x86_64")]
    let supported = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    let supported = false;
    if !supported {
        return Err("the benchmark needs an x86-64 CPU with AVX2 and FMA".into());
    }
    let names = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let mut builtins =
        names.map(|name| oxclc::find(&name)).collect::<Result<Vec<_>, _>>()?.concat();
    if builtins.is_empty() {
        builtins = USUAL.split(' ').map(oxclc::find).collect::<Result<Vec<_>, _>>()?.concat();
    }
    let peers = Peer::installed()?;

    for ty in [Type::new(Scalar::Float, 8), Type::new(Scalar::Double, 4)] {
        builtins.retain(|builtin| builtin.variant(ty.scalar).is_some());
        let loops = Loops::build(&builtins, ty, &peers)?;
        let rows: Vec<_> =
            builtins.iter().map(|b| race(b, ty, &peers, &loops.of(b.name))).collect();
        print(ty, &peers, &rows);
    }
    Ok(())
}

/// `contestants` are as [`Loops::of`] gives them.
fn race(builtin: &'static Builtin, ty: Type, peers: &[Peer], contestants: &[Option<Loop>]) -> Row {
    let elements = VECTORS * ty.lanes as usize;
    let mut random = fastrand::Rng::with_seed(1);
    let mut arrays = loops::Arrays::new();
    let types = builtin.variant(ty.scalar).expect("it has this type").inputs;
    for (index, (&scalar, range)) in types.iter().zip(builtin.ordinary_ranges()).enumerate() {
        let value = |_| scalar.encode(range.start + random.f64() * (range.end - range.start));
        arrays.fill(index, &Column::new(scalar, (0..elements).map(value)).bytes);
    }

    let mut best = vec![f64::INFINITY; contestants.len()];
    for _ in 0..ROUNDS {
        for (contestant, best) in contestants.iter().zip(&mut best) {
            let Some(contestant) = contestant else { continue };
            let start = Instant::now();
            (0..PASSES).for_each(|_| arrays.pass(contestant));
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    let precise = peers.iter().zip(&best[1..]).filter(|(peer, _)| peer.name != "libmvec");
    best.push(precise.map(|(_, &time)| time).fold(f64::INFINITY, f64::min));
    let ratios = best[1..].iter().map(|time| time.is_finite().then(|| time / best[0])).collect();
    Row { name: builtin.name, nanoseconds: best[0] * 1e9 / (PASSES * elements) as f64, ratios }
}

/// A table in Markdown.
fn print(ty: Type, peers: &[Peer], rows: &[Row]) {
    let cells = |ratios: &[Option<f64>]| -> String {
        let cell =
            |ratio: &Option<f64>| ratio.map_or(format!("{:13} |", ""), |r| format!("{r:>13.2} |"));
        ratios.iter().map(cell).collect()
    };
    let titles: Vec<_> =
        peers.iter().map(|peer| peer.name).chain(["scalar loop", "best of 1 ULP"]).collect();
    let names: String = titles.iter().map(|title| format!("{title:>13} |")).collect();
    println!(
        "\n| {:<25} | ns/element |{names}\n|{}",
        ty.to_string(),
        "---|".repeat(titles.len() + 2)
    );
    for Row { name, nanoseconds, ratios } in rows {
        println!("| {name:<25} | {nanoseconds:>10.3} |{}", cells(ratios));
    }
    let headline = rows.iter().filter(|row| HEADLINE.contains(&row.name)).collect();
    for (title, rows) in [("exp log sin cos pow", headline), ("all", Vec::from_iter(rows))] {
        let mean = |column: usize| {
            let logs: Vec<_> =
                rows.iter().filter_map(|row| row.ratios[column].map(f64::ln)).collect();
            (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
        };
        let means: Vec<_> = (0..titles.len()).map(mean).collect();
        println!("| {:<25} | {:10} |{}", format!("mean: {title}"), "", cells(&means));
    }
}
