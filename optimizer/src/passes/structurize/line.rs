//! The blocks of a structured function in their order, from which dominance can be read off.

use cranelift_entity::SecondaryMap;

use crate::ir::{Block, Function};

#[derive(Clone, Copy, Default)]
struct Place {
    index: u32,
    /// The source of the innermost edge that skips this block.
    skipped_by: Option<Block>,
    /// Where the block's own skip, or else its edge to the next block, lands.
    lands_at: Option<Block>,
}

#[derive(Default)]
pub(super) struct Line {
    pub blocks: Vec<Block>,
    places: SecondaryMap<Block, Place>,
}

impl Line {
    pub fn last(&self) -> Block {
        *self.blocks.last().expect("the line starts with the entry")
    }

    /// Moves `block` to the end of the line, in the function's layout too.
    pub fn push(&mut self, function: &mut Function, block: Block, skipped_by: Option<Block>) {
        if let Some(&last) = self.blocks.last() {
            function.move_block_after(block, last);
        }
        self.places[block] = Place { index: self.blocks.len() as u32, skipped_by, lands_at: None };
        self.blocks.push(block);
    }

    /// Notes an edge ahead. A block's skip is noted after its edge to the next block.
    pub fn land(&mut self, from: Block, to: Block) {
        self.places[from].lands_at = Some(to);
    }

    pub fn index(&self, block: Block) -> u32 {
        self.places[block].index
    }

    /// The first later block that `block` does not dominate.
    pub fn join_after(&self, block: Block) -> Option<Block> {
        self.places[self.places[block].skipped_by?].lands_at
    }

    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let end = self.join_after(dominator).map_or(u32::MAX, |join| self.index(join));
        (self.index(dominator)..end).contains(&self.index(block))
    }
}
