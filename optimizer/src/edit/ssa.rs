//! Restores SSA form after values have been given more than one definition.
//!
//! The *sites* of a variable are its definitions and the joins on their iterated dominance frontier. A use reads the
//! nearest site that dominates it, and a join gets its phi only when a real use reads it.

use std::ops::Range;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{ControlFlow, ControlFlowGraph, Dominators, Frontiers};
use crate::ir::{Block, Constant, Function, Inst, InstData, Opcode, Role, Use, Value};

/// A value whose uses are to be divided among several definitions.
pub(crate) struct Variable {
    pub value: Value,
    /// The definitions are all in reachable blocks, with at most one in each. The original definition of `value` is
    /// among them if it still counts.
    pub definitions: SmallVec<[Inst; 4]>,
}

/// Points every use of each variable at the definition that reaches it, and returns the phis that it added. Every block
/// must be reachable, and every path to a real use must pass a definition.
pub(crate) fn repair_ssa(
    function: &mut Function,
    control_flow: &ControlFlow,
    variables: impl IntoIterator<Item = Variable>,
) -> Vec<Inst> {
    let ControlFlow { graph, dominators, .. } = control_flow;
    let mut repair = Repair {
        frontiers: Frontiers::new(graph, dominators),
        marks: vec![Marks::default(); graph.block_count()],
        common_dominators: FxHashMap::default(),
        stamp: 0,
        sites: Vec::new(),
        reach: Vec::new(),
        phis: Vec::new(),
        graph,
        dominators,
        function,
    };
    variables.into_iter().for_each(|variable| repair.variable(&variable));
    repair.phis
}

/// The marks of one block. Each holds the stamp of the last variable for which it was set.
#[derive(Clone, Copy, Default)]
struct Marks {
    defines: u32,
    live_in: u32,
    join: u32,
}

/// A position in a block.
#[derive(Clone, Copy)]
struct Point {
    block: Block,
    /// The instruction that follows, or `None` at the end of the block.
    before: Option<Inst>,
}

/// The search for live blocks may follow this many edges, plus the second number for each use and definition.
const LIVENESS_BUDGET: usize = 64;
const LIVENESS_BUDGET_PER_USE: usize = 8;

struct Site {
    block: Block,
    definition: Option<Inst>,
    is_join: bool,
    phi: Option<Inst>,
}

struct Repair<'f, 's> {
    function: &'f mut Function<'s>,
    graph: &'f ControlFlowGraph,
    dominators: &'f Dominators,
    frontiers: Frontiers,
    marks: Vec<Marks>,
    common_dominators: FxHashMap<(Block, Block), Block>,
    stamp: u32,
    sites: Vec<Site>,
    /// Pairs of a preorder number in the dominator tree and the nearest dominating site from that number on, sorted.
    reach: Vec<(u32, Option<usize>)>,
    phis: Vec<Inst>,
}

impl Repair<'_, '_> {
    fn variable(&mut self, variable: &Variable) {
        self.stamp += 1;
        let [real, debug] =
            [Role::Real, Role::Debug].map(|role| self.function.uses(variable.value, role).collect::<Vec<_>>());
        self.place_sites(variable, real.iter().chain(&debug).copied());
        let mut unfilled = Vec::new();
        for operand in real {
            let value = self.read(variable, self.point_of(operand), Some(&mut unfilled));
            self.function.set_use(operand, value);
        }
        while let Some(phi) = unfilled.pop() {
            let predecessors = self.graph.predecessors.of(self.function.block_of(phi)).to_vec();
            let entry = |from| {
                [
                    self.read(variable, Point { block: from, before: None }, Some(&mut unfilled)),
                    self.function.label(from),
                ]
            };
            let operands: Vec<Value> = predecessors.into_iter().flat_map(entry).collect();
            self.function.set_operands(phi, &operands);
        }
        for operand in debug {
            let value = self.read(variable, self.point_of(operand), None);
            self.function.set_use(operand, value);
        }
    }

    /// Returns the point at which an operand is read.
    fn point_of(&self, operand: Use) -> Point {
        let function = &self.function;
        let user = self.function.user(operand);
        let before = if function[user].opcode == Opcode::DebugRecord { function.anchor(user) } else { user };
        match function.incoming_block(operand) {
            Some(from) => Point { block: from, before: None },
            None => Point { block: function.block_of(user), before: Some(before) },
        }
    }

    /// Marks the blocks into which the variable is live, unless that takes too long. Returns whether it finished.
    ///
    /// Liveness saves a short-lived value from walking a large frontier. Giving up saves a long-lived value from
    /// walking the whole function. The resulting phis are the same either way.
    fn mark_live_blocks(&mut self, variable: &Variable, uses: impl Iterator<Item = Use>) -> bool {
        let points = uses.map(|operand| self.point_of(operand));
        let is_covered = |&Point { block, before }: &Point| {
            let site = self.marks[block.index()].defines == self.stamp;
            site && before.is_none_or(|before| self.defined_before(block, before))
        };
        let mut work: Vec<Block> = points.filter(|point| !is_covered(point)).map(|point| point.block).collect();
        let mut budget = LIVENESS_BUDGET + LIVENESS_BUDGET_PER_USE * (work.len() + variable.definitions.len());
        while let Some(block) = work.pop() {
            if std::mem::replace(&mut self.marks[block.index()].live_in, self.stamp) != self.stamp {
                let predecessors = self.graph.predecessors.of(block);
                let Some(left) = budget.checked_sub(predecessors.len()) else { return false };
                budget = left;
                work.extend(predecessors.iter().filter(|from| self.marks[from.index()].defines != self.stamp));
            }
        }
        true
    }

