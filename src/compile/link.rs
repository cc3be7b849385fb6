//! Linking a kernel with just the builtins that it calls.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;

use targets::{Export, KernelTraits, Library, Source};

use super::block_order::sort_blocks;
use super::clang::{SPIRV_BACK_END, run, text};
use super::edits::{Edits, without_builtin_names};
use super::entries::Entries;
use super::files::{Format, Scratch, extension, publish, read};
use super::kernel::{Function, KERNEL_BODY, Kernel};
use super::portable::is_portable;
use super::toolchain::{NO_PASSES, Toolchain};
use super::{driver, undefined};
use crate::{Bound, Error, Machine, Overload, Result, Tier};

/// LLVM's time grows faster than the size of a function. One with more calls than this keeps even
/// those of short builtins, and is not searched for vectors to form.
const MOST_INLINED: usize = 500;

/// A builtin is long if it has more statements than this.
const MOST_SHORT: usize = 40;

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
        toolchain.link_source(source, overloads, (output, format))
    }

    fn link_source(
        &self,
        source: Vec<OsString>,
        overloads: &[Overload],
        (output, format): (&Path, Format),
    ) -> Result<String> {
        let family = self.machine().family();
        let mut build = Build::new(self, source)?;
        let unlinked = build.text(build.front_end())?.0;
        let kernel = Kernel::read(&unlinked);

        let mut symbols = kernel.imports().map(|function| function.name).collect();
        let (overloads, routines) = self.machine().called(&mut symbols, overloads.iter().copied());
        let compact = kernel.definitions().any(|function| calls(function) > MOST_INLINED);
        // A GPU's kernel has had its say in the machine.
        let features = self.machine().features();
        let matched =
            family.is_gpu() || kernel.attribute("target-features").all(|its| its == features);
        let machine = (self.machine().clone().with_compact(compact).with_matched(matched))
            .with_ftz(self.machine().ftz() || kernel.flushes())
            .with_relaxed(kernel.attribute("unsafe-fp-math").any(|value| value == "true"));
        let library = Library::new(&machine, &overloads, &routines);
        check_vector_abi(&kernel, &library)?;

        build.add(compact.then_some("-fno-slp-vectorize"));
        let mut traits = KernelTraits::default();
        traits.prints = kernel.function("printf").is_some();
        traits.exports_only_kernels = has_only_kernels(&kernel);
        // The user's own options come later, and so prevail.
        build.options.splice(..0, machine.kernel_options(traits).into_iter().map(Into::into));
        let bitcode = self.assemble(&library.llvm(), Format::Bitcode, &build.scratch)?;
        build.source.extend(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"].map(Into::into));
        build.source.push(bitcode.into());

        let edits = Edits {
            plain_kernels: family.is_cpu() && !matches!(format, Format::Bitcode | Format::Text),
            long: if compact {
                BTreeSet::new()
            } else {
                long_builtins(&machine, &kernel, &overloads)
            },
        };
        let entries = Entries::new(&machine, format);
        let changes = edits.change(&kernel) || entries.change(&kernel);
        let edited = changes.then(|| build.edit(&edits, &entries)).transpose()?;
        let mut warnings = edited.unwrap_or_default();
        let mut command = build.command()?;
        if family.is_spir() {
            let (mut ir, mut said) = build.text(command)?;
            // The device has an optimizer too, so little is lost if ours has gone too far.
            if !is_portable(&Kernel::read(&ir), &kernel) {
                let mut plain = build.command()?;
                plain.args(NO_PASSES);
                (ir, said) = build.text(plain)?;
            }
            warnings += &said;
            build.continue_from(without_builtin_names(&ir, &library));
            command = build.command()?;
            command.args(NO_PASSES);
        }
        let linked = build.scratch.path("linked");
        warnings += &self.finish(command, format, &linked)?;
        let mut contents = read(&linked)?;
        if format == Format::SpirV && machine.llvm() < SPIRV_BACK_END {
            let unreadable = |error: String| Error::file(&linked)(io::Error::other(error));
            contents = sort_blocks(&contents).map_err(|error| unreadable(error.to_string()))?;
        }
        publish(&contents, output)?;
        let left = symbols.into_iter().chain(kernel.imported_variables());
        Ok(warnings + &undefined::report(family, left) + &not_correctly_rounded(&library))
    }
}

/// A kernel on its way through clang.
struct Build<'a> {
    toolchain: &'a Toolchain,
    scratch: Scratch,
    options: Vec<OsString>,
    /// The arguments that name the kernel and the library.
    source: Vec<OsString>,
    /// What has been made of those so far, if it takes clang more than one run.
    ir: Option<String>,
}

impl<'a> Build<'a> {
    fn new(toolchain: &'a Toolchain, source: Vec<OsString>) -> Result<Self> {
        let (machine, scratch) = (toolchain.machine(), Scratch::new()?);
        scratch.write("oxclc.h", crate::HEADER)?;
        let mut build = Self { toolchain, scratch, options: Vec::new(), source, ir: None };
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

    /// Links and edits the kernel, and gives clang's warnings.
    fn edit(&mut self, edits: &Edits, entries: &Entries) -> Result<String> {
        let (linked, warnings) = self.text(self.front_end())?;
        self.continue_from(entries.apply(edits.apply(&Kernel::read(&linked)))?);
        Ok(warnings)
    }

    /// The IR that `command` makes, and its warnings.
    fn text(&self, mut command: Command) -> Result<(String, String)> {
        let file = self.scratch.path("text");
        let output = run(command.args(Format::Text.options()).arg("-o").arg(&file))?;
        Ok((text(&read(&file)?), text(&output.stderr)))
    }
}

/// How many calls it makes, those of intrinsics aside.
fn calls(function: &Function) -> usize {
    function.calls.iter().filter(|call| !call.is_of_intrinsic()).count()
}

/// The symbols of those of `overloads` that are long and may be inlined.
fn long_builtins<'a>(
    machine: &Machine,
    kernel: &Kernel<'a>,
    overloads: &[Overload],
) -> BTreeSet<&'a str> {
    let is_long =
        |overload: &&Overload| Library::new(machine, &[**overload], &[]).module.size() > MOST_SHORT;
    let symbols = overloads.iter().filter(is_long).flat_map(|overload| machine.symbols(overload));
    symbols.filter_map(|symbol| Some(kernel.function(&symbol)?.name)).collect()
}

/// Whether all that it exports is kernels, and the callable copy that recent releases of clang
/// make of each.
fn has_only_kernels(kernel: &Kernel) -> bool {
    let is_copy = |function: &Function| function.name.starts_with(KERNEL_BODY);
    let kinds = ["amdgpu_kernel", "internal", "available_externally"];
    let may_be_hidden =
        |function: &Function| is_copy(function) || kinds.iter().any(|kind| function.is(kind));
    kernel.definitions().any(is_copy) && kernel.definitions().all(may_be_hidden)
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

/// On x86-64 the CPU decides which vectors travel in memory, and LLVM links a mismatch silently.
fn check_vector_abi(kernel: &Kernel, library: &Library) -> Result<()> {
    let differs = |ours: &&Export| {
        let theirs = kernel.function(&ours.symbol);
        theirs
            .is_some_and(|theirs| theirs.arguments_in_memory() != library.arguments_in_memory(ours))
    };
    match library.exports.iter().find(differs) {
        Some(export) => Err(Error::VectorAbi(export.symbol.clone())),
        None => Ok(()),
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
