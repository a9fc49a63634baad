//! Inserts `Flow` blocks, in one walk over the linear order, so that every edge follows that order.
//!
//! The open edges form a stack. The skip edges are at the bottom, with the outermost first, and the edges that leave
//! the last block are on top. At each node, the walk finds the lowest edge that is heading for the node. That edge and
//! all edges above it must end here, because they would otherwise cross it. If all of them are heading only for this
//! node, they end at the node. Otherwise they join in a `Flow` block, which either enters the node or skips it.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::blocks::{self, LOOP_METADATA};
use super::flow_conditions::FlowConditions;
use super::linear_order::LinearOrder;
use super::open_edge::{self, CarriedValue, NodeIndex, OpenEdge, TargetChoice};
use super::order::OrderNode;
use super::phi_groups::PhiGroups;
use crate::ir::{Block, Constant, Function, Inst, Opcode, Use, Value, ValueKind, unquote};
use crate::text::attachment;

const FLOW: &str = "Flow";

/// Returns the final order of the blocks and the number of `Flow` blocks. In each pair of `ties`, the first phi is put
/// in the group of the second.
pub(super) fn insert_flow_blocks(
    function: &mut Function,
    nodes: &[OrderNode],
    ties: &[(Inst, Inst)],
) -> (LinearOrder, u64) {
    let mut targets = SecondaryMap::new();
    let mut latches = SecondaryMap::new();
    let mut groups = PhiGroups::default();
    let mut phi_operands = PhiOperands::default();
    for (target, &node) in (0..).zip(nodes) {
        match node {
            OrderNode::Block(block) | OrderNode::Header(block) => {
                targets[block] = target;
                groups.assign(function, block);
                phi_operands.add(function, block);
            }
            OrderNode::Latch(header) => latches[header] = target,
        }
    }
    ties.iter().for_each(|&(phi, other)| groups.tie(phi, other));
    let mut inserter = FlowInserter {
        phi_operands,
        function,
        groups,
        targets,
        latches,
        end: nodes.len() as NodeIndex - 1,
        stack: Vec::new(),
        earliest_targets: Vec::new(),
        last_condition: None,
        loops: Vec::new(),
        loop_metadata: FxHashMap::default(),
        conditions: FlowConditions::default(),
        order: LinearOrder::default(),
        flows: Vec::new(),
    };
    (0..).zip(nodes).for_each(|(target, &node)| inserter.visit(target, node));
    let FlowInserter { function, conditions, order, flows, .. } = inserter;
    conditions.finish(function);
    name_flow_blocks(function, &flows);
    (order, flows.len() as u64)
}

/// The operands of all phis, in one linked list for each incoming block.
#[derive(Default)]
struct PhiOperands {
    last: SecondaryMap<Block, Option<u32>>,
    /// Each operand, with the index of the previous operand from the same block.
    operands: Vec<(Use, Option<u32>)>,
}

impl PhiOperands {
    fn add(&mut self, function: &Function, block: Block) {
        for phi in function.phis(block) {
            for ((_, from), operand) in function.incoming(phi).zip(function.operand_uses(phi).step_by(2)) {
                self.operands.push((operand, self.last[from].replace(self.operands.len() as u32)));
            }
        }
    }

    fn from(&self, block: Block) -> impl Iterator<Item = Use> {
        let indices = std::iter::successors(self.last[block], |&index| self.operands[index as usize].1);
        indices.map(|index| self.operands[index as usize].0)
    }
}

struct OpenLoop {
    /// The height of the stack outside the loop.
    stack_base: usize,
    /// The edges that enter the header from outside the loop.
    entries: Vec<OpenEdge>,
}

struct FlowInserter<'f, 's> {
    function: &'f mut Function<'s>,
    groups: PhiGroups,
    phi_operands: PhiOperands,
    /// For each block, the index of its node.
    targets: SecondaryMap<Block, NodeIndex>,
    /// For each loop header, the index of the node of its latch.
    latches: SecondaryMap<Block, NodeIndex>,
    end: NodeIndex,
    stack: Vec<OpenEdge>,
    /// For each height of the stack, the earliest target of any edge up to that height.
    earliest_targets: Vec<NodeIndex>,
    /// The condition of the last block's branch, if the top two edges of the stack are its false edge and its true
    /// edge.
    last_condition: Option<Value>,
    loops: Vec<OpenLoop>,
    /// For each header, the `!llvm.loop` node that all its back edges so far have in common.
    loop_metadata: FxHashMap<Block, Option<Vec<u8>>>,
    conditions: FlowConditions,
    order: LinearOrder,
    flows: Vec<Block>,
}

