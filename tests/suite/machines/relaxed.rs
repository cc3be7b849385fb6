//! The library under options that let a compiler fuse, rearrange or estimate arithmetic.
//!
//! `make test` gives each compiler, option and target a share of the overloads, and `make test-all`
//! gives them all.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;

use oxclc::device::{Simulator, Supplier, Work};
use oxclc::harness::{self, Call, Column, Harness};
use oxclc::{Api, Bound, Overload, Scalar, Tier, Toolchain, math, verify};

use crate::gpu::{AMD, NVIDIA};
use crate::machines::objects::groups_in;
use crate::support::runner::{Group, compile, compile_with_stock_clang, execute_object};
use crate::support::{
    clang, clangs, devices, overload, recent, sample, toolchain, tries_everything,
};

const RELAXED: &str = "-cl-fast-relaxed-math";
const UNSAFE: &str = "-cl-unsafe-math-optimizations";
const FAST: &str = "-ffast-math";
const FUSED: &str = "-ffp-contract=fast";

/// Each of these leans on a step that fast-math would cancel or estimate.
const FRAGILE: [&str; 9] = [
    "float exp2(float x)",
    "float floor(float x)",
    "float4 fma(float4 a, float4 b, float4 c)",
    "float ldexp(float x, int k)",
    "float fmod(float x, float y)",
    "float8 log(float8 x)",
    "float div_rte(float x, float y)",
    "double sin(double x)",
    "double tgamma(double x)",
];

/// Those, and one in `share` of the other groups that compute with floats.
fn chosen(tier: Tier, share: usize, turn: usize) -> Vec<Group> {
    let mut all = groups_in(tier, turn);
    all.retain(|group| group.overloads.len() == 1 || tries_everything());
    all.retain(|group| {
        group.overloads[0].element().is_float() && !is_in_memory(&group.overloads[0])
    });
    let fragile = FRAGILE.map(|prototype| Group::from(vec![overload(prototype).at(tier)]));
    fragile.into_iter().chain(sample(all, share, turn)).collect()
}

fn is_in_memory(overload: &Overload) -> bool {
    overload.in_memory().is_some()
}

/// `results`, with the native ones in their place where fast-math promises nothing: where an
/// argument or a result is not finite, where an argument is outside the `domain`, and for the sign
/// of a zero.
fn where_promised(
    domain: fn(f64) -> bool,
    overload: &Overload,
    inputs: &[Column],
    results: &[Column],
    native: &[Column],
) -> Vec<Column> {
    let is_finite = |scalar: Scalar, bits| scalar.decode(bits).is_finite();
    let is_promised = |index| {
        let arguments = Call::at(overload, inputs, index).arguments;
        let mut columns = inputs.iter().zip(arguments);
        columns
            .all(|(column, lanes)| lanes.into_iter().all(|bits| domain(column.scalar.decode(bits))))
            && native.iter().all(|column| is_finite(column.scalar, column.get(index)))
    };
    let promised: Vec<_> = (0..inputs[0].count()).map(is_promised).collect();
    let column = |(found, native): (&Column, &Column)| {
        let is_zero = |bits| native.scalar.decode(bits) == 0.0;
        let bits = (0..found.count()).map(|index| match (found.get(index), native.get(index)) {
            (found, native) if !promised[index] || is_zero(found) && is_zero(native) => native,
            (found, _) => found,
        });
        Column::new(native.scalar, bits)
    };
    results.iter().zip(native).map(column).collect()
}

/// What is wrong with `results` under `option`. If a quotient `may_be_estimated`, an inexact scalar
/// builtin is only held to OpenCL's limit.
fn fault(
    (option, may_be_estimated): (&str, bool),
    overload: &Overload,
    inputs: &[Column],
    (results, native): (&[Column], &[Column]),
) -> Option<String> {
    let (builtin, element) = (overload.builtin, overload.element());
    let results = match option {
        FUSED => results.to_vec(),
        // OpenCL's relaxed quotient has this domain, and some of these are nothing else.
        _ if may_be_estimated && builtin.bound == Bound::TenBits => {
            where_promised(|x| x.abs().log2().abs() <= 62.0, overload, inputs, results, native)
        }
        _ => where_promised(f64::is_finite, overload, inputs, results, native),
    };
    let difference = verify::first_difference(overload, inputs, &results, native)?;
    let limit = match builtin.bound {
        bound if !bound.is_reproducible() => builtin.limit(element),
        Bound::Exact => return Some(difference),
        _ if may_be_estimated && overload.lanes == 1 => builtin.opencl_limit(element).min(16.0),
        _ => return Some(difference),
    };
    let error = verify::error(overload, inputs, &results).unwrap();
    (error > limit).then(|| format!("{error} ULP: {difference}"))
}

/// How a kernel gets the library.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Link,
    StockClang,
}

