//! The switch of a state machine, seen as a function from the state to a destination block.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::rejection::{Rejection, reject};
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Function, Inst, Opcode, Value};

pub(super) struct MainSwitch {
    pub switch: Inst,
    pub block: Block,
    /// The phi from which the condition is computed.
    pub state: Value,
    /// The outermost loop around the switch. Paths stay within it.
    pub outer_loop: Loop,
    innermost: Loop,
    /// The instructions between the state and the condition, from the condition backwards.
    conversions: SmallVec<[Inst; 2]>,
    cases: FxHashMap<i64, Block>,
    default: Block,
}

/// The longest chain of instructions between the state and the condition.
const MAX_CONVERSIONS: usize = 4;

/// Whether `inst` computes an integer from its first operand alone.
fn is_conversion(function: &Function, inst: Inst) -> bool {
    let is_narrow = |value| function.ty(value).int_width().is_some_and(|width| width <= 64);
    let is_unary = match function[inst].opcode {
        Opcode::Freeze | Opcode::ZExt | Opcode::SExt | Opcode::Trunc => true,
        Opcode::And | Opcode::Add => function.as_int(function.operand(inst, 1)).is_some(),
        _ => false,
    };
    is_unary && is_narrow(function.result(inst)) && is_narrow(function.operand(inst, 0))
}

/// Computes the result of `conversion` for `input`. If the instruction's flags make that result poison, then either the
/// program was undefined or the poison is frozen later.
fn evaluate(function: &Function, conversion: Inst, input: i64) -> i64 {
    let spare = |value| 64 - function.ty(value).int_width().unwrap_or(64);
    let constant = || function.as_int(function.operand(conversion, 1)).unwrap_or(0);
    let output = match function[conversion].opcode {
        Opcode::ZExt => input & (u64::MAX >> spare(function.operand(conversion, 0))) as i64,
        Opcode::And => input & constant(),
        Opcode::Add => input.wrapping_add(constant()),
        _ => input,
    };
    let spare = spare(function.result(conversion));
    output << spare >> spare
}

impl MainSwitch {
    pub fn of(function: &Function, loops: &Loops, switch: Inst) -> Result<Self, Rejection> {
        let block = function.block_of(switch);
        let innermost = loops.innermost(block).expect("only switches in loops are candidates");
        let outer_loop = loops.outermost(innermost);
        let default = function.successors(block).next().expect("a switch has a default");
        if function.successors(block).all(|to| to == default) {
            return reject("OneSuccessor", "it has only one successor");
        }
        let mut state = function.operand(switch, 0);
        let mut conversions = SmallVec::<[Inst; 2]>::new();
        while let Some(conversion) =
            function.as_inst(state).filter(|&inst| conversions.len() < MAX_CONVERSIONS && is_conversion(function, inst))
        {
            // Poison that is frozen later may become any value, and the other users of that value must see the same
            // one.
            let is_frozen = conversions.iter().any(|&later| function[later].opcode == Opcode::Freeze);
            if is_frozen && !function[conversion].flags.is_empty() {
                break;
            }
            conversions.push(conversion);
            state = function.operand(conversion, 0);
        }
        if !function
            .defined_by(state, Opcode::Phi)
            .is_some_and(|phi| loops.contains(outer_loop, function.block_of(phi)))
        {
            return reject("SwitchNotPredictable", "its condition is not a phi of its loop");
        }
        let Some(cases) = function.cases(switch).map(|(case, to)| Some((function.as_int(case)?, to))).collect() else {
            return reject("SwitchNotPredictable", "a case is not a decimal integer within 64 bits");
        };
        Ok(Self { switch, block, state, outer_loop, innermost, conversions, cases, default })
    }

    pub fn destination(&self, function: &Function, state: i64) -> Block {
        let condition =
            self.conversions.iter().rev().fold(state, |value, &conversion| evaluate(function, conversion, value));
        self.cases.get(&condition).copied().unwrap_or(self.default)
    }

    /// Whether the state is frozen on its way to the switch. A poison state may then take any case, and a different
    /// case the next time.
    pub fn is_frozen(&self, function: &Function) -> bool {
        self.conversions.iter().any(|&conversion| function[conversion].opcode == Opcode::Freeze)
    }

    /// Whether the innermost loop computes a value that is not a constant and that becomes the state within that loop.
    /// The search looks at no more than `limit` operands.
    pub fn has_unpredictable_state(&self, function: &Function, loops: &Loops, limit: u32) -> bool {
        let mut work = vec![(self.state, true)];
        let mut seen = FxHashSet::default();
        let mut left = limit as usize;
        while let Some((value, arrives_within)) = work.pop() {
            let Some(inst) = function.as_inst(value) else { continue };
            if !seen.insert((value, arrives_within)) {
                continue;
            }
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

    /// What one threaded path saves. This is the size of the jump table or, without a table, the depth of the binary
    /// search. A jump table is assumed if at least four cases fill a tenth of their range.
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
