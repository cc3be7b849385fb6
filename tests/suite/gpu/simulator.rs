//! NVIDIA's code, run on the simulation of PTX.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;

use oxclc::device::{Device, Estimates, Simulator, Supplier, Work};
use oxclc::harness::{self, Column};
use oxclc::verify::{self, Job, Verifier};
use oxclc::{Builtin, Overload, Scalar};
use ptx::{Argument, Launch, Module};
use rayon::prelude::*;
use std::sync::LazyLock;

use crate::gpu::NVIDIA;
use crate::support::{
    clangs, overload, oxclc, peer, quietly, run, sample, text, toolchain, tries_everything,
};

/// Each release of clang, with a GPU that it knows.
static COMPILERS: LazyLock<Vec<(u32, &str)>> =
    LazyLock::new(|| clangs().into_iter().zip(["sm_75", "sm_80", "sm_90", "sm_90"]).collect());

fn simulator((version, cpu): (u32, &str)) -> Simulator {
    Simulator::new(toolchain(version, NVIDIA, Some(cpu)))
}

/// Runs `check` for each compiler, with and without flushing, and tells it whose turn it is.
fn on_every_device(check: impl Fn(Device, usize) + Sync) {
    (0..2 * COMPILERS.len()).into_par_iter().for_each(|turn| {
        let simulator = simulator(COMPILERS[turn / 2]).with_ftz(turn % 2 == 1);
        check(simulator.with_estimates(Estimates::Seeded(turn as u64)).device(), turn);
    });
}

#[test]
fn the_builtins_are_within_their_bounds_and_have_the_native_bits() {
    let jobs = |builtins: Vec<&'static Builtin>| -> Vec<Job> {
        builtins.into_iter().flat_map(|b| b.variants.iter().map(move |v| (b, v))).collect()
    };
    let (math, mut others) = (jobs(oxclc::find("math").unwrap()), jobs(oxclc::builtins()));
    others.retain(|job| math.iter().all(|other| other.0.name != job.0.name));
    on_every_device(|device, turn| {
        let verifier = Verifier { device, own: false, strict: true, samples: 1000 };
        let jobs = [sample(math.clone(), 80, turn), sample(others.clone(), 500, turn)].concat();
        assert!(!jobs.is_empty());
        for batch in verifier.batches(&jobs) {
            for report in verifier.sample(batch).unwrap() {
                assert!(
                    report.passed,
                    "{:?}, {}: {report:?}",
                    COMPILERS[turn / 2],
                    verifier.device
                );
            }
        }
    });
}

/// LLVM has flushed halves and the bits of floats, and dropped the widening of long vectors.
#[test]
fn halves_bits_and_widened_vectors_are_left_intact() {
    let cases = [
        ("hypot", Scalar::Half),
        ("fma", Scalar::Half),
        ("fabs", Scalar::Half),
        ("fabs", Scalar::Float),
        ("frexp", Scalar::Float),
        ("ilogb", Scalar::Float),
        ("logb", Scalar::Float),
        ("remquo", Scalar::Float),
        ("convert_double", Scalar::Float),
    ];
    let jobs = cases.map(|(name, scalar)| -> Job {
        let builtin = oxclc::builtins().into_iter().find(|builtin| builtin.name == name).unwrap();
        (builtin, builtin.variants.iter().find(|variant| variant.inputs[0] == scalar).unwrap())
    });
    let compilers = if tries_everything() { &COMPILERS[..] } else { &COMPILERS[1..2] };
    compilers.par_iter().copied().for_each(|compiler| {
        let device = simulator(compiler).with_ftz(true).device();
        let verifier = Verifier { device, own: false, strict: true, samples: 1000 };
        for report in verifier.batches(&jobs).into_iter().flat_map(|b| verifier.sample(b).unwrap())
        {
            assert!(report.passed, "{compiler:?}: {report:?}");
        }
    });
}

#[test]
fn the_routines_give_the_right_results() {
    on_every_device(|device, turn| {
        let routines = sample(oxclc::routines(), 50, turn);
        let (reports, lacking) = verify::runtime::verify(&device, routines).unwrap();
        assert!(lacking.is_empty() && reports.len() > if tries_everything() { 160 } else { 10 });
        for report in reports {
            assert!(report.passed, "{:?}, {device}: {report:?}", COMPILERS[turn / 2]);
        }
    });
}

