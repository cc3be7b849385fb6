//! Writes the exact tier's hard cases. Run it with `make hard-cases`, which takes some minutes.

mod doubles;
mod floats;
#[allow(dead_code, reason = "it is shared with the tests")]
#[path = "../../../tests/suite/accuracy/mpfr.rs"]
mod mpfr;

use std::path::Path;
use std::{fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    fs::write(root.join("builtins/src/exact/hard_floats.rs"), floats::lists())?;
    fs::write(root.join("tests/suite/accuracy/hard_cases.tsv"), doubles::table())
}
