//! Keeps a tree from paying for a loss inside a loop with a gain outside it.

use smallvec::SmallVec;

use super::external_uses::ScalarChanges;
use super::lowering::{NewInst, NewOperand, VectorCode};
use crate::analysis::ControlFlow;
use crate::ir::{Function, Opcode, Role};

/// How often a loop is assumed to run each time that it is entered.
const ITERATIONS: i32 = 8;

/// A scalar with more uses than this is assumed to be needed inside its loop.
const MAX_USES: usize = 16;

/// Returns what the plan's losses in inner loops cost in their further iterations.
pub(super) fn loop_penalty(
    function: &Function,
    control_flow: &ControlFlow,
    code: &VectorCode,
    scalar_changes: &ScalarChanges,
) -> i32 {
    let deleted = || scalar_changes.deleted.iter().map(|scalar| (function.block_of(scalar.inst), -scalar.cost));
    let mut blocks = code.new_insts.iter().map(|new_inst| new_inst.block).chain(deleted().map(|(block, _)| block));
    let Some(first) = blocks.next() else { return 0 };
    if blocks.all(|block| block == first) {
        return 0;
    }
    let loops = control_flow.loops();
    // The back end moves an extract out of a loop if only later code needs it.
    let depth_of = |index: usize, new_inst: &NewInst| {
        let own = loops.depth(new_inst.block);
        let is_this = |input: &NewOperand| matches!(*input, NewOperand::NewInst(other) if other == index);
        match scalar_changes.replaced.iter().find(|(_, input)| is_this(input)) {
            Some(&(scalar, _)) if new_inst.signature.opcode == Opcode::ExtractElement => {
                let users = || function.uses(function.result(scalar), Role::Real).map(|operand| function.user(operand));
                if users().nth(MAX_USES).is_some() {
                    return own;
                }
                let remaining = users().filter(|&user| scalar_changes.deleted.iter().all(|other| other.inst != user));
                remaining.map(|user| loops.depth(function.block_of(user))).max().map_or(own, |depth| depth.min(own))
            }
            _ => own,
        }
    };
    let added = code.new_insts.iter().enumerate().map(|(index, new_inst)| (depth_of(index, new_inst), new_inst.cost));
    let mut costs: SmallVec<[(u32, i32); 32]> =
        added.chain(deleted().map(|(block, cost)| (loops.depth(block), cost))).collect();
    costs.sort_unstable();
    let inner_levels = costs.chunk_by(|a, b| a.0 == b.0).skip(1);
    let losses = inner_levels.map(|level| level.iter().map(|(_, cost)| cost).sum::<i32>().max(0));
    losses.sum::<i32>().saturating_mul(ITERATIONS - 1)
}
