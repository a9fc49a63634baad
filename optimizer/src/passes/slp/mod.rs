//! `slp-vectorizer`: packs like scalar operations into vector ones.
//!
//! - A *bundle* is a list of scalars, one for each *lane*, that is wanted as a vector.
//! - A *seed* is where bundles are wanted to begin with: neighbouring stores, a chain of inserts, or a reduction.
//! - A *tree* has a *node* for each bundle. A node is a load, a phi, an operation on other nodes, or a *gather* from
//!   scalars and other vectors. The scalars whose work it does are its *members*.
//! - A *plan* is the *steps*, or instructions, that a tree would become, the fate of each scalar, and an order.
//!
//! [`seeds`] finds seeds, [`tree`] grows trees, [`plan`] prices and schedules them, and only [`emit`] changes the function.

mod assembly;
mod emit;
mod facts;
mod form;
mod lane;
mod loads;
mod look_ahead;
mod metadata;
mod operation;
mod plan;
mod prices;
mod recipe;
mod reduction;
mod scalars;
mod schedule;
mod seeds;
mod sources;
mod spill;
mod steps;
mod tree;
mod vectorizer;

use clap::{ArgAction, Args, FromArgMatches};

use self::facts::Facts;
use self::seeds::Candidates;
use self::spill::Spills;
use self::tree::Freedoms;
use self::vectorizer::{Decision, Outcome, Vectorizer};
use super::{Context, Pass, PassInfo};
use crate::diagnostic::Result;
use crate::ir::{Attributes, Function, Module};
use crate::report::RemarkKind;
use crate::target::{Overrides, Target};

pub(super) const PASS: PassInfo = PassInfo {
    name: "slp-vectorizer",
    summary: "Pack like scalar operations into vector ones",
    transforms: true,
    counters: &[
        ("SLP.NumVectorInstructions", "Vector instructions made"),
        ("SLP.NumTrees", "Trees vectorized"),
        ("SLP.NumInterchanged", "Lanes given another opcode"),
        ("SLP.NumSpillBlocksVisited", "Blocks visited in the search for calls"),
    ],
    add_flags: Options::augment_args,
    build: |matches| {
        let [triple, cpu, features] = ["mtriple", "mcpu", "mattr"].map(|flag| matches.get_one::<String>(flag).cloned());
        Ok(Box::new(Slp {
            options: Options::from_arg_matches(matches)?,
            overrides: Overrides { triple, cpu, features },
        }))
    },
};

const NUM_VECTOR_INSTRUCTIONS: usize = 0;
const NUM_TREES: usize = 1;
const NUM_INTERCHANGED: usize = 2;
const NUM_SPILL_BLOCKS_VISITED: usize = 3;

#[derive(Args)]
#[command(next_help_heading = "slp-vectorizer")]
struct Options {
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
    copies: bool,
    /// When to charge for a vector that is live across a call
    #[arg(long = "slp-spill-cost", value_name = "MODE", default_value = "paths")]
    spill_cost: spill::Mode,
}

/// A threshold below this allows no more. It stays under the cost of what a target cannot do.
const LEAST_THRESHOLD: i32 = -prices::PROHIBITIVE / 16;

struct Slp {
    options: Options,
    overrides: Overrides,
}

impl Pass for Slp {
    fn run(&self, function: &mut Function, context: &mut Context) -> Result<bool> {
        let (module, candidates) = (context.module, Candidates::of(function, context.module));
        if candidates.is_empty() {
            return Ok(false);
        }
        let machine = match self.machine(function, module) {
            Ok(machine) => machine,
            Err(reason) => {
                let first = function.insts(function.entry()).next().expect("a block has a terminator");
                context.remark(RemarkKind::Missed, "FunctionSkipped", function, first, || {
                    format!("not vectorized: {reason}")
                });
                return Ok(false);
            }
        };
        let limit = -self.options.threshold.max(LEAST_THRESHOLD);
        let mut vectorize = |function: &mut _, interchange| {
            let facts = Facts::new(function, module, machine, Spills::new(self.options.spill_cost, &candidates.calls));
            let freedoms = Freedoms { interchange, copies: self.options.copies, slack: limit.max(0) };
            let mut vectorizer =
                Vectorizer { function, facts, freedoms, limit, outcome: Outcome::default(), original: None };
            vectorizer.run(&candidates);
            context.counters[NUM_SPILL_BLOCKS_VISITED] += vectorizer.facts.spills.visited_blocks;
            (vectorizer.outcome, vectorizer.original)
        };
        let (mut outcome, original) = vectorize(function, self.options.interchange);
        // A tree that gains by an interchange can spoil a later one, so the whole function is done without it too.
        if let Some(mut other) = original.filter(|_| outcome.relied_on_interchange) {
            let (without, _) = vectorize(&mut other, false);
            if without.cost < outcome.cost {
                (*function, outcome) = (other, without);
            }
        }
        context.counters[NUM_VECTOR_INSTRUCTIONS] += outcome.vector_instructions;
        context.counters[NUM_TREES] += outcome.trees;
        context.counters[NUM_INTERCHANGED] += outcome.interchanged;
        outcome.decisions.iter().for_each(|decision| report(context, function, decision, machine.0, limit));
        Ok(outcome.trees > 0)
    }
}

impl Slp {
    /// The function's target and data layout, or why it is left alone.
    fn machine<'s>(
        &self,
        function: &Function,
        module: &Module<'s>,
    ) -> std::result::Result<(&'static Target, &'s str), &'static str> {
        let global = &module.globals[function.global];
        if global.attributes.contains(Attributes::OPTNONE) {
            Err("the function is optnone")
        } else if global.attributes.contains(Attributes::NOIMPLICITFLOAT) {
            Err("the function is noimplicitfloat")
        } else {
            Target::choose(module, global.processor, &self.overrides)
        }
    }
}

fn report(context: &mut Context, function: &Function, decision: &Decision, target: &Target, limit: i32) {
    let &Decision { root, seed, is_taken, cost, spill_cost, size, obstacle } = decision;
    let (kind, name) = match (is_taken, obstacle) {
        (true, _) => (RemarkKind::Passed, "Vectorized"),
        (false, Some(_)) => (RemarkKind::Missed, "NotSchedulable"),
        (false, None) => (RemarkKind::Missed, "NotBeneficial"),
    };
    context.remark(kind, name, function, root, || {
        let spills = if spill_cost > 0 { format!(" ({spill_cost} for spills across calls)") } else { String::new() };
        let figures = format!("cost {cost}{spills} for {} and tree size {size}", target.name);
        match obstacle {
            _ if is_taken => format!("{seed} vectorized with {figures}"),
            Some(obstacle) => format!("{seed} not vectorized: {obstacle}; {figures}"),
            None => format!("{seed} not vectorized: the cost is not below {limit}; {figures}"),
        }
    });
}
