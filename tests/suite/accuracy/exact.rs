//! The exact tier and bfloat16: correctly rounded, in Rust and as compiled code.

use std::fs;

use oxclc::device::{Device, Supplier, Work};
use oxclc::harness::{self, Call, Column};
use oxclc::{Builtin, Overload, Scalar, Tier, exact, verify};
use rayon::prelude::*;

use rug::float::Round;

use super::device::thinned;
use super::fast_paths::toward_and_away_from_zero;
use super::mpfr;
use crate::support::runner::{Group, execute, has_native_bits, is_within_bound};
use crate::support::{
    devices, oxclc, quietly, recent, run, sample, text, toolchain, tries_everything,
};

/// The scalar overload of each builtin and type.
fn scalars(builtins: impl Iterator<Item = &'static Builtin>) -> Vec<Overload> {
    let of =
        |one: &'static Builtin| one.variants.iter().map(move |v| Overload::of_variant(one, v)[0]);
    builtins.flat_map(of).collect()
}

/// In `make test-all` a function of one half or bfloat16 gets every input.
#[test]
fn every_function_is_natively_correctly_rounded() {
    let overloads = scalars(oxclc::of_tier(Tier::Exact).chain(oxclc::of_bfloat16()));
    overloads.par_iter().for_each(|overload| {
        let inputs = match overload.variant.inputs {
            [Scalar::BFloat16, others @ ..]
                if others.len() < 2 && !others.contains(&Scalar::Int) =>
            {
                let spread =
                    |at: usize| (0..1 << 16).map(move |n: u64| n * [1, 40_503][at] % (1 << 16));
                Vec::from_iter(
                    (0..=others.len()).map(|at| Column::new(Scalar::BFloat16, spread(at))),
                )
            }
            _ => verify::inputs(overload.builtin, overload.variant, 20_000),
        };
        let inputs = thinned(inputs);
        let results = harness::natively(overload, &inputs);
        is_within_bound(overload, &inputs, &results);
        if overload.variant.results[0] == Scalar::BFloat16 {
            let mut bits = (0..results[0].count()).map(|at| results[0].get(at));
            assert!(bits.all(|bits| bits == 0x7fc0 || bits & 0x7fff <= 0x7f80), "{overload}");
        }
    });
}

/// Where a function is flat, the last input with one result is very close to a midpoint. Bisection
/// finds such inputs, which only the accurate path can round.
#[test]
fn inputs_next_to_a_midpoint_are_correctly_rounded() {
    let mut overloads = scalars(oxclc::of_tier(Tier::Exact));
    overloads.retain(|one| one.builtin.inputs.len() == 1 && one.element() != Scalar::Half);
    overloads.par_iter().for_each(|overload| {
        let (element, mut random) = (overload.element(), fastrand::Rng::with_seed(1));
        let result = |x: u64| Call { arguments: vec![vec![x]], position: 0 }.natively(overload)[0];
        let boundary = |_| {
            let scale = 2.0_f64.powi(random.i32(-60..60));
            let mut low = element.encode(scale * (2.0 * random.f64() - 1.0));
            let (mut high, first) = (low + (1 << (element.digits() - 1)), result(low));
            while high - low > 1 {
                let middle = low.midpoint(high);
                *if result(middle) == first { &mut low } else { &mut high } = middle;
            }
            [low, high]
        };
        let count = if tries_everything() { 20_000 } else { 200 };
        let inputs = [Column::new(element, (0..count).flat_map(boundary))];
        is_within_bound(overload, &inputs, &harness::natively(overload, &inputs));
    });
}

