//! Chooses the paths to thread: the shortest first, each if the copies that it adds keep within the limits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cost::BlockCosts;
use super::dispatch::Dispatch;
use super::search::{Paths, Step};
use super::{Analyses, Options, Refusal, refuse};
use crate::ir::{Block, Function, Inst};

/// The edges that planning may look at, for each block that the search may visit.
const EFFORT_PER_VISIT: u64 = 8;

/// A block, and the destination for which it is cloned.
pub(super) type Copy = (Block, Block);

pub(super) struct Plan {
    pub switch: Inst,
    pub found: Paths,
    /// The edges whose paths are threaded.
    pub starts: Vec<(Block, Block)>,
    pub copies: Vec<Copy>,
    pub paths: u32,
    found_paths: u32,
    cost: u64,
}

impl Plan {
    /// The blocks that are cloned or whose branch is changed.
    pub fn touched_blocks(&self) -> impl Iterator<Item = Block> {
        self.copies.iter().chain(&self.starts).map(|&(block, _)| block)
    }

    pub fn describe(&self) -> String {
        let (copies, Self { paths, found_paths, cost, .. }) = (self.copies.len(), self);
        format!("switch threaded (paths: {paths} of {found_paths}, blocks cloned: {copies}, cost: {cost})")
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    /// The instructions in the copies that become code.
    code: u64,
    /// The size of the blocks that have a copy.
    originals: u64,
    /// The values of those blocks that are used elsewhere.
    escaping: u64,
    /// The blocks with one predecessor that have no copy but to which a copy branches.
    out_uses: u32,
}

/// What a block is to the plan.
#[derive(Clone, Copy, Default)]
struct Part {
    copies: u32,
    /// The copies that branch to it, if it has one predecessor.
    branches: u32,
}

struct Chooser<'a, 'f, 's> {
    function: &'a Function<'a>,
    analyses: &'a Analyses,
    costs: &'a mut BlockCosts<'f, 's>,
    dispatch: &'a Dispatch,
    options: &'a Options,
    found: &'a Paths,
    weight: u64,

    /// The edges that may still be looked at, those of refused paths included.
    effort_left: u64,
    copies: Vec<Copy>,
    chosen: FxHashSet<Copy>,
    parts: FxHashMap<Block, Part>,
    totals: Totals,
}

pub(super) fn choose(
    function: &Function,
    analyses: &Analyses,
    costs: &mut BlockCosts,
    dispatch: &Dispatch,
    mut found: Paths,
    options: &Options,
) -> Result<Plan, Refusal> {
    // An edge into the loop runs once, so it is only threaded along with others.
    let (inner, entries): (Vec<_>, Vec<_>) =
        found.starts.iter().partition(|&&(from, _)| analyses.loops.contains(dispatch.scope, from));
    if inner.is_empty() {
        let (name, reason) =
            found.hindrance.take().unwrap_or(("SwitchNotPredictable", "no edge of its loop sets a known state".into()));
        return refuse(name, reason);
    }
    let count = |edges: &[(Block, Block)]| edges.iter().map(|edge| found.links[edge].paths).sum::<u32>();
    let weight = dispatch.weight(costs.allows_jump_tables());
    let effort_left = EFFORT_PER_VISIT * u64::from(options.max_visited);
    let (copies, chosen, parts, totals) = Default::default();
    let mut chooser = Chooser {
        function,
        analyses,
        costs,
        dispatch,
        options,
        found: &found,
        weight,
        effort_left,
        copies,
        chosen,
        parts,
        totals,
    };
    let (mut starts, mut paths, mut too_dear, mut first_refusal) = (Vec::new(), 0, 0, None);
    for (index, edge) in inner.iter().chain(&entries).enumerate() {
        if index == inner.len() && starts.is_empty() {
            break;
        }
        let more = found.links[edge].paths;
        if paths + more > options.max_paths {
            first_refusal.get_or_insert(Refusal("TooManyPaths", "no path fits -dfa-max-num-paths".into()));
        } else if let Err(refusal) = chooser.add_paths(*edge) {
            too_dear += if index < inner.len() { more } else { 0 };
            first_refusal.get_or_insert(refusal);
        } else {
            starts.push(*edge);
            paths += more;
        }
    }
    match first_refusal {
        Some(refusal) if starts.is_empty() || too_dear > paths => Err(refusal),
        _ => {
            let (Chooser { copies, totals, .. }, found_paths) = (chooser, count(&found.starts));
            Ok(Plan { switch: dispatch.switch, starts, copies, paths, found_paths, cost: totals.code / weight, found })
        }
    }
}

