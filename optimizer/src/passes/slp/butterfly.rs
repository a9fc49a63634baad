//! Vectorizes the layers of a transform such as Hadamard's. A *butterfly* is the sum and the difference of two values.
//!
//! One vector computes all sums of a layer, and another all differences. Alternating opcodes would compute every sum
//! and every difference in twice as many lanes, and then drop half of them.

use smallvec::SmallVec;

use super::builder::{NodeCandidate, TreeBuilder};
use super::lane::{Lane, Lanes, distinct, mask_into};
use super::signature::Signature;
use super::tree::{NodeId, NodeKind, NodeOperand, VectorOp};
use crate::ir::{Flags, Function, Inst, Opcode, Role, Type, Value};

/// A smaller layer would have vectors of one lane.
const MIN_RESULTS: usize = 4;
/// A bundle may lack one in so many results of its layer.
const RESULTS_PER_MISSING: usize = 8;
/// A butterfly's other half is looked for among so many users of an operand.
const MAX_USERS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Butterfly {
    sum: Inst,
    difference: Inst,
}

/// Butterflies of one block, in the order of their sums.
pub(super) struct Layer(SmallVec<[Butterfly; 8]>);

/// Returns the opcodes of a butterfly, if `opcode` is one of them.
fn opcodes_of(opcode: Opcode) -> Option<[Opcode; 2]> {
    match opcode {
        Opcode::Add | Opcode::Sub => Some([Opcode::Add, Opcode::Sub]),
        Opcode::FAdd | Opcode::FSub => Some([Opcode::FAdd, Opcode::FSub]),
        _ => None,
    }
}

fn operands_of(function: &Function, inst: Inst) -> [Value; 2] {
    [0, 1].map(|index| function.operand(inst, index))
}

impl Butterfly {
    /// Returns the butterfly that `inst` is half of.
    fn of(function: &Function, inst: Inst) -> Option<Self> {
        let [add, sub] = opcodes_of(function[inst].opcode)?;
        let is_sum = function[inst].opcode == add;
        let [left, right] = operands_of(function, inst);
        let is_other_half = |&other: &Inst| {
            function[other].opcode == if is_sum { sub } else { add }
                && function.block_of(other) == function.block_of(inst)
                && [[left, right], [right, left]].contains(&operands_of(function, other))
        };
        // The search starts from the same operand in whichever order the two are written.
        let searched = function.as_inst(left).max(function.as_inst(right))?;
        let users = function.uses(function.result(searched), Role::Real).map(|operand| function.user(operand));
        let other = users.take(MAX_USERS).find(is_other_half)?;
        Some(if is_sum { Self { sum: inst, difference: other } } else { Self { sum: other, difference: inst } })
    }
}

impl Layer {
    /// Returns the layer whose results are `values`, which are distinct.
    pub fn of(function: &Function, values: &[Lane]) -> Option<Self> {
        let results = values.len().next_power_of_two();
        if results < MIN_RESULTS || values.len() < results - results / RESULTS_PER_MISSING {
            return None;
        }
        let block = function.block_of(values[0].inst(function)?);
        let mut butterflies = SmallVec::<[Butterfly; 8]>::new();
        for value in values {
            let inst = value.inst(function).filter(|&inst| function.block_of(inst) == block)?;
            let new = Butterfly::of(function, inst)?;
            match butterflies.iter().find(|old| old.sum == new.sum || old.difference == new.difference) {
                None => butterflies.push(new),
                Some(&old) if old == new => {}
                Some(_) => return None,
            }
        }
        butterflies.sort_unstable();
        // A vector instruction cannot compute one of its own operands.
        let is_result =
            |inst| butterflies.iter().any(|butterfly| [butterfly.sum, butterfly.difference].contains(&inst));
        let operands = butterflies.iter().flat_map(|butterfly| operands_of(function, butterfly.sum));
        let feeds_itself = operands.filter_map(|operand| function.as_inst(operand)).any(is_result);
        if 2 * butterflies.len() != results || feeds_itself { None } else { Some(Self(butterflies)) }
    }
}

impl TreeBuilder<'_, '_, '_> {
    /// Builds the nodes of a layer, and returns the gather of `lanes` from them.
    pub fn butterflies(&mut self, ty: Type, lanes: &[Lane], layer: &Layer) -> NodeCandidate {
        let nodes = self.build_layer(ty, layer);
        let sources = nodes.iter().map(|&node| (node, mask_into(lanes, &self.tree.nodes[node].lanes))).collect();
        let gather = self.gather(ty, lanes, sources);
        NodeCandidate { estimate: gather.estimate + self.estimate(nodes[0]) + self.estimate(nodes[1]), ..gather }
    }

    /// Returns the nodes of the sums and of the differences, and records their scalars.
    fn build_layer(&mut self, ty: Type, layer: &Layer) -> [NodeId; 2] {
        let function = self.function;
        let sums: SmallVec<[Inst; 8]> = layer.0.iter().map(|butterfly| butterfly.sum).collect();
        let differences: SmallVec<[Inst; 8]> = layer.0.iter().map(|butterfly| butterfly.difference).collect();
        let [left, right]: [Lanes; 2] = [0, 1]
            .map(|index| differences.iter().map(|&inst| Lane::of(function, function.operand(inst, index))).collect());
        // If the operands together are another layer, that is built first. Each operand is then a shuffle of its nodes.
        let inputs = distinct(&[&left[..], &right[..]].concat());
        self.depth += 1;
        let is_new = |lane: &Lane| lane.value().is_some_and(|value| !self.node_of_scalar.contains_key(&value));
        if self.has_room()
            && inputs.iter().all(is_new)
            && let Some(lower_layer) = Layer::of(function, &inputs)
        {
            self.build_layer(ty, &lower_layer);
        }
        let [left, right] = [left, right].map(|lanes| self.build_node(ty, lanes));
        self.depth -= 1;
        let operands = [left, right].map(NodeOperand::Vector);
        let of_operands = self.estimate(left) + self.estimate(right);
        [(sums, of_operands / 2), (differences, of_operands - of_operands / 2)].map(|(insts, share)| {
            let lanes: Lanes = insts.iter().map(|&inst| Lane::Value(function.result(inst))).collect();
            let op = VectorOp {
                signature: Signature::binary(function[insts[0]].opcode, ty),
                flags: insts.iter().fold(Flags::all(), |flags, &inst| flags & function[inst].flags),
                members: u64::MAX,
                interchanged: 0,
            };
            let cost =
                self.tree.operation_cost(function, &self.state.cost_model, &op.signature, &operands, lanes.len());
            let kind = NodeKind::Operation { op, operands: operands[..].into() };
            let estimate = share + cost - self.scalar_cost(&lanes);
            let node = self.add(ty, lanes.clone(), NodeCandidate { kind, estimate });
            self.record_scalars(node, &lanes, u64::MAX);
            node
        })
    }
}
