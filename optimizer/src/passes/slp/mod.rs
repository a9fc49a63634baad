//! `slp-vectorizer`: combines similar, independent scalar operations into vector operations.
//!
//! - A *bundle* is a list of scalars, one for each *lane*, that is needed as a vector.
//! - A *seed* is where a tree starts: consecutive stores, a chain of inserts, a reduction, or a group of values
//!   whose users stay scalar.
//! - A *tree* has a *node* for each bundle. A node is a load, a phi, an operation on other nodes, or a *gather* from
//!   scalars and other vectors. The scalars that a node replaces are its *members*.
//! - A *plan* holds the new instructions for a tree, what becomes of each scalar, and a schedule.
//! - An *interchange* gives a lane an equivalent opcode, such as `shl` for `mul`, so that it matches other lanes.
//!
//! [`seeds`] finds the seeds, [`build_tree`] builds the trees, and [`plan`] computes their cost and schedules them.
//! Only [`emit`] changes the function.

mod build_tree;
mod builder;
mod butterfly;
mod call_crossings;
mod cost_model;
mod emit;
mod external_uses;
mod function_state;
mod gather;
mod lane;
mod load_index;
mod loads;
mod look_ahead;
mod loop_penalty;
mod lowering;
mod merged_accesses;
mod metadata;
mod narrowing;
mod opcodes;
mod plan;
mod reduction;
mod schedule;
mod seeds;
mod shuffle_sources;
mod signature;
mod spill;
mod stores;
mod tree;
mod value_groups;
mod value_ranges;
mod vectorizer;

use std::sync::{Arc, Mutex, PoisonError};

use clap::{ArgAction, Args, FromArgMatches};
use rustc_hash::FxHashMap;

use self::builder::{MAX_NODES, TreeOptions};
use self::call_crossings::{CallCrossings, SpillCostMode};
use self::function_state::FunctionState;
use self::seeds::Candidates;
use self::vectorizer::{Decision, VectorizationResult, Vectorizer};
use super::{Changed, Context, Pass, PassInfo, PassKind};
use crate::analysis::AnalysisCache;
use crate::diagnostic::Result;
use crate::ir::{Attributes, Function, LayoutRules, Module, Processor};
use crate::report::RemarkKind;
use crate::target::{Overrides, Target};
use crate::text::{ReaderMemory, read_function};

pub(super) const PASS: PassInfo = PassInfo {
    name: "slp-vectorizer",
    summary: "Pack like scalar operations into vector ones",
    counters: &[
        ("SLP.NumVectorInstructions", "Vector instructions made"),
        ("SLP.NumTrees", "Trees vectorized"),
        ("SLP.NumInterchanged", "Lanes given another opcode"),
        ("SLP.NumSpillBlocksVisited", "Blocks visited in the search for calls"),
    ],
    add_flags: SlpOptions::augment_args,
    kind: PassKind::Transform(|matches| {
        let [triple, cpu, features] = ["mtriple", "mcpu", "mattr"].map(|flag| matches.get_one::<String>(flag).cloned());
        Ok(Box::new(Slp {
            options: SlpOptions::from_arg_matches(matches)?,
            overrides: Overrides { triple, cpu, features },
            targets: Mutex::default(),
        }))
    }),
};

const NUM_VECTOR_INSTRUCTIONS: usize = 0;
const NUM_TREES: usize = 1;
const NUM_INTERCHANGED: usize = 2;
const NUM_SPILL_BLOCKS_VISITED: usize = 3;

#[derive(Args)]
#[command(next_help_heading = "slp-vectorizer")]
struct SlpOptions {
    /// Take a tree only if it saves more than N; below 0, trees that cost more are taken too
    #[arg(long = "slp-threshold", value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    threshold: i32,
    /// Let lanes share an opcode: udiv and lshr, mul and shl, add and sub
    #[arg(long = "slp-interchange", value_name = "BOOL", default_value = "true", action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    interchange: bool,
    /// Let a lane that lacks an operation take its identity, as in x + 0
    #[arg(long = "slp-copyable-elements", value_name = "BOOL", default_value = "true", action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    copyable_elements: bool,
    /// When to charge for a vector that is live across a call
    #[arg(long = "slp-spill-cost", value_name = "MODE", default_value = "paths")]
    spill_cost: SpillCostMode,
}

/// A lower threshold is raised to this one, so that an operation that the target lacks is never accepted.
const MIN_THRESHOLD: i32 = -cost_model::INVALID_COST / 16;

struct Slp {
    options: SlpOptions,
    overrides: Overrides,
    /// Most functions of a module name the same processor, and reading its features takes longer than a small function.
    targets: Mutex<FxHashMap<Processor, TargetChoice>>,
}

