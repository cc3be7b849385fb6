//! A kernel that is linked for a GPU is ready to load.

pub mod cuda;
mod fences;
mod kit;
mod launch;
mod routines;
mod simulator;

use std::fs;
use std::path::Path;
use std::process::Command;

use oxclc::{Formal, Overload, Routine, Toolchain, harness};
use rayon::prelude::*;

use crate::support::{
    clangs, oxclc, peer, quietly, recent, run, sample, text, tool, toolchain, unresolved,
};

pub const NVIDIA: &str = "nvptx64-nvidia-cuda";
pub const AMD: &str = "amdgcn-amd-amdhsa";
const GPUS: [(&str, &str); 4] =
    [(NVIDIA, "sm_75"), (NVIDIA, "sm_90"), (AMD, "gfx90a"), (AMD, "gfx1100")];

/// Makes a cubin or a code object of `linked`, and checks that nothing is left undefined.
pub fn finish(linked: &Path, (triple, cpu): (&str, &str)) {
    let loadable = linked.with_extension("loadable");
    if triple == AMD {
        quietly(tool("ld.lld").args(["-shared", "--no-undefined", "-o"]).args([&loadable, linked]));
        return assert_eq!(unresolved(&loadable), [""; 0]);
    }
    // The driver has `vprintf`.
    let ptx = fs::read_to_string(linked).unwrap();
    assert_eq!(
        ptx.lines().find(|line| line.starts_with(".extern") && !line.contains("vprintf")),
        None
    );
    if let Some(tools) = peer("cuda-nvcc-tools") {
        let mut ptxas = Command::new(tools.join("bin/ptxas"));
        quietly(ptxas.args(["-O0", "-arch", cpu, "-o"]).args([&loadable, linked]));
    }
}

fn output_for(folder: &Path, triple: &str) -> std::path::PathBuf {
    folder.join(if triple == AMD { "k.o" } else { "k.ptx" })
}

#[test]
fn the_examples_go_from_source_to_loadable_code() {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/gpu");
    GPUS.into_par_iter().for_each(|gpu @ (triple, cpu)| {
        let folder = tempfile::tempdir().unwrap();
        let linked = output_for(folder.path(), triple);
        for example in ["reduction.cl", "scan.cl", "histogram.cl"] {
            let mut link = oxclc(["link", "--target", triple, "--cpu", cpu, "-o"]);
            quietly(link.arg(&linked).arg(examples.join(example)).args(["--", "-cl-std=CL3.0"]));
            finish(&linked, gpu);
        }
    });
}

/// LLVM adds the calls for `printf` after it has linked the library.
#[test]
fn stock_clang_links_printf_for_amd() {
    let folder = tempfile::tempdir().unwrap();
    let [library, object] = ["oxclc.bc", "k.o"].map(|name| folder.path().join(name));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/gpu/histogram.cl");
    for version in [15, 22] {
        let toolchain = toolchain(version, AMD, Some("gfx90a"));
        toolchain.build(&Overload::of(oxclc::find("vload").unwrap()[0]), &library).unwrap();
        let mut clang = toolchain.command();
        clang.args([
            "-O2",
            "-c",
            "-cl-std=CL2.0",
            "-w",
            source,
            "-Xclang",
            "-mlink-builtin-bitcode",
            "-Xclang",
        ]);
        clang.arg(&library);
        if toolchain.machine().llvm() == 15 {
            clang.args(["-Xclang", "-no-opaque-pointers"]);
        }
        quietly(clang.arg("-o").arg(&object));
        finish(&object, (AMD, "gfx90a"));
        assert_has_format(&object, "bytes, from %v4hhx on");
    }
}

#[test]
fn link_keeps_printf_for_amd() {
    let folder = tempfile::tempdir().unwrap();
    let object = output_for(folder.path(), AMD);
    let source = r#"kernel void k(global int4 *p) { p->x = printf("seen %v4hld", *p); }"#;
    for version in clangs() {
        assert_eq!(link(&toolchain(version, AMD, Some("gfx1100")), source, &object), "");
        finish(&object, (AMD, "gfx1100"));
        assert_has_format(&object, "seen %v4hld");
    }
}

