//! What a kernel needs: which builtins, built in which way.

use std::collections::BTreeSet;

use targets::{Export, KernelTraits, Library};

use crate::toolchain::ir::{Function, KERNEL_BODY, Kernel};
use crate::{Error, Machine, Overload, Result};

/// LLVM's time grows faster than the size of a function. One with more calls than this keeps even
/// those of short builtins, and is not searched for vectors to form.
const MOST_INLINED: usize = 500;

/// A builtin is long if it has more statements than this.
const MOST_SHORT: usize = 40;

pub struct Needs<'a> {
    pub library: Library,
    /// What else clang must be told.
    pub options: Vec<&'static str>,
    /// The symbols of the builtins that are long and may be inlined.
    pub long: BTreeSet<&'a str>,
    /// Those that the kernel calls and the library lacks.
    pub missing: BTreeSet<&'a str>,
}

impl<'a> Needs<'a> {
    /// Those of `kernel`, from these `overloads` and from the routines of `machine`.
    pub fn of(kernel: &Kernel<'a>, machine: &Machine, overloads: &[Overload]) -> Result<Self> {
        let mut missing = kernel.imports().map(|function| function.name).collect();
        let (overloads, routines) = machine.called(&mut missing, overloads.iter().copied());
        let compact = kernel.definitions().any(|function| calls(function) > MOST_INLINED);
        // A GPU's kernel has had its say in the machine.
        let matched = machine.family().is_gpu()
            || kernel.attribute("target-features").all(|its| its == machine.features());
        let machine = (machine.clone().with_compact(compact).with_matched(matched))
            .with_ftz(machine.ftz() || kernel.flushes())
            .with_relaxed(kernel.attribute("unsafe-fp-math").any(|value| value == "true"));
        let library = Library::new(&machine, &overloads, &routines);
        check_vector_abi(kernel, &library)?;

        let mut traits = KernelTraits::default();
        traits.prints = kernel.function("printf").is_some();
        traits.exports_only_kernels = has_only_kernels(kernel);
        let mut options = machine.kernel_options(traits);
        options.extend(compact.then_some("-fno-slp-vectorize"));
        let long = long_builtins(&machine, kernel, if compact { &[] } else { &overloads });
        Ok(Self { library, options, long, missing })
    }
}

/// How many calls it makes, those of intrinsics aside.
fn calls(function: &Function) -> usize {
    function.calls.iter().filter(|call| !call.is_of_intrinsic()).count()
}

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
