//! Tells which instructions use SCC, the scalar ALU's condition bit.

use crate::mir::instruction::MachineInstr;

pub(super) const SCC: &str = "scc";

pub(super) fn reads_scc(inst: &MachineInstr) -> bool {
    inst.operands.iter().any(|operand| operand.is_physical(SCC) && !operand.is_definition())
}

pub(super) fn writes_scc(inst: &MachineInstr) -> bool {
    inst.operands.iter().any(|operand| operand.is_physical(SCC) && operand.is_definition())
}
