//! Routes a function's edges along its line of stops, in one walk.
//!
//! The edges whose ends are still open form a stack: skips, the outermost first, and on top what leaves the last block.
//! At each stop, those from the outermost that is bound for it upwards must land, or they would cross it. If all are
//! bound for the stop alone, they land there. If not, they meet in a `Flow` block, which enters the stop or skips it.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::blocks::{self, LOOP_METADATA};
use super::line::Line;
use super::order::Stop;
use super::pending::{self, Carried, Pending, Target};
use super::selectors::{Choice, Selectors};
use super::slots::Slots;
use crate::ir::{Block, Constant, Function, Inst, Opcode, Use, Value, ValueKind, unquote};
use crate::text::attachment;

const FLOW: &str = "Flow";

/// Returns the line and the number of `Flow` blocks. In each pair of `ties`, the first phi takes the second one's slot.
pub(super) fn weave(function: &mut Function, stops: &[Stop], ties: &[(Inst, Inst)]) -> (Line, u64) {
    let (mut targets, mut latches, mut slots) = (SecondaryMap::new(), SecondaryMap::new(), Slots::default());
    let mut arguments = Arguments::default();
    for (target, &stop) in (0..).zip(stops) {
        match stop {
            Stop::Block(block) | Stop::Header(block) => {
                targets[block] = target;
                slots.assign(function, block);
                arguments.add(function, block);
            }
            Stop::Latch(header) => latches[header] = target,
        }
    }
    ties.iter().for_each(|&(phi, other)| slots.tie(phi, other));
    let mut weaver = Weaver {
        arguments,
        function,
        slots,
        targets,
        latches,
        end: stops.len() as Target - 1,
        stack: Vec::new(),
        least: Vec::new(),
        fork: None,
        loops: Vec::new(),
        promises: FxHashMap::default(),
        selectors: Selectors::default(),
        line: Line::default(),
        flows: Vec::new(),
    };
    (0..).zip(stops).for_each(|(target, &stop)| weaver.visit(target, stop));
    let Weaver { function, selectors, line, flows, .. } = weaver;
    selectors.finish(function);
    name_flow_blocks(function, &flows);
    (line, flows.len() as u64)
}

/// The operands of all phis, in a linked list for each block that they come from.
#[derive(Default)]
struct Arguments {
    last: SecondaryMap<Block, Option<u32>>,
    /// Each with the one before it.
    operands: Vec<(Use, Option<u32>)>,
}

impl Arguments {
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
    /// The height of the stack outside it.
    floor: usize,
    /// The edges into its header from outside.
    entries: Vec<Pending>,
}

struct Weaver<'f, 's> {
    function: &'f mut Function<'s>,
    slots: Slots,
    arguments: Arguments,
    /// By block, its stop, and that of its latch if it is a header.
    targets: SecondaryMap<Block, Target>,
    latches: SecondaryMap<Block, Target>,
    end: Target,
    stack: Vec<Pending>,
    /// For each height of the stack, the first target of any edge up to there.
    least: Vec<Target>,
    /// The last block's condition, if the top two edges are its false and its true one.
    fork: Option<Value>,
    loops: Vec<OpenLoop>,
    /// By header, the `!llvm.loop` node on which all of its back edges so far agree.
    promises: FxHashMap<Block, Option<Vec<u8>>>,
    selectors: Selectors,
    line: Line,
    flows: Vec<Block>,
}

impl Weaver<'_, '_> {
    fn visit(&mut self, target: Target, stop: Stop) {
        let (Stop::Block(block) | Stop::Header(block) | Stop::Latch(block)) = stop;
        if let Stop::Latch(_) = stop {
            return self.close_loop(target, block);
        }
        let edges = if target == 0 { Vec::new() } else { self.edges_to(target) };
        self.land(&edges, block);
        if let Stop::Header(_) = stop {
            self.loops.push(OpenLoop { floor: self.stack.len(), entries: edges });
        } else {
            self.fill_phis(block, &edges);
        }
        self.leave(block);
    }

    fn push(&mut self, edge: Pending) {
        self.least.push(self.least.last().map_or(edge.first(), |&least| least.min(edge.first())));
        self.stack.push(edge);
    }

    fn take_from(&mut self, height: usize) -> Vec<Pending> {
        self.least.truncate(height);
        self.stack.split_off(height)
    }

    /// Makes `block` the next on the line, and the end of these edges.
    fn land(&mut self, edges: &[Pending], block: Block) {
        for edge in edges {
            self.function.set_use(edge.edge, self.function.label(block));
            self.line.land(edge.from, block);
        }
        self.line.push(self.function, block, self.stack.last().map(|skip| skip.from));
    }

    /// Takes the edges that are to land at a stop off the stack.
    fn edges_to(&mut self, target: Target) -> Vec<Pending> {
        let height = self.least.partition_point(|&least| least > target);
        if self.stack[height..].iter().all(|edge| edge.is_only_for(target)) && self.fork.is_none() {
            return self.take_from(height);
        }
        vec![self.branch(height, target)]
    }

