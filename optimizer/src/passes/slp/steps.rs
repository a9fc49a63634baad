//! Lowers a tree to the instructions that it would become. Those are what is priced, scheduled and emitted.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::assembly::{Assembly, Move, Vector};
use super::facts::Facts;
use super::form::Form;
use super::lane::{Lane, Lanes, Mask};
use super::tree::{Kind, Node, NodeId, Operand, Source, Tree};
use crate::ir::{Block, Flags, Function, Inst, Opcode, Type, Value};
use crate::target::Operation;

#[derive(Clone)]
pub(super) enum Input {
    Step(usize),
    /// A scalar, a vector or a label of the function.
    Value(Value),
    Constant(Type, Lane),
    Constants(Type, Lanes),
    Mask(Mask),
}

impl Input {
    pub fn scalar(ty: Type, lane: Lane) -> Self {
        lane.value().map_or(Self::Constant(ty, lane), Self::Value)
    }

    pub fn index(index: usize) -> Self {
        Self::Constant(Type::int(32), Lane::Int(index as i64))
    }
}

pub(super) struct Step {
    /// Its `result` is the type of one lane.
    pub form: Form,
    /// The name of the intrinsic that it calls, without `llvm.` and types.
    pub callee: Option<&'static str>,
    pub flags: Flags,
    /// The lanes of its result, or of what it stores; 1 for a scalar.
    pub width: usize,
    pub inputs: SmallVec<[Input; 3]>,
    pub block: Block,
    /// The scalars that it does the work of, each with its lane.
    pub members: SmallVec<[(Inst, usize); 4]>,
    /// Where it belongs. Without one, it goes just before its first user.
    pub anchor: Option<Inst>,
    pub cost: i32,
    pub node: Option<NodeId>,
}

impl Step {
    pub fn new(form: Form, width: usize, inputs: impl IntoIterator<Item = Input>, block: Block, cost: i32) -> Self {
        let (callee, inputs) = (form.intrinsic.map(|intrinsic| intrinsic.name), inputs.into_iter().collect());
        Self {
            form,
            callee,
            flags: Flags::empty(),
            width,
            inputs,
            block,
            members: SmallVec::new(),
            anchor: None,
            cost,
            node: None,
        }
    }
}

#[derive(Default)]
pub(super) struct Code {
    /// Each comes after its inputs, but for a phi's.
    pub steps: Vec<Step>,
    /// The nodes that were reached, each after those below it and with the node that reached it first.
    pub nodes: Vec<(NodeId, Option<NodeId>)>,
    /// The steps that hold all of a node's lanes, for later trees to use.
    pub vectors: Vec<(NodeId, usize)>,
}

pub(super) struct Lowering<'l, 'm, 's> {
    pub function: &'l Function<'l>,
    pub facts: &'l Facts<'m, 's>,
    pub tree: &'l Tree,
    pub code: Code,
    /// By node and, for a gather, block.
    done: FxHashMap<(NodeId, Option<Block>), Input>,
    /// The phis whose entries are still to be lowered.
    phis: Vec<(NodeId, usize)>,
    current: Option<NodeId>,
}

impl<'l, 'm, 's> Lowering<'l, 'm, 's> {
    pub fn new(function: &'l Function, facts: &'l Facts<'m, 's>, tree: &'l Tree) -> Self {
        Self {
            function,
            facts,
            tree,
            code: Code { steps: Vec::with_capacity(8), ..Code::default() },
            done: FxHashMap::default(),
            phis: Vec::new(),
            current: None,
        }
    }

    pub fn push(&mut self, step: Step) -> Input {
        self.code.steps.push(Step { node: self.current, ..step });
        Input::Step(self.code.steps.len() - 1)
    }

    /// The node's vector, for a user in `block`.
    pub fn vector(&mut self, id: NodeId, block: Block) -> Input {
        let node = &self.tree.nodes[id];
        let key = (id, (node.is_cut || matches!(node.kind, Kind::Gather(_))).then_some(block));
        if let Some(done) = self.done.get(&key) {
            return done.clone();
        }
        let is_whole = !node.lanes.contains(&Lane::Any);
        if is_whole && let Some(vector) = self.facts.vector(self.function, node.ty, &node.lanes, block) {
            return Input::Value(self.function.result(vector));
        }
        let parent = self.current.replace(id);
        let input = match &node.kind {
            Kind::Existing(vector) => Input::Value(*vector),
            Kind::Gather(sources) => self.gather(node, sources, block),
            _ if node.is_cut => self.gather(node, &[], block),
            Kind::Load => {
                let members = self.members(node, u64::MAX);
                let pointer = Input::Value(self.function.accessed_pointer(members[0].0));
                let cost = self.facts.prices.plain(Operation::Load, node.ty, node.lanes.len());
                self.replace(members, Form::binary(Opcode::Load, node.ty), node.lanes.len(), [pointer], cost)
            }
            Kind::Phi(_) => {
                self.phis.push((id, self.code.steps.len()));
                self.replace(self.members(node, u64::MAX), Form::binary(Opcode::Phi, node.ty), node.lanes.len(), [], 0)
            }
            Kind::Operation { part, operands } => self.operation(node, part.form, part.flags, part.members, operands),
        };
        self.current = parent;
        self.code.nodes.push((id, parent));
        if let (true, Input::Step(step)) = (is_whole, &input) {
            self.code.vectors.push((id, *step));
        }
        self.done.insert(key, input.clone());
        input
    }