/// `make hard-cases` has found them. The fast paths cannot round them, in one mode or another.
#[test]
fn the_hardest_known_doubles_are_correctly_rounded_in_each_direction() {
    let mut missing = Vec::from_iter(mpfr::functions().iter().map(|builtin| builtin.name));
    for line in include_str!("hard_cases.tsv").lines().skip(1) {
        let (name, rest) = line.split_once('\t').unwrap();
        let x: Vec<f64> = rest.split('\t').skip(1).map(|word| word.parse().unwrap()).collect();
        let builtin = oxclc::of_tier(Tier::Exact).find(|builtin| builtin.name == name).unwrap();
        let overload = Overload::of_variant(builtin, builtin.variant(Scalar::Double).unwrap())[0];
        let arguments = overload.variant.inputs.iter().zip(&x).map(|(ty, &x)| vec![ty.encode(x)]);
        let nearest = f64::from_bits(
            Call { arguments: arguments.collect(), position: 0 }.natively(&overload)[0],
        );
        let [toward, away] = toward_and_away_from_zero(name, Scalar::Double, &x, nearest);
        let truth = mpfr::truth(name, &x);
        let right = [Round::Nearest, Round::Zero, Round::AwayZero].map(|to| truth.to_f64_round(to));
        assert_eq!([nearest, toward, away], right, "{line}");
        missing.retain(|&other| other != name);
    }
    assert_eq!(missing, [""; 0]);
}

/// For `x = 1 - d` and `y = 5d/32 - 1/4`, the second and the third order in `d` both cancel.
#[test]
fn powers_that_miss_a_double_by_the_fourth_order_are_inexact() {
    for d in (-8..=8).map(|steps| f64::from(steps) * 2.0_f64.powi(-50)) {
        let x = [1.0 - d, 5.0 * d / 32.0 - 0.25];
        let right =
            [Round::Zero, Round::AwayZero].map(|to| mpfr::truth("pow", &x).to_f64_round(to));
        let nearest = exact::pow(x[0], x[1]);
        assert_eq!(toward_and_away_from_zero("pow", Scalar::Double, &x, nearest), right, "{d:e}");
    }
}

#[test]
fn the_gamma_functions_are_right_where_their_table_ends_and_next_to_a_pole() {
    assert_eq!([255.99, -254.99].map(exact::lgamma), [1161.6566690836185, -1157.051334398811]);
    assert_eq!(exact::tgamma((-1.0_f64).next_up()), -9007199254740992.0);
}

/// Toward zero, a result that is below the next power of two has not overflowed.
#[test]
fn an_infinite_nearest_result_may_have_a_finite_one_beside_it() {
    let of =
        |y: f64| toward_and_away_from_zero("hypot", Scalar::Double, &[f64::MAX, y], f64::INFINITY);
    assert_eq!([1.7, 2.1].map(|y| of(y * 2.0_f64.powi(997))[0]), [f64::MAX, f64::INFINITY]);
}

/// A double does not settle these floats, so each has its result in a list.
#[test]
fn the_listed_floats_are_correctly_rounded() {
    let mut count = 0;
    for overload in
        scalars(oxclc::of_tier(Tier::Exact)).iter().filter(|one| one.element() == Scalar::Float)
    {
        let start = format!("pub const {}:", overload.builtin.name);
        let list = include_str!("../../../builtins/src/exact/hard_floats.rs");
        let Some(line) = list.lines().find(|line| line.starts_with(&start)) else { continue };
        let listed =
            line.split("(0x").skip(1).map(|pair| u64::from_str_radix(&pair[..8], 16).unwrap());
        let inputs = [Column::new(Scalar::Float, listed)];
        count += inputs[0].count();
        is_within_bound(overload, &inputs, &harness::natively(overload, &inputs));
    }
    assert!(count > 0);
}

