//! Sends a function's `ret`s and `unreachable`s to one block.

use super::{Outcome, blocks, obstacles};
use crate::analysis::Graph;
use crate::ir::{Block, Constant, Function, Module, Opcode, Text, Type};

fn ends_with(function: &Function, block: Block, opcode: Opcode) -> bool {
    function[function.terminator(block)].opcode == opcode
}

/// Leaves one `ret` and one `unreachable`, besides each `ret` that must follow its call.
pub(super) fn merge_each_kind(function: &mut Function, module: &Module) -> Outcome {
    let mut count = 0;
    // A block that ends within a funclet cannot be shared with another.
    let has_funclets = obstacles::has_funclets(function);
    for opcode in [Opcode::Ret, Opcode::Unreachable].into_iter().filter(|_| !has_funclets) {
        let is_free = |block| function.insts(block).all(|inst| !obstacles::must_precede_return(function, module, inst));
        let exits: Vec<Block> =
            function.blocks().filter(|&block| ends_with(function, block, opcode) && is_free(block)).collect();
        if exits.len() > 1 {
            merge(function, &exits);
            count += exits.len();
        }
    }
    Outcome { count, tidied: false }
}

/// Returns the one block that then ends the function. If nothing did, it is new and no edge leads to it yet.
pub(super) fn merge_all(function: &mut Function, graph: &Graph) -> Block {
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
    // It stands for many places in the source, and so for none.
    let terminator = function.terminator(exit);
    function[terminator].attachments = Text::default();
    let (ty, mut operands) = (function.result_type, Vec::new());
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
