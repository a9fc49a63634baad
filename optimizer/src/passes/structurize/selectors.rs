//! The conditions of `Flow` blocks.
//!
//! Where each edge into the block knows whether control is bound for the next stop, an `i1` phi says so. Otherwise the
//! block compares a *selector*, a phi of the target's number. That is one phi however many targets pass by, where a
//! flag for each would make the output quadratic. Selectors are made only where they are read.

use super::blocks::{self, SELECTOR};
use super::pending::{Pending, Target};
use crate::ir::{Block, Constant, Function, Inst, Opcode, Predicate, Type, Value};

/// How to tell which of an edge's targets is meant.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    Always(Target),
    /// The first if the condition holds.
    Either(Value, [Target; 2]),
    /// The index of the meeting whose selector says.
    Met(usize),
}

struct Meeting {
    block: Block,
    edges: Vec<(Block, Choice)>,
    selector: Option<Inst>,
}

#[derive(Default)]
pub(super) struct Selectors {
    meetings: Vec<Meeting>,
}

/// Whether control on an edge is bound for a given stop.
#[derive(Clone, Copy)]
enum Answer {
    Fixed(bool),
    /// It is if the condition has this value.
    If(Value, bool),
}

/// Control that was bound for an earlier stop does not come here, so either answer will do for it.
fn answer(choice: Choice, target: Target) -> Option<Answer> {
    match choice {
        Choice::Always(only) => Some(Answer::Fixed(only == target)),
        Choice::Either(_, [yes, no]) if yes.min(no) != target => Some(Answer::Fixed(yes.max(no) == target)),
        Choice::Either(condition, [yes, _]) => Some(Answer::If(condition, yes == target)),
        Choice::Met(_) => None,
    }
}

/// One answer for a block, from those for the edges into it: a phi, and the value that it has for yes.
fn merge(function: &mut Function, block: Block, answers: &[(Block, Answer)]) -> (Value, bool) {
    if let &[(_, Answer::If(condition, sense))] = answers {
        return (condition, sense);
    }
    let votes =
        |wanted| answers.iter().filter(|(_, answer)| matches!(answer, Answer::If(_, it) if *it == wanted)).count();
    let sense = votes(true) >= votes(false);
    let mut entries = Vec::with_capacity(answers.len() * 2);
    for &(from, answer) in answers {
        let value = match answer {
            Answer::Fixed(is_bound) => blocks::boolean(function, is_bound == sense),
            Answer::If(condition, value) if value == sense => condition,
            Answer::If(condition, _) => {
                let operands = [condition, blocks::boolean(function, true)];
                let inverse = blocks::compute(function, from, Opcode::Xor, Type::BOOL, &operands);
                function.result(inverse)
            }
        };
        entries.extend([value, function.label(from)]);
    }
    let phi = blocks::add_phi(function, block, Type::BOOL, &entries);
    (function.result(phi), sense)
}

impl Selectors {
    /// The choice once `edges` have met in `block`.
    pub fn meet(&mut self, block: Block, edges: &[Pending]) -> Choice {
        if let [only] = edges {
            return only.choice;
        }
        let edges = edges.iter().map(|edge| (edge.from, edge.choice)).collect();
        self.meetings.push(Meeting { block, edges, selector: None });
        Choice::Met(self.meetings.len() - 1)
    }

    /// A condition in the block where `edges` meet, and the value that it has if control is bound for `target`.
    pub fn test(
        &mut self,
        function: &mut Function,
        (block, choice): (Block, Choice),
        edges: &[Pending],
        target: Target,
    ) -> (Value, bool) {
        let unclear = |edge: &&Pending| edge.first() == target && answer(edge.choice, target).is_none();
        if !edges.iter().filter(unclear).all(|edge| self.earlier_answers(edge, target).is_some()) {
            let operands = [choice, Choice::Always(target)].map(|choice| self.number(function, block, choice));
            return (blocks::compare(function, block, Predicate::Eq, operands), true);
        }
        let mut of_edge = |edge: &Pending| match self.earlier_answers(edge, target).filter(|_| unclear(&edge)) {
            Some((meeting, answers)) => {
                let (condition, sense) = merge(function, meeting, &answers);
                Answer::If(condition, sense)
            }
            None => answer(edge.choice, target).unwrap_or(Answer::Fixed(false)),
        };
        let answers: Vec<_> = edges.iter().map(|edge| (edge.from, of_edge(edge))).collect();
        merge(function, block, &answers)
    }

    /// Where an edge's last two targets met, if a flag there can tell them apart, as after a loop with two exits.
    fn earlier_answers(&self, edge: &Pending, target: Target) -> Option<(Block, Vec<(Block, Answer)>)> {
        let Choice::Met(index) = edge.choice else { return None };
        let meeting = Some(&self.meetings[index]).filter(|it| it.selector.is_none() && edge.has_two_targets())?;
        let answers = meeting.edges.iter().map(|&(from, choice)| Some((from, answer(choice, target)?)));
        Some((meeting.block, answers.collect::<Option<_>>()?))
    }

    /// The target's number at the end of `block`.
    fn number(&mut self, function: &mut Function, block: Block, choice: Choice) -> Value {
        let mut constant = |target: Target| function.constant(SELECTOR, Constant::Int(target.into()));
        let inst = match choice {
            Choice::Always(target) => return constant(target),
            Choice::Either(condition, [yes, no]) => {
                let operands = [condition, constant(yes), constant(no)];
                blocks::compute(function, block, Opcode::Select, SELECTOR, &operands)
            }
            Choice::Met(index) => {
                let Meeting { block, selector, .. } = &mut self.meetings[index];
                *selector.get_or_insert_with(|| blocks::add_phi(function, *block, SELECTOR, &[]))
            }
        };
        function.result(inst)
    }

    /// Fills in the selectors that are read. One reads only those of earlier meetings.
    pub fn finish(mut self, function: &mut Function) {
        while let Some(Meeting { edges, selector, .. }) = self.meetings.pop() {
            let Some(phi) = selector else { continue };
            let entry = |(from, choice)| [self.number(function, from, choice), function.label(from)];
            let entries: Vec<Value> = edges.into_iter().flat_map(entry).collect();
            function.set_operands(phi, &entries);
        }
    }
}