    /// Whether the definition in `block` precedes `before`. At this stage the sites must be only the definitions,
    /// sorted by block.
    fn defined_before(&self, block: Block, before: Inst) -> bool {
        let found = self.sites.binary_search_by_key(&block, |site| site.block).ok();
        found.and_then(|site| self.sites[site].definition).is_some_and(|inst| self.function.precedes(inst, before))
    }

    /// Returns the nearest block that dominates all the sites. Variables from one block share the cached result.
    fn common_dominator(&mut self) -> Block {
        let by_number = self.sites.iter().map(|site| (self.dominators.subtree(site.block).start, site.block));
        let (Some((_, first)), Some((_, last))) = (by_number.clone().min(), by_number.max()) else {
            return self.function.entry();
        };
        let dominators = self.dominators;
        *self.common_dominators.entry((first, last)).or_insert_with(|| {
            let mut above = std::iter::successors(Some(first), |&block| dominators.parent(block));
            above.find(|&block| dominators.dominates(block, last)).expect("the entry dominates every block")
        })
    }

    fn place_sites(&mut self, variable: &Variable, uses: impl Iterator<Item = Use>) {
        self.sites.clear();
        for &definition in &variable.definitions {
            let block = self.function.block_of(definition);
            self.marks[block.index()].defines = self.stamp;
            self.sites.push(Site { block, definition: Some(definition), is_join: false, phi: None });
        }
        self.sites.sort_unstable_by_key(|site| site.block);
        let pruned = self.mark_live_blocks(variable, uses);
        // Every path to a use passes a definition, so the variable is dead outside the common dominator of the
        // definitions.
        let within = self.common_dominator();
        let mut next = 0;
        while let Some(site) = self.sites.get(next) {
            self.frontiers.take(self.dominators, site.block, within, |block| {
                let marks = &mut self.marks[block.index()];
                let is_new = (!pruned || marks.live_in == self.stamp)
                    && std::mem::replace(&mut marks.join, self.stamp) != self.stamp;
                if is_new && marks.defines != self.stamp {
                    self.sites.push(Site { block, definition: None, is_join: true, phi: None });
                }
            });
            next += 1;
        }
        self.frontiers.reset();
        self.sites.iter_mut().for_each(|site| site.is_join = self.marks[site.block.index()].join == self.stamp);
        self.index_sites();
    }

    fn index_sites(&mut self) {
        self.sites.sort_unstable_by_key(|site| self.dominators.subtree(site.block).start);
        self.reach.clear();
        self.reach.push((0, None));
        let mut open: Vec<(u32, usize)> = Vec::new();
        let subtrees = self.sites.iter().map(|site| self.dominators.subtree(site.block));
        for (index, Range { start, end }) in subtrees.chain(std::iter::once(u32::MAX..u32::MAX)).enumerate() {
            while let Some((closed, _)) = open.pop_if(|(end, _)| *end <= start) {
                self.reach.push((closed, open.last().map(|&(_, outer)| outer)));
            }
            self.reach.push((start, Some(index)));
            open.push((end, index));
        }
    }

    fn nearest_site(&self, block: Block) -> Option<usize> {
        let number = self.dominators.subtree(block).start;
        self.reach[self.reach.partition_point(|&(start, _)| start <= number) - 1].1
    }

    /// Returns the variable's value at a point. If that needs a new phi, the phi is added to `unfilled`. Without
    /// `unfilled`, no phi is created and the value is poison.
    fn read(&mut self, variable: &Variable, point: Point, unfilled: Option<&mut Vec<Inst>>) -> Value {
        let Point { mut block, mut before } = point;
        let ty = self.function.ty(variable.value);
        while let Some(index) = self.nearest_site(block) {
            let site = &self.sites[index];
            let has_run =
                |&inst: &Inst| site.block != block || before.is_none_or(|before| self.function.precedes(inst, before));
            if let Some(inst) = site.definition.filter(has_run).or(site.phi) {
                return self.function.result(inst);
            }
            if site.is_join {
                let Some(unfilled) = unfilled else { break };
                let offset = self.function[variable.definitions[0]].offset;
                let phi = self.function.add_inst(InstData::new(Opcode::Phi, ty, offset), &[]);
                self.function.prepend(phi, site.block);
                self.sites[index].phi = Some(phi);
                self.phis.push(phi);
                unfilled.push(phi);
                return self.function.result(phi);
            }
            let Some(parent) = self.dominators.parent(site.block) else { break };
            block = parent;
            before = None;
        }
        self.function.constant(ty, Constant::Poison)
    }
}
