//! `structurizecfg`, and the four passes that run its first steps on their own.
//!
//! A function is *structured* if its graph collapses to one block under three rules: a sequence, an if-then, and a loop
//! whose only latch is its only exit. Its blocks then have a *linear order* in which each block leads to the next.
//! Every other edge is either a *skip edge*, which goes forward, or the back edge of a loop.
//!
//! - [`switches`], [`exits`] and [`irreducible`] leave only two-way branches, one exit and reducible loops.
//! - [`order`] puts the blocks in the linear order.
//! - [`flow_blocks`] inserts `Flow` blocks, so that every edge follows that order.
//! - [`ssa`] adds the phis that values need to reach their uses.
//!
//! No block is cloned, and no block enters or leaves a loop, so convergent operations stay where they are.

mod blocks;
mod changes;
mod coalescing;
mod control_flow_hub;
mod exits;
mod flow_blocks;
mod flow_conditions;
mod if_else;
mod irreducible;
mod legality;
mod linear_order;
mod loop_exits;
mod open_edge;
mod order;
mod phi_groups;
mod ssa;
mod switches;

use clap::{ArgAction, Args, FromArgMatches, ValueEnum};
use cranelift_entity::EntityRef;

use self::changes::Changes;
use self::if_else::IfElse;
use super::{Changed, Context, Pass, PassInfo, PassKind};
use crate::analysis::{AnalysisCache, ControlFlow};
use crate::diagnostic::Result;
use crate::ir::{Function, Inst, Module, Opcode};
use crate::report::RemarkKind;

pub(super) const PASS: PassInfo = PassInfo {
    name: "structurizecfg",
    summary: "Make control flow nest, as a GPU needs it",
    counters: &[
        ("structurizecfg.NumFlowBlocks", "Flow blocks added"),
        ("structurizecfg.NumPhis", "Phis added"),
        ("structurizecfg.NumHoisted", "Instructions hoisted out of an else side"),
        ("structurizecfg.NumCopies", "Phi operands that cannot share their phi's register"),
    ],
    add_flags: StructurizeOptions::augment_args,
    kind: PassKind::Transform(|matches| Ok(Box::new(StructurizeOptions::from_arg_matches(matches)?))),
};

const NUM_FLOW_BLOCKS: usize = 0;
const NUM_PHIS: usize = 1;
const NUM_HOISTED: usize = 2;
const NUM_COPIES: usize = 3;

pub(super) const LOWER_SWITCH: PassInfo = PassInfo {
    name: "lower-switch",
    summary: "Turn each switch into a tree of branches",
    counters: &[("lower-switch.NumLowered", "Switches lowered")],
    kind: PassKind::Transform(|_| Ok(Box::new(UtilityPass { unsupported: |_, _, _| None, run: switches::lower_all }))),
    ..UTILITY_PASS
};

pub(super) const MERGE_RETURN: PassInfo = PassInfo {
    name: "mergereturn",
    summary: "Leave one ret and one unreachable",
    counters: &[("mergereturn.NumMerged", "Exits that became branches")],
    kind: PassKind::Transform(|_| {
        Ok(Box::new(UtilityPass { unsupported: |_, _, _| None, run: exits::merge_each_kind }))
    }),
    ..UTILITY_PASS
};

pub(super) const FIX_IRREDUCIBLE: PassInfo = PassInfo {
    name: "fix-irreducible",
    summary: "Give each loop one entry",
    counters: &[("fix-irreducible.NumLoops", "Loops given one entry")],
    kind: PassKind::Transform(|_| {
        Ok(Box::new(UtilityPass { unsupported: legality::check_edge_redirection, run: irreducible::fix }))
    }),
    ..UTILITY_PASS
};

pub(super) const UNIFY_LOOP_EXITS: PassInfo = PassInfo {
    name: "unify-loop-exits",
    summary: "Give each loop one exit block",
    counters: &[("unify-loop-exits.NumLoops", "Loops given one exit block")],
    kind: PassKind::Transform(|_| {
        Ok(Box::new(UtilityPass { unsupported: legality::check_edge_redirection, run: loop_exits::unify }))
    }),
    ..UTILITY_PASS
};

