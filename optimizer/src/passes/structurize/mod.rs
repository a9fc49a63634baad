//! `structurizecfg`, and its first steps as passes of their own.
//!
//! A function is *structured* if its graph collapses to one block under three rules: a sequence, an if-then, and a loop
//! whose one latch is its one exit. Its blocks then stand in one line, each leading to the next, and every other edge
//! either *skips* ahead or closes a loop.
//!
//! Once [`switches`], [`exits`] and [`irreducible`] have made the graph plain, [`order`] lines the blocks up, [`weave`]
//! routes every edge along that line through `Flow` blocks, and [`dominance`] adds the phis that values need to follow.
//! No block is cloned and none enters or leaves a loop, so convergent operations stay where they are.

mod blocks;
mod copies;
mod dominance;
mod exits;
mod hub;
mod if_else;
mod irreducible;
mod line;
mod loop_exits;
mod obstacles;
mod order;
mod pending;
mod selectors;
mod slots;
mod switches;
mod weave;

use clap::{ArgAction, Args, FromArgMatches, ValueEnum};
use cranelift_entity::EntityRef;

use self::if_else::IfElse;
use self::order::Analyses;
use super::{Context, Pass, PassInfo};
use crate::diagnostic::Result;
use crate::ir::{Function, Inst, Module, Opcode};
use crate::report::RemarkKind;

pub(super) const PASS: PassInfo = PassInfo {
    name: "structurizecfg",
    summary: "Make control flow nest, as a GPU needs it",
    transforms: true,
    counters: &[
        ("structurizecfg.NumFlowBlocks", "Flow blocks added"),
        ("structurizecfg.NumPhis", "Phis added"),
        ("structurizecfg.NumHoisted", "Instructions hoisted out of an else side"),
        ("structurizecfg.NumCopies", "Phi operands that cannot share their phi's register"),
    ],
    add_flags: Options::augment_args,
    build: |matches| Ok(Box::new(Options::from_arg_matches(matches)?)),
};

const NUM_FLOW_BLOCKS: usize = 0;
const NUM_PHIS: usize = 1;
const NUM_HOISTED: usize = 2;
const NUM_COPIES: usize = 3;

pub(super) const LOWER_SWITCH: PassInfo = PassInfo {
    name: "lower-switch",
    summary: "Turn each switch into a tree of branches",
    counters: &[("lower-switch.NumLowered", "Switches lowered")],
    build: |_| Ok(Box::new(Step { obstacle: |_, _| None, run: switches::lower_all })),
    ..STEP
};

pub(super) const MERGE_RETURN: PassInfo = PassInfo {
    name: "mergereturn",
    summary: "Leave one ret and one unreachable",
    counters: &[("mergereturn.NumMerged", "Exits that became branches")],
    build: |_| Ok(Box::new(Step { obstacle: |_, _| None, run: exits::merge_each_kind })),
    ..STEP
};

pub(super) const FIX_IRREDUCIBLE: PassInfo = PassInfo {
    name: "fix-irreducible",
    summary: "Give each loop one entry",
    counters: &[("fix-irreducible.NumLoops", "Loops given one entry")],
    build: |_| Ok(Box::new(Step { obstacle: obstacles::to_rerouting, run: irreducible::fix })),
    ..STEP
};

pub(super) const UNIFY_LOOP_EXITS: PassInfo = PassInfo {
    name: "unify-loop-exits",
    summary: "Give each loop one exit block",
    counters: &[("unify-loop-exits.NumLoops", "Loops given one exit block")],
    build: |_| Ok(Box::new(Step { obstacle: obstacles::to_rerouting, run: loop_exits::unify })),
    ..STEP
};

const STEP: PassInfo = PassInfo { add_flags: |command| command, ..PASS };

/// What a step did.
#[derive(Clone, Copy, Default)]
struct Outcome {
    count: usize,
    /// Whether it changed something that it does not count.
    tidied: bool,
}

struct Step {
    obstacle: fn(&Function, &Module) -> Option<obstacles::Obstacle>,
    run: fn(&mut Function, &Module) -> Outcome,
}

impl Pass for Step {
    fn run(&self, function: &mut Function, context: &mut Context) -> Result<bool> {
        if let Some(obstacle) = (self.obstacle)(function, context.module) {
            obstacle.report(function, context);
            return Ok(false);
        }
        let Outcome { count, tidied } = (self.run)(function, context.module);
        context.counters[0] += count as u64;
        Ok(count > 0 || tidied)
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
struct Options {
    /// Let a Flow phi carry the else side's value, if that is free to compute ahead
    #[arg(long = "structurizecfg-hoist", value_name = "BOOL", default_value = "true", action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    hoist: bool,
    /// Which side of an if-else runs first
    #[arg(long = "structurizecfg-order", value_name = "ORDER", default_value = "source", ignore_case = true)]
    side_order: SideOrder,
}

impl Pass for Options {
    fn run(&self, function: &mut Function, context: &mut Context) -> Result<bool> {
        if function.blocks().nth(1).is_none() {
            return Ok(false);
        }
        if let Some(obstacle) = obstacles::to_structuring(function, context.module) {
            obstacle.report(function, context);
            return Ok(false);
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
        Ok(true)
    }
}

impl Options {
    /// Returns the number of `Flow` blocks.
    fn structurize(&self, function: &mut Function, counters: &mut [u64]) -> u64 {
        let branches = switches::with_a_choice_to_lower(function);
        switches::lower(function, &branches, switches::Values::Any);
        let (graph, _) = blocks::remove_unreachable(function);
        let exit = exits::merge_all(function, &graph);
        let mut analyses = Analyses::new(function, &[]);
        let was_irreducible = irreducible::add_headers(function, &analyses) > 0;

        let mut if_elses = IfElse::find_all(function);
        let mut swapped = Vec::new();
        if self.side_order == SideOrder::Heuristic {
            swapped.extend(if_elses.iter_mut().filter_map(|if_else| if_else.choose_order(function)));
        }
        if was_irreducible || !swapped.is_empty() {
            analyses = Analyses::new(function, &swapped);
        }
        let mut ties = Vec::new();
        for if_else in if_elses.iter().filter(|_| self.hoist) {
            counters[NUM_HOISTED] += if_else.hoist(function, &mut ties);
        }

        dominance::pass_through_exits(function, &analyses);
        let (line, flow_blocks) = weave::weave(function, &analyses.line_up(exit), &ties);
        dominance::restore(function, &line);
        counters[NUM_COPIES] += copies::count(function, &line);
        flow_blocks
    }
}
