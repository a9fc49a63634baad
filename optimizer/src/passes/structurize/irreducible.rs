//! Gives each loop one entry.
//!
//! A cycle with several entries is a cycle among blocks with one immediate dominator, *siblings*, if an edge from
//! anything that a block dominates counts as that block's own. Each strongly connected set of siblings gets one hub, for
//! the edges that enter it and those that go back within it. No block loses a dominator that way, so values need no
//! repair, and the work is linear however the cycles nest.

use cranelift_entity::SecondaryMap;

use super::hub::{Hubs, drop_loop_metadata};
use super::order::Analyses;
use super::{Outcome, blocks};
use crate::ir::{Block, Function, Module, Role, Use};

pub(super) fn fix(function: &mut Function, _: &Module) -> Outcome {
    if is_reducible(&Analyses::new(function, &[])) {
        return Outcome::default();
    }
    let (_, tidied) = blocks::remove_unreachable(function);
    Outcome { count: add_headers(function, &Analyses::new(function, &[])), tidied }
}

pub(super) fn is_reducible(analyses: &Analyses) -> bool {
    let Analyses { graph, dominators, .. } = analyses;
    graph.preorder.iter().all(|&to| {
        graph.predecessors.of(to).iter().all(|&from| !graph.descends_from(from, to) || dominators.dominates(to, from))
    })
}

/// Returns how many loops got a header. No edge may come from an unreachable block.
pub(super) fn add_headers(function: &mut Function, analyses: &Analyses) -> usize {
    if is_reducible(analyses) {
        return 0;
    }
    let siblings = Siblings::new(analyses);
    let mut leaders = SecondaryMap::<Block, Option<Block>>::new();
    let mut edge_sets = Vec::new();
    // In this order, what leads to a block and has no leader yet is also reached from it.
    for &leader in &analyses.reverse_postorder {
        let (mut members, mut work) = (Vec::new(), vec![leader]);
        while let Some(block) = work.pop() {
            if leaders[block].is_none() {
                leaders[block] = Some(leader);
                members.push(block);
                work.extend(
                    analyses.graph.predecessors.of(block).iter().filter_map(|&from| siblings.above(from, block)),
                );
            }
        }
        if members.len() > 1 {
            let is_diverted = |edge: Use, to: Block| {
                let from = function.block_of(function.user(edge));
                let is_inside = |sibling| {
                    sibling == to || leaders[sibling] == Some(leader) && !analyses.graph.descends_from(from, to)
                };
                !siblings.above(from, to).is_some_and(is_inside)
            };
            let edges_to =
                |&to: &Block| function.uses(function.label(to), Role::Real).filter(move |&edge| is_diverted(edge, to));
            edge_sets.push(members.iter().flat_map(edges_to).collect::<Vec<_>>());
        }
    }
    let mut hubs = Hubs::default();
    for edges in &edge_sets {
        edges.iter().for_each(|&edge| drop_loop_metadata(function, edge));
        hubs.add(function, edges, "loop.entry");
    }
    hubs.lower(function);
    hubs.tidy(function);
    edge_sets.len()
}

struct Siblings<'a> {
    analyses: &'a Analyses,
    /// Each block after its immediate dominator and its number in the dominator tree, sorted.
    sorted: Vec<(Option<Block>, u32, Block)>,
}

impl<'a> Siblings<'a> {
    fn new(analyses: &'a Analyses) -> Self {
        let key = |&block: &Block| (analyses.dominators.parent(block), analyses.dominators.subtree(block).start, block);
        let mut sorted: Vec<_> = analyses.graph.preorder.iter().map(key).collect();
        sorted.sort_unstable();
        Self { analyses, sorted }
    }

    /// For an edge, the sibling of `to` that dominates `from`, which may be either of them. `None` if `from` is their parent.
    fn above(&self, from: Block, to: Block) -> Option<Block> {
        let dominators = &self.analyses.dominators;
        let key = (dominators.parent(to), dominators.subtree(from).start);
        (key.0 != Some(from)).then(|| self.sorted[self.sorted.partition_point(|entry| (entry.0, entry.1) <= key) - 1].2)
    }
}
