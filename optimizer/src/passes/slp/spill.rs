//! Charges a spill and a reload for each vector that is live across a call.

use super::facts::Facts;
use super::steps::{Code, Input};
use super::tree::NodeId;
use crate::analysis::{CallFreePaths, Calls, Dominators};
use crate::ir::{Function, Inst, Opcode, Value};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Mode {
    /// Never
    None,
    /// For calls in the blocks that define and use the vector
    Block,
    /// For calls on any path between them
    Paths,
}

pub(super) struct Spills<'m> {
    mode: Mode,
    calls: &'m Calls,
    paths: Option<CallFreePaths>,
    pub visited_blocks: u64,
}

impl<'m> Spills<'m> {
    pub fn new(mode: Mode, calls: &'m Calls) -> Self {
        Self { mode, calls, paths: None, visited_blocks: 0 }
    }
}

/// The cost of each vector that would be spilled, with its node.
pub(super) fn spills(function: &Function, facts: &mut Facts, code: &Code, root: Inst) -> Vec<(i32, Option<NodeId>)> {
    let mut charges = Vec::new();
    if facts.spills.mode == Mode::None {
        return charges;
    }
    // A step without an anchor stands with its first user, and the last such step where the seed ends.
    let mut places: Vec<Option<Inst>> = code.steps.iter().map(|step| step.anchor).collect();
    let mut uses: Vec<(&Input, Inst)> = Vec::new();
    let phis_first = code.steps.iter().enumerate().filter(|(_, step)| step.form.opcode == Opcode::Phi);
    for (index, step) in
        phis_first.chain(code.steps.iter().enumerate().rev().filter(|(_, step)| step.form.opcode != Opcode::Phi))
    {
        let own = *places[index].get_or_insert(root);
        for (position, input) in step.inputs.iter().enumerate() {
            let place = match step.inputs.get(position + 1) {
                Some(&Input::Value(label)) => function.as_block(label).map_or(own, |from| function.terminator(from)),
                _ => own,
            };
            if let Input::Step(used) = *input
                && code.steps[used].anchor.is_none()
                && code.steps[used].block == function.block_of(place)
                && places[used].is_none_or(|other| function.precedes(place, other))
            {
                places[used] = Some(place);
            }
            uses.push((input, place));
        }
    }
    let (mut spilled_steps, mut spilled_values) = (vec![false; code.steps.len()], Vec::<Value>::new());
    for (input, place) in uses {
        match *input {
            Input::Step(index) if code.steps[index].width > 1 && !spilled_steps[index] => {
                let step = &code.steps[index];
                let cost = facts.prices.spill(step.form.result, step.width);
                spilled_steps[index] = cost > 0 && crosses_call(function, facts, places[index].unwrap_or(root), place);
                charges.extend(spilled_steps[index].then_some((cost, step.node)));
            }
            Input::Value(value) if !spilled_values.contains(&value) => {
                let Some((definition, (ty, width))) =
                    function.as_inst(value).zip(facts.prices.vector(facts.module, function.ty(value)))
                else {
                    continue;
                };
                let cost = facts.prices.spill(ty, width);
                if cost > 0 && crosses_call(function, facts, definition, place) {
                    spilled_values.push(value);
                    charges.push((cost, None));
                }
            }
            _ => {}
        }
    }
    charges
}

fn crosses_call(function: &Function, facts: &mut Facts, definition: Inst, user: Inst) -> bool {
    let (from, to, spills) = (function.block_of(definition), function.block_of(user), &mut facts.spills);
    // A call that returns the vector does not clobber it.
    let after = function.insts_from(definition).nth(1);
    let passed = after.map_or(spills.calls.count(from), |after| spills.calls.count_before(function, after));
    let before_user = spills.calls.count_before(function, user);
    spills.visited_blocks += 1 + u64::from(from != to);
    if from == to {
        return passed < before_user;
    }
    if passed < spills.calls.count(from) || before_user > 0 {
        return true;
    }
    spills.mode == Mode::Paths && {
        let dominators = facts.dominators.get_or_init(|| Dominators::new(&facts.graph));
        let paths = spills.paths.get_or_insert_with(|| {
            let (paths, visited) = CallFreePaths::new(function, spills.calls, &facts.graph, dominators);
            spills.visited_blocks += visited;
            paths
        });
        paths.has_call(dominators, from, to)
    }
}
