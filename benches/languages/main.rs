//! The speed of the builtins as C, CUDA, GLSL and WGSL. Run it with `make bench-languages`. Arguments
//! choose among `c`, `cuda` and `shaders`. It prints Markdown.

#![allow(dead_code, reason = "it shares modules with the benchmark `speed`")]

mod c;
mod cuda;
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
mod shaders;
#[path = "../speed/table.rs"]
mod table;

use oxclc::{Builtin, Overload, Scalar, Type};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Outcome {
    let asked = Vec::from_iter(std::env::args().skip(1).filter(|word| word != "--bench"));
    println!(
        "# Speed in other languages\n\n\
         This is the output of `make bench-languages`; see [C, CUDA and shaders](../languages.md)."
    );
    let parts = [("c", c::run as fn() -> Outcome), ("cuda", cuda::run), ("shaders", shaders::run)];
    let is_asked = |name: &str| asked.is_empty() || asked.iter().any(|word| word == name);
    parts.into_iter().filter(|(name, _)| is_asked(name)).try_for_each(|(_, run)| run())
}

/// The declarations with these `names`.
fn builtins(names: &str) -> Outcome<Vec<&'static Builtin>> {
    Ok(names.split(' ').map(oxclc::find).collect::<Result<Vec<_>, _>>()?.concat())
}

/// Their scalar overloads for an `element` type.
fn scalars(builtins: &[&'static Builtin], element: Scalar) -> Vec<Overload> {
    builtins.iter().filter_map(|one| loops::overload(one, Type::new(element, 1))).collect()
}
