//! Makes the best plan for a seed: grows trees, prices them, cuts off what does not pay, and schedules them.

use cranelift_entity::SecondaryMap;

use super::assembly::Assembly;
use super::facts::Facts;
use super::lane::{Lane, Lanes, used};
use super::reduction::{Layout, Reduction};
use super::scalars::Fates;
use super::schedule::{Conflict, Item, Scheduler};
use super::seeds::InsertChain;
use super::spill::spills;
use super::steps::{Code, Input, Lowering};
use super::tree::{Builder, Freedoms, Kind, NodeId, Tree};
use crate::ir::{Function, Inst, Opcode};

/// How often one tree is cut to make it cheaper, and how often to make it fit an order.
const MAX_CUTS: usize = 8;

pub(super) enum Seed<'a> {
    /// Neighbours, from the lowest address on.
    Stores(&'a [Inst]),
    Inserts(&'a InsertChain),
    Reduction(&'a Reduction),
}

/// The nodes that a seed uses and, for a reduction, the operands that stay scalar.
pub(super) struct Roots {
    pub vectors: Vec<NodeId>,
    pub scalars: Lanes,
}

pub(super) struct Plan {
    /// The instruction that a remark points at.
    pub root: Inst,
    pub tree: Tree,
    pub code: Code,
    pub fates: Fates,
    pub order: Vec<(Item, Inst)>,
    /// Vector code less scalar code, with `spill_cost` in it.
    pub cost: i32,
    pub spill_cost: i32,
    /// Its nodes, and one for the seed.
    pub size: usize,
    /// Why it cannot be scheduled.
    pub obstacle: Option<&'static str>,
    /// By node, what it adds to the cost.
    shares: SecondaryMap<NodeId, i32>,
}

impl Plan {
    pub fn interchanged(&self) -> u32 {
        let nodes = self.code.nodes.iter().map(|&(node, _)| &self.tree.nodes[node]).filter(|node| !node.is_cut);
        nodes.map(|node| if let Kind::Operation { part, .. } = node.kind { part.interchanged } else { 0 }).sum()
    }

    /// Whether all of its work is done on whole vectors.
    pub fn moves_no_lanes(&self) -> bool {
        use Opcode::*;
        self.code.steps.iter().all(|step| !matches!(step.form.opcode, InsertElement | ExtractElement | ShuffleVector))
    }
}

pub(super) struct Planner<'p, 'm, 's> {
    pub function: &'p Function<'p>,
    pub facts: &'p mut Facts<'m, 's>,
    /// A plan is taken if it costs less than this.
    pub limit: i32,
}

impl Planner<'_, '_, '_> {
    pub fn is_good(&self, plan: &Plan) -> bool {
        plan.cost < self.limit && plan.obstacle.is_none()
    }

    /// The best plan, good or not. `None` if nothing in the seed can be packed.
    pub fn plan(&mut self, seed: &Seed, freedoms: Freedoms) -> Option<Plan> {
        self.facts.could_interchange = false;
        let without = self.plan_with(seed, Freedoms { interchange: false, ..freedoms });
        if !freedoms.interchange || !self.facts.could_interchange {
            return without;
        }
        std::mem::swap(&mut self.facts.memory, &mut self.facts.spare_memory);
        let with = self.plan_with(seed, freedoms).filter(|plan| plan.interchanged() > 0);
        std::mem::swap(&mut self.facts.memory, &mut self.facts.spare_memory);
        self.best(with.into_iter().chain(without))
    }

    fn best(&self, plans: impl IntoIterator<Item = Plan>) -> Option<Plan> {
        plans.into_iter().min_by_key(|plan| (!self.is_good(plan), plan.cost))
    }

    fn plan_with(&mut self, seed: &Seed, freedoms: Freedoms) -> Option<Plan> {
        let (function, mut plans) = (self.function, Vec::new());
        let mut attempt = |this: &mut Self, grow: &dyn Fn(&mut Builder) -> Option<Roots>| {
            let mut builder = Builder::new(function, this.facts, freedoms);
            let roots = grow(&mut builder);
            let tree = builder.tree;
            plans.push(this.refine(seed, tree, &roots?, freedoms.slack));
            plans.last().and_then(better_order)
        };
        let (ty, lanes, base) = match seed {
            Seed::Stores(stores) => {
                let lanes = stores.iter().map(|&store| Lane::of(function, function.operand(store, 0))).collect();
                (function.accessed_type(stores[0]), lanes, None)
            }
            Seed::Inserts(chain) => (chain.element, chain.lanes.clone(), chain.base),
            Seed::Reduction(reduction) => {
                for layout in Layout::all(function, self.facts, reduction) {
                    attempt(self, &|builder| reduction.grow(builder, &layout));
                }
                return self.best(plans);
            }
        };
        if let Some(order) = attempt(self, &|builder| Some(builder.root(ty, &lanes, None, base)))
            .filter(|order| order.len() == lanes.len())
        {
            attempt(self, &|builder| Some(builder.root(ty, &lanes, Some(&order), base)));
        }
        self.best(plans)
    }

    fn refine(&mut self, seed: &Seed, tree: Tree, roots: &Roots, slack: i32) -> Plan {
        if let Seed::Stores(stores) = seed
            && let Some(cost) =
                self.cost_of_storing_a_gather(stores, &tree, roots.vectors[0]).filter(|&cost| cost >= self.limit)
        {
            let (code, fates, order, shares) = Default::default();
            return Plan {
                root: stores[0],
                tree,
                code,
                fates,
                order,
                cost,
                spill_cost: 0,
                size: 2,
                obstacle: None,
                shares,
            };
        }
        let mut plan = self.price(seed, tree, roots);
        plan = self.trim(seed, plan, roots, slack);
        let Plan { cost, spill_cost, size, .. } = plan;
        for attempt in 0..=MAX_CUTS {
            if plan.cost >= self.limit {
                break;
            }
            let (module, aliasing) = (self.facts.module, &mut self.facts.memory.aliasing);
            let scheduler =
                Scheduler { function: self.function, module, aliasing, steps: &plan.code.steps, fates: &plan.fates };
            let (steps, obstacle) = match scheduler.run() {
                Ok(order) => return Plan { order, obstacle: None, ..plan },
                Err(Conflict::Cycle(steps)) => {
                    (steps, "an access would cross one that it may alias, a call, or its own use")
                }
                Err(Conflict::TooLong(steps)) => (steps, "its scalars are too far apart"),
            };
            plan.obstacle = Some(obstacle);
            let blamed = || steps.iter().map(|&step| &plan.code.steps[step]);
            let extract = blamed().find(|step| step.form.opcode == Opcode::ExtractElement).and_then(|step| step.node);
            // Steps come after their inputs, so the first is the furthest from the seed.
            let deepest = steps
                .iter()
                .filter(|&&step| !plan.code.steps[step].members.is_empty() && plan.code.steps[step].node.is_some())
                .min();
            match (extract, deepest.and_then(|&step| plan.code.steps[step].node)) {
                _ if attempt == MAX_CUTS => break,
                (Some(node), _) => plan.tree.nodes[node].is_pinned = true,
                (None, Some(node)) => plan.tree.nodes[node].is_cut = true,
                (None, None) => break,
            }
            plan = self.price(seed, plan.tree, roots);
            plan = Plan { obstacle: Some(obstacle), ..self.trim(seed, plan, roots, slack) };
        }
        // It is refused, so its remark tells what the whole tree would have given.
        Plan { cost, spill_cost, size, ..plan }
    }

    /// Most stores that are neighbours store unrelated values, and can be refused without more ado.
    fn cost_of_storing_a_gather(&self, stores: &[Inst], tree: &Tree, value: NodeId) -> Option<i32> {
        let (function, Facts { module, prices, .. }, node) = (self.function, &*self.facts, &tree.nodes[value]);
        let is_new = || self.facts.vector(function, node.ty, &node.lanes, function.block_of(stores[0])).is_none();
        let scalars = || stores.iter().map(|&store| prices.inst(function, module, store)).sum::<i32>();
        (node.is_plain_gather() && is_new())
            .then(|| node.estimate + prices.store(function, node.ty, &node.lanes) - scalars())
    }

    fn price(&mut self, seed: &Seed, tree: Tree, roots: &Roots) -> Plan {
        let function = self.function;
        let mut lowering = Lowering::new(function, self.facts, &tree);
        let (root, result) = match seed {
            Seed::Stores(stores) => {
                lowering.store(stores, roots.vectors[0]);
                (stores[0], None)
            }
            Seed::Inserts(chain) => (chain.last, Some(lowering.result(roots.vectors[0], chain.last))),
            Seed::Reduction(reduction) => (reduction.root, Some(reduction.lower(&mut lowering, roots))),
        };
        let mut code = lowering.finish();
        let fates = Fates::decide(function, self.facts, &tree, &mut code, result.map(|input: Input| (root, input)));
        let (mut shares, mut cost) = (SecondaryMap::<NodeId, i32>::new(), 0);
        let mut charge = |(amount, node): (i32, Option<NodeId>)| {
            node.into_iter().for_each(|node| shares[node] += amount);
            amount
        };
        cost += code.steps.iter().map(|step| charge((step.cost, step.node))).sum::<i32>();
        cost += fates.deleted.iter().map(|&(_, saved, node)| charge((-saved, node))).sum::<i32>();
        // Spills only ever add, so they cannot save a plan that is too dear without them.
        let spill_cost =
            if cost < self.limit { spills(function, self.facts, &code, root).into_iter().map(charge).sum() } else { 0 };
        Plan {
            root,
            tree,
            size: code.nodes.len() + 1,
            code,
            fates,
            order: Vec::new(),
            cost: cost + spill_cost,
            spill_cost,
            obstacle: None,
            shares,
        }
    }

    /// Gathers the nodes whose subtrees cost more than that, now that it is known which scalars really go.
    fn trim(&mut self, seed: &Seed, mut plan: Plan, roots: &Roots, slack: i32) -> Plan {
        let mut tried = Vec::new();
        while tried.len() < MAX_CUTS
            && let Some(node) = self.most_promising_cut(&plan, &tried, slack)
        {
            tried.push(node);
            plan.tree.nodes[node].is_cut = true;
            let mut trimmed = self.price(seed, std::mem::take(&mut plan.tree), roots);
            // A plan that only its spills rule out is kept for its remark, unless the cut leads to a good one.
            if trimmed.cost + slack < plan.cost && (trimmed.cost < self.limit || plan.spill_cost == 0) {
                plan = trimmed;
            } else {
                plan.tree = std::mem::take(&mut trimmed.tree);
                plan.tree.nodes[node].is_cut = false;
            }
        }
        plan
    }

    fn most_promising_cut(&self, plan: &Plan, tried: &[NodeId], slack: i32) -> Option<NodeId> {
        let mut below = plan.shares.clone();

        let nodes = &plan.code.nodes;
        let mut parents = SecondaryMap::<NodeId, Option<NodeId>>::new();

        for &(node, parent) in nodes.iter().rev() {
            parents[node] = parent;
        }
        for &(node, _) in nodes {
            let ancestors = std::iter::successors(parents[node], |&ancestor| parents[ancestor]).take(nodes.len());
            ancestors.for_each(|ancestor| below[ancestor] += plan.shares[node]);
        }
        let gains =
            nodes.iter().filter(|&&(node, _)| below[node] > slack && !tried.contains(&node)).filter_map(|&(id, _)| {
                let node = &plan.tree.nodes[id];
                let is_gathered = node.is_cut || node.is_plain_gather();
                let gather = || Assembly::plain_cost(&self.facts.prices, node.ty, &node.lanes);
                (!is_gathered && !matches!(node.kind, Kind::Existing(_))).then(|| (below[id] - gather(), id))
            });
        gains.filter(|&(gain, _)| gain > slack).min_by_key(|&(gain, _)| -gain).map(|(_, node)| node)
    }
}

/// If vectors are permuted on their way into the tree, the order of the seed's lanes in which the first would not be.
fn better_order(plan: &Plan) -> Option<Vec<usize>> {
    let mut nodes = plan.code.nodes.iter().map(|&(node, _)| &plan.tree.nodes[node]);
    let is_deep = plan.code.steps.iter().filter(|step| step.form.opcode == Opcode::ShuffleVector).count() > 1;
    nodes.find_map(|node| {
        let Kind::Gather(sources) = &node.kind else { return None };
        let [(_, mask)] = &sources[..] else { return None };
        let mut order: Vec<usize> = (0..mask.len()).collect();
        order.sort_by_key(|&lane| mask[lane]);
        let is_permutation =
            used(mask).count() == mask.len() && order.iter().map(|&lane| mask[lane] as usize).eq(0..mask.len());
        (is_deep && is_permutation && !order.is_sorted()).then_some(order)
    })
}