/// AMD's runtime reads the formats from the notes of a code object.
fn assert_has_format(object: &Path, format: &str) {
    let notes = quietly(tool("llvm-readelf").arg("--notes").arg(object));
    assert!(notes.contains(format), "{notes}");
}

/// Kernels that call each routine with arguments that are only known at run time.
fn callers(routines: &[Routine]) -> String {
    let call = |routine: &Routine| {
        let argument = |formal: &Formal| match formal {
            Formal::Event => "event".into(),
            Formal::Variadic => "*(global float4 *)p".into(),
            Formal::Pointer { .. } if routine.name == "printf" => r#""%v4hlf""#.into(),
            Formal::Pointer { .. } => {
                format!("({})*(volatile global size_t *)p", formal.declare(""))
            }
            _ => format!("*(volatile global {} *)p", formal.declare("")),
        };
        let arguments: Vec<_> = routine.parameters.iter().map(argument).collect();
        let call = format!("{}({})", routine.name.trim_start_matches('_'), arguments.join(", "));
        match routine.result {
            Some(Formal::Pointer { .. }) => {
                format!("*(volatile global size_t *)p = (size_t){call};\n")
            }
            Some(Formal::Event) | None => format!("{call};\n"),
            Some(result) => format!("*(volatile global {} *)p = {call};\n", result.declare("")),
        }
    };
    let kernel = |(index, routines): (usize, &[Routine])| {
        let calls: String = routines.iter().map(call).collect();
        format!("kernel void k{index}(global void *p) {{\nevent_t event = 0;\n{calls}}}\n")
    };
    let overloaded = routines.iter().filter(|r| r.name != "printf" && !r.name.starts_with("__"));
    let prototypes =
        overloaded.map(|routine| format!("__attribute__((overloadable)) {routine};\n"));
    harness::PRELUDE.to_owned()
        + &prototypes.chain(routines.chunks(8).enumerate().map(kernel)).collect::<String>()
}

fn link(toolchain: &Toolchain, source: &str, output: &Path) -> String {
    let kernel = output.with_extension("cl");
    fs::write(&kernel, source).unwrap();
    toolchain.link(&kernel, &[], &["-cl-std=CL2.0".into(), "-w".into()], output).unwrap()
}

/// Between them, the GPUs of a vendor see a sample of the routines; in `make test-all`, each all.
#[test]
fn every_routine_assembles() {
    let versions = [22, recent(), 23, 15];
    GPUS.into_par_iter().zip(versions).enumerate().for_each(
        |(turn, (gpu @ (triple, cpu), version))| {
            let toolchain = toolchain(version, triple, Some(cpu));
            let mut routines = sample(oxclc::routines(), 16, turn);
            routines.retain(|routine| {
                !routine.name.starts_with("__") || routine.name.starts_with("__to_")
            });
            let folder = tempfile::tempdir().unwrap();
            let output = output_for(folder.path(), triple);
            assert_eq!(link(&toolchain, &callers(&routines), &output), "");
            finish(&output, gpu);
        },
    );
}

#[test]
fn each_gpu_reads_its_own_clocks() {
    let source = "kernel void k(global ulong *p) { p[0] = clock_read_device(); p[1] = clock_read_sub_group(); }";
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("k.s");
    for (version, triple, cpu, clocks) in [
        (15, NVIDIA, "sm_75", ["%globaltimer", "%clock64"]),
        (15, AMD, "gfx90a", ["s_memrealtime", "s_memtime"]),
        (15, AMD, "gfx1100", ["MSG_RTN_GET_REALTIME", "SHADER_CYCLES"]),
        (recent(), AMD, "gfx90a", ["s_memrealtime", "s_memtime"]),
        (22, AMD, "gfx1100", ["MSG_RTN_GET_REALTIME", "SHADER_CYCLES"]),
    ] {
        assert_eq!(link(&toolchain(version, triple, Some(cpu)), source, &output), "");
        let code = fs::read_to_string(&output).unwrap();
        assert!(clocks.iter().all(|clock| code.contains(clock)), "{code}");
    }
}

