//! Leads a set of edges into one new block, the *hub*, which sends each on to where it was going.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::blocks::{self, LOOP_METADATA, SELECTOR};
use super::slots::Slots;
use super::switches::{self, Values};
use crate::edit::fold_trivial_phis;
use crate::ir::{Block, Constant, Function, Inst, Opcode, Type, Use, Value};

/// The hubs of one function, which are finished together.
#[derive(Default)]
pub(super) struct Hubs {
    switches: Vec<Inst>,
    phis: Vec<Inst>,
    slots: Slots,
}

/// An edge into the hub, and the one that it stands for.
struct Way {
    via: Block,
    from: Block,
    to: Block,
}

impl Hubs {
    /// `edges` are operands of terminators, with two or more destinations. Parallel edges must all be among them.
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
        let ways = redirect(function, &edges, hub);
        self.carry_values(function, &ways, &targets, hub);
        self.dispatch(function, &ways, &targets, hub);
    }

    fn carry_values(&mut self, function: &mut Function, ways: &[Way], targets: &[Block], hub: Block) {
        targets.iter().for_each(|&to| self.slots.assign(function, to));
        let mut ways_of: FxHashMap<(Block, Block), Vec<usize>> = FxHashMap::default();
        for (index, way) in ways.iter().enumerate() {
            ways_of.entry((way.from, way.to)).or_default().push(index);
        }
        let mut carriers: BTreeMap<u32, (Inst, Vec<Value>)> = BTreeMap::new();
        for phi in targets.iter().flat_map(|&to| function.phis(to)).collect::<Vec<_>>() {
            let (ty, to) = (function[phi].ty, function.block_of(phi));
            let (carrier, entries) = carriers.entry(self.slots[phi]).or_insert_with(|| {
                let poison = function.constant(ty, Constant::Poison);
                let entries = ways.iter().flat_map(|way| [poison, function.label(way.via)]).collect();
                (blocks::add_phi(function, hub, ty, &[]), entries)
            });
            let mut kept = vec![function.result(*carrier), function.label(hub)];
            for (value, from) in function.incoming(phi) {
                match ways_of.get_mut(&(from, to)) {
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

    fn dispatch(&mut self, function: &mut Function, ways: &[Way], targets: &[Block], hub: Block) {
        let ty = if targets.len() == 2 { Type::BOOL } else { SELECTOR };
        let number = |function: &mut Function, to| match targets.partition_point(|&other| other < to) {
            index if ty == Type::BOOL => blocks::boolean(function, index == 0),
            index => function.constant(ty, Constant::Int(index as i64)),
        };
        let entries: Vec<Value> =
            ways.iter().flat_map(|way| [number(function, way.to), function.label(way.via)]).collect();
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

    /// Turns the hubs' switches into branches. Call it before [`Self::tidy`].
    pub fn lower(&self, function: &mut Function) {
        switches::lower(function, &self.switches, Values::Numbered);
    }

    /// Folds the phis that merge nothing. The function must be valid.
    pub fn tidy(self, function: &mut Function) {
        fold_trivial_phis(function, self.phis);
    }
}

/// A phi cannot tell two edges from one block apart, so all destinations of a block but its first get a block between.
fn redirect(function: &mut Function, edges: &[(Block, Block, Use)], hub: Block) -> Vec<Way> {
    let mut ways: Vec<Way> = Vec::new();
    for parallel in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (from, to, _) = parallel[0];
        let is_first = ways.last().is_none_or(|way| way.from != from);
        let next = if is_first { hub } else { blocks::add(function, from, from) };
        parallel.iter().for_each(|&(_, _, edge)| function.set_use(edge, function.label(next)));
        if is_first {
            ways.extend(parallel.iter().map(|_| Way { via: from, from, to }));
        } else {
            blocks::jump(function, next, hub);
            ways.push(Way { via: next, from, to });
        }
    }
    ways
}

/// Takes `!llvm.loop` off the branch of an edge that will close a loop of which its promises were never made.
pub(super) fn drop_loop_metadata(function: &mut Function, edge: Use) {
    let branch = function.user(edge);
    function[branch].attachments = blocks::attachments(function, branch, |kind| kind != LOOP_METADATA);
}
