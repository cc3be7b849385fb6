//! Linking a kernel with just the builtins that it calls.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::Path;

use super::clang::{run, text};
use super::files::{Format, Scratch, extension, publish, read};
use super::toolchain::{NO_PASSES, Toolchain};
use crate::{Architecture, Error, Overload, Result, Target};

/// LLVM's time grows faster than the size of a function. One with more calls than this keeps them,
/// and is not searched for vectors to form.
const MOST_INLINED: usize = 500;

impl Toolchain {
    /// Compiles `kernel`, a `.cl` or `.bc` file, with clang's further `options`, links in those of
    /// `overloads` and of the target's routines that it calls, and optimizes the whole. Gives
    /// clang's warnings, and a note on each call that is left to a GPU's runtime.
    pub fn link(
        &self,
        kernel: &Path,
        overloads: &[Overload],
        options: &[OsString],
        output: &Path,
    ) -> Result<String> {
        let format = Format::for_target(output, self.target().architecture)?;
        let scratch = Scratch::new()?;
        let source = source_arguments(kernel, output)?;
        // Vectorizing is for the device to do: it makes intrinsics that SPIR-V lacks.
        let spir = self.target().architecture.is_spir();
        let portable = if spir { &["-fno-vectorize", "-fno-slp-vectorize"][..] } else { &[] };
        let flushing = ["-cl-denorms-are-zero", "-Xclang", "-fdenormal-fp-math-f32=preserve-sign"];
        scratch.write("oxclc.h", crate::HEADER)?;
        let compile = || {
            let mut command = self.command();
            command.arg("-O2").args(portable).args(flushing.iter().filter(|_| self.target().ftz));
            command.args(options).arg("-idirafter").arg(scratch.path("")).args(&source);
            command
        };

        let unlinked = run(compile().args(NO_PASSES).args(["-S", "-emit-llvm", "-o", "-"]))?;
        let unlinked = text(&unlinked.stdout);
        let called = signatures(&unlinked, "declare ");
        let mut symbols = called.keys().copied().collect();
        let (overloads, routines) = self.target().called(&mut symbols, overloads.iter().copied());
        let ftz =
            self.target().ftz || unlinked.contains(r#""denormal-fp-math-f32"="preserve-sign"#);
        let compact = most_calls(&unlinked) > MOST_INLINED;
        let ir = targets::module(
            &Target { ftz, compact, ..self.target().clone() },
            &overloads,
            &routines,
        );
        check_vector_abi(&called, &signatures(&ir, "define "))?;

        let mut command = compile();
        command.args(compact.then_some("-fno-slp-vectorize"));
        let amd = self.target().architecture == Architecture::Amdgcn;
        if amd && has_only_kernels(&unlinked) {
            command.args(["-mllvm", "-amdgpu-internalize-symbols"]);
        }
        // With opaque pointers, that release drops the calls, and may crash if a result is used.
        if amd && self.target().llvm == 15 && called.contains_key("printf") {
            command.args(["-Xclang", "-no-opaque-pointers"]);
        }
        command.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
        command.arg(self.assemble(&ir, Format::Bitcode, &scratch)?);
        let linked = scratch.path("linked");
        let warnings = self.finish(command, format, &linked)?;
        publish(&read(&linked)?, output)?;
        let notes = symbols.into_iter().filter(|_| self.target().architecture.is_gpu());
        Ok(warnings + &left_to_runtime(notes))
    }
}

/// A line for each of the calls that a GPU's library has not answered, unless it is the user's own.
fn left_to_runtime<'a>(symbols: impl Iterator<Item = &'a str>) -> String {
    const TOPICS: &str = "image sampler pipe reserve_id queue ndrange get_kernel _event printf";
    let names: BTreeSet<_> = symbols.map(targets::demangled).collect();
    let left = names.into_iter().filter(|name| TOPICS.split(' ').any(|topic| name.contains(topic)));
    left.map(|name| {
        format!("oxclc: note: the runtime must supply `{name}`: oxclc does not have it\n")
    })
    .collect()
}

/// The most calls that one function makes, those of intrinsics aside.
fn most_calls(ir: &str) -> usize {
    let is_call = |line: &&str| line.contains(" call ") && !line.contains("@llvm.");
    ir.split("\ndefine ")
        .map(|function| function.lines().filter(is_call).count())
        .max()
        .unwrap_or(0)
}

/// Whether all that `ir` exports is kernels, and the callable copy that recent releases of clang
/// make of each. For AMD such a copy, if it stays, draws a warning for each use of local memory.
fn has_only_kernels(ir: &str) -> bool {
    const COPY: &str = "@__clang_ocl_kern_imp_";
    let kinds = [" amdgpu_kernel ", " internal ", COPY];
    let mut definitions = ir.lines().filter(|line| line.starts_with("define "));
    ir.contains(COPY) && definitions.all(|line| kinds.iter().any(|kind| line.contains(kind)))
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

/// The rest of each line of `ir` that starts with `keyword`, by the name of its function.
fn signatures<'a>(ir: &'a str, keyword: &str) -> HashMap<&'a str, &'a str> {
    let lines = ir.lines().filter(|line| line.starts_with(keyword));
    lines.filter_map(|line| line.split_once('@')?.1.split_once('(')).collect()
}

/// On x86-64 the CPU decides which vectors travel in memory, and LLVM links a mismatch silently.
fn check_vector_abi(called: &HashMap<&str, &str>, defined: &HashMap<&str, &str>) -> Result<()> {
    let in_memory = |parameters: &str| parameters.matches("byval(").count();
    let differs = |(name, ours): &(&&str, &&str)| {
        called.get(*name).is_some_and(|theirs| in_memory(theirs) != in_memory(ours))
    };
    match defined.iter().filter(differs).min() {
        Some((name, _)) => Err(Error::VectorAbi(name.to_string())),
        None => Ok(()),
    }
}
