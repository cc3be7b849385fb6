//! Object code for each target: it calls no other library, and on CPUs it has the native bits.
//!
//! Generating code is slow, so on each target a builtin is tried in about one overload, and a few
//! in all those of one type. `make test-all` tries every overload.

use std::cell::RefCell;
use std::fs;

use oxclc::device::Simulator;
use oxclc::harness::{Call, Column};
use oxclc::verify::{ON_BITS, Verifier};
use oxclc::{Bound, Overload, Scalar, Tier, verify};

use crate::support::runner::{Group, compile, execute, has_native_bits};
use crate::support::{clangs, overload, recent, toolchain, tries_everything, unresolved};

/// Between them, these pass every type in every way.
const IN_EVERY_OVERLOAD: [&str; 3] = ["abs", "frexp", "ldexp"];

/// The overloads to try, grouped by builtin and type. `turn` varies the choice.
pub fn groups(turn: usize) -> Vec<Group> {
    groups_of(tries_everything(), turn)
}

/// Those of `make test-all` if `everything`, and else those of `make test`.
pub fn groups_of(everything: bool, turn: usize) -> Vec<Group> {
    let (mut random, mut groups) = (fastrand::Rng::with_seed(turn as u64), Vec::new());
    for builtin in oxclc::builtins() {
        let every = everything || IN_EVERY_OVERLOAD.contains(&builtin.name);
        let mut variants = Vec::from_iter(builtin.variants);
        if !everything {
            variants = vec![variants[random.usize(..variants.len())]];
        }
        for variant in variants {
            let all = Overload::of_variant(builtin, variant);
            groups.push(if every { all } else { vec![all[random.usize(..all.len())]] }.into());
        }
    }
    groups
}

/// Those of them that a `tier` has of its own, as they are there.
pub fn groups_in(tier: Tier, turn: usize) -> Vec<Group> {
    let is_own = |group: &Group| {
        tier == Tier::Precise
            || oxclc::of_tier(tier).any(|own| own.name == group.overloads[0].builtin.name)
    };
    let own = groups(turn).into_iter().filter(is_own);
    own.map(|group| Vec::from_iter(group.overloads.iter().map(|o| o.at(tier))).into()).collect()
}

fn has_the_native_bits(version: u32, architecture: &str, cpu: Option<&str>) {
    let toolchain = toolchain(version, &format!("{architecture}-linux-gnu"), cpu);
    execute(
        &toolchain,
        (&groups(version as usize + architecture.len()), 4000),
        &[],
        has_native_bits,
    );
}

#[test]
fn the_spec_tier_has_its_own_native_bits() {
    let toolchain = toolchain(22, "aarch64-linux-gnu", None).with_tier(Tier::Spec);
    execute(&toolchain, (&groups_in(Tier::Spec, 0), 4000), &[], has_native_bits);
}

#[test]
fn a_float_is_fused_with_neither_the_instruction_nor_double() {
    let toolchain = toolchain(recent(), "x86_64-linux-gnu", None).with_doubles(false);
    let fma = overload("float4 fma(float4 a, float4 b, float4 c)");
    execute(&toolchain, (&[vec![fma].into()], 200_000), &[], has_native_bits);
}

/// The specification lets a device take a subnormal argument for a zero, and give a zero for a
/// subnormal result. Beyond that, flushing may cost a second word, and so one step.
#[test]
fn flushing_subnormals_changes_only_what_it_may() {
    let faults = RefCell::new(Vec::new());
    let check = |overload: &Overload, inputs: &[Column], results: &[Column], native: &[Column]| {
        let (builtin, scalar) = (overload.builtin, results[0].scalar);
        if ON_BITS.contains(&builtin.name) {
            return assert_eq!(verify::first_difference(overload, inputs, results, native), None);
        }
        // The terms of a sum may be subnormal when it is not.
        if matches!(builtin.bound, Bound::OfTerms | Bound::FusedOrNot | Bound::TenBits) {
            // `verify` knows how much they can lose, but only for the type that devices flush.
            if overload.element() == Scalar::Float {
                let device = Simulator::default().device();
                let verifier = Verifier { device, own: false, strict: true, samples: 0 };
                let excused = verifier.without_flushing(overload, inputs, results.into()).unwrap();
                has_native_bits(overload, inputs, &excused, native);
            }
            return;
        }
        for index in
            (0..results[0].count()).filter(|&index| results[0].get(index) != native[0].get(index))
        {
            let (call, found) = (Call::at(overload, inputs, index), results[0].get(index));
            let value = |bits| scalar.decode(bits);
            let will_do = |expected: u64| {
                let step = u64::from(scalar.is_float());
                scalar.truncate(expected).abs_diff(found) <= step
                    || value(expected).is_nan() && value(found).is_nan()
                    || value(found) == 0.0 && value(expected).abs() <= least_normal(scalar)
                    // An argument that was taken for a zero may be handed on as it is.
                    || value(expected) == 0.0 && value(found).abs() < least_normal(scalar) && call.own().any(|bits| bits == found)
            };
            // The difference of two coordinates may be subnormal too, where that still matters.
            let exempt = builtin.name == "distance"
                && value(native[0].get(index))
                    < least_normal(scalar) * 2.0_f64.powi(scalar.digits() as i32);
            let mut candidates =
                flushings(overload, &call).into_iter().map(|call| call.natively(overload)[0]);
            if !exempt && !candidates.any(will_do) {
                return faults
                    .borrow_mut()
                    .push(format!("{overload} of {:x?} is {found:x}", call.arguments));
            }
        }
    };
    // These step away from a result that may have been flushed.
    let steps = ["float convert_float_rtp(double x)", "float convert_float_rtn(double x)"];
    let steps = steps.map(|step| Group::from(vec![overload(step)])).into();
    let tiers = Tier::all().map(|tier| (tier, groups_in(tier, 2)));
    for (accuracy, groups) in tiers.chain([(Tier::Precise, steps)]) {
        let toolchain = toolchain(15, "x86_64-linux-gnu", Some("x86-64-v3")).with_tier(accuracy);
        execute(&toolchain, (&groups, 4000), &["-DFLUSH"], check);
    }
    assert_eq!(faults.take(), [""; 0]);
}

