//! OCML and OCKL beyond clang's header: against AMD's own files, and what the adapters compute.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use oxclc::device::{Simulator, Work};
use oxclc::{Api, Machine, Routine};
use targets::Library;

use crate::gpu::{AMD, NVIDIA};
use crate::machines::contract::signatures;
use crate::support::{peer, preferring, quietly, tool, toolchain};

/// The signature of each function that a module exports, with its structures spelled out.
fn exports(ir: &str) -> BTreeMap<String, String> {
    let structures = Vec::from_iter(ir.lines().filter_map(|line| line.split_once(" = type ")));
    let plain = |line: &str| {
        let mut line = line.replace("linkonce_odr ", "").replace(" writeonly", "");
        for hint in [" range(", " captures(", " nofpclass(", " initializes(("] {
            while let Some((before, rest)) = line.split_once(hint) {
                line =
                    format!("{before}{}", rest.split_once(')').unwrap().1.trim_start_matches(')'));
            }
        }
        let spell = |line: String, (name, members): &(&str, &str)| {
            line.replace(&format!(" {name} @"), &format!(" {members} @"))
        };
        structures.iter().fold(line, spell) + "\n"
    };
    let lines =
        ir.lines().filter(|line| line.starts_with("define ") && !line.contains(" internal "));
    signatures(&String::from_iter(lines.map(plain)), "define ")
}

#[test]
fn every_name_of_amds_files_has_their_signature() {
    let Some(package) = peer("rocm-device-libs") else { return };
    let [mut ocml, ockl] = ["ocml.bc", "ockl.bc"].map(|name| {
        let file = package.join("lib/amdgcn/bitcode").join(name);
        exports(&quietly(tool("llvm-dis").args(["-o", "-"]).arg(file)))
    });
    let ours = exports(&Machine::portable(Api::Ocml, 22).unwrap().library());
    ocml.retain(|name, _| name.starts_with("__ocml_"));
    assert!(ocml.len() >= 527);
    let differs = |name: &&String| ours.get(*name) != ocml.get(*name).or(ockl.get(*name));
    let of_ockl = ours.keys().filter(|name| name.starts_with("__ockl_"));
    let wrong = ocml.keys().chain(of_ockl).filter(differs);
    let shown = |name| (name, ours.get(name), ocml.get(name).or(ockl.get(name)));
    assert_eq!(Vec::from_iter(wrong.map(shown)), []);
}

#[test]
fn the_complex_functions_classes_and_dot_products_are_right() {
    let folder = tempfile::tempdir().unwrap();
    let [library, program] = ["ocml.ll", "ocml"].map(|name| folder.path().join(name));
    let host = toolchain(22, &format!("{}-linux-gnu", std::env::consts::ARCH), None);
    let machine = host.machine().clone().with_api(Api::Ocml).unwrap().with_compact(true);
    fs::write(&library, Library::new(&machine, &[], &machine.routines()).llvm()).unwrap();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/vendors/ocml.c");
    quietly(host.command().args([source, "-lm", "-o"]).args([&program, &library]));
    let report = quietly(&mut Command::new(program));
    assert!(report.starts_with("0 faults"), "{report}");
    print!("{report}");
}

