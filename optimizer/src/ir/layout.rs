//! The order of blocks and instructions.
//!
//! Debug records are not in their block's list. Each is attached to the instruction that follows it, so a pass that
//! does not ask for them makes the same decisions with and without them.

use std::iter::successors;

use cranelift_entity::packed_option::PackedOption;

use super::function::{BlockLinks, InstLinks};
use super::{Block, Function, Inst, Opcode};

/// The gap that appending leaves between sequence numbers, so that most insertions renumber nothing.
const STRIDE: i64 = 1 << 24;
const RENUMBERING_STRIDE: i64 = 1 << 8;

impl Function<'_> {
    #[inline]
    fn links(&mut self, inst: Inst) -> &mut InstLinks {
        &mut self.insts[inst].links
    }

    pub fn entry(&self) -> Block {
        self.first_block.expect("a body has a block")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.first_block.expand(), |&block| self.blocks[block].links.next.expand())
    }

    #[inline]
    fn chain(&self, first: PackedOption<Inst>) -> impl Iterator<Item = Inst> {
        successors(first.expand(), |&inst| self.insts[inst].links.next.expand())
    }

    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.chain(self.blocks[block].links.first)
    }

    /// Returns `inst` and the instructions that follow it in its block.
    pub fn insts_from(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        self.chain(inst.into())
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts(block).take_while(|&inst| self[inst].opcode == Opcode::Phi)
    }

    /// Returns the debug records that come before `inst`.
    #[inline]
    pub fn records(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        self.chain(self.insts[inst].links.first_record)
    }

    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].links.last.expand()
    }

    pub fn terminator(&self, block: Block) -> Inst {
        self.last_inst(block).expect("a finished block has a terminator")
    }

    /// Returns the block's exception pad, if it has one.
    pub fn pad(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| self[inst].opcode != Opcode::Phi).filter(|&inst| self[inst].opcode.is_pad())
    }

    pub fn is_placed(&self, inst: Inst) -> bool {
        self.insts[inst].links.block.is_some()
    }

    pub fn is_block_placed(&self, block: Block) -> bool {
        self.blocks[block].links.previous.is_some() || self.first_block.expand() == Some(block)
    }

    /// Returns the block of an instruction or a debug record.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst].links.block.expect("the instruction is in the layout")
    }

    /// Whether `first` comes before `second`. Both must be in the same block.
    #[inline]
    pub fn precedes(&self, first: Inst, second: Inst) -> bool {
        self.insts[first].links.sequence < self.insts[second].links.sequence
    }

    pub fn append_block(&mut self, block: Block) {
        self.link_block(block, self.last_block, None.into());
    }

    pub fn insert_block_after(&mut self, block: Block, after: Block) {
        self.link_block(block, after.into(), self.blocks[after].links.next);
    }

    pub fn move_block_after(&mut self, block: Block, after: Block) {
        let BlockLinks { previous, next, .. } = self.blocks[block].links;
        self.join_blocks(previous, next);
        self.insert_block_after(block, after);
    }

    fn link_block(&mut self, block: Block, previous: PackedOption<Block>, next: PackedOption<Block>) {
        self.join_blocks(previous, block.into());
        self.join_blocks(block.into(), next);
    }

    fn join_blocks(&mut self, first: PackedOption<Block>, second: PackedOption<Block>) {
        *first.expand().map_or(&mut self.first_block, |first| &mut self.blocks[first].links.next) = second;
        *second.expand().map_or(&mut self.last_block, |second| &mut self.blocks[second].links.previous) = first;
    }

    /// Takes an empty block out of the layout.
    pub fn remove_block(&mut self, block: Block) {
        let BlockLinks { previous, next, first, .. } = std::mem::take(&mut self.blocks[block].links);
        debug_assert!(first.is_none());
        self.join_blocks(previous, next);
    }

    #[inline]
    pub fn append(&mut self, inst: Inst, block: Block) {
        let previous = self.blocks[block].links.last;
        let sequence = previous.expand().map_or(-STRIDE, |previous| self.insts[previous].links.sequence + STRIDE);
        let links = self.links(inst);
        *links = InstLinks { block: block.into(), previous, next: None.into(), sequence, ..*links };
        self.blocks[block].links.last = inst.into();
        match previous.expand() {
            Some(previous) => self.links(previous).next = inst.into(),
            None => self.blocks[block].links.first = inst.into(),
        }
    }

    pub fn prepend(&mut self, inst: Inst, block: Block) {
        self.link_inst(inst, block, None.into(), self.blocks[block].links.first);
    }

    pub fn insert_before(&mut self, inst: Inst, before: Inst) {
        self.link_inst(inst, self.block_of(before), self.insts[before].links.previous, before.into());
    }

    #[inline]
    fn link_inst(&mut self, inst: Inst, block: Block, previous: PackedOption<Inst>, next: PackedOption<Inst>) {
        let sequence = |neighbour: PackedOption<Inst>| neighbour.map(|inst| self.insts[inst].links.sequence);
        let mut sequence = match (sequence(previous), sequence(next)) {
            (Some(low), Some(high)) => low + (high - low + 1) / 2,
            (Some(low), None) => low + STRIDE,
            (None, high) => high.unwrap_or(0) - STRIDE,
        };
        self.links(inst).block = block.into();
        self.links(inst).sequence = sequence;
        self.join_insts(block, previous, inst.into());
        self.join_insts(block, inst.into(), next);
        let mut following = next;
        while let Some(crowded) = following.expand().filter(|&inst| self.insts[inst].links.sequence <= sequence) {
            sequence += RENUMBERING_STRIDE;
            self.links(crowded).sequence = sequence;
            following = self.links(crowded).next;
        }
    }

    #[inline]
    fn join_insts(&mut self, block: Block, first: PackedOption<Inst>, second: PackedOption<Inst>) {
        let ends = &mut self.blocks[block].links;
        *first.expand().map_or(&mut ends.first, |first| &mut self.insts[first].links.next) = second;
        *second.expand().map_or(&mut ends.last, |second| &mut self.insts[second].links.previous) = first;
    }

    /// Attaches `records` to `inst`, ahead of the records that it already has.
    pub fn add_records(&mut self, inst: Inst, records: &[Inst]) {
        for &record in records.iter().rev() {
            let InstLinks { block, first_record, .. } = *self.links(inst);
            *self.links(record) = InstLinks { block, previous: inst.into(), next: first_record, ..Default::default() };
            self.links(inst).first_record = record.into();
        }
    }

    /// Returns the instruction that a debug record is attached to.
    pub fn anchor(&self, record: Inst) -> Inst {
        self.insts[record].links.previous.expect("the record is in the layout")
    }

    /// Deletes an instruction. Its debug records move to the next instruction, or are deleted if there is none.
    pub fn erase(&mut self, inst: Inst) {
        self.unlink_inst(inst);
        self.release(inst);
    }

    fn unlink_inst(&mut self, inst: Inst) {
        let block = self.block_of(inst);
        let records = self.records(inst).collect::<Vec<_>>();
        let InstLinks { previous, next, .. } = std::mem::take(self.links(inst));
        self.join_insts(block, previous, next);
        match next.expand() {
            Some(next) => self.add_records(next, &records),
            None => records.into_iter().for_each(|record| self.release(record)),
        }
    }

    /// Moves an instruction other than a terminator. Its debug records stay where they are.
    pub fn move_before(&mut self, inst: Inst, before: Inst) {
        self.unlink_inst(inst);
        self.insert_before(inst, before);
    }

    /// Deletes all of a block's instructions.
    pub fn clear_block(&mut self, block: Block) {
        while let Some(inst) = self.last_inst(block) {
            self.erase(inst);
        }
    }
}
