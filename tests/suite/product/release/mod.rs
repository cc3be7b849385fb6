//! Whatever was written against the first release, commit e7d985e, keeps working.
//!
//! The files here were taken from that release, and never change. Its C header is held by
//! `c/tests/release.rs`, and its state files by `sweep.rs`.

mod functions;

use std::collections::HashSet;
use std::process::Command;

use oxclc::{Machine, Overload};

use crate::support::{oxclc, quietly};

/// Each line of the list has a triple, an API, and the symbols of their library for LLVM 19.
/// `contract.rs` and `vendor.rs` check that a library defines those that it claims.
#[test]
fn every_symbol_is_still_exported() {
    let list = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/product/release/symbols.txt.xz");
    let (list, overloads) = (quietly(Command::new("xz").args(["-dc", list])), Overload::all());
    assert_eq!(list.lines().count(), 16);
    for mut words in list.lines().map(|line| line.split(' ')) {
        let [triple, api] = [(); 2].map(|()| words.next().unwrap());
        // The release's library for AMD followed the launch of HSA, whatever its triple.
        let triple = if triple == "amdgcn" { "amdgcn-amd-amdhsa" } else { triple };
        let machine = Machine::new(triple, "", 19).unwrap().with_api(api.parse().unwrap()).unwrap();
        let routines = machine.routines().into_iter().flat_map(|one| machine.routine_symbols(&one));
        let ours: HashSet<_> =
            overloads.iter().flat_map(|one| machine.symbols(one)).chain(routines).collect();
        assert_eq!(words.find(|&symbol| !ours.contains(symbol)), None, "{triple} {api}");
    }
}

/// Each line of the list has a command and its flags.
#[test]
fn every_flag_is_still_taken() {
    for mut words in include_str!("flags.txt").lines().map(|line| line.split(' ')) {
        let command = words.next().unwrap();
        let help = quietly(&mut oxclc([command, "--help"]));
        let flags = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        let flags: HashSet<_> = flags.flat_map(|line| line.split([' ', ',']).take(3)).collect();
        assert_eq!(words.find(|flag| !flags.contains(flag)), None, "{command}");
    }
    for (target, api) in [
        ("x86_64", "opencl"),
        ("amd64", "pocl"),
        ("spirv64", "mesa"),
        ("arm64", "ocml"),
        ("nvptx64", "libdevice"),
    ] {
        let accuracy = if api == "pocl" { "spec" } else { "precise" };
        let show = ["show", "exp", "--target", target, "--api", api, "--accuracy", accuracy];
        assert!(quietly(&mut oxclc(show)).contains("\ndefine "), "{show:?}");
    }
}

#[test]
fn every_feature_is_still_there() {
    let released = [
        ("oxclc-gentype", "record"),
        ("oxclc-builtins", "runtime"),
        (
            "oxclc",
            "default device verify exec cli embed embed-x86_64 embed-x86-64-v3 \
            embed-x86-64-v4 embed-aarch64 embed-riscv64 embed-spir embed-spir64 embed-spirv32 \
            embed-spirv64 embed-nvptx64 embed-amdgcn embed-libdevice embed-ocml",
        ),
    ];
    let metadata =
        quietly(Command::new(env!("CARGO")).args(["metadata", "--no-deps", "--format-version=1"]));
    let metadata: serde_json::Value = serde_json::from_str(&metadata).unwrap();
    for (name, features) in released {
        let mut packages = metadata["packages"].as_array().unwrap().iter();
        let package = packages.find(|package| package["name"] == name).unwrap();
        assert_eq!(
            features.split(' ').find(|&feature| package["features"][feature].is_null()),
            None
        );
    }

    let constants = Vec::from_iter(oxclc::Family::shipped().filter_map(|shipped| shipped.constant));
    let mut embedded =
        released[2].1.split(' ').filter_map(|feature| feature.strip_prefix("embed-"));
    assert_eq!(
        embedded.find(|name| !constants.contains(&&*name.to_uppercase().replace('-', "_"))),
        None
    );
}
