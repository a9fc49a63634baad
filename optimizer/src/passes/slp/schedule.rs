//! Finds a position in its block for each new instruction of a plan.
//!
//! The scalars keep their order, and a new instruction goes where its last member was. Whatever an instruction depends
//! on is moved ahead of it: its operands, and the earlier accesses and calls that it may not pass. If the dependencies
//! form a cycle, the plan cannot be scheduled.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::external_uses::ScalarChanges;
use super::lowering::{NewInst, NewOperand};
use crate::analysis::{Access, Aliasing, Effect};
use crate::ir::{Block, Function, Inst, Module, Opcode, Value};

/// The most instructions from a tree's first scalar in a block to its last.
const MAX_REGION_SIZE: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScheduledItem {
    Scalar(Inst),
    NewInst(usize),
}

/// Why a plan cannot be scheduled, with the indices of the new instructions that cause it.
pub(super) enum ScheduleError {
    Cycle(Vec<usize>),
    TooLong(Vec<usize>),
}

pub(super) struct Scheduler<'a, 'm, 's> {
    pub function: &'a Function<'a>,
    pub module: &'m Module<'s>,
    pub aliasing: &'a mut Aliasing<'m, 's>,
    pub new_insts: &'a [NewInst],
    pub scalar_changes: &'a ScalarChanges,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum VisitState {
    Waiting,
    Entered,
    Scheduled,
}

/// The part of one block that is reordered. The vertices of its dependency graph are its own instructions, followed by
/// all new instructions.
struct SchedulingRegion {
    block: Block,
    insts: Vec<Inst>,
    positions: FxHashMap<Inst, usize>,
    states: Vec<VisitState>,
    /// For each vertex, the position and the effect of each of its instructions that has an effect.
    effects: Vec<SmallVec<[(usize, Effect); 1]>>,
    /// The instructions with an effect whose vertex is not yet scheduled, as pairs of a position and a vertex.
    open: BTreeSet<(usize, usize)>,
    /// The scheduled items that will go before the next instruction that does not move.
    ready: Vec<ScheduledItem>,
}

/// Vector phis and their extracts go to the top of their block, ahead of any scheduling region.
pub(super) fn is_at_top(function: &Function, new_inst: &NewInst) -> bool {
    new_inst.insertion_point.is_some_and(|insertion_point| function[insertion_point].opcode == Opcode::Phi)
}

