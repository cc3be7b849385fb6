//! The order that makes a divergent warp come together again, as early as a GPU's does.
//!
//! A search backwards from the end of a function finishes with an instruction only after all those
//! that it post-dominates. If threads at earlier ones go first, the others wait where all paths meet.

use crate::code::{Action, Control, Instruction};

/// Ranks the last function in `code`, which starts at `entry`, above all those before it.
pub fn assign(code: &mut [Instruction], entry: usize, labels: &[usize]) {
    let (end, code) = (code.len() - entry, &mut code[entry..]);
    let mut predecessors = vec![Vec::new(); end + 1];
    for (at, instruction) in code.iter().enumerate() {
        let mut goes_on = instruction.guard.is_some();
        match &instruction.action {
            Action::Control(Control::Branch(_, targets)) => {
                targets.iter().for_each(|&label| predecessors[labels[label] - entry].push(at));
            }
            Action::Control(Control::Return(_) | Control::Exit) => predecessors[end].push(at),
            Action::Control(Control::Trap) => {}
            _ => goes_on = true,
        }
        predecessors[at + 1].extend(goes_on.then_some(at));
    }

    let (mut seen, mut path, mut finished) = (vec![false; end], vec![end], Vec::new());
    while let Some(&at) = path.last() {
        match predecessors[at].pop() {
            Some(before) if seen[before] => {}
            Some(before) => {
                seen[before] = true;
                path.push(before);
            }
            None => finished.extend(path.pop().filter(|&at| at != end)),
        }
    }
    let endless = (0..end).filter(|&at| !seen[at]);
    endless.chain(finished).zip(entry..).for_each(|(at, rank)| code[at].rank = rank);
}
