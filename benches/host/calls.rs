//! Loops over the functions of a shared library.

use libloading::Library;
use oxclc::{Builtin, Scalar};

use crate::loops::{BYTES, Loop};

/// A loop of calls of a scalar function, if the library has it.
pub fn calls_of<'a>(
    library: &'a Library,
    symbol: &str,
    builtin: &Builtin,
    element: Scalar,
) -> Option<Loop<'a>> {
    match element {
        Scalar::Float => calls_with::<f32>(library, symbol, builtin),
        _ => calls_with::<f64>(library, symbol, builtin),
    }
}

fn calls_with<'a, T: Copy + 'a>(
    library: &'a Library,
    symbol: &str,
    builtin: &Builtin,
) -> Option<Loop<'a>> {
    let count = BYTES / size_of::<T>();
    // SAFETY: the function has one of these types, and each array has `count` elements.
    unsafe {
        let unary = *library.get::<extern "C" fn(T) -> T>(symbol).ok()?;
        let binary = *library.get::<extern "C" fn(T, T) -> T>(symbol).ok()?;
        let is_unary = builtin.inputs.len() == 1;
        Some(Loop::new(count, move |arrays| {
            let [x, y, _, result] = arrays.columns::<T>();
            match is_unary {
                true => (0..count).for_each(|i| *result.add(i) = unary(*x.add(i))),
                false => (0..count).for_each(|i| *result.add(i) = binary(*x.add(i), *y.add(i))),
            }
        }))
    }
}

/// A call of the entrant for slices that has this `name`.
pub fn slice_of<'a>(
    library: &'a Library,
    name: &str,
    element: Scalar,
    count: usize,
) -> Option<Loop<'a>> {
    let symbol = format!("slice_{name}_{}", element.bits());
    // SAFETY: that is its type, and each array has `count` elements.
    unsafe {
        let function = library.get::<unsafe extern "C" fn(&[*mut u8; 4], usize)>(symbol).ok()?;
        Some(Loop::new(count, move |arrays| function(&arrays.columns(), count)))
    }
}
