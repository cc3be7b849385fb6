//! Writes `builtins/src/fit/` from the recipes. Run it with `make fit`.

mod pieces;
mod recipes;
mod remez;
mod source;

use std::path::{Path, PathBuf};
use std::{fs, io};

use source::Source;

const HEADER: &str =
    "//! Written by `make fit` from the recipes in `tools/fit/`. Edit those, not this.\n";

/// The path and the contents of every generated file.
fn files() -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../builtins/src/fit");
    let mut index = format!("{HEADER}\n#![expect(clippy::approx_constant)]\n\n");
    let mut files = Vec::new();
    for (name, recipe) in recipes::ALL {
        let mut source = Source::default();
        recipe(&mut source);
        files.push((folder.join(format!("{name}.rs")), format!("{HEADER}{}", source.text)));
        index += &format!("mod {name};\npub(crate) use {name}::*;\n");
    }
    files.push((folder.join("mod.rs"), index));
    files
}

fn main() -> io::Result<()> {
    files().into_iter().try_for_each(|(path, text)| fs::write(path, text))
}

#[test]
fn the_committed_coefficients_are_those_of_the_recipes() {
    for (path, text) in files() {
        let committed = fs::read_to_string(&path).unwrap_or_default();
        assert!(committed == text, "{} is out of date: run `make fit`", path.display());
    }
}
