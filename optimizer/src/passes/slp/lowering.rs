//! Lowers a tree to the new instructions that it would become. The cost model, the scheduler and the emitter all work
//! on these, so the cost is that of the code that is really emitted.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::function_state::FunctionState;
use super::gather::{GatherInput, GatherOp, GatherSequence};
use super::lane::{Lane, Lanes, Mask};
use super::signature::Signature;
use super::tree::{NodeId, NodeKind, NodeOperand, Source, Tree, TreeNode};
use crate::ir::{Block, Flags, Function, Inst, Opcode, Type, Value};

#[derive(Clone)]
pub(super) enum NewOperand {
    /// The result of the new instruction with this index.
    NewInst(usize),
    /// A scalar, a vector or a label that the function already has.
    Value(Value),
    Constant(Type, Lane),
    Constants(Type, Box<[Lane]>),
    Mask(Mask),
}

impl NewOperand {
    pub fn scalar(ty: Type, lane: Lane) -> Self {
        lane.value().map_or(Self::Constant(ty, lane), Self::Value)
    }

    pub fn index(index: usize) -> Self {
        Self::Constant(Type::int(32), Lane::Int(index as i64))
    }
}

type Members = SmallVec<[(Inst, usize); 2]>;

/// An instruction that a plan would add to the function.
#[derive(Clone)]
pub(super) struct NewInst {
    /// The signature's `result` is the type of one lane.
    pub signature: Signature,
    /// The name of the intrinsic that the instruction calls, without `llvm.` and without types.
    pub callee: Option<&'static str>,
    pub flags: Flags,
    /// The lane count of the result or of the stored value. It is 1 for a scalar.
    pub width: usize,
    pub inputs: SmallVec<[NewOperand; 3]>,
    pub block: Block,
    /// The scalars that the instruction replaces, each with its lane.
    pub members: Members,
    /// The existing instruction at which this one is placed. With `None`, it goes just before its first user.
    pub insertion_point: Option<Inst>,
    pub cost: i32,
    pub node: Option<NodeId>,
}

impl NewInst {
    pub fn new(
        signature: Signature,
        width: usize,
        inputs: impl IntoIterator<Item = NewOperand>,
        block: Block,
        cost: i32,
    ) -> Self {
        let callee = signature.intrinsic.map(|intrinsic| intrinsic.name);
        let inputs = inputs.into_iter().collect();
        Self {
            signature,
            callee,
            flags: Flags::empty(),
            width,
            inputs,
            block,
            members: SmallVec::new(),
            insertion_point: None,
            cost,
            node: None,
        }
    }
}

#[derive(Default)]
pub(super) struct VectorCode {
    /// Each instruction comes after its operands, except for a phi.
    pub new_insts: Vec<NewInst>,
    /// The nodes that were reached, each with the node that reached it first. A node comes after the nodes below it.
    pub nodes: Vec<(NodeId, Option<NodeId>)>,
    /// The instructions that hold all lanes of a node. Later trees can reuse them.
    pub vectors: Vec<(NodeId, usize)>,
}

pub(super) struct Lowering<'l, 'm, 's> {
    pub function: &'l Function<'l>,
    pub state: &'l FunctionState<'m, 's>,
    pub tree: &'l Tree,
    pub code: VectorCode,
    /// The result for each node that is already lowered. A gather has one for each block that uses it.
    done: FxHashMap<(NodeId, Option<Block>), NewOperand>,
    /// The phis whose entries are still to be lowered.
    phis: Vec<(NodeId, usize)>,
    current: Option<NodeId>,
}

impl<'l, 'm, 's> Lowering<'l, 'm, 's> {
    pub fn new(function: &'l Function, state: &'l FunctionState<'m, 's>, tree: &'l Tree) -> Self {
        Self {
            function,
            state,
            tree,
            code: VectorCode { new_insts: Vec::with_capacity(8), ..VectorCode::default() },
            done: FxHashMap::default(),
            phis: Vec::new(),
            current: None,
        }
    }

    pub fn push(&mut self, new_inst: NewInst) -> NewOperand {
        self.code.new_insts.push(NewInst { node: self.current, ..new_inst });
        NewOperand::NewInst(self.code.new_insts.len() - 1)
    }

