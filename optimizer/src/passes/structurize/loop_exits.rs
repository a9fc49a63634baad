//! Gives each loop one exit block. `structurizecfg` does not need this pass, because it joins a loop's exits at the
//! latch.

use rustc_hash::FxHashMap;

use super::changes::Changes;
use super::control_flow_hub::ControlFlowHubs;
use super::order::{self, OrderNode};
use super::switches::{self, ConditionValues};
use super::{blocks, irreducible};
use crate::analysis::ControlFlow;
use crate::edit::{Variable, repair_ssa};
use crate::ir::{Block, Constant, Function, Inst, Module, Opcode, Role, Use};

pub(super) fn unify(function: &mut Function, _: &Module) -> Changes {
    let (_, had_dead_blocks) = blocks::remove_unreachable(function);
    let was_irreducible = irreducible::add_headers(function, &order::control_flow(function, &[])) > 0;
    let had_switches = lower_switches_with_many_exits(function);
    let nest = LoopNest::of(function);
    let mut hubs = ControlFlowHubs::default();
    let mut count = 0;
    // Outer loops come first, so that the hub of an outer loop exists when an inner loop gets its own.
    for (_, edges) in &nest.exits {
        if edges.iter().any(|&edge| function.used(edge) != function.used(edges[0])) {
            hubs.add(function, edges, "loop.exit");
            count += 1;
        }
    }
    if count > 0 {
        hubs.lower(function);
        nest.repair_values(function);
        hubs.fold_phis(function);
    }
    Changes { count, has_other_changes: had_dead_blocks || was_irreducible || had_switches }
}

/// Lowers the switches that leave a loop for several different blocks. Otherwise the new block between such a switch
/// and the hub would be one more exit.
fn lower_switches_with_many_exits(function: &mut Function) -> bool {
    let control_flow = order::control_flow(function, &[]);
    let loops = control_flow.loops();
    let graph = &control_flow.graph;
    let has_many_exits = |&&block: &&Block| {
        let leaves = |&to: &Block| loops.innermost(block).is_some_and(|inner_loop| !loops.contains(inner_loop, to));
        let mut exits = function.successors(block).filter(leaves);
        exits.next().is_some_and(|first| exits.any(|other| other != first))
    };
    let found: Vec<Inst> =
        graph.preorder.iter().filter(has_many_exits).map(|&block| function.terminator(block)).collect();
    switches::lower(function, &found, ConditionValues::Any);
    blocks::remove_unreachable(function);
    !found.is_empty()
}

#[derive(Default)]
struct LoopNest {
    /// Each loop's header and the edges that leave it, outer loops first.
    exits: Vec<(Block, Vec<Use>)>,
    parents: Vec<Option<usize>>,
    /// Each block that is in a loop, with the index of its innermost loop.
    members: Vec<(Block, usize)>,
}

impl LoopNest {
    fn of(function: &Function) -> Self {
        let control_flow = order::control_flow(function, &[]);
        let mut nest = Self::default();
        let mut open = Vec::new();
        for node in order::nodes(&control_flow) {
            let (OrderNode::Block(block) | OrderNode::Header(block)) = node else {
                open.pop();
                continue;
            };
            if let (OrderNode::Header(_), Some(id)) = (node, control_flow.loops().innermost(block)) {
                nest.parents.push(open.last().map(|&(_, index)| index));
                open.push((id, nest.exits.len()));
                nest.exits.push((block, Vec::new()));
            }
            nest.members.extend(open.last().map(|&(_, index)| (block, index)));
            for edge in function.operand_uses(function.terminator(block)) {
                let Some(to) = function.as_block(function.used(edge)) else { continue };
                let left = open.iter().rev().take_while(|&&(id, _)| !control_flow.loops().contains(id, to));
                left.for_each(|&(_, index)| nest.exits[index].1.push(edge));
            }
        }
        nest
    }

    /// Repairs SSA form for the values that no longer dominate a use behind a hub.
    ///
    /// Such a value is poison on the paths to the hub that do not define it. A temporary poison definition in each
    /// enclosing loop header expresses that, so that no phi carries the value from one iteration to the next.
    fn repair_values(&self, function: &mut Function) {
        let control_flow = ControlFlow::of(function);
        let dominators = &control_flow.dominators;
        let mut variables = Vec::new();
        let mut placeholders = FxHashMap::default();
        for &(block, innermost) in &self.members {
            for inst in function.insts(block).collect::<Vec<_>>() {
                let value = function.result(inst);
                let ty = function[inst].ty;
                let is_cut_off = |operand| !dominators.dominates(block, super::ssa::reading_block(function, operand));
                if !function.uses(value, Role::Real).chain(function.uses(value, Role::Debug)).any(is_cut_off) {
                    continue;
                }
                let headers = std::iter::successors(Some(innermost), |&index| self.parents[index]);
                let placeholder = |header| {
                    *placeholders.entry((header, ty)).or_insert_with(|| {
                        let poison = function.constant(ty, Constant::Poison);
                        blocks::compute(function, header, Opcode::Freeze, ty, &[poison])
                    })
                };
                let headers = headers.map(|index| self.exits[index].0).filter(|&header| header != block);
                variables.push(Variable {
                    value,
                    definitions: [inst].into_iter().chain(headers.map(placeholder)).collect(),
                });
            }
        }
        repair_ssa(function, &control_flow, variables);
        placeholders.into_values().for_each(|placeholder| function.erase(placeholder));
    }
}
