//! What `verify` excuses on a device that flushes subnormal floats.

use oxclc::Scalar;
use oxclc::device::Simulator;
use oxclc::harness::{self, Column};
use oxclc::verify::Verifier;
use serde_json::Value;

use crate::support::{overload, oxclc, run, tries_everything};

const LEAST: f32 = f32::MIN_POSITIVE;
const SUBNORMAL: f32 = LEAST / 4.0;

/// Whether flushing explains that a call gives `found`, which is not its native result.
fn is_excused(strict: bool, prototype: &str, arguments: &[&[f32]], found: f32) -> bool {
    let column =
        |lanes: &[f32]| Column::new(Scalar::Float, lanes.iter().map(|x| x.to_bits().into()));
    let (overload, inputs) =
        (overload(prototype), Vec::from_iter(arguments.iter().map(|x| column(x))));
    let (native, results) =
        (harness::natively(&overload, &inputs)[0].get(0), vec![column(&[found])]);
    assert_ne!(native, results[0].get(0));
    let verifier =
        Verifier { device: Simulator::default().device(), own: !strict, strict, samples: 0 };
    verifier.without_flushing(&overload, &inputs, results).unwrap()[0].get(0) == native
}

#[test]
fn it_excuses_only_what_flushing_can_cause() {
    let sqrt = |x, found| is_excused(true, "float sqrt(float x)", &[&[x]], found);
    assert!(sqrt(SUBNORMAL, 0.0));
    assert!(!sqrt(SUBNORMAL, 1.0) && !sqrt(4.0, 2.0_f32.next_up()) && !sqrt(4.0, 0.0));

    // Only a device's own may flush the bits, and lose the sign of a zero.
    for strict in [false, true] {
        assert_eq!(is_excused(strict, "float fabs(float x)", &[&[SUBNORMAL]], 0.0), !strict);
        let rsqrt = is_excused(strict, "float rsqrt(float x)", &[&[-SUBNORMAL]], f32::INFINITY);
        assert_eq!(rsqrt, !strict);
        let nextafter = "float nextafter(float x, float y)";
        assert_eq!(is_excused(strict, nextafter, &[&[0.0], &[1.0]], LEAST), !strict);
        assert!(!is_excused(strict, "float sin(float x)", &[&[1.5 * LEAST]], 0.0));
    }
}

#[test]
fn a_sum_loses_its_subnormal_terms_and_no_more() {
    let dot = |p: &[f32], q: &[f32], found| {
        is_excused(true, "float dot(float2 p0, float2 p1)", &[p, q], found)
    };
    assert!(dot(&[LEAST, LEAST], &[0.5, 8.0], 8.0 * LEAST));
    assert!(dot(&[SUBNORMAL, 1.0], &[1.0 / LEAST, 1.0], 1.0));
    assert!(dot(&[SUBNORMAL, SUBNORMAL], &[1.0 / LEAST, 0.5 / LEAST], 0.25));
    for wrong in [0.0, 4.0 * LEAST, 1.0, f32::NAN, f32::INFINITY] {
        assert!(!dot(&[LEAST, LEAST], &[0.5, 8.0], wrong), "{wrong}");
    }
    assert!(!dot(&[1e-30, 2.0], &[1.0, 3.0], 6.001));

    let cases: [(_, &[&[f32]], _); 5] = [
        ("float mad(float a, float b, float c)", &[&[1e-30], &[1.0], &[5.0]], 5.001),
        ("float mix(float x, float y, float a)", &[&[1e-30], &[4.0], &[0.5]], 2.001),
        ("float distance(float2 p0, float2 p1)", &[&[3.0, 1e-30], &[0.0, 4.0]], 5.001),
        ("float fast_length(float2 p)", &[&[3.0, 1e-30]], 3.1),
        ("float half_exp(float x)", &[&[1e-30]], 1.1),
    ];
    for (prototype, arguments, wrong) in cases {
        assert!(!is_excused(true, prototype, arguments, wrong), "{prototype}");
    }
}

/// What Mesa 22 gets wrong for other reasons than flushing.
const WRONG_ON_RUSTICL: &str =
    "cospi erfc fma fmax fmin fract maxmag minmag nextafter rootn sinpi tanpi tgamma";

#[test]
fn rusticl_breaches_no_limit_by_flushing() {
    let some = ["atan2", "exp", "frexp", "hypot", "ilogb", "log", "pow", "remquo", "sqrt"];
    let mut verify = oxclc(["verify", "--own", "--json", "--samples=500"]);
    verify.args(if tries_everything() { &["math"][..] } else { &some });
    verify
        .env("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/rusticl.icd")
        .env("RUSTICL_ENABLE", "llvmpipe");
    let json: Value = serde_json::from_slice(&run(&mut verify).stdout).unwrap();
    let results = json["results"].as_array().unwrap();
    assert!(results.len() >= some.len());
    for row in results.iter().filter(|row| row["passed"] == false) {
        assert!(WRONG_ON_RUSTICL.split(' ').any(|name| row["builtin"] == name), "{row}");
    }
}
