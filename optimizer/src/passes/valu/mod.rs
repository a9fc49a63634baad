//! `si-fix-sgpr-copies`: moves scalar instructions that would read a vector register to the vector ALU.
//!
//! - To *move* an instruction is to replace it by vector instructions. A copy or a phi moves by changing its class.
//! - SCC is the scalar ALU's only condition bit. The vector ALU uses a *lane mask* instead, which is a scalar register
//!   with one bit for each lane.
//!
//! [`plan`] first uses a worklist to find everything that moves. Only then does [`rewrite`] go through the blocks,
//! once. So no instruction is visited after it has been replaced, and [`emit`] knows the final class of each operand
//! that it makes legal.

mod counters;
mod emit;
mod lower;
mod plan;
mod rewrite;
mod scc;
mod table;
mod uniformity;

use self::counters::{COUNTERS, NUM_SPLIT_64};
use super::{PassInfo, PassKind};
use crate::diagnostic::Result;
use crate::mir::function::MachineFunction;

pub(super) const PASS: PassInfo = PassInfo {
    name: "si-fix-sgpr-copies",
    summary: "Move scalar instructions that read vector registers to the vector ALU",
    counters: COUNTERS,
    add_flags: |command| command,
    kind: PassKind::Machine(run),
};

fn run(function: &mut MachineFunction, counters: &mut [u64]) -> Result<()> {
    let plan = plan::make(function, counters)?;
    counters[NUM_SPLIT_64] += rewrite::apply(function, &plan)?;
    Ok(())
}