/// A sample would seldom have these, and no other device has the clocks.
#[test]
fn the_clocks_and_the_copies_of_blocks_run() {
    let mut routines = oxclc::routines();
    routines.retain(|one| one.name.starts_with("clock_") || one.name.contains("group_copy_"));
    let (reports, _) =
        verify::runtime::verify(&simulator(COMPILERS[2]).device(), routines).unwrap();
    assert_eq!(reports.len(), 9);
    reports.iter().for_each(|report| assert!(report.passed, "{report:?}"));
}

/// What `statement` leaves in `out`, which has a word for each of `items` work-items.
fn words(simulator: &Simulator, statement: &str, items: usize) -> Vec<u32> {
    let source = format!("{}kernel void k(global uint *out) {{ {statement} }}", harness::PRELUDE);
    let program = simulator.device().build(&source, Supplier::Oxclc(&Overload::all())).unwrap();
    let mut bytes = vec![0; 4 * items];
    // SAFETY: a simulation checks every access.
    unsafe { program.run("k", &[], &mut [&mut bytes], Work::line(items, items)) }.unwrap();
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn printf_prints_and_a_generic_pointer_knows_its_fence() {
    let long = "x".repeat(500);
    for &compiler in COMPILERS.iter() {
        let simulator = simulator(compiler);
        let fences = "local uint shared; size_t me = get_local_id(0);
            uint *volatile generic_pointer = me ? (uint *)out : (uint *)&shared;
            out[me] = get_fence(generic_pointer) == (me ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);";
        assert_eq!(words(&simulator, fences, 2), [1, 1]);
        if compiler.0 < 19 {
            continue;
        }
        let print = format!(
            r#"int me = get_local_id(0); out[me] = 5 + printf("%d %5.2f|%-4s|%c %lu %#v3hhx %v2hg {long}%v16hld\n",
               me, 3.14159f, "ab", 'k', -1L, (uchar3)(250, 251, me), (half2)(0.5h, 2), (int16)(me));"#
        );
        assert_eq!(words(&simulator, &print, 2), [5, 5]);
        let line = |(me, hex): (&str, &str)| {
            let many = [me; 16].join(",");
            format!("{me}  3.14|ab  |k {} 0xfa,0xfb,{hex} 0.5,2 {long}{many}\n", u64::MAX)
        };
        // A long line takes several calls, between which other work-items print.
        let sorted = |text: String| {
            let mut bytes = text.into_bytes();
            bytes.sort_unstable();
            bytes
        };
        let both = [("0", "0"), ("1", "0x1")].map(line);
        assert_eq!(sorted(simulator.take_log().printed), sorted(both.concat()));
        words(&simulator, &print, 1);
        assert_eq!(simulator.take_log().printed, both[0]);
    }
}

#[test]
fn the_example_of_a_scan_runs() {
    let folder = tempfile::tempdir().unwrap();
    let (source, linked) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/examples/gpu/scan.cl"), folder.path().join("k.ptx"));
    let mut link = oxclc(["link", source, "--target", NVIDIA, "--cpu", "sm_90", "-o"]);
    quietly(link.arg(&linked).args(["--", "-cl-std=CL3.0"]));
    let module = Module::new(&fs::read_to_string(linked).unwrap(), Estimates::Nearest).unwrap();

    let rows =
        |f: fn(u32) -> u32| Vec::from_iter((1..=500).flat_map(|n| f(n).to_le_bytes())).repeat(3);
    let (mut numbers, length) = (rows(|n| n), 500_u64.to_le_bytes());
    let arguments = &mut [Argument::Output(&mut numbers), Argument::Value(&length)];
    module.run("scan", arguments, Launch::new([3, 1, 1], [100, 1, 1])).unwrap();
    assert_eq!(numbers, rows(|n| n * (n + 1) / 2));
}

/// `verify` holds them to no bound on a GPU. Away from their zeros and poles they have ten bits.
#[test]
fn the_native_functions_are_estimates_of_the_right_functions() {
    let mut overloads = Overload::all();
    overloads.retain(|overload| overload.name().starts_with("native_") && overload.lanes == 1);
    let xs = (0..harness::BLOCK).map(|n| Scalar::Float.encode(0.1 + n as f64 / 500.0));
    let (xs, device) = (Column::new(Scalar::Float, xs), Simulator::default().device());
    let harness = harness::Harness::new(&device, overloads, false).unwrap();
    assert_eq!(harness.overloads().len(), 14);
    for (form, overload) in harness.overloads().iter().enumerate() {
        let inputs = vec![xs.clone(); overload.variant.inputs.len()];
        let error = verify::error(overload, &inputs, &harness.run(form, &inputs).unwrap()).unwrap();
        assert!(error > 0.5 && error < 8192.0, "{overload}: {error}");
    }
}

