//! Chooses the paths to thread. The shortest paths come first, and a path is taken if its clones stay within the
//! limits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cost::BlockCosts;
use super::main_switch::MainSwitch;
use super::options::ThreadingOptions;
use super::rejection::{Rejection, reject};
use super::search::{Paths, Transition};
use crate::analysis::ControlFlow;
use crate::ir::{Block, Function, Inst};

/// Planning may look at this many edges for each block that the search may visit.
const EFFORT_PER_VISIT: u64 = 8;

/// A block, and the destination for which it is cloned.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BlockClone {
    pub block: Block,
    pub destination: Block,
}

pub(super) struct ThreadingPlan {
    pub switch: Inst,
    pub found: Paths,
    /// The edges whose paths are threaded.
    pub starts: Vec<(Block, Block)>,
    pub clones: Vec<BlockClone>,
    pub paths: u32,
    found_paths: u32,
    cost: u64,
}

impl ThreadingPlan {
    /// Returns the blocks that are cloned or whose branch is changed.
    pub fn touched_blocks(&self) -> impl Iterator<Item = Block> {
        self.clones.iter().map(|clone| clone.block).chain(self.starts.iter().map(|&(from, _)| from))
    }

    pub fn describe(&self) -> String {
        let clones = self.clones.len();
        let Self { paths, found_paths, cost, .. } = self;
        format!("switch threaded (paths: {paths} of {found_paths}, blocks cloned: {clones}, cost: {cost})")
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    /// The number of cloned instructions that generate code.
    code: u64,
    /// The total size of the blocks that have a clone.
    originals: u64,
    /// The number of values of those blocks that are used in other blocks.
    escaping: u64,
    /// The number of blocks that have one predecessor and no clone, but to which a clone branches.
    out_uses: u32,
}

/// How the plan so far involves one block.
#[derive(Clone, Copy, Default)]
struct BlockCounts {
    clones: u32,
    /// The number of clones that branch to the block. This is counted only if the block has one predecessor.
    branches: u32,
}

struct PathSelector<'a, 'f, 's> {
    function: &'a Function<'a>,
    control_flow: &'a ControlFlow,
    costs: &'a mut BlockCosts<'f, 's>,
    main_switch: &'a MainSwitch,
    options: &'a ThreadingOptions,
    found: &'a Paths,
    weight: u64,

    /// How many more edges may be looked at. The edges of rejected paths count too.
    effort_left: u64,
    clones: Vec<BlockClone>,
    chosen: FxHashSet<BlockClone>,
    block_counts: FxHashMap<Block, BlockCounts>,
    totals: Totals,
}

pub(super) fn choose(
    function: &Function,
    control_flow: &ControlFlow,
    costs: &mut BlockCosts,
    main_switch: &MainSwitch,
    mut found: Paths,
    options: &ThreadingOptions,
) -> Result<ThreadingPlan, Rejection> {
    // An edge into the loop runs once, so it is only threaded along with others.
    let (inner, entries): (Vec<_>, Vec<_>) =
        found.starts.iter().partition(|&&(from, _)| control_flow.loops().contains(main_switch.outer_loop, from));
    if inner.is_empty() {
        return match found.stop_reason.take() {
            Some(rejection) => Err(rejection),
            None => reject("SwitchNotPredictable", "no edge of its loop sets a known state"),
        };
    }
    let count = |edges: &[(Block, Block)]| edges.iter().map(|edge| found.state_edges[edge].paths).sum::<u32>();
    let weight = main_switch.weight(costs.allows_jump_tables());
    let effort_left = EFFORT_PER_VISIT * u64::from(options.max_visited);
    let mut selector = PathSelector {
        function,
        control_flow,
        costs,
        main_switch,
        options,
        found: &found,
        weight,
        effort_left,
        clones: Vec::new(),
        chosen: FxHashSet::default(),
        block_counts: FxHashMap::default(),
        totals: Totals::default(),
    };
    let mut starts = Vec::new();
    let mut paths = 0;
    let mut too_expensive = 0;
    let mut first_rejection = None;
    for (index, edge) in inner.iter().chain(&entries).enumerate() {
        if index == inner.len() && starts.is_empty() {
            break;
        }
        let more = found.state_edges[edge].paths;
        if paths + more > options.max_paths {
            first_rejection
                .get_or_insert(Rejection { remark: "TooManyPaths", reason: "no path fits -dfa-max-num-paths".into() });
        } else if let Err(rejection) = selector.add_paths(edge.0, edge.1) {
            too_expensive += if index < inner.len() { more } else { 0 };
            first_rejection.get_or_insert(rejection);
        } else {
            starts.push(*edge);
            paths += more;
        }
    }
    match first_rejection {
        Some(rejection) if starts.is_empty() || too_expensive > paths => Err(rejection),
        _ => {
            let PathSelector { clones, totals, .. } = selector;
            let found_paths = count(&found.starts);
            Ok(ThreadingPlan {
                switch: main_switch.switch,
                starts,
                clones,
                paths,
                found_paths,
                cost: totals.code / weight,
                found,
            })
        }
    }
}

