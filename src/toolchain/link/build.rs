//! The runs of clang that take a kernel from its source to its file.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;

use targets::Library;

use super::edits::{Edits, without_builtin_names};
use super::entries::Entries;
use crate::toolchain::clang::{SPIRV_BACK_END, run, text};
use crate::toolchain::files::{Format, Scratch, read};
use crate::toolchain::ir::Kernel;
use crate::toolchain::spirv::{is_translatable, sort_blocks};
use crate::toolchain::{NO_PASSES, Toolchain, driver};
use crate::{Error, Result};

/// A kernel on its way through clang.
pub struct Build<'a> {
    toolchain: &'a Toolchain,
    scratch: Scratch,
    options: Vec<OsString>,
    /// The arguments that name the kernel and the library.
    source: Vec<OsString>,
    /// What has been made of those so far, if it takes clang more than one run.
    ir: Option<String>,
    warnings: String,
}

impl<'a> Build<'a> {
    pub fn new(toolchain: &'a Toolchain, source: Vec<OsString>) -> Result<Self> {
        let (machine, scratch) = (toolchain.machine(), Scratch::new()?);
        scratch.write("oxclc.h", crate::HEADER)?;
        let (options, ir, warnings) = Default::default();
        let mut build = Self { toolchain, scratch, options, source, ir, warnings };
        if machine.family().is_spir() {
            // Vectorizing is for the device to do: it makes intrinsics that SPIR-V lacks.
            build.add(["-fno-vectorize", "-fno-slp-vectorize"]);
        }
        if machine.ftz() {
            build.add(["-cl-denorms-are-zero", "-Xclang", "-fdenormal-fp-math-f32=preserve-sign"]);
        }
        let extensions = build.scratch.write("oxclc_extensions.h", crate::EXTENSIONS_HEADER)?;
        build.add([Path::new("-include"), &extensions]);
        build.options.extend(driver::clang_options(machine, &toolchain.given));
        build.add([Path::new("-idirafter"), &build.scratch.path("")]);
        Ok(build)
    }

    /// The IR of the kernel alone.
    pub fn read(&self) -> Result<String> {
        Ok(self.text(self.front_end())?.0)
    }

    /// Has the later runs link `library`, with these `options`. The user's own come later, and so prevail.
    pub fn link(&mut self, library: &Library, options: Vec<&str>) -> Result<()> {
        self.options.splice(..0, options.into_iter().map(Into::into));
        let bitcode = self.toolchain.assemble(&library.llvm(), Format::Bitcode, &self.scratch)?;
        self.source.extend(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"].map(Into::into));
        self.source.push(bitcode.into());
        Ok(())
    }

    /// Edits the linked kernel.
    pub fn edit(&mut self, edits: &Edits, entries: &Entries) -> Result<()> {
        let (linked, warnings) = self.text(self.front_end())?;
        self.continue_from(entries.apply(edits.apply(&Kernel::read(&linked)))?);
        self.warnings += &warnings;
        Ok(())
    }

    /// Optimizes `kernel`, unless that makes what SPIR-V lacks. The device has an optimizer too, so
    /// little is lost then.
    pub fn optimize_for_spir(&mut self, kernel: &Kernel, library: &Library) -> Result<()> {
        let (mut ir, mut warnings) = self.text(self.command()?)?;
        self.add(NO_PASSES);
        if !is_translatable(&Kernel::read(&ir), kernel) {
            (ir, warnings) = self.text(self.command()?)?;
        }
        self.warnings += &warnings;
        self.continue_from(without_builtin_names(&ir, library));
        Ok(())
    }

    /// The contents of the file, and all of clang's warnings.
    pub fn finish(self, format: Format) -> Result<(Vec<u8>, String)> {
        let linked = self.scratch.path("linked");
        let warnings = self.toolchain.finish(self.command()?, format, &linked)?;
        let mut contents = read(&linked)?;
        if format == Format::SpirV && self.toolchain.machine().llvm() < SPIRV_BACK_END {
            let unreadable = |error: String| Error::file(&linked)(io::Error::other(error));
            contents = sort_blocks(&contents).map_err(|error| unreadable(error.to_string()))?;
        }
        Ok((contents, self.warnings + &warnings))
    }

    fn add(&mut self, options: impl IntoIterator<Item = impl Into<OsString>>) {
        self.options.extend(options.into_iter().map(Into::into));
    }

    /// A clang that reads the source and changes nothing.
    fn front_end(&self) -> Command {
        let mut command = self.toolchain.for_target();
        command.args(&self.options).args(&self.source).args(NO_PASSES);
        // Otherwise it would leave out the functions that are marked only `inline`.
        command.args((!driver::optimizes(&self.options)).then_some("-O1"));
        command
    }

    /// A clang that takes the kernel on from where it is.
    fn command(&self) -> Result<Command> {
        let mut command = self.toolchain.for_target();
        command.args(&self.options);
        let Some(ir) = &self.ir else {
            command.args(&self.source);
            return Ok(command);
        };
        // A file's name would become part of the result.
        let file = self.scratch.write("kernel.ll", ir)?;
        command.args(["-xir", "-"]).stdin(File::open(&file).map_err(Error::file(&file))?);
        Ok(command)
    }

    fn continue_from(&mut self, ir: String) {
        let machine = self.toolchain.machine();
        if machine.family().is_spir() && self.ir.is_none() {
            self.add(machine.assembler_options());
        }
        self.ir = Some(ir);
    }

    /// The IR that `command` makes, and its warnings.
    fn text(&self, mut command: Command) -> Result<(String, String)> {
        let file = self.scratch.path("text");
        let output = run(command.args(Format::Text.options()).arg("-o").arg(&file))?;
        Ok((text(&read(&file)?), text(&output.stderr)))
    }
}
