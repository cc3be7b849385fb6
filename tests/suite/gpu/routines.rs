//! The routines, run on the devices that there are and on the host.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use oxclc::{Api, harness};

use crate::support::{devices, on_peer, oxclc, quietly, skipped, toolchain, tries_everything};

/// Gives the names that have passed.
fn passes(command: &mut Command) -> BTreeSet<String> {
    let json: serde_json::Value = serde_json::from_str(&quietly(command.arg("--json"))).unwrap();
    json["skipped"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|what| skipped(&format!("{what} on {}", json["device"])));
    let name = |report: &serde_json::Value| {
        assert_eq!(report["passed"], true, "{report}");
        report["builtin"].as_str().unwrap().to_owned()
    };
    json["results"].as_array().unwrap().iter().map(name).collect()
}

/// For `make test` it is enough that the uniform arithmetic runs in exclusive scans, which also show
/// each identity. The other two forms share their code with those of `add`.
fn is_second_use_of_a_fold(name: &str) -> bool {
    let forms = ["work_group_reduce_", "work_group_scan_inclusive_"];
    let fold = forms.into_iter().find_map(|form| name.strip_prefix(form));
    fold.is_some_and(|fold| !["add", "min", "max"].contains(&fold))
}

#[test]
fn the_routines_run_on_each_device() {
    // Copies call the last. Only a GPU has clocks and the queries of an address space.
    // `fences.rs` reads the code of the fences, and `prefetch` has no effect to check.
    let elsewhere = ["prefetch", "printf", "wait_group_events"];
    let names = oxclc::routines().into_iter().map(|routine| routine.name);
    let expected: BTreeSet<_> = names
        .filter(|name| !name.starts_with("__") && !name.starts_with("clock_"))
        .filter(|name| !name.ends_with("_fence") || name.starts_with("async"))
        .filter(|name| !elsewhere.contains(&name.as_str()))
        .filter(|name| tries_everything() || !is_second_use_of_a_fold(name))
        .collect();
    for device in devices() {
        let mut verify = oxclc(["verify", "--device", &device.to_string()]);
        let passed = passes(verify.args(&expected).args(tries_everything().then_some("runtime")));
        assert_eq!(expected.difference(&passed).next(), None);
    }
}

/// One of each kind, or in `make test-all` all.
#[test]
fn the_collectives_run_in_waves_of_32_and_64() {
    let kinds = "get_max_sub_group_size get_sub_group_size get_sub_group_ge_mask get_sub_group_gt_mask sub_group_ballot sub_group_ballot_find_msb \
        sub_group_barrier sub_group_clustered_reduce_logical_or sub_group_non_uniform_any \
        sub_group_non_uniform_scan_exclusive_mul sub_group_rotate sub_group_scan_inclusive_min \
        work_group_all work_group_scan_exclusive_add work_group_scan_exclusive_logical_and";
    let mut verify = oxclc(["verify"]);
    verify.args(kinds.split(' ')).args(tries_everything().then_some("runtime"));
    if let Some(command) = on_peer("intel-opencl-rt", &mut verify) {
        let passed = passes(command);
        assert!(kinds.split(' ').all(|name| passed.contains(name)));
    }
}

/// The host stands in for NVIDIA's driver: `vprintf.c` prints, and a structure has the arguments
/// as LLVM packs them.
#[test]
fn printf_spells_out_vectors() {
    let long = "x".repeat(700);
    let many = (0..16).map(|n| n.to_string()).collect::<Vec<_>>().join(",");
    let cases = [
        ("plain 100%% text", "", "plain 100% text"),
        (
            "%d %5.2f|%-4s|%c%c %lu",
            "int=-7;double=3.14159;constant char *=\"ab\";int='o';int='k';ulong=-1",
            "-7  3.14|ab  |ok 18446744073709551615",
        ),
        ("%hhd %hu %#x", "int=200;int=-1;int=255", "-56 65535 0xff"),
        (
            "%d %zu %td %#zx %d",
            "int=1;size_t=-1;ptrdiff_t=-(1L << 40);size_t=1L << 36;int=2",
            "1 18446744073709551615 -1099511627776 0x1000000000 2",
        ),
        ("%2.2v4hlf", "float4=(float4)(1, 2, 3, 4.5f)", "1.00,2.00,3.00,4.50"),
        (
            "%#v4hhx %v3hd %d",
            "uchar4=(uchar4)(250, 251, 252, 253);short3=(short3)(-1, 2, -3);int=9",
            "0xfa,0xfb,0xfc,0xfd -1,2,-3 9",
        ),
        (
            "%c%v2le %v2hg %v2ld",
            "int='>';double2=(double2)(1e300, -0.0);half2=(half2)(0.5h, 2);long2=(long2)(-1, 1L << 40)",
            ">1.000000e+300,-0.000000e+00 0.5,2 -1,1099511627776",
        ),
        (
            "%v16hld %v16hld %v16hld",
            &["int16=(int16)(MANY)"; 3].join(";").replace("MANY", &many),
            &[&*many; 3].join(" "),
        ),
        (&format!("{long}%d"), "int=1", &format!("{long}1")),
        ("cut short %5", "", "cut short "),
    ];
    let mut source = format!(
        "{}int ox_printf(constant char *);\nvoid pack(void *);\nvoid cases(void) {{\n",
        harness::PRELUDE
    );
    for (format, arguments, _) in cases {
        let (types, values): (Vec<_>, Vec<_>) =
            arguments.split_terminator(';').filter_map(|a| a.split_once('=')).unzip();
        let fields: String =
            types.iter().enumerate().map(|(n, ty)| format!("{ty} a{n}; ")).collect();
        source += &format!(
            "{{ struct {{ {fields}char end; }} packed = {{ {} }}; pack(&packed); ox_printf(\"{format}\"); ox_printf(\"\\n\"); }}\n",
            values.join(", ")
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let [kernel, object, program] = ["k.cl", "k.o", "print"].map(|name| folder.path().join(name));
    fs::write(&kernel, source + "}").unwrap();
    let toolchain = toolchain(22, &format!("{}-linux-gnu", std::env::consts::ARCH), None)
        .with_api(Api::Hosted)
        .unwrap();
    toolchain.link(&kernel, &[], &["-fPIC".into(), "-w".into()], &object).unwrap();
    let driver = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/gpu/vprintf.c");
    quietly(Command::new("cc").arg(driver).arg(&object).arg("-o").arg(&program));
    assert_eq!(
        quietly(&mut Command::new(program)).lines().collect::<Vec<_>>(),
        cases.map(|case| case.2)
    );
}
