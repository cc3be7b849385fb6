//! Linking a kernel with just the builtins that it calls.

mod build;
mod edits;
mod entries;
mod needs;
mod undefined;

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::Path;

use build::Build;
use edits::Edits;
use entries::Entries;
use needs::Needs;
use targets::{Export, Library, Source};

use super::Toolchain;
use super::files::{Format, extension, publish};
use super::ir::Kernel;
use crate::{Bound, Error, Overload, Result, Tier};

impl Toolchain {
    /// Compiles `kernel`, a `.cl` or `.bc` file, with OpenCL's or clang's `options`, links in those
    /// of `overloads` and of the target's routines that it calls, and optimizes the whole. Gives
    /// clang's warnings, one for each symbol that another unit must define, and a note on each call
    /// that is left to a GPU's runtime.
    pub fn link(
        &self,
        kernel: &Path,
        overloads: &[Overload],
        options: &[OsString],
        output: &Path,
    ) -> Result<String> {
        let format = Format::for_target(output, self.machine().family())?;
        let source = source_arguments(kernel, output)?;
        let toolchain = match extension(kernel).as_str() {
            "bc" => self.clone().for_bitcode(kernel, options)?,
            _ => self.clone().with_options(options)?,
        };
        let mut build = Build::new(&toolchain, source)?;
        let unlinked = build.read()?;
        let kernel = Kernel::read(&unlinked);

        let Needs { library, options, long, missing } =
            Needs::of(&kernel, toolchain.machine(), overloads)?;
        build.link(&library, options)?;

        let family = library.machine.family();
        let plain_kernels = family.is_cpu() && !matches!(format, Format::Bitcode | Format::Text);
        let (edits, entries) =
            (Edits { plain_kernels, long }, Entries::new(&library.machine, format));
        if edits.change(&kernel) || entries.change(&kernel) {
            build.edit(&edits, &entries)?;
        }
        if family.is_spir() {
            build.optimize_for_spir(&kernel, &library)?;
        }

        let (contents, warnings) = build.finish(format)?;
        publish(&contents, output)?;
        let left = missing.into_iter().chain(kernel.imported_variables());
        Ok(warnings + &undefined::report(family, left) + &not_correctly_rounded(&library))
    }
}

/// What makes clang read `kernel`. Its standard input is an empty source.
fn source_arguments(kernel: &Path, output: &Path) -> Result<Vec<OsString>> {
    File::open(kernel).map_err(Error::file(kernel))?;
    if output.canonicalize().ok() == kernel.canonicalize().ok() {
        return Err(Error::Output { path: output.into(), reason: "this would replace the kernel" });
    }
    // clang takes a leading `-` for an option, and a leading `@` for a file of options.
    let starts = |name: &OsStr, signs: &[u8]| {
        signs.iter().any(|&sign| name.as_encoded_bytes().starts_with(&[sign]))
    };
    let path =
        if starts(kernel.as_os_str(), b"-@") { Path::new(".").join(kernel) } else { kernel.into() };
    match extension(kernel).as_str() {
        // Its driver hands on the bare name of the main file.
        "cl" if kernel.file_name().is_some_and(|name| starts(name, b"@")) => {
            Ok(vec!["-include".into(), path.into(), "-xcl".into(), "-".into()])
        }
        "cl" => Ok(vec!["-xcl".into(), path.into()]),
        // Older clangs link nothing into bitcode, but they link bitcode into an empty source.
        "bc" => {
            let options = ["-Werror=linker-warnings", "-Xclang", "-mlink-bitcode-file", "-Xclang"];
            let rest = [path.into(), "-xc".into(), "-".into()];
            Ok(options.map(OsString::from).into_iter().chain(rest).collect())
        }
        _ => Err(Error::Extension { path: kernel.into(), expected: ".cl or .bc" }),
    }
}

/// In the exact tier, a note on each builtin that keeps the form of the precise one.
fn not_correctly_rounded(library: &Library) -> String {
    let note = |export: &Export| match export.source {
        Source::Overload(one) if matches!(one.builtin.bound, Bound::OneUlp | Bound::OfTerms) => {
            let (name, element) = (one.builtin.name, one.element().name());
            Some(format!("oxclc: note: `{name}` of {element} is not correctly rounded\n"))
        }
        _ => None,
    };
    let exports = library.exports.iter().filter(|_| library.machine.tier() == Tier::Exact);
    BTreeSet::from_iter(exports.filter_map(note)).into_iter().collect()
}
