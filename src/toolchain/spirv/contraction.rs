//! Keeping Mesa from rearranging the library's arithmetic.
//!
//! Its older releases take `(a + b) - b` for `a`, and so on, unless an instruction is decorated as
//! `NoContraction`. LLVM cannot ask for that in a kernel. It needs the capability `Shader`, and with
//! that a valid module must say where each branch merges.

use rspirv::dr::{Function, Instruction, Module, Operand};
use rspirv::spirv::{Capability, Decoration, LoopControl, Op, SelectionControl};

pub fn forbid_contraction(module: &mut Module) {
    // Some translators forget `Float16`, which only a shader is held to.
    for capability in [Capability::Shader, Capability::Float16].map(Operand::Capability) {
        if !module.capabilities.iter().any(|declared| declared.operands[0] == capability) {
            module.capabilities.push(instruction(Op::Capability, [capability]));
        }
    }
    let rounds = [Op::FAdd, Op::FSub, Op::FMul, Op::FDiv];
    let steps = module.functions.iter().flat_map(Function::all_inst_iter);
    let results =
        steps.filter(|step| rounds.contains(&step.class.opcode)).filter_map(|step| step.result_id);
    let exact = Operand::Decoration(Decoration::NoContraction);
    module
        .annotations
        .extend(results.map(|id| instruction(Op::Decorate, [Operand::IdRef(id), exact.clone()])));
    module.functions.iter_mut().for_each(declare_merges);
}

fn instruction<const N: usize>(op: Op, operands: [Operand; N]) -> Instruction {
    Instruction::new(op, None, None, operands.into())
}

/// The library has two kinds of branch: around some blocks, and from the end of a loop to its start.
fn declare_merges(function: &mut Function) {
    let labels: Vec<_> =
        function.blocks.iter().map(|block| block.label_id().map(Operand::IdRef)).collect();
    let place = |label: &Operand| labels.iter().position(|other| other.as_ref() == Some(label));
    for (index, own) in labels.iter().enumerate() {
        let branch = function.blocks[index].instructions.last();
        let branch = branch.filter(|last| last.class.opcode == Op::BranchConditional);
        let (Some(branch), Some(own)) = (branch, own) else { continue };
        let mut targets = [branch.operands[1].clone(), branch.operands[2].clone()];
        targets.sort_by_key(place);
        let [earlier, later] = targets;
        let (header, merge) = match place(&earlier).filter(|&start| start <= index) {
            Some(start) => (
                start,
                instruction(
                    Op::LoopMerge,
                    [later, own.clone(), Operand::LoopControl(LoopControl::NONE)],
                ),
            ),
            None => (
                index,
                instruction(
                    Op::SelectionMerge,
                    [later, Operand::SelectionControl(SelectionControl::NONE)],
                ),
            ),
        };
        let header = &mut function.blocks[header].instructions;
        header.insert(header.len() - 1, merge);
    }
}
