//! The work-item functions read what each GPU's driver writes.

use std::fs;

use oxclc::Toolchain;
use ptx::{Argument, Estimates, Launch, Module};

use crate::gpu::AMD;
use crate::support::kernel::{Kernel, assert_refused, instructions, split, with_each_clang};
use crate::support::{clangs, peer, quietly, toolchain};

const OFFSET: &str = "kernel void k(global int *p) { *p = get_global_offset(0); }";

/// The versions of code objects that a release writes without a warning.
fn code_objects(version: u32) -> std::ops::RangeInclusive<u32> {
    4..=if version < 22 { 5 } else { 6 }
}

#[test]
fn link_reads_the_global_offset_where_the_code_objects_version_has_it() {
    with_each_clang(|version| {
        let (kernel, gpu) = (Kernel::new(OFFSET), toolchain(version, AMD, Some("gfx90a")));
        for number in code_objects(version) {
            let option = format!("-mcode-object-version={number}");
            kernel.library(&gpu.clone().with_options(&split(&option)).unwrap(), |ir| ir);
            for (from, options) in [("k.cl", &*option), ("calls.bc", "")] {
                let code = kernel.link(&gpu, [from, "k.s"], options).unwrap();
                let place = format!("{:#x}", hidden_argument(&code, "global_offset_x").unwrap());
                assert_eq!(words_loaded(&code), [place], "{version} {option}: {code}");
            }
            // clang 15 does not state its default, and follows the option.
            if number == 4 && version > 15 {
                let contradicted =
                    kernel.link(&gpu, ["calls.bc", "k.s"], "-mcode-object-version=5");
                assert_refused(contradicted, &option);
            }
        }
    });
}

/// The offset that the kernel's metadata gives to an implicit argument.
fn hidden_argument(code: &str, name: &str) -> Option<usize> {
    let before = code.split_once(&format!(" hidden_{name}\n"))?.0;
    before.rsplit_once(".offset:")?.1.split_whitespace().next()?.parse().ok()
}

/// The offsets of the single words that the kernel `k` loads.
fn words_loaded(code: &str) -> Vec<&str> {
    let loads = instructions(code).into_iter().filter(|line| line.starts_with("s_load_dword "));
    loads.filter_map(|line| line.rsplit(' ').next()).collect()
}

/// Each release compiles the library of the oldest, with the arguments as constants in the places
/// that its own metadata names.
#[test]
fn one_library_reads_it_under_every_release_and_version() {
    const OFFSETS: [u64; 3] = [7, (1 << 48) - 1, u64::MAX];
    let oldest = toolchain(clangs()[0], AMD, None);
    let library = oldest.machine().library_for(["_Z17get_global_offsetj"]).ir;
    with_each_clang(|version| {
        let (kernel, gpu) = (Kernel::new(OFFSET), toolchain(version, AMD, Some("gfx90a")));
        kernel.library(&oldest, |ir| ir);
        for number in code_objects(version) {
            let code = kernel
                .stock(&gpu, "k.s", &format!("-S -w -mcode-object-version={number}"))
                .unwrap();
            assert_eq!(hidden_argument(&code, "hostcall_buffer"), None, "{version} {number}");

            let offsets = ["x", "y", "z"].iter().zip(OFFSETS).map(|(axis, offset)| {
                (format!("global_offset_{axis}"), offset.to_le_bytes().to_vec())
            });
            let sizes = ["x", "y", "z"].map(|axis| (format!("group_size_{axis}"), vec![1, 0]));
            let mut bytes = [0; 264];
            for (name, value) in offsets.chain(sizes) {
                let Some(at) = hidden_argument(&code, &name) else { continue };
                bytes[at..][..value.len()].copy_from_slice(&value);
            }
            // They follow the kernel's own eight bytes.
            assert_eq!(
                folded_offsets(&gpu, &kernel, &library, &bytes[8..]),
                OFFSETS,
                "{version} {number}"
            );
        }
    });
}

/// What the optimizer makes of each `get_global_offset`, given the implicit `arguments`.
fn folded_offsets(gpu: &Toolchain, kernel: &Kernel, library: &str, arguments: &[u8]) -> Vec<u64> {
    let bytes = String::from_iter(arguments.iter().map(|byte| format!("\\{byte:02x}")));
    let pointer = "i8 addrspace(4)*";
    // Its assembly only checks the triple.
    let plain = |line: &str| match line.split_once("call i64 asm ").zip(line.rsplit_once('(')) {
        Some(((result, _), (_, rest))) => {
            format!("{result}add {}, 0\n", rest.split(')').next().unwrap())
        }
        None => format!("{line}\n"),
    };
    let mut ir = String::from_iter(library.lines().map(plain)).replace("llvm.amdgcn.implicitarg.ptr", "arguments").replace(
        &format!("declare {pointer} @arguments()"),
        &format!(
            "@bytes = addrspace(4) constant [256 x i8] c\"{bytes}\"\ndefine {pointer} @arguments() {{ \
             ret {pointer} bitcast ([256 x i8] addrspace(4)* @bytes to {pointer}) }}"
        ),
    );
    ir.extend((0..3).map(|axis| {
        format!("define i64 @along{axis}() {{ %x = call i64 @_Z17get_global_offsetj(i32 {axis}) ret i64 %x }}\n")
    }));
    fs::write(kernel.path("folded.ll"), ir).unwrap();
    let ir = quietly(
        gpu.command().args(split("-w -O2 -S -emit-llvm -o -")).arg(kernel.path("folded.ll")),
    );
    let result = |rest: &str| rest.split_once("ret i64 ")?.1.lines().next()?.parse::<i64>().ok();
    ir.split("@along").skip(1).map(|rest| result(rest).expect("a constant") as u64).collect()
}

