//! Builds a tree from a bundle, by recursing through its operands.
//!
//! While the tree is small, the builder tries every way to produce a bundle, and keeps the way with the lowest cost
//! estimate. An estimate assumes that all scalars are deleted and that no node is shared. The nodes of the rejected ways
//! stay in the tree, but the root does not reach them.

use smallvec::SmallVec;

use super::builder::{NodeCandidate, TreeBuilder};
use super::butterfly::Layer;
use super::cost_model::INVALID_COST;
use super::gather::GatherSequence;
use super::lane::{Lane, Lanes, Mask, UNUSED, distinct, mask_into, used};
use super::loads::UncoveredLoads;
use super::opcodes::OpcodeChoice;
use super::signature::Signature;
use super::tree::{NodeId, NodeKind, NodeOperand, Roots, Source, VectorOp};
use crate::ir::{Block, Inst, Opcode, Type, Value};

/// Once a tree has used an eighth of its nodes, only the first way to produce a bundle is tried. Otherwise the rival
/// ways at the bottom of one operand would use up the nodes that the other operands need.
const RIVALS_DIVISOR: usize = 8;
/// Phis are vectorized only in blocks with at most this many incoming edges.
const MAX_PHI_ENTRIES: usize = 16;
/// A shared node counts once for each path to it, so estimates can grow exponentially. They are clamped to this value,
/// at which the estimates of three operands still cannot outweigh an operation that the target lacks.
const MIN_ESTIMATE: i32 = -INVALID_COST / 4;

/// A way to produce a bundle from new nodes.
enum Way {
    Butterflies(Layer),
    Operation(OpcodeChoice),
    Split,
}

/// Returns the lanes that are in `set`, with [`Lane::Any`] in place of the others.
fn only(lanes: &[Lane], set: u64) -> Lanes {
    lanes.iter().enumerate().map(|(index, &lane)| if set & 1 << index == 0 { Lane::Any } else { lane }).collect()
}

fn mask_of(set: u64, width: usize) -> Mask {
    (0..width).map(|index| if set & 1 << index == 0 { UNUSED } else { index as i8 }).collect()
}

