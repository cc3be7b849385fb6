//! A library that does not match its kernel gives the right code, or an error that names the cause.

use oxclc::Machine;
use rayon::prelude::*;

use crate::gpu::AMD;
use crate::support::kernel::{Kernel, assert_refused, instructions, split, with_each_clang};
use crate::support::runner::{Group, compile_with_library_of, execute_object, has_native_bits};
use crate::support::{overload, quietly, toolchain, unresolved};

const BASELINE: Option<&str> = None;
const V3: Option<&str> = Some("x86-64-v3");

#[test]
fn a_vector_that_the_kernel_passes_otherwise_is_refused() {
    with_each_clang(|version| {
        let kernel = Kernel::new("kernel void k(global float8 *p) { *p = exp(*p); }");
        for triple in ["x86_64-linux-gnu", "x86_64-apple-macosx"] {
            let both = [BASELINE, V3].map(|cpu| toolchain(version, triple, cpu));
            for (ours, other) in [(&both[0], &both[1]), (&both[1], &both[0])] {
                ours.build(&[overload("float8 exp(float8 x)")], &kernel.path("library.bc"))
                    .unwrap();
                for options in ["-c -w", "-c -w -O0"] {
                    assert_refused(
                        kernel.stock(other, "k.o", options),
                        "build the library with the kernel's --cpu",
                    );
                    kernel.stock(ours, "k.o", options).unwrap();
                }
            }
            // A library that is compiled by itself keeps its functions.
            let [library, object] = ["library.bc", "library.o"].map(|name| kernel.path(name));
            quietly(both[1].command().args(split("-O2 -fPIC -c -o")).args([&object, &library]));
            assert_eq!(unresolved(&object), [""; 0]);
        }
    });
}

/// Both CPUs pass these to the export alike, but not to what that calls.
#[test]
#[cfg(target_arch = "x86_64")]
fn one_that_it_passes_alike_has_the_native_bits() {
    let prototypes = ["float16 sin(float16 x)", "double8 exp(double8 x)", "float4 exp(float4 x)"];
    let groups = prototypes.map(|prototype| Group::from(vec![overload(prototype)]));
    [(15, BASELINE, V3), (15, V3, BASELINE), (22, V3, BASELINE)].into_par_iter().for_each(
        |(version, ours, theirs)| {
            let [library, kernel] =
                [ours, theirs].map(|cpu| toolchain(version, "x86_64-linux-gnu", cpu));
            // Such a kernel would call the C library for the `fma` of whatever it inlines.
            let groups = if theirs == BASELINE { &groups[..1] } else { &groups[..] };
            execute_object(&kernel, (groups, 200), &[], has_native_bits, |object| {
                compile_with_library_of(
                    (&kernel, &library),
                    groups,
                    &["-mllvm", "-inline-threshold=-9999", "-mllvm", "-inlinehint-threshold=-9999"],
                    object,
                );
            });
        },
    );
}

#[test]
fn a_shuffle_reaches_the_other_half_of_a_wide_wave_and_costs_nothing_elsewhere() {
    let source =
        "kernel void k(global int *p) { p += get_local_id(0); *p = sub_group_shuffle(*p, p[64]); }";
    let (wide, narrow) = ("-mwavefrontsize64", "-mno-wavefrontsize64");
    let forms = |code: Result<String, String>| {
        ["ds_bpermute_b32", "v_readlane_b32"]
            .map(|name| instructions(code.as_ref().unwrap()).concat().matches(name).count())
    };
    with_each_clang(|version| {
        let kernel = Kernel::new(source);
        for (cpu, waves, expected) in [
            ("gfx700", wide, [0, 2]),
            ("gfx90a", wide, [1, 0]),
            ("gfx1030", wide, [1, 2]),
            ("gfx1100", wide, [1, 2]),
            ("gfx1100", narrow, [1, 0]),
        ] {
            let linked = kernel.link(
                &toolchain(version, AMD, Some(cpu)),
                ["k.cl", "k.s"],
                &format!("-cl-std=CL3.0 {waves}"),
            );
            assert_eq!(forms(linked), expected, "clang {version}, {cpu} {waves}");
        }

        let (any, gpu) = (toolchain(version, AMD, None), toolchain(version, AMD, Some("gfx1100")));
        let object = |options: &str| kernel.stock(&gpu, "k.o", &format!("-c {options}"));
        for cpu in [None, Some("gfx90a")] {
            kernel.library(&toolchain(version, AMD, cpu), |ir| ir);
            assert_refused(object(wide), "for -mwavefrontsize64, build the library");
            object(narrow).and(object("-mcpu=gfx90a")).unwrap();
        }
        let mesa = |cpu| toolchain(version, "amdgcn-mesa-mesa3d", cpu);
        kernel.library(&mesa(None), |ir| ir);
        let refusal = kernel.stock(&mesa(Some("gfx1100")), "k.o", &format!("-c {wide}"));
        assert_refused(refusal, "for -mwavefrontsize64, build the library");

        kernel.library(&gpu, |ir| ir);
        match version {
            ..20 => assert_refused(object(wide), "for -mwavefrontsize64, build the library"),
            _ => assert_eq!(forms(kernel.stock(&gpu, "k.s", &format!("-S {wide}"))), [1, 2]),
        }
        kernel.library(&gpu.clone().with_options(&split(wide)).unwrap(), |ir| ir);
        assert_eq!(forms(kernel.stock(&gpu, "k.s", &format!("-S {wide}"))), [1, 2]);

        // Bitcode brings its own GPU and waves.
        assert_eq!(forms(kernel.link(&any, ["calls.bc", "k.s"], "")), [1, 2]);
        assert_refused(kernel.link(&gpu, ["calls.bc", "k.s"], narrow), wide);
    });
}

