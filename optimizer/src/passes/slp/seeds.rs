//! Finds where trees may start: neighbouring stores, chains of inserts, and reductions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::Facts;
use super::form::Form;
use super::lane::{Lane, Lanes, UNUSED, mask_into};
use super::plan::Roots;
use super::reduction::{is_inner, link};
use super::steps::{Input, Lowering, Step};
use super::tree::{Builder, NodeId};
use crate::analysis::{Address, Base, Calls, Effect};
use crate::ir::{Constant, Function, Inst, Module, Opcode, Type, Value, ValueKind};

/// What one walk over a function finds. Earlier trees may have deleted some of it by the time it is used.
#[derive(Default)]
pub(super) struct Candidates {
    /// Two or more stores of one block, with no call between them.
    pub stores: Vec<Vec<Inst>>,
    pub inserts: Vec<Inst>,
    pub reductions: Vec<Inst>,
    pub calls: Calls,
}

impl Candidates {
    pub fn of(function: &Function, module: &Module) -> Self {
        let (mut found, mut stores) = (Self::default(), Vec::new());
        for inst in function.blocks().flat_map(|block| function.insts(block)) {
            let opcode = function[inst].opcode;
            match Effect::of(function, module, inst) {
                Effect::Write => stores.push(inst),
                Effect::Anything => {
                    if opcode.is_call() {
                        found.calls.note(function, module, inst);
                    }
                    found.stores.extend((stores.len() > 1).then(|| stores.clone()));
                    stores.clear();
                }
                _ if opcode == Opcode::InsertElement => found.inserts.push(inst),
                _ if opcode.is_binary() || matches!(opcode, Opcode::Select | Opcode::Call) => {
                    let is_root = link(function, module, inst).is_some_and(|(form, operands)| {
                        // Two operands must be of a kind, unless more lie below one of them.
                        let opcodes =
                            operands.map(|operand| function.as_inst(operand).map(|inst| function[inst].opcode));
                        let may_go_on = opcodes.contains(&Some(form.opcode))
                            || (form.result == Type::BOOL && opcodes.contains(&Some(Opcode::Select)));
                        (may_go_on || (opcodes[0].is_some() && opcodes[0] == opcodes[1]))
                            && !is_inner(function, module, inst, &form)
                    });
                    found.reductions.extend(is_root.then_some(inst));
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

/// Sorts stores into runs of two or more neighbours of one type, each from its lowest address on.
pub(super) fn store_runs(function: &Function, facts: &mut Facts, stores: &[Inst]) -> Vec<Vec<Inst>> {
    // A second store to an address starts a new group.
    let mut groups: Vec<Vec<(i64, Inst)>> = Vec::new();
    let (mut open, mut taken) = (FxHashMap::<(Type, Base), usize>::default(), FxHashSet::default());
    for &store in stores.iter().filter(|&&store| facts.prices.stride(function.accessed_type(store)).is_some()) {
        let Address { base, offset } = facts.memory.aliasing.addresses.of_access(function, store);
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
        let stride = facts.prices.stride(function.accessed_type(group[0].1));
        group.sort_unstable();
        let neighbours = group.chunk_by(|a, b| b.0.checked_sub(a.0) == stride).filter(|run| run.len() > 1);
        runs.extend(neighbours.map(|run| run.iter().map(|store| store.1).collect()));
    }
    runs
}

/// `insertelement`s that each feed only the next.
pub(super) struct InsertChain {
    pub last: Inst,
    pub element: Type,
    pub lanes: Lanes,
    /// The vector that has the lanes which are not inserted, unless they are poison.
    pub base: Option<Value>,
}

impl InsertChain {
    pub fn ending_in(function: &Function, facts: &Facts, last: Inst) -> Option<Self> {
        let (element, width) = facts.prices.vector(facts.module, function[last].ty)?;
        let index = |insert: Inst| {
            let index = (function[insert].opcode == Opcode::InsertElement)
                .then(|| function.as_int(function.operand(insert, 2)))??;
            usize::try_from(index)
                .ok()
                .filter(|&index| index < width && function.block_of(insert) == function.block_of(last))
        };
        if function.only_user(function.result(last)).is_some_and(|next| index(next).is_some()) {
            return None;
        }
        let (mut lanes, mut vector) = (Lanes::from_elem(Lane::Any, width), function.result(last));
        while let Some((insert, index)) = function.as_inst(vector).and_then(|insert| Some((insert, index(insert)?)))
            && (insert == last || function.only_user(vector).is_some())
        {
            if lanes[index] == Lane::Any {
                lanes[index] = Lane::of(function, function.operand(insert, 1));
            }
            vector = function.operand(insert, 0);
        }
        let shows = lanes.contains(&Lane::Any) && function.kind(vector) != ValueKind::Constant(Constant::Poison);
        let is_worthwhile = lanes.iter().filter(|lane| lane.inst(function).is_some()).count() > 1;
        is_worthwhile.then_some(Self { last, element, lanes, base: shows.then_some(vector) })
    }
}

impl Builder<'_, '_, '_> {
    /// The node for a seed's lanes. They are packed in `order` and shuffled back, and `base` has those that are missing.
    pub fn root(&mut self, ty: Type, lanes: &Lanes, order: Option<&[usize]>, base: Option<Value>) -> Roots {
        let packed = order.map_or_else(|| lanes.clone(), |order| order.iter().map(|&lane| lanes[lane]).collect());
        let mut node = self.pack(ty, packed.clone());
        if order.is_some() || base.is_some() {
            let mut mask = mask_into(lanes, &packed);
            // Constants are taken along where they stand.
            let stays = |&index: &usize| lanes[index].is_constant() && lanes[index] == packed[index];
            (0..lanes.len()).filter(stays).for_each(|index| mask[index] = index as i8);
            let missing =
                (0..lanes.len()).map(|index| if lanes[index] == Lane::Any { index as i8 } else { UNUSED }).collect();
            let sources =
                [(node, mask)].into_iter().chain(base.map(|base| (self.existing(ty, base), missing))).collect();
            let way = self.gather(ty, lanes, sources);
            node = self.add(ty, lanes.clone(), way);
        }
        Roots { vectors: vec![node], scalars: Lanes::new() }
    }
}

impl Lowering<'_, '_, '_> {
    /// The vector that replaces a chain of inserts, ready by the place of the `last` of them.
    pub fn result(&mut self, node: NodeId, last: Inst) -> Input {
        let (block, ty, width) =
            (self.function.block_of(last), self.tree.nodes[node].ty, self.tree.nodes[node].lanes.len());
        match self.vector(node, block) {
            Input::Step(step) => {
                self.code.steps[step].anchor.get_or_insert(last);
                Input::Step(step)
            }
            // A vector of an earlier tree may stand further down. A step that uses it has it pulled up.
            Input::Value(value)
                if self.function.as_inst(value).is_some_and(|inst| {
                    self.function.block_of(inst) == block && !self.function.precedes(inst, last)
                }) =>
            {
                let inputs = [Input::Value(value), Input::Value(value), Input::Mask((0..width as i8).collect())];
                self.push(Step {
                    anchor: Some(last),
                    ..Step::new(Form::binary(Opcode::ShuffleVector, ty), width, inputs, block, 0)
                })
            }
            other => other,
        }
    }
}