/// Integers have the true values, and `as` rounds them to nearest even.
#[test]
fn exact_results_and_ties_of_two_arguments_round_to_even() {
    for n in 2..=15_u32 {
        for base in (3..5800_u64).step_by(2).take_while(|base| base.pow(n) < 1 << 26) {
            // The second scale makes the result subnormal, where it is rounded to fewer digits.
            for scale in [1.0, 2.0_f32.powi(-152 / n as i32)] {
                let (x, power) =
                    (base as f32 * scale, base.pow(n) as f64 * f64::from(scale).powi(n as i32));
                let results =
                    [exact::pow(x, n as f32), exact::powr(x, n as f32), exact::pown(x, n as i32)];
                assert_eq!(results, [power as f32; 3], "{x:e} to the {n}");
            }
            let (square, power) = ((base * base) as f32, base.pow(n) as f32);
            if base < 1 << 12 {
                assert_eq!(exact::pow(square, n as f32 / 2.0), power, "{square} to the {n}/2");
            }
            if power < 16_777_216.0 {
                assert_eq!(exact::rootn(power, n as i32), base as f32);
            }
        }
    }
    for n in 2..=34_u32 {
        // The bases whose powers have one digit more than a double, or about as many.
        let middle = 2.0_f64.powf(53.5 / f64::from(n)) as u128;
        for base in (middle.saturating_sub(40).max(3)..middle + 40).filter(|base| base % 2 == 1) {
            let Some(power) = base.checked_pow(n).filter(|&power| power < 1 << 56) else {
                continue;
            };
            let (x, y, power) = (base as f64, f64::from(n), power as f64);
            let results = [exact::pow(x, y), exact::powr(x, y), exact::pown(-x, n as i32).abs()];
            assert_eq!(results, [power; 3], "{x} to the {n}");
            assert!(n < 3 || exact::pow(x * x, y / 2.0) == power, "{x} squared to the {n}/2");
        }
    }
    // Ties among the subnormal numbers: 243/2, and 1/2 of the least.
    assert_eq!(exact::pow(3.0 * 2.0_f64.powi(-215), 5.0), f64::from_bits(122));
    assert_eq!([exact::pow(32.0, -215.0), exact::exp2(-1075.0), exact::lgamma(2.0)], [0.0_f64; 3]);
    assert_eq!(exact::atan2(f64::from_bits(3), 2.0), f64::from_bits(1));
    // Pythagorean triples whose hypotenuse has one digit more than a float, or than a double.
    for (m, n) in (0..1000_u64).map(|k| (4001 + 2 * (k % 40), 1500 + 2 * (k / 40))) {
        assert_eq!(
            exact::hypot((m * m - n * n) as f32, (2 * m * n) as f32),
            (m * m + n * n) as f32
        );
        let (m, n) = (m + 90_000_000, n + 40_000_000);
        assert_eq!(
            exact::hypot((m * m - n * n) as f64, (2 * m * n) as f64),
            (m * m + n * n) as f64
        );
    }
    // The quotient is a tie, and the angle is a little less.
    assert_eq!(exact::atan2(f32::from_bits(3), 2.0), f32::from_bits(1));
    assert_eq!([exact::atan2pi(3.0_f32, -3.0), exact::pow(2.0, -150.0)], [0.75, 0.0]);
}

/// For a machine without double, every double and most floats take the accurate path.
#[test]
fn object_code_has_the_native_bits_with_and_without_double() {
    [(22, "x86_64", Some("x86-64-v3"), false), (15, "aarch64", None, true)]
        .into_par_iter()
        .for_each(|(version, architecture, cpu, doubles)| {
            let all = scalars(oxclc::of_tier(Tier::Exact)).into_iter();
            let mut overloads =
                Vec::from_iter(all.step_by(if tries_everything() { 1 } else { 13 }));
            overloads.retain(|one| doubles || one.element() != Scalar::Half);
            let widths =
                |one: &Overload| Overload::of_variant(one.builtin, one.variant).into_iter();
            let group = |one| {
                Group::from(Vec::from_iter(
                    widths(one).find(|wide| wide.lanes == 1 + 3 * u32::from(doubles)),
                ))
            };
            let groups = Vec::from_iter(overloads.iter().map(group));
            assert!(!groups.is_empty());
            let toolchain = toolchain(version, &format!("{architecture}-linux-gnu"), cpu);
            let toolchain = toolchain.with_tier(Tier::Exact).with_doubles(doubles);
            execute(&toolchain, (&groups, 2000), &[], has_native_bits);
        });
}

#[test]
fn without_double_no_float_uses_it() {
    let mut overloads = Overload::all();
    let is_tried =
        |name| name == "fma" || oxclc::of_tier(Tier::Exact).any(|exact| exact.name == name);
    overloads.retain(|one| {
        one.element() == Scalar::Float && one.lanes == 1 && is_tried(one.builtin.name)
    });
    let toolchain = toolchain(recent(), "x86_64-linux-gnu", None).with_tier(Tier::Exact);
    let uses_double =
        |doubles| toolchain.clone().with_doubles(doubles).ir(&overloads).contains("double ");
    assert_eq!([true, false].map(uses_double), [true, false]);
}

