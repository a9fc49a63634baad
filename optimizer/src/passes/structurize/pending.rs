//! An edge of the structured graph whose end is not yet known, and the original edges that it stands for.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::blocks;
use super::selectors::Choice;
use crate::ir::{Block, Constant, Function, Use, Value};

/// The index of a stop on the line.
pub(super) type Target = u32;

/// A value on its way to the phis of one slot.
#[derive(Clone, Copy)]
pub(super) struct Carried {
    pub slot: u32,
    pub value: Value,
    /// The last stop that needs it.
    pub until: Target,
}

pub(super) struct Pending {
    pub from: Block,
    /// The operand of the branch of `from` that is to name the end.
    pub edge: Use,
    pub choice: Choice,
    /// Sorted by slot. A slot that is missing holds poison.
    pub carried: Vec<Carried>,
    /// Where control may be bound, but for the last such stop. It may hold one twice.
    earlier: BinaryHeap<Reverse<Target>>,
    last: Target,
}

impl Pending {
    pub fn new(from: Block, edge: Use, target: Target, carried: Vec<Carried>) -> Self {
        Self { from, edge, choice: Choice::Always(target), carried, earlier: BinaryHeap::new(), last: target }
    }

    /// One edge for all the targets of `edges`. It carries nothing yet.
    pub fn union(from: Block, edge: Use, choice: Choice, edges: &mut [Self]) -> Self {
        let last = edges.iter().map(|edge| edge.last).max().expect("there is an edge to unite");
        let mut earlier = BinaryHeap::new();
        for edge in edges {
            earlier.append(&mut edge.earlier);
            earlier.extend((edge.last < last).then_some(Reverse(edge.last)));
        }
        Self { from, edge, choice, carried: Vec::new(), earlier, last }
    }

    pub fn first(&self) -> Target {
        self.earlier.peek().map_or(self.last, |first| first.0)
    }

    pub fn is_only_for(&self, target: Target) -> bool {
        self.last == target
    }

    pub fn has_two_targets(&self) -> bool {
        self.earlier.peek().is_some_and(|first| self.earlier.iter().all(|other| other == first))
    }

    /// Forgets the first target, which is not the only one.
    pub fn pass(&mut self, target: Target) {
        while self.earlier.peek() == Some(&Reverse(target)) {
            self.earlier.pop();
        }
        self.carried.retain(|carried| carried.until > target);
        if self.earlier.is_empty() {
            self.choice = Choice::Always(self.last);
        }
    }

    pub fn value(&self, slot: u32) -> Option<Value> {
        self.carried.binary_search_by_key(&slot, |carried| carried.slot).ok().map(|index| self.carried[index].value)
    }
}

/// The entries of a phi that takes a slot from each of these edges.
pub(super) fn entries(function: &mut Function, edges: &[Pending], slot: u32, like: Value) -> Vec<Value> {
    let poison = function.constant(function.ty(like), Constant::Poison);
    edges.iter().flat_map(|edge| [edge.value(slot).unwrap_or(poison), function.label(edge.from)]).collect()
}

/// What is carried once `edges` have met in `block`. A slot with one value gets no phi here, even if that value does not
/// dominate the block: [`super::dominance::restore`] adds the phis that turn out to be needed.
pub(super) fn merge(function: &mut Function, edges: &[Pending], block: Block) -> Vec<Carried> {
    let mut all: Vec<Carried> = edges.iter().flat_map(|edge| &edge.carried).copied().collect();
    all.sort_by_key(|carried| carried.slot);
    let merge_slot = |alike: &[Carried]| {
        let Carried { slot, mut value, until } = alike[0];
        if alike.iter().any(|other| other.value != value) {
            let entries = entries(function, edges, slot, value);
            let phi = blocks::add_phi(function, block, function.ty(value), &entries);
            value = function.result(phi);
        }
        Carried { slot, value, until: alike.iter().fold(until, |until, other| until.max(other.until)) }
    };
    all.chunk_by(|a, b| a.slot == b.slot).map(merge_slot).collect()
}
