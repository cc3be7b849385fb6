//! What a driver changes in a kernel between clang's front end and its back end.

use std::collections::{BTreeSet, HashMap};

use targets::Library;
use targets::module::Module;

use crate::toolchain::ir::{Function, Kernel};

/// The linkage of a function that is marked only `inline`. C expects another unit to define it,
/// and OpenCL's drivers do not.
const ONLY_INLINE: &str = "available_externally";

/// The calling convention of a CPU's kernels. It marks them for a runtime, and not every back end
/// takes it.
const KERNEL_CONVENTION: &str = "spir_kernel";

/// LLVM's time grows faster than the size of a function, so one may take in only so many long
/// builtins.
const MOST_LONG_CALLS: usize = 100;

const LOCAL_MEMORY: &str = "addrspace(3)";

/// The changes for one kernel.
pub struct Edits<'a> {
    /// Whether kernels become plain C functions.
    pub plain_kernels: bool,
    /// The symbols of the builtins that count towards [`MOST_LONG_CALLS`].
    pub long: BTreeSet<&'a str>,
}

impl Edits<'_> {
    pub fn change(&self, kernel: &Kernel) -> bool {
        let changes = |function: &Function| {
            function.is(ONLY_INLINE) || self.plain_kernels && function.is(KERNEL_CONVENTION)
        };
        kernel.definitions().chain(kernel.imports()).any(changes)
            || !self.kept_calls(kernel).is_empty()
    }

    /// The text of `kernel` with the changes.
    pub fn apply(&self, kernel: &Kernel) -> String {
        let mut lines: Vec<_> = kernel.lines().iter().map(|&line| line.to_owned()).collect();
        for function in kernel.definitions().chain(kernel.imports()) {
            if function.is(ONLY_INLINE) {
                lines[function.line] = internal(&lines[function.line]);
            }
            if self.plain_kernels {
                for at in function.calls.iter().map(|call| call.line).chain([function.line]) {
                    lines[at] = without(&lines[at], &[KERNEL_CONVENTION]);
                }
            }
        }
        for at in self.kept_calls(kernel) {
            let end_of_arguments = lines[at].rfind(')').map_or(0, |last| last + 1);
            lines[at].insert_str(end_of_arguments, " noinline");
        }
        lines.join("\n")
    }

    /// The lines of the calls that would bring too many long builtins into one function.
    fn kept_calls(&self, kernel: &Kernel) -> Vec<usize> {
        let mut tally = Tally {
            bodies: kernel.definitions().map(|function| (function.name, function)).collect(),
            counts: self.long.iter().map(|&symbol| (symbol, 1)).collect(),
            kept: Vec::new(),
        };
        for function in kernel.definitions() {
            tally.count(function.name);
        }
        // LLVM would move a local variable into the callee, where PoCL takes it for another one.
        tally.kept.retain(|&line| !kernel.lines()[line].contains(LOCAL_MEMORY));
        tally.kept
    }
}

/// `ir`, with other names for those exports of the `library` that have not been inlined. Whatever
/// writes SPIR-V takes a call of a builtin's name for the device's own builtin.
pub fn without_builtin_names(ir: &str, library: &Library) -> String {
    let symbols = BTreeSet::from_iter(library.exports.iter().map(|export| export.symbol.as_str()));
    let rename = |rest: &str| match rest.split_once('(') {
        Some((name, _)) if symbols.contains(name) => Module::internal_symbol(rest),
        _ => rest.into(),
    };
    Vec::from_iter(ir.split('@').map(rename)).join("@")
}

struct Tally<'a> {
    /// Those that have yet to be counted.
    bodies: HashMap<&'a str, &'a Function<'a>>,
    counts: HashMap<&'a str, usize>,
    kept: Vec<usize>,
}

impl<'a> Tally<'a> {
    /// How many long builtins would come with the function `name` if it were inlined.
    fn count(&mut self, name: &'a str) -> usize {
        if let Some(function) = self.bodies.remove(name)
            && !self.counts.contains_key(name)
        {
            let calls = function.calls.iter().map(|call| (call.line, self.count(call.callee)));
            let (lines, counts): (Vec<_>, Vec<_>) = calls.filter(|&(_, count)| count > 0).unzip();
            match counts.iter().sum() {
                count @ ..=MOST_LONG_CALLS => _ = self.counts.insert(name, count),
                _ => self.kept.extend(lines),
            }
        }
        self.counts.get(name).copied().unwrap_or(0)
    }
}

/// The first line of a definition, with internal linkage. What is internal has no visibility.
pub fn internal(line: &str) -> String {
    let linkages = [ONLY_INLINE, "internal", "private", "weak", "weak_odr", "linkonce_odr"];
    let bare = without(&without(line, &linkages), &["hidden", "protected"]);
    bare.replacen("define ", "define internal ", 1)
}

/// A definition, declaration or call, less these `keywords` before the function's name.
fn without(line: &str, keywords: &[&str]) -> String {
    let (before, rest) = line.split_at(line.find('@').unwrap_or(0));
    Vec::from_iter(before.split(' ').filter(|word| !keywords.contains(word))).join(" ") + rest
}
