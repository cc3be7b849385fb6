//! The work-item functions.

use fastrand::Rng;

use super::{Case, Launch, Table, column};
use crate::Routine;

pub fn case(routine: &Routine, launch: Launch, random: &mut Rng) -> Option<Case> {
    let name = routine.name.strip_prefix("get_")?.to_owned();
    expected(&name, launch, 0, 0)?;
    let axis = if routine.parameters.is_empty() { "" } else { "(uint)in[0][me]" };
    let axes = column(|_| [0, 1, 2, 0, 1, 2, 3, 4, u32::MAX.into()][random.usize(..9)]);
    let judge = move |input: &Table, item| expected(&name, launch, item, input[0][item] as usize);
    Some(Case::by_row(launch, format!("out[0][me] = CALL({axis});"), [axes; 3], judge))
}

/// The place in a box that has this number.
fn place(number: usize, [x, y, _]: [usize; 3]) -> [usize; 3] {
    [number % x, number / x % y, number / (x * y)]
}

fn expected(name: &str, launch: Launch, item: usize, axis: usize) -> Option<u64> {
    let (work, here) = (launch.work, item % launch.size());
    let (local, group) = (place(here, work.size), place(item / launch.size(), work.groups));
    let global = [0, 1, 2].map(|axis| group[axis] * work.size[axis] + local[axis]);
    let sizes = [0, 1, 2].map(|axis| work.groups[axis] * work.size[axis]);
    let along = |values: [usize; 3], beyond| values.get(axis).copied().unwrap_or(beyond);
    Some(match name {
        "work_dim" => 3,
        "global_id" => along(global, 0),
        "global_offset" => 0,
        "group_id" => along(group, 0),
        "local_id" => along(local, 0),
        "global_size" => along(sizes, 1),
        "local_size" | "enqueued_local_size" => along(work.size, 1),
        "num_groups" => along(work.groups, 1),
        "local_linear_id" => here,
        "global_linear_id" => (global[2] * sizes[1] + global[1]) * sizes[0] + global[0],
        "sub_group_id" => here / launch.wave,
        "sub_group_local_id" => here % launch.wave,
        "sub_group_size" => launch.sub_group(item).len(),
        "max_sub_group_size" => launch.widest(),
        "num_sub_groups" | "enqueued_num_sub_groups" => launch.size().div_ceil(launch.wave),
        _ => return None,
    } as u64)
}
