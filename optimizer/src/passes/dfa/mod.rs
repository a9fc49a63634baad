//! `dfa-jump-threading`: in a loop around `switch (state)`, jump straight to the case of the next state.
//!
//! - The *state* is the phi on which the switch dispatches, together with the phis that feed it.
//! - A *path* leads to the switch from an edge on which the next state is known. The block that this edge enters is the
//!   path's *determinator*, and the case that the state selects is the path's *destination*.
//! - A *clone* is a copy of one block of a path, made for one destination. Paths share clones, so the work is bounded
//!   by blocks times destinations, however many routes there are through those blocks.
//!
//! [`search`] finds the paths, and [`plan`] chooses the paths that are worth their clones. Only then does [`rewrite`]
//! change the function, so a switch that is rejected stays exactly as it was.

mod cost;
mod loop_metadata;
mod main_switch;
mod options;
mod plan;
mod rejection;
mod rewrite;
mod scopes;
mod search;

use clap::{Args, FromArgMatches};
use cranelift_entity::EntitySet;

use self::cost::BlockCosts;
use self::main_switch::MainSwitch;
use self::options::ThreadingOptions;
use self::plan::ThreadingPlan;
use self::rejection::{Rejection, reject};
use super::{Changed, Context, Pass, PassInfo, PassKind};
use crate::analysis::{AnalysisCache, ControlFlow};
use crate::diagnostic::Result;
use crate::ir::{Attributes, Block, Function, Inst, Opcode, Type};
use crate::report::RemarkKind;

pub(super) const PASS: PassInfo = PassInfo {
    name: "dfa-jump-threading",
    summary: "Make a state machine's transitions jump past its switch",
    counters: &[
        ("dfa-jump-threading.NumTransforms", "Switches threaded"),
        ("dfa-jump-threading.NumCloned", "Blocks cloned"),
        ("dfa-jump-threading.NumPaths", "Paths threaded"),
        ("dfa-jump-threading.NumVisited", "Blocks visited in the search for paths"),
    ],
    add_flags: ThreadingOptions::augment_args,
    kind: PassKind::Transform(|matches| Ok(Box::new(ThreadingOptions::from_arg_matches(matches)?))),
};

const NUM_TRANSFORMS: usize = 0;
const NUM_CLONED: usize = 1;
const NUM_PATHS: usize = 2;
const NUM_VISITED: usize = 3;

/// Switches whose paths overlap are threaded in separate rounds, and each round analyses the whole function.
const MAX_ROUNDS: usize = 8;

fn report_rejection(context: &mut Context, function: &Function, switch: Inst, rejection: Rejection) {
    context.remark(RemarkKind::Missed, rejection.remark, function, switch, || {
        format!("switch not threaded: {}", rejection.reason)
    });
}

impl Pass for ThreadingOptions {
    fn run(&self, function: &mut Function, analyses: &mut AnalysisCache, context: &mut Context) -> Result<Changed> {
        let terminators = function.blocks().map(|block| function.terminator(block));
        let mut waiting: Vec<Inst> = terminators.filter(|&inst| function[inst].opcode == Opcode::Switch).collect();
        let mut changed = Changed::Nothing;
        for _ in 0..MAX_ROUNDS {
            if waiting.is_empty() {
                break;
            }
            let control_flow = analyses.control_flow(function);
            waiting.retain(|&switch| control_flow.loops().innermost(function.block_of(switch)).is_some());
            if waiting.is_empty() {
                break;
            }
            let plans = self.plan_round(function, control_flow, context, &mut waiting);
            if !plans.is_empty() {
                rewrite::apply(function, context.module, control_flow, &plans);
                analyses.invalidate();
                waiting.retain(|&switch| function.is_placed(switch));
                changed = Changed::ControlFlow;
            }
        }
        for switch in waiting {
            let reason = format!("its paths overlap those of {MAX_ROUNDS} or more switches that were");
            report_rejection(context, function, switch, Rejection { remark: "TooManyOverlaps", reason });
        }
        Ok(changed)
    }
}

impl ThreadingOptions {
    /// Makes plans for those `waiting` switches whose paths do not overlap. The other switches stay in `waiting` for
    /// the next round.
    fn plan_round(
        &self,
        function: &Function,
        control_flow: &ControlFlow,
        context: &mut Context,
        waiting: &mut Vec<Inst>,
    ) -> Vec<ThreadingPlan> {
        let mut costs = BlockCosts::new(function, context.module);
        let mut plans = Vec::new();
        let mut claimed = EntitySet::<Block>::new();
        let skip_reason = skip_reason(function, context);
        for switch in std::mem::take(waiting) {
            let plan = match skip_reason {
                Some(reason) => reject("FunctionSkipped", reason),
                None => {
                    self.plan_switch(function, control_flow, &mut costs, switch, &mut context.counters[NUM_VISITED])
                }
            };
            match plan {
                Err(rejection) => report_rejection(context, function, switch, rejection),
                Ok(plan) if plan.touched_blocks().any(|block| claimed.contains(block)) => waiting.push(switch),
                Ok(plan) => {
                    claimed.extend(plan.touched_blocks());
                    context.counters[NUM_TRANSFORMS] += 1;
                    context.counters[NUM_CLONED] += plan.clones.len() as u64;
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
        control_flow: &ControlFlow,
        costs: &mut BlockCosts,
        switch: Inst,
        visited: &mut u64,
    ) -> std::result::Result<ThreadingPlan, Rejection> {
        let main_switch = MainSwitch::of(function, control_flow.loops(), switch)?;
        if self.early_exit && main_switch.has_unpredictable_state(function, control_flow.loops(), self.max_visited) {
            return reject("EarlyExit", "an unpredictable state comes from its own loop (-dfa-early-exit-heuristic)");
        }
        let paths = search::find_paths(function, control_flow, costs, &main_switch, self);
        *visited += u64::from(paths.visited);
        plan::choose(function, control_flow, costs, &main_switch, paths, self)
    }
}

/// Returns the reason why no switch of this function may be threaded, if there is one.
fn skip_reason(function: &Function, context: &Context) -> Option<&'static str> {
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
