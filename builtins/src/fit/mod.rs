//! Written by `make fit` from the recipes in `fit/`. Edit those, not this.

#![expect(clippy::approx_constant)]

mod erf;
pub(crate) use erf::*;
mod exp;
pub(crate) use exp::*;
mod log;
pub(crate) use log::*;
mod trig;
pub(crate) use trig::*;
