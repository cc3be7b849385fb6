//! Compute shaders with one call in each invocation, beside those with the driver's own functions.

use std::time::Instant;

use oxclc::standalone::{Pipeline, Shader, Shaders};
use oxclc::verify::timing;
use oxclc::{Language, Overload, Scalar, Standalone};

use crate::{Outcome, table};

/// Those that both languages have too.
const OWN: &str =
    "exp exp2 log log2 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow";
const FIVE: &str = "exp log sin tanh erf";
const ELEMENTS: usize = 1 << 18;
const ROUNDS: usize = 15;

pub fn run() -> Outcome {
    let mut compilations = Vec::new();
    for language in [Language::Glsl, Language::Wgsl] {
        let (file, mut rows) = (Standalone::new(language), Vec::new());
        let default = Shaders::find(file, "")?;
        let fast = default.clone().with_fused(true);
        for overload in crate::scalars(&crate::builtins(OWN)?, Scalar::Float) {
            let (name, ours) = (overload.builtin.name, Standalone::symbol(&overload));
            let pipeline =
                |form: &Shaders, callee| form.pipeline(&form.applying(&overload, callee));
            let pipelines =
                [pipeline(&default, name)?, pipeline(&fast, &ours)?, pipeline(&default, &ours)?];
            let mut best = [f64::INFINITY; 3];
            for at in (0..ROUNDS).flat_map(|_| 0..3) {
                best[at] = best[at].min(time(&pipelines[at], &overload, ELEMENTS)?);
            }
            rows.push((name, [best[0], best[1] / best[0], best[2] / best[0]].map(Some).into()));
        }
        let heading =
            format!("{language} on {}: our time over the driver's", default.clone().device());
        table::print(&heading, &["the driver's, ns", "fast form", "default form"], &rows);
        let seconds = vec![Some(compilation(file, &fast)?), Some(compilation(file, &default)?)];
        compilations.push((language.name(), seconds));
    }
    let heading = format!("Seconds from source to first result, with {}", FIVE.replace(' ', ", "));
    table::print(&heading, &["fast form", "default form"], &compilations);
    Ok(())
}

/// The nanoseconds for each of `count` ordinary inputs.
fn time(pipeline: &Pipeline, overload: &Overload, count: usize) -> Outcome<f64> {
    let [x, y] = timing::operands(overload, count).map(|column| column.bytes);
    let (inputs, mut out) = ([&x[..], &y, &[0], &[0]], x.clone());
    // SAFETY: it has at most two arguments, and one result.
    let time = unsafe { Shaders::launch(pipeline, count, inputs, [&mut out, &mut [0]]) }?;
    Ok(time.as_secs_f64() * 1e9 / count as f64)
}

/// The least of three tries. Each has a constant of its own, so that no cache has it.
fn compilation(file: Standalone, form: &Shaders) -> Outcome<f64> {
    let five = crate::scalars(&crate::builtins(FIVE)?, Scalar::Float);
    let calls =
        String::from_iter(five.iter().map(|one| format!("{}(in0[i]) + ", Standalone::symbol(one))));
    let mut least = f64::INFINITY;
    for _ in 0..3 {
        let statements = format!("out0[i] = {calls}{}.5;", fastrand::u16(..));
        let shader = Shader {
            builtins: file.print(&five, &five),
            statements,
            ..form.applying(&five[0], "")
        };
        let start = Instant::now();
        time(&form.pipeline(&shader)?, &five[0], 64)?;
        least = least.min(start.elapsed().as_secs_f64());
    }
    Ok(least)
}