    /// Joins the edges from `height` up in one block with two edges. The one to `target` is returned, the other pushed.
    fn branch(&mut self, height: usize, target: Target) -> Pending {
        if let Some(condition) = self.fork.take() {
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
        let choice = self.selectors.meet(flow, &edges);
        let carried = pending::merge(self.function, &edges, flow);
        let is_endless = edges.iter().all(|edge| edge.is_only_for(target));
        let (condition, sense) = match is_endless {
            true => (blocks::boolean(self.function, true), true),
            false => self.selectors.test(self.function, (flow, choice), &edges, target),
        };
        let (branch, label) = (self.function.terminator(flow), self.function.label(flow));
        self.function.set_operands(branch, &[condition, label, label]);
        let [taken, other] =
            (if sense { [1, 2] } else { [2, 1] }).map(|index| self.function.operand_use(branch, index));
        let mut skip = Pending::new(flow, other, self.end, Vec::new());
        if !is_endless {
            skip = Pending::union(flow, other, choice, &mut edges);
            skip.carried.clone_from(&carried);
            skip.pass(target);
        }
        self.push(skip);
        Pending::new(flow, taken, target, carried)
    }

    fn add_flow(&mut self, edges: &[Pending]) -> Block {
        let flow = blocks::add(self.function, self.line.last(), edges[0].from);
        self.land(edges, flow);
        self.flows.push(flow);
        flow
    }

    /// Readies both edges of a branch for one `Flow` block. They become one, unless a phi there must tell them apart.
    fn join_sides(&mut self, condition: Value, mut sides: Vec<Pending>) {
        let from = sides[0].from;
        if sides[0].carried.iter().any(|carried| sides[1].value(carried.slot).is_some_and(|it| it != carried.value)) {
            self.push(sides.remove(0));
            let between = self.add_flow(&sides);
            let edge = self.open_jump(between);
            return self.push(Pending::new(between, edge, sides[0].first(), sides.remove(0).carried));
        }
        let choice = Choice::Either(condition, [sides[1].first(), sides[0].first()]);
        let mut joined = Pending::union(from, self.open_jump(from), choice, &mut sides);
        joined.carried = pending::merge(self.function, &sides, from);
        self.push(joined);
    }

    /// Ends a block with one edge, whose end is still to be set.
    fn open_jump(&mut self, block: Block) -> Use {
        blocks::jump(self.function, block, block);
        self.function.operand_use(self.function.terminator(block), 0)
    }

    fn fill_phis(&mut self, block: Block, edges: &[Pending]) {
        for phi in self.function.phis(block).collect::<Vec<_>>() {
            let (function, slot) = (&mut *self.function, self.slots[phi]);
            let result = function.result(phi);
            let mut values = edges.iter().filter_map(|edge| edge.value(slot));
            let first = values.next().unwrap_or_else(|| function.constant(function.ty(result), Constant::Poison));
            if values.any(|value| value != first) {
                let entries = pending::entries(function, edges, slot, result);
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
        self.take_promise(block);
        self.fork = (self.function.operand_count(branch) == 3).then(|| self.function.operand(branch, 0));
        for index in (0..self.function.operand_count(branch)).rev() {
            let (function, edge) = (&*self.function, self.function.operand_use(branch, index));
            let Some(to) = function.as_block(function.used(edge)) else { continue };
            let until = if self.targets[to] > self.targets[block] { self.targets[to] } else { self.latches[to] };
            let operands =
                self.arguments.from(block).filter(|&operand| function.block_of(function.user(operand)) == to);
            let mut carried: Vec<Carried> = operands
                .map(|operand| Carried {
                    slot: self.slots[function.user(operand)],
                    value: function.used(operand),
                    until,
                })
                .filter(|carried| function.kind(carried.value) != ValueKind::Constant(Constant::Poison))
                .collect();
            carried.sort_unstable_by_key(|carried| carried.slot);
            self.push(Pending::new(block, edge, until, carried));
        }
    }

    /// Takes `!llvm.loop` off a branch, which may cease to be a latch. It is of the innermost loop that the branch closes.
    fn take_promise(&mut self, block: Block) {
        let function = &mut *self.function;
        let branch = function.terminator(block);
        let node = attachment(function.text(function[branch].attachments), LOOP_METADATA).map(<[u8]>::to_vec);
        if node.is_some() {
            function[branch].attachments = blocks::attachments(function, branch, |kind| kind != LOOP_METADATA);
        }
        let headers = || function.successors(block).filter(|&to| self.targets[to] <= self.targets[block]);
        for header in headers() {
            let own = node.clone().filter(|_| headers().all(|other| self.targets[other] <= self.targets[header]));
            self.promises.entry(header).or_insert_with(|| own.clone()).take_if(|node| Some(&*node) != own.as_ref());
        }
    }

    fn close_loop(&mut self, target: Target, header: Block) {
        let OpenLoop { floor, mut entries } = self.loops.pop().expect("a latch ends an open loop");
        let back = self.branch(floor, target);
        let function = &mut *self.function;
        function.set_use(back.edge, function.label(header));
        if let Some(node) = self.promises.remove(&header).flatten() {
            let latch = function.user(back.edge);
            let text = [function.text(function[latch].attachments), b", ", LOOP_METADATA, b" ", &node].concat();
            function[latch].attachments = function.add_text(&text);
        }
        entries.push(back);
        for phi in function.phis(header).collect::<Vec<_>>() {
            let operands = pending::entries(function, &entries, self.slots[phi], function.result(phi));
            function.set_operands(phi, &operands);
        }
    }
}

/// `Flow`, `Flow1` and so on, after any such names that are taken.
fn name_flow_blocks(function: &mut Function, flows: &[Block]) {
    let number = |value| match unquote(function.text(function.name(value))).strip_prefix(FLOW.as_bytes())? {
        [] => Some(0),
        digits => std::str::from_utf8(digits).ok()?.parse::<u64>().ok().map(u128::from),
    };
    let values = (0..if flows.is_empty() { 0 } else { function.value_count() }).map(Value::new);
    let first = values.filter_map(number).max().map_or(0, |last| last + 1);
    for (number, &flow) in (first..).zip(flows) {
        let mut digits = itoa::Buffer::new();
        let name = function.add_text([FLOW, if number == 0 { "" } else { digits.format(number) }].concat().as_bytes());
        function.set_name(function.label(flow), name);
    }
}
