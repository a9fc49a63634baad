//! Sends a function's `ret`s and `unreachable`s to one block.

use super::changes::Changes;
use super::{blocks, legality};
use crate::analysis::ControlFlowGraph;
use crate::ir::{Block, Constant, Function, Module, Opcode, Text, Type};

fn ends_with(function: &Function, block: Block, opcode: Opcode) -> bool {
    function[function.terminator(block)].opcode == opcode
}

/// Leaves one `ret` and one `unreachable`. An exit that must directly follow its call also stays.
pub(super) fn merge_each_kind(function: &mut Function, module: &Module) -> Changes {
    let mut count = 0;
    // An exit block inside one funclet cannot be shared with another funclet.
    if legality::has_funclets(function) {
        return Changes::default();
    }
    for opcode in [Opcode::Ret, Opcode::Unreachable] {
        let is_free = |block| function.insts(block).all(|inst| !legality::must_precede_exit(function, module, inst));
        let exits: Vec<Block> =
            function.blocks().filter(|&block| ends_with(function, block, opcode) && is_free(block)).collect();
        if exits.len() > 1 {
            merge(function, &exits);
            count += exits.len();
        }
    }
    Changes { count, has_other_changes: false }
}

/// Merges all exits and returns the single exit block. If the function had no exit, the block is new and has no
/// predecessor yet.
pub(super) fn merge_all(function: &mut Function, graph: &ControlFlowGraph) -> Block {
    let is_exit = |&block: &Block| graph.is_reachable(block) && function.successors(block).next().is_none();
    match function.blocks().filter(is_exit).collect::<Vec<_>>()[..] {
        [only] => only,
        ref exits => merge(function, exits),
    }
}

fn merge(function: &mut Function, exits: &[Block]) -> Block {
    let last = function.blocks().last().expect("a body has a block");
    let exit = blocks::add(function, last, last);
    blocks::name(function, exit, "exit", "merged");
    // The merged exit stands for many source locations, so it gets none.
    let terminator = function.terminator(exit);
    function[terminator].attachments = Text::default();
    let ty = function.result_type;
    let mut operands = Vec::new();
    let returns = exits.iter().any(|&block| ends_with(function, block, Opcode::Ret));
    if returns && ty != Type::VOID {
        let poison = function.constant(ty, Constant::Poison);
        let entry =
            |&block| [function.operands(function.terminator(block)).next().unwrap_or(poison), function.label(block)];
        let phi = blocks::add_phi(function, exit, ty, &exits.iter().flat_map(entry).collect::<Vec<_>>());
        operands.push(function.result(phi));
    }
    blocks::end_with(function, exit, if returns { Opcode::Ret } else { Opcode::Unreachable }, &operands);
    exits.iter().for_each(|&block| blocks::jump(function, block, exit));
    exit
}
