//! Dominance frontiers: for a block, the joins at which its dominance ends.
//!
//! Written out, the frontiers of nested loops take quadratic space, so they are searched for instead. Edges are sorted
//! by their source's number in the dominator tree, which makes those that leave a subtree a range. Each has a key: the
//! number of the source of the edge to the same join before it, or else of the join's dominator. An edge in a block's
//! range whose key lies before that range is the first there to lead to a join of the frontier.

use super::{Dominators, Graph};
use crate::ir::Block;

pub(crate) struct Frontiers {
    /// The number of each edge's source, and its target.
    edges: Vec<(u32, Block)>,
    /// A binary tree of minima, with the edges' keys as its second half.
    keys: Vec<u32>,
    /// A tree of the same shape, of the greatest number of a join's immediate dominator.
    parents: Vec<u32>,
    /// The leaves that are hidden, with their keys.
    taken: Vec<(usize, u32)>,
    stack: Vec<usize>,
}

impl Frontiers {
    pub fn new(graph: &Graph, dominators: &Dominators) -> Self {
        let number = |block| dominators.subtree(block).start;
        let (mut keyed, mut sources) = (Vec::new(), Vec::new());
        for (&join, mut key) in graph.preorder.iter().filter_map(|join| Some((join, number(dominators.parent(*join)?))))
        {
            sources.extend(
                graph.predecessors.of(join).iter().filter(|&&from| graph.is_reachable(from)).map(|&from| number(from)),
            );
            sources.sort_unstable();
            for source in sources.drain(..) {
                keyed.extend((key < source).then_some((source, join, key)));
                key = source;
            }
        }
        keyed.sort_unstable();
        let mut keys = vec![0; keyed.len()];
        keys.extend(keyed.iter().map(|&(_, _, key)| key));
        let mut parents = vec![0; keyed.len()];
        parents.extend(keyed.iter().map(|&(_, join, _)| dominators.parent(join).map_or(0, number)));
        for node in (1..keyed.len()).rev() {
            parents[node] = parents[2 * node].max(parents[2 * node + 1]);
            keys[node] = keys[2 * node].min(keys[2 * node + 1]);
        }
        let edges = keyed.into_iter().map(|(source, join, _)| (source, join)).collect();
        Self { edges, keys, parents, taken: Vec::new(), stack: Vec::new() }
    }

    /// Reports the joins of a block's frontier that its dominator `within` strictly dominates. Until [`Self::reset`], one
    /// that was reported may be left out later, which keeps an iterated frontier linear.
    pub fn take(&mut self, dominators: &Dominators, block: Block, within: Block, mut report: impl FnMut(Block)) {
        let (subtree, leaves) = (dominators.subtree(block), self.edges.len());
        let [mut low, mut high] =
            [subtree.start, subtree.end].map(|end| leaves + self.edges.partition_point(|edge| edge.0 < end));
        while low < high {
            self.stack.extend((low % 2 == 1).then_some(low).into_iter().chain((high % 2 == 1).then_some(high - 1)));
            (low, high) = (low.div_ceil(2), high / 2);
        }
        while let Some(node) = self.stack.pop() {
            if self.keys[node] >= subtree.start || self.parents[node] < dominators.subtree(within).start {
                continue;
            }
            if node < leaves {
                self.stack.extend([2 * node, 2 * node + 1]);
            } else {
                report(self.edges[node - leaves].1);
                self.taken.push((node, self.keys[node]));
                self.set_key(node, u32::MAX);
            }
        }
    }

    pub fn reset(&mut self) {
        while let Some((leaf, key)) = self.taken.pop() {
            self.set_key(leaf, key);
        }
    }

    fn set_key(&mut self, mut node: usize, mut key: u32) {
        while std::mem::replace(&mut self.keys[node], key) != key && node > 1 {
            key = key.min(self.keys[node ^ 1]);
            node /= 2;
        }
    }
}
