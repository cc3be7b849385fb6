//! The fast paths' results before they are rounded: for testing their bounds, and for rounding in
//! a direction.

use gentype::{Float, Instance, Val, Value};

use super::close::Close;
use super::functions::{close_of, unrounded_of_floats};
use super::short::Short;
use super::sure::Sure;

/// The interval from `(hi + ends.0) factor 2^power` to the same with `ends.1`, in either order.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Unrounded<B: Instance> {
    pub hi: Val<B, f64>,
    pub ends: (Val<B, f64>, Val<B, f64>),
    pub factor: Val<B, f64>,
    pub power: Val<B, i64>,
    /// Whether it claims to hold the result at all.
    pub is_usual: Val<B, bool>,
}

impl<B: Instance> Unrounded<B> {
    /// That of the function `name` of doubles. An integer argument is given as a double too.
    pub fn of_doubles(name: &str, arguments: &[Val<B, f64>]) -> Option<Self> {
        close_of(name, arguments)?.into()
    }

    /// The same for the function of floats, unless that needs no rounding test.
    pub fn of_floats(name: &str, arguments: &[Val<B, f64>]) -> Option<Self> {
        unrounded_of_floats(name, arguments)
    }

    fn new(hi: Val<B, f64>, ends: (Val<B, f64>, Val<B, f64>), usual: Option<Val<B, bool>>) -> Self {
        let is_number = !(hi + ends.0).is_nan();
        let is_usual = usual.map_or(is_number, |usual| usual & is_number);
        Self { hi, ends, factor: 1.0.into(), power: 0.into(), is_usual }
    }
}

impl<B: Instance, F: Float<Instance = B, Mask = Val<B, bool>>> From<Close<F>>
    for Option<Unrounded<B>>
{
    fn from(close: Close<F>) -> Self {
        let (low, high) = close.ends();
        let plain =
            Unrounded::new(close.y.hi.convert(), (low.convert(), high.convert()), close.is_usual);
        Some(Unrounded {
            factor: close.factor.map_or(plain.factor, F::convert),
            power: close.power.map_or(plain.power, Value::convert),
            ..plain
        })
    }
}

impl<B: Instance> From<Short<B>> for Option<Unrounded<B>> {
    fn from(short: Short<B>) -> Self {
        Some(Unrounded::new(0.0.into(), short.ends(), short.is_usual))
    }
}

impl<F: Float> From<Sure<F>> for Option<Unrounded<F::Instance>> {
    fn from(_: Sure<F>) -> Self {
        None
    }
}
