//! Finds the seeds at which trees may start: consecutive stores, chains of inserts, and reductions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::function_state::FunctionState;
use super::lane::{Lane, Lanes};
use super::reduction::{is_inner, reduction_op};
use crate::analysis::{Address, Base, Calls, Effect};
use crate::ir::{Constant, Function, Inst, Module, Opcode, Type, Value, ValueKind};

/// The possible seeds that one walk over a function finds. An earlier tree may delete some of them before they are
/// tried.
#[derive(Default)]
pub(super) struct Candidates {
    /// Groups of two or more stores in one block, with no call between them.
    pub stores: Vec<Vec<Inst>>,
    pub inserts: Vec<Inst>,
    pub reductions: Vec<Inst>,
    /// The `or`s that no other `or` continues. Each may end a merged load.
    pub last_ors: Vec<Inst>,
    pub calls: Calls,
}

impl Candidates {
    pub fn of(function: &Function, module: &Module) -> Self {
        let mut found = Self::default();
        let mut stores = Vec::new();
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            let opcode = function[inst].opcode;
            match Effect::of(function, module, inst) {
                Effect::Write => stores.push(inst),
                Effect::Unknown => {
                    if opcode.is_call() {
                        found.calls.note(function, module, inst);
                    }
                    if stores.len() > 1 {
                        found.stores.push(stores.clone());
                    }
                    stores.clear();
                }
                _ if opcode == Opcode::InsertElement => found.inserts.push(inst),
                _ if opcode.is_binary() || matches!(opcode, Opcode::Select | Opcode::Call) => {
                    let is_root = reduction_op(function, module, inst).is_some_and(|(signature, operands)| {
                        // The two operands must have the same opcode, unless the reduction may continue below one of
                        // them.
                        let opcodes =
                            operands.map(|operand| function.as_inst(operand).map(|inst| function[inst].opcode));
                        let may_go_on = opcodes.contains(&Some(signature.opcode))
                            || (signature.result == Type::BOOL && opcodes.contains(&Some(Opcode::Select)));
                        (may_go_on || (opcodes[0].is_some() && opcodes[0] == opcodes[1]))
                            && !is_inner(function, module, inst, &signature)
                    });
                    if opcode == Opcode::Or
                        && function
                            .only_user(function.result(inst))
                            .is_none_or(|user| function[user].opcode != Opcode::Or)
                    {
                        found.last_ors.push(inst);
                    }
                    if is_root {
                        found.reductions.push(inst);
                    }
                }
                _ => {}
            }
        }
        found
    }

    pub fn is_empty(&self) -> bool {
        self.stores.is_empty() && self.inserts.is_empty() && self.reductions.is_empty()
    }
}

/// Sorts stores into runs of two or more consecutive stores of one type. Each run starts at its lowest address.
pub(super) fn store_runs(function: &Function, state: &mut FunctionState, stores: &[Inst]) -> Vec<Vec<Inst>> {
    // A second store to an address starts a new group.
    let mut groups: Vec<Vec<(i64, Inst)>> = Vec::new();
    let mut open = FxHashMap::<(Type, Base), usize>::default();
    let mut taken = FxHashSet::default();
    for &store in stores.iter().filter(|&&store| state.cost_model.stride(function.accessed_type(store)).is_some()) {
        let Address { base, offset } = state.memory.aliasing.addresses.of_access(function, store);
        let group = open.entry((function.accessed_type(store), base)).or_insert(groups.len());
        if taken.contains(&(*group, offset)) {
            *group = groups.len();
        }
        taken.insert((*group, offset));
        groups.resize_with(groups.len().max(*group + 1), Vec::new);
        groups[*group].push((offset, store));
    }
    let mut runs = Vec::new();
    for mut group in groups.into_iter().filter(|group| group.len() > 1) {
        let stride = state.cost_model.stride(function.accessed_type(group[0].1));
        group.sort_unstable();
        let neighbours = group.chunk_by(|a, b| b.0.checked_sub(a.0) == stride).filter(|run| run.len() > 1);
        runs.extend(neighbours.map(|run| run.iter().map(|store| store.1).collect()));
    }
    runs
}

/// A chain of `insertelement`s in which each is used only by the next. LLVM calls this a build vector.
pub(super) struct InsertChain {
    pub last: Inst,
    pub element: Type,
    pub lanes: Lanes,
    /// The vector that supplies the lanes that are not inserted, or `None` if those lanes are poison.
    pub base: Option<Value>,
}

impl InsertChain {
    pub fn ending_in(function: &Function, state: &FunctionState, last: Inst) -> Option<Self> {
        let (element, width) = state.cost_model.vector(state.module, function[last].ty)?;
        let index = |insert: Inst| {
            if function[insert].opcode != Opcode::InsertElement {
                return None;
            }
            let index = function.as_int(function.operand(insert, 2))?;
            usize::try_from(index)
                .ok()
                .filter(|&index| index < width && function.block_of(insert) == function.block_of(last))
        };
        if function.only_user(function.result(last)).is_some_and(|next| index(next).is_some()) {
            return None;
        }
        let mut lanes = Lanes::from_elem(Lane::Any, width);
        let mut vector = function.result(last);
        while let Some((insert, index)) = function.as_inst(vector).and_then(|insert| Some((insert, index(insert)?)))
            && (insert == last || function.only_user(vector).is_some())
        {
            if lanes[index] == Lane::Any {
                lanes[index] = Lane::of(function, function.operand(insert, 1));
            }
            vector = function.operand(insert, 0);
        }
        if lanes.iter().filter(|lane| lane.inst(function).is_some()).count() < 2 {
            return None;
        }
        let needs_base = lanes.contains(&Lane::Any) && function.kind(vector) != ValueKind::Constant(Constant::Poison);
        let base = if needs_base { Some(vector) } else { None };
        Some(Self { last, element, lanes, base })
    }
}
