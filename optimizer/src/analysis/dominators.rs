//! The dominator tree, by Lengauer and Tarjan's method with path compression.

use std::ops::Range;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::ControlFlowGraph;
use crate::ir::Block;

#[derive(Clone, Default)]
struct DomTreeNode {
    parent: PackedOption<Block>,
    /// The preorder numbers of the block's subtree, starting with its own. The range is empty for an unreachable block.
    subtree: Range<u32>,
}

pub(crate) struct Dominators {
    nodes: Vec<DomTreeNode>,
}

/// The forest of the vertices that have been processed. A vertex is an index into the graph's preorder.
struct Forest {
    ancestors: Vec<u32>,
    /// The vertex with the least semidominator on the path up to the ancestor.
    best: Vec<u32>,
    semi: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// Returns the vertex with the lowest semidominator between `vertex` and its root. The vertices from `linked` up
    /// have been processed.
    fn evaluate(&mut self, vertex: u32, linked: u32) -> u32 {
        if vertex < linked {
            return vertex;
        }
        let mut top = vertex as usize;
        while self.ancestors[top] >= linked {
            self.path.push(top);
            top = self.ancestors[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.best[top] as usize] < self.semi[self.best[below] as usize] {
                self.best[below] = self.best[top];
            }
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.best[vertex as usize]
    }
}

/// Returns the immediate dominator of each block. Blocks are identified by their index in the preorder.
fn immediate_dominators(graph: &ControlFlowGraph) -> Vec<u32> {
    let count = graph.preorder.len();
    let identity: Vec<u32> = (0..count as u32).collect();
    let mut forest =
        Forest { ancestors: graph.parents.clone(), best: identity.clone(), semi: identity, path: Vec::new() };
    // Each vertex waits in a linked list at its semidominator. The entry is in no list, so 0 ends a list.
    let [mut dominators, mut first_waiting, mut next_waiting] = [(); 3].map(|()| vec![0_u32; count]);
    for vertex in (1..count).rev() {
        for from in graph.predecessors.of(graph.preorder[vertex]).iter().filter_map(|&from| graph.preorder_index(from))
        {
            let best = forest.evaluate(from, vertex as u32 + 1);
            forest.semi[vertex] = forest.semi[vertex].min(forest.semi[best as usize]);
        }
        next_waiting[vertex] = std::mem::replace(&mut first_waiting[forest.semi[vertex] as usize], vertex as u32);
        let parent = graph.parents[vertex];
        let mut waiting = std::mem::take(&mut first_waiting[parent as usize]);
        while waiting != 0 {
            let best = forest.evaluate(waiting, vertex as u32);
            dominators[waiting as usize] = if forest.semi[best as usize] < parent { best } else { parent };
            waiting = next_waiting[waiting as usize];
        }
    }
    for vertex in 1..count {
        if dominators[vertex] != forest.semi[vertex] {
            dominators[vertex] = dominators[dominators[vertex] as usize];
        }
    }
    dominators
}

impl Dominators {
    pub fn new(graph: &ControlFlowGraph) -> Self {
        let parents = immediate_dominators(graph);
        let mut sizes = vec![1_u32; parents.len()];
        for vertex in (1..parents.len()).rev() {
            sizes[parents[vertex] as usize] += sizes[vertex];
        }
        let mut nodes = vec![DomTreeNode::default(); graph.block_count()];
        nodes[graph.preorder[0].index()].subtree = 0..sizes[0];
        // A dominator comes before the blocks that it dominates, so one pass can divide each range among the children.
        let mut next_free = vec![1_u32; parents.len()];
        for vertex in 1..parents.len() {
            let parent = parents[vertex] as usize;
            let start = next_free[parent];
            next_free[parent] += sizes[vertex];
            next_free[vertex] = start + 1;
            nodes[graph.preorder[vertex].index()] =
                DomTreeNode { parent: graph.preorder[parent].into(), subtree: start..start + sizes[vertex] };
        }
        Self { nodes }
    }

    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].parent.expand()
    }

    /// Returns the numbers of the blocks that `block` dominates, starting with its own.
    #[inline]
    pub fn subtree(&self, block: Block) -> Range<u32> {
        self.nodes[block.index()].subtree.clone()
    }

    /// Whether every path to `block`, which must be reachable, passes through `dominator`.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.subtree(dominator).contains(&self.subtree(block).start)
    }

    /// Returns the predecessors from which `block` can be reached for the first time.
    pub fn entering_blocks(&self, graph: &ControlFlowGraph, block: Block) -> impl Iterator<Item = Block> {
        graph
            .predecessors
            .of(block)
            .iter()
            .copied()
            .filter(move |&from| graph.is_reachable(from) && !self.dominates(block, from))
    }
}
