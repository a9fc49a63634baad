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
/// A butterfly's other half is looked for among so many users of an operand.
const MAX_USERS: usize = 8;

/// Butterflies of one block. A sum and a difference with the same index have the same operands.
pub(super) struct Layer {
    sums: SmallVec<[Inst; 8]>,
    differences: SmallVec<[Inst; 8]>,
}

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

/// Returns the sum and the difference of the butterfly that `inst` is half of.
fn butterfly_of(function: &Function, inst: Inst) -> Option<[Inst; 2]> {
    let [add, sub] = opcodes_of(function[inst].opcode)?;
    let is_sum = function[inst].opcode == add;
    let [left, right] = operands_of(function, inst);
    let is_partner = |&other: &Inst| {
        function[other].opcode == if is_sum { sub } else { add }
            && function.block_of(other) == function.block_of(inst)
            && [[left, right], [right, left]].contains(&operands_of(function, other))
    };
    // The search starts from the same operand in whichever order they are written.
    let searched = function.as_inst(left).max(function.as_inst(right))?;
    let users = function.uses(function.result(searched), Role::Real).map(|operand| function.user(operand));
    let partner = users.take(MAX_USERS).find(is_partner)?;
    Some(if is_sum { [inst, partner] } else { [partner, inst] })
}

impl Layer {
    /// Returns the layer whose results are `values`, which are distinct. One in eight of its results may be missing.
    pub fn of(function: &Function, values: &[Lane]) -> Option<Self> {
        let results = values.len().next_power_of_two();
        if results < MIN_RESULTS || values.len() < results - results / 8 {
            return None;
        }
        let block = function.block_of(values[0].inst(function)?);
        let mut layer = Self { sums: SmallVec::new(), differences: SmallVec::new() };
        for value in values {
            let inst = value.inst(function).filter(|&inst| function.block_of(inst) == block)?;
            let [sum, difference] = butterfly_of(function, inst)?;
            match (layer.sums.contains(&sum), layer.differences.contains(&difference)) {
                (false, false) => {
                    layer.sums.push(sum);
                    layer.differences.push(difference);
                }
                (true, true) => {}
                _ => return None,
            }
        }
        // An instruction cannot compute one of its own operands.
        let is_result = |value| {
            function.as_inst(value).is_some_and(|inst| layer.sums.contains(&inst) || layer.differences.contains(&inst))
        };
        let feeds_itself = layer.differences.iter().flat_map(|&inst| operands_of(function, inst)).any(is_result);
        if 2 * layer.sums.len() != results || feeds_itself { None } else { Some(layer) }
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

    fn build_layer(&mut self, ty: Type, layer: &Layer) -> [NodeId; 2] {
        let function = self.function;
        let [left, right]: [Lanes; 2] = [0, 1].map(|index| {
            layer.differences.iter().map(|&inst| Lane::of(function, function.operand(inst, index))).collect()
        });
        // If the operands together are another layer, each of them is a shuffle of that layer's two vectors.
        let inputs = distinct(&[&left[..], &right[..]].concat());
        self.depth += 1;
        let is_new = |lane: &Lane| lane.value().is_some_and(|value| !self.node_of_scalar.contains_key(&value));
        if self.has_room()
            && inputs.iter().all(is_new)
            && let Some(below) = Layer::of(function, &inputs)
        {
            self.build_layer(ty, &below);
        }
        let [left, right] = [left, right].map(|lanes| self.build_node(ty, lanes));
        self.depth -= 1;
        let operands = [left, right].map(NodeOperand::Vector);
        let below = self.estimate(left) + self.estimate(right);
        [(&layer.sums, below / 2), (&layer.differences, below - below / 2)].map(|(insts, share)| {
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