#[test]
fn verify_passes_on_each_device_and_on_the_simulation() {
    let mut names = Vec::from_iter(devices().iter().map(Device::to_string));
    names.push("ptx".into());
    names.par_iter().for_each(|device| {
        let mut verify = oxclc(["verify", "--accuracy=exact", "--samples=500", "--device", device]);
        let all = oxclc::of_tier(Tier::Exact).map(|builtin| builtin.name);
        let table = quietly(verify.args(all.filter(|&name| tries_everything() || name == "rsqrt")));
        assert!(
            table.lines().any(|row| row.starts_with("| rsqrt") && row.contains("|   0.5 |")),
            "{table}"
        );
    });
}

#[test]
fn eval_takes_the_tier_natively_and_on_a_device() {
    let x = (1..700).map(f64::from).find(|&x| exact::exp(x) != oxclc::math::exp(x)).unwrap();
    let (call, literal) = (format!("exp({x:?})"), format!("{:e}", exact::exp(x)));
    let eval = |tier, more: &[&str]| quietly(oxclc(["eval", &call, "--accuracy", tier]).args(more));
    let (right, on_device) = (quietly(&mut oxclc(["eval", &literal])), ["--device", "ptx"]);
    assert_eq!([eval("exact", &[]), eval("exact", &on_device)], [right.as_str(); 2]);
    assert_ne!(eval("precise", &[]), right);
}

#[test]
fn link_names_what_is_not_correctly_rounded() {
    let folder = tempfile::tempdir().unwrap();
    let source =
        "kernel void k(global double *x) { *x = sinh(*x) + degrees((float)*x) + sqrt(cbrt(*x)); }";
    fs::write(folder.path().join("k.cl"), source).unwrap();
    let mut link = oxclc(["link", "k.cl", "--target=spir64", "--accuracy=exact", "-o", "k.bc"]);
    let output = run(link.current_dir(&folder));
    assert!(output.status.success());
    assert_eq!(text(&output.stderr), "oxclc: note: `degrees` of float is not correctly rounded\n");
}

#[test]
fn a_kernel_gets_bfloat16_by_its_symbols() {
    let mut overloads = scalars(oxclc::of_bfloat16());
    overloads.retain(|one| {
        one.variant.inputs == [Scalar::BFloat16] && one.variant.results == [Scalar::BFloat16]
    });
    let inputs = [Column::new(Scalar::UShort, 0..1 << 16)];
    for overload in sample(overloads, 12, 0) {
        let name = format!("oxclc_{}_bf16", overload.builtin.name);
        let source = format!(
            "ushort {name}(ushort); ushort2 {name}x2(ushort2);\n\
             kernel void k(global ushort *x, global ushort *y) {{ size_t i = get_global_id(0);\n\
             vstore3((ushort3)({name}(vload3(i, x).x), {name}x2(vload3(i, x).yz)), i, y); }}"
        );
        let program = devices()[0].build(&source, Supplier::Oxclc(&Overload::all())).unwrap();
        let mut results = inputs[0].clone();
        let work = Work::line(results.count() / 3, 16);
        // SAFETY: each work-item has three elements of its own.
        unsafe { program.run("k", &[&inputs[0].bytes], &mut [&mut results.bytes], work) }.unwrap();
        let native = harness::natively(&overload, &inputs);
        assert_eq!(verify::first_difference(&overload, &inputs, &[results], &native), None);
    }
}

/// Every other float is one of these times a power of four.
#[test]
fn rsqrt_rte_is_nearest_from_one_to_four() {
    for x in (1.0_f32.to_bits()..4.0_f32.to_bits()).map(f32::from_bits) {
        let [whole, root] = [x, oxclc::intrinsic::rsqrt_rte(x)].map(|v| (v * 33554432.0) as u64);
        let [below, above] =
            [root - 1, root + 1].map(|edge| u128::from(edge * edge) * u128::from(whole));
        assert!((below..above).contains(&(1 << 75)), "{x}");
    }
}

/// Every other float is one of these times a power of eight.
#[test]
fn cbrt_is_nearest_from_one_to_eight() {
    (1.0_f32.to_bits()..8.0_f32.to_bits()).into_par_iter().map(f32::from_bits).for_each(|x| {
        let [whole, root] = [x, exact::cbrt(x)].map(|v| u128::from((v * 16777216.0) as u32));
        assert!(((root - 1).pow(3)..(root + 1).pow(3)).contains(&(whole << 48)), "{x}");
    });
}
