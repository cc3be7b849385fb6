//! One recipe for each family of builtins: function, interval and number of terms.

mod arc;
mod bessel;
mod close;
mod erf;
mod erfinv;
mod exact;
mod exp;
mod gamma;
mod log;
mod root;
mod rough;
mod short;
mod trig;

use crate::source::Source;

type Recipe = fn(&mut Source);

/// Each recipe, and the name of the file that it writes.
pub const ALL: &[(&str, Recipe)] = &[
    ("arc", arc::recipe),
    ("bessel", bessel::recipe),
    ("erf", erf::recipe),
    ("erfinv", erfinv::recipe),
    ("exact", exact::recipe),
    ("close", close::recipe),
    ("short", short::recipe),
    ("exp", exp::recipe),
    ("gamma", gamma::recipe),
    ("log", log::recipe),
    ("root", root::recipe),
    ("rough", rough::recipe),
    ("trig", trig::recipe),
];
