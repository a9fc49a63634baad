//! The dominator tree, by Lengauer and Tarjan's method with path compression.

use std::ops::Range;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::ControlFlowGraph;
use super::graph::refill;
use crate::ir::Block;

#[derive(Clone, Default)]
struct DomTreeNode {
    parent: PackedOption<Block>,
    /// The preorder numbers of the block's subtree, starting with its own. The range is empty for an unreachable block.
    subtree: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Dominators {
    nodes: Vec<DomTreeNode>,
    forest: Forest,
}

/// What the method knows about one reachable block. Blocks are identified by their index in the graph's preorder.
#[derive(Clone, Copy)]
struct Vertex {
    ancestor: u32,
    /// The vertex with the least semidominator on the path up to the ancestor.
    best: u32,
    semi: u32,
    dominator: u32,
    /// Each vertex waits in a linked list at its semidominator. The entry is in no list, so 0 ends a list.
    first_waiting: u32,
    next_waiting: u32,
    subtree_size: u32,
    /// The first number of the subtree that no child has taken yet.
    next_free: u32,
}

/// The forest of the vertices that have been processed.
#[derive(Default)]
struct Forest {
    vertices: Vec<Vertex>,
    path: Vec<usize>,
}

impl Forest {
    /// Returns the vertex with the lowest semidominator between `vertex` and its root. The vertices from `linked` up
    /// have been processed.
    #[inline]
    fn evaluate(&mut self, vertex: u32, linked: u32) -> u32 {
        if vertex < linked {
            return vertex;
        }
        let vertices = &mut self.vertices[..];
        let mut top = vertex as usize;
        while vertices[top].ancestor >= linked {
            self.path.push(top);
            top = vertices[top].ancestor as usize;
        }
        while let Some(below) = self.path.pop() {
            let Vertex { ancestor, best, .. } = vertices[top];
            if vertices[best as usize].semi < vertices[vertices[below].best as usize].semi {
                vertices[below].best = best;
            }
            vertices[below].ancestor = ancestor;
            top = below;
        }
        vertices[vertex as usize].best
    }

    fn find_immediate_dominators(&mut self, graph: &ControlFlowGraph) {
        self.vertices.clear();
        self.vertices.extend(graph.parents.iter().enumerate().map(|(index, &parent)| Vertex {
            ancestor: parent,
            best: index as u32,
            semi: index as u32,
            dominator: 0,
            first_waiting: 0,
            next_waiting: 0,
            subtree_size: 1,
            next_free: 1,
        }));
        for vertex in (1..self.vertices.len()).rev() {
            let parent = graph.parents[vertex];
            let mut semi = parent;
            for &from in graph.predecessors.of(graph.preorder[vertex]) {
                if let Some(from) = graph.preorder_index(from).filter(|&from| from != parent) {
                    let best = self.evaluate(from, vertex as u32 + 1);
                    semi = semi.min(self.vertices[best as usize].semi);
                }
            }
            self.vertices[vertex].semi = semi;
            if semi == parent {
                self.vertices[vertex].dominator = parent;
            } else {
                self.vertices[vertex].next_waiting =
                    std::mem::replace(&mut self.vertices[semi as usize].first_waiting, vertex as u32);
            }
            let mut waiting = std::mem::take(&mut self.vertices[parent as usize].first_waiting);
            while waiting != 0 {
                let best = self.evaluate(waiting, vertex as u32);
                let dominator = if self.vertices[best as usize].semi < parent { best } else { parent };
                self.vertices[waiting as usize].dominator = dominator;
                waiting = self.vertices[waiting as usize].next_waiting;
            }
        }
        for vertex in 1..self.vertices.len() {
            let Vertex { dominator, semi, .. } = self.vertices[vertex];
            if dominator != semi {
                self.vertices[vertex].dominator = self.vertices[dominator as usize].dominator;
            }
        }
    }
}

impl Dominators {
    pub fn new(graph: &ControlFlowGraph) -> Self {
        let mut dominators = Self::default();
        dominators.compute(graph);
        dominators
    }

    /// Replaces the tree by that of `graph`, and reuses its memory.
    pub(super) fn compute(&mut self, graph: &ControlFlowGraph) {
        self.forest.find_immediate_dominators(graph);
        let vertices = &mut self.forest.vertices[..];
        for vertex in (1..vertices.len()).rev() {
            vertices[vertices[vertex].dominator as usize].subtree_size += vertices[vertex].subtree_size;
        }
        let nodes = refill(&mut self.nodes, graph.block_count(), DomTreeNode::default());
        nodes[graph.preorder[0].index()].subtree = 0..vertices[0].subtree_size;
        // A dominator comes before the blocks that it dominates, so one pass can divide each range among the children.
        for vertex in 1..vertices.len() {
            let Vertex { dominator, subtree_size, .. } = vertices[vertex];
            let start = vertices[dominator as usize].next_free;
            vertices[dominator as usize].next_free += subtree_size;
            vertices[vertex].next_free = start + 1;
            nodes[graph.preorder[vertex].index()] =
                DomTreeNode { parent: graph.preorder[dominator as usize].into(), subtree: start..start + subtree_size };
        }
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
