//! `si-fix-sgpr-copies`: moves scalar instructions that would read a vector register to the vector ALU.
//!
//! - To *move* an instruction is to replace it by vector instructions, or, for a copy or phi, to change its class.
//! - SCC is the scalar ALU's one condition bit. The vector ALU has a *lane mask* in its place, a scalar register with a
//!   bit for each lane.
//!
//! [`plan`] first settles, on a worklist, all that moves. Only then does [`rewrite`] go through the blocks once, so no
//! instruction is met after it was replaced, and [`emit`] knows every operand's final class when it makes one legal.

mod emit;
mod lower;
mod plan;
mod rewrite;
mod table;

use super::MachinePass;
use super::function::Function;
use crate::diagnostic::Result;

pub(super) const PASS: MachinePass = MachinePass {
    name: "si-fix-sgpr-copies",
    summary: "Move scalar instructions that read vector registers to the vector ALU",
    counters: &[
        ("si-fix-sgpr-copies.NumMoved", "Instructions moved to the vector ALU"),
        ("si-fix-sgpr-copies.NumSplit64", "64-bit instructions split into halves"),
        ("si-fix-sgpr-copies.NumWorklistPushes", "Instructions put on the worklist"),
        ("si-fix-sgpr-copies.NumDuplicatesSkipped", "Times that an instruction was reached again"),
    ],
    run,
};

const NUM_MOVED: usize = 0;
const NUM_SPLIT_64: usize = 1;
const NUM_WORKLIST_PUSHES: usize = 2;
const NUM_DUPLICATES_SKIPPED: usize = 3;

fn run(function: &mut Function, counters: &mut [u64]) -> Result<()> {
    let plan = plan::make(function, counters)?;
    counters[NUM_SPLIT_64] += rewrite::apply(function, &plan)?;
    Ok(())
}
