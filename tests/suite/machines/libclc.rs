//! Our libraries in the place of libclc's.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use oxclc::Overload;

use crate::gpu::{AMD, NVIDIA, finish};
use crate::support::kernel::{Kernel, split};
use crate::support::{clang, oxclc, peer, quietly, run, skipped, text, toolchain};

/// The mangled functions that a file of bitcode exports, but for libclc's own layer.
fn builtins_of(file: &Path, triple: &str, version: u32) -> BTreeSet<String> {
    let mut clang = toolchain(version, triple, None).command();
    let ir =
        quietly(clang.args(split("-w -S -emit-llvm -Xclang -disable-llvm-passes -o -")).arg(file));
    let exports = ir
        .lines()
        .filter(|line| line.starts_with("define ") && !line.starts_with("define internal"));
    let symbols = exports.filter_map(|line| Some(line.split_once('@')?.1.split_once('(')?.0));
    symbols
        .filter(|symbol| symbol.starts_with("_Z") && !symbol.contains("__clc_"))
        .map(Into::into)
        .collect()
}

fn has_all_of(file: &Path, triple: &str, version: u32) {
    let machine = toolchain(version, triple, None).machine().clone();
    let mut missing = builtins_of(file, triple, version);
    assert!(missing.len() > 9000, "{}", file.display());
    let of_overloads = Overload::all().into_iter().flat_map(|one| machine.symbols(&one));
    for symbol in
        of_overloads.chain(machine.routines().iter().flat_map(|one| machine.routine_symbols(one)))
    {
        missing.remove(&symbol);
    }
    assert_eq!(missing, BTreeSet::new(), "{}", file.display());
}

#[test]
fn we_have_every_builtin_of_libclc_22() {
    let Some(folder) = peer("libclc").map(|package| package.join("usr/lib/clc")) else { return };
    has_all_of(&folder.join("amdgcn-amd-amdhsa.bc"), AMD, 22);
    has_all_of(&folder.join("nvptx64--nvidiacl.bc"), NVIDIA, 22);
}

/// Debian has that only in its unstable release.
#[test]
fn we_have_every_builtin_of_libclc_23() {
    let folder =
        std::env::var_os("OXCLC_LIBCLC_23").unwrap_or("/usr/lib/llvm-23/lib/clang/23/lib".into());
    if !Path::new(&folder).is_dir() {
        return skipped("libclc 23, unless OXCLC_LIBCLC_23 names the folder of its triples");
    }
    for (name, triple) in [("amdgcn-amd-amdhsa-llvm", AMD), (NVIDIA, NVIDIA)] {
        has_all_of(
            &PathBuf::from_iter([&*folder, name.as_ref(), "libclc.bc".as_ref()]),
            triple,
            23,
        );
    }
}

#[test]
fn libclcs_second_names_have_the_code_of_the_first() {
    let machine = toolchain(22, NVIDIA, None).machine().clone();
    for [second, first] in [
        ["_Z10__pow_fastff", "_Z3powff"],
        ["_Z12__rootn_fastDv2_fDv2_i", "_Z5rootnDv2_fDv2_i"],
        ["_Z11vloada_halfmPU3AS1KDh", "_Z10vload_halfmPU3AS1KDh"],
        ["_Z16vstorea_half_rtzdmPDh", "_Z15vstore_half_rtzdmPDh"],
        ["_Z8atom_addPU3AS1ii", "_Z8atom_addPU3AS1Vii"],
    ] {
        let [alias, code] = [second, first].map(|symbol| {
            let ir = machine.library_for([symbol]).ir;
            ir.split_once(&format!("@{symbol}(")).unwrap().1.split("\n}").next().unwrap().to_owned()
        });
        assert_eq!(alias, code);
    }
}

#[test]
fn clang_23_finds_what_is_installed_into_it() {
    let (Some(clang), kernel) = (clang(23), Kernel::new(KERNEL)) else { return };
    let resources = quietly(Command::new(clang.program()).arg("-print-resource-dir"));
    let resources = Path::new(resources.trim());
    let staged = kernel.path("stage").join(resources.strip_prefix("/").unwrap());
    let theirs = staged.join("lib/amdgcn-amd-amdhsa-llvm/libclc.bc");
    fs::create_dir_all(theirs.parent().unwrap()).unwrap();
    fs::write(&theirs, "theirs").unwrap();
    std::os::unix::fs::symlink(resources.join("include"), staged.join("include")).unwrap();

    let install = |program: &Path| {
        run(oxclc(["install", "--into-clang", "--clang"])
            .arg(program)
            .env("DESTDIR", kernel.path("stage")))
    };
    assert!(text(&install(Path::new("clang-15")).stderr).contains("clang 23 and later"));
    let installed = install(clang.program());
    assert!(installed.status.success(), "{installed:?}");
    assert_eq!(fs::read(theirs.with_extension("bc.before-oxclc")).unwrap(), b"theirs");

    for (target, cpu) in [
        ("amdgcn-amd-amdhsa-llvm -mcpu=gfx90a", "gfx90a"),
        ("amdgpu-amd-amdhsa-llvm -mcpu=gfx1201", "gfx1201"),
        ("amdgpu11.00-amd-amdhsa-llvm", "gfx1100"),
        ("amdgpu10.3-amd-amdhsa-llvm", "gfx10-3-generic"),
    ] {
        let mut plain = Command::new(clang.program());
        plain.arg("-resource-dir").arg(&staged).args(split(&format!("--target={target} -c")));
        quietly(plain.arg(kernel.path("k.cl")).arg("-o").arg(kernel.path("k.o")));
        assert!(kernel.read("k.o").contains("__oxclc_"), "{target}");
        finish(&kernel.path("k.o"), (AMD, cpu));
    }
}

const KERNEL: &str =
    "kernel void k(global float *p) { p += get_global_id(0); *p = sin(*p) + pow(*p, p[1]); }";

#[test]
fn a_triple_of_clang_23_may_name_the_gpu() {
    let (Some(_), kernel) = (clang(23), Kernel::new(KERNEL)) else { return };
    kernel.link(&toolchain(23, "amdgpu9.0a-amd-amdhsa", None), ["k.cl", "k.o"], "").unwrap();
    finish(&kernel.path("k.o"), (AMD, "gfx90a"));
    let shuffle = Kernel::new(
        "kernel void k(global int *p) { *p = sub_group_shuffle(p[get_local_id(0)], p[get_local_id(1)]); }",
    );
    let gpu = toolchain(23, "amdgpu11.00-amd-amdhsa", None);
    let code = shuffle.link(&gpu, ["k.cl", "k.s"], "-cl-std=CL3.0 -mwavefrontsize64").unwrap();
    assert!(code.contains("v_readlane_b32"), "{code}");
}
