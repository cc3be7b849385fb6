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

/// A builtin's time per element, and how many times as fast it is as each peer that has it.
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
        builtins = oxclc::find("math")?;
    }
    let peers = Peer::installed()?;

    for ty in [Type::new(Scalar::Float, 8), Type::new(Scalar::Double, 4)] {
        builtins.retain(|builtin| builtin.variant(ty.scalar).is_some());
        let loops = Loops::build(&builtins, ty, &peers)?;
        let rows: Vec<_> = builtins.iter().map(|b| race(b, ty, &loops.of(b.name))).collect();
        print(ty, &peers, &rows);
    }
    Ok(())
}

/// `contestants` are ours and then each peer's.
fn race(builtin: &'static Builtin, ty: Type, contestants: &[Option<Loop>]) -> Row {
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
    let ratios = best[1..].iter().map(|time| time.is_finite().then(|| time / best[0])).collect();
    Row { name: builtin.name, nanoseconds: best[0] * 1e9 / (PASSES * elements) as f64, ratios }
}

fn print(ty: Type, peers: &[Peer], rows: &[Row]) {
    let cells = |ratios: &[Option<f64>]| -> String {
        let cell = |ratio: &Option<f64>| ratio.map_or(" ".repeat(11), |r| format!("{r:>10.2}x"));
        ratios.iter().map(cell).collect()
    };
    let names: String = peers.iter().map(|peer| format!("{:>11}", peer.name)).collect();
    println!("\n{:<14} ns/element{names}   (their time / ours)", ty.to_string());
    for Row { name, nanoseconds, ratios } in rows {
        println!("{name:<14} {nanoseconds:>10.3}{}", cells(ratios).trim_end());
    }
    let headline = rows.iter().filter(|row| HEADLINE.contains(&row.name)).collect();
    for (title, rows) in [("exp log sin cos pow", headline), ("all", Vec::from_iter(rows))] {
        let mean = |peer: usize| {
            let logs: Vec<_> =
                rows.iter().filter_map(|row| row.ratios[peer].map(f64::ln)).collect();
            (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
        };
        let means: Vec<_> = (0..peers.len()).map(mean).collect();
        println!("{:<25}{}", format!("mean: {title}"), cells(&means));
    }
}
