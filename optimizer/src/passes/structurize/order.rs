//! Computes the linear order of the blocks of a reducible function.
//!
//! - Every edge except a back edge points forward.
//! - The blocks of a loop are contiguous.
//! - The blocks that a block dominates follow it directly. Those outside its loop directly follow that loop.
//!
//! If-thens can nest only because the dominated blocks are kept together.

use std::cell::OnceCell;

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::analysis::{ControlFlowGraph, Dominators, Loop, Loops};
use crate::ir::{Block, Function};

/// One position in the linear order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OrderNode {
    Block(Block),
    Header(Block),
    /// The end of the loop with this header. The loop's back edges are routed here.
    Latch(Block),
}

pub(super) struct CfgAnalyses {
    pub graph: ControlFlowGraph,
    pub dominators: Dominators,
    loops: OnceCell<Loops>,
    pub reverse_postorder: Vec<Block>,
}

impl CfgAnalyses {
    /// Where the order is free, a branch's first successor comes before its second. For the blocks in `swapped`, the
    /// second comes first.
    pub fn new(function: &Function, swapped: &[Block]) -> Self {
        let mut is_swapped = EntitySet::new();
        is_swapped.extend(swapped.iter().copied());
        let mut edges = Vec::with_capacity(function.block_count() * 2);
        for from in function.blocks() {
            let first = edges.len();
            edges.extend(function.successors(from).map(|to| (from, to)));
            // The successor that the depth-first search visits last comes first in reverse postorder.
            if !is_swapped.contains(from) {
                edges[first..].reverse();
            }
        }
        let graph = ControlFlowGraph::new(function.block_count(), function.entry(), edges);
        let reverse_postorder = reverse_postorder(&graph);
        Self { dominators: Dominators::new(&graph), loops: OnceCell::new(), graph, reverse_postorder }
    }

    /// Call this only when the graph is reducible. Finding the loops of an irreducible graph can take quadratic time.
    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(&self.graph))
    }

    /// Returns the nodes in their linear order, with the function's only exit at the end.
    pub fn nodes_with_exit_last(&self, exit: Block) -> Vec<OrderNode> {
        self.nodes()
            .into_iter()
            .filter(|&node| node != OrderNode::Block(exit))
            .chain([OrderNode::Block(exit)])
            .collect()
    }

    pub fn nodes(&self) -> Vec<OrderNode> {
        let mut ranks = SecondaryMap::<Block, usize>::with_capacity(self.graph.block_count());
        let mut children = SecondaryMap::<Block, SmallVec<[Block; 4]>>::with_capacity(self.graph.block_count());
        for (rank, &block) in self.reverse_postorder.iter().enumerate() {
            ranks[block] = rank;
            self.dominators.parent(block).into_iter().for_each(|parent| children[parent].push(block));
        }
        // The loops around the current block, each with the blocks that must come after its end.
        let mut open: Vec<(Loop, Vec<Block>)> = Vec::new();
        let mut nodes = Vec::new();
        let mut work = vec![OrderNode::Block(self.reverse_postorder[0])];
        while let Some(node) = work.pop() {
            let OrderNode::Block(block) = node else {
                let (_, mut waiting) = open.pop().expect("a latch ends an open loop");
                waiting.sort_unstable_by_key(|&block| ranks[block]);
                work.extend(waiting.into_iter().rev().map(OrderNode::Block));
                nodes.push(node);
                continue;
            };
            let depth = open.partition_point(|&(id, _)| self.loops().contains(id, block));
            if let Some((_, waiting)) = open.get_mut(depth) {
                waiting.push(block);
                continue;
            }
            match self.loops().innermost(block).filter(|&id| open.last().is_none_or(|&(inner, _)| inner != id)) {
                Some(id) => {
                    open.push((id, Vec::new()));
                    work.push(OrderNode::Latch(block));
                    nodes.push(OrderNode::Header(block));
                }
                None => nodes.push(node),
            }
            work.extend(children[block].iter().rev().copied().map(OrderNode::Block));
        }
        nodes
    }
}

fn reverse_postorder(graph: &ControlFlowGraph) -> Vec<Block> {
    let mut order = Vec::with_capacity(graph.preorder.len());
    let mut path = Vec::new();
    for (index, &parent) in graph.parents.iter().enumerate() {
        while let Some(finished) = path.pop_if(|last| *last != parent as usize) {
            order.push(graph.preorder[finished]);
        }
        path.push(index);
    }
    order.extend(path.into_iter().rev().map(|index| graph.preorder[index]));
    order.reverse();
    order
}
