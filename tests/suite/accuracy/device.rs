//! The compiled library on every device, against MPFR and the native instance.

use std::collections::BTreeSet;

use oxclc::harness::{self, Column, Harness};
use oxclc::verify::{self, Verifier};
use oxclc::{Builtin, Overload};
use rayon::prelude::*;

use crate::support::runner::is_within_bound;
use crate::support::{devices, overload, oxclc, quietly, sample, skipped, tries_everything};

/// At most about 2000 of these inputs, in whole vectors, unless the tests try everything.
pub fn thinned(inputs: Vec<Column>) -> Vec<Column> {
    const RUN: usize = 48;
    let step = if tries_everything() { 1 } else { inputs[0].count().div_ceil(2000) };
    let kept =
        (0..inputs[0].count() / RUN).step_by(step).flat_map(|run| run * RUN..(run + 1) * RUN);
    let column = |all: &Column| Column::new(all.scalar, kept.clone().map(|index| all.get(index)));
    inputs.iter().map(column).collect()
}

/// The bounds themselves, which take no compiler. The other tests show that code has these bits.
#[test]
fn every_builtin_is_natively_within_its_bound_in_each_tier() {
    let mut builtins = oxclc::builtins();
    builtins.extend(oxclc::of_tier(oxclc::Tier::Spec));
    builtins.into_par_iter().for_each(|builtin| {
        for variant in builtin.variants {
            // The widest sees the most lanes, if it sees more than its own.
            let overload = Overload::of_variant(builtin, variant).pop().unwrap();
            let inputs = thinned(verify::inputs(builtin, variant, 1000));
            is_within_bound(&overload, &inputs, &harness::natively(&overload, &inputs));
        }
    });
}

/// Compiling takes a device long, so `make test` tries every overload of a sample of the builtins.
#[test]
fn every_overload_runs_within_its_bound_and_has_the_native_bits() {
    for device in devices() {
        // A process for each core, because PoCL compiles one kernel at a time.
        let names: BTreeSet<_> = oxclc::builtins().iter().map(|builtin| builtin.name).collect();
        let names = sample(Vec::from_iter(names), 12, 0);
        let shares = rayon::current_num_threads().min(names.len());
        let run_share = |share| {
            let mut command =
                oxclc(["verify", "--json", "--samples=16000", "--device", &device.to_string()]);
            command.args((!tries_everything()).then_some("--climb=0"));
            let json = quietly(command.args(names.iter().skip(share).step_by(shares)));
            let json: serde_json::Value = serde_json::from_str(&json).unwrap();
            let count = |report: &serde_json::Value| {
                assert!(report["passed"] == true && report["count"] != 0, "{report}");
                report["overloads"].as_u64().unwrap() as usize
            };
            json["results"].as_array().unwrap().iter().map(count).sum::<usize>()
        };
        let run: usize = (0..shares).into_par_iter().map(run_share).sum();

        let mut overloads = Overload::all();
        overloads.retain(|overload| names.contains(&overload.builtin.name));
        let lacking: Vec<_> = overloads.iter().filter_map(|o| device.lacks(o, false)).collect();
        assert_eq!(run + lacking.len(), overloads.len());
        if let Some(element) = lacking.first() {
            skipped(&format!("{element} on {device}, which lacks it"));
        }
    }
}

#[test]
fn the_spec_tier_is_within_opencls_limits_and_has_its_native_bits() {
    let tiered = oxclc::builtins().into_iter().filter(|builtin| builtin.tiered);
    let mut command = oxclc(["verify", "--accuracy", "spec", "--samples=8000"]);
    command.args((!tries_everything()).then_some("--climb=0"));
    let names = sample(tiered.map(|builtin| builtin.name).collect(), 12, 1);
    let table = quietly(command.arg("lgamma").args(names));
    assert!(
        table.lines().any(|row| row.starts_with("| lgamma ") && row.contains("|    16 |")),
        "{table}"
    );
}

