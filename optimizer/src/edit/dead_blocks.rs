//! Removes the blocks that the entry does not reach.
//!
//! This takes several steps, so that a pass can repair phis and SSA between them, while the dead values still exist.

use crate::analysis::ControlFlowGraph;
use crate::ir::{Block, Function, InstData, Opcode, Type};

pub(crate) struct DeadBlocks {
    blocks: Vec<Block>,
}

impl DeadBlocks {
    /// Removes the edges out of the dead blocks, and calls `loses_edge` with the target of each. The phis of those
    /// targets are then out of date.
    pub fn detach(function: &mut Function, graph: &ControlFlowGraph, mut loses_edge: impl FnMut(Block)) -> Self {
        let blocks: Vec<Block> = function.blocks().filter(|&block| !graph.is_reachable(block)).collect();
        for &block in &blocks {
            function.successors(block).for_each(&mut loses_edge);
            function.set_operands(function.terminator(block), &[]);
        }
        Self { blocks }
    }

    /// Makes the dead blocks use no value, so that they do not count as users.
    pub fn drop_operands(&self, function: &mut Function) {
        for &block in &self.blocks {
            let all = function.insts(block).flat_map(|inst| function.records(inst).chain([inst]));
            all.collect::<Vec<_>>().into_iter().for_each(|inst| function.set_operands(inst, &[]));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// A block whose address is taken stays, and holds only `unreachable`.
    pub fn delete(&self, function: &mut Function) {
        for &block in &self.blocks {
            let offset = function[function.terminator(block)].offset;
            function.clear_block(block);
            if function.is_address_taken(block) {
                let end = function.add_inst(InstData::new(Opcode::Unreachable, Type::VOID, offset), &[]);
                function.append(end, block);
            } else {
                function.remove_block(block);
            }
        }
    }
}