/// The instruction that they start from flushes, whatever the program does.
#[test]
fn half_recip_and_half_divide_keep_subnormals() {
    let table = quietly(&mut oxclc([
        "verify",
        "--device=ptx",
        "--samples=400",
        "half_recip",
        "half_divide",
    ]));
    assert!(table.contains("2 of 2 passed"), "{table}");
}

/// An estimate of the reciprocal may round such a quotient up to 1, and then `x - y` is inexact.
#[test]
fn a_dividend_just_below_half_the_divisor_is_its_own_remainder() {
    let call =
        "fmod((float4)(0x1.fffffep+0f), (float4)(4.0f, -4.0f, 0x1.000002p+2f, 0x1.fffffep+1f))";
    let found = oxclc::eval::evaluate(call, Some(&Simulator::default().device())).unwrap().value;
    assert_eq!(found.lanes, [u64::from(2.0_f32.next_down().to_bits()); 4]);
}

/// A kernel `name` that applies `callee`, which has the type of the scalar `overload`.
fn one_call(name: &str, callee: &str, overload: &Overload) -> String {
    let (ty, count) = (overload.element().name(), overload.variant.inputs.len());
    let each = |f: &dyn Fn(usize) -> String| Vec::from_iter((0..count).map(f)).join(", ");
    format!(
        "kernel void {name}({}, global {ty} *out) {{ size_t i = get_global_id(0); out[i] = {callee}({}); }}\n",
        each(&|n| format!("global {ty} *in{n}")),
        each(&|n| format!("in{n}[i]")),
    )
}

/// The results of such a kernel.
fn apply(program: &oxclc::device::Program, name: &str, inputs: &[Column]) -> Vec<Column> {
    let (mut results, work) = (inputs[0].clone(), Work::line(inputs[0].count(), harness::BLOCK));
    let inputs = Vec::from_iter(inputs.iter().map(|column| &column.bytes[..]));
    // SAFETY: a simulation checks every access.
    unsafe { program.run(name, &inputs, &mut [&mut results.bytes], work) }.unwrap();
    vec![results]
}

#[test]
fn a_fault_that_is_planted_in_the_ptx_is_caught() {
    let (folder, sin) = (tempfile::tempdir().unwrap(), overload("float sin(float x)"));
    let [kernel, linked] = ["k.cl", "k.ptx"].map(|name| folder.path().join(name));
    fs::write(&kernel, one_call("k", "sin", &sin)).unwrap();
    toolchain(22, NVIDIA, Some("sm_90")).link(&kernel, &[sin], &[], &linked).unwrap();
    let (ptx, simulator) = (fs::read_to_string(linked).unwrap(), Simulator::default());

    let inputs = verify::inputs(sin.builtin, sin.variant, 2000);
    let native = harness::natively(&sin, &inputs);
    let differs = |ptx: &str| {
        let program = simulator.device().build("", Supplier::Linked(ptx.as_bytes())).unwrap();
        verify::first_difference(&sin, &inputs, &apply(&program, "k", &inputs), &native).is_some()
    };
    assert!(!differs(&ptx));
    assert_eq!(simulator.take_log().fusable, [""; 0]);
    for (right, wrong) in
        [("fma.rn.f32", "fma.rz.f32"), (".rn.f32", ".rn.ftz.f32"), ("xor.b32", "or.b32")]
    {
        assert!(differs(&ptx.replace(right, wrong)), "{wrong}");
    }
    assert!(!differs(&ptx.replacen("mul.rn.f32", "mul.f32", 1)));
    assert_eq!(simulator.take_log().fusable.len(), 1);
}

#[test]
fn a_simulation_flushes_only_if_it_is_told_to() {
    let half = "*out = as_uint(fma(as_float(*out + 0x800000), 0.5f, 0.0f));";
    let flushed = [false, true].map(|ftz| words(&Simulator::default().with_ftz(ftz), half, 1)[0]);
    assert_eq!(flushed, [0x40_0000, 0]);
}

