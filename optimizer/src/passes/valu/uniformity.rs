//! Buffer instructions, image instructions and calls take scalar operands that instruction selection may have computed
//! for each lane. One lane may stand for all only if the value is *uniform*, that is, the same in all lanes.

use cranelift_entity::EntitySet;

use super::scc::reads_scc;
use crate::diagnostic::Result;
use crate::mir::class::RegisterBank;
use crate::mir::function::{InstrId, MachineFunction};
use crate::mir::instruction::{MachineInstr, MachineOperand, RegisterName, VirtualRegister};

fn is_call(opcode: &str) -> bool {
    ["SI_CALL", "SI_TCRETURN", "SI_CS_CHAIN"].iter().any(|family| opcode.starts_with(family))
}

/// Returns the copies into the physical registers that a call reads.
pub(super) fn call_arguments(function: &MachineFunction) -> EntitySet<InstrId> {
    let mut arguments = EntitySet::new();
    for block in &function.blocks {
        let mut next_call = None::<&MachineInstr>;
        for &inst in block.insts.iter().rev() {
            let instruction = &function.insts[inst];
            let result = instruction.operands[..instruction.results].first().and_then(MachineOperand::register);
            if is_call(instruction.opcode) {
                next_call = Some(instruction);
            } else if let Some((call, RegisterName::Physical(name))) = next_call.zip(result.map(|result| result.name))
                && call.operands.iter().any(|operand| operand.is_physical(name) && !operand.is_definition())
            {
                arguments.insert(inst);
            }
        }
    }
    arguments
}

/// Returns the vector registers that hold a constant, or that moved instructions compute from constants and scalars.
fn uniform_registers(function: &MachineFunction, moved: &EntitySet<InstrId>) -> EntitySet<VirtualRegister> {
    let mut uniform = EntitySet::new();
    for inst in function.all_insts() {
        let instruction = &function.insts[inst];
        let is_uniform_source = |source: &MachineOperand| {
            source.register().is_none()
                || function.bank(source) == RegisterBank::Scalar
                || source.virtual_register().is_some_and(|register| uniform.contains(register))
        };
        let is_uniform = match instruction.opcode {
            "V_MOV_B32_e32" | "V_MOV_B64_PSEUDO" => instruction.sources().iter().all(|it| it.register().is_none()),
            "PHI" => false,
            _ => moved.contains(inst) && !reads_scc(instruction) && instruction.sources().iter().all(is_uniform_source),
        };
        if is_uniform && let Some(result) = instruction.operands[..instruction.results].first() {
            uniform.extend(result.virtual_register());
        }
    }
    uniform
}

/// Fails unless each of these instructions' registers is uniform.
pub(super) fn check(
    function: &MachineFunction,
    moved: &EntitySet<InstrId>,
    reads: &[(InstrId, VirtualRegister)],
) -> Result<()> {
    if reads.is_empty() {
        return Ok(());
    }
    let uniform = uniform_registers(function, moved);
    let Some(&(user, _)) = reads.iter().find(|(_, register)| !uniform.contains(*register)) else { return Ok(()) };
    let reader = match function.insts[user].opcode {
        "COPY" => "a call",
        opcode => opcode,
    };
    let why = "its lanes may differ, and no loop over them is made";
    function.error(user, format!("{reader} needs in a scalar register what is in a vector one: {why}"))
}
