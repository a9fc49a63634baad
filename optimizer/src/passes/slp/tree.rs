//! The tree of bundles that is planned for one seed.

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use super::cost_model::CostModel;
use super::lane::{Lane, Lanes, Mask, variant};
use super::signature::Signature;
use crate::ir::{Block, Flags, Function, Opcode, Type, Value};
use crate::target::CostVariant;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct NodeId(u32);
entity_impl!(NodeId);

/// A node that supplies lanes of a bundle, and for each lane of the bundle the lane of the node that supplies it.
pub(super) type Source = (NodeId, Mask);

#[derive(Clone, Copy)]
pub(super) enum NodeOperand {
    Vector(NodeId),
    /// A scalar that all lanes share.
    Scalar(Type, Lane),
}

pub(super) enum NodeKind {
    /// Takes lanes from these sources, and inserts the other lanes. The vector is built in the block of its user.
    Gather(Vec<Source>),
    /// A vector that the function already has.
    Existing(Value),
    Load,
    Phi(Vec<(NodeId, Block)>),
    Operation {
        op: VectorOp,
        operands: SmallVec<[NodeOperand; 3]>,
    },
}

pub(super) struct TreeNode {
    /// The type of one lane.
    pub ty: Type,
    pub lanes: Lanes,
    pub kind: NodeKind,
    pub estimate: i32,
    /// Whether the node was trimmed from the tree. It is then gathered from its scalars, and is not used as a source.
    pub is_trimmed: bool,
    /// Whether those of its scalars that are still needed must be kept, and not extracted from the vector.
    pub keeps_scalars: bool,
}

impl TreeNode {
    /// Whether the node is built from scalars and constants alone.
    pub fn is_plain_gather(&self) -> bool {
        matches!(&self.kind, NodeKind::Gather(sources) if sources.is_empty())
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: PrimaryMap<NodeId, TreeNode>,
}

impl Tree {
    /// Returns how many nodes `root` reaches, itself included.
    pub fn size_below(&self, root: NodeId) -> usize {
        let mut reached = SmallVec::<[NodeId; 16]>::from_slice(&[root]);
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            next += 1;
            let mut reach = |child| {
                if !reached.contains(&child) {
                    reached.push(child);
                }
            };
            match &self.nodes[node].kind {
                NodeKind::Gather(sources) => sources.iter().for_each(|&(source, _)| reach(source)),
                NodeKind::Phi(entries) => entries.iter().for_each(|&(incoming, _)| reach(incoming)),
                NodeKind::Operation { operands, .. } => {
                    for operand in operands {
                        if let NodeOperand::Vector(operand) = *operand {
                            reach(operand);
                        }
                    }
                }
                NodeKind::Existing(_) | NodeKind::Load => {}
            }
        }
        reached.len()
    }

    /// Returns the cost of the vector instruction alone, without its operands.
    pub fn operation_cost(
        &self,
        function: &Function,
        cost_model: &CostModel,
        signature: &Signature,
        operands: &[NodeOperand],
        width: usize,
    ) -> i32 {
        let last = match (operands[0], operands[operands.len() - 1]) {
            (NodeOperand::Scalar(..), _) if signature.opcode == Opcode::Select => CostVariant::Uniform,
            (_, NodeOperand::Vector(last)) if signature.opcode != Opcode::Select => {
                variant(function, &self.nodes[last].lanes, cost_model.bits(self.nodes[last].ty))
            }
            _ => CostVariant::Plain,
        };
        let is_load = |node| matches!(self.nodes[node].kind, NodeKind::Load) && !self.nodes[node].is_trimmed;
        cost_model.of_operation(
            signature,
            last,
            matches!(operands[0], NodeOperand::Vector(first) if is_load(first)),
            width,
        )
    }
}

/// The nodes that a seed uses and, for a reduction, the operands that stay scalar.
pub(super) struct Roots {
    pub vectors: Vec<NodeId>,
    pub scalars: Lanes,
    /// The seed's estimated cost, if that alone shows that the seed does not pay. The roots are then incomplete, and
    /// serve only for a remark.
    pub losing_estimate: Option<i32>,
}

/// One vector instruction that computes some or all lanes of a bundle.
#[derive(Clone, Copy)]
pub(super) struct VectorOp {
    pub signature: Signature,
    pub flags: Flags,
    /// The set of lanes whose scalar instructions it replaces.
    pub members: u64,
    /// How many of those lanes had a different opcode.
    pub interchanged: u32,
}
