//! The specification's "Math Functions".

mod arithmetic;
mod erf;
mod exp;
mod exponent;
mod log;
mod pow;
mod reduce;
mod trig;

families!(arithmetic, erf, exp, exponent, log, pow, trig);
