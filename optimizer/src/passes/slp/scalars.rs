//! Decides what becomes of a tree's scalars: each is deleted, replaced by an extract, or kept beside the vector.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::facts::Facts;
use super::form::Form;
use super::steps::{Code, Input, Step};
use super::tree::{NodeId, Tree};
use crate::analysis::Effect;
use crate::ir::{Function, Inst, Opcode, Role};

/// How far below a scalar the cost of keeping it is followed.
const KEEP_DEPTH: u32 = 3;

#[derive(Default)]
pub(super) struct Fates {
    /// Each with its cost and the node that it is a member of.
    pub deleted: Vec<(Inst, i32, Option<NodeId>)>,
    /// Those of them that still have users, and what these get instead.
    pub replaced: Vec<(Inst, Input)>,
}

struct Judge<'j, 'm, 's> {
    function: &'j Function<'j>,
    facts: &'j Facts<'m, 's>,
    tree: &'j Tree,
    code: &'j mut Code,
    /// The step and the lane of each member.
    homes: FxHashMap<Inst, (usize, usize)>,
    gone: FxHashSet<Inst>,
    /// All that was ever in `gone`, in the order in which it was added.
    order: Vec<Inst>,
    is_replaced: FxHashSet<Inst>,
    replaced: Vec<(Inst, Input)>,
}

impl Fates {
    /// Adds the extracts to `code`. `result` is the seed's last instruction and its replacement, if it has a result.
    pub fn decide(
        function: &Function,
        facts: &Facts,
        tree: &Tree,
        code: &mut Code,
        result: Option<(Inst, Input)>,
    ) -> Self {
        let values = code.steps.iter().flat_map(|step| &step.inputs).chain(result.iter().map(|result| &result.1));
        let inputs: Vec<Inst> = values
            .filter_map(|input| if let Input::Value(value) = *input { function.as_inst(value) } else { None })
            .collect();
        let (homes, gone, order, is_replaced, replaced) = Default::default();
        let mut judge = Judge { function, facts, tree, code, homes, gone, order, is_replaced, replaced };
        for (index, step) in judge.code.steps.iter().enumerate() {
            for &(member, lane) in &step.members {
                judge.homes.entry(member).or_insert((index, lane));
                judge.order.extend(judge.gone.insert(member).then_some(member));
            }
        }
        let members = judge.order.len();
        if let Some((root, input)) = result {
            judge.order.extend(judge.gone.insert(root).then_some(root));
            judge.replace(root, input);
        }
        let input_set = inputs.iter().copied().collect();
        judge.delete_unused(&input_set);
        for index in 0..members {
            let member = judge.order[index];
            if input_set.contains(&member) || !judge.is_unused(member) {
                judge.provide(member);
            }
        }
        let fate = |&inst: &Inst| {
            let node = judge.homes.get(&inst).and_then(|&(step, _)| judge.code.steps[step].node);
            (inst, judge.cost(inst), node)
        };
        Self {
            deleted: judge.order.iter().filter(|inst| judge.gone.contains(inst)).map(fate).collect(),
            replaced: judge.replaced,
        }
    }
}

impl Judge<'_, '_, '_> {
    fn cost(&self, inst: Inst) -> i32 {
        self.facts.prices.inst(self.function, self.facts.module, inst)
    }

    fn replace(&mut self, inst: Inst, input: Input) {
        self.is_replaced.insert(inst);
        self.replaced.push((inst, input));
    }

    fn is_unused(&self, inst: Inst) -> bool {
        let function = self.function;
        function.uses(function.result(inst), Role::Real).all(|operand| self.gone.contains(&function.user(operand)))
    }

    /// The operands that are instructions, in an order that does not depend on how they were written.
    fn operands(&self, inst: Inst) -> SmallVec<[Inst; 4]> {
        let mut operands: SmallVec<_> =
            self.function.operands(inst).filter_map(|operand| self.function.as_inst(operand)).collect();
        operands.sort_unstable();
        operands.dedup();
        operands
    }

    /// Adds what only served the scalars that go, such as their addresses.
    fn delete_unused(&mut self, inputs: &FxHashSet<Inst>) {
        let mut next = 0;
        while let Some(&inst) = self.order.get(next) {
            next += 1;
            for operand in self.operands(inst) {
                if !self.gone.contains(&operand)
                    && !inputs.contains(&operand)
                    && self.is_unused(operand)
                    && Effect::of(self.function, self.facts.module, operand).is_removable()
                {
                    self.gone.insert(operand);
                    self.order.push(operand);
                }
            }
        }
    }

    fn is_missing(&self, inst: Inst) -> bool {
        self.gone.contains(&inst) && !self.is_replaced.contains(&inst)
    }

    fn extract_cost(&self, inst: Inst) -> Option<i32> {
        let &(step, lane) = self.homes.get(&inst)?;
        let step = &self.code.steps[step];
        let is_pinned = step.node.is_some_and(|node| self.tree.nodes[node].is_pinned);
        (!is_pinned).then(|| self.facts.prices.extract(step.form.result, step.width, lane))
    }

    fn keep_cost(&self, inst: Inst, depth: u32) -> i32 {
        if depth == 0 || self.function[inst].opcode == Opcode::Phi {
            return super::prices::PROHIBITIVE;
        }
        let operands = self.operands(inst).into_iter().filter(|&operand| self.is_missing(operand));
        let cost = |operand| self.keep_cost(operand, depth - 1).min(self.extract_cost(operand).unwrap_or(i32::MAX));
        operands.map(cost).fold(self.cost(inst), i32::saturating_add)
    }

    /// Makes sure that a scalar's value is there for those who need it, in the cheaper way.
    fn provide(&mut self, needed: Inst) {
        let mut work: SmallVec<[Inst; 8]> = [needed][..].into();
        while let Some(inst) = work.pop() {
            if !self.is_missing(inst) {
                continue;
            }
            // A tie goes to the scalar, which need not wait for the vector.
            let Some(cost) = self.extract_cost(inst).filter(|&cost| cost < self.keep_cost(inst, KEEP_DEPTH)) else {
                self.gone.remove(&inst);
                work.extend(self.operands(inst));
                continue;
            };
            let (index, lane) = self.homes[&inst];
            let &Step { form, block, anchor, node, .. } = &self.code.steps[index];
            let (form, inputs) =
                (Form::binary(Opcode::ExtractElement, form.result), [Input::Step(index), Input::index(lane)]);
            self.code.steps.push(Step { anchor, node, ..Step::new(form, 1, inputs, block, cost) });
            self.replace(inst, Input::Step(self.code.steps.len() - 1));
        }
    }
}
