//! Lines up the blocks of a reducible function.
//!
//! Every edge but a loop's back edges points ahead, a loop's blocks stand together, and what a block dominates follows
//! it directly, or directly after the loop that it lies beyond. Keeping those together is what lets if-thens nest.

use std::cell::OnceCell;

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use crate::analysis::{Dominators, Graph, Loop, Loops};
use crate::ir::{Block, Function};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    Block(Block),
    Header(Block),
    /// The end of the loop with this header, for which its back edges are bound.
    Latch(Block),
}

pub(super) struct Analyses {
    pub graph: Graph,
    pub dominators: Dominators,
    loops: OnceCell<Loops>,
    pub reverse_postorder: Vec<Block>,
}

impl Analyses {
    /// A branch's first destination comes before its second where there is a choice, unless its block is `swapped`.
    pub fn new(function: &Function, swapped: &[Block]) -> Self {
        let mut is_swapped = EntitySet::new();
        is_swapped.extend(swapped.iter().copied());
        let mut edges = Vec::with_capacity(function.block_count() * 2);
        for from in function.blocks() {
            let first = edges.len();
            edges.extend(function.successors(from).map(|to| (from, to)));
            // What the search visits last comes first.
            if !is_swapped.contains(from) {
                edges[first..].reverse();
            }
        }
        let graph = Graph::new(function.block_count(), function.entry(), &edges);
        let reverse_postorder = reverse_postorder(&graph);
        Self { dominators: Dominators::new(&graph), loops: OnceCell::new(), graph, reverse_postorder }
    }

    /// Ask only once the graph is reducible: finding the loops of one that is not can take quadratic time.
    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(&self.graph))
    }

    /// The stops, with the function's one exit as the last.
    pub fn line_up(&self, exit: Block) -> Vec<Stop> {
        self.stops().into_iter().filter(|&stop| stop != Stop::Block(exit)).chain([Stop::Block(exit)]).collect()
    }

    pub fn stops(&self) -> Vec<Stop> {
        let mut ranks = SecondaryMap::<Block, usize>::with_capacity(self.graph.block_count());
        let mut children = SecondaryMap::<Block, SmallVec<[Block; 4]>>::with_capacity(self.graph.block_count());
        for (rank, &block) in self.reverse_postorder.iter().enumerate() {
            ranks[block] = rank;
            self.dominators.parent(block).into_iter().for_each(|parent| children[parent].push(block));
        }
        // The loops around the current block, each with the blocks that wait for its end.
        let mut open: Vec<(Loop, Vec<Block>)> = Vec::new();
        let (mut stops, mut work) = (Vec::new(), vec![Stop::Block(self.reverse_postorder[0])]);
        while let Some(stop) = work.pop() {
            let Stop::Block(block) = stop else {
                let (_, mut waiting) = open.pop().expect("a latch ends an open loop");
                waiting.sort_unstable_by_key(|&block| ranks[block]);
                work.extend(waiting.into_iter().rev().map(Stop::Block));
                stops.push(stop);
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
                    work.push(Stop::Latch(block));
                    stops.push(Stop::Header(block));
                }
                None => stops.push(stop),
            }
            work.extend(children[block].iter().rev().copied().map(Stop::Block));
        }
        stops
    }
}

fn reverse_postorder(graph: &Graph) -> Vec<Block> {
    let (mut order, mut path) = (Vec::with_capacity(graph.preorder.len()), Vec::new());
    for (place, &parent) in graph.parents.iter().enumerate() {
        while let Some(finished) = path.pop_if(|last| *last != parent as usize) {
            order.push(graph.preorder[finished]);
        }
        path.push(place);
    }
    order.extend(path.into_iter().rev().map(|place| graph.preorder[place]));
    order.reverse();
    order
}