/// A target and the module's data layout, or the reason why a function is skipped.
type TargetChoice = std::result::Result<(&'static Target, Arc<LayoutRules>), &'static str>;

impl Pass for Slp {
    fn run<'s>(
        &self,
        function: &mut Function<'s>,
        analyses: &mut AnalysisCache,
        context: &mut Context<'_, 's>,
    ) -> Result<Changed> {
        let Context { module, unchanged_from, .. } = *context;
        let control_flow = analyses.control_flow(function);
        let candidates = Candidates::of(function, module, control_flow);
        if candidates.is_empty() {
            return Ok(Changed::Nothing);
        }
        let (target, layout_rules) = match self.choose_target(function, module) {
            Ok(chosen) => chosen,
            Err(reason) => {
                let first = function.insts(function.entry()).next().expect("a block has a terminator");
                context.remark(RemarkKind::Missed, "FunctionSkipped", function, first, || {
                    format!("not vectorized: {reason}")
                });
                return Ok(Changed::Nothing);
            }
        };
        let limit = -self.options.threshold.max(MIN_THRESHOLD);
        let mut vectorize = |function: &mut _, interchange| {
            let state = FunctionState::new(
                control_flow,
                module,
                target,
                &layout_rules,
                CallCrossings::new(self.options.spill_cost, &candidates.calls),
            );
            let tree_options = TreeOptions {
                interchange,
                copyable_elements: self.options.copyable_elements,
                slack: limit.max(0),
                max_nodes: MAX_NODES,
            };
            let mut vectorizer = Vectorizer {
                function,
                state,
                tree_options,
                limit,
                result: VectorizationResult::default(),
                saves_original: interchange && unchanged_from.is_none(),
                original: None,
                new_inserts: Vec::new(),
            };
            vectorizer.run(&candidates);
            context.counters[NUM_SPILL_BLOCKS_VISITED] += vectorizer.state.call_crossings.visited_blocks;
            (vectorizer.result, vectorizer.original)
        };
        let (mut result, original) = vectorize(function, self.options.interchange);
        // A tree that gains from an interchange can spoil a later tree. So the whole function is also vectorized
        // without interchanges, and the cheaper result is kept.
        if result.relied_on_interchange && result.trees > 0 {
            // This is so rare that reading the function again is cheaper than always keeping a copy.
            let mut other = match unchanged_from {
                Some(definition) => read_function(module, definition, &mut ReaderMemory::default())?,
                None => original.expect("the first tree has saved the function"),
            };
            let (without, _) = vectorize(&mut other, false);
            if without.cost < result.cost {
                *function = other;
                result = without;
            }
        }
        context.counters[NUM_VECTOR_INSTRUCTIONS] += result.vector_instructions;
        context.counters[NUM_TREES] += result.trees;
        context.counters[NUM_INTERCHANGED] += result.interchanged;
        result.decisions.iter().for_each(|decision| report(context, function, decision, target, limit));
        Ok(if result.trees > 0 { Changed::Instructions } else { Changed::Nothing })
    }
}

impl Slp {
    fn choose_target(&self, function: &Function, module: &Module) -> TargetChoice {
        let global = &module.globals[function.global];
        if global.attributes.contains(Attributes::OPTNONE) {
            Err("the function is optnone")
        } else if global.attributes.contains(Attributes::NOIMPLICITFLOAT) {
            Err("the function is noimplicitfloat")
        } else {
            let choose = || {
                let (target, layout) = Target::choose(module, global.processor, &self.overrides)?;
                Ok((target, Arc::new(LayoutRules::parse(layout))))
            };
            let mut targets = self.targets.lock().unwrap_or_else(PoisonError::into_inner);
            targets.entry(global.processor).or_insert_with(choose).clone()
        }
    }
}

fn report(context: &mut Context, function: &Function, decision: &Decision, target: &Target, limit: i32) {
    let &Decision { root, seed, is_taken, cost, spill_cost, size, schedule_error } = decision;
    let (kind, name) = match (is_taken, schedule_error) {
        (true, _) => (RemarkKind::Passed, "Vectorized"),
        (false, Some(_)) => (RemarkKind::Missed, "NotSchedulable"),
        (false, None) => (RemarkKind::Missed, "NotBeneficial"),
    };
    context.remark(kind, name, function, root, || {
        let spills = if spill_cost > 0 { format!(" ({spill_cost} for spills across calls)") } else { String::new() };
        let figures = format!("cost {cost}{spills} for {} and tree size {size}", target.name);
        match schedule_error {
            _ if is_taken => format!("{seed} vectorized with {figures}"),
            Some(schedule_error) => format!("{seed} not vectorized: {schedule_error}; {figures}"),
            None => format!("{seed} not vectorized: the cost is not below {limit}; {figures}"),
        }
    });
}
