//! Under fast-math a back end may assume that no value is NaN or infinite.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use gentype::{Op, Variant};
use oxclc::{Ability, Overload, Scalar, Tier, verify};
use targets::module::{Builder, Processor, Profile};

use crate::support::tries_everything;

/// Follows what depends on an operation on a NaN, or unless `only_nan` on an infinity.
struct Watch {
    only_nan: bool,
}

#[derive(Clone, Copy)]
struct Lane {
    scalar: Scalar,
    bits: u64,
    is_computed: bool,
    /// The first such operation.
    reliance: Option<Op>,
}

impl Lane {
    fn value(&self) -> f64 {
        self.scalar.decode(self.bits)
    }
}

impl Processor for Watch {
    type Lane = Lane;

    fn constant(&self, scalar: Scalar, bits: u64) -> Lane {
        Lane { scalar, bits, is_computed: false, reliance: None }
    }

    fn bits(&self, lane: Lane) -> u64 {
        lane.bits
    }

    fn apply(&self, op: Op, from: Scalar, scalar: Scalar, x: &[Lane]) -> Lane {
        let is_special = |x: &Lane| x.value().is_nan() || !self.only_nan && x.value().is_infinite();
        let settles = |bits| {
            scalar == Scalar::Bool && x.iter().any(|x| x.bits == bits && x.reliance.is_none())
        };
        let inherited = x.iter().find_map(|x| x.reliance);
        let reliance = match op {
            Op::Select => x[0].reliance.or(x[if x[0].bits == 0 { 2 } else { 1 }].reliance),
            Op::And if settles(0) => None,
            Op::Or if settles(1) => None,
            Op::Bitcast | Op::Abs | Op::Neg => inherited,
            // Finite numbers are compared with infinity to tell them from it.
            Op::Eq | Op::Ne | Op::Lt | Op::Le => {
                inherited.or(x.iter().any(|x| is_special(x) && x.is_computed).then_some(op))
            }
            _ => inherited.or(x.iter().any(is_special).then_some(op)),
        };
        let bits = op.meaning(from, scalar, &Vec::from_iter(x.iter().map(|x| x.bits)));
        Lane { scalar, bits, is_computed: true, reliance }
    }
}

/// These pass an infinity through products and ordered comparisons with finite numbers, which a
/// back end has no way to rewrite: an exponent that overflows, the logarithm of 0, or a slope.
const PASS_INFINITY: &str = "pow pown powr rootn smoothstep half_exp half_exp10 half_powr \
    native_exp native_exp10 native_powr";

#[test]
fn finite_results_of_finite_arguments_rely_on_no_nan_or_infinity() {
    let (rows, mut faults) = (if tries_everything() { 5000 } else { 200 }, BTreeMap::new());
    let mut passing = BTreeSet::new();
    let builtins = oxclc::builtins().into_iter().chain(oxclc::of_tier(Tier::Spec));
    for builtin in builtins.filter(|builtin| builtin.is_lane_wise()) {
        let is_of_floats = |variant: &&Variant| {
            variant.inputs.contains(&Scalar::Float) && !variant.results.contains(&Scalar::Half)
        };
        for variant in builtin.variants.iter().filter(is_of_floats) {
            let can = Rc::new(|ability, _| matches!(ability, Ability::Fma | Ability::Sqrt));
            let mut builder = Builder::new(Profile::new(Tier::Precise, can));
            builder.overload(Overload::of_variant(builtin, variant)[0].scalar(), &[]);
            let module = builder.finish();
            let columns = verify::inputs(builtin, variant, rows);
            let sampled = (0..columns[0].count()).step_by(1 + columns[0].count() / rows);
            let sampled =
                sampled.map(|row| Vec::from_iter(columns.iter().map(|column| column.get(row))));
            for input in sampled.chain([vec![0; columns.len()]]) {
                let run = |only_nan| {
                    let (watch, given) = (Watch { only_nan }, variant.inputs.iter().zip(&input));
                    let given = Vec::from_iter(
                        given.map(|(&scalar, &bits)| vec![watch.constant(scalar, bits)]),
                    );
                    [module.run(&watch, 0, given.clone()), given].concat().concat()
                };
                if !run(true).iter().all(|lane| lane.value().is_finite()) {
                    continue;
                }
                let reliance = |only_nan| run(only_nan).iter().find_map(|lane| lane.reliance);
                let is_exempt = PASS_INFINITY.split(' ').any(|name| name == builtin.name);
                if let Some(op) = reliance(is_exempt) {
                    faults.insert(builtin.name, (op, input.clone()));
                } else if reliance(false).is_some() {
                    passing.insert(builtin.name);
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:x?}");
    // A small sample misses some of them.
    if tries_everything() {
        assert_eq!(passing, PASS_INFINITY.split(' ').collect(), "an exemption is not needed");
    }
}