#[test]
fn without_hsa_they_load_what_libclcs_do() {
    let libclc = peer("libclc");
    for (triple, file, calls) in [
        ("amdgcn--", "amdgcn--", "get_local_size(1) get_global_offset(2) get_work_dim()"),
        (
            "amdgcn-mesa-mesa3d",
            "amdgcn-mesa-mesa3d",
            "get_global_size(1) get_global_offset(2) get_work_dim()",
        ),
    ] {
        let gpu = toolchain(22, triple, Some("tahiti"));
        for call in calls.split(' ').filter(|_| libclc.is_some()) {
            let kernel = Kernel::new(&format!("kernel void k(global int *p) {{ *p = {call}; }}"));
            let ours = kernel.link(&gpu, ["k.cl", "k.s"], "").unwrap();
            let theirs = libclc.as_ref().unwrap().join(format!("usr/lib/clc/tahiti-{file}.bc"));
            fs::copy(theirs, kernel.path("library.bc")).unwrap();
            let theirs = kernel.stock(&gpu, "k.s", "-S -w").unwrap();
            let (ours, theirs) = (words_loaded(&ours), words_loaded(&theirs));
            assert!(
                theirs.len() == 1 && ours.contains(&theirs[0]),
                "{triple} {call}: {ours:?} {theirs:?}"
            );
        }
        with_each_clang(|version| {
            Kernel::new(WHERE)
                .link(&toolchain(version, triple, Some("gfx900")), ["k.cl", "k.o"], "")
                .unwrap();
        });
    }
    let shaders = toolchain(22, "amdgcn-amd-amdpal", Some("gfx900"));
    assert_refused(Kernel::new(OFFSET).link(&shaders, ["k.cl", "k.s"], ""), "amdpal lacks");
    let math = Kernel::new("kernel void k(global float *p) { p[get_local_id(0)] = exp(*p); }");
    math.link(&shaders, ["k.cl", "k.o"], "").unwrap();
}

/// Each work-item of a plane writes its answers for the second axis.
const WHERE: &str = "kernel void k(global uint *p) {
    p += 8 * (get_group_id(1) * get_local_size(1) + get_local_id(1));
    p[0] = get_global_id(1); p[1] = get_global_offset(1); p[2] = get_global_size(1);
    p[3] = get_group_id(1); p[4] = get_num_groups(1); p[5] = get_local_size(1);
    p[6] = get_local_id(1); p[7] = get_work_dim();
}";

#[test]
fn nvidiacl_follows_a_launch_by_opencl_in_parts_and_one_by_cuda() {
    const SIZE: usize = 4;
    const GROUPS: usize = 5;
    let answers = |module: &Module, parts: &[(usize, [usize; 10])]| {
        let mut bytes = vec![0; 32 * SIZE * GROUPS];
        for &(count, environment) in parts {
            let mut launch = Launch::new([1, count, 1], [1, SIZE, 1]);
            launch.environment = environment;
            module.run("k", &mut [Argument::Output(&mut bytes)], launch).unwrap();
        }
        Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word) as usize))
    };
    let expected = |offset, axes| {
        let row =
            |at| [offset + at, offset, SIZE * GROUPS, at / SIZE, GROUPS, SIZE, at % SIZE, axes];
        Vec::from_iter((0..SIZE * GROUPS).flat_map(row))
    };
    let part = |first, count| (count, [0, first, 0, 0, 100 + first * SIZE, 0, 1, GROUPS, 1, 3]);
    with_each_clang(|version| {
        let gpu = toolchain(version, "nvptx64--nvidiacl", Some("sm_75"));
        let ptx = Kernel::new(WHERE).link(&gpu, ["k.cl", "k.ptx"], "").unwrap();
        let module = Module::new(&ptx, Estimates::Nearest).unwrap();
        assert_eq!(answers(&module, &[part(0, 2), part(2, 3)]), expected(100, 3));
        assert_eq!(answers(&module, &[(GROUPS, [0; 10])]), expected(0, 2));
    });
}
