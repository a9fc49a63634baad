//! Grows a tree from a bundle, through its operands.
//!
//! Every way to make a bundle is tried, and the one with the least estimate is kept. An estimate assumes that the
//! scalars all go and that no node is shared. The nodes of the ways not taken stay behind, out of the root's reach.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::assembly::Assembly;
use super::facts::Facts;
use super::lane::{Lane, Lanes, Mask, distinct, used};
use super::prices::PROHIBITIVE;
use super::recipe::Part;
use crate::ir::{Block, Function, Inst, Opcode, Type, Value};

/// Past this depth, or this many nodes, bundles are gathered.
const MAX_DEPTH: u32 = 20;
const MAX_NODES: usize = 256;
/// The most edges into a block whose phis are packed.
const MAX_PHI_ENTRIES: usize = 16;
/// A shared node counts once for each path to it, so estimates can grow exponentially. They stop here, where those of
/// three operands still cannot outweigh an operation that the target lacks.
const LEAST_ESTIMATE: i32 = -PROHIBITIVE / 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct NodeId(u32);
entity_impl!(NodeId);

/// A vector, and which of a bundle's lanes it has where.
pub(super) type Source = (NodeId, Mask);

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Vector(NodeId),
    /// The same for all lanes.
    Scalar(Type, Lane),
}

pub(super) enum Kind {
    /// Lanes of these vectors, and inserts for the rest. It is made in the block of its user.
    Gather(Vec<Source>),
    /// A vector of the function.
    Existing(Value),
    Load,
    Phi(Vec<(NodeId, Block)>),
    Operation {
        part: Part,
        operands: SmallVec<[Operand; 3]>,
    },
}

pub(super) struct Node {
    /// Of one lane.
    pub ty: Type,
    pub lanes: Lanes,
    pub kind: Kind,
    pub estimate: i32,
    /// It is gathered after all, or passed over as a source.
    pub is_cut: bool,
    /// Those of its scalars that are still needed are kept, not extracted.
    pub is_pinned: bool,
}

impl Node {
    /// Whether it is made of scalars and constants alone.
    pub fn is_plain_gather(&self) -> bool {
        matches!(&self.kind, Kind::Gather(sources) if sources.is_empty())
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: PrimaryMap<NodeId, Node>,
}

/// What a tree may do besides packing like with like.
#[derive(Clone, Copy)]
pub(super) struct Freedoms {
    pub interchange: bool,
    pub copies: bool,
    /// How much dearer than a gather a node may be: what a negative threshold allows.
    pub slack: i32,
}

/// One way to make a bundle, with its estimate.
pub(super) type Way = (Kind, i32);

pub(super) struct Builder<'b, 'm, 's> {
    pub function: &'b Function<'b>,
    pub facts: &'b mut Facts<'m, 's>,
    pub freedoms: Freedoms,
    pub tree: Tree,
    /// For scalars that a node holds, the first such node.
    pub homes: FxHashMap<Value, NodeId>,
    bundles: FxHashMap<(Type, Lanes), NodeId>,
    depth: u32,
}

impl<'b, 'm, 's> Builder<'b, 'm, 's> {
    pub fn new(function: &'b Function, facts: &'b mut Facts<'m, 's>, freedoms: Freedoms) -> Self {
        let (tree, homes) = (Tree { nodes: PrimaryMap::with_capacity(8) }, FxHashMap::default());
        let bundles = FxHashMap::default();
        Self { function, facts, freedoms, tree, homes, bundles, depth: 0 }
    }

    pub fn add(&mut self, ty: Type, lanes: Lanes, (kind, estimate): Way) -> NodeId {
        self.tree.nodes.push(Node { ty, lanes, kind, estimate, is_cut: false, is_pinned: false })
    }

    pub fn estimate(&self, node: NodeId) -> i32 {
        self.tree.nodes[node].estimate
    }

    /// The node for a bundle, whose lanes must all be available to its user.
    pub fn pack(&mut self, ty: Type, lanes: Lanes) -> NodeId {
        if lanes.iter().all(|lane| lane.value().is_none()) {
            return self.add(ty, lanes, (Kind::Gather(Vec::new()), 0));
        }
        let next = self.tree.nodes.next_key();
        let node = *self.bundles.entry((ty, lanes.clone())).or_insert(next);
        if node != next {
            return node;
        }
        // A phi's operands may lead back to it, and then find this stand-in.
        self.add(ty, lanes.clone(), (Kind::Gather(Vec::new()), 0));
        let gather = (Kind::Gather(Vec::new()), Assembly::plain_cost(&self.facts.prices, ty, &lanes));
        self.depth += 1;
        let best = self.best_way(node, ty, &lanes).filter(|way| way.1 <= gather.1 + self.freedoms.slack);
        self.depth -= 1;
        match &best {
            Some((Kind::Operation { part, .. }, _)) => self.settle_in(node, &lanes, part.members),
            Some((Kind::Gather(sources), _)) => {
                let taken = sources.iter().flat_map(|(_, mask)| used(mask)).fold(0, |set, (lane, _)| set | 1 << lane);
                self.settle_in(node, &lanes, taken);
            }
            Some(_) => self.settle_in(node, &lanes, u64::MAX),
            None => {}
        }
        let ((kind, estimate), node_data) = (best.unwrap_or(gather), &mut self.tree.nodes[node]);
        (node_data.kind, node_data.estimate) = (kind, estimate.max(LEAST_ESTIMATE));
        node
    }

