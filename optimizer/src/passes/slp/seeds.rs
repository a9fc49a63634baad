//! Finds the seeds at which trees may start: consecutive stores, chains of inserts, reductions, and groups of
//! values.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::function_state::FunctionState;
use super::lane::{Lane, Lanes};
use super::reduction::{is_inner, reduction_op};
use super::value_groups::{self, ValueGroup};
use crate::analysis::{Address, Base, Calls, ControlFlow, Effect};
use crate::ir::{Block, Constant, Function, Inst, Module, Opcode, Type, Value, ValueKind};

/// Among so few stores, comparing all pairs is the quickest way to find that none are neighbours.
const FEW_STORES: usize = 8;

/// The possible seeds that one walk over a function finds. An earlier tree may delete some of them before they are
/// tried.
#[derive(Default)]
pub(super) struct Candidates {
    /// Groups of two or more stores in one block, with no call between them.
    pub stores: Vec<SmallVec<[Inst; 4]>>,
    pub inserts: Vec<Inst>,
    pub reductions: Vec<Inst>,
    pub value_groups: Vec<ValueGroup>,
    /// The `or`s that no other `or` continues. Each may end a merged load.
    pub last_ors: Vec<Inst>,
    pub calls: Calls,
}

impl Candidates {
    pub fn of(function: &Function, module: &Module, control_flow: &ControlFlow) -> Self {
        let mut found = Self::default();
        let ControlFlow { graph, dominators, .. } = control_flow;
        for &block in &graph.preorder {
            let is_back_edge = |&from: &Block| graph.descends_from(from, block);
            if graph.predecessors.of(block).iter().any(is_back_edge) {
                value_groups::add_accumulators(function, dominators, block, &mut found.value_groups);
            }
        }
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
                        found.stores.push(SmallVec::from_slice(&stores));
                    }
                    stores.clear();
                }
                _ if opcode == Opcode::InsertElement => found.inserts.push(inst),
                _ if opcode == Opcode::InsertValue => found.value_groups.extend(value_groups::fields(function, inst)),
                _ if opcode == Opcode::FCmp => found.value_groups.extend(value_groups::operands(function, inst)),
                _ if opcode.is_binary() || matches!(opcode, Opcode::Select | Opcode::Call) => {
                    let is_root = may_end_reduction(function, module, inst);
                    if opcode == Opcode::Or
                        && function
                            .only_user(function.result(inst))
                            .is_none_or(|user| function[user].opcode != Opcode::Or)
                    {
                        found.last_ors.push(inst);
                    }
                    if is_root {
                        found.reductions.push(inst);
                    } else if opcode.is_binary() && function[inst].ty.is_float() {
                        found.value_groups.extend(value_groups::operands(function, inst));
                    }
                }
                _ => {}
            }
        }
        let mut seen = FxHashSet::default();
        found.value_groups.retain(|group| seen.insert(group.insts.clone()));
        found
    }

    pub fn is_empty(&self) -> bool {
        self.stores.is_empty() && self.inserts.is_empty() && self.reductions.is_empty() && self.value_groups.is_empty()
    }
}

/// The reduction must continue below one of the two operands. For floats, it is enough that they have the same opcode
/// and block.
#[inline]
fn may_end_reduction(function: &Function, module: &Module, inst: Inst) -> bool {
    let Some((signature, operands)) = reduction_op(function, module, inst) else { return false };
    let insts = operands.map(|operand| function.as_inst(operand));
    let [first, second] = insts.map(|inst| inst.map(|inst| (function[inst].opcode, function.block_of(inst))));
    let continues = |&operand: &Inst| {
        let opcode = function[operand].opcode;
        (opcode == signature.opcode || signature.result == Type::BOOL && opcode == Opcode::Select)
            && function.only_user(function.result(operand)).is_some()
    };
    (signature.result.is_float() && first.is_some() && first == second || insts.iter().flatten().any(continues))
        && !is_inner(function, module, inst, &signature)
}

/// Sorts stores into runs of two or more consecutive stores of one type. Each run starts at its lowest address.
pub(super) fn store_runs(function: &Function, state: &mut FunctionState, stores: &[Inst]) -> Vec<Vec<Inst>> {
    let describe = |&inst: &Inst| {
        let ty = function.accessed_type(inst);
        let stride = state.cost_model.stride(ty)?;
        let Address { base, offset } = state.memory.aliasing.addresses.of_access(function, inst);
        Some(Store { inst, ty, base, offset, stride })
    };
    let stores: SmallVec<[Store; 8]> = stores.iter().filter_map(describe).collect();
    if stores.len() <= FEW_STORES && !stores.iter().any(|a| stores.iter().any(|b| a.is_followed_by(b))) {
        return Vec::new();
    }
    // A second store to an address starts a new group.
    let mut groups: Vec<SmallVec<[Store; 2]>> = Vec::new();
    let mut open = FxHashMap::<(Type, Base), usize>::default();
    let mut taken = FxHashSet::with_capacity_and_hasher(stores.len(), Default::default());
    for store in stores {
        let group = open.entry((store.ty, store.base)).or_insert(groups.len());
        if taken.contains(&(*group, store.offset)) {
            *group = groups.len();
        }
        taken.insert((*group, store.offset));
        groups.resize_with(groups.len().max(*group + 1), SmallVec::new);
        groups[*group].push(store);
    }
    let mut runs = Vec::new();
    for group in &mut groups {
        group.sort_unstable_by_key(|store| store.offset);
        let neighbours = group.chunk_by(Store::is_followed_by).filter(|run| run.len() > 1);
        runs.extend(neighbours.map(|run| run.iter().map(|store| store.inst).collect()));
    }
    runs
}

struct Store {
    inst: Inst,
    ty: Type,
    base: Base,
    offset: i64,
    stride: i64,
}

impl Store {
    fn is_followed_by(&self, next: &Self) -> bool {
        (self.ty, self.base) == (next.ty, next.base) && next.offset.checked_sub(self.offset) == Some(self.stride)
    }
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