fn least_normal(scalar: Scalar) -> f64 {
    if scalar.is_float() { 2.0_f64.powi(scalar.emin() as i32) } else { 0.0 }
}

/// `call`, with the subnormal lanes of each choice of its arguments as zeros.
fn flushings(overload: &Overload, call: &Call) -> Vec<Call> {
    let with_choice = |choice: usize| {
        let mut call = call.clone();
        let arguments = call.arguments.iter_mut().zip(overload.variant.inputs).enumerate();
        for (_, (lanes, &scalar)) in arguments.filter(|(index, _)| choice >> index & 1 == 1) {
            let subnormal =
                lanes.iter_mut().filter(|bits| scalar.decode(**bits).abs() < least_normal(scalar));
            subnormal.for_each(|bits| *bits &= 1 << (scalar.bits() - 1));
        }
        call
    };
    (0..1 << call.arguments.len()).map(with_choice).collect()
}

/// A rare path is a call, which must not keep the loop scalar.
#[test]
fn a_loop_over_a_scalar_builtin_is_vectorized() {
    let folder = tempfile::tempdir().unwrap();
    let (kernel, output) = (folder.path().join("k.cl"), folder.path().join("k.ll"));
    let calls =
        ["exp(x[i])", "log(x[i])", "sin(x[i])", "pow(x[i], 1.5f)", "tgamma(x[i])", "erfc(x[i])"];
    let function = |(index, call)| {
        format!(
            "void f{index}(global float *x) {{ for (int i = 0; i < 256; i++) x[i] = {call}; }}\n"
        )
    };
    fs::write(&kernel, String::from_iter(calls.into_iter().enumerate().map(function))).unwrap();
    for version in clangs()
        .split_off(1)
        .into_iter()
        .filter(|&version| crate::support::clang(version).is_some())
    {
        toolchain(version, "x86_64", Some("x86-64-v3"))
            .link(&kernel, &Overload::all(), &[], &output)
            .unwrap();
        let ir = fs::read_to_string(&output).unwrap();
        let loops = ir.split("\ndefine ").filter(|function| function.contains(" void @f"));
        assert_eq!(
            loops.filter(|body| body.contains("@llvm.fma.v8f32")).count(),
            calls.len(),
            "clang {version}"
        );
    }
}

#[test]
fn x86_64_without_fma_has_the_native_bits() {
    has_the_native_bits(recent(), "x86_64", None);
}

#[test]
fn x86_64_with_fma_has_the_native_bits() {
    has_the_native_bits(22, "x86_64", Some("x86-64-v3"));
}

#[test]
fn aarch64_has_the_native_bits() {
    has_the_native_bits(22, "aarch64", None);
}

/// Left to itself, LLVM gets these wrong where the widths differ.
#[test]
fn aarch64_shuffles_bytes_between_all_widths() {
    let mut groups = Vec::new();
    for builtin in ["shuffle", "shuffle2"].map(|name| oxclc::find(name).unwrap()).concat() {
        let bytes = builtin.variants.iter().filter(|variant| variant.element == Scalar::UChar);
        groups.extend(bytes.map(|variant| Overload::of_variant(builtin, variant).into()));
    }
    for version in clangs() {
        execute(
            &toolchain(version, "aarch64-linux-gnu", None),
            (&groups, 1000),
            &[],
            has_native_bits,
        );
    }
}

#[test]
fn riscv64_has_the_native_bits() {
    has_the_native_bits(recent(), "riscv64", None);
}

#[test]
fn powerpc64le_has_the_native_bits() {
    has_the_native_bits(22, "powerpc64le", None);
}

#[test]
fn gcn_code_calls_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("k.o");
    compile(&toolchain(recent(), "amdgcn-amd-amdhsa", Some("gfx90a")), &groups(0), &[], &object);
    assert_eq!(unresolved(&object), [""; 0]);
}

#[test]
fn ptx_calls_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("k.ptx");
    compile(&toolchain(22, "nvptx64-nvidia-cuda", Some("sm_80")), &groups(1), &[], &output);
    let ptx = fs::read_to_string(output).unwrap();
    assert!(ptx.contains(".func dispatch("));
    assert_eq!(ptx.lines().find(|line| line.starts_with(".extern")), None);
}
