//! The state of a tree that is being built, and the helpers that do not recurse.

use std::collections::hash_map::Entry;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::function_state::{BuilderTables, FunctionState};
use super::gather::GatherSequence;
use super::lane::{Lane, Lanes};
use super::tree::{NodeId, NodeKind, Source, Tree, TreeNode};
use crate::ir::{Function, Type, Value};

pub(super) const MAX_NODES: usize = 256;
const MAX_DEPTH: u32 = 20;

/// What a tree may do besides combining instructions that have the same opcode.
#[derive(Clone, Copy)]
pub(super) struct TreeOptions {
    pub interchange: bool,
    /// Whether a lane that lacks the operation may get it with the identity operand, as in `x + 0`.
    pub copyable_elements: bool,
    /// How much more than a gather a node may cost. This is above zero only under a negative threshold.
    pub slack: i32,
    /// Once a tree has more nodes than this, bundles are gathered.
    pub max_nodes: usize,
}

/// One way to produce a bundle.
pub(super) struct NodeCandidate {
    pub kind: NodeKind,
    pub estimate: i32,
}

impl NodeCandidate {
    /// Returns a gather from scalars and constants alone.
    pub fn plain_gather(estimate: i32) -> Self {
        Self { kind: NodeKind::Gather(Vec::new()), estimate }
    }
}

pub(super) struct TreeBuilder<'b, 'm, 's> {
    pub function: &'b Function<'b>,
    pub state: &'b mut FunctionState<'m, 's>,
    pub tree_options: TreeOptions,
    pub tree: Tree,
    /// For each scalar that is in a node, the first such node.
    pub node_of_scalar: FxHashMap<Value, NodeId>,
    /// The keys of `node_of_scalar`, in the order in which they were added.
    pub recorded: Vec<Value>,
    pub bundles: FxHashMap<(Type, Lanes), NodeId>,
    pub depth: u32,
}

impl<'b, 'm, 's> TreeBuilder<'b, 'm, 's> {
    pub fn new(function: &'b Function, state: &'b mut FunctionState<'m, 's>, tree_options: TreeOptions) -> Self {
        let tree = Tree { nodes: PrimaryMap::with_capacity(4) };
        let BuilderTables { node_of_scalar, recorded, bundles } = std::mem::take(&mut state.builder_tables);
        Self { function, state, tree_options, tree, node_of_scalar, recorded, bundles, depth: 0 }
    }

    pub fn finish(self) -> Tree {
        let Self { state, tree, mut node_of_scalar, mut recorded, mut bundles, .. } = self;
        node_of_scalar.clear();
        recorded.clear();
        bundles.clear();
        state.builder_tables = BuilderTables { node_of_scalar, recorded, bundles };
        tree
    }

    pub fn add(&mut self, ty: Type, lanes: Lanes, NodeCandidate { kind, estimate }: NodeCandidate) -> NodeId {
        self.tree.nodes.push(TreeNode { ty, lanes, kind, estimate, is_trimmed: false, keeps_scalars: false })
    }

    /// Whether the tree may grow further here. If not, bundles are gathered.
    pub fn has_room(&self) -> bool {
        self.depth <= MAX_DEPTH && self.tree.nodes.len() <= self.tree_options.max_nodes
    }

    pub fn estimate(&self, node: NodeId) -> i32 {
        self.tree.nodes[node].estimate
    }

    /// Records that `node` holds the scalars in the lanes of `set`. The node exists only from the block of its latest
    /// lane on. So scalars of earlier blocks are left out, because the node may not dominate their other users.
    pub fn record_scalars(&mut self, node: NodeId, lanes: &[Lane], set: u64) {
        let function = self.function;
        let graph = &self.state.control_flow.graph;
        let preorder_index = |lane: &Lane| graph.preorder_index(function.block_of(lane.inst(function)?));
        let latest = lanes.iter().filter_map(preorder_index).max();
        for (index, lane) in lanes.iter().enumerate() {
            if let Some(value) = lane.value()
                && set & 1 << index != 0
                && preorder_index(lane) == latest
            {
                self.record_scalar(value, node);
            }
        }
    }

    pub fn record_scalar(&mut self, value: Value, node: NodeId) {
        if let Entry::Vacant(entry) = self.node_of_scalar.entry(value) {
            entry.insert(node);
            self.recorded.push(value);
        }
    }

    /// Undoes all but the first `kept` records, and returns them.
    pub fn forget_scalars(&mut self, kept: usize) -> Vec<(Value, NodeId)> {
        self.recorded.drain(kept..).filter_map(|value| self.node_of_scalar.remove_entry(&value)).collect()
    }

    /// Returns a gather from `sources`. Its estimate leaves out the cost of the sources themselves.
    pub fn gather(&self, ty: Type, lanes: &[Lane], sources: Vec<Source>) -> NodeCandidate {
        let masks = sources.iter().map(|(node, mask)| (self.tree.nodes[*node].lanes.len(), mask));
        let cost = GatherSequence::new(&self.state.cost_model, ty, lanes, masks).cost();
        NodeCandidate { kind: NodeKind::Gather(sources), estimate: cost }
    }

    /// Returns the cost of the scalar instructions in `lanes`, and counts each instruction once.
    pub fn scalar_cost(&self, lanes: &[Lane]) -> i32 {
        let firsts = lanes.iter().enumerate().filter(|&(index, lane)| !lanes[..index].contains(lane));
        let insts = firsts.filter_map(|(_, lane)| lane.inst(self.function));
        insts.map(|inst| self.state.scalar_cost(self.function, inst)).sum()
    }
}