fn on_cpu(toolchain: &Toolchain, groups: &[Group], option: &str, route: Route) {
    let (machine, faults) = (toolchain.machine(), RefCell::new(Vec::new()));
    let estimates = ["x86_64", "powerpc64le"].contains(&machine.family().names()[0]);
    let may_be_estimated =
        estimates && route == Route::StockClang && machine.llvm() < 22 && option != FUSED;
    let check = |overload: &Overload, inputs: &[Column], results: &[Column], native: &[Column]| {
        faults.borrow_mut().extend(fault(
            (option, may_be_estimated),
            overload,
            inputs,
            (results, native),
        ));
    };
    execute_object(toolchain, (groups, 1500), &[], check, |object| match route {
        Route::Link => compile(toolchain, groups, &[option], object),
        Route::StockClang => compile_with_stock_clang(toolchain, groups, &[option], object),
    });
    assert_eq!(
        faults.take(),
        [""; 0],
        "{option} with clang {} for {}",
        machine.llvm(),
        machine.triple()
    );
}

macro_rules! matrix {
    ($($name:ident: $version:expr, $triple:literal, $cpu:expr, $tier:ident, $option:ident, $route:ident;)+) => {$(
        #[test]
        fn $name() {
            let toolchain = toolchain($version, concat!($triple, "-linux-gnu"), $cpu).with_tier(Tier::$tier);
            let groups = chosen(Tier::$tier, SHARE, stringify!($name).len());
            on_cpu(&toolchain, &groups, $option, Route::$route);
        }
    )+};
}

/// One in so many groups is tried on each CPU.
const SHARE: usize = 8;

const V3: Option<&str> = Some("x86-64-v3");

matrix! {
    clang_15_relaxes_x86_64_v3: 15, "x86_64", V3, Precise, RELAXED, StockClang;
    clang_15_relaxes_the_spec_tier: 15, "x86_64", V3, Spec, UNSAFE, StockClang;
    recent_clang_relaxes_baseline_x86_64: recent(), "x86_64", None, Precise, FAST, StockClang;
    recent_clang_relaxes_through_link: recent(), "x86_64", V3, Precise, FAST, Link;
    clang_22_relaxes_x86_64_v3_too: 22, "x86_64", V3, Precise, FAST, StockClang;
    clang_22_relaxes_the_exact_tier: 22, "x86_64", V3, Exact, FAST, StockClang;
    clang_22_fuses: 22, "x86_64", V3, Precise, FUSED, Link;
    clang_15_relaxes_aarch64: 15, "aarch64", None, Precise, FAST, StockClang;
    recent_clang_relaxes_riscv64_by_link: recent(), "riscv64", None, Precise, FAST, Link;
}

/// Before release 22, LLVM moves a half on POWER8 only with calls of the compiler's runtime.
#[test]
fn recent_clang_relaxes_powerpc64le() {
    let mut groups = chosen(Tier::Precise, SHARE, 0);
    groups.retain(|group| !group.overloads[0].computes_with(Scalar::Half));
    on_cpu(&toolchain(recent(), "powerpc64le-linux-gnu", None), &groups, FAST, Route::StockClang);
}

#[test]
fn the_vendors_names_withstand_fast_math() {
    for api in [Api::Libdevice, Api::Ocml] {
        let entries = api.entries().iter().filter(|entry| entry.overload.element().is_float());
        let group = |entry: &'static oxclc::Entry| Group {
            overloads: vec![entry.overload],
            symbol: Some(&entry.symbol),
        };
        let groups = sample(entries.map(group).collect(), SHARE, 0);
        let toolchain = toolchain(15, "x86_64-linux-gnu", V3).with_api(api).unwrap();
        on_cpu(&toolchain, &groups, RELAXED, Route::StockClang);
    }
}

/// A runtime that takes SPIR obeys the attributes that clang has left in it.
#[test]
fn a_linked_kernel_withstands_fast_math_on_each_device() {
    let folder = tempfile::tempdir().unwrap();
    let source = "kernel void k(global float *x) { x[0] = exp2(x[0]); x[1] = sin(x[1]); }";
    let kernel = folder.path().join("k.cl");
    fs::write(&kernel, source).unwrap();
    for device in devices().into_iter().filter(|device| !device.is_gpu()) {
        let format = device.takes().unwrap();
        let linked = kernel.with_extension(format);
        let toolchain = toolchain(15, if format == "spv" { "spirv64" } else { "spir64" }, None);
        toolchain.link(&kernel, &Overload::all(), &[RELAXED.into()], &linked).unwrap();
        let program = device.build(source, Supplier::Linked(&fs::read(linked).unwrap())).unwrap();

        let mut x = [0.4_f32, 100.0].map(f32::to_le_bytes);
        // SAFETY: it touches these two floats.
        unsafe { program.run("k", &[], &mut [x.as_flattened_mut()], Work::line(1, 1)) }.unwrap();
        assert_eq!(x.map(f32::from_le_bytes), [math::exp2(0.4), math::sin(100.0)], "{device}");
    }
}

