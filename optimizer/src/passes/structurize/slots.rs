//! Numbers the phis of several blocks so that edges to different blocks can share the phis that carry their values.
//!
//! Only one edge is ever being followed, so a block on its way needs as many phis as the destination with the most, not
//! as many as all destinations together. That keeps the output linear where many edges pass one block.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Function, Inst, Type, Value, ValueKind};

/// The phis of one block have different slots, and those in one slot have one type.
pub(super) fn assign(function: &Function, blocks: impl Iterator<Item = Block>) -> FxHashMap<Inst, u32> {
    let mut slots = FxHashMap::default();
    // By slot, the last block that took it.
    let mut takers: Vec<Block> = Vec::new();
    // The slots of a type, and how many of the first ones a block is known to have taken.
    let mut by_type: FxHashMap<Type, (Vec<u32>, Option<Block>, usize)> = FxHashMap::default();
    // A value that stays in one slot on all its edges needs no phi where they meet.
    let mut preferred: FxHashMap<Value, u32> = FxHashMap::default();
    let mut undecided = Vec::new();
    for block in blocks {
        for phi in function.phis(block) {
            let mut wishes = function.incoming(phi).filter_map(|(value, _)| preferred.get(&value).copied());
            match wishes.find(|&slot| takers[slot as usize] != block) {
                Some(slot) => {
                    takers[slot as usize] = block;
                    slots.insert(phi, slot);
                }
                None => undecided.push(phi),
            }
        }
        for phi in undecided.drain(..) {
            let (known, taker, taken) = by_type.entry(function[phi].ty).or_default();
            if taker.replace(block) != Some(block) {
                *taken = 0;
            }
            *taken += known[*taken..].iter().take_while(|&&slot| takers[slot as usize] == block).count();
            if *taken == known.len() {
                known.push(takers.len() as u32);
                takers.push(block);
            }
            takers[known[*taken] as usize] = block;
            slots.insert(phi, known[*taken]);
        }
        for phi in function.phis(block) {
            let values = function.incoming(phi).map(|(value, _)| value).chain([function.result(phi)]);
            let slot = slots[&phi];
            for value in values.filter(|&value| !matches!(function.kind(value), ValueKind::Constant(_))) {
                preferred.entry(value).or_insert(slot);
            }
        }
    }
    slots
}
