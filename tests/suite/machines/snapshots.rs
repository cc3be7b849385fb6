//! The shape of the IR and of the machine code. `INSTA_UPDATE=always cargo test` accepts changes.

use std::collections::BTreeMap;
use std::fs;
use std::hash::Hasher;
use std::ops::Range;

use oxclc::harness::{self, Column};
use oxclc::{Api, Bound, Overload, Scalar, Toolchain};

use crate::support::{clang, machines, overload, quietly, toolchain, with_spec};

/// The release that the snapshots were taken with.
const CLANG: u32 = 22;

/// One overload of each signature shape, at widths that targets pass in different ways.
const SHAPES: [&str; 13] = [
    "float sqrt(float x)",
    "half2 nextafter(half2 x, half2 y)",
    "float3 pow(float3 x, float3 y)",
    "float2 ldexp(float2 x, int2 k)",
    "float8 ldexp(float8 x, int k)",
    "half4 nan(ushort4 nancode)",
    "int ilogb(double x)",
    "double16 frexp(double16 x, generic int16 *exp)",
    "uchar abs(char x)",
    "int isnan(double x)",
    "short2 shuffle(short4 x, ushort2 mask)",
    "char3 vload3(size_t offset, const constant char *p)",
    "void vstore4(float4 data, size_t offset, local float *p)",
];

