//! Whole kernels with our builtins as source, beside the same kernels without.
//!
//! Our text changes what a driver inlines and vectorizes, and so may meet a fault of the driver's that
//! no single call shows.

use super::Report;
use crate::check::device::{Device, Supplier, Work};
use crate::check::harness::{Column, PRELUDE};
use crate::{Result, Scalar};

const KERNELS: &str = include_str!("kernels.cl");
const ITEMS: usize = 1024;
/// The size of a work-group, on which a kernel may count.
const GROUP: usize = 16;
/// How many ULP two results may be apart. OpenCL allows one call 16, and a kernel chains several.
const LIMIT: f64 = 128.0;

/// The name and the text of each kernel, for float.
pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    let name = |text: &'static str| Some(text.split_once("kernel void ")?.1.split_once('(')?.0);
    KERNELS.split("\n\n").filter_map(move |text| Some((name(text)?, text)))
}

/// Runs the kernel `name` of `source` in both ways, with `format` for each `float`.
pub fn compare(
    device: &Device,
    (name, source): (&str, &str),
    format: Scalar,
    seed: u64,
) -> Result<Report> {
    let source = format!("{PRELUDE}{}", source.replace("float", format.name()));
    let mut random = fastrand::Rng::with_seed(seed);
    let inputs = Vec::from_iter((0..ITEMS).map(|_| f64::from(1.0 + 3.0 * random.f32())));
    let column = Column::new(format, inputs.iter().map(|&x| format.encode(x)));
    let run = |supplier| {
        let (program, mut results) = (device.build(&source, supplier)?, column.clone());
        // SAFETY: each work-item touches its own element of both arrays.
        unsafe {
            program.run(name, &[&column.bytes], &mut [&mut results.bytes], Work::line(ITEMS, GROUP))
        }?;
        Ok::<_, crate::Error>(Vec::from_iter((0..ITEMS).map(|at| format.decode(results.get(at)))))
    };
    let (ours, own) = (run(Supplier::Oxclc(&[]))?, run(Supplier::Device)?);

    let epsilon = if format == Scalar::Double { f64::EPSILON } else { f32::EPSILON.into() };
    // Any NaN is infinitely far.
    let distance = |at: usize| ((ours[at] / own[at] - 1.0).abs() / epsilon).min(f64::INFINITY);
    let worst = (0..ITEMS).max_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
    let (error, x) = (distance(worst), inputs[worst]);
    let difference = || {
        format!("work-item {worst} gives {} for {x}, and without us {}", ours[worst], own[worst])
    };
    Ok(Report {
        builtin: format!("kernel {name}"),
        element: format.name(),
        error,
        input: vec![x.to_string()],
        bound: LIMIT,
        opencl: f64::INFINITY,
        count: ITEMS as u64,
        differs: (error > LIMIT).then(difference),
        passed: error <= LIMIT,
        ..Report::default()
    })
}
