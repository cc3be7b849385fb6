//! The shape of the IR and of the machine code. `INSTA_UPDATE=always cargo test` accepts changes.

use std::collections::BTreeMap;
use std::fs;

use oxclc::Overload;

use crate::support::{TARGETS, clang, toolchain};

/// The release that the snapshots were taken with.
const CLANG: u32 = 19;

/// One overload of each signature shape, at widths that targets pass in different ways.
const SHAPES: [&str; 6] = [
    "float sqrt(float x)",
    "half2 fma(half2 a, half2 b, half2 c)",
    "float3 pow(float3 x, float3 y)",
    "float2 ldexp(float2 x, int2 k)",
    "float8 ldexp(float8 x, int k)",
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
        for (builtin, ty) in ["exp", "log", "sin"].into_iter().flat_map(|b| types.map(|ty| (b, ty)))
        {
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
