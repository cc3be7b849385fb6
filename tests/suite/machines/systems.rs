//! Windows and macOS as targets. `contract.rs` has their symbols and signatures.
//!
//! The bodies are those of Linux, so even `make test-all` compiles about one overload of each builtin.

use std::fs;
use std::path::Path;

use oxclc::{Family, Overload};
use rayon::prelude::*;

use crate::machines::objects::groups_of;
use crate::support::runner::{compile, execute_object, has_native_bits};
use crate::support::{
    clangs, other_systems, quietly, recent, sample, skipped, tool, toolchain, tries_everything,
    unresolved,
};

/// LLVM names this in any object for MSVC that has floats. Nothing reads or calls it.
const FLOAT_MARKER: &str = "_fltused";

#[test]
fn each_spelling_of_a_triple_finds_its_family_or_is_refused() {
    for (triple, name) in [
        ("x86_64-windows", "x86_64-pc-windows-msvc"),
        ("x86_64-pc-windows-msvc19.33.0", "x86_64-pc-windows-msvc"),
        ("x86_64-w64-mingw32", "x86_64-pc-windows-gnu"),
        ("arm64-pc-win32", "aarch64-pc-windows-msvc"),
        ("aarch64-apple-darwin", "arm64-apple-macosx"),
        ("x86_64-apple-macos13", "x86_64-apple-macosx"),
        ("x86_64-unknown-freebsd", "x86_64"),
    ] {
        assert_eq!(Family::of(triple).unwrap().names()[0], name, "{triple}");
    }
    for (triple, reason) in [
        ("spirv-unknown-vulkan1.3", "SPIR-V for shaders"),
        ("spirv64-unknown-vulkan", "SPIR-V for shaders"),
        ("wasm32-wasi", "WebAssembly"),
        ("x86_64-pc-cygwin", "calling convention"),
        ("aarch64-w64-mingw32", "calling convention"),
        ("arm64-apple-ios", "calling convention"),
        ("riscv64-windows", "calling convention"),
    ] {
        let message = Family::of(triple).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn their_objects_call_no_runtime() {
    let triples = other_systems().filter(|(_, cpu)| cpu.is_none());
    Vec::from_iter(triples).into_par_iter().enumerate().for_each(|(turn, (triple, _))| {
        let folder = tempfile::tempdir().unwrap();
        let object = folder.path().join("k.o");
        let toolchain = toolchain(clangs()[turn % clangs().len()], triple, None);
        // On macOS the kernel's own arrays would be checked.
        compile(
            &toolchain,
            &sample(groups_of(false, turn), 70, turn),
            &["-fno-stack-protector"],
            &object,
        );
        let mut imports = unresolved(&object);
        imports.retain(|name| name != FLOAT_MARKER);
        assert_eq!(imports, [""; 0], "{triple}");
    });
}

#[test]
fn a_large_frame_on_windows_calls_a_probe_that_no_other_object_sees() {
    let folder = tempfile::tempdir().unwrap();
    let [kernel, object] = ["k.cl", "k.o"].map(|name| folder.path().join(name));
    let source =
        "kernel void k(global int *p) { volatile int a[5000]; a[*p] = clz(*p); *p = a[1]; }";
    fs::write(&kernel, source).unwrap();
    let triples =
        other_systems().filter(|(triple, cpu)| triple.contains("windows") && cpu.is_none());
    for ((triple, _), version) in triples.zip(clangs()) {
        toolchain(version, triple, None).link(&kernel, &Overload::all(), &[], &object).unwrap();
        let code = quietly(tool("llvm-objdump").arg("-dr").arg(&object));
        let (_, rest) = code.split_once("<k>:").unwrap();
        assert!(rest.split("\n\n").next().unwrap().contains("chkstk"), "{code}");
        let symbols = quietly(tool("llvm-nm").arg(&object));
        assert!(symbols.contains(" t __") && !symbols.contains(" U "), "{symbols}");
    }
}

#[test]
fn windows_has_the_native_bits_under_wine() {
    if !tries_everything() || !cfg!(target_arch = "x86_64") {
        return skipped("Windows code under Wine, which `make test-all` runs on x86-64");
    }
    for (version, triple, cpu) in [
        (22, "x86_64-pc-windows-msvc", Some("x86-64-v3")),
        (recent(), "x86_64-pc-windows-gnu", None),
    ] {
        let (toolchain, groups) =
            (toolchain(version, triple, cpu), groups_of(false, version as usize));
        let make = |object: &Path| {
            // So that many functions call the probe.
            compile(&toolchain, &groups, &["-mstack-probe-size=256"], object);
            let relocations = quietly(tool("llvm-objdump").arg("-r").arg(object));
            assert!(relocations.contains("chkstk"), "{triple}");
        };
        execute_object(&toolchain, (&groups, 4000), &[], has_native_bits, make);
    }
}
