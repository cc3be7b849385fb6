//! What clang is told: which CPU, and that a kernel may see all that the library has.

use std::ops::Range;

use crate::{Architecture, Target};

/// The major versions of LLVM that can read the library, and whose programs are looked for.
pub const LLVM_VERSIONS: Range<u32> = 15..40;

/// The major version in what `clang --version` prints, if that is recent enough.
pub fn clang_version(banner: &str) -> Option<u32> {
    let number = banner.split_once("clang version ")?.1.split('.').next()?;
    number.parse().ok().filter(|&version| version >= LLVM_VERSIONS.start)
}

impl Target {
    /// What else clang needs to read the library's text. The SPIR of release 15 has typed pointers,
    /// which it cannot tell from IR that has none. Its `printf` for AMD needs them too.
    pub fn assembler_options(&self) -> &'static [&'static str] {
        let typed = self.architecture.is_spir() || self.architecture == Architecture::Amdgcn;
        if typed && self.llvm == 15 { &["-mllvm", "-opaque-pointers=0"] } else { &[] }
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

/// Those for a clang of the major version `llvm`, apart from `--target`.
pub fn clang_options(architecture: Architecture, cpu: Option<&str>, llvm: u32) -> Vec<String> {
    let flag = match architecture {
        Architecture::X86_64 | Architecture::Nvptx64 => "-march",
        _ => "-mcpu",
    };
    let ptx = |version| vec!["-Xclang", "-target-feature", "-Xclang", version];
    let others = match architecture {
        // A bare triple would have no floating-point unit.
        Architecture::RiscV64 if cpu.is_none() => vec!["-march=rv64gc", "-mabi=lp64d"],
        Architecture::Amdgcn => vec!["-nogpulib"],
        // Without a CUDA installation, clang asks for a PTX too old for shuffles, and from
        // release 21 on keeps to that even for a GPU that needs a later one.
        Architecture::Nvptx64 => match cpu.and_then(crate::sm_number) {
            None | Some(..=75) => ptx("+ptx63"),
            Some(..=86) => ptx("+ptx71"),
            Some(_) if llvm < 21 => vec![],
            Some(..=90) => ptx("+ptx80"),
            Some(_) => ptx("+ptx88"),
        },
        _ => vec![],
    };
    let cpu = cpu.map(|cpu| format!("{flag}={cpu}"));
    cpu.into_iter()
        .chain(others.into_iter().map(String::from))
        .chain(features(architecture))
        .collect()
}

fn features(architecture: Architecture) -> Vec<String> {
    let gpu = architecture.is_gpu();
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