impl TreeBuilder<'_, '_, '_> {
    /// Builds the node for a seed's lanes. With `order`, the lanes are vectorized in that order and then shuffled back.
    /// `base` is a vector that supplies the missing lanes.
    pub fn root(&mut self, ty: Type, lanes: &Lanes, order: Option<&[usize]>, base: Option<Value>) -> Roots {
        let packed = order.map_or_else(|| lanes.clone(), |order| order.iter().map(|&lane| lanes[lane]).collect());
        let mut node = self.build_node(ty, packed.clone());
        if order.is_some() || base.is_some() {
            let mut mask = mask_into(lanes, &packed);
            // A constant that is already in its lane comes from the node too.
            let stays = |&index: &usize| lanes[index].is_constant() && lanes[index] == packed[index];
            (0..lanes.len()).filter(stays).for_each(|index| mask[index] = index as i8);
            let missing =
                (0..lanes.len()).map(|index| if lanes[index] == Lane::Any { index as i8 } else { UNUSED }).collect();
            let sources =
                [(node, mask)].into_iter().chain(base.map(|base| (self.existing(ty, base), missing))).collect();
            let candidate = self.gather(ty, lanes, sources);
            node = self.add(ty, lanes.clone(), candidate);
        }
        Roots { vectors: vec![node], scalars: Lanes::new(), losing_estimate: None }
    }

    /// Returns the node for a bundle. All lanes must be available where the bundle is used.
    pub fn build_node(&mut self, ty: Type, lanes: Lanes) -> NodeId {
        if lanes.iter().all(|lane| lane.value().is_none()) {
            return self.add(ty, lanes, NodeCandidate::plain_gather(0));
        }
        let next = self.tree.nodes.next_key();
        let node = *self.bundles.entry((ty, lanes.clone())).or_insert(next);
        if node != next {
            return node;
        }
        // The operands of a phi may lead back to this bundle, and then find this placeholder.
        self.add(ty, lanes.clone(), NodeCandidate::plain_gather(0));
        let gather = NodeCandidate::plain_gather(GatherSequence::plain_cost(&self.state.cost_model, ty, &lanes));
        self.depth += 1;
        let best = self
            .best_candidate(node, ty, &lanes)
            .filter(|candidate| candidate.estimate <= gather.estimate + self.tree_options.slack);
        self.depth -= 1;
        match best.as_ref().map(|candidate| &candidate.kind) {
            Some(NodeKind::Operation { op, .. }) => self.record_scalars(node, &lanes, op.members),
            Some(NodeKind::Gather(sources)) => {
                let taken = sources.iter().flat_map(|(_, mask)| used(mask)).fold(0, |set, (lane, _)| set | 1 << lane);
                self.record_scalars(node, &lanes, taken);
            }
            Some(_) => self.record_scalars(node, &lanes, u64::MAX),
            None => {}
        }
        let NodeCandidate { kind, estimate } = best.unwrap_or(gather);
        let node_data = &mut self.tree.nodes[node];
        node_data.kind = kind;
        node_data.estimate = estimate.max(MIN_ESTIMATE);
        node
    }

    fn best_candidate(&mut self, node: NodeId, ty: Type, lanes: &[Lane]) -> Option<NodeCandidate> {
        if self.state.has_vector(self.function, ty, lanes) {
            // Lowering takes that vector in place of the gather.
            return Some(NodeCandidate::plain_gather(-self.scalar_cost(lanes).min(lanes.len() as i32)));
        }
        if let Some(load) = self.consecutive_load(ty, lanes) {
            return Some(load);
        }
        let values = distinct(lanes);
        if values.iter().all(|lane| lane.inst(self.function).is_none()) {
            return None;
        }
        if let Some(shuffled) = self.shuffle_of_known(ty, lanes, &values) {
            return Some(shuffled);
        }
        if values.len() < 2 && lanes.iter().all(|lane| !lane.is_constant()) {
            return None;
        }
        if !self.has_room() {
            return None;
        }
        let is_sparse = values.len() > 1 && values.len().next_power_of_two() < lanes.len();
        if !is_sparse && let Some(phi) = self.phi(node, ty, lanes) {
            return Some(phi);
        }
        let opcode_choices = self.opcode_choices(ty, lanes);
        let is_uniform = opcode_choices.iter().any(|opcodes| opcodes.copied == 0);
        let tries_split = is_sparse || !is_uniform;
        let mut ways = SmallVec::<[Way; 2]>::new();
        if let Some(layer) = Layer::of(self.function, &values) {
            ways.push(Way::Butterflies(layer));
        }
        ways.extend(opcode_choices.into_iter().map(Way::Operation));
        if tries_split {
            ways.push(Way::Split);
        }
        if self.tree.nodes.len() > self.tree_options.max_nodes / RIVALS_DIVISOR {
            ways.truncate(1);
        }
        // One way must not see the nodes that another has added. Otherwise the whole bundle would look like a shuffle of
        // one of its parts, or a part like a shuffle of the whole.
        let has_rivals = ways.len() > 1;
        let recorded_before = self.recorded.len();
        let mut best = None::<(NodeCandidate, Vec<(Value, NodeId)>)>;
        for way in ways {
            let candidate = match way {
                Way::Butterflies(layer) => Some(self.butterflies(ty, lanes, &layer)),
                Way::Operation(opcodes) => Some(self.operation(ty, lanes, opcodes)),
                Way::Split => self.split(ty, lanes, &values),
            };
            let records = if has_rivals { self.forget_scalars(recorded_before) } else { Vec::new() };
            if let Some(candidate) = candidate
                && best.as_ref().is_none_or(|(best, _)| candidate.estimate < best.estimate)
            {
                best = Some((candidate, records));
            }
        }
        let (candidate, records) = best?;
        records.into_iter().for_each(|(value, node)| self.record_scalar(value, node));
        Some(candidate)
    }

    fn phi(&mut self, node: NodeId, ty: Type, lanes: &[Lane]) -> Option<NodeCandidate> {
        let function = self.function;
        let phi = |lane: &Lane| match *lane {
            Lane::Any => Some(None),
            _ => function.defined_by(lane.value()?, Opcode::Phi).map(Some),
        };
        let phis: SmallVec<[Option<Inst>; 8]> = lanes.iter().map(phi).collect::<Option<_>>()?;
        let first = *phis.iter().flatten().next()?;
        let block = function.block_of(first);
        let can_gather_in = |(_, from): (Value, Block)| {
            let opcode = function[function.terminator(from)].opcode;
            self.state.control_flow.graph.is_reachable(from) && matches!(opcode, Opcode::Br | Opcode::Switch)
        };
        if function.operand_count(first) > 2 * MAX_PHI_ENTRIES
            || phis.iter().flatten().any(|&phi| function.block_of(phi) != block)
            || !function.incoming(first).all(can_gather_in)
        {
            return None;
        }
        self.record_scalars(node, lanes, u64::MAX);
        let mut entries = Vec::<(NodeId, Block)>::new();
        let mut estimate = 0;
        for (_, from) in function.incoming(first) {
            let value = |phi: Inst| function.incoming(phi).find(|entry| entry.1 == from).map(|entry| entry.0);
            let lanes = phis.iter().map(|phi| phi.and_then(value).map_or(Lane::Any, |value| Lane::of(function, value)));
            let incoming = self.build_node(ty, lanes.collect());
            estimate += if entries.iter().any(|entry| entry.0 == incoming) { 0 } else { self.estimate(incoming) };
            entries.push((incoming, from));
        }
        Some(NodeCandidate { kind: NodeKind::Phi(entries), estimate })
    }

    /// Builds the nodes for a bundle that is one vector operation, or a blend of two.
    fn operation(&mut self, ty: Type, lanes: &[Lane], mut opcodes: OpcodeChoice) -> NodeCandidate {
        let signature = opcodes.ops[0].signature;
        let width = lanes.len();
        if self.state.cost_model.element(signature.input).is_none() {
            return NodeCandidate::plain_gather(INVALID_COST);
        }
        self.reorder_operands(&mut opcodes.lane_ops);
        let operands = self.operands(&signature, &opcodes);
        let mut estimate = 0;
        for (index, operand) in operands.iter().enumerate() {
            let NodeOperand::Vector(node) = *operand else { continue };
            let is_repeat =
                operands[..index].iter().any(|other| matches!(*other, NodeOperand::Vector(other) if other == node));
            estimate += if is_repeat { 0 } else { self.estimate(node) };
        }
        for op in &opcodes.ops {
            estimate +=
                self.tree.operation_cost(self.function, &self.state.cost_model, &op.signature, &operands, width);
            estimate -= self.scalar_cost(&only(lanes, op.members));
        }
        let inexact = if ty.is_float() { self.inexact_copies(lanes, opcodes.copied) } else { 0 };
        let node = |op: VectorOp| NodeKind::Operation { op, operands: operands.clone() };
        if let ([op], 0) = (&opcodes.ops[..], inexact) {
            return NodeCandidate { kind: node(*op), estimate };
        }
        let mut sources = Vec::new();
        for &op in &opcodes.ops {
            let set = op.members | opcodes.copied & !inexact;
            sources.push((
                self.add(ty, only(lanes, set), NodeCandidate { kind: node(op), estimate: 0 }),
                mask_of(set, width),
            ));
        }
        let blended_operands = if inexact == 0 { &[] } else { &operands[..] };
        for operand in blended_operands {
            let NodeOperand::Vector(operand) = *operand else { continue };
            let holds =
                |&index: &usize| inexact & 1 << index != 0 && self.tree.nodes[operand].lanes[index] == lanes[index];
            sources.push((operand, mask_of((0..width).filter(holds).fold(0, |set, index| set | 1 << index), width)));
        }
        let blend = self.gather(ty, lanes, sources);
        NodeCandidate { kind: blend.kind, estimate: estimate + blend.estimate }
    }

    fn operands(&mut self, signature: &Signature, opcodes: &OpcodeChoice) -> SmallVec<[NodeOperand; 3]> {
        let count = opcodes.lane_ops.iter().flatten().next().map_or(0, |(lane_op, _)| lane_op.operands.len());
        let column = |index: usize| -> Lanes {
            // An unused lane of a division must not divide by poison.
            let unread = if index == 1 && signature.can_trap() { Lane::Int(1) } else { Lane::Any };
            opcodes
                .lane_ops
                .iter()
                .map(|lane_op| lane_op.as_ref().map_or(unread, |(lane_op, _)| lane_op.operands[index]))
                .collect()
        };
        let columns: SmallVec<[Lanes; 3]> = (0..count).map(column).collect();
        if let [first, second] = &columns[..]
            && signature.operand_type(0) == signature.operand_type(1)
        {
            self.build_union_node(signature.input, first, second);
        }
        let operand = |(index, lanes): (usize, Lanes)| {
            let first = *lanes.iter().find(|&&lane| lane != Lane::Any).unwrap_or(&Lane::Any);
            let is_uniform = lanes.iter().all(|&lane| lane == first || lane == Lane::Any);
            if signature.intrinsic.is_some_and(|intrinsic| index == intrinsic.arity) {
                // If the lanes disagree, the intrinsic's poison flag is cleared, which is always safe.
                NodeOperand::Scalar(Type::BOOL, if is_uniform { first } else { Lane::Int(0) })
            } else if index == 0 && is_uniform && matches!(signature.opcode, Opcode::Select | Opcode::GetElementPtr) {
                NodeOperand::Scalar(signature.operand_type(0), first)
            } else {
                NodeOperand::Vector(self.build_node(signature.operand_type(index), lanes))
            }
        };
        columns.into_iter().enumerate().map(operand).collect()
    }

    /// With alternating opcodes, both operands often repeat a few values. If those values together fill one vector, this
    /// builds it, and each operand is then a shuffle of it.
    fn build_union_node(&mut self, ty: Type, first: &[Lane], second: &[Lane]) {
        let function = self.function;
        let is_repetitive = |lanes: &[Lane]| (2..=lanes.len() / 2).contains(&distinct(lanes).len());
        if !is_repetitive(first) || !is_repetitive(second) {
            return;
        }
        let mut union = distinct(&[first, second].concat());
        // `Add` directly precedes `Sub` among the opcodes, so the two count as one kind.
        let kind = |lane: &Lane| lane.inst(function).map(|inst| function[inst].opcode.max(Opcode::Sub));
        if union.len() == first.len() && union.iter().all(|lane| kind(lane) == kind(&union[0])) {
            union.sort_by_key(|lane| lane.rank(function));
            self.build_node(ty, union);
        }
    }

    /// Splits the bundle into groups of lanes that have the same opcode, and gathers it from a vector for each group.
    fn split(&mut self, ty: Type, lanes: &[Lane], values: &[Lane]) -> Option<NodeCandidate> {
        let function = self.function;
        let mut best = None::<NodeCandidate>;
        let (mut sources, mut estimate) = self.known_sources(ty, lanes, 2);
        let is_found = |lane: &Lane| sources.iter().any(|(_, mask)| used(mask).any(|(index, _)| lanes[index] == *lane));
        let opcode_and_block = |lane: &Lane| -> Option<(Opcode, Block)> {
            lane.inst(function).map(|inst| (function[inst].opcode, function.block_of(inst)))
        };
        let mut rest: Lanes =
            values.iter().copied().filter(|lane| opcode_and_block(lane).is_some() && !is_found(lane)).collect();
        let has_same_opcode =
            |lane: &&Lane| rest.iter().any(|other| other != *lane && opcode_and_block(other) == opcode_and_block(lane));
        if 2 * (values.iter().filter(|lane| is_found(lane)).count() + rest.iter().filter(has_same_opcode).count())
            <= values.len()
        {
            return None;
        }
        let mut candidates: Vec<(Source, i32)> = Vec::new();
        while let Some(first) = rest.first().map(opcode_and_block) {
            let group: Lanes = rest.iter().copied().filter(|lane| opcode_and_block(lane) == first).collect();
            rest.retain(|lane| opcode_and_block(lane) != first);
            let nodes = match first {
                _ if group.len() < 2 => Vec::new(),
                Some((Opcode::Load, _)) => self.covering_loads(ty, lanes, &group),
                _ => self.build_partial_node(ty, lanes, &group).into_iter().collect(),
            };
            for (node, estimate) in nodes {
                candidates.push(((node, mask_into(lanes, &self.tree.nodes[node].lanes)), estimate));
            }
        }
        // The sources are added one by one, the most promising first, and the cheapest gather along the way is kept.
        candidates.sort_by_key(|((_, mask), estimate)| estimate - used(mask).count() as i32);
        let mut candidates = candidates.into_iter();
        loop {
            // A vector that still needs half of its values inserted is slower than its cost suggests, so it is not
            // considered.
            let is_covered =
                |value: &&Lane| sources.iter().any(|(_, mask)| used(mask).any(|(index, _)| lanes[index] == **value));
            if 2 * values.iter().filter(is_covered).count() > values.len() {
                let gather = self.gather(ty, lanes, sources.clone());
                let total = gather.estimate + estimate;
                if best.as_ref().is_none_or(|best| total < best.estimate + self.tree_options.slack) {
                    best = Some(NodeCandidate { kind: gather.kind, estimate: total });
                }
            }
            let Some((source, its_estimate)) = candidates.next() else { return best };
            sources.push(source);
            estimate += its_estimate;
        }
    }

    /// Builds the vector loads that each cover two or more of `loads`. Returns each node with its estimate.
    fn covering_loads(&mut self, ty: Type, lanes: &[Lane], loads: &[Lane]) -> Vec<(NodeId, i32)> {
        let mut uncovered: UncoveredLoads = loads.iter().filter_map(|&lane| self.simple_load(lane)).collect();
        let mut nodes = Vec::new();
        while let Some((window, estimate)) = self.next_covering_load(ty, lanes, &mut uncovered) {
            nodes.push((self.build_node(ty, window), estimate));
        }
        nodes
    }

    /// Builds a node that holds only the values in `group`. The node is narrower than the bundle if the values allow
    /// that. Otherwise each value keeps the lane that it has in the bundle.
    fn build_partial_node(&mut self, ty: Type, lanes: &[Lane], group: &[Lane]) -> Option<(NodeId, i32)> {
        let width = group.len().next_power_of_two();
        let partial: Lanes = if width < lanes.len() || !lanes.len().is_power_of_two() {
            group.iter().copied().chain(std::iter::repeat(Lane::Any)).take(width).collect()
        } else {
            lanes.iter().map(|lane| if group.contains(lane) { *lane } else { Lane::Any }).collect()
        };
        if partial[..] == *lanes {
            return None;
        }
        let node = self.build_node(ty, partial);
        if self.tree.nodes[node].is_plain_gather() { None } else { Some((node, self.estimate(node))) }
    }
}
