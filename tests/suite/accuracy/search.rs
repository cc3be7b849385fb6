//! `verify` reaches the inputs where a fault may hide, and does not pass what it has not checked.

use gentype::{Float, gentype};
use oxclc::harness::{self, Column};
use oxclc::verify::{self, Search, Verifier};
use serde_json::Value;

use crate::support::{devices, overload, oxclc, quietly, run, text};

gentype! {
    /// Its error rises toward 3.3, and passes 1 ULP only within some millionths of that.
    fn sqrt(x: gentype) -> gentype for double {
        widths: [1, 2],
        bound: OneUlp,
        opencl: [1.0],
        ordinary: [0.0..10.0],
    }
}

fn sqrt<F: Float>(x: F) -> F {
    let (root, distance) = (x.sqrt(), (x - 3.3).abs());
    let bias = F::from(0.9 * f64::EPSILON) / (distance.sqrt().sqrt() * 20.0 + 1.0);
    let biased = root + (root.fma(-root, x) / (root + root) + bias);
    gentype::Mask::select(distance.lt(0.6), biased, root)
}

#[test]
fn climbing_finds_a_peak_that_as_many_samples_miss() {
    let job = (&BUILTINS[0], &BUILTINS[0].variants[0]);
    let report = |samples, search| {
        let verifier = Verifier { device: devices().remove(0), own: false, strict: true, samples };
        verifier.search(&[job], search).unwrap().remove(0)
    };
    let sampled = report(64_000, Search::default());
    let climbed = report(10_000, Search::default().with_climb(40_000));
    assert!(sampled.passed && sampled.count >= climbed.count, "{sampled:?}");
    assert!(!climbed.passed && climbed.differs.is_none(), "{climbed:?}");
    assert!(climbed.error > 1.0 && climbed.input[0].starts_with("0x1.a666"), "{climbed:?}");
    assert_eq!(native::sqrt(16.0_f64), 4.0);
}

#[test]
fn a_seed_chooses_the_inputs_and_repeats_them() {
    let [first, again, other] = ["7", "7", "8"].map(|seed| {
        let words = ["verify", "half_exp2", "--samples=2000", "--json", "--seed", seed];
        serde_json::from_str::<Value>(&quietly(&mut oxclc(words))).unwrap()
    });
    assert!(first == again && first["seed"] == 7, "{first} {again}");
    assert_ne!(first["results"][0]["input"], other["results"][0]["input"]);
}

#[test]
fn a_fault_in_high_orders_alone_is_found() {
    for prototype in ["double jn(int n, double x)", "float yn(int n, float x)"] {
        let overload = overload(prototype);
        let all = verify::inputs(overload.builtin, overload.variant, 4000);
        let is_high =
            |&row: &usize| (10_000..=65536).contains(&all[0].scalar.integer(all[0].get(row)).abs());
        let rows = Vec::from_iter((0..all[0].count()).filter(is_high));
        let high =
            |column: &Column| Column::new(column.scalar, rows.iter().map(|&r| column.get(r)));
        let inputs = Vec::from_iter(all.iter().map(high));

        let right = harness::natively(&overload, &inputs);
        let faulty = |row| right[0].get(row) + if row < rows.len() { 64 } else { 0 };
        let wrong = [Column::new(right[0].scalar, (0..right[0].count()).map(faulty))];
        assert!(verify::error(&overload, &inputs, &right).unwrap() < 1.0, "{prototype}");
        assert!(verify::error(&overload, &inputs, &wrong).unwrap() > 1.0, "{prototype}");
    }
}

#[test]
fn what_has_no_check_does_not_pass() {
    for (names, unchecked) in [("printf", "printf"), ("get_work_dim mem_fence", "mem_fence")] {
        let output = run(oxclc(["verify", "--json"]).args(names.split(' ')));
        let json: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(json["passed"] == false && json["unchecked"][0] == unchecked, "{json}");
        assert_eq!(output.status.code(), Some(1));
        assert!(text(&output.stderr).contains(&format!("cannot check `{unchecked}`")));
    }
    // No runtime has this builtin of its own.
    let output = run(&mut oxclc(["verify", "--own", "normcdfinv"]));
    assert!(!output.status.success() && text(&output.stderr).contains("none of these"));
}

#[test]
fn a_device_may_flush_if_it_says_so_but_must_build_what_opencl_has() {
    let own = |runtime: &str, names: &[&str]| {
        let mut command = oxclc([&["verify", "--own", "--samples=500"], names].concat());
        command.env("OCL_ICD_VENDORS", format!("/etc/OpenCL/vendors/{runtime}.icd"));
        command
    };
    let flushing = run(own("rusticl", &["exp"]).env("RUSTICL_ENABLE", "llvmpipe"));
    assert!(flushing.status.success(), "{}", text(&flushing.stdout));

    // PoCL calls its `sin` by this name.
    let broken = run(own("pocl", &["--strict", "fabs", "sin"])
        .env("POCL_EXTRA_BUILD_FLAGS", "-D_cl_sin=absent_sin"));
    assert!(
        !broken.status.success() && text(&broken.stderr).contains("absent_sin"),
        "{}",
        text(&broken.stdout)
    );
}