/// Nothing here runs AMD's code, but LLVM computes a call with constants.
#[test]
fn remquo2_returns_both_results_as_a_structure() {
    let folder = tempfile::tempdir().unwrap();
    let [source, library] = ["k.cl", "ocml.bc"].map(|name| folder.path().join(name));
    let check = |(name, ty, quotient, last)| {
        format!(
            "typedef struct {{ {ty} rest; {quotient} quotient; }} Of{name};
             Of{name} __ocml_remquo2_{name}({ty}, {ty});
             int is_{name}_right(void) {{
               Of{name} both = __ocml_remquo2_{name}(({ty})(-23), ({ty})(4));
               return both.rest{last} == 1 && both.quotient{last} == -6 ? 4242 : 0;
             }}\n"
        )
    };
    let forms = [
        ("f16", "half", "int", ""),
        ("2f16", "half2", "int2", ".y"),
        ("f32", "float", "int", ""),
        ("f64", "double", "int", ""),
    ];
    fs::write(&source, oxclc::harness::PRELUDE.to_owned() + &forms.map(check).concat()).unwrap();
    let amd = toolchain(22, AMD, Some("gfx90a")).with_api(Api::Ocml).unwrap();
    amd.build(&[], &library).unwrap();
    let mut clang = amd.command();
    clang.args(["-O3", "-S", "-emit-llvm", "-o", "-"]).arg(&source);
    let ir = quietly(clang.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(&library));
    assert_eq!(ir.matches("ret i32 4242").count(), forms.len(), "{ir}");
}

/// They are recorded over effects that both vendors have, so NVIDIA's form shows what they mean.
#[test]
fn the_functions_of_work_items_and_lanes_run_on_the_simulation() {
    const KERNEL: &str = "kernel void k(global uint *out, global float *sum) {
      uint x = __get_local_id(0), y = __get_local_id(1), at = x + 8 * y;
      out += 16 * (at + 48 * __get_group_id(1));
      out[0] = __get_global_id(1); out[1] = __get_local_size(1); out[2] = __get_global_size(1);
      out[3] = __get_num_groups(1); out[4] = __get_enqueued_local_size(0);
      out[5] = __get_local_id(3) + 10 * __get_num_groups(3); out[6] = __lane_u32();
      out[7] = __wfany_i32(at == 40); out[8] = __wfall_i32(at != 40);
      out[9] = __wgred_add_i32(at); out[10] = __wgred_and_i32(at | 64); out[11] = __wgred_or_i32(at);
      if (at % 2) out[12] = __activelane_u32();
      __atomic_add_noret_f32(sum, 0.5f);
    }";
    let renamed = |routine: Routine| {
        Some(Routine { name: format!("__{}", routine.name.strip_prefix("__ockl_")?), ..routine })
    };
    let mut routines = Vec::from_iter(Api::Ocml.adapters().into_iter().filter_map(renamed));
    routines.retain(|routine| KERNEL.contains(&routine.name));
    let folder = tempfile::tempdir().unwrap();
    let [text, library] = ["ockl.ll", "ockl.bc"].map(|name| folder.path().join(name));
    let nvidia = toolchain(22, NVIDIA, Some("sm_90"));
    fs::write(&text, Library::new(nvidia.machine(), &[], &routines).llvm()).unwrap();
    let assembler = format!("llvm-as-{}", preferring(22).version());
    quietly(Command::new(assembler).arg(&text).arg("-o").arg(&library));

    let options = ["-cl-std=CL2.0", "-Xclang", "-mlink-builtin-bitcode", "-Xclang"];
    let device = Simulator::new(nvidia).with_options(options).with_options([library]).device();
    let source = String::from_iter(routines.iter().map(|one| format!("{one};\n"))) + KERNEL;
    let program = device.build(&source, oxclc::device::Supplier::Routines).unwrap();
    let (mut out, mut sum, mut work) = (vec![0; 96 * 64], [0; 4], Work::line(1, 1));
    (work.groups, work.size) = ([1, 2, 1], [8, 6, 1]);
    // SAFETY: a simulation checks every access.
    unsafe { program.run("k", &[], &mut [&mut out, &mut sum], work) }.unwrap();
    for (item, row) in (0_u32..).zip(out.chunks(64)) {
        let (at, words) = (item % 48, row.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        let (second, rank) = (u32::from(at >= 32), at % 2 * (at % 32 / 2));
        let right = [item / 8, 6, 12, 2, 8, 10, at % 32, second, 1 - second, 1128, 64, 63, rank];
        assert_eq!(Vec::from_iter(words)[..13], right, "{item}");
    }
    assert_eq!(f32::from_le_bytes(sum), 48.0);
}