/// Functions with builtins' names and small faults.
mod wrong {
    use gentype::{Float, Int, Mask, Vector, gentype};

    gentype! {
        /// One ULP too far from zero, for one input.
        fn sqrt(x: gentype) -> gentype for float {
            bound: OneUlp,
            opencl: [3.0],
            ordinary: [0.0..10.0],
        }

        /// Rounded twice.
        fn fma(a: gentype, b: gentype, c: gentype) -> gentype for half as float {
            bound: Exact,
            opencl: [0.5],
            ordinary: [-10.0..10.0, -10.0..10.0, -10.0..10.0],
        }

        /// Right but for the sign of zero.
        fn ldexp(x: gentype, k: intn) -> gentype for half as float {
            bound: Exact,
            opencl: [0.5],
            ordinary: [-10.0..10.0, -10.0..10.0],
        }

        /// Rounded to nearest.
        fn vstore_half_rtz(data: gentype) -> halfn for float { access: Store, numbered: true }

        /// As for an unsigned type.
        fn sub_sat(x: gentype, y: gentype) -> gentype for long {}

        /// Its squares overflow.
        fn length(p: [gentype]) -> sgentype for float { widths: [3], bound: TenBits }
    }

    fn vstore_half_rtz<F: Float>(data: F) -> F {
        data
    }

    fn sub_sat<I: Int>(x: I, y: I) -> I {
        x.lt(y).select(I::from(0), x - y)
    }

    fn length<F: Float>(p: impl Vector<F>) -> F {
        p.lanes().fold(F::from(0.0), |sum, x| sum + x * x).sqrt()
    }

    fn sqrt<F: Float>(x: F) -> F {
        x.eq(27.0).select(F::from_bits(x.sqrt().to_bits() + 2), x.sqrt())
    }

    fn fma<F: Float>(a: F, b: F, c: F) -> F {
        a.fma(b, c)
    }

    fn ldexp<F: Float>(x: F, k: F::Int) -> F {
        x.fma(F::pow2(gentype::Value::confine(k, -60, 60)), 0.0)
    }
}

/// A device that quietly ran its own function of that name would pass.
#[test]
fn a_wrong_function_is_rejected() {
    for device in devices() {
        let verifier = Verifier { device, own: false, strict: true, samples: 40_000 };
        let error = |builtin: &'static Builtin| {
            let job = (builtin, &builtin.variants[0]);
            let report = verifier
                .lacks(job)
                .is_none()
                .then(|| verifier.sample(&[job]).unwrap().remove(0))?;
            assert!(!report.passed && report.differs.is_none(), "{report:?}");
            Some((report.error, report.input))
        };
        let (sqrt, input) = error(&wrong::BUILTINS[0]).unwrap();
        assert!((1.0..3.0).contains(&sqrt));
        assert_eq!(input, ["0x1.bp+4f"]);
        assert!(error(&wrong::BUILTINS[1]).is_none_or(|(fma, _)| fma > 0.5 && fma < 0.501));
        assert!(error(&wrong::BUILTINS[2]).is_none_or(|(ldexp, _)| ldexp == f64::INFINITY));
        assert!(wrong::BUILTINS[3..].iter().all(|builtin| error(builtin).unwrap().0 > 1e6));
    }
    assert_eq!(wrong::native::sqrt(4.0_f32), 2.0);
}

/// So having the native bits shows whose code ran.
#[test]
fn the_devices_own_builtins_have_other_bits() {
    let scalar = overload("float sin(float x)");
    let inputs = verify::inputs(scalar.builtin, scalar.variant, 4000);
    let native = harness::natively(&scalar, &inputs);
    for device in devices().into_iter().filter(|device| !device.is_gpu()) {
        let difference = |own| {
            let results =
                Harness::new(&device, vec![scalar], own).unwrap().run(0, &inputs).unwrap();
            verify::first_difference(&scalar, &inputs, &results, &native)
        };
        assert_eq!(difference(false), None);
        assert!(difference(true).is_some(), "{device}");
    }
}
