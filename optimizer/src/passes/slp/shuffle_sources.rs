//! Finds the vectors that already hold lanes of a bundle, so that shuffles can take the lanes from there.

use smallvec::SmallVec;

use super::builder::{NodeCandidate, TreeBuilder};
use super::lane::{Lane, Lanes, Mask, UNUSED, mask_into, used};
use super::tree::{NodeId, NodeKind, Source};
use crate::ir::{Type, Value};

/// The vector that already holds a lane.
#[derive(Clone, Copy, PartialEq)]
enum HoldingVector {
    Function(Value),
    Tree(NodeId),
}

impl TreeBuilder<'_, '_, '_> {
    fn holder(&self, lane: Lane) -> Option<HoldingVector> {
        if let Some((vector, index)) = lane.extracted_from(self.function) {
            let (_, width) = self.state.cost_model.vector(self.state.module, self.function.ty(vector))?;
            return if (0..width as i64).contains(&index) { Some(HoldingVector::Function(vector)) } else { None };
        }
        self.node_of_scalar.get(&lane.value()?).map(|&node| HoldingVector::Tree(node))
    }

    /// Returns a gather by shuffles, if all of the bundle's values are already in vectors.
    pub fn shuffle_of_known(&mut self, ty: Type, lanes: &[Lane], values: &[Lane]) -> Option<NodeCandidate> {
        if values.iter().any(|&lane| self.holder(lane).is_none()) {
            return None;
        }
        let (sources, estimate) = self.known_sources(ty, lanes, 1);
        let gather = self.gather(ty, lanes, sources);
        Some(NodeCandidate { kind: gather.kind, estimate: gather.estimate + estimate })
    }

    /// Returns the vectors that hold at least `least` of the lanes, and their share of the estimate.
    pub fn known_sources(&mut self, ty: Type, lanes: &[Lane], least: usize) -> (Vec<Source>, i32) {
        let holders: SmallVec<[Option<HoldingVector>; 8]> = lanes.iter().map(|&lane| self.holder(lane)).collect();
        let mut sources = Vec::new();
        let mut estimate = 0;
        for (index, &holder) in holders.iter().enumerate().filter(|&(index, holder)| !holders[..index].contains(holder))
        {
            let Some(holder) = holder else { continue };
            if holders[index..].iter().filter(|&&other| other == Some(holder)).count() < least {
                continue;
            }
            let own =
                |(&lane, other): (&Lane, &Option<HoldingVector>)| if *other == Some(holder) { lane } else { Lane::Any };
            let own: Lanes = lanes.iter().zip(&holders).map(own).collect();
            match holder {
                HoldingVector::Tree(node) => {
                    let mask = mask_into(&own, &self.tree.nodes[node].lanes);
                    estimate += self.share(node, &mask);
                    sources.push((node, mask));
                }
                HoldingVector::Function(vector) => {
                    let index =
                        |lane: &Lane| lane.extracted_from(self.function).map_or(UNUSED, |(_, index)| index as i8);
                    estimate -= self.scalar_cost(&own);
                    let mask = own.iter().map(index).collect();
                    sources.push((self.existing(ty, vector), mask));
                }
            }
        }
        (sources, estimate)
    }

    pub fn existing(&mut self, ty: Type, vector: Value) -> NodeId {
        let width = self.state.module.types.lanes(self.function.ty(vector)).map_or(0, |(lanes, _)| lanes as usize);
        self.add(
            ty,
            Lanes::from_elem(Lane::Any, width),
            NodeCandidate { kind: NodeKind::Existing(vector), estimate: 0 },
        )
    }

    /// Returns the part of a node's saving that goes to a user of some of its lanes. If the node costs more than it
    /// saves, another user has already been charged for it.
    fn share(&self, node: NodeId, mask: &Mask) -> i32 {
        let lanes = used(mask).fold(0_u64, |set, (_, from)| set | 1 << from).count_ones() as i32;
        self.estimate(node).min(0) * lanes / self.tree.nodes[node].lanes.len() as i32
    }
}
