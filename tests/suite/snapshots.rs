//! The shape of the IR and of the machine code. `INSTA_UPDATE=always cargo test` accepts changes.

use std::collections::BTreeMap;
use std::fs;
use std::hash::Hasher;
use std::ops::Range;

use oxclc::{Overload, Scalar};

use crate::support::{TARGETS, clang, toolchain};

/// The release that the snapshots were taken with.
const CLANG: u32 = 19;

/// One overload of each signature shape, at widths that targets pass in different ways.
const SHAPES: [&str; 8] = [
    "float sqrt(float x)",
    "half2 fma(half2 a, half2 b, half2 c)",
    "float3 pow(float3 x, float3 y)",
    "float2 ldexp(float2 x, int2 k)",
    "float8 ldexp(float8 x, int k)",
    "half4 nan(ushort4 nancode)",
    "int ilogb(double x)",
    "double16 frexp(double16 x, generic int16 *exp)",
];

fn overload(prototype: &str) -> Overload {
    Overload::all().into_iter().find(|overload| overload.to_string() == prototype).unwrap()
}

#[test]
fn exports_of_each_shape() {
    let Some(_) = clang(CLANG) else { return };
    for (triple, cpu) in TARGETS {
        let ir = toolchain(CLANG, triple, cpu).ir(&SHAPES.map(overload));
        let exports = ir.split("\n\n").filter(|item| item.contains(" alwaysinline "));
        // A CPU's list of features is long, and clang's own.
        let exports = exports.map(|export| match export.split_once(" \"target-features\"") {
            Some((before, after)) => format!("{before} {}", &after[after.find('{').unwrap()..]),
            None => export.into(),
        });
        let name = format!("exports_{}", cpu.unwrap_or(triple));
        insta::assert_snapshot!(name, exports.collect::<Vec<_>>().join("\n\n"));
    }
}

#[test]
fn a_whole_module() {
    let Some(_) = clang(CLANG) else { return };
    let ir = toolchain(CLANG, "spir64", None).ir(&[overload("float log(float x)")]);
    insta::assert_snapshot!("module_spir64", ir);
}

/// How often each instruction occurs in a function that calls one builtin, cold paths apart. The
/// order and the registers change with every patch of LLVM; these counts show real changes.
#[test]
fn instructions_of_hot_builtins() {
    let Some(_) = clang(CLANG) else { return };
    let targets = [
        ("x86", "x86_64-linux-gnu", "x86-64-v3", ["float8", "double4"]),
        ("ptx", "nvptx64-nvidia-cuda", "sm_80", ["float", "double"]),
        ("gcn", "amdgcn-amd-amdhsa", "gfx90a", ["float", "double"]),
    ];
    let folder = tempfile::tempdir().unwrap();
    let (kernel, output) = (folder.path().join("k.cl"), folder.path().join("k.s"));
    for (name, triple, cpu, types) in targets {
        let (toolchain, mut snapshot) = (toolchain(CLANG, triple, Some(cpu)), String::new());
        let precise = ["exp", "log", "sin"].into_iter().flat_map(|name| types.map(|ty| (name, ty)));
        let approximate = ["half_rsqrt", "native_log2", "native_sin"].map(|name| (name, types[0]));
        for (builtin, ty) in precise.chain(approximate) {
            fs::write(&kernel, format!("{ty} caller({ty} x) {{ return {builtin}(x); }}")).unwrap();
            toolchain.link(&kernel, &Overload::all(), &[], &output).unwrap();
            let code = fs::read_to_string(&output).unwrap();
            let body = code.lines().skip_while(|line| !line.starts_with("caller:") && *line != "{");
            let body = body.take_while(|line| !line.starts_with(".Lfunc_end") && *line != "}");
            let mut counts = BTreeMap::new();
            for word in body.filter_map(|line| line.strip_prefix('\t')?.split_whitespace().next()) {
                if word.starts_with(char::is_alphabetic) {
                    *counts.entry(word.trim_end_matches(';')).or_insert(0) += 1;
                }
            }
            snapshot +=
                &format!("{builtin}({ty}): {} instructions\n", counts.values().sum::<u32>());
            snapshot.extend(counts.iter().map(|(word, count)| format!("{count:>5} {word}\n")));
        }
        insta::assert_snapshot!(format!("instructions_{name}"), snapshot);
    }
}

/// Users rely on the bits, so a change to them must be a decision.
#[test]
fn hashes_of_results() {
    let mut snapshot = String::new();
    for builtin in oxclc::builtins().into_iter().filter(|builtin| builtin.bound.is_reproducible()) {
        snapshot += &format!("{:<10}", builtin.name);
        for variant in builtin.variants {
            let (mut hasher, element) = (fnv::FnvHasher::default(), variant.element);
            let mut random = fastrand::Rng::with_seed(1);
            for turn in 0..20_000 {
                let argument = |(scalar, range): (Scalar, &Range<f64>)| match turn % 2 {
                    0 => scalar.encode(range.start + random.f64() * (range.end - range.start)),
                    _ => scalar.truncate(random.u64(..)),
                };
                let input: Vec<_> =
                    builtin.input_types(element).zip(builtin.ordinary).map(argument).collect();
                let (result, output) = (variant.native)(&input);
                for (bits, scalar) in
                    [result].into_iter().chain(output).zip(builtin.result_types(element))
                {
                    hasher.write(
                        &if scalar.decode(bits).is_nan() { u64::MAX } else { bits }.to_le_bytes(),
                    );
                }
            }
            snapshot += &format!(" {} {:016x}", element.name(), hasher.finish());
        }
        snapshot += "\n";
    }
    insta::assert_snapshot!("hashes", snapshot);
}