/// The CUDA C++ Programming Guide's errors for float and double, in steps from the correctly
/// rounded result.
const CUDA_ERRORS: &str = "acos 2 2, acosh 4 3, asin 2 2, asinh 3 3, atan 2 2, atan2 3 2, atanh 3 2, \
    cbrt 1 1, ceil 0 0, cos 2 2, cosh 2 1, cospi 1 2, erf 2 2, erfc 4 5, erfcinv 4 6, erfcx 4 4, \
    erfinv 2 5, exp 2 1, exp10 2 1, exp2 2 1, expm1 1 1, fdim 0 0, floor 0 0, fma 0 0, fmod 0 0, \
    hypot 3 2, log 1 1, log10 2 1, log1p 1 1, log2 1 1, logb 0 0, normcdf 5 5, normcdfinv 5 8, \
    pow 4 2, rcbrt 1 1, remainder 0 0, rhypot 2 1, rint 0 0, round 0 0, rsqrt 2 1, sin 2 2, \
    sinh 3 2, sinpi 1 2, tan 4 2, tanh 2 1, tgamma 5 10, trunc 0 0";

/// This checks the simulation, on code that others have written and run on GPUs. Those errors are
/// for the hardware's estimates, which are better than the manual promises.
#[test]
fn nvidias_own_libdevice_is_within_cudas_errors() {
    let Some(tools) = peer("cuda-nvcc-tools") else { return };
    let (mut source, mut functions) = (harness::PRELUDE.to_owned(), Vec::new());
    for row in sample(CUDA_ERRORS.split(", ").collect(), 3, 0) {
        let [name, float, double] = row.split(' ').collect::<Vec<_>>()[..] else { panic!("{row}") };
        for (symbol, steps) in [(format!("__nv_{name}f"), float), (format!("__nv_{name}"), double)]
        {
            let overload = oxclc::entry(&symbol).unwrap().overload;
            source += &format!(
                "{};\n",
                overload.to_string().replacen(
                    &format!(" {}(", overload.name()),
                    &format!(" {symbol}("),
                    1
                )
            );
            source += &one_call(&format!("k{symbol}"), &symbol, &overload);
            functions.push((symbol, overload, steps.parse::<f64>().unwrap()));
        }
    }
    let options = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang"].map(OsString::from);
    let simulator = (simulator(COMPILERS[2]).with_estimates(Estimates::Nearest))
        .with_options(options)
        .with_options([tools.join("nvvm/libdevice/libdevice.10.bc")]);
    let program = simulator.device().build(&source, Supplier::Routines).unwrap();

    let (mut breaches, mut has_other_bits) = (BTreeSet::new(), false);
    for (symbol, overload, steps) in functions {
        let inputs = verify::inputs(overload.builtin, overload.variant, 1000);
        let results = apply(&program, &format!("k{symbol}"), &inputs);
        let native = harness::natively(&overload, &inputs);
        let difference = verify::first_difference(&overload, &inputs, &results, &native);
        has_other_bits |= difference.is_some();
        let error = verify::error(&overload, &inputs, &results).unwrap();
        if error > steps + 0.5 {
            breaches.insert(format!("{symbol}: {error} ULP; {difference:?}"));
        }
    }
    assert!(has_other_bits && breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn the_commands_take_the_simulation_only_by_name_and_say_what_it_is() {
    assert!(Device::installed().unwrap().iter().all(|device| device.simulator().is_none()));
    assert!(
        quietly(&mut oxclc(["eval", "exp(1.0f)", "--device", "ptx"])).contains("0x1.5bf0a8p+1f")
    );

    let verify = ["verify", "--device", "ptx", "--samples=400", "--count"];
    let table = quietly(oxclc(verify).args(["--ftz", "degrees"]));
    assert!(table.starts_with("oxclc's builtins on a simulation of PTX that flushes;"), "{table}");
    let json = quietly(oxclc(verify).args(["--json", "degrees"]));
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let counts = json["executed"].as_array().unwrap();
    assert_eq!(counts.len(), 3);
    assert!(counts.iter().all(|row| (5.0..100.0).contains(&row["instructions"].as_f64().unwrap())));

    for option in ["--ftz", "--count"] {
        let refusal = run(&mut oxclc(["verify", "fabs", option]));
        assert!(!refusal.status.success() && text(&refusal.stderr).contains("--device ptx"));
    }
}
