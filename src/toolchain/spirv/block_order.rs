//! SPIR-V wants each block after those that dominate it. LLVM's optimizer keeps no such order, and
//! the translator does not restore it.

use std::collections::HashMap;
use std::mem::take;

use rspirv::binary::{Assemble, Consumer, ParseAction, ParseState, parse_bytes};
use rspirv::dr::{Instruction, ModuleHeader};
use rspirv::spirv::{Op, Word};

/// `module`, with the blocks of each function in such an order.
pub fn sort_blocks(module: &[u8]) -> Result<Vec<u8>, ParseState> {
    let mut sorter = Sorter::default();
    parse_bytes(module, &mut sorter)?;
    Ok(sorter.words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// It takes instructions one by one, since `rspirv`'s own loader has no place for some of those
/// that `-g` adds.
#[derive(Default)]
struct Sorter {
    words: Vec<Word>,
    /// Those of the function that is being read.
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Block {
    label: Option<Word>,
    successors: Vec<Word>,
    words: Vec<Word>,
}

impl Consumer for Sorter {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        header.assemble_into(&mut self.words);
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        match (instruction.class.opcode, self.blocks.last_mut()) {
            (Op::Label, _) => {
                self.blocks.push(Block { label: instruction.result_id, ..Block::default() });
            }
            (Op::Branch | Op::BranchConditional | Op::Switch, Some(block)) => {
                block.successors.extend(instruction.operands.iter().filter_map(|o| o.id_ref_any()));
            }
            (Op::FunctionEnd, Some(_)) => self.words.extend(sorted(take(&mut self.blocks))),
            _ => {}
        }
        let words = self.blocks.last_mut().map_or(&mut self.words, |block| &mut block.words);
        instruction.assemble_into(words);
        ParseAction::Continue
    }
}

/// The words of `blocks` in reverse postorder, and then of those that cannot be reached.
fn sorted(mut blocks: Vec<Block>) -> Vec<Word> {
    let labels = blocks.iter().enumerate().skip(1).map(|(index, block)| (block.label, index));
    let mut unseen: HashMap<_, _> = labels.collect();
    let (mut path, mut postorder) = (vec![0], Vec::new());
    while let Some(&index) = path.last() {
        match blocks[index].successors.pop() {
            Some(label) => path.extend(unseen.remove(&Some(label))),
            None => postorder.extend(path.pop()),
        }
    }
    let order = postorder.into_iter().rev().chain(0..blocks.len());
    order.flat_map(|index| take(&mut blocks[index].words)).collect()
}
