//! For each builtin and type, a function such as `scalar_exp_32`, and one such as `slice_exp_32`. Those
//! of the exact tier are named like `scalar_exact_exp_32`.

use std::slice::{from_raw_parts, from_raw_parts_mut};

use oxclc_builtins::{exact, math};

macro_rules! entrants {
    ($($name:ident)+: $parameters:tt) => {pastey::paste! {$(
        entrants!($name, math::$name, oxclc_slice::$name, $parameters);
        entrants!([<exact_ $name>], exact::$name, oxclc_slice::exact::$name, $parameters);
    )+}};
    ($name:ident, $scalar:path, $slice:path, $parameters:tt) => {
        entrants!($name 32 f32, $scalar, $slice, $parameters);
        entrants!($name 64 f64, $scalar, $slice, $parameters);
    };
    ($name:ident $bits:literal $T:ident, $scalar:path, $slice:path, ($($x:ident $at:literal),+)) => {pastey::paste! {
        #[unsafe(no_mangle)]
        extern "C" fn [<scalar_ $name _ $bits>]($($x: $T),+) -> $T {
            $scalar($($x),+)
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn [<slice_ $name _ $bits>](columns: &[*mut $T; 4], count: usize) {
            // SAFETY: each column has that many elements.
            unsafe {
                let result = from_raw_parts_mut(columns[3], count);
                $slice($(from_raw_parts(columns[$at], count),)+ result).unwrap();
            }
        }
    }};
}

entrants!(exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sinpi cospi asin acos atan: (x 0));
entrants!(sinh cosh tanh asinh acosh atanh cbrt erf erfc tgamma lgamma: (x 0));
entrants!(atan2 pow hypot: (x 0, y 1));
entrants!(fmod, math::fmod, oxclc_slice::fmod, (x 0, y 1));