impl Scheduler<'_, '_, '_> {
    /// Returns each item to place, with the instruction before which it goes, in order. The new instructions at the top
    /// of a block are left out.
    pub fn run(mut self) -> Result<Vec<(ScheduledItem, Inst)>, ScheduleError> {
        let replacements: FxHashMap<Inst, &NewOperand> =
            self.scalar_changes.replaced.iter().map(|(inst, input)| (*inst, input)).collect();
        let mut by_block: Vec<usize> = (0..self.new_insts.len())
            .filter(|&new_inst| !is_at_top(self.function, &self.new_insts[new_inst]))
            .collect();
        by_block.sort_by_key(|&new_inst| self.new_insts[new_inst].block);
        let mut order = Vec::new();
        for own in by_block.chunk_by(|&a, &b| self.new_insts[a].block == self.new_insts[b].block) {
            let mut region = self.region(own)?;
            let mut by_position: Vec<(usize, usize)> = own
                .iter()
                .filter_map(|&new_inst| Some((region.positions[&self.new_insts[new_inst].insertion_point?], new_inst)))
                .collect();
            by_position.sort_unstable();
            let mut by_position = by_position.into_iter().peekable();
            let deleted: rustc_hash::FxHashSet<Inst> =
                self.scalar_changes.deleted.iter().map(|scalar| scalar.inst).collect();
            for position in 0..region.insts.len() {
                let inst = region.insts[position];
                let stays = deleted.contains(&inst) || region.states[position] == VisitState::Waiting;
                if !deleted.contains(&inst) && stays {
                    self.schedule_vertex(&mut region, position, &replacements)?;
                    region.ready.pop();
                }
                if stays {
                    order.extend(region.ready.drain(..).map(|item| (item, inst)));
                }
                while let Some((_, new_inst)) = by_position.next_if(|&(insertion_point, _)| insertion_point == position)
                {
                    let vertex = region.insts.len() + new_inst;
                    self.schedule_vertex(&mut region, vertex, &replacements)?;
                }
            }
            let end = self.function.terminator(region.block);
            let after = region.insts.last().and_then(|&last| self.function.insts_from(last).nth(1)).unwrap_or(end);
            order.extend(region.ready.drain(..).map(|item| (item, after)));
            // The remaining instructions gather an operand of a phi, and go to the end of the block.
            let rest =
                own.iter().filter(|&&new_inst| region.states[region.insts.len() + new_inst] == VisitState::Waiting);
            order.extend(rest.map(|&new_inst| (ScheduledItem::NewInst(new_inst), end)));
        }
        Ok(order)
    }

    fn region(&self, own: &[usize]) -> Result<SchedulingRegion, ScheduleError> {
        let function = self.function;
        let block = self.new_insts[own[0]].block;
        let new_insts = || own.iter().map(|&new_inst| &self.new_insts[new_inst]);
        let members = || {
            new_insts()
                .flat_map(|new_inst| new_inst.members.iter().map(|member| member.0).chain(new_inst.insertion_point))
        };
        let inputs = new_insts().flat_map(|new_inst| &new_inst.inputs).filter_map(|input| match *input {
            NewOperand::Value(value) => function.as_inst(value).filter(|&inst| function.block_of(inst) == block),
            _ => None,
        });
        let first = members().reduce(|a, b| if function.precedes(a, b) { a } else { b });
        let last = members().chain(inputs).reduce(|a, b| if function.precedes(a, b) { b } else { a });
        let mut insts = Vec::new();
        if let Some((first, last)) = first.zip(last) {
            insts.extend(
                function.insts_from(first).take_while(|&inst| !function.precedes(last, inst)).take(MAX_REGION_SIZE + 1),
            );
            if insts.len() > MAX_REGION_SIZE {
                let is_at_end =
                    |new_inst: &NewInst| new_inst.members.iter().any(|member| member.0 == first || member.0 == last);
                return Err(ScheduleError::TooLong(
                    own.iter().copied().filter(|&new_inst| is_at_end(&self.new_insts[new_inst])).collect(),
                ));
            }
        }
        let positions: FxHashMap<Inst, usize> = insts.iter().copied().zip(0..).collect();
        let effect =
            |inst| Some((positions[&inst], Effect::of(function, self.module, inst))).filter(|it| it.1 != Effect::None);
        let mut effects: Vec<SmallVec<[(usize, Effect); 1]>> =
            insts.iter().map(|&inst| effect(inst).into_iter().collect()).collect();
        self.scalar_changes
            .deleted
            .iter()
            .filter_map(|scalar| positions.get(&scalar.inst))
            .for_each(|&position| effects[position].clear());
        effects.resize(insts.len() + self.new_insts.len(), SmallVec::new());
        for &index in own {
            let new_inst = &self.new_insts[index];
            if new_inst.signature.can_trap() || matches!(new_inst.signature.opcode, Opcode::Load | Opcode::Store) {
                effects[insts.len() + index].extend(new_inst.members.iter().filter_map(|member| effect(member.0)));
            }
        }
        let open = effects
            .iter()
            .enumerate()
            .flat_map(|(vertex, own)| own.iter().map(move |effect| (effect.0, vertex)))
            .collect();
        Ok(SchedulingRegion {
            block,
            insts,
            positions,
            states: vec![VisitState::Waiting; effects.len()],
            effects,
            open,
            ready: Vec::new(),
        })
    }

    /// Schedules the vertex `start` after everything that it depends on.
    fn schedule_vertex(
        &mut self,
        region: &mut SchedulingRegion,
        start: usize,
        replacements: &FxHashMap<Inst, &NewOperand>,
    ) -> Result<(), ScheduleError> {
        let mut stack: SmallVec<[(usize, Vec<usize>); 4]> = SmallVec::new();
        let mut next = Some(start);
        loop {
            match next.map(|vertex| (vertex, region.states[vertex])) {
                Some((_, VisitState::Scheduled)) => {}
                Some((vertex, VisitState::Waiting)) => {
                    region.states[vertex] = VisitState::Entered;
                    stack.push((vertex, self.dependencies(region, vertex, replacements)));
                }
                Some((vertex, VisitState::Entered)) => {
                    let cycle = stack.iter().map(|entry| entry.0).skip_while(|&other| other != vertex);
                    return Err(ScheduleError::Cycle(
                        cycle.filter_map(|vertex| vertex.checked_sub(region.insts.len())).collect(),
                    ));
                }
                None => {
                    let (vertex, _) = stack.pop().expect("its dependencies have just run out");
                    region.states[vertex] = VisitState::Scheduled;
                    region.effects[vertex].iter().for_each(|effect| _ = region.open.remove(&(effect.0, vertex)));
                    let new_inst = || ScheduledItem::NewInst(vertex - region.insts.len());
                    region
                        .ready
                        .push(region.insts.get(vertex).map_or_else(new_inst, |&inst| ScheduledItem::Scalar(inst)));
                }
            }
            let Some((_, rest)) = stack.last_mut() else { return Ok(()) };
            next = rest.pop();
        }
    }

    /// Returns the unscheduled vertices that must come before `vertex`, the latest first.
    fn dependencies(
        &mut self,
        region: &SchedulingRegion,
        vertex: usize,
        replacements: &FxHashMap<Inst, &NewOperand>,
    ) -> Vec<usize> {
        let function = self.function;
        let new_insts = self.new_insts;
        let of_new_inst = |new_inst: usize| {
            let is_in_region = new_insts[new_inst].block == region.block && !is_at_top(function, &new_insts[new_inst]);
            if is_in_region { Some(region.insts.len() + new_inst) } else { None }
        };
        let of_inst = |value: Value| region.positions.get(&function.as_inst(value)?).copied();
        let of_value = |value: Value| match replacements.get(&function.as_inst(value)?) {
            Some(NewOperand::NewInst(new_inst)) => of_new_inst(*new_inst),
            Some(NewOperand::Value(other)) => of_inst(*other),
            Some(_) => None,
            None => of_inst(value),
        };
        let is_waiting = |&other: &usize| region.states[other] != VisitState::Scheduled;
        let mut found: Vec<usize> = match region.insts.get(vertex) {
            Some(&inst) => function.operands(inst).filter_map(of_value).filter(is_waiting).collect(),
            None => {
                let of_input = |input: &NewOperand| match *input {
                    NewOperand::NewInst(new_inst) => of_new_inst(new_inst),
                    NewOperand::Value(value) => of_value(value),
                    _ => None,
                };
                new_insts[vertex - region.insts.len()].inputs.iter().filter_map(of_input).filter(is_waiting).collect()
            }
        };
        for &(position, effect) in &region.effects[vertex] {
            for &(earlier, other) in region.open.range(..(position, 0)).filter(|entry| entry.1 != vertex) {
                let its_effect = region.effects[other][0].1;
                if self.aliasing.must_keep_order(
                    function,
                    Access { inst: region.insts[earlier], effect: its_effect },
                    Access { inst: region.insts[position], effect },
                ) {
                    found.push(other);
                }
            }
        }
        found.sort_unstable_by(|a, b| b.cmp(a));
        found.dedup();
        found
    }
}
