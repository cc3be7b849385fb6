//! The specification's "Math Functions".

mod arc;
mod area;
mod arithmetic;
mod bits;
pub(crate) mod compare;
mod erf;
mod estimate;
mod exp;
mod exponent;
mod gamma;
pub(crate) mod half;
mod hyperbolic;
mod log;
mod pow;
mod reduce;
mod remainder;
mod root;
mod rounding;
mod trig;

families! {
    arc, area, arithmetic, bits, compare, erf, estimate, exp, exponent, gamma, half,
    hyperbolic, log, pow, remainder, root, rounding, trig,
}
