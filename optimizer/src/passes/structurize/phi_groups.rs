//! Sorts the phis of several blocks into groups, so that edges to different blocks can share the phis that carry their
//! values.
//!
//! Control follows only one edge at a time. So a `Flow` block or a hub needs only as many phis as the destination that
//! has the most, and not as many as all destinations together. That keeps the output linear where many edges pass
//! through one block.

use std::ops::Index;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::{Block, Function, Inst, Type, Value, ValueKind};

/// The phis of one block are in different groups, and all phis of one group have the same type.
#[derive(Default)]
pub(super) struct PhiGroups {
    of_phi: SecondaryMap<Inst, u32>,
    /// The group in which each value was first used. A value that has the same group on all its edges needs no phi
    /// where they join.
    preferred: SecondaryMap<Value, Option<u32>>,
    /// The number of the block that is being assigned.
    stamp: u32,
    /// For each group, the number of the last block that used it.
    taken_in: Vec<u32>,
    by_type: FxHashMap<Type, GroupsOfType>,
}

#[derive(Default)]
struct GroupsOfType {
    groups: Vec<u32>,
    /// The number of the block for which `taken` holds.
    stamp: u32,
    /// How many of the first groups that block is known to use.
    taken: usize,
}

impl PhiGroups {
    pub fn assign(&mut self, function: &Function, block: Block) {
        self.stamp += 1;
        let mut undecided = smallvec::SmallVec::<[Inst; 8]>::new();
        for phi in function.phis(block) {
            let mut preferences = function.operands(phi).step_by(2).filter_map(|value| self.preferred[value]);
            match preferences.find(|&group| self.taken_in[group as usize] != self.stamp) {
                Some(group) => self.take(function, phi, group),
                None => undecided.push(phi),
            }
        }
        for phi in undecided {
            let group = self.first_free(function[phi].ty);
            self.take(function, phi, group);
        }
    }

    /// Puts `phi` in the group of `other`. No other phi in the block of `phi` may be in that group.
    pub fn tie(&mut self, phi: Inst, other: Inst) {
        self.of_phi[phi] = self.of_phi[other];
    }

    fn first_free(&mut self, ty: Type) -> u32 {
        let GroupsOfType { groups, stamp, taken } = self.by_type.entry(ty).or_default();
        if std::mem::replace(stamp, self.stamp) != self.stamp {
            *taken = 0;
        }
        *taken += groups[*taken..].iter().take_while(|&&group| self.taken_in[group as usize] == self.stamp).count();
        if *taken == groups.len() {
            groups.push(self.taken_in.len() as u32);
            self.taken_in.push(0);
        }
        groups[*taken]
    }

    fn take(&mut self, function: &Function, phi: Inst, group: u32) {
        self.of_phi[phi] = group;
        self.taken_in[group as usize] = self.stamp;
        let values = function.operands(phi).step_by(2).chain([function.result(phi)]);
        for value in values.filter(|&value| !matches!(function.kind(value), ValueKind::Constant(_))) {
            self.preferred[value].get_or_insert(group);
        }
    }
}

impl Index<Inst> for PhiGroups {
    type Output = u32;

    fn index(&self, phi: Inst) -> &u32 {
        &self.of_phi[phi]
    }
}
