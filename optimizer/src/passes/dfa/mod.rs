//! `dfa-jump-threading`: in a loop around `switch (state)`, jump straight to the next state's case.
//!
//! - The *state* is the phi on which the switch dispatches, and the phis that feed it.
//! - A *path* leads from an edge on which the state's next value is known to the switch. The block that this edge enters
//!   is the path's *determinator*, and the case that the value selects is its *destination*.
//! - A *copy* is a block of a path, cloned for one destination. Paths share copies, so the work is bounded by blocks
//!   times destinations, however many ways there are through those blocks.
//!
//! [`search`] finds the paths, [`plan`] chooses those that are worth their copies, and only then does [`rewrite`] change
//! the function. A switch that is refused is left exactly as it was.

mod cost;
mod dispatch;
mod loop_metadata;
mod plan;
mod rewrite;
mod scopes;
mod search;

use clap::{ArgAction, Args, FromArgMatches};
use cranelift_entity::EntitySet;

use self::cost::BlockCosts;
use self::dispatch::Dispatch;
use self::plan::Plan;
use super::{Context, Pass, PassInfo};
use crate::analysis::{Dominators, Graph, Loops};
use crate::diagnostic::Result;
use crate::ir::{Attributes, Block, Function, Inst, Opcode, Type};
use crate::report::RemarkKind;

pub(super) const PASS: PassInfo = PassInfo {
    name: "dfa-jump-threading",
    summary: "Make a state machine's transitions jump past its switch",
    transforms: true,
    counters: &[
        ("dfa-jump-threading.NumTransforms", "Switches threaded"),
        ("dfa-jump-threading.NumCloned", "Blocks cloned"),
        ("dfa-jump-threading.NumPaths", "Paths threaded"),
        ("dfa-jump-threading.NumVisited", "Blocks visited in the search for paths"),
    ],
    add_flags: Options::augment_args,
    build: |matches| Ok(Box::new(Options::from_arg_matches(matches)?)),
};

const NUM_TRANSFORMS: usize = 0;
const NUM_CLONED: usize = 1;
const NUM_PATHS: usize = 2;
const NUM_VISITED: usize = 3;

/// Switches whose paths overlap are threaded in separate rounds, and each round analyses the whole function.
const MAX_ROUNDS: usize = 8;

#[derive(Args)]
#[command(next_help_heading = "dfa-jump-threading")]
struct Options {
    /// Give up on a switch at once if an unpredictable state comes from its innermost loop
    #[arg(long = "dfa-early-exit-heuristic", value_name = "BOOL", default_value = "true", action = ArgAction::Set)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    early_exit: bool,
    /// The most blocks on a path, from its determinator to the switch
    #[arg(long = "dfa-max-path-length", value_name = "N", default_value_t = 20)]
    max_path_length: u32,
    /// The most blocks visited in the search around one switch
    #[arg(long = "dfa-max-num-visited-paths", value_name = "N", default_value_t = 2500)]
    max_visited: u32,
    /// The most paths threaded for one switch
    #[arg(long = "dfa-max-num-paths", value_name = "N", default_value_t = 200)]
    max_paths: u32,
    /// The most cloned instructions for each jump table entry or, without a table, each comparison saved
    #[arg(long = "dfa-cost-threshold", value_name = "N", default_value_t = 50)]
    cost_threshold: u32,
    /// The most cloned instructions for each instruction of the blocks they are cloned from
    #[arg(long = "dfa-max-cloned-rate", value_name = "X", default_value_t = 7.5, value_parser = rate)]
    max_cloned_rate: f64,
    /// The most blocks that become joins, and so need phis, because a clone branches to them
    #[arg(long = "dfa-max-out-use-blocks", value_name = "N", default_value_t = 40)]
    max_out_use_blocks: u32,
}

fn rate(text: &str) -> std::result::Result<f64, &'static str> {
    text.parse().ok().filter(|&rate| rate >= 0.0).ok_or("expected a number of 0 or more")
}

