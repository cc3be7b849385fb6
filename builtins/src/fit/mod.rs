//! Written by `make fit` from the recipes in `tools/fit/`. Edit those, not this.

#![expect(clippy::approx_constant)]

mod arc;
pub(crate) use arc::*;
mod bessel;
pub(crate) use bessel::*;
mod erf;
pub(crate) use erf::*;
mod erfinv;
pub(crate) use erfinv::*;
mod exact;
pub(crate) use exact::*;
mod close;
pub(crate) use close::*;
mod short;
pub(crate) use short::*;
mod exp;
pub(crate) use exp::*;
mod gamma;
pub(crate) use gamma::*;
mod log;
pub(crate) use log::*;
mod root;
pub(crate) use root::*;
mod rough;
pub(crate) use rough::*;
mod trig;
pub(crate) use trig::*;