    /// Returns the vector of a node, for a user in `block`.
    pub fn vector(&mut self, id: NodeId, block: Block) -> NewOperand {
        let node = &self.tree.nodes[id];
        let is_gathered = node.is_trimmed || matches!(node.kind, NodeKind::Gather(_));
        let key = (id, if is_gathered { Some(block) } else { None });
        if let Some(done) = self.done.get(&key) {
            return done.clone();
        }
        let is_whole = !node.lanes.contains(&Lane::Any);
        if is_whole && let Some(vector) = self.state.vector(self.function, node.ty, &node.lanes, block) {
            return NewOperand::Value(self.function.result(vector));
        }
        let parent = self.current.replace(id);
        let input = match &node.kind {
            NodeKind::Existing(vector) => NewOperand::Value(*vector),
            NodeKind::Gather(sources) => self.gather(node, sources, block),
            _ if node.is_trimmed => self.gather(node, &[], block),
            NodeKind::Load => {
                let members = self.members(node, u64::MAX);
                let pointer = NewOperand::Value(self.function.accessed_pointer(members[0].0));
                let cost = self.state.cost_model.load(node.ty, node.lanes.len());
                self.replace(members, Signature::binary(Opcode::Load, node.ty), node.lanes.len(), [pointer], cost)
            }
            NodeKind::Phi(_) => {
                self.phis.push((id, self.code.new_insts.len()));
                self.replace(
                    self.members(node, u64::MAX),
                    Signature::binary(Opcode::Phi, node.ty),
                    node.lanes.len(),
                    [],
                    0,
                )
            }
            NodeKind::Operation { op, operands } => self.operation(node, op.signature, op.flags, op.members, operands),
        };
        self.current = parent;
        self.code.nodes.push((id, parent));
        if is_whole && let NewOperand::NewInst(new_inst) = &input {
            self.code.vectors.push((id, *new_inst));
        }
        self.done.insert(key, input.clone());
        input
    }

    fn members(&self, node: &TreeNode, set: u64) -> Members {
        let lanes = node.lanes.iter().enumerate().filter(|(index, _)| set & 1 << index != 0);
        lanes.filter_map(|(index, lane)| Some((lane.inst(self.function)?, index))).collect()
    }

    /// Adds an instruction that replaces `members`, at the position of the last of them.
    fn replace(
        &mut self,
        members: Members,
        signature: Signature,
        width: usize,
        inputs: impl IntoIterator<Item = NewOperand>,
        cost: i32,
    ) -> NewOperand {
        let function = self.function;
        let insertion_point =
            members.iter().map(|member| member.0).reduce(|a, b| if function.precedes(a, b) { b } else { a });
        let flags = members.iter().fold(Flags::all(), |flags, member| flags & function[member.0].flags);
        let block = function.block_of(members[0].0);
        self.push(NewInst { members, insertion_point, flags, ..NewInst::new(signature, width, inputs, block, cost) })
    }

    fn operation(
        &mut self,
        node: &TreeNode,
        signature: Signature,
        flags: Flags,
        set: u64,
        operands: &[NodeOperand],
    ) -> NewOperand {
        let members = self.members(node, set);
        let width = node.lanes.len();
        let block = self.function.block_of(members[0].0);
        let input = |operand: &NodeOperand| match *operand {
            NodeOperand::Vector(node) => self.vector(node, block),
            NodeOperand::Scalar(ty, lane) => NewOperand::scalar(ty, lane),
        };
        let inputs: SmallVec<[NewOperand; 3]> = operands.iter().map(input).collect();
        let cost = self.tree.operation_cost(self.function, &self.state.cost_model, &signature, operands, width);
        let input = self.replace(members, signature, width, inputs, cost);
        self.code.new_insts.last_mut().expect("it was just pushed").flags = flags;
        input
    }

    pub fn store(&mut self, stores: &[Inst], value: NodeId) {
        let function = self.function;
        let node = &self.tree.nodes[value];
        let vector = self.vector(value, function.block_of(stores[0]));
        let cost = self.state.cost_model.store(function, node.ty, &node.lanes);
        let inputs = [vector, NewOperand::Value(function.accessed_pointer(stores[0]))];
        let members = stores.iter().copied().zip(0..).collect();
        self.replace(members, Signature::binary(Opcode::Store, node.ty), stores.len(), inputs, cost);
    }

