//! The copies of lines and planes, and the fence between copies.

use fastrand::Rng;

use super::memory::{BARRIER, IN, OUT, ROOM, as_bytes, by_bytes, differs};
use super::{Case, Launch, Table, column};
use crate::{AddressSpace, Formal, Routine};

/// Each call has so many bytes to itself, on both sides.
const REGION: usize = 1000;
/// The bytes that a case moves through local memory.
const USED: usize = 4096;

/// The bytes of an element, the elements of a line, the lines, and how far both pointers are
/// misaligned. In turn: more lines than work-items; words; lines longer than a group; words that
/// are not aligned; nothing.
const SHAPES: [[usize; 4]; 5] =
    [[1, 1, 100, 0], [4, 6, 11, 0], [3, 70, 2, 0], [4, 3, 3, 1], [2, 0, 3, 0]];

/// Where the elements are on one side, in elements.
#[derive(Clone, Copy)]
struct Layout {
    offset: usize,
    line: usize,
    plane: usize,
}

pub fn case(routine: &Routine, launch: Launch, random: &mut Rng) -> Option<Case> {
    let kind = routine.name.strip_prefix("async_work_group_copy_")?;
    let input = [(); 3].map(|()| column(|_| random.u64(..)));
    let Formal::Pointer { space, .. } = routine.parameters[0] else { return Some(fence(input)) };
    let (planes, gathers) = (if kind == "3D3D" { 2 } else { 1 }, space == AddressSpace::Local);

    let (mut calls, mut moves) = (String::new(), Vec::new());
    for (index, [size, length, lines, skew]) in SHAPES.into_iter().enumerate() {
        // No number is that of the other side.
        let [to, from] = [2, 1].map(|gap| Layout {
            offset: gap,
            line: length + gap,
            plane: lines * (length + gap) + gap,
        });
        let counts = match planes {
            1 => vec![size, length, lines, from.line, to.line],
            _ => vec![size, length, lines, planes, from.line, from.plane, to.line, to.plane],
        };
        let counts = Vec::from_iter(counts.iter().map(usize::to_string)).join(", ");
        let (start, (target, source)) =
            (index * REGION + skew, if gathers { (ROOM, IN) } else { (OUT, ROOM) });
        calls += &format!(
            "event = CALL({target} + {start}, {}, {source} + {start}, {}, {counts}, event);\n",
            to.offset, from.offset
        );
        for (plane, line) in (0..planes).flat_map(|plane| (0..lines).map(move |line| (plane, line)))
        {
            let at =
                |side: Layout| start + size * (side.offset + plane * side.plane + line * side.line);
            moves.push((at(to), at(from), size * length));
        }
    }
    let calls = format!("event_t event = 0; {calls} OUR_wait_group_events(1, &event);");
    let code = match gathers {
        true => format!(
            "for (size_t n = here; n < {USED}; n += {}) {ROOM}[n] = 0; {BARRIER} {calls} {} {BARRIER}",
            launch.size(),
            by_bytes(launch, USED, OUT, ROOM)
        ),
        false => format!("{} {BARRIER} {calls} {BARRIER}", by_bytes(launch, USED, ROOM, IN)),
    };
    Some(moving(code, input, moves))
}

/// The second copy starts further on, so its work-items read what others have written.
fn fence(input: Table) -> Case {
    let (count, skipped) = (500, 50);
    let copy = |to: &str, from: &str| {
        format!(
            "__attribute__((overloadable)) event_t OUR_async_work_group_copy({to} uchar *, const {from} uchar *, size_t, event_t);"
        )
    };
    let code = format!(
        "{} {} event_t event = OUR_async_work_group_copy({ROOM}, {IN}, {count}, (event_t)0);\n\
         CALL(CLK_LOCAL_MEM_FENCE);\n\
         event = OUR_async_work_group_copy({OUT}, {ROOM} + {skipped}, {}, event);\n\
         OUR_wait_group_events(1, &event); {BARRIER}",
        copy("local", "global"),
        copy("global", "local"),
        count - skipped
    );
    moving(code, input, vec![(0, skipped, count - skipped)])
}

/// Each of the `moves` is a place in the output, one in the input, and a number of bytes.
fn moving(code: String, input: Table, moves: Vec<(usize, usize, usize)>) -> Case {
    let judge = move |input: &Table, output: &Table| {
        let input = as_bytes(input);
        let mut expected = vec![0; input.len()];
        for &(to, from, size) in &moves {
            expected[to..][..size].copy_from_slice(&input[from..][..size]);
        }
        differs(output, &expected)
    };
    Case { code: [String::new(), code, String::new()], input, judge: Box::new(judge) }
}
