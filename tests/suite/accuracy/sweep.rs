//! `verify`, and its sweep of all floats on a small share of them.

use std::fs;
use std::process::Command;

use gentype::{Float, Mask, gentype};
use oxclc::verify::{Journal, Verifier};
use serde_json::Value;

use crate::support::{devices, oxclc, quietly, run, text};

/// The results in the JSON that a command prints.
fn results(command: &mut Command) -> Vec<Value> {
    let document: Value = serde_json::from_slice(&run(command.arg("--json")).stdout).unwrap();
    document["results"].as_array().unwrap().clone()
}

#[test]
fn shards_add_up_and_finished_parts_are_not_done_again() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("état de la sweep.jsonl");
    let sweep = |shard| {
        let mut command =
            oxclc(["verify", "half_exp2", "--samples=0", "--exhaustive", "--shard", shard]);
        results(command.arg("--state").arg(&state)).remove(0)
    };
    // The floats from 1/2 to 2, and then those from 2 to 8.
    assert_eq!(sweep("64/256")["count"], 1 << 24);
    let both = sweep("65/256");
    assert!(
        both["count"] == 1 << 25 && both["exhaustive"] == false && both["passed"] == true,
        "{both}"
    );

    // Only a part that is taken from the file, and not measured, can have this error.
    let lines = fs::read_to_string(&state).unwrap();
    let mut part: Value = serde_json::from_str(lines.lines().next().unwrap()).unwrap();
    part["error"] = 9999.5.into();
    fs::write(&state, format!("\u{feff}{part}\r\n\r\n{{\"version\":1,\"bui")).unwrap();
    let resumed = sweep("64/256");
    assert!(resumed["error"] == 9999.5 && resumed["passed"] == false, "{resumed}");

    // That of other code is not, but is kept, as are the released ones before it.
    part["code"] = "0".into();
    let others = format!("{}{part}", include_str!("sweep-version-1.jsonl"));
    fs::write(&state, &others).unwrap();
    assert_eq!(sweep("64/256")["passed"], true);
    assert!(fs::read_to_string(&state).unwrap().starts_with(&(others + "\n{")));
}

#[test]
fn a_journal_of_version_1_opens_and_any_other_file_is_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let line =
        r#"{"version":1,"builtin":"exp","code":"5f","part":255,"error":null,"input":4286578688}"#;
    fs::write(&file, format!("{line}\n")).unwrap();
    assert!(Journal::open(file.path()).is_ok());

    let notes = format!("{line}\nmy notes\n");
    fs::write(&file, &notes).unwrap();
    let output = run(oxclc(["verify", "exp", "--exhaustive", "--state"]).arg(file.path()));
    assert!(!output.status.success() && text(&output.stderr).contains("line 2 is not"));
    assert_eq!(fs::read_to_string(&file).unwrap(), notes);
}

gentype! {
    /// Two ULP off for one input, which no sample has.
    fn sqrt(x: gentype) -> gentype for float {
        bound: OneUlp,
        opencl: [3.0],
        ordinary: [0.0..10.0],
    }
}

fn sqrt<F: Float>(x: F) -> F {
    x.eq(F::from_bits(0x4012_3456)).select(F::from_bits(x.sqrt().to_bits() + 2), x.sqrt())
}

#[test]
fn a_sweep_finds_one_wrong_result_in_sixteen_million() {
    let verifier =
        Verifier { device: devices().remove(0), own: false, strict: true, samples: 1000 };
    let file = tempfile::NamedTempFile::new().unwrap();
    let journal = Journal::open(file.path()).unwrap();
    let job = (&BUILTINS[0], &BUILTINS[0].variants[0]);
    let sampled = verifier.sample(&[job]).unwrap().remove(0);
    let sweep = |part| verifier.sweep((job, sampled.clone()), &[part], &journal, || ()).unwrap();
    assert!(sweep(0x3f).passed);
    let report = sweep(0x40);
    assert!(
        !report.passed && report.error > 1.0 && report.input == ["0x1.2468acp+1f"],
        "{report:?}"
    );
    assert_eq!(native::sqrt(4.0_f32), 2.0);
}

#[test]
fn the_table_has_the_error_its_input_and_both_bounds() {
    let table = quietly(&mut oxclc(["verify", "half_recip"]));
    let row = table.lines().find(|line| line.contains("half_recip")).unwrap();
    let cells: Vec<_> = row.split('|').map(str::trim).collect();
    assert_eq!(cells[1..6], ["half_recip", "float", "0.5000", "8192", "8192"]);
    assert!(cells[7] == "ok" && cells[8].ends_with('f'), "{row}");
}

#[test]
fn a_devices_own_builtins_are_held_to_opencls_limits() {
    let mut command = oxclc(["verify", "--own", "--samples=2000", "sinpi"]);
    let status = run(&mut command).status;
    let results = results(&mut command);
    for report in &results {
        let within = report["error"]
            .as_f64()
            .is_some_and(|error| error <= report["opencl"].as_f64().unwrap());
        assert_eq!(report["passed"], within, "{report}");
    }
    assert!(!results.is_empty());
    assert_eq!(status.success(), results.iter().all(|report| report["passed"] == true));
}
