//! Keeping our text and a program's from changing each other.

use std::collections::HashSet;

use gentype::record::Type;
use gentype::{Scalar, WIDTHS};

/// The words of our text that are not reserved, other than types, lanes and the builtins' names.
const WORDS: &str = "break disable enable extern for if return static struct typedef void";

/// PoCL renames each builtin by a macro, which takes the place of any that an option gives.
const RENAMES: &str = "defined(POCL_DEVICE_ADDRESS_BITS)";

/// Before clang 13, OpenCL C 1.1 has doubles only while they are enabled. That also makes a double
/// of each literal, so it must end with our text.
const NEEDS_DOUBLES_ENABLED: &str =
    "defined(cl_khr_fp64) && __OPENCL_C_VERSION__ < 120 && __clang_major__ < 13";

/// `text`, which declares or calls the functions with these `names`, out of the reach of macros and
/// of warnings.
///
/// Half stays enabled after it, as some drivers have it from the start. That changes no valid program.
pub fn shielded(names: &[&str], text: &str) -> String {
    let types =
        Scalar::NUMBERS.iter().flat_map(|&one| WIDTHS.map(|n| Type::new(one, n).to_string()));
    let lanes = (0..16).map(|index| format!("s{index:x}"));
    let words = Vec::from_iter(WORDS.split(' ').map(String::from).chain(types).chain(lanes));
    let to_half = WIDTHS.map(|n| format!("convert_{}_rte", Type::new(Scalar::Half, n)));
    let functions = Vec::from_iter(names.iter().map(|&name| name.to_owned()).chain(to_half));

    let each = |line: fn(&String) -> String| {
        let [words, functions] =
            [&words, &functions].map(|list| String::from_iter(list.iter().map(line)));
        format!("{words}#if !{RENAMES}\n{functions}#endif\n")
    };
    format!(
        "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Weverything\"\n{}\
         #ifdef cl_khr_fp16\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n#endif\n\
         #if {NEEDS_DOUBLES_ENABLED}\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n\n\
         {text}\n\
         #if {NEEDS_DOUBLES_ENABLED}\n#pragma OPENCL EXTENSION cl_khr_fp64 : disable\n#endif\n\
         {}#pragma clang diagnostic pop\n",
        each(|word| format!("#pragma push_macro(\"{word}\")\n#undef {word}\n")),
        each(|word| format!("#pragma pop_macro(\"{word}\")\n")),
    )
}

/// Undefines those of `names` that are not the options' `macros`. A driver's own macro for a builtin,
/// such as NVIDIA's for `half_exp`, would lead past ours. If the options are unknown, macros stay only
/// with clang's own header, which has none for a builtin.
pub fn without_drivers_macros(names: &[&str], macros: Option<&HashSet<String>>) -> String {
    let drivers = names.iter().filter(|&&name| macros.is_none_or(|macros| !macros.contains(name)));
    let unless = if macros.is_none() { " && !defined(_OPENCL_BASE_H_)" } else { "" };
    format!(
        "#if !{RENAMES}{unless}\n{}#endif\n",
        String::from_iter(drivers.map(|name| format!("#undef {name}\n")))
    )
}
