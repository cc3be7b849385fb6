//! Devices that run the builtins of a [`Standalone`] file, each through its language's own compiler.

mod c;
mod cuda;
mod shader;
mod vulkan;

pub use c::Host;
pub use cuda::Nvrtc;
pub use shader::{Shader, Shaders};
pub use vulkan::Pipeline;

use crate::{Overload, Standalone, Type};

/// The arrays of a kernel: four of inputs, and then two of results. Not all need be used.
const ARRAYS: [&str; 6] = ["in0", "in1", "in2", "in3", "out0", "out1"];
const INPUTS: usize = 4;

/// The type of each of those, if `overload` uses it.
fn arrays(overload: &Overload) -> [Option<Type>; 6] {
    let (inputs, output) = (overload.inputs(), overload.output().map(|(ty, _)| ty));
    let input = |index: usize| inputs.get(index).copied();
    [input(0), input(1), input(2), input(3), Some(overload.result()), output]
}

/// The statement that applies the function `callee` to element `i` of the arrays. Its last argument
/// is `second`, if `overload` has two results.
fn call(overload: &Overload, callee: &str, second: &str) -> String {
    let inputs = ARRAYS[..overload.inputs().len()].iter().map(|array| format!("{array}[i]"));
    let arguments = Vec::from_iter(inputs.chain(overload.output().map(|_| second.into())));
    format!("out0[i] = {callee}({});", arguments.join(", "))
}

/// The arrays as the parameters of a function in C or CUDA, with an attribute for the `unused` ones.
fn pointers(file: Standalone, overload: &Overload, unused: &str) -> String {
    let pointer = |(name, ty): (&&str, Option<Type>)| match ty {
        Some(ty) => format!("{} *__restrict {name}", file.type_name(ty.scalar)),
        None => format!("void *{name} {unused}"),
    };
    Vec::from_iter(ARRAYS.iter().zip(arrays(overload)).map(pointer)).join(", ")
}
