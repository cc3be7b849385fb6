//! Telling the user what a linked kernel still needs.

use std::collections::BTreeSet;

use crate::Family;

/// How the names start of the builtins that only a runtime can have, and of the functions that
/// clang calls for them.
const OF_RUNTIMES: &str = "read_image write_image get_image_ translate_sampler_ read_pipe \
    write_pipe reserve_read_pipe reserve_write_pipe commit_read_pipe commit_write_pipe get_pipe_ \
    is_valid_reserve_id enqueue_ get_default_queue ndrange_ get_kernel_ create_user_event \
    retain_event release_event is_valid_event set_user_event_status capture_event_ \
    work_group_ sub_group_ get_sub_group_ spirv_ intel_ amd_ arm_";

/// A warning for each of `symbols` that is the user's to define. On a GPU, whose library is also
/// its runtime, there is a note for each of the others.
pub fn report<'a>(family: &Family, symbols: impl Iterator<Item = &'a str>) -> String {
    let routines = BTreeSet::from_iter(targets::routines().into_iter().map(|routine| routine.name));
    let line = |symbol: &str| {
        let name = targets::demangled(symbol);
        let is_reserved = name != symbol || name.starts_with("__") || name == "printf";
        let stem = name.trim_start_matches("__");
        let is_builtin =
            routines.contains(name) || OF_RUNTIMES.split(' ').any(|start| stem.starts_with(start));
        if is_reserved && is_builtin {
            let note =
                format!("oxclc: note: the runtime must supply `{name}`: oxclc does not have it\n");
            family.is_gpu().then_some(note)
        } else {
            Some(format!("oxclc: warning: `{name}` is undefined: another unit must define it\n"))
        }
    };
    symbols.filter_map(line).collect::<BTreeSet<_>>().into_iter().collect()
}
