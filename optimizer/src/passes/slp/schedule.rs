//! Finds places for a plan's steps in their blocks.
//!
//! The scalars keep their order, and a step stands where the last of its members stood. But whatever an instruction
//! depends on is pulled ahead of it: its operands, and the earlier accesses and calls that it may not pass. If that
//! comes back to where it began, there is no order.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scalars::Fates;
use super::steps::{Input, Step};
use crate::analysis::{Aliasing, Effect};
use crate::ir::{Block, Function, Inst, Module, Opcode, Value};

/// The most instructions from a tree's first scalar in a block to its last.
const MAX_SPAN: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Item {
    Scalar(Inst),
    Step(usize),
}

/// Why there is no order, with the steps that are to blame.
pub(super) enum Conflict {
    Cycle(Vec<usize>),
    TooLong(Vec<usize>),
}

pub(super) struct Scheduler<'a, 'm, 's> {
    pub function: &'a Function<'a>,
    pub module: &'m Module<'s>,
    pub aliasing: &'a mut Aliasing<'m, 's>,
    pub steps: &'a [Step],
    pub fates: &'a Fates,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    Entered,
    Placed,
}

/// The part of one block that is ordered anew. Its vertices are its instructions and then all the steps.
struct Span {
    block: Block,
    insts: Vec<Inst>,
    positions: FxHashMap<Inst, usize>,
    states: Vec<State>,
    /// By vertex, its instructions that have an effect: their positions, and that effect.
    effects: Vec<SmallVec<[(usize, Effect); 1]>>,
    /// Those whose vertex is not placed yet, by position and vertex.
    open: BTreeSet<(usize, usize)>,
    /// What has been placed and waits for the next instruction that stays where it is.
    pulled: Vec<Item>,
}

/// Phis and their extracts go to the top of their block, ahead of any span.
pub(super) fn is_at_top(function: &Function, step: &Step) -> bool {
    step.anchor.is_some_and(|anchor| function[anchor].opcode == Opcode::Phi)
}

