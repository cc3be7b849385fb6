//! One recipe for each family of builtins: function, interval and number of terms.

mod erf;
mod exp;
mod log;
mod trig;

use crate::sheet::Sheet;

type Recipe = fn(&mut Sheet);

/// Each recipe, and the name of the file that it writes.
pub const ALL: &[(&str, Recipe)] =
    &[("erf", erf::recipe), ("exp", exp::recipe), ("log", log::recipe), ("trig", trig::recipe)];
