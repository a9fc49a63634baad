//! Makes the best plan for a seed. It builds trees, computes their cost, trims the subtrees that do not pay, and
//! schedules the rest.

use cranelift_entity::SecondaryMap;

use super::builder::{TreeBuilder, TreeOptions};
use super::external_uses::ScalarChanges;
use super::function_state::FunctionState;
use super::gather::GatherSequence;
use super::lane::{Lane, Lanes, used};
use super::loop_penalty::loop_penalty;
use super::lowering::{Lowering, NewOperand, VectorCode};
use super::narrowing::narrow;
use super::reduction::{OperandGrouping, Reduction};
use super::schedule::{ScheduleError, ScheduledItem, Scheduler};
use super::seeds::InsertChain;
use super::spill::spills;
use super::tree::{NodeId, NodeKind, Roots, Tree};
use super::value_groups::GroupKind;
use crate::ir::{Function, Inst, Opcode};

/// At most this many nodes are trimmed from a tree to make it cheaper. The same limit applies to making it schedulable.
const MAX_TRIMS: usize = 8;

/// An estimate counts a shared node once for each path to it, so it may be too high in a larger tree than this.
const MAX_NODES_TO_TRUST_ESTIMATE: usize = 32;

pub(super) enum Seed<'a> {
    /// Consecutive stores, from the lowest address up.
    Stores(&'a [Inst]),
    Inserts(&'a InsertChain),
    Reduction(&'a Reduction),
    Values(GroupKind, &'a [Inst]),
}

impl Seed<'_> {
    /// Returns the instruction that a remark points at.
    fn root(&self) -> Inst {
        match self {
            Self::Stores(insts) | Self::Values(_, insts) => insts[0],
            Self::Inserts(chain) => chain.last,
            Self::Reduction(reduction) => reduction.root,
        }
    }
}

pub(super) struct VectorizationPlan {
    pub root: Inst,
    pub tree: Tree,
    pub code: VectorCode,
    pub scalar_changes: ScalarChanges,
    pub order: Vec<(ScheduledItem, Inst)>,
    /// The cost of the vector code minus the cost of the scalar code that it replaces. This includes `spill_cost`.
    pub cost: i32,
    pub spill_cost: i32,
    /// The number of nodes, plus one for the seed.
    pub size: usize,
    /// Why the plan cannot be scheduled, if it cannot.
    pub schedule_error: Option<&'static str>,
    /// What each node adds to the cost.
    node_costs: SecondaryMap<NodeId, i32>,
}

impl VectorizationPlan {
    pub fn interchanged(&self) -> u32 {
        let nodes = self.code.nodes.iter().map(|&(node, _)| &self.tree.nodes[node]).filter(|node| !node.is_trimmed);
        nodes.map(|node| if let NodeKind::Operation { op, .. } = node.kind { op.interchanged } else { 0 }).sum()
    }

    /// Whether the plan needs no insert, extract or shuffle.
    pub fn moves_no_lanes(&self) -> bool {
        use Opcode::*;
        self.code
            .new_insts
            .iter()
            .all(|new_inst| !matches!(new_inst.signature.opcode, InsertElement | ExtractElement | ShuffleVector))
    }
}

pub(super) struct TreePlanner<'p, 'm, 's> {
    pub function: &'p Function<'p>,
    pub state: &'p mut FunctionState<'m, 's>,
    /// A plan is taken if it costs less than this.
    pub limit: i32,
}

impl TreePlanner<'_, '_, '_> {
    pub fn is_good(&self, plan: &VectorizationPlan) -> bool {
        plan.cost < self.limit && plan.schedule_error.is_none()
    }

    /// Returns the best plan, even if it is not good enough to take. Returns `None` if nothing in the seed can be
    /// vectorized.
    pub fn plan(&mut self, seed: &Seed, tree_options: TreeOptions) -> Option<VectorizationPlan> {
        self.state.could_interchange = false;
        let without = self.plan_with(seed, TreeOptions { interchange: false, ..tree_options });
        if !tree_options.interchange || !self.state.could_interchange {
            return without;
        }
        std::mem::swap(&mut self.state.memory, &mut self.state.interchange_memory);
        let with = self.plan_with(seed, tree_options).filter(|plan| plan.interchanged() > 0);
        std::mem::swap(&mut self.state.memory, &mut self.state.interchange_memory);
        self.best(with.into_iter().chain(without))
    }

    fn best(&self, plans: impl IntoIterator<Item = VectorizationPlan>) -> Option<VectorizationPlan> {
        plans.into_iter().min_by_key(|plan| (!self.is_good(plan), plan.cost))
    }

    fn plan_with(&mut self, seed: &Seed, tree_options: TreeOptions) -> Option<VectorizationPlan> {
        let function = self.function;
        let mut plans = Vec::new();
        let mut attempt = |this: &mut Self, build_roots: &dyn Fn(&mut TreeBuilder) -> Option<Roots>| {
            let mut builder = TreeBuilder::new(function, this.state, tree_options);
            let roots = build_roots(&mut builder);
            let tree = builder.finish();
            if !tree_options.interchange {
                this.state.fruitless_nodes += tree.nodes.len();
            }
            plans.push(this.refine(seed, tree, &roots?, tree_options.slack));
            plans.last().and_then(better_order)
        };
        let (ty, lanes, base) = match seed {
            Seed::Stores(stores) => {
                let lanes = stores.iter().map(|&store| Lane::of(function, function.operand(store, 0))).collect();
                (function.accessed_type(stores[0]), lanes, None)
            }
            Seed::Inserts(chain) => (chain.element, chain.lanes.clone(), chain.base),
            Seed::Reduction(reduction) => {
                for grouping in OperandGrouping::all(function, self.state, reduction) {
                    attempt(self, &|builder| reduction.build_roots(builder, &grouping));
                }
                return self.best(plans);
            }
            Seed::Values(_, insts) => {
                let lanes: Lanes = insts.iter().map(|&inst| Lane::Value(function.result(inst))).collect();
                attempt(self, &|builder| {
                    let roots = builder.root(function[insts[0]].ty, &lanes, None, None);
                    if builder.estimate(roots.vectors[0]) < 0 { Some(roots) } else { None }
                });
                return plans.pop().filter(|plan| !plan.code.new_insts.is_empty());
            }
        };
        if let Some(order) = attempt(self, &|builder| Some(builder.root(ty, &lanes, None, base)))
            .filter(|order| order.len() == lanes.len())
        {
            attempt(self, &|builder| Some(builder.root(ty, &lanes, Some(&order), base)));
        }
        self.best(plans)
    }

    fn refine(&mut self, seed: &Seed, tree: Tree, roots: &Roots, slack: i32) -> VectorizationPlan {
        let losing_estimate = match seed {
            Seed::Stores(stores) => {
                self.estimate_of_stores(stores, &tree, roots.vectors[0]).filter(|&cost| cost >= self.limit)
            }
            _ => roots.losing_estimate.map(|cost| cost.max(self.limit)),
        };
        if let Some(cost) = losing_estimate {
            return VectorizationPlan {
                root: seed.root(),
                size: tree.size_below(roots.vectors[0]) + 1,
                tree,
                code: VectorCode::default(),
                scalar_changes: ScalarChanges::default(),
                order: Vec::new(),
                cost,
                spill_cost: 0,
                schedule_error: None,
                node_costs: SecondaryMap::new(),
            };
        }
        let mut plan = self.evaluate(seed, tree, roots);
        plan = self.trim(seed, plan, roots, slack);
        let VectorizationPlan { cost, spill_cost, size, .. } = plan;
        for attempt in 0..=MAX_TRIMS {
            if plan.cost >= self.limit {
                break;
            }
            let module = self.state.module;
            let aliasing = &mut self.state.memory.aliasing;
            let scheduler = Scheduler {
                function: self.function,
                module,
                aliasing,
                new_insts: &plan.code.new_insts,
                scalar_changes: &plan.scalar_changes,
            };
            let (indices, schedule_error) = match scheduler.run() {
                Ok(order) => return VectorizationPlan { order, schedule_error: None, ..plan },
                Err(ScheduleError::Cycle(indices)) => {
                    (indices, "an access would cross one that it may alias, a call, or its own use")
                }
                Err(ScheduleError::TooLong(indices)) => (indices, "its scalars are too far apart"),
            };
            plan.schedule_error = Some(schedule_error);
            let new_insts = &plan.code.new_insts;
            let extract = indices.iter().find(|&&index| new_insts[index].signature.opcode == Opcode::ExtractElement);
            // An instruction comes after its operands, so the first one is the furthest from the seed.
            let deepest = indices
                .iter()
                .filter(|&&index| !new_insts[index].members.is_empty() && new_insts[index].node.is_some())
                .min();
            let node_of = |&index: &usize| new_insts[index].node;
            match (extract.and_then(node_of), deepest.and_then(node_of)) {
                _ if attempt == MAX_TRIMS => break,
                (Some(node), _) => plan.tree.nodes[node].keeps_scalars = true,
                (None, Some(node)) => plan.tree.nodes[node].is_trimmed = true,
                (None, None) => break,
            }
            plan = self.evaluate(seed, plan.tree, roots);
            plan = VectorizationPlan { schedule_error: Some(schedule_error), ..self.trim(seed, plan, roots, slack) };
        }
        // The plan is rejected, so its remark reports the figures from before scheduling trimmed the tree.
        VectorizationPlan { cost, spill_cost, size, ..plan }
    }

    /// Returns the estimated cost, if it can be trusted. Most consecutive stores hold unrelated values, and the estimate
    /// rejects them without a full plan.
    fn estimate_of_stores(&self, stores: &[Inst], tree: &Tree, value: NodeId) -> Option<i32> {
        let function = self.function;
        let cost_model = &self.state.cost_model;
        let node = &tree.nodes[value];
        let is_new = || self.state.vector(function, node.ty, &node.lanes, function.block_of(stores[0])).is_none();
        let scalars = || stores.iter().map(|&store| self.state.scalar_cost(function, store)).sum::<i32>();
        let is_reliable = tree.nodes.len() <= MAX_NODES_TO_TRUST_ESTIMATE || node.is_plain_gather();
        if !is_reliable || !is_new() {
            return None;
        }
        Some(node.estimate + cost_model.store(function, node.ty, &node.lanes) - scalars())
    }

    fn evaluate(&mut self, seed: &Seed, tree: Tree, roots: &Roots) -> VectorizationPlan {
        let function = self.function;
        let mut lowering = Lowering::new(function, self.state, &tree);
        let root = seed.root();
        let result = match seed {
            Seed::Stores(stores) => {
                lowering.store(stores, roots.vectors[0]);
                None
            }
            Seed::Inserts(_) => Some(lowering.result(roots.vectors[0], root)),
            Seed::Reduction(reduction) => Some(reduction.lower(&mut lowering, roots)),
            Seed::Values(..) => {
                lowering.values(roots.vectors[0], function.block_of(root));
                None
            }
        };
        let mut code = lowering.finish();
        let result_inst = if let Some(NewOperand::NewInst(index)) = result { Some(index) } else { None };
        let scalar_changes = ScalarChanges::decide(
            function,
            self.state,
            &tree,
            &mut code,
            result.map(|input: NewOperand| (root, input)),
        );
        narrow(function, &self.state.cost_model, &mut code, result_inst);
        let mut node_costs = SecondaryMap::<NodeId, i32>::new();
        node_costs.resize(tree.nodes.len());
        let mut cost = 0;
        let mut charge = |amount: i32, node: Option<NodeId>| {
            if let Some(node) = node {
                node_costs[node] += amount;
            }
            amount
        };
        cost += code.new_insts.iter().map(|new_inst| charge(new_inst.cost, new_inst.node)).sum::<i32>();
        cost += scalar_changes.deleted.iter().map(|scalar| charge(-scalar.cost, scalar.node)).sum::<i32>();
        // Loops and spills only add cost, so they need not be looked at for a plan that is already too expensive.
        if cost < self.limit {
            cost += loop_penalty(function, self.state.control_flow, &code, &scalar_changes);
        }
        let mut spill_cost = 0;
        if cost < self.limit {
            for (amount, node) in spills(function, self.state, &code, root) {
                spill_cost += charge(amount, node);
            }
        }
        VectorizationPlan {
            root,
            tree,
            size: code.nodes.len() + 1,
            code,
            scalar_changes,
            order: Vec::new(),
            cost: cost + spill_cost,
            spill_cost,
            schedule_error: None,
            node_costs,
        }
    }

    /// Replaces each subtree that costs more than a gather by a gather. Only now is it known which scalars are really
    /// deleted.
    fn trim(&mut self, seed: &Seed, mut plan: VectorizationPlan, roots: &Roots, slack: i32) -> VectorizationPlan {
        let mut tried = Vec::new();
        while tried.len() < MAX_TRIMS
            && let Some(node) = self.best_node_to_trim(&plan, &tried, slack)
        {
            tried.push(node);
            plan.tree.nodes[node].is_trimmed = true;
            let mut trimmed = self.evaluate(seed, std::mem::take(&mut plan.tree), roots);
            // If only its spills rule a plan out, the plan is kept for its remark, unless trimming makes it good enough
            // to take.
            if trimmed.cost + slack < plan.cost && (trimmed.cost < self.limit || plan.spill_cost == 0) {
                plan = trimmed;
            } else {
                plan.tree = std::mem::take(&mut trimmed.tree);
                plan.tree.nodes[node].is_trimmed = false;
            }
        }
        plan
    }

    fn best_node_to_trim(&self, plan: &VectorizationPlan, tried: &[NodeId], slack: i32) -> Option<NodeId> {
        let mut below = plan.node_costs.clone();
        let nodes = &plan.code.nodes;
        let mut parents = SecondaryMap::<NodeId, Option<NodeId>>::new();
        parents.resize(plan.tree.nodes.len());
        for &(node, parent) in nodes.iter().rev() {
            parents[node] = parent;
        }
        for &(node, _) in nodes {
            let ancestors = std::iter::successors(parents[node], |&ancestor| parents[ancestor]).take(nodes.len());
            ancestors.for_each(|ancestor| below[ancestor] += plan.node_costs[node]);
        }
        let gains =
            nodes.iter().filter(|&&(node, _)| below[node] > slack && !tried.contains(&node)).filter_map(|&(id, _)| {
                let node = &plan.tree.nodes[id];
                let is_gathered = node.is_trimmed || node.is_plain_gather();
                if is_gathered || matches!(node.kind, NodeKind::Existing(_)) {
                    return None;
                }
                Some((below[id] - GatherSequence::plain_cost(&self.state.cost_model, node.ty, &node.lanes), id))
            });
        gains.filter(|&(gain, _)| gain > slack).min_by_key(|&(gain, _)| -gain).map(|(_, node)| node)
    }
}

/// If several vectors are shuffled on their way into the tree, returns the order of the seed's lanes in which the first
/// permutation is not needed.
fn better_order(plan: &VectorizationPlan) -> Option<Vec<usize>> {
    let mut nodes = plan.code.nodes.iter().map(|&(node, _)| &plan.tree.nodes[node]);
    let is_deep =
        plan.code.new_insts.iter().filter(|new_inst| new_inst.signature.opcode == Opcode::ShuffleVector).count() > 1;
    nodes.find_map(|node| {
        let NodeKind::Gather(sources) = &node.kind else { return None };
        let [(_, mask)] = &sources[..] else { return None };
        let mut order: Vec<usize> = (0..mask.len()).collect();
        order.sort_by_key(|&lane| mask[lane]);
        let is_permutation =
            used(mask).count() == mask.len() && order.iter().map(|&lane| mask[lane] as usize).eq(0..mask.len());
        if is_deep && is_permutation && !order.is_sorted() { Some(order) } else { None }
    })
}
