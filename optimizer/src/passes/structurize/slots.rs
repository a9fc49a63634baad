//! Numbers the phis of several blocks so that edges to different blocks can share the phis that carry their values.
//!
//! Only one edge is ever being followed, so a block on its way needs as many phis as the destination with the most, not
//! as many as all destinations together. That keeps the output linear where many edges pass one block.

use std::ops::Index;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Function, Inst, Type, Value, ValueKind};

/// The phis of one block have different slots, and those in one slot have one type.
#[derive(Default)]
pub(super) struct Slots {
    of_phi: SecondaryMap<Inst, u32>,
    /// A value that stays in one slot on all its edges needs no phi where they meet.
    preferred: SecondaryMap<Value, Option<u32>>,
    /// Counts the blocks. By slot, the last turn in which it was taken.
    turn: u32,
    taken_in: Vec<u32>,
    by_type: FxHashMap<Type, OfType>,
}

#[derive(Default)]
struct OfType {
    slots: Vec<u32>,
    /// In that turn, so many of the first slots are known to be taken.
    turn: u32,
    taken: usize,
}

impl Slots {
    pub fn assign(&mut self, function: &Function, block: Block) {
        self.turn += 1;
        let mut undecided = smallvec::SmallVec::<[Inst; 8]>::new();
        for phi in function.phis(block) {
            let mut wishes = function.operands(phi).step_by(2).filter_map(|value| self.preferred[value]);
            match wishes.find(|&slot| self.taken_in[slot as usize] != self.turn) {
                Some(slot) => self.take(function, phi, slot),
                None => undecided.push(phi),
            }
        }
        for phi in undecided {
            let slot = self.first_free(function[phi].ty);
            self.take(function, phi, slot);
        }
    }

    /// Gives `phi` the slot of `other`. No phi beside it may have that slot.
    pub fn tie(&mut self, phi: Inst, other: Inst) {
        self.of_phi[phi] = self.of_phi[other];
    }

    fn first_free(&mut self, ty: Type) -> u32 {
        let OfType { slots, turn, taken } = self.by_type.entry(ty).or_default();
        if std::mem::replace(turn, self.turn) != self.turn {
            *taken = 0;
        }
        *taken += slots[*taken..].iter().take_while(|&&slot| self.taken_in[slot as usize] == self.turn).count();
        if *taken == slots.len() {
            slots.push(self.taken_in.len() as u32);
            self.taken_in.push(0);
        }
        slots[*taken]
    }

    fn take(&mut self, function: &Function, phi: Inst, slot: u32) {
        (self.of_phi[phi], self.taken_in[slot as usize]) = (slot, self.turn);
        let values = function.operands(phi).step_by(2).chain([function.result(phi)]);
        for value in values.filter(|&value| !matches!(function.kind(value), ValueKind::Constant(_))) {
            self.preferred[value].get_or_insert(slot);
        }
    }
}

impl Index<Inst> for Slots {
    type Output = u32;

    fn index(&self, phi: Inst) -> &u32 {
        &self.of_phi[phi]
    }
}
