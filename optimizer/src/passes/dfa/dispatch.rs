//! A switch seen as a function from its state to a destination.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Refusal, refuse};
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Function, Inst, Opcode, Value};

pub(super) struct Dispatch {
    pub switch: Inst,
    pub block: Block,
    /// The phi from which the condition is computed.
    pub state: Value,
    /// The outermost loop around the switch. Paths stay within it.
    pub scope: Loop,
    innermost: Loop,
    /// The instructions between the state and the condition, from the condition backwards.
    steps: SmallVec<[Inst; 2]>,
    cases: FxHashMap<i64, Block>,
    default: Block,
}

/// The longest chain of instructions between the state and the condition.
const MAX_STEPS: usize = 4;

/// Whether `inst` computes an integer from its first operand alone.
fn is_step(function: &Function, inst: Inst) -> bool {
    let is_narrow = |value| function.ty(value).int_width().is_some_and(|width| width <= 64);
    let is_unary = match function[inst].opcode {
        Opcode::Freeze | Opcode::ZExt | Opcode::SExt | Opcode::Trunc => true,
        Opcode::And | Opcode::Add => function.as_int(function.operand(inst, 1)).is_some(),
        _ => false,
    };
    is_unary && is_narrow(function.result(inst)) && is_narrow(function.operand(inst, 0))
}

/// The step's result. Where its flags make that poison, the program was undefined or the poison is frozen.
fn evaluate(function: &Function, step: Inst, input: i64) -> i64 {
    let spare = |value| 64 - function.ty(value).int_width().unwrap_or(64);
    let constant = || function.as_int(function.operand(step, 1)).unwrap_or(0);
    let output = match function[step].opcode {
        Opcode::ZExt => input & (u64::MAX >> spare(function.operand(step, 0))) as i64,
        Opcode::And => input & constant(),
        Opcode::Add => input.wrapping_add(constant()),
        _ => input,
    };
    let spare = spare(function.result(step));
    output << spare >> spare
}

impl Dispatch {
    pub fn of(function: &Function, loops: &Loops, switch: Inst) -> Result<Self, Refusal> {
        let block = function.block_of(switch);
        let innermost = loops.innermost(block).expect("only switches in loops are candidates");
        let scope = loops.outermost(innermost);
        let default = function.successors(block).next().expect("a switch has a default");
        if function.successors(block).all(|to| to == default) {
            return refuse("OneSuccessor", "it has only one successor");
        }
        let (mut state, mut steps) = (function.operand(switch, 0), SmallVec::<[Inst; 2]>::new());
        while let Some(step) =
            function.as_inst(state).filter(|&inst| steps.len() < MAX_STEPS && is_step(function, inst))
        {
            // Poison that is frozen further on may become any value, and the other users of that value must agree.
            let is_frozen = steps.iter().any(|&later| function[later].opcode == Opcode::Freeze);
            if is_frozen && !function[step].flags.is_empty() {
                break;
            }
            steps.push(step);
            state = function.operand(step, 0);
        }
        if !function.defined_by(state, Opcode::Phi).is_some_and(|phi| loops.contains(scope, function.block_of(phi))) {
            return refuse("SwitchNotPredictable", "its condition is not a phi of its loop");
        }
        let Some(cases) = function.cases(switch).map(|(case, to)| Some((function.as_int(case)?, to))).collect() else {
            return refuse("SwitchNotPredictable", "a case is not a decimal integer within 64 bits");
        };
        Ok(Self { switch, block, state, scope, innermost, steps, cases, default })
    }

    pub fn destination(&self, function: &Function, state: i64) -> Block {
        let condition = self.steps.iter().rev().fold(state, |value, &step| evaluate(function, step, value));
        self.cases.get(&condition).copied().unwrap_or(self.default)
    }

    /// Whether the state is frozen on its way to the switch, so that a poison state takes any case, and another next time.
    pub fn is_frozen(&self, function: &Function) -> bool {
        self.steps.iter().any(|&step| function[step].opcode == Opcode::Freeze)
    }

    /// Whether a value that is computed in the innermost loop, and is no constant, flows into the state within that loop.
    /// Looks at no more than `limit` operands.
    pub fn has_unpredictable_state(&self, function: &Function, loops: &Loops, limit: u32) -> bool {
        let (mut work, mut seen) = (vec![(self.state, true)], FxHashSet::default());
        let mut left = limit as usize;
        while let Some((value, arrives_within)) = work.pop() {
            let Some(inst) = function.as_inst(value).filter(|_| seen.insert((value, arrives_within))) else { continue };
            let within = |block| loops.contains(self.innermost, block);
            let before = work.len();
            match function[inst].opcode {
                Opcode::Phi => {
                    work.extend(function.incoming(inst).take(left).map(|(value, from)| (value, within(from))))
                }
                Opcode::Select => {
                    work.extend(function.operands(inst).skip(1).take(left).map(|value| (value, arrives_within)))
                }
                _ if arrives_within && within(function.block_of(inst)) => return true,
                _ => {}
            }
            left -= work.len() - before;
        }
        false
    }

    /// What one threaded path saves: the size of the jump table or, if there will be none, the depth of the binary search.
    pub fn weight(&self, jump_tables: bool) -> u64 {
        const MIN_TABLE_CASES: u64 = 4;
        const MAX_ENTRIES_PER_CASE: u64 = 10;
        let count = self.cases.len() as u64;
        let range = self.cases.keys().max().zip(self.cases.keys().min()).map_or(0, |(high, &low)| high.abs_diff(low));
        if jump_tables && count >= MIN_TABLE_CASES && range < count * MAX_ENTRIES_PER_CASE {
            range + 1
        } else {
            u64::from((count + 1).next_power_of_two().ilog2())
        }
    }
}
