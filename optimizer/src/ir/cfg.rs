//! Questions about a function's control flow, which need both its use lists and its layout.

use super::{Block, Function, Inst, Role};

impl Function<'_> {
    /// Whether the instruction's result is read outside its block, in the given role.
    pub fn escapes(&self, inst: Inst, role: Role) -> bool {
        let read_in = |operand| self.incoming_block(operand).unwrap_or_else(|| self.block_of(self.user(operand)));
        self.uses(self.result(inst), role).any(|operand| read_in(operand) != self.block_of(inst))
    }

    /// Returns the destination of each edge out of the block, in the terminator's order.
    #[inline]
    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        let targets = self.last_inst(block).map_or(&[][..], |terminator| self.operand_data(terminator));
        targets.iter().filter_map(|operand| self.as_block(operand.value))
    }

    /// Returns the source of each edge into the block.
    #[inline]
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.uses(self.label(block), Role::Real).map(|edge| self.block_of(self.user(edge)))
    }
}