/// Its instruction for scaling a quotient of doubles does not tell whether it has scaled.
#[test]
fn the_first_generation_refuses_the_quotients_of_later_ones() {
    let kernel =
        Kernel::new("kernel void k(global double *p) { *p = smoothstep(*p, p[1], p[2]); }");
    let gpu = |cpu| toolchain(15, AMD, cpu);
    kernel.library(&gpu(None), |ir| ir);
    assert_refused(
        kernel.stock(&gpu(Some("gfx600")), "k.o", "-c"),
        "build the library with this --cpu",
    );
    kernel.stock(&gpu(Some("gfx700")), "k.o", "-c").unwrap();
    kernel.library(&gpu(Some("tahiti")), |ir| ir);
    kernel.stock(&gpu(Some("gfx600")), "k.o", "-c").unwrap();
}

#[test]
fn a_library_for_another_of_amds_systems_is_refused() {
    let kernel = Kernel::new("kernel void k(global int *p) { *p = get_global_id(0); }");
    let [hsa, mesa, none] =
        [AMD, "amdgcn-mesa-mesa3d", "amdgcn"].map(|triple| toolchain(22, triple, Some("gfx900")));
    for (ours, theirs) in [(&none, &hsa), (&mesa, &hsa), (&hsa, &mesa)] {
        ours.build(&[], &kernel.path("library.bc")).unwrap();
        assert_refused(kernel.stock(theirs, "k.o", "-c -w"), "for the kernel's triple");
        kernel.stock(ours, "k.o", "-c").unwrap();
    }
}

#[test]
fn a_machine_refuses_nonsense() {
    let [nvidia, amd] = ["e-i64:64-i128:128-v16:16-v32:32-n16:32:64", "e-p:64:64-p5:32:32-A5-G1"];
    for (triple, layout, llvm, cpu, features, cause) in [
        ("nvptx64", "garbage", 19, "sm_90", "", "LLVM has no `garbage`"),
        ("nvptx64", nvidia, 3, "sm_90", "", "no library for LLVM 3"),
        ("nvptx64", nvidia, 19, "gfx90a", "", "has no CPU `gfx90a`"),
        ("nvptx64", amd, 19, "sm_90", "", "address space 0"),
        ("nvptx64-\"", nvidia, 19, "sm_90", "", "unknown target"),
        ("amdgcn", nvidia, 19, "gfx90a", "", "address space 5"),
        ("amdgcn", amd, 19, "sm_90", "", "has no CPU `sm_90`"),
        ("amdgpux", amd, 23, "gfx90a", "", "unknown target"),
        ("spir", nvidia, 19, "", "", "must have 32 bits"),
        ("spir64", nvidia, 19, "generic", "", "has no CPU `generic`"),
        ("aarch64", "E-i64:64", 19, "generic", "", "big-endian"),
        ("aarch64", "", 19, "x86-64-v3", "", "has no CPU `x86-64-v3`"),
        ("x86_64", "", 19, "sm_90", "+avx", "has no CPU `sm_90`"),
        ("x86_64", "", 19, "znver4", "avx2", "`avx2` is not a feature"),
    ] {
        let machine =
            Machine::new(triple, layout, llvm).and_then(|one| one.with_cpu(cpu, features));
        assert_refused(machine.map(|_| String::new()).map_err(|error| error.to_string()), cause);
    }
    // A CPU has what its name and each feature imply.
    for (cpu, features) in [("x86-64-v3", "+sse2"), ("bdver2", "+fma")] {
        let machine = Machine::new("x86_64", "", 19).unwrap().with_cpu(cpu, features).unwrap();
        assert!(machine.library_for(["_Z4fabsDv8_f"]).ir.contains("@_Z4fabsDv8_f(<8 x float>"));
    }
}