#[test]
fn nvidias_code_keeps_its_bits_and_leaves_nothing_to_fuse() {
    for (version, option) in [(15, RELAXED), (15, FUSED), (recent(), FAST), (22, FAST), (22, FUSED)]
    {
        let simulator =
            Simulator::new(toolchain(version, NVIDIA, Some("sm_80"))).with_options([option]);
        let groups = chosen(Tier::Precise, 3 * SHARE, version as usize + option.len());
        let mut overloads = Vec::from_iter(groups.into_iter().map(|group| group.overloads[0]));
        overloads.retain(|overload| overload.builtin.bound.is_reproducible());
        let harness = Harness::new(&simulator.device(), overloads.clone(), false).unwrap();
        assert_eq!(simulator.take_log().fusable, [""; 0], "{option} with clang {version}");
        for (form, overload) in overloads.iter().enumerate() {
            let inputs = verify::inputs(overload.builtin, overload.variant, 100);
            let (results, native) =
                (harness.run(form, &inputs).unwrap(), harness::natively(overload, &inputs));
            let fault = fault((option, false), overload, &inputs, (&results, &native));
            assert_eq!(fault, None, "{option} with clang {version}");
        }
    }
}

/// How often each instruction that rounds occurs in the code for `body`, a function of `x` and `y`.
fn arithmetic(toolchain: &Toolchain, body: &str, option: &str) -> BTreeMap<&'static str, usize> {
    let folder = tempfile::tempdir().unwrap();
    let (kernel, output) = (folder.path().join("k.cl"), folder.path().join("k.s"));
    let function =
        |ty| format!("void of_{ty}(global {ty} *p) {{ {ty} x = p[0], y = p[1]; *p = {body}; }}\n");
    fs::write(&kernel, ["float", "double"].map(function).concat()).unwrap();
    let options = [option, "-fno-slp-vectorize"].map(Into::into);
    toolchain.link(&kernel, &Overload::all(), &options, &output).unwrap();

    // A back end is free to choose the signs of operands, and where the constants go.
    let kinds = [
        ("div_", "div"),
        ("div", "div"),
        ("rcp", "estimate"),
        ("rsq", "estimate"),
        ("sqrt", "sqrt"),
        ("fma", "fma"),
        ("madd", "fma"),
        ("msub", "fma"),
        ("mad", "fma"),
        ("mac", "fma"),
        ("mul", "mul"),
        ("add", "add"),
        ("sub", "add"),
    ];
    let code = fs::read_to_string(output).unwrap();
    let words = code.lines().filter_map(|line| line.strip_prefix('\t')?.split_whitespace().next());
    let on_floats = |word: &&str| {
        word.contains("f32") || word.contains("f64") || word.ends_with("ss") || word.ends_with("sd")
    };
    let mut counts = BTreeMap::new();
    for word in words.filter(on_floats).filter(|word| !word.starts_with('.')) {
        if let Some((_, kind)) = kinds.into_iter().find(|(stem, _)| word.contains(stem)) {
            *counts.entry(kind).or_insert(0) += 1;
        }
    }
    counts
}

fn inspected() -> impl Iterator<Item = Toolchain> {
    let targets = [(AMD, "gfx90a"), (NVIDIA, "sm_80"), ("x86_64", "x86-64-v3")];
    let clangs = clangs().into_iter().filter_map(clang);
    clangs.flat_map(move |clang| {
        targets.map(|(triple, cpu)| Toolchain::probe(clang.clone(), triple, Some(cpu)).unwrap())
    })
}

#[test]
fn amds_arithmetic_is_the_same_under_every_option() {
    // Fast-math drops the zeros that `sin` and `erfc` add on their rare paths.
    let bodies = [(FUSED, "sin(pow(tanh(erfc(x)), y))"), (FAST, "pow(tanh(sqrt(x)), log(y))")];
    for toolchain in
        inspected().filter(|toolchain| toolchain.machine().triple().starts_with("amdgcn"))
    {
        for (option, body) in bodies {
            let plain = arithmetic(&toolchain, body, "-ffp-contract=off");
            assert!(plain["fma"] > 100 && plain["estimate"] > 0, "{plain:?}");
            assert_eq!(
                arithmetic(&toolchain, body, option),
                plain,
                "{option}, clang {}",
                toolchain.machine().llvm()
            );
        }
    }
}

#[test]
fn a_kernels_own_arithmetic_is_not_fused_with_ours_and_constants_still_fold() {
    for toolchain in inspected() {
        let context =
            format!("clang {} for {}", toolchain.machine().llvm(), toolchain.machine().triple());
        // The first starts with a difference, and the second ends with a product.
        let counts = arithmetic(&toolchain, "ldexp(fdim(x * y, y), (int)y) + x", FUSED);
        assert!(counts["add"] == 4 && !counts.contains_key("fma"), "{context}: {counts:?}");

        let counts = arithmetic(&toolchain, "exp(log((__typeof__(x))3))", "-ffp-contract=on");
        assert_eq!(counts, BTreeMap::new(), "{context}");
    }
}
