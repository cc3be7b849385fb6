//! What clang is told: which CPU, and that a kernel may see all that the library has.

use std::ops::Range;

use crate::machine::{Family, Machine};

/// The major versions of LLVM that can read the library, and whose programs are looked for.
pub const LLVM_VERSIONS: Range<u32> = 15..40;

/// The major version in what `clang --version` prints, if that is recent enough.
pub fn clang_version(banner: &str) -> Option<u32> {
    let number = banner.split_once("clang version ")?.1.split('.').next()?;
    number.parse().ok().filter(|&version| version >= LLVM_VERSIONS.start)
}

/// What about a kernel decides the options for it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct KernelTraits {
    /// Whether it calls `printf`.
    pub prints: bool,
    /// Whether all that it exports is kernels, and the callable copies that clang makes of them.
    pub exports_only_kernels: bool,
}

#[doc(hidden)]
impl Machine {
    /// What else clang needs to compile such a kernel with the library.
    pub fn kernel_options(&self, kernel: KernelTraits) -> Vec<&'static str> {
        (self.family.kernel_options)(self, kernel)
    }

    /// Those of them that every kernel needs, under stock clang too.
    pub fn needed_options(&self) -> Vec<&'static str> {
        self.clone().with_relaxed(false).kernel_options(KernelTraits::default())
    }

    /// The further ones that keep the library's bits under fast-math.
    pub fn fast_math_options(&self) -> Vec<&'static str> {
        let (relaxed, needed) =
            (self.clone().with_relaxed(self.may_be_relaxed()), self.needed_options());
        let mut options = relaxed.kernel_options(KernelTraits::default());
        options.retain(|option| !needed.contains(option));
        options
    }

    /// The options that give a kernel this machine's ABI, where one GPU has several.
    pub fn abi_options(&self) -> Vec<String> {
        self.family.runtime().map_or(Vec::new(), |runtime| (runtime.abi_options)(self))
    }

    /// What else clang needs to read the library's text.
    pub fn assembler_options(&self) -> &'static [&'static str] {
        match self.family.typed_in_15 && self.llvm == 15 {
            true => &["-mllvm", "-opaque-pointers=0"],
            false => &[],
        }
    }
}

/// What the library has on every target, though clang does not offer it on all.
const EVERYWHERE: &str = "cl_khr_fp16 cl_khr_fp64 __opencl_c_fp64 __opencl_c_generic_address_space";
/// More of that. Older releases know these only as macros.
const MACROS: &str = "cl_khr_extended_bit_ops cl_khr_integer_dot_product \
    __opencl_c_integer_dot_product_input_4x8bit __opencl_c_integer_dot_product_input_4x8bit_packed";

/// What a GPU's library adds.
const ON_GPUS: &str = "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_subgroups \
    __opencl_c_subgroups __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst \
    __opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices";
const GPU_MACROS: &str = "__opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst \
    __opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices \
    __opencl_c_work_group_collective_functions cl_ext_float_atomics cl_khr_subgroup_ballot \
    cl_khr_subgroup_clustered_reduce cl_khr_subgroup_extended_types \
    cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate \
    cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative";

impl Family {
    /// The options for a clang of the major version `llvm`, apart from `--target`; none if `cpu`
    /// cannot be one of this family.
    pub fn clang_options(&self, cpu: Option<&str>, llvm: u32) -> Option<Vec<String>> {
        Some([self.cpu_options(cpu, llvm)?, features(self.is_gpu())].concat())
    }

    /// Those of them that select the CPU.
    pub fn cpu_options(&self, cpu: Option<&str>, llvm: u32) -> Option<Vec<String>> {
        (self.cpu_options)(cpu, llvm)
    }
}

fn features(gpu: bool) -> Vec<String> {
    let words = |always: &'static str, on_gpus: &'static str| {
        always.split(' ').chain(on_gpus.split(' ').filter(move |_| gpu)).map(String::from)
    };
    let float_atomics = ["fp16", "fp32", "fp64"].into_iter().filter(|_| gpu).flat_map(|format| {
        let kinds = [
            "global_atomic_add",
            "local_atomic_add",
            "global_atomic_min_max",
            "local_atomic_min_max",
        ];
        let of_half = ["global_atomic_load_store", "local_atomic_load_store"];
        let kinds = kinds.into_iter().chain(of_half.into_iter().filter(move |_| format == "fp16"));
        kinds.map(move |kind| format!("__opencl_c_ext_{format}_{kind}"))
    });
    let extensions: Vec<_> = words(EVERYWHERE, ON_GPUS).map(|name| format!("+{name}")).collect();
    let macros = words(MACROS, GPU_MACROS).chain(float_atomics).map(|name| format!("-D{name}=1"));
    // The macros mean nothing to a run that only assembles.
    let first = [
        "-Qunused-arguments".into(),
        "-Xclang".into(),
        format!("-cl-ext={}", extensions.join(",")),
    ];
    first.into_iter().chain(macros).collect()
}