impl FlowInserter<'_, '_> {
    fn visit(&mut self, target: NodeIndex, node: OrderNode) {
        let (OrderNode::Block(block) | OrderNode::Header(block) | OrderNode::Latch(block)) = node;
        if let OrderNode::Latch(_) = node {
            return self.close_loop(target, block);
        }
        let edges = if target == 0 { Vec::new() } else { self.edges_to(target) };
        self.connect(&edges, block);
        if let OrderNode::Header(_) = node {
            self.loops.push(OpenLoop { stack_base: self.stack.len(), entries: edges });
        } else {
            self.fill_phis(block, &edges);
        }
        self.leave(block);
    }

    fn push(&mut self, edge: OpenEdge) {
        let below = self.earliest_targets.last().copied().unwrap_or(NodeIndex::MAX);
        self.earliest_targets.push(below.min(edge.first()));
        self.stack.push(edge);
    }

    fn take_from(&mut self, height: usize) -> Vec<OpenEdge> {
        self.earliest_targets.truncate(height);
        self.stack.split_off(height)
    }

    /// Appends `block` to the order and makes it the destination of `edges`.
    fn connect(&mut self, edges: &[OpenEdge], block: Block) {
        for edge in edges {
            self.function.set_use(edge.edge, self.function.label(block));
            self.order.connect(edge.from, block);
        }
        self.order.push(self.function, block, self.stack.last().map(|skip| skip.from));
    }

    /// Pops the edges that must end at the node `target`.
    fn edges_to(&mut self, target: NodeIndex) -> Vec<OpenEdge> {
        let height = self.earliest_targets.partition_point(|&earliest| earliest > target);
        if self.stack[height..].iter().all(|edge| edge.is_only_for(target)) && self.last_condition.is_none() {
            return self.take_from(height);
        }
        vec![self.branch(height, target)]
    }

    /// Joins the edges from `height` upwards in one block with two successors. Returns the edge to `target`, and pushes
    /// the other edge.
    fn branch(&mut self, height: usize, target: NodeIndex) -> OpenEdge {
        if let Some(condition) = self.last_condition.take() {
            let mut sides = self.take_from(self.stack.len() - 2);
            if height >= self.stack.len() {
                let taken = sides.swap_remove(usize::from(sides[1].is_only_for(target)));
                self.push(sides.remove(0));
                return taken;
            }
            self.join_sides(condition, sides);
        }
        let mut edges = self.take_from(height);
        let flow = self.add_flow(&edges);
        let choice = self.conditions.join_edges(flow, &edges);
        let carried = open_edge::merge(self.function, &edges, flow);
        // The latch of an endless loop gets an edge to the exit that is never taken.
        let is_endless = edges.iter().all(|edge| edge.is_only_for(target));
        let (condition, sense) = if is_endless {
            (blocks::boolean(self.function, true), true)
        } else {
            self.conditions.test(self.function, flow, choice, &edges, target)
        };
        let branch = self.function.terminator(flow);
        let label = self.function.label(flow);
        self.function.set_operands(branch, &[condition, label, label]);
        let [taken, other] =
            (if sense { [1, 2] } else { [2, 1] }).map(|index| self.function.operand_use(branch, index));
        let mut skip = OpenEdge::new(flow, other, self.end, Vec::new());
        if !is_endless {
            skip = OpenEdge::union(flow, other, choice, &mut edges);
            skip.carried.clone_from(&carried);
            skip.remove_first_target(target);
        }
        self.push(skip);
        OpenEdge::new(flow, taken, target, carried)
    }

    fn add_flow(&mut self, edges: &[OpenEdge]) -> Block {
        let flow = blocks::add(self.function, self.order.last(), edges[0].from);
        self.connect(edges, flow);
        self.flows.push(flow);
        flow
    }

    /// Prepares both edges of a branch to end in the same `Flow` block. The two become one edge, unless a phi in that
    /// block must tell them apart.
    fn join_sides(&mut self, condition: Value, mut sides: Vec<OpenEdge>) {
        let from = sides[0].from;
        if sides[0].carried.iter().any(|carried| sides[1].value(carried.group).is_some_and(|it| it != carried.value)) {
            self.push(sides.remove(0));
            let between = self.add_flow(&sides);
            let edge = self.open_jump(between);
            return self.push(OpenEdge::new(between, edge, sides[0].first(), sides.remove(0).carried));
        }
        let choice = TargetChoice::Either(condition, [sides[1].first(), sides[0].first()]);
        let mut joined = OpenEdge::union(from, self.open_jump(from), choice, &mut sides);
        joined.carried = open_edge::merge(self.function, &sides, from);
        self.push(joined);
    }

    /// Ends `block` with an unconditional branch whose destination is still to be set.
    fn open_jump(&mut self, block: Block) -> Use {
        blocks::jump(self.function, block, block);
        self.function.operand_use(self.function.terminator(block), 0)
    }

