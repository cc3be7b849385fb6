//! Votes and shuffles.

use crate::code::{Exchange, Mask, Meeting, Registers, WARP, lanes, mask_where};

/// What a thread gets from one that takes no part, which the manual leaves undefined.
const UNDEFINED: u64 = 0xdead_beef;

/// Each of the `members` may be at an instruction of its own, which `exchange` gives.
pub fn carry_out<'a>(exchange: impl Fn(usize) -> &'a Exchange, members: Mask, file: &Registers) {
    let inputs = |lane: usize| exchange(lane).inputs.map(|register| file[register][lane].get());
    let ballot = mask_where(members, |lane| inputs(lane)[0] & 1 == 1);
    let mut results = [[0; 2]; WARP];
    for lane in lanes(members) {
        results[lane] = match exchange(lane).kind {
            Meeting::Wait => [0; 2],
            Meeting::All => [(ballot == members).into(), 0],
            Meeting::Any => [(ballot != 0).into(), 0],
            Meeting::Uniform => [(ballot == members || ballot == 0).into(), 0],
            Meeting::Ballot => [ballot.into(), 0],
            shuffle => {
                let source = source(shuffle, lane as i32, inputs(lane));
                let from = source.unwrap_or(lane);
                let value = if members >> from & 1 == 1 { inputs(from)[0] } else { UNDEFINED };
                [value, source.is_some().into()]
            }
        };
    }
    for lane in lanes(members) {
        let outputs = exchange(lane).outputs.into_iter();
        outputs.zip(results[lane]).for_each(|(register, value)| file[register][lane].set(value));
    }
}

/// The lane that `lane` reads, if that is in range.
fn source(shuffle: Meeting, lane: i32, [_, b, c]: [u64; 3]) -> Option<usize> {
    let [b, clamp, segment] = [b, c, c >> 8].map(|field| field as i32 & 31);
    let (first, limit) = (lane & segment, lane & segment | clamp & !segment);
    let source = match shuffle {
        Meeting::Up => lane - b,
        Meeting::Down => lane + b,
        Meeting::Butterfly => lane ^ b,
        _ => first | b & !segment,
    };
    let in_range = if shuffle == Meeting::Up { source >= limit } else { source <= limit };
    in_range.then_some(source as usize)
}
