//! Finds groups of similar scalars that no store, insert or reduction collects. The users of such a group stay scalar,
//! and get their values by extracts.

use smallvec::SmallVec;

use super::function_state::FunctionState;
use super::lane::Lane;
use super::reduction::source_of;
use crate::analysis::Dominators;
use crate::ir::{Block, Function, Inst, Opcode, Predicate, Type, Value};

/// A block with more phis than this is searched only for groups among the first ones.
const MAX_PHIS: usize = 64;
const MAX_FIELDS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GroupKind {
    /// The phis of a loop header that are updated in the same way, such as several sums.
    Accumulators,
    /// The fields that a chain of `insertvalue`s puts together, such as a returned pair.
    Fields,
    /// The two operands of a floating-point operation.
    Operands,
}

impl GroupKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accumulators => "phis",
            Self::Fields => "fields",
            Self::Operands => "operands",
        }
    }
}

pub(super) struct ValueGroup {
    pub kind: GroupKind,
    /// Different instructions of one type and one block.
    pub insts: SmallVec<[Inst; 4]>,
}

/// Returns the instruction that computes a phi's value for the next iteration. The update of a counter is left out,
/// because a counter is needed as a scalar.
fn update_of(function: &Function, dominators: &Dominators, phi: Inst) -> Option<Inst> {
    let header = function.block_of(phi);
    let (value, _) = function.incoming(phi).find(|&(_, from)| dominators.dominates(header, from))?;
    let update = function.as_inst(value)?;
    let opcode = function[update].opcode;
    let is_counter = opcode == Opcode::Add && function.operands(update).any(|step| function.as_int(step).is_some());
    if is_counter || !(opcode.is_binary() || matches!(opcode, Opcode::Select | Opcode::Call)) {
        return None;
    }
    Some(update)
}

pub(super) fn add_accumulators(
    function: &Function,
    dominators: &Dominators,
    block: Block,
    groups: &mut Vec<ValueGroup>,
) {
    let mut found = SmallVec::<[((Type, Opcode, Option<Predicate>), SmallVec<[Inst; 4]>); 4]>::new();
    for phi in function.phis(block).take(MAX_PHIS).filter(|&phi| !function[phi].ty.is_pointer()) {
        let Some(update) = update_of(function, dominators, phi) else { continue };
        // A minimum and a maximum differ only in the condition of their select.
        let is_select = function[update].opcode == Opcode::Select;
        let condition = if is_select { function.as_inst(function.operand(update, 0)) } else { None };
        let key = (function[phi].ty, function[update].opcode, condition.map(|inst| function[inst].predicate));
        match found.iter_mut().find(|(other, _)| *other == key) {
            Some((_, phis)) => phis.push(phi),
            None => found.push((key, [phi][..].into())),
        }
    }
    let several = found.into_iter().map(|(_, insts)| insts).filter(|insts| insts.len() > 1);
    groups.extend(several.map(|insts| ValueGroup { kind: GroupKind::Accumulators, insts }));
}

/// Returns the group if `last` ends a chain of `insertvalue`s.
pub(super) fn fields(function: &Function, last: Inst) -> Option<ValueGroup> {
    if function.only_user(function.result(last)).is_some_and(|next| function[next].opcode == Opcode::InsertValue) {
        return None;
    }
    let chain = std::iter::successors(Some(last), |&insert| {
        function.defined_by(function.operand(insert, 0), Opcode::InsertValue)
    });
    let mut values: SmallVec<[Value; 4]> = chain.take(MAX_FIELDS).map(|insert| function.operand(insert, 1)).collect();
    values.reverse();
    group_of(function, GroupKind::Fields, &values)
}

/// Returns the group if both operands of `inst` are computed in the same way.
pub(super) fn operands(function: &Function, inst: Inst) -> Option<ValueGroup> {
    let mut values = [0, 1].map(|index| function.operand(inst, index));
    values.sort_by_key(|&value| function.as_inst(value));
    let group = group_of(function, GroupKind::Operands, &values)?;
    if function[group.insts[0]].opcode == function[group.insts[1]].opcode { Some(group) } else { None }
}

fn group_of(function: &Function, kind: GroupKind, values: &[Value]) -> Option<ValueGroup> {
    let mut insts = SmallVec::<[Inst; 4]>::new();
    for &value in values {
        let inst = function.as_inst(value).filter(|&inst| function[inst].opcode != Opcode::Load)?;
        let first = *insts.first().unwrap_or(&inst);
        if insts.contains(&inst)
            || function[inst].ty != function[first].ty
            || function.block_of(inst) != function.block_of(first)
        {
            return None;
        }
        insts.push(inst);
    }
    if insts.len() > 1 { Some(ValueGroup { kind, insts }) } else { None }
}

/// Orders the scalars by the addresses that they are computed from, so that their loads are consecutive.
pub(super) fn sort_by_source(function: &Function, state: &mut FunctionState, insts: &mut [Inst]) {
    let dominators = &state.control_flow.dominators;
    insts.sort_by_cached_key(|&inst| {
        let computed = if function[inst].opcode == Opcode::Phi { update_of(function, dominators, inst) } else { None };
        source_of(function, state, Lane::Value(function.result(computed.unwrap_or(inst)))).map(|(_, offset)| offset)
    });
}
