//! Where blocks and instructions stand.
//!
//! Debug records are not in their block's list. They hang off the instruction that follows them, so a pass that does
//! not ask for them decides the same with and without them.

use std::iter::successors;

use cranelift_entity::packed_option::PackedOption;

use super::{Block, Function, Inst, Opcode};

/// The gap that appending leaves between sequence numbers, so that most insertions renumber nothing.
const STRIDE: i64 = 1 << 24;
const RENUMBERING_STRIDE: i64 = 1 << 8;

#[derive(Clone, Copy, Default)]
pub(super) struct InstPlace {
    block: PackedOption<Block>,
    /// Of an instruction, the one before it. Of a debug record, the instruction that it hangs off.
    previous: PackedOption<Inst>,
    next: PackedOption<Inst>,
    first_record: PackedOption<Inst>,
    sequence: i64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct BlockPlace {
    previous: PackedOption<Block>,
    next: PackedOption<Block>,
    first: PackedOption<Inst>,
    last: PackedOption<Inst>,
}

impl Function<'_> {
    #[inline]
    fn place(&mut self, inst: Inst) -> &mut InstPlace {
        &mut self.insts[inst].place
    }

    pub fn entry(&self) -> Block {
        self.first_block.expect("a body has a block")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.first_block.expand(), |&block| self.blocks[block].place.next.expand())
    }

    #[inline]
    fn chain(&self, first: PackedOption<Inst>) -> impl Iterator<Item = Inst> {
        successors(first.expand(), |&inst| self.insts[inst].place.next.expand())
    }

    #[inline]
    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.chain(self.blocks[block].place.first)
    }

    /// `inst` and those that follow it in its block.
    pub fn insts_from(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        self.chain(inst.into())
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts(block).take_while(|&inst| self[inst].opcode == Opcode::Phi)
    }

    /// The debug records that stand before `inst`.
    #[inline]
    pub fn records(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        self.chain(self.insts[inst].place.first_record)
    }

    #[inline]
    pub fn last_inst(&self, block: Block) -> Option<Inst> {
        self.blocks[block].place.last.expand()
    }

    pub fn terminator(&self, block: Block) -> Inst {
        self.last_inst(block).expect("a finished block has a terminator")
    }

    /// The instruction with which the block receives an exception, if it does.
    pub fn pad(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| self[inst].opcode != Opcode::Phi).filter(|&inst| self[inst].opcode.is_pad())
    }

    pub fn is_placed(&self, inst: Inst) -> bool {
        self.insts[inst].place.block.is_some()
    }

    pub fn is_block_placed(&self, block: Block) -> bool {
        self.blocks[block].place.previous.is_some() || self.first_block.expand() == Some(block)
    }

    /// The block of an instruction or a debug record.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst].place.block.expect("the instruction is in the layout")
    }

    /// Whether `first` comes before `second`, both being instructions of one block.
    #[inline]
    pub fn precedes(&self, first: Inst, second: Inst) -> bool {
        self.insts[first].place.sequence < self.insts[second].place.sequence
    }

    pub fn append_block(&mut self, block: Block) {
        self.link_block(block, self.last_block, None.into());
    }

    pub fn insert_block_after(&mut self, block: Block, after: Block) {
        self.link_block(block, after.into(), self.blocks[after].place.next);
    }

    pub fn move_block_after(&mut self, block: Block, after: Block) {
        let BlockPlace { previous, next, .. } = self.blocks[block].place;
        self.join_blocks(previous, next);
        self.insert_block_after(block, after);
    }

    fn link_block(&mut self, block: Block, previous: PackedOption<Block>, next: PackedOption<Block>) {
        self.join_blocks(previous, block.into());
        self.join_blocks(block.into(), next);
    }

    fn join_blocks(&mut self, first: PackedOption<Block>, second: PackedOption<Block>) {
        *first.expand().map_or(&mut self.first_block, |first| &mut self.blocks[first].place.next) = second;
        *second.expand().map_or(&mut self.last_block, |second| &mut self.blocks[second].place.previous) = first;
    }

    /// Takes an empty block out of the layout.
    pub fn remove_block(&mut self, block: Block) {
        let BlockPlace { previous, next, first, .. } = std::mem::take(&mut self.blocks[block].place);
        debug_assert!(first.is_none());
        self.join_blocks(previous, next);
    }

    #[inline]
    pub fn append(&mut self, inst: Inst, block: Block) {
        self.link_inst(inst, block, self.blocks[block].place.last, None.into());
    }

    pub fn prepend(&mut self, inst: Inst, block: Block) {
        self.link_inst(inst, block, None.into(), self.blocks[block].place.first);
    }

    pub fn insert_before(&mut self, inst: Inst, before: Inst) {
        self.link_inst(inst, self.block_of(before), self.insts[before].place.previous, before.into());
    }

    #[inline]
    fn link_inst(&mut self, inst: Inst, block: Block, previous: PackedOption<Inst>, next: PackedOption<Inst>) {
        let sequence = |neighbour: PackedOption<Inst>| neighbour.map(|inst| self.insts[inst].place.sequence);
        let mut sequence = match (sequence(previous), sequence(next)) {
            (Some(low), Some(high)) => low + (high - low + 1) / 2,
            (Some(low), None) => low + STRIDE,
            (None, high) => high.unwrap_or(0) - STRIDE,
        };
        (self.place(inst).block, self.place(inst).sequence) = (block.into(), sequence);
        self.join_insts(block, previous, inst.into());
        self.join_insts(block, inst.into(), next);
        let mut following = next;
        while let Some(crowded) = following.expand().filter(|&inst| self.insts[inst].place.sequence <= sequence) {
            sequence += RENUMBERING_STRIDE;
            self.place(crowded).sequence = sequence;
            following = self.place(crowded).next;
        }
    }

    #[inline]
    fn join_insts(&mut self, block: Block, first: PackedOption<Inst>, second: PackedOption<Inst>) {
        let ends = &mut self.blocks[block].place;
        *first.expand().map_or(&mut ends.first, |first| &mut self.insts[first].place.next) = second;
        *second.expand().map_or(&mut ends.last, |second| &mut self.insts[second].place.previous) = first;
    }

    /// Hangs `records` off `inst`, ahead of those it has.
    pub fn add_records(&mut self, inst: Inst, records: &[Inst]) {
        for &record in records.iter().rev() {
            let InstPlace { block, first_record, .. } = *self.place(inst);
            *self.place(record) = InstPlace { block, previous: inst.into(), next: first_record, ..Default::default() };
            self.place(inst).first_record = record.into();
        }
    }

    /// The instruction that a debug record hangs off.
    pub fn anchor(&self, record: Inst) -> Inst {
        self.insts[record].place.previous.expect("the record is in the layout")
    }

    /// Deletes an instruction. Its debug records pass to the next one, or go too if there is none.
    pub fn erase(&mut self, inst: Inst) {
        self.unlink_inst(inst);
        self.release(inst);
    }

    fn unlink_inst(&mut self, inst: Inst) {
        let (block, records) = (self.block_of(inst), self.records(inst).collect::<Vec<_>>());
        let InstPlace { previous, next, .. } = std::mem::take(self.place(inst));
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
