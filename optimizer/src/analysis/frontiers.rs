//! Dominance frontiers: for a block, the joins at which its dominance ends.
//!
//! Stored as sets, the frontiers of nested loops take quadratic space, so they are searched for instead. The edges are
//! sorted by the number of their source in the dominator tree. The edges that start in one subtree then form a range.
//!
//! Each edge has a *key*, which is the number of the source of the previous edge to the same join. The first edge to a
//! join has the number of the join's immediate dominator. If an edge is in a block's range and its key lies before that
//! range, it is the first edge in the range that leads to a join of the block's frontier.

use super::{ControlFlowGraph, Dominators};
use crate::ir::Block;

pub(crate) struct Frontiers {
    /// The number of each edge's source, and its target.
    edges: Vec<(u32, Block)>,
    /// A binary tree of minima, with the edges' keys as its second half.
    keys: Vec<u32>,
    /// A tree of the same shape that holds maxima of the numbers of the joins' immediate dominators.
    parents: Vec<u32>,
    /// The leaves that are hidden until the next reset, with their keys.
    taken: Vec<(usize, u32)>,
    stack: Vec<usize>,
}

impl Frontiers {
    pub fn new(graph: &ControlFlowGraph, dominators: &Dominators) -> Self {
        let number = |block| dominators.subtree(block).start;
        let mut keyed = Vec::new();
        let mut sources = Vec::new();
        for (&join, mut key) in graph.preorder.iter().filter_map(|join| Some((join, number(dominators.parent(*join)?))))
        {
            sources.extend(
                graph.predecessors.of(join).iter().filter(|&&from| graph.is_reachable(from)).map(|&from| number(from)),
            );
            sources.sort_unstable();
            for source in sources.drain(..) {
                if key < source {
                    keyed.push((source, join, key));
                }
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

    /// Reports the joins in the frontier of `block` that its dominator `within` strictly dominates. Until
    /// [`Self::reset`], later calls may leave out a join that was already reported, which keeps an iterated frontier
    /// linear.
    pub fn take(&mut self, dominators: &Dominators, block: Block, within: Block, mut report: impl FnMut(Block)) {
        let subtree = dominators.subtree(block);
        let leaves = self.edges.len();
        let [mut low, mut high] =
            [subtree.start, subtree.end].map(|end| leaves + self.edges.partition_point(|edge| edge.0 < end));
        while low < high {
            if low % 2 == 1 {
                self.stack.push(low);
            }
            if high % 2 == 1 {
                self.stack.push(high - 1);
            }
            low = low.div_ceil(2);
            high /= 2;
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
#[cfg(test)]
mod tests {
    use cranelift_entity::EntityRef;

    use super::*;
    use crate::analysis::test_graphs::{random_graph, reached};

    #[test]
    fn dominators_and_frontiers_agree_with_their_definitions() {
        for seed in 0..2000 {
            let (count, edges) = random_graph(seed);
            let entry = Block::new(0);
            let graph = ControlFlowGraph::new(count, Block::new(0), edges.clone());
            let dominators = Dominators::new(&graph);
            let mut frontiers = Frontiers::new(&graph, &dominators);
            for &a in &graph.preorder {
                let mut frontier = Vec::new();
                frontiers.take(&dominators, a, entry, |join| frontier.push(join));
                frontiers.reset();
                let without = reached(&edges, entry, |block| block != a);
                let dominates = |b| a == entry || (b != entry && !without.contains(&b));
                for &b in &graph.preorder {
                    assert_eq!(dominators.dominates(a, b), dominates(b), "seed {seed}");
                    let borders =
                        edges.iter().any(|&(from, to)| to == b && graph.is_reachable(from) && dominates(from));
                    assert_eq!(frontier.contains(&b), borders && (a == b || !dominates(b)), "seed {seed}");
                }
            }
        }
    }
}
