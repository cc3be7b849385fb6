//! AMD's form of each body, run on the CPU with a model of the instructions that it relies on.
//!
//! This checks the algorithms, and not what LLVM makes of them.

use gentype::{Estimate, Op};
use oxclc::{AddressSpace, Machine, Overload, Scalar, Tier};
use rayon::prelude::*;
use targets::Library;

use crate::gpu::AMD;
use crate::support::{overload, tries_everything};

/// The instructions, whose estimates depend on a `seed` and may be so many `times` as wrong as the
/// manual allows.
struct Gcn {
    seed: u64,
    times: i64,
}

impl Gcn {
    /// `f(x)` to 1 ULP for a float, whose subnormals are flushed, and to 2^29 ULP for a double. Each
    /// extreme comes a third of the time.
    fn estimate(&self, scalar: Scalar, x: u64, f: fn(f64) -> f64) -> u64 {
        let (least, ulps) = match scalar {
            Scalar::Float => (f32::MIN_POSITIVE.into(), self.times),
            _ => (0.0, self.times << 29),
        };
        let flush = |x: f64| if x.abs() < least { 0.0_f64.copysign(x) } else { x };
        let nearest = scalar.encode(flush(f(flush(scalar.decode(x)))));
        let mut random = fastrand::Rng::with_seed(self.seed ^ x);
        let error = [-ulps, ulps, random.i64(-ulps..=ulps)][random.usize(..3)];
        if scalar.decode(nearest).is_normal() {
            nearest.wrapping_add_signed(error)
        } else {
            nearest
        }
    }

    fn apply(&self, op: Op, from: Scalar, to: Scalar, x: &[u64]) -> u64 {
        match op {
            Op::Estimate(Estimate::Reciprocal) | Op::ReciprocalSeed => {
                self.estimate(from, x[0], f64::recip)
            }
            Op::Estimate(Estimate::Sqrt) => self.estimate(from, x[0], f64::sqrt),
            Op::ReciprocalRootSeed => self.estimate(from, x[0], |x| x.sqrt().recip()),
            Op::Scale => from.encode(libm::ldexp(from.decode(x[0]), x[1] as i32)),
            _ => op.meaning(from, to, x),
        }
    }
}

/// Where the form of a scalar `overload` for a release of LLVM lacks the native bits, if anywhere.
fn difference(overload: Overload, (tier, llvm): (Tier, u32), model: &Gcn) -> Option<String> {
    let machine = Machine::new(AMD, "", llvm).unwrap().with_cpu("gfx90a", "").unwrap();
    let module = Library::new(&machine.with_tier(tier), &[overload], &[]).module;
    let rows = if tries_everything() { 20_000 } else { 400 };
    let processor = |op, from, to, x: &[u64]| model.apply(op, from, to, x);
    crate::module::passes::difference(&module, &overload.at(tier), &processor, rows)
}

#[test]
fn every_estimate_within_its_error_gives_the_native_bits() {
    let builtins = ["math", "extra"].into_iter().flat_map(|section| oxclc::find(section).unwrap());
    let builtins =
        builtins.filter(|builtin| builtin.is_lane_wise() && builtin.bound.is_reproducible());
    let is_plain = |overload: &Overload| {
        let is_first = overload.space.is_none_or(|space| space == AddressSpace::Private);
        overload.lanes == 1 && overload.element() != Scalar::Half && is_first
    };
    let overloads = Vec::from_iter(builtins.flat_map(Overload::of).filter(is_plain));
    assert!(overloads.len() > 150);
    let differences = overloads.into_par_iter().enumerate().flat_map_iter(|(turn, overload)| {
        // Release 15 has no correctly rounded root.
        let (model, llvm) = (Gcn { seed: turn as u64, times: 1 }, [15, 22][turn / 2 % 2]);
        let tiers = Tier::all().filter(move |&tier| {
            tier == Tier::Precise || overload.at(tier).builtin.bound != overload.builtin.bound
        });
        // The accurate paths take long here.
        let tiers =
            tiers.filter(move |&tier| tier != Tier::Exact || tries_everything() || turn % 16 == 0);
        tiers.filter_map(move |tier| difference(overload, (tier, llvm), &model))
    });
    assert_eq!(differences.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn estimates_far_beyond_their_error_are_noticed() {
    for prototype in ["float tanh(float x)", "double rsqrt(double x)"] {
        let model = Gcn { seed: 0, times: 1 << 20 };
        assert!(
            difference(overload(prototype), (Tier::Precise, 22), &model).is_some(),
            "{prototype}"
        );
    }
}