impl PathSelector<'_, '_, '_> {
    /// Adds the clones that the paths from the edge between `from` and `to` need. Adds none if they would break a
    /// limit.
    fn add_paths(&mut self, from: Block, to: Block) -> Result<(), Rejection> {
        let found = self.found;
        let clones_before = self.clones.len();
        let totals_before = self.totals;
        let mut work = Vec::new();
        found.leaves(found.state_edges[&(from, to)].transition_id, &mut |transition| {
            if let Transition::Constant(destination) = transition {
                work.push(BlockClone { block: to, destination });
            }
        });
        let mut outcome = Ok(());
        while let Some(clone) = work.pop() {
            if self.chosen.contains(&clone) {
                continue;
            }
            outcome = self.add_clone(clone);
            if outcome.is_err() {
                break;
            }
            for next in self.targets(clone) {
                let Some(state_edge) = found.state_edges.get(&(clone.block, next)) else { continue };
                found.leaves(state_edge.transition_id, &mut |transition| {
                    if let Transition::Carry = transition {
                        work.push(BlockClone { block: next, ..clone });
                    }
                });
            }
        }
        outcome.and_then(|()| self.check_limits()).inspect_err(|_| {
            for clone in self.clones.split_off(clones_before) {
                self.chosen.remove(&clone);
                self.account(clone, -1);
            }
            self.totals = totals_before;
        })
    }

    /// Adds one clone. Further clones can only raise the cost and the effort, so those two limits are checked here,
    /// before the clone's edges are looked at.
    fn add_clone(&mut self, clone: BlockClone) -> Result<(), Rejection> {
        let threshold = self.options.cost_threshold;
        if (self.totals.code + self.code(clone)) / self.weight > threshold.into() {
            return reject("NotProfitable", format!("the cost would pass -dfa-cost-threshold={threshold}"));
        }
        let edges = if clone.block == self.main_switch.block {
            1
        } else {
            self.function.operand_count(self.function.terminator(clone.block))
        };
        let Some(left) = self.effort_left.checked_sub(edges as u64) else {
            return reject("TooManyVisited", "planning reached its share of -dfa-max-num-visited-paths");
        };
        self.effort_left = left;
        self.chosen.insert(clone);
        self.clones.push(clone);
        self.account(clone, 1);
        Ok(())
    }

    fn code(&mut self, clone: BlockClone) -> u64 {
        // A clone of the switch's block loses the switch.
        u64::from(self.costs.of(clone.block).code - u32::from(clone.block == self.main_switch.block))
    }

    /// Returns the successors that a clone has before its edges are redirected to other clones.
    fn targets(&self, BlockClone { block, destination }: BlockClone) -> Vec<Block> {
        if block == self.main_switch.block { vec![destination] } else { self.function.successors(block).collect() }
    }

    fn account(&mut self, clone: BlockClone, change: i32) {
        let cost = self.costs.of(clone.block);
        self.totals.code += self.code(clone);
        if self.update(clone.block, |counts| counts.clones = counts.clones.wrapping_add_signed(change)).clones == 1 {
            self.totals.originals += u64::from(cost.size);
            self.totals.escaping += u64::from(cost.escaping);
        }
        for target in self.targets(clone) {
            if self.control_flow.graph.predecessors.of(target).len() == 1 {
                self.update(target, |counts| counts.branches = counts.branches.wrapping_add_signed(change));
            }
        }
    }

    fn update(&mut self, block: Block, change: impl FnOnce(&mut BlockCounts)) -> BlockCounts {
        let is_out_use = |counts: &BlockCounts| u32::from(counts.branches > 0 && counts.clones == 0);
        let counts = self.block_counts.entry(block).or_default();
        self.totals.out_uses -= is_out_use(counts);
        change(counts);
        self.totals.out_uses += is_out_use(counts);
        *counts
    }

    fn check_limits(&self) -> Result<(), Rejection> {
        let Totals { code, originals, escaping, out_uses } = self.totals;
        let options = self.options;
        if escaping > self.costs.most_escaping_values() {
            reject("TooManyPhis", "the cloned values could need too many phis")
        } else if code as f64 > options.max_cloned_rate * originals as f64 {
            reject("TooManyClones", format!("the clones would pass -dfa-max-cloned-rate={}", options.max_cloned_rate))
        } else if out_uses > options.max_out_use_blocks {
            reject(
                "TooManyOutUses",
                format!("the new joins would pass -dfa-max-out-use-blocks={}", options.max_out_use_blocks),
            )
        } else {
            Ok(())
        }
    }
}
