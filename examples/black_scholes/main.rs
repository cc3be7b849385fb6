//! Prices a million options on an OpenCL device, with oxclc's builtins and with the device's own.
//!
//! An argument picks the device by part of its name.

use std::f64::consts::FRAC_1_SQRT_2;
use std::process::ExitCode;
use std::time::Duration;

use oxclc::Overload;
use oxclc::device::{Device, Supplier, Work};

const OPTIONS: usize = 1 << 20;
const RUNS: usize = 30;

/// The kernel's formula, in double precision.
fn exact([spot, strike, years]: [f64; 3]) -> f64 {
    let (rate, volatility) = (f64::from(0.02_f32), f64::from(0.3_f32));
    let normal = |x: f64| 0.5 * libm::erfc(-x * FRAC_1_SQRT_2);
    let spread = volatility * years.sqrt();
    let d1 = ((spot / strike).ln() + rate * years) / spread + 0.5 * spread;
    spot * normal(d1) - strike * (-rate * years).exp() * normal(d1 - spread)
}

fn compare() -> oxclc::Result<()> {
    let device = Device::find(&std::env::args().nth(1).unwrap_or_default())?;
    let mut random = fastrand::Rng::with_seed(1);
    let ranges = [(5.0, 30.0), (1.0, 100.0), (0.25, 10.0)];
    let options: Vec<_> =
        (0..OPTIONS).map(|_| ranges.map(|(low, high)| low + random.f32() * (high - low))).collect();
    let inputs: [Vec<u8>; 3] =
        [0, 1, 2].map(|i| options.iter().flat_map(|o| o[i].to_le_bytes()).collect());
    let inputs = inputs.each_ref().map(Vec::as_slice);

    println!("Pricing {OPTIONS} options by Black-Scholes on {device}\n");
    println!("builtins       largest error   mean error   best time");
    let (all, mut times) = (Overload::all(), Vec::new());
    for (name, supplier) in [("oxclc's", Supplier::Oxclc(&all)), ("the device's", Supplier::Device)]
    {
        let program = device.build(include_str!("kernel.cl"), supplier)?;
        let (mut prices, mut best) = (vec![0; 4 * OPTIONS], Duration::MAX);
        for _ in 0..RUNS {
            let work = Work::line(OPTIONS / 8, 64);
            // SAFETY: each work-item touches its own eight floats of each array.
            best = best.min(unsafe { program.run("price", &inputs, &mut [&mut prices], work) }?);
        }
        let prices = prices.as_chunks().0.iter().map(|&bytes| f64::from(f32::from_le_bytes(bytes)));
        let errors: Vec<_> =
            prices.zip(&options).map(|(p, o)| (p - exact(o.map(f64::from))).abs()).collect();
        let largest = errors.iter().copied().fold(0.0, f64::max);
        let mean = errors.iter().sum::<f64>() / OPTIONS as f64;
        println!("{name:<14} {largest:>13.2e} {mean:>12.2e} {:>8.2} ms", best.as_secs_f64() * 1e3);
        times.push(best);
    }
    println!("\nWith oxclc the kernel is {:.2}x as fast.", times[1].div_duration_f64(times[0]));
    Ok(())
}

fn main() -> ExitCode {
    compare().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