    /// Makes a node the home of a set of its lanes. It exists only from the block of its latest lane on, so it is no home
    /// for those of earlier blocks, whose other users it may not dominate.
    fn settle_in(&mut self, node: NodeId, lanes: &[Lane], set: u64) {
        let place = |lane: &Lane| self.facts.graph.place(self.function.block_of(lane.inst(self.function)?));
        let latest = lanes.iter().filter_map(place).max();
        for (index, lane) in lanes.iter().enumerate() {
            if let Some(value) = lane.value().filter(|_| set & 1 << index != 0 && place(lane) == latest) {
                self.homes.entry(value).or_insert(node);
            }
        }
    }

    fn best_way(&mut self, node: NodeId, ty: Type, lanes: &[Lane]) -> Option<Way> {
        if let Some(load) = self.load(ty, lanes) {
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
        if self.depth > MAX_DEPTH || self.tree.nodes.len() > MAX_NODES {
            return None;
        }
        let is_sparse = values.len() > 1 && values.len().next_power_of_two() < lanes.len();
        let mut ways: SmallVec<[Way; 4]> = SmallVec::new();
        if !is_sparse && let Some(phi) = self.phi(node, ty, lanes) {
            return Some(phi);
        }
        let recipes = self.recipes(ty, lanes);
        let is_uniform = recipes.iter().any(|recipe| recipe.copied == 0);
        // Packing a part first would make the whole look like a shuffle of it, and the other way round.
        let homes = (is_sparse || !is_uniform).then(|| (!recipes.is_empty()).then(|| self.homes.clone()));
        for recipe in recipes {
            ways.push(self.operation(ty, lanes, recipe));
        }
        if let Some(earlier) = homes {
            let later = earlier.map(|earlier| std::mem::replace(&mut self.homes, earlier));
            let split = self.split(ty, lanes, &values);
            let is_best = split.as_ref().is_some_and(|split| ways.iter().all(|way| split.1 < way.1));
            if let Some(later) = later.filter(|_| !is_best) {
                self.homes = later;
            }
            ways.extend(split);
        }
        ways.into_iter().min_by_key(|way| way.1)
    }

    /// The estimate leaves out what the sources cost.
    pub fn gather(&self, ty: Type, lanes: &[Lane], sources: Vec<Source>) -> Way {
        let masks = sources.iter().map(|(node, mask)| (self.tree.nodes[*node].lanes.len(), mask));
        let cost = Assembly::new(&self.facts.prices, ty, lanes, masks).cost();
        (Kind::Gather(sources), cost)
    }

    /// The cost of these lanes' instructions, each counted once.
    pub fn scalar_cost(&self, lanes: &[Lane]) -> i32 {
        let firsts = lanes.iter().enumerate().filter(|&(index, lane)| !lanes[..index].contains(lane));
        let insts = firsts.filter_map(|(_, lane)| lane.inst(self.function));
        insts.map(|inst| self.facts.prices.inst(self.function, self.facts.module, inst)).sum()
    }

    fn phi(&mut self, node: NodeId, ty: Type, lanes: &[Lane]) -> Option<Way> {
        let function = self.function;
        let phi = |lane: &Lane| match *lane {
            Lane::Any => Some(None),
            _ => function.defined_by(lane.value()?, Opcode::Phi).map(Some),
        };
        let phis: SmallVec<[Option<Inst>; 8]> = lanes.iter().map(phi).collect::<Option<_>>()?;
        let first = *phis.iter().flatten().next()?;
        let block = function.block_of(first);
        let has_room = |(_, from): (Value, Block)| {
            let opcode = function[function.terminator(from)].opcode;
            self.facts.graph.is_reachable(from) && matches!(opcode, Opcode::Br | Opcode::Switch)
        };
        if function.operand_count(first) > 2 * MAX_PHI_ENTRIES
            || phis.iter().flatten().any(|&phi| function.block_of(phi) != block)
            || !function.incoming(first).all(has_room)
        {
            return None;
        }
        self.settle_in(node, lanes, u64::MAX);
        let (mut entries, mut estimate) = (Vec::<(NodeId, Block)>::new(), 0);
        for (_, from) in function.incoming(first) {
            let value = |phi: Inst| function.incoming(phi).find(|entry| entry.1 == from).map(|entry| entry.0);
            let lanes = phis.iter().map(|phi| phi.and_then(value).map_or(Lane::Any, |value| Lane::of(function, value)));
            let incoming = self.pack(ty, lanes.collect());
            estimate += if entries.iter().any(|entry| entry.0 == incoming) { 0 } else { self.estimate(incoming) };
            entries.push((incoming, from));
        }
        Some((Kind::Phi(entries), estimate))
    }
}