impl Chooser<'_, '_, '_> {
    /// Adds the copies that the paths from this edge need, or none if they break a limit.
    fn add_paths(&mut self, (from, to): (Block, Block)) -> Result<(), Refusal> {
        let (found, before) = (self.found, (self.copies.len(), self.totals));
        let mut work = Vec::new();
        found.leaves(found.links[&(from, to)].flow, &mut |step| {
            if let Step::Decide(destination) = step {
                work.push((to, destination));
            }
        });
        let mut outcome = Ok(());
        while let Some((block, destination)) = work.pop() {
            if self.chosen.contains(&(block, destination)) {
                continue;
            }
            outcome = self.add_copy((block, destination));
            if outcome.is_err() {
                break;
            }
            for next in self.targets((block, destination)) {
                let Some(link) = found.links.get(&(block, next)) else { continue };
                found.leaves(link.flow, &mut |step| {
                    work.extend(matches!(step, Step::Carry).then_some((next, destination)))
                });
            }
        }
        outcome.and_then(|()| self.check_limits()).inspect_err(|_| {
            for copy in self.copies.split_off(before.0) {
                self.chosen.remove(&copy);
                self.account(copy, -1);
            }
            self.totals = before.1;
        })
    }

    /// The limits that more copies can only break further are checked here, before the copy's edges are looked at.
    fn add_copy(&mut self, copy: Copy) -> Result<(), Refusal> {
        let threshold = self.options.cost_threshold;
        if (self.totals.code + self.code(copy)) / self.weight > threshold.into() {
            return refuse("NotProfitable", format!("the cost would pass -dfa-cost-threshold={threshold}"));
        }
        let edges = if copy.0 == self.dispatch.block {
            1
        } else {
            self.function.operand_count(self.function.terminator(copy.0))
        };
        let Some(left) = self.effort_left.checked_sub(edges as u64) else {
            return refuse("TooManyVisited", "planning reached its share of -dfa-max-num-visited-paths");
        };
        self.effort_left = left;
        self.chosen.insert(copy);
        self.copies.push(copy);
        self.account(copy, 1);
        Ok(())
    }

    fn code(&mut self, (block, _): Copy) -> u64 {
        // A copy of the switch's block loses the switch.
        u64::from(self.costs.of(block).code - u32::from(block == self.dispatch.block))
    }

    /// The blocks to which a copy, or its original, branches.
    fn targets(&self, (block, destination): Copy) -> Vec<Block> {
        if block == self.dispatch.block { vec![destination] } else { self.function.successors(block).collect() }
    }

    fn account(&mut self, copy: Copy, change: i32) {
        let cost = self.costs.of(copy.0);
        self.totals.code += self.code(copy);
        if self.update(copy.0, |part| part.copies = part.copies.wrapping_add_signed(change)).copies == 1 {
            self.totals.originals += u64::from(cost.size);
            self.totals.escaping += u64::from(cost.escaping);
        }
        for target in self.targets(copy) {
            if self.analyses.graph.predecessors.of(target).len() == 1 {
                self.update(target, |part| part.branches = part.branches.wrapping_add_signed(change));
            }
        }
    }

    fn update(&mut self, block: Block, change: impl FnOnce(&mut Part)) -> Part {
        let is_out_use = |part: &Part| u32::from(part.branches > 0 && part.copies == 0);
        let part = self.parts.entry(block).or_default();
        self.totals.out_uses -= is_out_use(part);
        change(part);
        self.totals.out_uses += is_out_use(part);
        *part
    }

    fn check_limits(&self) -> Result<(), Refusal> {
        let (Totals { code, originals, escaping, out_uses }, options) = (self.totals, self.options);
        if escaping > self.costs.most_escaping_values() {
            refuse("TooManyPhis", "the cloned values could need too many phis")
        } else if code as f64 > options.max_cloned_rate * originals as f64 {
            refuse("TooManyClones", format!("the clones would pass -dfa-max-cloned-rate={}", options.max_cloned_rate))
        } else if out_uses > options.max_out_use_blocks {
            refuse(
                "TooManyOutUses",
                format!("the new joins would pass -dfa-max-out-use-blocks={}", options.max_out_use_blocks),
            )
        } else {
            Ok(())
        }
    }
}
