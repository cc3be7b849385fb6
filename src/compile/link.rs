//! Linking a kernel with just the builtins that it calls.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::Path;

use super::clang::{run, text};
use super::files::{Format, Scratch, extension, publish, read};
use super::toolchain::{NO_PASSES, Toolchain};
use crate::{Architecture, Error, Overload, Result, Target};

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
        let source = source_arguments(kernel, output, &scratch)?;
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
        let is_called =
            |symbols: Vec<String>| symbols.iter().any(|name| called.contains_key(&**name));
        let (mut overloads, mut routines) = (overloads.to_vec(), self.target().routines());
        overloads.retain(|overload| is_called(overload.symbols(self.target())));
        routines.retain(|routine| match &*routine.name {
            "__printf_alloc" => called.contains_key("printf"),
            _ => is_called(self.target().symbols(routine)),
        });
        let ftz =
            self.target().ftz || unlinked.contains(r#""denormal-fp-math-f32"="preserve-sign"#);
        let ir = targets::module(&Target { ftz, ..self.target().clone() }, &overloads, &routines);
        check_vector_abi(&called, &signatures(&ir, "define "))?;

        let mut command = compile();
        if self.target().architecture == Architecture::Amdgcn && has_only_kernels(&unlinked) {
            command.args(["-mllvm", "-amdgpu-internalize-symbols"]);
        }
        command.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]);
        command.arg(self.assemble(&ir, Format::Bitcode, &scratch)?);
        let linked = scratch.path("linked");
        let warnings = self.finish(command, format, &linked)?;
        publish(&read(&linked)?, output)?;
        Ok(warnings + &self.left_to_runtime(called.into_keys()))
    }

    /// A line for each call that a GPU's library does not answer.
    fn left_to_runtime<'a>(&self, called: impl Iterator<Item = &'a str>) -> String {
        const TOPICS: [&str; 9] = [
            "image",
            "sampler",
            "pipe",
            "reserve_id",
            "queue",
            "ndrange",
            "get_kernel",
            "_event",
            "printf",
        ];
        let target = self.target();
        let routines = targets::routines();
        let is_ours = |name: &str| {
            routines
                .iter()
                .any(|routine| routine.name == name && !target.symbols(routine).is_empty())
                || name == "printf" && target.architecture == Architecture::Amdgcn
        };
        let names: BTreeSet<_> =
            called.filter(|_| target.architecture.is_gpu()).map(demangled).collect();
        let left = names.into_iter().filter(|name| TOPICS.iter().any(|topic| name.contains(topic)));
        let note = |name| {
            format!("oxclc: note: the runtime must supply `{name}`: oxclc does not have it\n")
        };
        left.filter(|name| !is_ours(name)).map(note).collect()
    }
}

/// Whether all that `ir` exports is kernels, and the callable copy that recent releases of clang
/// make of each. For AMD such a copy, if it stays, draws a warning for each use of local memory.
fn has_only_kernels(ir: &str) -> bool {
    const COPY: &str = "@__clang_ocl_kern_imp_";
    let kinds = [" amdgpu_kernel ", " internal ", COPY];
    let mut definitions = ir.lines().filter(|line| line.starts_with("define "));
    ir.contains(COPY) && definitions.all(|line| kinds.iter().any(|kind| line.contains(kind)))
}

/// The name of the function that a symbol stands for.
fn demangled(symbol: &str) -> &str {
    let name = symbol.strip_prefix("_Z").and_then(|counted| {
        let rest = counted.trim_start_matches(|c: char| c.is_ascii_digit());
        rest.get(..counted[..counted.len() - rest.len()].parse().ok()?)
    });
    name.unwrap_or(symbol)
}

/// What makes clang read `kernel`.
fn source_arguments(kernel: &Path, output: &Path, scratch: &Scratch) -> Result<Vec<OsString>> {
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
    match extension(kernel) {
        // Its driver hands on the bare name of the main file.
        "cl" if kernel.file_name().is_some_and(|name| starts(name, b"@")) => {
            Ok(vec!["-include".into(), path.into(), scratch.write("empty.cl", "")?.into()])
        }
        "cl" => Ok(vec![path.into()]),
        // Older clangs link nothing into bitcode, but they link bitcode into an empty source.
        "bc" => {
            let options = ["-Werror=linker-warnings", "-Xclang", "-mlink-bitcode-file", "-Xclang"];
            let files = [path, scratch.write("empty.c", "")?].map(OsString::from);
            Ok(options.map(OsString::from).into_iter().chain(files).collect())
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
