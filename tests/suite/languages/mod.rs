//! The builtins as one file of C, CUDA, GLSL or WGSL.

mod c;
mod cuda;
mod files;
mod shaders;

use std::process::Command;

use oxclc::{Scalar, Section};
use serde_json::Value;

use crate::support::{oxclc, run, sample, text};

const MANUAL: &str = include_str!("../../../docs/languages.md");

/// The manual's example in a `language`.
fn example(language: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(&format!("```{language}\n")).unwrap();
    rest.split("```").next().unwrap()
}

/// The `chosen` builtins, and one in `share` of those that every language has.
fn names(chosen: &'static str, share: usize, turn: usize) -> Vec<&'static str> {
    let all = [Section::Math, Section::Extra].into_iter().flat_map(Section::builtins);
    let has_long =
        |one: &oxclc::Variant| [one.inputs, one.results].concat().contains(&Scalar::Long);
    let all = all.filter(|builtin| !builtin.variant(Scalar::Float).is_none_or(has_long));
    let mut names = sample(all.map(|builtin| builtin.name).collect(), share, turn);
    names.retain(|name| !chosen.split(' ').any(|one| one == *name));
    chosen.split(' ').chain(names).collect()
}

/// The command that measures `names` in a `language`.
fn verify(language: &str, names: &[&str]) -> Command {
    let mut command = oxclc(["verify", "--json", "--samples=500", "--climb=0", "--via", language]);
    command.args(names);
    command
}

/// The rows that such a command prints.
fn rows(command: &mut Command) -> Vec<Value> {
    let output = run(command);
    let document: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{command:?}: {}", text(&output.stderr)));
    let rows = document["results"].as_array().unwrap().clone();
    let all_pass = !rows.is_empty() && rows.iter().all(|row| row["passed"] == true);
    assert_eq!(output.status.success(), all_pass, "{command:?}: {}", text(&output.stderr));
    rows
}

/// It has measured each of `names`, and found our bits.
fn passes(command: &mut Command, names: &[&str]) {
    let rows = rows(command);
    let breaches = Vec::from_iter(rows.iter().filter(|row| row["passed"] != true));
    assert!(breaches.is_empty(), "{command:?}: {breaches:#?}");
    assert_eq!(names.iter().find(|&&name| !rows.iter().any(|row| row["builtin"] == name)), None);
}