#[test]
fn exports_of_each_shape() {
    let Some(_) = clang(CLANG) else { return };
    for (triple, cpu) in machines() {
        let ir = toolchain(CLANG, triple, cpu).ir(&SHAPES.map(overload));
        let exports = ir.split("\n\n").filter(|item| item.contains(" nobuiltin "));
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

/// How often each instruction occurs in a function that returns `call`, cold paths apart. The
/// order and the registers change with every patch of LLVM; these counts show real changes.
fn instructions(
    toolchain: &Toolchain,
    [result, ty]: [&str; 2],
    call: &str,
) -> BTreeMap<String, u32> {
    let folder = tempfile::tempdir().unwrap();
    let (kernel, output) = (folder.path().join("k.cl"), folder.path().join("k.s"));
    let source = format!("{result} caller({ty} x, {ty} y) {{ return {call}; }}");
    fs::write(&kernel, harness::PRELUDE.to_owned() + &source).unwrap();
    toolchain.link(&kernel, &Overload::all(), &["-fomit-frame-pointer".into()], &output).unwrap();
    let code = fs::read_to_string(&output).unwrap();
    let body = code.lines().skip_while(|line| !line.starts_with("caller:") && *line != "{");
    let body = body.take_while(|line| !line.starts_with(".Lfunc_end") && *line != "}");
    let mut counts = BTreeMap::new();
    for word in body.filter_map(|line| line.strip_prefix('\t')?.split_whitespace().next()) {
        if word.starts_with(char::is_alphabetic) {
            *counts.entry(word.trim_end_matches(';').into()).or_insert(0) += 1;
        }
    }
    counts
}

const X86: (&str, Option<&str>) = ("x86_64-linux-gnu", Some("x86-64-v3"));
const PTX: (&str, Option<&str>) = ("nvptx64-nvidia-cuda", Some("sm_80"));
const GCN: (&str, Option<&str>) = ("amdgcn-amd-amdhsa", Some("gfx90a"));
const ARM: (&str, Option<&str>) = ("aarch64-linux-gnu", None);

#[test]
fn instructions_of_hot_builtins() {
    let Some(_) = clang(CLANG) else { return };
    let targets = [
        ("x86", X86, ["float8", "double4"]),
        ("avx512", (X86.0, Some("x86-64-v4")), ["float16", "double8"]),
        ("ptx", PTX, ["float", "double"]),
        ("gcn", GCN, ["float", "double"]),
    ];
    for (name, (triple, cpu), types) in targets {
        let (toolchain, mut snapshot) = (toolchain(CLANG, triple, cpu), String::new());
        let precise = ["exp", "log", "sin"].into_iter().flat_map(|name| types.map(|ty| (name, ty)));
        let approximate = ["half_rsqrt", "native_log2", "native_sin"].map(|name| (name, types[0]));
        for (builtin, ty) in precise.chain(approximate) {
            let counts = instructions(&toolchain, [ty; 2], &format!("{builtin}(x)"));
            snapshot +=
                &format!("{builtin}({ty}): {} instructions\n", counts.values().sum::<u32>());
            snapshot.extend(counts.iter().map(|(word, count)| format!("{count:>5} {word}\n")));
        }
        insta::assert_snapshot!(format!("instructions_{name}"), snapshot);
    }
}

#[test]
fn what_a_target_has_an_instruction_for_is_that_instruction() {
    let Some(_) = clang(CLANG) else { return };
    let mut snapshot = String::new();
    for ((triple, cpu), types, call) in [
        (X86, ["char16"; 2], "add_sat(x, y)"),
        (X86, ["ushort16"; 2], "sub_sat(x, y)"),
        (X86, ["uchar16"; 2], "rhadd(x, y)"),
        (X86, ["short16"; 2], "mul_hi(x, y)"),
        (X86, ["uint8", "int8"], "abs(x)"),
        (X86, ["ulong"; 2], "popcount(x)"),
        (X86, ["uint"; 2], "clz(x)"),
        (X86, ["float8"; 2], "max(x, y)"),
        (X86, ["float8", "half8"], "convert_float8(x)"),
        (X86, ["half8", "float8"], "convert_half8_rtz(x)"),
        (X86, ["int", "int8"], "any(x)"),
        (X86, ["float8"; 2], "select(x, -x, as_int8(y))"),
        (X86, ["uint4"; 2], "shuffle(x, (uint4)(3, 1, 2, 0))"),
        (X86, ["uint8"; 2], "shuffle(x, y)"),
        (ARM, ["int4", "float4"], "convert_int4_sat(x)"),
        (ARM, ["int4", "float4"], "convert_int4_rtn(x)"),
        (ARM, ["long2"; 2], "add_sat(x, y)"),
        (ARM, ["uint"; 2], "bit_reverse(x)"),
        (PTX, ["ulong"; 2], "mul_hi(x, y)"),
        (PTX, ["half", "float"], "convert_half_rtp(x)"),
        (GCN, ["int"; 2], "mul24(x, y)"),
        (GCN, ["uint"; 2], "add_sat(x, y)"),
    ] {
        let counts = instructions(&toolchain(CLANG, triple, cpu), types, call);
        let words = counts.iter().flat_map(|(word, &count)| vec![word.as_str(); count as usize]);
        let plumbing = ["ret", "ld.param", "st.param", "s_waitcnt", "s_setpc", "vzeroupper"];
        let words: Vec<_> =
            words.filter(|word| !plumbing.iter().any(|p| word.starts_with(p))).collect();
        snapshot += &format!("{triple}: {call} of {}: {}\n", types[1], words.join(" "));
    }
    insta::assert_snapshot!("single_instructions", snapshot);
}

/// The forms of the instructions on floats, for each way of asking to flush subnormals or not.
#[test]
fn each_mode_selects_its_form_of_ptx() {
    let Some(_) = clang(CLANG) else { return };
    let folder = tempfile::tempdir().unwrap();
    let [kernel, bitcode, ptx] = ["k.cl", "k.ll", "k.ptx"].map(|name| folder.path().join(name));
    let names = "fadd_rn fsub_rd fmul_ru fdiv_rz frcp_rd fsqrt_ru fmaf_rz fmaf sqrtf floorf fabsf fmaxf \
        double2float_rd int2float_ru float2int_rd dadd_ru dsqrt_rz fast_expf fast_log2f fast_sinf fast_cosf \
        fast_fdividef fmaf_ieee_rn";
    let caller = |name| {
        let overload = oxclc::entry(&format!("__nv_{name}")).unwrap().overload;
        let arguments =
            Vec::from_iter(overload.parameters().into_iter().map(|(_, name)| name)).join(", ");
        let [theirs, ours] = ["__nv_", "call_"].map(|start| {
            overload
                .to_string()
                .replace(&format!(" {}(", overload.name()), &format!(" {start}{name}("))
        });
        format!("{theirs}; {ours} {{ return __nv_{name}({arguments}); }}\n")
    };
    fs::write(&kernel, String::from_iter(names.split(' ').map(caller))).unwrap();

    let (plain, mut snapshot) =
        (toolchain(CLANG, PTX.0, PTX.1).with_api(Api::Libdevice).unwrap(), String::new());
    for mode in ["default", "--ftz", "denormal attribute", "__nvvm_reflect alone"] {
        let attribute = ["-Xclang", "-fdenormal-fp-math-f32=preserve-sign"]
            .into_iter()
            .filter(|_| mode.starts_with("denormal"));
        let options =
            Vec::from_iter(attribute.chain(["-Xclang", "-disable-llvm-passes"]).map(Into::into));
        plain
            .clone()
            .with_ftz(mode == "--ftz")
            .link(&kernel, &Overload::all(), &options, &bitcode)
            .unwrap();
        if mode.starts_with("__nvvm") {
            let flag =
                "!llvm.module.flags = !{!9999}\n!9999 = !{i32 4, !\"nvvm-reflect-ftz\", i32 1}\n";
            fs::write(&bitcode, fs::read_to_string(&bitcode).unwrap() + flag).unwrap();
        }
        quietly(plain.command().args(["-O2", "-S", "-o"]).args([&ptx, &bitcode]));
        snapshot += &format!("{mode}:\n");
        for function in fs::read_to_string(&ptx).unwrap().split(") call_").skip(1) {
            let words = function
                .lines()
                .filter_map(|line| line.strip_prefix('\t')?.split_whitespace().next());
            let on_floats = |word: &&str| word.contains(".f32") || word.ends_with(".f64");
            let words = words.filter(on_floats).filter(|word| {
                !["ld.", "st.", "mov.", "selp."].iter().any(|p| word.starts_with(p))
            });
            snapshot += &format!(
                "  {}: {}\n",
                function.split('(').next().unwrap(),
                Vec::from_iter(words).join(" ")
            );
        }
    }
    insta::assert_snapshot!("ptx_forms", snapshot);
}

/// Users rely on the bits, so a change to them must be a decision. A bound pins the exact ones.
#[test]
fn hashes_of_results() {
    let mut snapshot = String::new();
    let rounds = |bound| matches!(bound, Bound::OneUlp | Bound::OfTerms);
    let precise = oxclc::builtins().into_iter().filter(|builtin| rounds(builtin.bound));
    for builtin in precise.flat_map(with_spec) {
        snapshot += &format!(
            "{:<10}{}",
            builtin.name,
            if builtin.bound == Bound::OpenCl { " (spec)" } else { "" }
        );
        for variant in builtin.variants {
            let mut random = fastrand::Rng::with_seed(1);
            let column = |(&scalar, range): (&Scalar, Range<f64>)| {
                let value = |turn| match turn / 4 % 2 {
                    // A high order of a Bessel function takes long.
                    kind if kind == 0 || builtin.inputs[0].name == "n" && !scalar.is_float() => {
                        scalar.encode(range.start + random.f64() * (range.end - range.start))
                    }
                    _ => scalar.truncate(random.u64(..)),
                };
                Column::new(scalar, (0..20_000).map(value))
            };
            let inputs: Vec<_> =
                variant.inputs.iter().zip(builtin.ordinary_ranges()).map(column).collect();
            let widest = Overload::of_variant(builtin, variant).pop().unwrap();
            let mut hasher = fnv::FnvHasher::default();
            for results in harness::natively(&widest, &inputs) {
                let canonical =
                    |bits| if results.scalar.decode(bits).is_nan() { u64::MAX } else { bits };
                (0..results.count())
                    .for_each(|i| hasher.write(&canonical(results.get(i)).to_le_bytes()));
            }
            snapshot += &format!(" {} {:016x}", variant.element.name(), hasher.finish());
        }
        snapshot += "\n";
    }
    insta::assert_snapshot!("hashes", snapshot);
}
