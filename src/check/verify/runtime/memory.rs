//! Copies, barriers and the queries of an address space.
//!
//! Fences and `prefetch` have no case: no run is sure to tell them from doing nothing.

use fastrand::Rng;

use super::{Case, Launch, ROWS, Table, column};
use crate::{AddressSpace, Formal, Pointee, Routine, Scalar, Type};

pub const BARRIER: &str = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";
/// The local memory and the tables, as bytes.
pub const ROOM: &str = "((local uchar *)room)";
pub const IN: &str = "((global uchar *)in)";
pub const OUT: &str = "((global uchar *)out)";

pub fn case(routine: &Routine, launch: Launch, random: &mut Rng) -> Option<Case> {
    let input = [(); 3].map(|()| column(|_| random.u64(..)));
    let name = routine.name.as_str();
    let argument = |formal: &Formal| match formal {
        Formal::Enumeration(_) => "memory_scope_device".into(),
        _ => "3".to_owned(),
    };
    let call = format!(
        "CALL({});",
        routine.parameters.iter().map(argument).collect::<Vec<_>>().join(", ")
    );

    // Each work-item reads what the next has written, as far as the call makes that safe.
    let neighbour = move |team: std::ops::Range<usize>, item: usize| {
        team.start + (item + 1 - team.start) % team.len()
    };
    let reach = match name {
        "barrier" | "work_group_barrier" => Launch::group,
        "sub_group_barrier" => Launch::sub_group,
        _ if name.starts_with("async") => return copy(routine, launch, input),
        _ if launch.gpu => return query(routine, launch, input),
        _ => return None,
    };
    let input = [
        input[0],
        column(|item| (neighbour(reach(launch, item), item) % launch.size()) as u64),
        input[2],
    ];
    let code = format!(
        "local ulong *words = (local ulong *)room; words[here] = in[0][me]; {call} out[0][me] = words[in[1][me]]; {BARRIER}"
    );
    let expected = move |input: &Table, item| Some(input[0][neighbour(reach(launch, item), item)]);
    Some(Case::by_row(launch, code, input, expected))
}

/// Asks about a global, a local and a private pointer, and gives a digit to each answer.
fn query(routine: &Routine, launch: Launch, input: Table) -> Option<Case> {
    // A pointer into another space must give the null that the kernel compares with.
    let converts = |name: &str| format!("({name}(p) == p ? 1 : {name}(p) ? 2 : 0)");
    let (answer, digits) = match (routine.name.as_str(), routine.parameters.first()?) {
        ("get_fence", formal) => (format!("CALL(({})p)", formal.declare("")), 0x212),
        ("__to_global", _) => (converts("to_global"), 0x001),
        ("__to_local", _) => (converts("to_local"), 0x010),
        ("__to_private", _) => (converts("to_private"), 0x100),
        _ => return None,
    };
    let code = format!(
        "ulong variable; generic ulong *pointers[] = {{ in[0], cell, &variable }};\n  \
         for (int n = 0; n < 3; n++) {{ generic ulong *p = pointers[(n + me) % 3]; out[0][me] += (ulong){answer} << (n + me) % 3 * 4; }}"
    );
    Some(Case::by_row(launch, code, input, move |_, _| Some(digits)))
}

/// A body depends on the size of an element alone, so `char` and `long` stand for all types.
fn copy(routine: &Routine, launch: Launch, input: Table) -> Option<Case> {
    let Formal::Pointer { pointee: Pointee::Value(ty), space, .. } = routine.parameters[0] else {
        return None;
    };
    let Type { scalar: Scalar::Char | Scalar::Long, lanes } = ty else { return None };
    let size = ty.scalar.bytes() * lanes.next_power_of_two() as usize;
    let stride = if routine.parameters.len() == 5 { 2 } else { 1 };
    let count = (3 * ROWS * 8 / 2 / size).min(2 * launch.size() + 1);

    let rest =
        format!("(size_t){count}, {}(event_t)0", if stride == 2 { "(size_t)2, " } else { "" });
    // Every group writes the same bytes.
    let (gathers, wait) = (space == AddressSpace::Local, "OUR_wait_group_events(1, &event);");
    let code = match gathers {
        true => format!(
            "event_t event = CALL((local {ty} *)room, (const global {ty} *)in, {rest}); {wait} {} {BARRIER}",
            by_bytes(launch, count * size, OUT, ROOM)
        ),
        false => format!(
            "{} {BARRIER} event_t event = CALL((global {ty} *)out, (const local {ty} *)room, {rest}); {wait}",
            by_bytes(launch, count * size, ROOM, IN)
        ),
    };
    let judge = move |input: &Table, output: &Table| {
        let input = as_bytes(input);
        let mut expected = vec![0; input.len()];
        for index in 0..count {
            let (to, from) =
                if gathers { (index, index * stride) } else { (index * stride, index) };
            expected[to * size..][..size].copy_from_slice(&input[from * size..][..size]);
        }
        differs(output, &expected)
    };
    Some(Case { code: [String::new(), code, String::new()], input, judge: Box::new(judge) })
}

/// The code by which a group copies so many bytes without any routine.
pub fn by_bytes(launch: Launch, count: usize, to: &str, from: &str) -> String {
    format!("for (size_t n = here; n < {count}; n += {}) {to}[n] = {from}[n];", launch.size())
}

pub fn as_bytes(table: &Table) -> Vec<u8> {
    table.as_flattened().iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn differs(output: &Table, expected: &[u8]) -> Option<String> {
    let wrong = as_bytes(output).iter().zip(expected).position(|(found, right)| found != right);
    wrong.map(|byte| format!("is wrong at byte {byte}"))
}
