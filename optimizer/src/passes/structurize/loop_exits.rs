//! Gives each loop one exit block. `structurizecfg` has no need of this: it joins a loop's exits at its latch.

use rustc_hash::FxHashMap;

use super::hub::Hubs;
use super::order::{Analyses, Stop};
use super::switches::{self, Values};
use super::{Outcome, blocks, irreducible};
use crate::analysis::{Dominators, Graph};
use crate::edit::{Variable, repair_ssa};
use crate::ir::{Block, Constant, Function, Inst, Module, Opcode, Role, Use};

pub(super) fn unify(function: &mut Function, _: &Module) -> Outcome {
    let (_, had_dead_blocks) = blocks::remove_unreachable(function);
    let was_irreducible = irreducible::add_headers(function, &Analyses::new(function, &[])) > 0;
    let had_switches = lower_switches_with_many_exits(function);
    let nest = Nest::of(function);
    let (mut hubs, mut count) = (Hubs::default(), 0);
    // From the outside in, so that an inner loop's hub finds the outer one's in place.
    for (_, edges) in &nest.exits {
        if edges.iter().any(|&edge| function.used(edge) != function.used(edges[0])) {
            hubs.add(function, edges, "loop.exit");
            count += 1;
        }
    }
    if count > 0 {
        hubs.lower(function);
        nest.repair_values(function);
        hubs.tidy(function);
    }
    Outcome { count, tidied: had_dead_blocks || was_irreducible || had_switches }
}

/// A block between such a switch and the hub would be one more exit.
fn lower_switches_with_many_exits(function: &mut Function) -> bool {
    let analyses = Analyses::new(function, &[]);
    let (loops, graph) = (analyses.loops(), &analyses.graph);
    let has_many_exits = |&&block: &&Block| {
        let leaves = |&to: &Block| loops.innermost(block).is_some_and(|home| !loops.contains(home, to));
        let mut exits = function.successors(block).filter(leaves);
        exits.next().is_some_and(|first| exits.any(|other| other != first))
    };
    let found: Vec<Inst> =
        graph.preorder.iter().filter(has_many_exits).map(|&block| function.terminator(block)).collect();
    switches::lower(function, &found, Values::Any);
    blocks::remove_unreachable(function);
    !found.is_empty()
}

#[derive(Default)]
struct Nest {
    /// Each loop's header and the edges that leave it, outer loops first.
    exits: Vec<(Block, Vec<Use>)>,
    parents: Vec<Option<usize>>,
    /// The blocks that are in a loop, each with the innermost.
    members: Vec<(Block, usize)>,
}

impl Nest {
    fn of(function: &Function) -> Self {
        let (analyses, mut nest, mut open) = (Analyses::new(function, &[]), Self::default(), Vec::new());
        for stop in analyses.stops() {
            let (Stop::Block(block) | Stop::Header(block)) = stop else {
                open.pop();
                continue;
            };
            if let (Stop::Header(_), Some(id)) = (stop, analyses.loops().innermost(block)) {
                nest.parents.push(open.last().map(|&(_, index)| index));
                open.push((id, nest.exits.len()));
                nest.exits.push((block, Vec::new()));
            }
            nest.members.extend(open.last().map(|&(_, index)| (block, index)));
            for edge in function.operand_uses(function.terminator(block)) {
                let Some(to) = function.as_block(function.used(edge)) else { continue };
                let left = open.iter().rev().take_while(|&&(id, _)| !analyses.loops().contains(id, to));
                left.for_each(|&(_, index)| nest.exits[index].1.push(edge));
            }
        }
        nest
    }

    /// A value no longer dominates a use beyond a hub. It is poison on the ways there that do not define it, which a
    /// stand-in definition at each header around it says, so that no phi carries it from one iteration to the next.
    fn repair_values(&self, function: &mut Function) {
        let dominators = Dominators::new(&Graph::of(function));
        let (mut variables, mut stand_ins) = (Vec::new(), FxHashMap::default());
        for &(block, innermost) in &self.members {
            for inst in function.insts(block).collect::<Vec<_>>() {
                let (value, ty) = (function.result(inst), function[inst].ty);
                let is_cut_off =
                    |operand| !dominators.dominates(block, super::dominance::reading_block(function, operand));
                if !function.uses(value, Role::Real).chain(function.uses(value, Role::Debug)).any(is_cut_off) {
                    continue;
                }
                let headers = std::iter::successors(Some(innermost), |&index| self.parents[index]);
                let stand_in = |header| {
                    *stand_ins.entry((header, ty)).or_insert_with(|| {
                        let poison = function.constant(ty, Constant::Poison);
                        blocks::compute(function, header, Opcode::Freeze, ty, &[poison])
                    })
                };
                let headers = headers.map(|index| self.exits[index].0).filter(|&header| header != block);
                variables
                    .push(Variable { value, definitions: [inst].into_iter().chain(headers.map(stand_in)).collect() });
            }
        }
        repair_ssa(function, variables);
        stand_ins.into_values().for_each(|stand_in| function.erase(stand_in));
    }
}
