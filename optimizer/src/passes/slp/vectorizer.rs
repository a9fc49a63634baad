//! Takes one function through its seeds.

use super::emit::emit;
use super::facts::Facts;
use super::plan::{Plan, Planner, Seed};
use super::reduction::Reduction;
use super::seeds::{Candidates, InsertChain, store_runs};
use super::tree::Freedoms;
use crate::ir::{Function, Inst, Opcode};

/// A longer run of stores is divided in parts of this length, a multiple of every vector's.
const MAX_RUN: usize = 64;

/// Where a run's first tree took more nodes than this to find, vectors are not tried at every offset.
const MAX_NODES_TO_SLIDE: usize = 24;

/// A tree that was taken or refused.
pub(super) struct Decision {
    pub root: Inst,
    pub seed: &'static str,
    pub is_taken: bool,
    pub cost: i32,
    pub spill_cost: i32,
    pub size: usize,
    pub obstacle: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub decisions: Vec<Decision>,
    pub cost: i64,
    pub trees: u64,
    pub vector_instructions: u64,
    pub interchanged: u64,
    /// Whether any decision may differ from what it would have been without the interchange.
    pub relied_on_interchange: bool,
}

pub(super) struct Vectorizer<'v, 'f, 'm, 's> {
    pub function: &'v mut Function<'f>,
    pub facts: Facts<'m, 's>,
    pub freedoms: Freedoms,
    pub limit: i32,
    pub outcome: Outcome,
    /// With the interchange allowed, the function as it was before the first tree.
    pub original: Option<Function<'f>>,
}

impl Vectorizer<'_, '_, '_, '_> {
    pub fn run(&mut self, candidates: &Candidates) {
        for stores in &candidates.stores {
            if self.is_live(stores[0]) {
                let runs = store_runs(self.function, &mut self.facts, stores);
                runs.iter().flat_map(|run| run.chunks(MAX_RUN)).for_each(|run| self.stores(run));
            }
        }
        for &last in &candidates.inserts {
            if self.is_live(last)
                && let Some(chain) = InsertChain::ending_in(self.function, &self.facts, last)
            {
                self.attempt(&Seed::Inserts(&chain));
            }
        }
        let mut roots: Vec<Inst> = candidates.reductions.iter().rev().copied().collect();
        while let Some(root) = roots.pop() {
            if self.is_live(root)
                && self.facts.prices.element(self.function[root].ty).is_some()
                && let Some(reduction) = Reduction::ending_in(self.function, self.facts.module, root, &mut roots)
            {
                self.attempt(&Seed::Reduction(&reduction));
            }
        }
    }

    fn is_live(&self, inst: Inst) -> bool {
        self.function.is_placed(inst) && self.facts.graph.is_reachable(self.function.block_of(inst))
    }

    /// The best plan, and whether it is to be taken.
    fn plan(&mut self, seed: &Seed) -> Option<(Plan, bool)> {
        let mut planner = Planner { function: self.function, facts: &mut self.facts, limit: self.limit };
        let plan = planner.plan(seed, self.freedoms)?;
        let is_good = planner.is_good(&plan);
        self.outcome.relied_on_interchange |= is_good && plan.interchanged() > 0;

        Some((plan, is_good))
    }

    fn attempt(&mut self, seed: &Seed) -> bool {
        self.plan(seed).is_some_and(|(plan, is_good)| self.decide(seed, &plan, is_good))
    }

    fn decide(&mut self, seed: &Seed, plan: &Plan, is_taken: bool) -> bool {
        let seed = match seed {
            Seed::Stores(_) => "stores",
            Seed::Inserts(_) => "inserts",
            Seed::Reduction(_) => "reduction",
        };
        let (outcome, &Plan { root, cost, spill_cost, size, obstacle, .. }) = (&mut self.outcome, plan);
        outcome.decisions.push(Decision { root, seed, is_taken, cost, spill_cost, size, obstacle });
        if is_taken {
            if outcome.trees == 0 && self.freedoms.interchange {
                self.original = Some(self.function.clone());
            }
            let is_vector = |opcode, width| width > 1 || opcode == Opcode::ExtractElement;
            let steps = plan.code.steps.iter();
            outcome.vector_instructions += steps
                .filter(|step| {
                    is_vector(step.form.opcode, step.width) || step.callee.is_some() && step.form.intrinsic.is_none()
                })
                .count() as u64;
            outcome.cost += i64::from(cost);
            outcome.trees += 1;
            outcome.interchanged += u64::from(plan.interchanged());
            emit(self.function, &mut self.facts, plan);
        }
        is_taken
    }

    /// Divides a run of neighbouring stores among vectors, in the way that gains most.
    fn stores(&mut self, run: &[Inst]) {
        if run.len() < 2 {
            return;
        }
        let widest = self.facts.prices.register_lanes(self.function.accessed_type(run[0])).min(1 << run.len().ilog2());
        let seed = Seed::Stores(&run[..widest]);
        let Some((first, is_good)) = self.plan(&seed) else { return };
        if is_good && (first.moves_no_lanes() || run.len() == 2) {
            self.decide(&seed, &first, true);
            return self.stores(&run[widest..]);
        }
        let tries_all = first.tree.nodes.len() <= MAX_NODES_TO_SLIDE;
        // By start, the least cost of the run's rest, and the width of the vector that begins there.
        let mut best = vec![(0_i64, 1); run.len() + 1];
        for start in (0..run.len()).rev() {
            best[start] = (best[start + 1].0, 1);
            let widths = (1..).map(|log| 1 << log).take_while(|&width| width <= widest.min(run.len() - start));
            for width in widths.filter(|&width| tries_all || start % width == 0 || start + width == run.len()) {
                let cost = if (start, width) == (0, widest) {
                    is_good.then_some(first.cost)
                } else {
                    self.plan(&Seed::Stores(&run[start..start + width])).filter(|plan| plan.1).map(|plan| plan.0.cost)
                };
                // Under a negative threshold, a wide vector is worth more than its halves.
                let total = cost.map(|cost| {
                    best[start + width].0 + i64::from(cost) - i64::from(self.freedoms.slack) * (2 * width as i64 - 1)
                });
                best[start] = total.filter(|&total| total <= best[start].0).map_or(best[start], |total| (total, width));
            }
        }
        let (mut start, mut gaps) = (0, vec![Vec::new()]);
        while start < run.len() {
            let window = &run[start..start + best[start].1];
            start += window.len();
            if window.len() > 1 && self.attempt(&Seed::Stores(window)) {
                gaps.push(Vec::new());
            } else if let Some(gap) = gaps.last_mut() {
                gap.extend_from_slice(window);
            }
        }
        if gaps.len() == 1 {
            self.decide(&seed, &first, false);
        } else {
            // What was left may pay now that there are vectors to share.
            gaps.iter().for_each(|gap| self.stores(gap));
        }
    }
}
