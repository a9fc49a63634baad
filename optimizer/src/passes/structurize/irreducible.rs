//! Gives each loop one entry.
//!
//! Blocks with the same immediate dominator are *siblings*. Count an edge that leaves any block dominated by a sibling
//! as an edge of that sibling. A cycle with several entries is then a cycle among siblings.
//!
//! Each strongly connected set of siblings gets one hub, which takes the edges that enter the set and the back edges
//! inside it. No block loses a dominator that way, so SSA form needs no repair, and the work is linear however the
//! cycles nest.

use cranelift_entity::SecondaryMap;

use super::blocks;
use super::changes::Changes;
use super::control_flow_hub::{ControlFlowHubs, drop_loop_metadata};
use super::order;
use crate::analysis::ControlFlow;
use crate::ir::{Block, Function, Module, Role, Use};

pub(super) fn fix(function: &mut Function, _: &Module) -> Changes {
    if is_reducible(&ControlFlow::of(function)) {
        return Changes::default();
    }
    let (_, has_other_changes) = blocks::remove_unreachable(function);
    Changes { count: add_headers(function, &order::control_flow(function, &[])), has_other_changes }
}

pub(super) fn is_reducible(control_flow: &ControlFlow) -> bool {
    let ControlFlow { graph, dominators, .. } = control_flow;
    graph.preorder.iter().all(|&to| {
        graph.predecessors.of(to).iter().all(|&from| !graph.descends_from(from, to) || dominators.dominates(to, from))
    })
}

/// Returns how many loops got a header. No edge may come from an unreachable block.
pub(super) fn add_headers(function: &mut Function, control_flow: &ControlFlow) -> usize {
    if is_reducible(control_flow) {
        return 0;
    }
    let siblings = Siblings::new(control_flow);
    let mut leaders = SecondaryMap::<Block, Option<Block>>::new();
    let mut edge_sets = Vec::new();
    // This is Kosaraju's algorithm: in reverse postorder, a block that reaches `leader` and has no leader yet is in the
    // same strongly connected set.
    for leader in control_flow.graph.reverse_postorder() {
        let mut members = Vec::new();
        let mut work = vec![leader];
        while let Some(block) = work.pop() {
            if leaders[block].is_none() {
                leaders[block] = Some(leader);
                members.push(block);
                work.extend(
                    control_flow.graph.predecessors.of(block).iter().filter_map(|&from| siblings.above(from, block)),
                );
            }
        }
        if members.len() > 1 {
            let is_diverted = |edge: Use, to: Block| {
                let from = function.block_of(function.user(edge));
                let is_inside = |sibling| {
                    sibling == to || leaders[sibling] == Some(leader) && !control_flow.graph.descends_from(from, to)
                };
                !siblings.above(from, to).is_some_and(is_inside)
            };
            let edges_to =
                |&to: &Block| function.uses(function.label(to), Role::Real).filter(move |&edge| is_diverted(edge, to));
            edge_sets.push(members.iter().flat_map(edges_to).collect::<Vec<_>>());
        }
    }
    let mut hubs = ControlFlowHubs::default();
    for edges in &edge_sets {
        edges.iter().for_each(|&edge| drop_loop_metadata(function, edge));
        hubs.add(function, edges, "loop.entry");
    }
    hubs.lower(function);
    hubs.fold_phis(function);
    edge_sets.len()
}

struct Siblings<'a> {
    control_flow: &'a ControlFlow,
    /// Each block as (immediate dominator, number in the dominator tree, block), sorted.
    sorted: Vec<(Option<Block>, u32, Block)>,
}

impl<'a> Siblings<'a> {
    fn new(control_flow: &'a ControlFlow) -> Self {
        let key = |&block: &Block| {
            (control_flow.dominators.parent(block), control_flow.dominators.subtree(block).start, block)
        };
        let mut sorted: Vec<_> = control_flow.graph.preorder.iter().map(key).collect();
        sorted.sort_unstable();
        Self { control_flow, sorted }
    }

    /// For an edge from `from` to `to`, returns the sibling of `to` that dominates `from`. That may be `from` or `to`
    /// itself. Returns `None` if `from` is the immediate dominator of `to`.
    fn above(&self, from: Block, to: Block) -> Option<Block> {
        let dominators = &self.control_flow.dominators;
        let parent = dominators.parent(to);
        if parent == Some(from) {
            return None;
        }
        let key = (parent, dominators.subtree(from).start);
        let after = self.sorted.partition_point(|&(parent, number, _)| (parent, number) <= key);
        let (_, _, sibling) = self.sorted[after - 1];
        Some(sibling)
    }
}