impl Scheduler<'_, '_, '_> {
    /// What goes before which instruction, in order. The steps at the top of a block are left out.
    pub fn run(mut self) -> Result<Vec<(Item, Inst)>, Conflict> {
        let replacements: FxHashMap<Inst, &Input> =
            self.fates.replaced.iter().map(|(inst, input)| (*inst, input)).collect();
        let mut by_block: Vec<usize> =
            (0..self.steps.len()).filter(|&step| !is_at_top(self.function, &self.steps[step])).collect();
        by_block.sort_by_key(|&step| self.steps[step].block);
        let mut order = Vec::new();
        for own in by_block.chunk_by(|&a, &b| self.steps[a].block == self.steps[b].block) {
            let mut span = self.span(own)?;
            let mut anchored: Vec<(usize, usize)> =
                own.iter().filter_map(|&step| Some((span.positions[&self.steps[step].anchor?], step))).collect();
            anchored.sort_unstable();
            let mut anchored = anchored.into_iter().peekable();
            let deleted: rustc_hash::FxHashSet<Inst> = self.fates.deleted.iter().map(|fate| fate.0).collect();
            for position in 0..span.insts.len() {
                let inst = span.insts[position];
                let stays = deleted.contains(&inst) || span.states[position] == State::Waiting;
                if !deleted.contains(&inst) && stays {
                    self.place(&mut span, position, &replacements)?;
                    span.pulled.pop();
                }
                if stays {
                    order.extend(span.pulled.drain(..).map(|item| (item, inst)));
                }
                while let Some((_, step)) = anchored.next_if(|&(anchor, _)| anchor == position) {
                    let vertex = span.insts.len() + step;
                    self.place(&mut span, vertex, &replacements)?;
                }
            }
            let end = self.function.terminator(span.block);
            let after = span.insts.last().and_then(|&last| self.function.insts_from(last).nth(1)).unwrap_or(end);
            order.extend(span.pulled.drain(..).map(|item| (item, after)));
            // The rest are gathered for a phi, and go to the block's end.
            let rest = own.iter().filter(|&&step| span.states[span.insts.len() + step] == State::Waiting);
            order.extend(rest.map(|&step| (Item::Step(step), end)));
        }
        Ok(order)
    }

    fn span(&self, own: &[usize]) -> Result<Span, Conflict> {
        let (function, block) = (self.function, self.steps[own[0]].block);
        let steps = || own.iter().map(|&step| &self.steps[step]);
        let members = || steps().flat_map(|step| step.members.iter().map(|member| member.0).chain(step.anchor));
        let inputs = steps().flat_map(|step| &step.inputs).filter_map(|input| match *input {
            Input::Value(value) => function.as_inst(value).filter(|&inst| function.block_of(inst) == block),
            _ => None,
        });
        let first = members().reduce(|a, b| if function.precedes(a, b) { a } else { b });
        let last = members().chain(inputs).reduce(|a, b| if function.precedes(a, b) { b } else { a });
        let mut insts = Vec::new();
        if let Some((first, last)) = first.zip(last) {
            insts.extend(
                function.insts_from(first).take_while(|&inst| !function.precedes(last, inst)).take(MAX_SPAN + 1),
            );
            if insts.len() > MAX_SPAN {
                let is_at_end = |step: &Step| step.members.iter().any(|member| member.0 == first || member.0 == last);
                return Err(Conflict::TooLong(
                    own.iter().copied().filter(|&step| is_at_end(&self.steps[step])).collect(),
                ));
            }
        }
        let positions: FxHashMap<Inst, usize> = insts.iter().copied().zip(0..).collect();
        let effect =
            |inst| Some((positions[&inst], Effect::of(function, self.module, inst))).filter(|it| it.1 != Effect::None);
        let mut effects: Vec<SmallVec<[(usize, Effect); 1]>> =
            insts.iter().map(|&inst| effect(inst).into_iter().collect()).collect();
        self.fates
            .deleted
            .iter()
            .filter_map(|fate| positions.get(&fate.0))
            .for_each(|&position| effects[position].clear());
        effects.resize(insts.len() + self.steps.len(), SmallVec::new());
        for &index in own {
            let step = &self.steps[index];
            if step.form.can_trap() || matches!(step.form.opcode, Opcode::Load | Opcode::Store) {
                effects[insts.len() + index].extend(step.members.iter().filter_map(|member| effect(member.0)));
            }
        }
        let open = effects
            .iter()
            .enumerate()
            .flat_map(|(vertex, own)| own.iter().map(move |effect| (effect.0, vertex)))
            .collect();
        Ok(Span {
            block,
            insts,
            positions,
            states: vec![State::Waiting; effects.len()],
            effects,
            open,
            pulled: Vec::new(),
        })
    }

    /// Places a vertex after all that it depends on.
    fn place(&mut self, span: &mut Span, start: usize, replacements: &FxHashMap<Inst, &Input>) -> Result<(), Conflict> {
        let mut stack: SmallVec<[(usize, Vec<usize>); 4]> = SmallVec::new();
        let mut next = Some(start);
        loop {
            match next.map(|vertex| (vertex, span.states[vertex])) {
                Some((_, State::Placed)) => {}
                Some((vertex, State::Waiting)) => {
                    span.states[vertex] = State::Entered;
                    stack.push((vertex, self.dependencies(span, vertex, replacements)));
                }
                Some((vertex, State::Entered)) => {
                    let cycle = stack.iter().map(|entry| entry.0).skip_while(|&other| other != vertex);
                    return Err(Conflict::Cycle(
                        cycle.filter_map(|vertex| vertex.checked_sub(span.insts.len())).collect(),
                    ));
                }
                None => {
                    let (vertex, _) = stack.pop().expect("its dependencies have just run out");
                    span.states[vertex] = State::Placed;
                    span.effects[vertex].iter().for_each(|effect| _ = span.open.remove(&(effect.0, vertex)));
                    let step = || Item::Step(vertex - span.insts.len());
                    span.pulled.push(span.insts.get(vertex).map_or_else(step, |&inst| Item::Scalar(inst)));
                }
            }
            let Some((_, rest)) = stack.last_mut() else { return Ok(()) };
            next = rest.pop();
        }
    }

    /// The vertices that must come first and have not been placed, the latest first.
    fn dependencies(&mut self, span: &Span, vertex: usize, replacements: &FxHashMap<Inst, &Input>) -> Vec<usize> {
        let (function, steps) = (self.function, self.steps);
        let of_step = |step: usize| {
            (steps[step].block == span.block && !is_at_top(function, &steps[step])).then_some(span.insts.len() + step)
        };
        let of_inst = |value: Value| span.positions.get(&function.as_inst(value)?).copied();
        let of_value = |value: Value| match replacements.get(&function.as_inst(value)?) {
            Some(Input::Step(step)) => of_step(*step),
            Some(Input::Value(other)) => of_inst(*other),
            Some(_) => None,
            None => of_inst(value),
        };
        let is_waiting = |&other: &usize| span.states[other] != State::Placed;
        let mut found: Vec<usize> = match span.insts.get(vertex) {
            Some(&inst) => function.operands(inst).filter_map(of_value).filter(is_waiting).collect(),
            None => {
                let of_input = |input: &Input| match *input {
                    Input::Step(step) => of_step(step),
                    Input::Value(value) => of_value(value),
                    _ => None,
                };
                steps[vertex - span.insts.len()].inputs.iter().filter_map(of_input).filter(is_waiting).collect()
            }
        };
        for &(position, effect) in &span.effects[vertex] {
            for &(earlier, other) in span.open.range(..(position, 0)).filter(|entry| entry.1 != vertex) {
                let its_effect = span.effects[other][0].1;
                if self.aliasing.must_keep_order(
                    function,
                    (span.insts[earlier], its_effect),
                    (span.insts[position], effect),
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
