//! Charges a spill and a reload for each vector that is live across a call.

use super::call_crossings::SpillCostMode;
use super::function_state::FunctionState;
use super::lowering::{NewOperand, VectorCode};
use super::tree::NodeId;
use crate::ir::{Function, Inst, Opcode, Value};

/// Returns the cost of each vector that would be spilled, with its node.
pub(super) fn spills(
    function: &Function,
    state: &mut FunctionState,
    code: &VectorCode,
    root: Inst,
) -> Vec<(i32, Option<NodeId>)> {
    let mut charges = Vec::new();
    if state.call_crossings.mode == SpillCostMode::None {
        return charges;
    }
    // A new instruction without an insertion point goes just before its first user. If it has no user, it goes where
    // the seed ends.
    let mut positions: Vec<Option<Inst>> = code.new_insts.iter().map(|new_inst| new_inst.insertion_point).collect();
    let mut uses: Vec<(&NewOperand, Inst)> = Vec::new();
    let phis_first = code.new_insts.iter().enumerate().filter(|(_, new_inst)| new_inst.signature.opcode == Opcode::Phi);
    for (index, new_inst) in phis_first
        .chain(code.new_insts.iter().enumerate().rev().filter(|(_, new_inst)| new_inst.signature.opcode != Opcode::Phi))
    {
        let own = *positions[index].get_or_insert(root);
        for (operand_index, input) in new_inst.inputs.iter().enumerate() {
            let position = match new_inst.inputs.get(operand_index + 1) {
                Some(&NewOperand::Value(label)) => {
                    function.as_block(label).map_or(own, |from| function.terminator(from))
                }
                _ => own,
            };
            if let NewOperand::NewInst(used) = *input
                && code.new_insts[used].insertion_point.is_none()
                && code.new_insts[used].block == function.block_of(position)
                && positions[used].is_none_or(|other| function.precedes(position, other))
            {
                positions[used] = Some(position);
            }
            uses.push((input, position));
        }
    }
    let mut spilled_insts = vec![false; code.new_insts.len()];
    let mut spilled_values = Vec::<Value>::new();
    for (input, position) in uses {
        match *input {
            NewOperand::NewInst(index) if code.new_insts[index].width > 1 && !spilled_insts[index] => {
                let new_inst = &code.new_insts[index];
                let cost = state.cost_model.spill(new_inst.signature.result, new_inst.width);
                spilled_insts[index] =
                    cost > 0 && crosses_call(function, state, positions[index].unwrap_or(root), position);
                if spilled_insts[index] {
                    charges.push((cost, new_inst.node));
                }
            }
            NewOperand::Value(value) if !spilled_values.contains(&value) => {
                let Some((definition, (ty, width))) =
                    function.as_inst(value).zip(state.cost_model.vector(state.module, function.ty(value)))
                else {
                    continue;
                };
                let cost = state.cost_model.spill(ty, width);
                if cost > 0 && crosses_call(function, state, definition, position) {
                    spilled_values.push(value);
                    charges.push((cost, None));
                }
            }
            _ => {}
        }
    }
    charges
}

fn crosses_call(function: &Function, state: &mut FunctionState, definition: Inst, user: Inst) -> bool {
    state.call_crossings.has_call_between(function, state.control_flow, definition, user)
}
