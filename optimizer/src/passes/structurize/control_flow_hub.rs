//! Redirects a set of edges into one new block, which then branches to the original destination of each edge.
//!
//! That block is a *control flow hub*, as in LLVM's `ControlFlowHub`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::blocks::{self, LOOP_METADATA, SELECTOR};
use super::phi_groups::PhiGroups;
use super::switches::{self, ConditionValues};
use crate::edit::fold_trivial_phis;
use crate::ir::{Block, Constant, Function, Inst, Opcode, Type, Use, Value};

/// The hubs of one function. They are finished together.
#[derive(Default)]
pub(super) struct ControlFlowHubs {
    switches: Vec<Inst>,
    phis: Vec<Inst>,
    groups: PhiGroups,
}

/// An edge from `via` into the hub, which replaces the original edge from `from` to `to`.
struct RedirectedEdge {
    via: Block,
    from: Block,
    to: Block,
}

impl ControlFlowHubs {
    /// Adds a hub for `edges`, which are operands of terminators and have two or more destinations. If `edges` holds an
    /// edge, it must also hold every other edge between the same two blocks.
    pub fn add(&mut self, function: &mut Function, edges: &[Use], name: &str) {
        let ends = |&edge: &Use| {
            let to = function.as_block(function.used(edge)).expect("an edge names a block");
            (function.block_of(function.user(edge)), to, edge)
        };
        let mut edges: Vec<_> = edges.iter().map(ends).collect();
        edges.sort_unstable();
        let mut targets: Vec<Block> = edges.iter().map(|&(_, to, _)| to).collect();
        targets.sort_unstable();
        targets.dedup();
        let hub = blocks::add(function, edges[0].0, edges[0].0);
        blocks::name(function, hub, name, "hub");
        let redirected_edges = redirect(function, &edges, hub);
        self.carry_values(function, &redirected_edges, &targets, hub);
        self.dispatch(function, &redirected_edges, &targets, hub);
    }

    fn carry_values(
        &mut self,
        function: &mut Function,
        redirected_edges: &[RedirectedEdge],
        targets: &[Block],
        hub: Block,
    ) {
        targets.iter().for_each(|&to| self.groups.assign(function, to));
        let mut edge_indices: FxHashMap<(Block, Block), Vec<usize>> = FxHashMap::default();
        for (index, redirected) in redirected_edges.iter().enumerate() {
            edge_indices.entry((redirected.from, redirected.to)).or_default().push(index);
        }
        let mut carriers: BTreeMap<u32, (Inst, Vec<Value>)> = BTreeMap::new();
        for phi in targets.iter().flat_map(|&to| function.phis(to)).collect::<Vec<_>>() {
            let ty = function[phi].ty;
            let to = function.block_of(phi);
            let (carrier, entries) = carriers.entry(self.groups[phi]).or_insert_with(|| {
                let poison = function.constant(ty, Constant::Poison);
                let entries =
                    redirected_edges.iter().flat_map(|redirected| [poison, function.label(redirected.via)]).collect();
                (blocks::add_phi(function, hub, ty, &[]), entries)
            });
            let mut kept = vec![function.result(*carrier), function.label(hub)];
            for (value, from) in function.incoming(phi) {
                match edge_indices.get_mut(&(from, to)) {
                    Some(indices) => indices.iter().for_each(|index| entries[2 * index] = value),
                    None => kept.extend([value, function.label(from)]),
                }
            }
            function.set_operands(phi, &kept);
            self.phis.push(phi);
        }
        for (carrier, entries) in carriers.into_values() {
            function.set_operands(carrier, &entries);
            self.phis.push(carrier);
        }
    }

    fn dispatch(
        &mut self,
        function: &mut Function,
        redirected_edges: &[RedirectedEdge],
        targets: &[Block],
        hub: Block,
    ) {
        let ty = if targets.len() == 2 { Type::BOOL } else { SELECTOR };
        let number = |function: &mut Function, to| match targets.partition_point(|&other| other < to) {
            index if ty == Type::BOOL => blocks::boolean(function, index == 0),
            index => function.constant(ty, Constant::Int(index as i64)),
        };
        let entries: Vec<Value> = redirected_edges
            .iter()
            .flat_map(|redirected| [number(function, redirected.to), function.label(redirected.via)])
            .collect();
        let selector = blocks::add_phi(function, hub, ty, &entries);
        let mut operands = vec![function.result(selector)];
        if ty == Type::BOOL {
            operands.extend(targets.iter().map(|&to| function.label(to)));
            return blocks::end_with(function, hub, Opcode::Br, &operands);
        }
        let (cases, default) = targets.split_at(targets.len() - 1);
        operands.push(function.label(default[0]));
        operands.extend(cases.iter().flat_map(|&to| [number(function, to), function.label(to)]));
        blocks::end_with(function, hub, Opcode::Switch, &operands);
        self.switches.push(function.terminator(hub));
    }

    /// Turns the hubs' switches into branches. Call it before [`Self::fold_phis`].
    pub fn lower(&self, function: &mut Function) {
        switches::lower(function, &self.switches, ConditionValues::Numbered);
    }

    /// Folds the phis that have only one value. The function must be valid.
    pub fn fold_phis(self, function: &mut Function) {
        fold_trivial_phis(function, self.phis);
    }
}

/// Points `edges` at the hub. A phi cannot tell two edges from one block apart, so if a block has several destinations,
/// all but the first go through a new block.
fn redirect(function: &mut Function, edges: &[(Block, Block, Use)], hub: Block) -> Vec<RedirectedEdge> {
    let mut redirected_edges: Vec<RedirectedEdge> = Vec::new();
    for parallel in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (from, to, _) = parallel[0];
        let is_first = redirected_edges.last().is_none_or(|redirected| redirected.from != from);
        let next = if is_first { hub } else { blocks::add(function, from, from) };
        parallel.iter().for_each(|&(_, _, edge)| function.set_use(edge, function.label(next)));
        if is_first {
            redirected_edges.extend(parallel.iter().map(|_| RedirectedEdge { via: from, from, to }));
        } else {
            blocks::jump(function, next, hub);
            redirected_edges.push(RedirectedEdge { via: next, from, to });
        }
    }
    redirected_edges
}

/// Removes `!llvm.loop` from the branch of `edge`. The edge is about to close a different loop, for which the metadata
/// may not hold.
pub(super) fn drop_loop_metadata(function: &mut Function, edge: Use) {
    let branch = function.user(edge);
    function[branch].attachments = blocks::attachments(function, branch, |kind| kind != LOOP_METADATA);
}
