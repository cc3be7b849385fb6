//! The specification's "Math Functions".
//!
//! Each inexact algorithm, here and in the other sections, states its error budget in ULP for the
//! precise tier; the spec tier is only measured. A rounding counts half its own ULP times the
//! result's derivative by it, and a polynomial or a constant counts its true error. The sums are of
//! the first order, at the worst input that a search found, and rounded up: they are no proofs.
//!
//! A result that is scaled into the subnormals rounds again, so its budget is 0.5 plus half the sum.

pub(crate) mod arc;
pub(crate) mod arithmetic;
pub(crate) mod bits;
pub(crate) mod compare;
mod eighths;
pub(crate) mod erf;
pub(crate) mod estimate;
pub(crate) mod exp;
pub(crate) mod exponent;
pub(crate) mod gamma;
pub(crate) mod half;
pub(crate) mod hyperbolic;
pub(crate) mod inverse_hyperbolic;
pub(crate) mod log;
pub(crate) mod pow;
pub(crate) mod reduce;
pub(crate) mod remainder;
pub(crate) mod root;
pub(crate) mod rounding;
pub(crate) mod trig;

families! {
    arc, inverse_hyperbolic, arithmetic, bits, compare, erf, estimate, exp, exponent, gamma, half,
    hyperbolic, log, pow, remainder, root, rounding, trig,
}
