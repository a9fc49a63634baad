//! An *open edge* is an edge of the structured graph whose destination is not yet known. It stands for one or more
//! edges of the original graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::blocks;
use crate::ir::{Block, Constant, Function, Use, Value};

/// The index of a node in the linear order.
pub(super) type NodeIndex = u32;

/// A value on its way to the phis of one group.
#[derive(Clone, Copy)]
pub(super) struct CarriedValue {
    pub group: u32,
    pub value: Value,
    /// The last node that needs the value.
    pub until: NodeIndex,
}

pub(super) struct OpenEdge {
    pub from: Block,
    /// The operand of the branch in `from` that will name the destination.
    pub edge: Use,
    pub choice: TargetChoice,
    /// The values are sorted by group. A group that is missing holds poison.
    pub carried: Vec<CarriedValue>,
    /// The nodes that control may be heading for, except `last`. A node may be in the heap twice.
    earlier: BinaryHeap<Reverse<NodeIndex>>,
    last: NodeIndex,
}

impl OpenEdge {
    pub fn new(from: Block, edge: Use, target: NodeIndex, carried: Vec<CarriedValue>) -> Self {
        Self { from, edge, choice: TargetChoice::Always(target), carried, earlier: BinaryHeap::new(), last: target }
    }

    /// Makes one edge that has all the targets of `edges`. The new edge carries no values yet.
    pub fn union(from: Block, edge: Use, choice: TargetChoice, edges: &mut [Self]) -> Self {
        let last = edges.iter().map(|edge| edge.last).max().expect("there is an edge to unite");
        let mut earlier = BinaryHeap::new();
        for edge in edges {
            earlier.append(&mut edge.earlier);
            if edge.last < last {
                earlier.push(Reverse(edge.last));
            }
        }
        Self { from, edge, choice, carried: Vec::new(), earlier, last }
    }

    pub fn first(&self) -> NodeIndex {
        self.earlier.peek().map_or(self.last, |first| first.0)
    }

    pub fn is_only_for(&self, target: NodeIndex) -> bool {
        self.last == target
    }

    pub fn has_two_targets(&self) -> bool {
        self.earlier.peek().is_some_and(|first| self.earlier.iter().all(|other| other == first))
    }

    /// Removes `target`, which must be the first of two or more targets.
    pub fn remove_first_target(&mut self, target: NodeIndex) {
        while self.earlier.peek() == Some(&Reverse(target)) {
            self.earlier.pop();
        }
        self.carried.retain(|carried| carried.until > target);
        if self.earlier.is_empty() {
            self.choice = TargetChoice::Always(self.last);
        }
    }

    pub fn value(&self, group: u32) -> Option<Value> {
        self.carried.binary_search_by_key(&group, |carried| carried.group).ok().map(|index| self.carried[index].value)
    }
}

/// Returns the entries of a phi that takes the value of one group from each of `edges`.
pub(super) fn entries(function: &mut Function, edges: &[OpenEdge], group: u32, like: Value) -> Vec<Value> {
    let poison = function.constant(function.ty(like), Constant::Poison);
    edges.iter().flat_map(|edge| [edge.value(group).unwrap_or(poison), function.label(edge.from)]).collect()
}

/// Returns the values that are carried on after `edges` have joined in `block`.
///
/// A group with only one value gets no phi here, even if that value does not dominate the block.
/// [`super::ssa::rebuild_ssa`] later adds the phis that are needed.
pub(super) fn merge(function: &mut Function, edges: &[OpenEdge], block: Block) -> Vec<CarriedValue> {
    let mut all: Vec<CarriedValue> = edges.iter().flat_map(|edge| &edge.carried).copied().collect();
    all.sort_by_key(|carried| carried.group);
    let merge_group = |alike: &[CarriedValue]| {
        let CarriedValue { group, mut value, until } = alike[0];
        if alike.iter().any(|other| other.value != value) {
            let entries = entries(function, edges, group, value);
            let phi = blocks::add_phi(function, block, function.ty(value), &entries);
            value = function.result(phi);
        }
        CarriedValue { group, value, until: alike.iter().fold(until, |until, other| until.max(other.until)) }
    };
    all.chunk_by(|a, b| a.group == b.group).map(merge_group).collect()
}

/// How to tell at run time which of an edge's targets control is heading for.
#[derive(Clone, Copy)]
pub(super) enum TargetChoice {
    Always(NodeIndex),
    /// The first target if the condition is true, and otherwise the second.
    Either(Value, [NodeIndex; 2]),
    /// The selector of the join with this index identifies the target.
    Joined(usize),
}
