//! The unmangled names that an API gives to overloads.

use std::collections::HashMap;

use gentype::Scalar;
use gentype::record::AddressSpace;

use crate::overload::Overload;

/// An unmangled name for an overload.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Such as `__nv_sinf`.
    pub symbol: String,
    /// What it stands for.
    pub overload: Overload,
}

/// One API's entries.
pub struct Entries {
    pub all: Vec<Entry>,
    /// Their places, by the name of the builtin.
    places: HashMap<&'static str, Vec<usize>>,
    /// Where a second result goes.
    space: AddressSpace,
}

impl Entries {
    pub fn new(space: AddressSpace, declare: fn(&mut Self)) -> Self {
        let mut entries = Self { all: Vec::new(), places: HashMap::new(), space };
        declare(&mut entries);
        entries
    }

    /// The symbols of an overload.
    pub fn symbols(&self, overload: &Overload) -> Vec<String> {
        let key = |o: &Overload| (o.element(), o.lanes, o.scalar_form, o.space);
        let places = self.places.get(overload.builtin.name).into_iter().flatten();
        let entries = places.map(|&place| &self.all[place]);
        let same = entries.filter(|entry| key(&entry.overload) == key(overload));
        same.map(|entry| entry.symbol.clone()).collect()
    }

    /// Names the overload of a builtin for a type, if it has one.
    pub fn add(&mut self, symbol: String, name: &str, element: Scalar, lanes: u32) {
        let declared = builtins::all().filter(|builtin| builtin.name == name);
        let mut overloads = declared
            .flat_map(|builtin| Some(Overload::of_variant(builtin, builtin.variant(element)?)))
            .flatten();
        let is_it =
            |o: &Overload| o.lanes == lanes && o.space.is_none_or(|space| space == self.space);
        if let Some(overload) = overloads.find(is_it) {
            self.places.entry(overload.builtin.name).or_default().push(self.all.len());
            self.all.push(Entry { symbol, overload });
        }
    }
}

/// Each word of a list, as the vendor's name and ours: `theirs=ours`, or one name for both.
pub fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split_whitespace().map(|word| word.split_once('=').unwrap_or((word, word)))
}

/// What both vendors call alike. Their `fmax` and `fmin` order the zeros.
pub const COMMON: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc \
    erfcinv erfcx erfinv exp exp10 exp2 expm1 fabs fdim floor fma fmax=fmaximum_num fmin=fminimum_num fmod frexp hypot j0 j1 ldexp \
    lgamma log log10 log1p log2 logb modf nearbyint nextafter pow rcbrt remainder remquo rhypot rint \
    round rsqrt scalbn sin sinh sinpi sqrt tan tanh tgamma trunc y0 y1";
