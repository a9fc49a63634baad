//! Tries each seed of one function, and emits the trees that pay.

use super::builder::TreeOptions;
use super::emit::emit;
use super::function_state::FunctionState;
use super::plan::{Seed, TreePlanner, VectorizationPlan};
use super::reduction::Reduction;
use super::seeds::{Candidates, InsertChain, store_runs};
use super::value_groups::{ValueGroup, sort_by_source};
use crate::ir::{Function, Inst, Opcode};

/// A seed with fewer lanes than this gains little from a large tree, so it gets fewer nodes.
const MIN_LANES_FOR_ALL_NODES: usize = 3;
const NODES_FOR_FEW_LANES: usize = 32;

/// Code such as a hash function has a short reduction at nearly every instruction. After so many nodes without a tree
/// that pays, short reductions get only a few nodes each, and no further group of values is tried.
const MAX_FRUITLESS_NODES: usize = 2048;
const MIN_OPERANDS_ALWAYS_SEARCHED: usize = 8;
const FEW_NODES: usize = 4;

/// How often a tree that has reached a limit can be continued from its gathers.
const MAX_RETRIES: usize = 4;

/// A tree that was taken or rejected, for its remark.
pub(super) struct Decision {
    pub root: Inst,
    pub seed: &'static str,
    pub is_taken: bool,
    pub cost: i32,
    pub spill_cost: i32,
    pub size: usize,
    pub schedule_error: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct VectorizationResult {
    pub decisions: Vec<Decision>,
    pub cost: i64,
    pub trees: u64,
    pub vector_instructions: u64,
    pub interchanged: u64,
    /// Whether any decision might have been different without interchanges.
    pub relied_on_interchange: bool,
}

pub(super) struct Vectorizer<'v, 'f, 'm, 's> {
    pub function: &'v mut Function<'f>,
    pub state: FunctionState<'m, 's>,
    pub tree_options: TreeOptions,
    pub limit: i32,
    pub result: VectorizationResult,
    pub saves_original: bool,
    /// A copy of the function from before the first tree was emitted, if `saves_original` is set.
    pub original: Option<Function<'f>>,
    /// The inserts that the emitted trees have added.
    pub new_inserts: Vec<Inst>,
}

impl Vectorizer<'_, '_, '_, '_> {
    pub fn run(&mut self, candidates: &Candidates) {
        for &root in &candidates.last_ors {
            self.state.merged_accesses.add_load(self.function, &mut self.state.memory.aliasing.addresses, root);
        }
        for stores in &candidates.stores {
            if self.is_live(stores[0]) {
                let runs = store_runs(self.function, &mut self.state, stores);
                for run in &runs {
                    self.state.merged_accesses.add_stores(
                        self.function,
                        &mut self.state.memory.aliasing.addresses,
                        run,
                    );
                }
                runs.iter().for_each(|run| self.store_run(run));
            }
        }
        for &last in &candidates.inserts {
            if let Some(chain) = self.insert_chain(last) {
                self.attempt(&Seed::Inserts(&chain));
            }
        }
        let mut roots: Vec<Inst> = candidates.reductions.iter().rev().copied().collect();
        while let Some(root) = roots.pop() {
            if self.is_live(root)
                && self.state.cost_model.element(self.function[root].ty).is_some()
                && let Some(reduction) = Reduction::ending_in(self.function, self.state.module, root, &mut roots)
            {
                self.attempt(&Seed::Reduction(&reduction));
            }
        }
        for group in &candidates.value_groups {
            if self.state.fruitless_nodes > MAX_FRUITLESS_NODES {
                break;
            }
            self.values(group);
        }
        for _ in 0..MAX_RETRIES {
            self.retry_gathers();
        }
    }

    fn insert_chain(&self, last: Inst) -> Option<InsertChain> {
        if self.is_live(last) { InsertChain::ending_in(self.function, &self.state, last) } else { None }
    }

    /// Scalars that several trees need may have been too expensive to vectorize for the first of them. By now the
    /// inserts of that tree's gather may be their only users.
    fn retry_gathers(&mut self) {
        for last in std::mem::take(&mut self.new_inserts) {
            let Some(chain) = self.insert_chain(last) else { continue };
            // The new tree must not find the chain itself as a vector to reuse.
            let key = (chain.element, chain.lanes.clone());
            let earlier = self.state.vectors.remove(&key);
            let seed = Seed::Inserts(&chain);
            match self.plan(&seed) {
                Some((plan, true)) if plan.cost < 0 => _ = self.decide(&seed, &plan, true),
                _ => self.state.vectors.extend(earlier.map(|vector| (key, vector))),
            }
        }
    }

