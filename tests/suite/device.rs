//! The compiled library on every device, against MPFR and the native instance.

use oxclc::harness::{self, Harness};
use oxclc::verify::{self, Verifier};
use oxclc::{Builtin, Scalar};
use rayon::prelude::*;

use crate::support::{devices, oxclc, quietly, skipped};

#[test]
fn every_overload_is_within_its_bound_and_has_the_native_bits() {
    for device in devices() {
        // A process for each core, because PoCL compiles one kernel at a time.
        let (all, shares) = (oxclc::builtins(), rayon::current_num_threads());
        (0..shares.min(all.len())).into_par_iter().for_each(|share| {
            let builtins = all.iter().skip(share).step_by(shares);
            let mut command = oxclc(["verify", "--json", "--device", &device.to_string()]);
            let json = quietly(command.args(builtins.clone().map(|builtin| builtin.name)));
            let json: serde_json::Value = serde_json::from_str(&json).unwrap();
            let reports = json["results"].as_array().unwrap();
            assert!(reports.iter().all(|report| report["passed"] == true), "{json}");

            let verifier = Verifier { device: device.clone(), own: false, samples: 0 };
            let variants = builtins.flat_map(|builtin| builtin.variants);
            let (covered, lacking): (Vec<_>, Vec<_>) =
                variants.map(|v| v.element).partition(|&e| verifier.covers(e));
            assert_eq!(reports.len(), covered.len());
            if let Some(element) = lacking.first() {
                skipped(&format!("{} on {device}, which lacks it", element.name()));
            }
        });
    }
}

/// Functions with builtins' names and small faults.
mod wrong {
    use gentype::{Float, Mask, gentype};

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
        let verifier = Verifier { device, own: false, samples: 40_000 };
        let error = |builtin: &'static Builtin| {
            let element = builtin.variants[0].element;
            let report =
                verifier.covers(element).then(|| verifier.sample(builtin, element).unwrap())?;
            assert!(!report.passed && report.differs.is_none(), "{report:?}");
            Some((report.error, report.input))
        };
        let (sqrt, input) = error(&wrong::BUILTINS[0]).unwrap();
        assert!((1.0..3.0).contains(&sqrt));
        assert_eq!(input, ["0x1.bp+4f"]);
        assert!(error(&wrong::BUILTINS[1]).is_none_or(|(fma, _)| fma > 0.5 && fma < 0.501));
        assert!(error(&wrong::BUILTINS[2]).is_none_or(|(ldexp, _)| ldexp == f64::INFINITY));
    }
    assert_eq!(wrong::native::sqrt(4.0_f32), 2.0);
}

/// So having the native bits shows whose code ran.
#[test]
fn the_devices_own_builtins_have_other_bits() {
    let (sin, float) = (oxclc::builtin("sin").unwrap(), Scalar::Float);
    let inputs = verify::inputs(sin, float, 4000);
    let (scalar, native) =
        (harness::overloads(sin, float)[0], harness::natively(sin, float, &inputs));
    for device in devices() {
        let difference = |own| {
            let results =
                Harness::new(&device, vec![scalar], own).unwrap().run(0, &inputs).unwrap();
            verify::first_difference(&scalar, &inputs, &results, &native)
        };
        assert_eq!(difference(false), None);
        assert!(difference(true).is_some(), "{device}");
    }
}