    fn fill_phis(&mut self, block: Block, edges: &[OpenEdge]) {
        for phi in self.function.phis(block).collect::<Vec<_>>() {
            let function = &mut *self.function;
            let group = self.groups[phi];
            let result = function.result(phi);
            let mut values = edges.iter().filter_map(|edge| edge.value(group));
            let first = values.next().unwrap_or_else(|| function.constant(function.ty(result), Constant::Poison));
            if values.any(|value| value != first) {
                let entries = open_edge::entries(function, edges, group, result);
                function.set_operands(phi, &entries);
                continue;
            }
            if function.defined_by(first, Opcode::Phi).is_some() && function.name(first).is_empty() {
                function.set_name(first, function.name(result));
            }
            function.replace_uses(result, first);
            function.erase(phi);
        }
    }

    /// Pushes the edges out of an original block.
    fn leave(&mut self, block: Block) {
        let branch = self.function.terminator(block);
        if self.function[branch].opcode != Opcode::Br {
            return;
        }
        self.take_loop_metadata(block);
        let is_conditional = self.function.operand_count(branch) == 3;
        self.last_condition = if is_conditional { Some(self.function.operand(branch, 0)) } else { None };
        for index in (0..self.function.operand_count(branch)).rev() {
            let function = &*self.function;
            let edge = self.function.operand_use(branch, index);
            let Some(to) = function.as_block(function.used(edge)) else { continue };
            let until = if self.targets[to] > self.targets[block] { self.targets[to] } else { self.latches[to] };
            let operands =
                self.phi_operands.from(block).filter(|&operand| function.block_of(function.user(operand)) == to);
            let mut carried: Vec<CarriedValue> = operands
                .map(|operand| CarriedValue {
                    group: self.groups[function.user(operand)],
                    value: function.used(operand),
                    until,
                })
                .filter(|carried| function.kind(carried.value) != ValueKind::Constant(Constant::Poison))
                .collect();
            carried.sort_unstable_by_key(|carried| carried.group);
            self.push(OpenEdge::new(block, edge, until, carried));
        }
    }

    /// Removes `!llvm.loop` from the branch of `block`, which may stop being a latch, and records it for the innermost
    /// loop that the branch closes.
    fn take_loop_metadata(&mut self, block: Block) {
        let function = &mut *self.function;
        let branch = function.terminator(block);
        let node = attachment(function.text(function[branch].attachments), LOOP_METADATA).map(<[u8]>::to_vec);
        if node.is_some() {
            function[branch].attachments = blocks::attachments(function, branch, |kind| kind != LOOP_METADATA);
        }
        let headers = || function.successors(block).filter(|&to| self.targets[to] <= self.targets[block]);
        for header in headers() {
            let is_innermost = headers().all(|other| self.targets[other] <= self.targets[header]);
            let own = if is_innermost { node.clone() } else { None };
            let shared = self.loop_metadata.entry(header).or_insert_with(|| own.clone());
            if *shared != own {
                *shared = None;
            }
        }
    }

    fn close_loop(&mut self, target: NodeIndex, header: Block) {
        let OpenLoop { stack_base, mut entries } = self.loops.pop().expect("a latch ends an open loop");
        let back = self.branch(stack_base, target);
        let function = &mut *self.function;
        function.set_use(back.edge, function.label(header));
        if let Some(node) = self.loop_metadata.remove(&header).flatten() {
            let latch = function.user(back.edge);
            let text = [function.text(function[latch].attachments), b", ", LOOP_METADATA, b" ", &node].concat();
            function[latch].attachments = function.add_text(&text);
        }
        entries.push(back);
        for phi in function.phis(header).collect::<Vec<_>>() {
            let operands = open_edge::entries(function, &entries, self.groups[phi], function.result(phi));
            function.set_operands(phi, &operands);
        }
    }
}

/// Names the blocks `Flow`, `Flow1` and so on, starting after the highest such name that the function already has.
fn name_flow_blocks(function: &mut Function, flows: &[Block]) {
    if flows.is_empty() {
        return;
    }
    let number = |value| match unquote(function.text(function.name(value))).strip_prefix(FLOW.as_bytes())? {
        [] => Some(0),
        digits => std::str::from_utf8(digits).ok()?.parse::<u64>().ok().map(u128::from),
    };
    let values = (0..function.value_count()).map(Value::new);
    let first = values.filter_map(number).max().map_or(0, |last| last + 1);
    for (number, &flow) in (first..).zip(flows) {
        let mut digits = itoa::Buffer::new();
        let name = function.add_text([FLOW, if number == 0 { "" } else { digits.format(number) }].concat().as_bytes());
        function.set_name(function.label(flow), name);
    }
}