    /// Takes the widest vectors that pay from the start of the group. If none pays, its first scalar is skipped.
    fn values(&mut self, group: &ValueGroup) {
        let mut rest: Vec<Inst> = group.insts.iter().copied().filter(|&inst| self.is_live(inst)).collect();
        if rest.len() < 2 || self.state.cost_model.stride(self.function[rest[0]].ty).is_none() {
            return;
        }
        sort_by_source(self.function, &mut self.state, &mut rest);
        let widest = self.state.cost_model.register_lanes(self.function[rest[0]].ty);
        while rest.len() >= 2 {
            let mut width = widest.min(1 << rest.len().ilog2());
            while width >= 2 && !self.attempt(&Seed::Values(group.kind, &rest[..width])) {
                width /= 2;
            }
            rest.drain(..width);
            rest.retain(|&inst| self.is_live(inst));
        }
    }

    fn is_live(&self, inst: Inst) -> bool {
        self.function.is_placed(inst) && self.state.control_flow.graph.is_reachable(self.function.block_of(inst))
    }

    fn max_nodes(&self, seed: &Seed) -> usize {
        let lanes = match seed {
            Seed::Stores(insts) | Seed::Values(_, insts) => insts.len(),
            Seed::Inserts(chain) => chain.lanes.len(),
            Seed::Reduction(reduction) => 1 << reduction.operands.len().ilog2(),
        };
        let is_short_reduction = matches!(seed, Seed::Reduction(_)) && lanes < MIN_OPERANDS_ALWAYS_SEARCHED;
        if is_short_reduction && self.state.fruitless_nodes > MAX_FRUITLESS_NODES {
            FEW_NODES
        } else if lanes < MIN_LANES_FOR_ALL_NODES {
            NODES_FOR_FEW_LANES
        } else {
            self.tree_options.max_nodes
        }
    }

    /// Returns the best plan, and whether it is good enough to take.
    pub fn plan(&mut self, seed: &Seed) -> Option<(VectorizationPlan, bool)> {
        let tree_options = TreeOptions { max_nodes: self.max_nodes(seed), ..self.tree_options };
        let mut planner = TreePlanner { function: self.function, state: &mut self.state, limit: self.limit };
        let plan = planner.plan(seed, tree_options)?;
        let is_good = planner.is_good(&plan);
        self.result.relied_on_interchange |= is_good && plan.interchanged() > 0;

        Some((plan, is_good))
    }

    pub fn attempt(&mut self, seed: &Seed) -> bool {
        self.plan(seed).is_some_and(|(plan, is_good)| self.decide(seed, &plan, is_good))
    }

    pub fn decide(&mut self, seed: &Seed, plan: &VectorizationPlan, is_taken: bool) -> bool {
        let seed = match seed {
            Seed::Stores(_) => "stores",
            Seed::Inserts(_) => "inserts",
            Seed::Reduction(_) => "reduction",
            Seed::Values(kind, _) => kind.name(),
        };
        let result = &mut self.result;
        let &VectorizationPlan { root, cost, spill_cost, size, schedule_error, .. } = plan;
        result.decisions.push(Decision { root, seed, is_taken, cost, spill_cost, size, schedule_error });
        if is_taken {
            if result.trees == 0 && self.saves_original {
                self.original = Some(self.function.clone());
            }
            let is_vector = |opcode, width| width > 1 || opcode == Opcode::ExtractElement;
            let new_insts = plan.code.new_insts.iter();
            result.vector_instructions += new_insts
                .filter(|new_inst| {
                    is_vector(new_inst.signature.opcode, new_inst.width)
                        || new_inst.callee.is_some() && new_inst.signature.intrinsic.is_none()
                })
                .count() as u64;
            result.cost += i64::from(cost);
            result.trees += 1;
            self.state.fruitless_nodes = 0;
            result.interchanged += u64::from(plan.interchanged());
            self.new_inserts.extend(emit(self.function, &mut self.state, plan));
        }
        is_taken
    }
}