/// Why a switch is left alone: a remark's name and its reason.
struct Refusal(&'static str, String);

fn refuse<T>(name: &'static str, reason: impl Into<String>) -> std::result::Result<T, Refusal> {
    Err(Refusal(name, reason.into()))
}

/// What is known of a function at the start of a round.
struct Analyses {
    graph: Graph,
    dominators: Dominators,
    loops: Loops,
}

impl Analyses {
    /// Keeps only the switches that are in a loop. `None` if that leaves none, as it does in most functions.
    fn for_switches(function: &Function, switches: &mut Vec<Inst>) -> Option<Self> {
        let graph = (!switches.is_empty()).then(|| Graph::of(function))?;
        let loops = Loops::new(&graph);
        switches.retain(|&switch| loops.innermost(function.block_of(switch)).is_some());
        (!switches.is_empty()).then(|| Self { dominators: Dominators::new(&graph), graph, loops })
    }
}

fn report_refusal(context: &mut Context, function: &Function, switch: Inst, Refusal(name, reason): Refusal) {
    context.remark(RemarkKind::Missed, name, function, switch, || format!("switch not threaded: {reason}"));
}

impl Pass for Options {
    fn run(&self, function: &mut Function, context: &mut Context) -> Result<bool> {
        let terminators = function.blocks().map(|block| function.terminator(block));
        let mut waiting: Vec<Inst> = terminators.filter(|&inst| function[inst].opcode == Opcode::Switch).collect();
        let mut changed = false;
        for _ in 0..MAX_ROUNDS {
            let Some(analyses) = Analyses::for_switches(function, &mut waiting) else { break };
            let plans = self.plan_round(function, &analyses, context, &mut waiting);
            if !plans.is_empty() {
                rewrite::apply(function, context.module, &analyses, &plans);
                waiting.retain(|&switch| function.is_placed(switch));
                changed = true;
            }
        }
        for switch in waiting {
            let reason = format!("its paths overlap those of {MAX_ROUNDS} or more switches that were");
            report_refusal(context, function, switch, Refusal("TooManyOverlaps", reason));
        }
        Ok(changed)
    }
}

impl Options {
    /// Plans for as many of the `waiting` switches as do not get in each other's way. The others stay waiting.
    fn plan_round(
        &self,
        function: &Function,
        analyses: &Analyses,
        context: &mut Context,
        waiting: &mut Vec<Inst>,
    ) -> Vec<Plan> {
        let mut costs = BlockCosts::new(function, context.module);
        let (mut plans, mut claimed) = (Vec::new(), EntitySet::<Block>::new());
        let exemption = exemption(function, context);
        for switch in std::mem::take(waiting) {
            let plan = match exemption {
                Some(reason) => refuse("FunctionSkipped", reason),
                None => self.plan_switch(function, analyses, &mut costs, switch, &mut context.counters[NUM_VISITED]),
            };
            match plan {
                Err(refusal) => report_refusal(context, function, switch, refusal),
                Ok(plan) if plan.touched_blocks().any(|block| claimed.contains(block)) => waiting.push(switch),
                Ok(plan) => {
                    claimed.extend(plan.touched_blocks());
                    context.counters[NUM_TRANSFORMS] += 1;
                    context.counters[NUM_CLONED] += plan.copies.len() as u64;
                    context.counters[NUM_PATHS] += u64::from(plan.paths);
                    context.remark(RemarkKind::Passed, "JumpThreaded", function, switch, || plan.describe());
                    plans.push(plan);
                }
            }
        }
        plans
    }

    fn plan_switch(
        &self,
        function: &Function,
        analyses: &Analyses,
        costs: &mut BlockCosts,
        switch: Inst,
        visited: &mut u64,
    ) -> std::result::Result<Plan, Refusal> {
        let dispatch = Dispatch::of(function, &analyses.loops, switch)?;
        if self.early_exit && dispatch.has_unpredictable_state(function, &analyses.loops, self.max_visited) {
            return refuse("EarlyExit", "an unpredictable state comes from its own loop (-dfa-early-exit-heuristic)");
        }
        let paths = search::find_paths(function, analyses, costs, &dispatch, self);
        *visited += u64::from(paths.visited);
        plan::choose(function, analyses, costs, &dispatch, paths, self)
    }
}

/// Why no switch of this function may be threaded.
fn exemption(function: &Function, context: &Context) -> Option<&'static str> {
    let attributes = context.module.globals[function.global].attributes;
    let mut insts = function.blocks().flat_map(|block| function.insts(block));
    if attributes.contains(Attributes::OPTNONE) {
        Some("the function is optnone")
    } else if attributes.intersects(Attributes::OPTSIZE | Attributes::MINSIZE) {
        Some("the function is optimized for size")
    } else if insts
        .any(|inst| function[inst].ty == Type::TOKEN && function[inst].attributes.contains(Attributes::CONVERGENT))
    {
        // Such tokens are tied to the loops' headers, which threading moves.
        Some("the function has convergence tokens")
    } else {
        None
    }
}