const UTILITY_PASS: PassInfo = PassInfo { add_flags: |command| command, ..PASS };

/// A pass that has one counter and no flags.
struct UtilityPass {
    unsupported: fn(&Function, &Module, &ControlFlow) -> Option<legality::Unsupported>,
    run: fn(&mut Function, &Module) -> Changes,
}

impl Pass for UtilityPass {
    fn run(&self, function: &mut Function, analyses: &mut AnalysisCache, context: &mut Context) -> Result<Changed> {
        if let Some(unsupported) = (self.unsupported)(function, context.module, analyses.control_flow(function)) {
            unsupported.report(function, context);
            return Ok(Changed::Nothing);
        }
        let Changes { count, has_other_changes } = (self.run)(function, context.module);
        context.counters[0] += count as u64;
        Ok(if count > 0 || has_other_changes { Changed::ControlFlow } else { Changed::Nothing })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum SideOrder {
    /// The side taken on true
    Source,
    /// The side that passes more values on unchanged
    Heuristic,
}

#[derive(Args)]
#[group(id = "structurizecfg")]
#[command(next_help_heading = "structurizecfg")]
struct StructurizeOptions {
    /// Let a Flow phi carry the else side's value, if that is free to compute ahead
    #[arg(long = "structurizecfg-hoist", value_name = "BOOL", default_value = "true", action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    hoist: bool,
    /// Which side of an if-else runs first
    #[arg(long = "structurizecfg-order", value_name = "ORDER", default_value = "source", ignore_case = true)]
    side_order: SideOrder,
}

impl Pass for StructurizeOptions {
    fn run(&self, function: &mut Function, analyses: &mut AnalysisCache, context: &mut Context) -> Result<Changed> {
        if function.blocks().nth(1).is_none() {
            return Ok(Changed::Nothing);
        }
        let control_flow = analyses.control_flow(function);
        if let Some(unsupported) = legality::check_structurizing(function, context.module, control_flow) {
            unsupported.report(function, context);
            return Ok(Changed::Nothing);
        }
        let first_new = function.inst_count();
        let flow_blocks = self.structurize(function, context.counters);
        let added = (first_new..function.inst_count()).map(Inst::new).filter(|&inst| function.is_placed(inst));
        context.counters[NUM_PHIS] += added.filter(|&inst| function[inst].opcode == Opcode::Phi).count() as u64;
        context.counters[NUM_FLOW_BLOCKS] += flow_blocks;
        if flow_blocks > 0 {
            let first_branch = function.terminator(function.entry());
            context.remark(RemarkKind::Passed, "Structurized", function, first_branch, || {
                format!("structurized with {flow_blocks} Flow block{}", if flow_blocks == 1 { "" } else { "s" })
            });
        }
        Ok(Changed::ControlFlow)
    }
}

impl StructurizeOptions {
    /// Returns the number of `Flow` blocks.
    fn structurize(&self, function: &mut Function, counters: &mut [u64]) -> u64 {
        let branches = switches::switches_and_redundant_branches(function);
        switches::lower(function, &branches, switches::ConditionValues::Any);
        let (graph, _) = blocks::remove_unreachable(function);
        let exit = exits::merge_all(function, &graph);
        let mut control_flow = order::control_flow(function, &[]);
        let was_irreducible = irreducible::add_headers(function, &control_flow) > 0;

        let mut if_elses = IfElse::find_all(function);
        let mut swapped = Vec::new();
        if self.side_order == SideOrder::Heuristic {
            swapped.extend(if_elses.iter_mut().filter_map(|if_else| if_else.choose_order(function)));
        }
        if was_irreducible || !swapped.is_empty() {
            control_flow = order::control_flow(function, &swapped);
        }
        let mut ties = Vec::new();
        if self.hoist {
            for if_else in &if_elses {
                counters[NUM_HOISTED] += if_else.hoist(function, &mut ties);
            }
        }

        ssa::insert_lcssa_phis(function, &control_flow);
        let (order, flow_blocks) =
            flow_blocks::insert_flow_blocks(function, &order::nodes_with_exit_last(&control_flow, exit), &ties);
        ssa::rebuild_ssa(function, &order);
        counters[NUM_COPIES] += coalescing::count(function, &order);
        flow_blocks
    }
}
