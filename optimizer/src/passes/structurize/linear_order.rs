//! The blocks of a structured function in their linear order. Dominance follows from that order and the skip edges.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Function};

#[derive(Clone, Copy, Default)]
struct OrderEntry {
    index: u32,
    /// The source of the innermost edge that skips this block.
    skipped_by: Option<Block>,
    /// The target of the block's skip edge or, if the block has none, the next block.
    forward_target: Option<Block>,
}

#[derive(Default)]
pub(super) struct LinearOrder {
    pub blocks: Vec<Block>,
    entries: SecondaryMap<Block, OrderEntry>,
}

impl LinearOrder {
    pub fn last(&self) -> Block {
        *self.blocks.last().expect("the order starts with the entry")
    }

    /// Appends `block` to the order, and moves it there in the function's layout too.
    pub fn push(&mut self, function: &mut Function, block: Block, skipped_by: Option<Block>) {
        if let Some(&last) = self.blocks.last() {
            function.move_block_after(block, last);
        }
        self.entries[block] = OrderEntry { index: self.blocks.len() as u32, skipped_by, forward_target: None };
        self.blocks.push(block);
    }

    /// Records a forward edge. A block's skip edge must be recorded after its edge to the next block.
    pub fn connect(&mut self, from: Block, to: Block) {
        self.entries[from].forward_target = Some(to);
    }

    pub fn index(&self, block: Block) -> u32 {
        self.entries[block].index
    }

    /// Returns the first later block that `block` does not dominate.
    pub fn join_after(&self, block: Block) -> Option<Block> {
        self.entries[self.entries[block].skipped_by?].forward_target
    }

    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let end = self.join_after(dominator).map_or(u32::MAX, |join| self.index(join));
        (self.index(dominator)..end).contains(&self.index(block))
    }
}