/// The instructions that matter in a kernel with one use of each primitive.
#[test]
fn primitives() {
    let Some(_) = crate::support::clang(22) else { return };
    let uses = [
        "*p = get_local_id(1) + get_group_id(2)",
        "*p = get_local_size(0)",
        "*p = get_num_groups(1)",
        "*p = get_global_size(2) + get_global_offset(2)",
        "*p = get_work_dim()",
        "*p = get_sub_group_local_id()",
        "barrier(CLK_LOCAL_MEM_FENCE)",
        "work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device)",
        "sub_group_barrier(CLK_LOCAL_MEM_FENCE)",
        "atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_all_svm_devices)",
        "*p = atomic_max(l, 1)",
        "*p = atomic_load_explicit(a, memory_order_acquire, memory_scope_device)",
        "atomic_store_explicit(a, 1, memory_order_release, memory_scope_work_group)",
        "*p = atomic_exchange_explicit(a, *p, memory_order_relaxed, memory_scope_all_svm_devices)",
        "*p = atomic_cmpxchg(p, 1, 2)",
        "*p = sub_group_shuffle(p[get_local_id(0)], p[get_local_id(1)])",
        "*p = sub_group_ballot(p[get_local_id(0)]).x",
        "*p = get_fence(*(void *global *)p)",
    ];
    let telling = [
        "%tid",
        "%ntid",
        "%ctaid",
        "%nctaid",
        "%laneid",
        "bar",
        "atom",
        ".volatile",
        "shfl",
        "vote",
        "activemask",
        "isspacep",
        "s_load",
        "ds_",
        "mbcnt",
        "buffer_",
        " glc",
        "v_cmp",
        "src_shared",
        "_gl0",
        "_gl1",
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, triple, cpu) in [("ptx", NVIDIA, "sm_75"), ("gcn", AMD, "gfx90a")] {
        let kernel = |(index, code)| {
            format!(
                "kernel void k{index}(global int *p, local int *l, global atomic_int *a) {{ {code}; }}\n"
            )
        };
        let output = folder.path().join("k.s");
        link(
            &toolchain(22, triple, Some(cpu)),
            &uses.iter().enumerate().map(kernel).collect::<String>(),
            &output,
        );
        let (code, mut snapshot) = (fs::read_to_string(output).unwrap(), String::new());
        for (code, body) in uses.iter().zip(code.split("-- Begin function k").skip(1)) {
            let body = body.split("-- End function").next().unwrap().lines().map(str::trim);
            let lines = body.filter(|line| {
                line.starts_with(char::is_lowercase) && telling.iter().any(|t| line.contains(t))
            });
            snapshot += &format!("{code}\n");
            snapshot.extend(lines.map(|line| {
                format!("    {}\n", line.split_whitespace().collect::<Vec<_>>().join(" "))
            }));
        }
        insta::assert_snapshot!(format!("primitives_{name}"), snapshot);
    }
}

#[test]
fn link_names_what_the_runtime_must_supply() {
    let folder = tempfile::tempdir().unwrap();
    let [kernel, output] = ["k.cl", "k.bc"].map(|name| folder.path().join(name));
    let source = "kernel void k(read_only image2d_t i, global float4 *p) {\n\
        p[get_global_id(0)] = read_imagef(i, (int2)(0)); wait_group_events(0, 0); }";
    fs::write(&kernel, source).unwrap();
    let linked = run(oxclc(["link", "--target", AMD, "-o"]).args([&output, &kernel]));
    let note = text(&linked.stderr);
    assert!(linked.status.success() && note.lines().count() == 1, "{note}");
    assert!(note.contains("the runtime must supply `read_imagef`"), "{note}");
}

#[test]
fn verify_prepares_programs_for_a_machine_without_clang() {
    let folder = tempfile::tempdir().unwrap();
    quietly(oxclc(["verify", "frexp", "vload_half", "--prepare"]).arg(folder.path()));
    let programs: Vec<_> =
        fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!programs.is_empty());
    programs.iter().for_each(|program| finish(program, (NVIDIA, "sm_90")));
}
