//! Under fast-math a back end may assume that no value is NaN or infinite.

use std::collections::{BTreeMap, BTreeSet};

use gentype::{Capability, Op, Variant};
use oxclc::{Scalar, verify};

use crate::support::tries_everything;
use crate::trace::{Program, Step, chosen};

/// The first operation on a NaN or an infinity that each step depends on.
fn reliances(steps: &[Step], only_nan: bool) -> Vec<Option<usize>> {
    let mut found: Vec<Option<usize>> = Vec::new();
    for (own, step) in steps.iter().enumerate() {
        let is_special = |&at: &usize| {
            steps[at].value().is_nan() || !only_nan && steps[at].value().is_infinite()
        };
        let settles = |bits| {
            step.scalar == Scalar::Bool
                && step.operands.iter().any(|&at| steps[at].bits == bits && found[at].is_none())
        };
        let inherited = step.operands.iter().find_map(|&at| found[at]);
        found.push(match step.op {
            Some(Op::Select) => found[step.operands[0]].or(found[chosen(steps, step)]),
            Some(Op::And) if settles(0) => None,
            Some(Op::Or) if settles(1) => None,
            Some(Op::Bitcast | Op::Abs | Op::Neg) => inherited,
            // Finite numbers are compared with infinity to tell them from it.
            Some(Op::Eq | Op::Ne | Op::Lt | Op::Le) => inherited.or(step
                .operands
                .iter()
                .any(|at| is_special(at) && steps[*at].op.is_some())
                .then_some(own)),
            _ => inherited.or(step.operands.iter().any(is_special).then_some(own)),
        });
    }
    found
}

/// These pass an infinity through products and ordered comparisons with finite numbers, which a
/// back end has no way to rewrite: an exponent that overflows, the logarithm of 0, or a slope.
const PASS_INFINITY: &str = "pow pown powr rootn smoothstep half_exp half_exp10 half_powr \
    native_exp native_exp10 native_powr";

#[test]
fn finite_results_of_finite_arguments_rely_on_no_nan_or_infinity() {
    let (rows, mut faults) = (if tries_everything() { 5000 } else { 200 }, BTreeMap::new());
    let mut passing = BTreeSet::new();
    let builtins = oxclc::builtins().into_iter().filter(|builtin| builtin.is_lane_wise());
    for builtin in builtins.flat_map(|builtin| [builtin].into_iter().chain(builtin.spec)) {
        let is_of_floats = |variant: &&Variant| {
            variant.inputs.contains(&Scalar::Float) && !variant.results.contains(&Scalar::Half)
        };
        for variant in builtin.variants.iter().filter(is_of_floats) {
            let program = Program::record(variant, &[Capability::Fma, Capability::Sqrt]);
            let columns = verify::inputs(builtin, variant, rows);
            let sampled = (0..columns[0].count()).step_by(1 + columns[0].count() / rows);
            let sampled =
                sampled.map(|row| Vec::from_iter(columns.iter().map(|column| column.get(row))));
            for input in sampled.chain([vec![0; columns.len()]]) {
                let (steps, results) = program.trace(&input);
                if !(0..input.len()).chain(results.clone()).all(|at| steps[at].value().is_finite())
                {
                    continue;
                }
                let reliance = |only_nan| {
                    let found = reliances(&steps, only_nan);
                    results.iter().find_map(|&at| found[at])
                };
                let is_exempt = PASS_INFINITY.split(' ').any(|name| name == builtin.name);
                if let Some(at) = reliance(is_exempt) {
                    faults.insert(builtin.name, (steps[at].op, input));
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
