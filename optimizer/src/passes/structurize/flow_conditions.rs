//! Builds the conditions of `Flow` blocks.
//!
//! If each edge into the block knows whether control is heading for the next node, the condition is an `i1` phi.
//! Otherwise the block compares a *selector*, which is an `i32` phi of the target's index, with the index of the next
//! node. One selector serves any number of targets, whereas a flag for each target would make the output quadratic. A
//! selector is created only where it is read.

use super::blocks::{self, SELECTOR};
use super::open_edge::{NodeIndex, OpenEdge, TargetChoice};
use crate::ir::{Block, Constant, Function, Inst, Opcode, Predicate, Type, Value};

/// A `Flow` block where several open edges end.
struct Join {
    block: Block,
    edges: Vec<(Block, TargetChoice)>,
    selector: Option<Inst>,
}

#[derive(Default)]
pub(super) struct FlowConditions {
    joins: Vec<Join>,
}

/// Whether control on an edge is heading for a given node.
#[derive(Clone, Copy)]
enum EdgeCondition {
    Fixed(bool),
    /// Control is heading for the node if the condition has this value.
    If(Value, bool),
}

/// Returns `None` if only a selector can tell. Control that was heading for a node before `target` never gets here, so
/// the result may be anything in that case.
fn edge_condition(choice: TargetChoice, target: NodeIndex) -> Option<EdgeCondition> {
    match choice {
        TargetChoice::Always(only) => Some(EdgeCondition::Fixed(only == target)),
        TargetChoice::Either(_, [yes, no]) if yes.min(no) != target => {
            Some(EdgeCondition::Fixed(yes.max(no) == target))
        }
        TargetChoice::Either(condition, [yes, _]) => Some(EdgeCondition::If(condition, yes == target)),
        TargetChoice::Joined(_) => None,
    }
}

/// Combines the conditions of the edges into `block` in a phi. Returns the phi, and the value that it has when control
/// is heading for the target.
fn merge(function: &mut Function, block: Block, edge_conditions: &[(Block, EdgeCondition)]) -> (Value, bool) {
    if let &[(_, EdgeCondition::If(condition, sense))] = edge_conditions {
        return (condition, sense);
    }
    let votes = |wanted| {
        edge_conditions
            .iter()
            .filter(|(_, edge_condition)| matches!(edge_condition, EdgeCondition::If(_, it) if *it == wanted))
            .count()
    };
    let sense = votes(true) >= votes(false);
    let mut entries = Vec::with_capacity(edge_conditions.len() * 2);
    for &(from, edge_condition) in edge_conditions {
        let value = match edge_condition {
            EdgeCondition::Fixed(is_target) => blocks::boolean(function, is_target == sense),
            EdgeCondition::If(condition, value) if value == sense => condition,
            EdgeCondition::If(condition, _) => {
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

impl FlowConditions {
    /// Records that `edges` join in `block`, and returns how to tell their targets apart afterwards.
    pub fn join_edges(&mut self, block: Block, edges: &[OpenEdge]) -> TargetChoice {
        if let [only] = edges {
            return only.choice;
        }
        let edges = edges.iter().map(|edge| (edge.from, edge.choice)).collect();
        self.joins.push(Join { block, edges, selector: None });
        TargetChoice::Joined(self.joins.len() - 1)
    }

    /// Builds a condition in `block`, where `edges` join. Returns the condition, and the value that it has when control
    /// is heading for `target`.
    pub fn test(
        &mut self,
        function: &mut Function,
        block: Block,
        choice: TargetChoice,
        edges: &[OpenEdge],
        target: NodeIndex,
    ) -> (Value, bool) {
        let unclear = |edge: &&OpenEdge| edge.first() == target && edge_condition(edge.choice, target).is_none();
        if !edges.iter().filter(unclear).all(|edge| self.conditions_at_earlier_join(edge, target).is_some()) {
            let operands = [choice, TargetChoice::Always(target)].map(|choice| self.number(function, block, choice));
            return (blocks::compare(function, block, Predicate::Eq, operands), true);
        }
        let mut of_edge = |edge: &OpenEdge| {
            if unclear(&edge)
                && let Some((join, edge_conditions)) = self.conditions_at_earlier_join(edge, target)
            {
                let (condition, sense) = merge(function, join, &edge_conditions);
                return EdgeCondition::If(condition, sense);
            }
            edge_condition(edge.choice, target).unwrap_or(EdgeCondition::Fixed(false))
        };
        let edge_conditions: Vec<_> = edges.iter().map(|edge| (edge.from, of_edge(edge))).collect();
        merge(function, block, &edge_conditions)
    }

    /// If `edge` has two targets left and an `i1` phi can tell them apart where they joined, returns that block and the
    /// conditions of its incoming edges. This happens after a loop with two exits, for example.
    fn conditions_at_earlier_join(
        &self,
        edge: &OpenEdge,
        target: NodeIndex,
    ) -> Option<(Block, Vec<(Block, EdgeCondition)>)> {
        let TargetChoice::Joined(index) = edge.choice else { return None };
        let join = &self.joins[index];
        if join.selector.is_some() || !edge.has_two_targets() {
            return None;
        }
        let edge_conditions = join.edges.iter().map(|&(from, choice)| Some((from, edge_condition(choice, target)?)));
        Some((join.block, edge_conditions.collect::<Option<_>>()?))
    }

    /// Returns a value that holds the index of the target at the end of `block`.
    fn number(&mut self, function: &mut Function, block: Block, choice: TargetChoice) -> Value {
        let mut constant = |target: NodeIndex| function.constant(SELECTOR, Constant::Int(target.into()));
        let inst = match choice {
            TargetChoice::Always(target) => return constant(target),
            TargetChoice::Either(condition, [yes, no]) => {
                let operands = [condition, constant(yes), constant(no)];
                blocks::compute(function, block, Opcode::Select, SELECTOR, &operands)
            }
            TargetChoice::Joined(index) => {
                let Join { block, selector, .. } = &mut self.joins[index];
                *selector.get_or_insert_with(|| blocks::add_phi(function, *block, SELECTOR, &[]))
            }
        };
        function.result(inst)
    }

    /// Fills in the entries of the selectors that are read. A selector reads only the selectors of earlier joins, so
    /// they are filled from last to first.
    pub fn finish(mut self, function: &mut Function) {
        while let Some(Join { edges, selector, .. }) = self.joins.pop() {
            let Some(phi) = selector else { continue };
            let entry = |(from, choice)| [self.number(function, from, choice), function.label(from)];
            let entries: Vec<Value> = edges.into_iter().flat_map(entry).collect();
            function.set_operands(phi, &entries);
        }
    }
}
