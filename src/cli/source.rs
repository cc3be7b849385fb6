//! `build` and `link` for the targets that are languages.

use std::ffi::OsString;
use std::path::Path;

use oxclc::source::Linker;
use oxclc::{Bound, Error, Format, OpenClC, Scalar, Tier};

use super::Outcome;
use super::machine::Machine;

/// Writes all builtins, or `only` some.
pub fn build(machine: &Machine, only: Option<&[String]>, output: &Path) -> Outcome {
    let text = match (machine.standalone()?, only) {
        (Some(_), _) if Format::of(output).is_ok() => {
            let reason = "that is the name of compiled code, and this target is a language";
            return Err(Error::Output { path: output.into(), reason }.into());
        }
        (Some(file), Some(names)) => file.only(names)?,
        (Some(file), None) => file.whole(),
        (None, None) => return Ok(machine.linker()?.build(checked(output)?)?),
        (None, Some(names)) => {
            checked(output)?;
            let source = OpenClC::default().with_tier(machine.tier_of_source()?);
            if let Some(name) = names.iter().find(|name| !source.names().contains(name.as_str())) {
                return Err(format!("the builtins as OpenCL C have no `{name}`").into());
            }
            source.definitions(names)
        }
    };
    if machine.tier_of_source()? == Tier::Exact {
        only.into_iter().flatten().for_each(|name| note_if_inexact(name));
    }
    Ok(oxclc::publish(text.as_bytes(), output)?)
}

/// For a name such as `j0` or `oxclc_j0_f32`, which the exact tier leaves as the precise one has it.
fn note_if_inexact(given: &str) {
    let name = given.trim_start_matches("oxclc_").trim_end_matches("_f32").trim_end_matches("_f64");
    let is_inexact = |builtin| {
        let exact = oxclc::in_tier(builtin, Scalar::Float, Tier::Exact);
        matches!(exact.bound, Bound::OneUlp | Bound::OfTerms)
    };
    if oxclc::find(name).is_ok_and(|found| found.into_iter().any(is_inexact)) {
        eprintln!("oxclc: note: `{name}` is not correctly rounded");
    }
}

pub fn link(linker: Linker, kernel: &Path, options: &[OsString], output: &Path) -> Outcome {
    let options = options.iter().map(|option| option.to_str().ok_or("an option is not UTF-8"));
    let linker = linker.with_options(options.collect::<Result<Vec<_>, _>>()?);
    Ok(linker.link(kernel, checked(output)?).map(drop)?)
}

fn checked(output: &Path) -> oxclc::Result<&Path> {
    match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("cl" | "h") => Ok(output),
        _ => Err(Error::Extension { path: output.into(), expected: ".cl or .h for opencl-c" }),
    }
}