    fn members(&self, node: &Node, set: u64) -> SmallVec<[(Inst, usize); 4]> {
        let lanes = node.lanes.iter().enumerate().filter(|(index, _)| set & 1 << index != 0);
        lanes.filter_map(|(index, lane)| Some((lane.inst(self.function)?, index))).collect()
    }

    /// A step that does the work of some scalars, in the place of the last.
    fn replace(
        &mut self,
        members: SmallVec<[(Inst, usize); 4]>,
        form: Form,
        width: usize,
        inputs: impl IntoIterator<Item = Input>,
        cost: i32,
    ) -> Input {
        let function = self.function;
        let anchor = members.iter().map(|member| member.0).reduce(|a, b| if function.precedes(a, b) { b } else { a });
        let flags = members.iter().fold(Flags::all(), |flags, member| flags & function[member.0].flags);
        let block = function.block_of(members[0].0);
        self.push(Step { members, anchor, flags, ..Step::new(form, width, inputs, block, cost) })
    }

    fn operation(&mut self, node: &Node, form: Form, flags: Flags, set: u64, operands: &[Operand]) -> Input {
        let (members, width) = (self.members(node, set), node.lanes.len());
        let block = self.function.block_of(members[0].0);
        let input = |operand: &Operand| match *operand {
            Operand::Vector(node) => self.vector(node, block),
            Operand::Scalar(ty, lane) => Input::scalar(ty, lane),
        };
        let inputs: SmallVec<[Input; 3]> = operands.iter().map(input).collect();
        let cost = self.tree.operation_cost(self.function, &self.facts.prices, &form, operands, width);
        let input = self.replace(members, form, width, inputs, cost);
        self.code.steps.last_mut().expect("it was just pushed").flags = flags;
        input
    }

    pub fn store(&mut self, stores: &[Inst], value: NodeId) {
        let (function, node) = (self.function, &self.tree.nodes[value]);
        let vector = self.vector(value, function.block_of(stores[0]));
        let cost = self.facts.prices.store(function, node.ty, &node.lanes);
        let inputs = [vector, Input::Value(function.accessed_pointer(stores[0]))];
        let members = stores.iter().copied().zip(0..).collect();
        self.replace(members, Form::binary(Opcode::Store, node.ty), stores.len(), inputs, cost);
    }

    fn gather(&mut self, node: &Node, sources: &[Source], block: Block) -> Input {
        let nodes = &self.tree.nodes;
        // A vector of the function stays through a cut: it may have lanes that there are no scalars for.
        let stays = |source: &Node| matches!(source.kind, Kind::Existing(_)) || !(node.is_cut || source.is_cut);
        let sources: SmallVec<[&Source; 2]> = sources.iter().filter(|source| stays(&nodes[source.0])).collect();
        let masks = sources.iter().map(|(source, mask)| (nodes[*source].lanes.len(), mask));
        let Assembly { moves, result } = Assembly::new(&self.facts.prices, node.ty, &node.lanes, masks);
        let mut made: Vec<Input> = Vec::with_capacity(moves.len());
        let input = |this: &mut Self, made: &[Input], vector| match vector {
            Vector::Source(index) => this.vector(sources[index].0, block),
            Vector::Made(index) => made[index].clone(),
            Vector::Constants(lanes) => Input::Constants(node.ty, lanes),
        };
        for (next, cost) in moves {
            let (opcode, width, inputs) = match next {
                Move::Insert { into, width, lane, index } => (
                    Opcode::InsertElement,
                    width,
                    [input(self, &made, into), Input::scalar(node.ty, lane), Input::index(index)],
                ),
                Move::Shuffle { first, second, width, mask } => {
                    let second = second.unwrap_or_else(|| Vector::Constants(Lanes::from_elem(Lane::Any, width)));
                    (
                        Opcode::ShuffleVector,
                        mask.len(),
                        [input(self, &made, first), input(self, &made, second), Input::Mask(mask)],
                    )
                }
            };
            made.push(self.push(Step::new(Form::binary(opcode, node.ty), width, inputs, block, cost)));
        }
        input(self, &made, result)
    }

    /// Lowers the entries of the phis, which may lead back to anything.
    pub fn finish(mut self) -> Code {
        while let Some((id, step)) = self.phis.pop() {
            let Kind::Phi(entries) = &self.tree.nodes[id].kind else { continue };
            self.current = Some(id);
            for &(incoming, from) in entries {
                let entry = [self.vector(incoming, from), Input::Value(self.function.label(from))];
                self.code.steps[step].inputs.extend(entry);
            }
        }
        self.code
    }
}