    /// Lowers a node that no new instruction uses. If the node only gathers lanes, just its sources are needed.
    pub fn values(&mut self, id: NodeId, block: Block) {
        let nodes = &self.tree.nodes;
        let sources = match &nodes[id].kind {
            NodeKind::Gather(sources) => sources.iter().map(|source| source.0).collect(),
            _ => vec![id],
        };
        for source in sources {
            if !nodes[source].is_trimmed && !matches!(nodes[source].kind, NodeKind::Gather(_)) {
                self.vector(source, block);
            }
        }
    }

    fn gather(&mut self, node: &TreeNode, sources: &[Source], block: Block) -> NewOperand {
        let nodes = &self.tree.nodes;
        // An existing vector stays a source even after trimming, because it may have lanes for which no scalar exists.
        let stays =
            |source: &TreeNode| matches!(source.kind, NodeKind::Existing(_)) || !(node.is_trimmed || source.is_trimmed);
        let sources: SmallVec<[&Source; 2]> = sources.iter().filter(|source| stays(&nodes[source.0])).collect();
        let masks = sources.iter().map(|(source, mask)| (nodes[*source].lanes.len(), mask));
        let GatherSequence { ops, result } = GatherSequence::new(&self.state.cost_model, node.ty, &node.lanes, masks);
        let mut made: Vec<NewOperand> = Vec::with_capacity(ops.len());
        let input = |this: &mut Self, made: &[NewOperand], vector| match vector {
            GatherInput::Source(index) => this.vector(sources[index].0, block),
            GatherInput::Op(index) => made[index].clone(),
            GatherInput::Constants(lanes) => NewOperand::Constants(node.ty, lanes[..].into()),
        };
        for (next, cost) in ops {
            let (opcode, width, inputs) = match next {
                GatherOp::Insert { into, width, lane, index } => (
                    Opcode::InsertElement,
                    width,
                    [input(self, &made, into), NewOperand::scalar(node.ty, lane), NewOperand::index(index)],
                ),
                GatherOp::Shuffle { first, second, width, mask } => {
                    let second = second.unwrap_or_else(|| GatherInput::Constants(Lanes::from_elem(Lane::Any, width)));
                    (
                        Opcode::ShuffleVector,
                        mask.len(),
                        [input(self, &made, first), input(self, &made, second), NewOperand::Mask(mask)],
                    )
                }
            };
            made.push(self.push(NewInst::new(Signature::binary(opcode, node.ty), width, inputs, block, cost)));
        }
        input(self, &made, result)
    }

    /// Returns the vector that replaces a chain of inserts. The vector is ready at `last`, the last insert of the
    /// chain.
    pub fn result(&mut self, node: NodeId, last: Inst) -> NewOperand {
        let block = self.function.block_of(last);
        let ty = self.tree.nodes[node].ty;
        let width = self.tree.nodes[node].lanes.len();
        match self.vector(node, block) {
            NewOperand::NewInst(new_inst) => {
                self.code.new_insts[new_inst].insertion_point.get_or_insert(last);
                NewOperand::NewInst(new_inst)
            }
            // A vector of an earlier tree may come later in the block. A new shuffle that uses it makes the scheduler
            // move it up.
            NewOperand::Value(value)
                if self.function.as_inst(value).is_some_and(|inst| {
                    self.function.block_of(inst) == block && !self.function.precedes(inst, last)
                }) =>
            {
                let inputs =
                    [NewOperand::Value(value), NewOperand::Value(value), NewOperand::Mask((0..width as i8).collect())];
                self.push(NewInst {
                    insertion_point: Some(last),
                    ..NewInst::new(Signature::binary(Opcode::ShuffleVector, ty), width, inputs, block, 0)
                })
            }
            other => other,
        }
    }

    /// Lowers the entries of the phis. They come last because they may lead back to any node.
    pub fn finish(mut self) -> VectorCode {
        while let Some((id, new_inst)) = self.phis.pop() {
            let NodeKind::Phi(entries) = &self.tree.nodes[id].kind else { continue };
            self.current = Some(id);
            for &(incoming, from) in entries {
                let entry = [self.vector(incoming, from), NewOperand::Value(self.function.label(from))];
                self.code.new_insts[new_inst].inputs.extend(entry);
            }
        }
        self.code
    }
}
