//! Computes the linear order of the blocks of a reducible function.
//!
//! - Every edge except a back edge points forward.
//! - The blocks of a loop are contiguous.
//! - The blocks that a block dominates follow it directly. Those outside its loop directly follow that loop.
//!
//! If-thens can nest only because the dominated blocks are kept together.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::analysis::{ControlFlow, ControlFlowGraph, Loop};
use crate::ir::{Block, Function};

/// One position in the linear order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OrderNode {
    Block(Block),
    Header(Block),
    /// The end of the loop with this header. The loop's back edges are routed here.
    Latch(Block),
}

/// Analyses the function with its edges in the order that [`nodes`] needs. Where the linear order is free, a branch's
/// first successor comes before its second. For the blocks in `swapped`, the second comes first.
pub(super) fn control_flow(function: &Function, swapped: &[Block]) -> ControlFlow {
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
    ControlFlow::new(ControlFlowGraph::new(function.block_count(), function.entry(), edges))
}

/// Returns the nodes in their linear order, with the function's only exit at the end.
pub(super) fn nodes_with_exit_last(control_flow: &ControlFlow, exit: Block) -> Vec<OrderNode> {
    let exit = OrderNode::Block(exit);
    nodes(control_flow).into_iter().filter(|&node| node != exit).chain([exit]).collect()
}

pub(super) fn nodes(control_flow: &ControlFlow) -> Vec<OrderNode> {
    let ControlFlow { graph, dominators, .. } = control_flow;
    let loops = control_flow.loops();
    let mut ranks = SecondaryMap::<Block, usize>::with_capacity(graph.block_count());
    let mut children = SecondaryMap::<Block, SmallVec<[Block; 4]>>::with_capacity(graph.block_count());
    for (rank, &block) in graph.reverse_postorder().iter().enumerate() {
        ranks[block] = rank;
        dominators.parent(block).into_iter().for_each(|parent| children[parent].push(block));
    }
    // The loops around the current block, each with the blocks that must come after its end.
    let mut open: Vec<(Loop, Vec<Block>)> = Vec::new();
    let mut nodes = Vec::new();
    let mut work = vec![OrderNode::Block(graph.preorder[0])];
    while let Some(node) = work.pop() {
        let OrderNode::Block(block) = node else {
            let (_, mut waiting) = open.pop().expect("a latch ends an open loop");
            waiting.sort_unstable_by_key(|&block| ranks[block]);
            work.extend(waiting.into_iter().rev().map(OrderNode::Block));
            nodes.push(node);
            continue;
        };
        let depth = open.partition_point(|&(id, _)| loops.contains(id, block));
        if let Some((_, waiting)) = open.get_mut(depth) {
            waiting.push(block);
            continue;
        }
        match loops.innermost(block).filter(|&id| open.last().is_none_or(|&(inner, _)| inner != id)) {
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
