//! Each fence becomes an instruction of the right scope, between the accesses that it orders. No run
//! is sure to show that one is missing, so this reads the code.

use std::fs;

use oxclc::Api;

use crate::gpu::{AMD, NVIDIA};
use crate::support::toolchain;

const GROUP: Option<usize> = Some(0);
const DEVICE: Option<usize> = Some(1);
const SYSTEM: Option<usize> = Some(2);

/// Each call, and the scope of its fence if it needs one.
fn calls() -> Vec<(String, Option<usize>)> {
    let (local, global) = ("CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE");
    let mut calls = Vec::new();
    for name in ["mem_fence", "read_mem_fence", "write_mem_fence"] {
        for (flags, scope) in [("0", None), (local, GROUP), (global, DEVICE), ("3", DEVICE)] {
            calls.push((format!("{name}({flags})"), scope));
        }
    }
    for order in ["relaxed", "acquire", "release", "acq_rel", "seq_cst"] {
        for (name, scope) in
            [("work_group", GROUP), ("device", DEVICE), ("all_svm_devices", SYSTEM)]
        {
            let arguments = format!("{global}, memory_order_{order}, memory_scope_{name}");
            let scope = scope.filter(|_| order != "relaxed");
            calls.push((format!("atomic_work_item_fence({arguments})"), scope));
        }
    }
    calls
}

#[test]
fn each_fence_has_its_scope_and_its_place() {
    let amd = ["\"workgroup\") seq_cst", "\"agent\") seq_cst", "fence seq_cst"];
    let hosted = "__attribute__((overloadable)) void ox_mem_fence(uint), ox_read_mem_fence(uint),\n\
        ox_write_mem_fence(uint), ox_atomic_work_item_fence(uint, memory_order, memory_scope);\n";
    let folder = tempfile::tempdir().unwrap();
    let [kernel, output] = ["k.cl", "k.ll"].map(|name| folder.path().join(name));
    for (triple, cpu, api, spellings) in [
        (NVIDIA, Some("sm_75"), Api::OpenCl, ["membar.cta", "membar.gl", "membar.sys"]),
        (AMD, Some("gfx90a"), Api::OpenCl, amd),
        ("spir64", None, Api::Hosted, ["fence seq_cst"; 3]),
    ] {
        let (prelude, prefix) = if api == Api::Hosted { (hosted, "ox_") } else { ("", "") };
        let function = |(index, (call, _)): (usize, &(String, _))| {
            format!(
                "void fenced{index}(volatile global int *p) {{ *p = 1; {prefix}{call}; *p = 2; }}\n"
            )
        };
        let calls = calls();
        let source =
            prelude.to_owned() + &String::from_iter(calls.iter().enumerate().map(function));
        fs::write(&kernel, source).unwrap();
        let toolchain = toolchain(22, triple, cpu).with_api(api).unwrap();
        toolchain.link(&kernel, &[], &["-cl-std=CL2.0".into()], &output).unwrap();

        let ir = fs::read_to_string(&output).unwrap();
        for (index, (call, scope)) in calls.iter().enumerate() {
            let body = ir.split_once(&format!("@fenced{index}(")).unwrap().1;
            let between = body.lines().skip_while(|line| !line.contains("volatile i32 1,")).skip(1);
            let between = Vec::from_iter(between.take_while(|line| !line.contains("i32 2,")));
            let right = match (scope, &between[..]) {
                (Some(scope), [only]) => only.contains(spellings[*scope]),
                (scope, lines) => scope.is_none() && lines.is_empty(),
            };
            assert!(right, "{call} for {triple}: {between:#?}");
        }
    }
}
