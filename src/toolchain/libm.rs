//! The math library for C compilers, as code.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use targets::StandardNames;

use super::clang::run;
use super::files::{Format, Scratch, extension, publish, read};
use super::{NO_PASSES, Toolchain};
use crate::{Error, Overload, Result};

impl Toolchain {
    /// Writes the library of `Api::Libm` to each of `outputs`. Its code is generated once.
    pub(crate) fn build_libm(&self, overloads: &[Overload], outputs: &[&Path]) -> Result<()> {
        let known = |path: &Path| ["so", "a", "o", "bc", "ll"].contains(&&*extension(path));
        if let Some(&path) = outputs.iter().find(|path| !known(path)) {
            let expected = ".so, .a, .o, .bc or .ll";
            return Err(Error::Extension { path: path.into(), expected });
        }
        let (scratch, machine) = (Scratch::new()?, self.machine());
        let part = |name: &str, ir: &str| {
            let part = scratch.path(&format!("{name}.bc"));
            let assembled = self.assemble(ir, Format::Bitcode, &scratch)?;
            fs::rename(assembled, &part).map_err(Error::file(&part)).map(|()| part)
        };
        let modules = machine.libm_modules(overloads).into_iter().enumerate();
        let parts = modules.map(|(index, ir)| part(&index.to_string(), &ir));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let StandardNames { shared, versions, .. } = machine.libm_names(overloads);

        let [code, names] = ["oxclc_libm.o", "oxclc_c23.o"].map(|name| scratch.path(name));
        for &output in outputs {
            let (kind, mut command) = (extension(output), self.command());
            let file = scratch.path(&format!("whole.{kind}"));
            if ["so", "a"].contains(&&*kind) {
                if !code.exists() {
                    self.join(&parts, &code)?;
                }
                command.arg(&code);
                if kind == "so" {
                    self.join(&[part("shared", &shared)?], &names)?;
                    command.arg(&names);
                    let script = scratch.write("versions", &versions)?;
                    command.args(["-shared", "-nostdlib", "-Xlinker", "--version-script"]);
                    command.arg("-Xlinker").arg(script).args(["-Xlinker", "-soname", "-Xlinker"]);
                    command.args(output.file_name());
                } else {
                    command.arg("--emit-static-lib");
                }
                run(command.arg("-o").arg(&file))?;
            } else {
                self.join(&parts, &file)?;
            }
            publish(&read(&file)?, output)?;
        }
        Ok(())
    }

    /// Older clangs link nothing into bitcode, but they link bitcode into an empty source.
    fn join(&self, parts: &[PathBuf], file: &Path) -> Result<()> {
        let (mut command, format) = (self.command(), Format::of(file)?);
        command.args(["-O2", "-fPIC", "-ffunction-sections", "-xc", "-"]).stdin(Stdio::null());
        for part in parts {
            command.args(["-Xclang", "-mlink-bitcode-file", "-Xclang"]).arg(part);
        }
        if format != Format::Object {
            command.args(NO_PASSES);
        }
        self.finish(command, format, file).map(drop)
    }
}
