//! Restores SSA form after values have been given more than one definition.
//!
//! The *sites* of a variable are its definitions and the joins on their iterated dominance frontier. A use reads the
//! nearest site that dominates it, and a join gets its phi only when a real use reads it.

use std::ops::Range;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::{Dominators, Frontiers, Graph};
use crate::ir::{Block, Constant, Function, Inst, InstData, Opcode, Role, Use, Value};

/// A value whose uses are to be shared among several definitions.
pub(crate) struct Variable {
    pub value: Value,
    /// At most one in a block, all in reachable blocks. The value's own is among them if it still counts.
    pub definitions: SmallVec<[Inst; 4]>,
}

/// Points every use of each variable at the definition that reaches it, and returns the phis that this took.
/// Every block must be reachable, and every way to a real use must pass a definition.
pub(crate) fn repair_ssa(function: &mut Function, variables: impl IntoIterator<Item = Variable>) -> Vec<Inst> {
    let graph = Graph::of(function);
    let dominators = Dominators::new(&graph);
    let mut repair = Repair {
        frontiers: Frontiers::new(&graph, &dominators),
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

/// Each is the stamp of the last variable for which it held in this block.
#[derive(Clone, Copy, Default)]
struct Marks {
    defines: u32,
    live_in: u32,
    join: u32,
}

struct Site {
    block: Block,
    definition: Option<Inst>,
    is_join: bool,
    phi: Option<Inst>,
}

struct Repair<'f, 's> {
    function: &'f mut Function<'s>,
    graph: Graph,
    dominators: Dominators,
    frontiers: Frontiers,
    marks: Vec<Marks>,
    common_dominators: FxHashMap<(Block, Block), Block>,
    stamp: u32,
    sites: Vec<Site>,
    /// Sorted: from this number in the dominator tree's preorder on, the nearest dominating site is that one.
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
            let entry = |from| [self.read(variable, (from, None), Some(&mut unfilled)), self.function.label(from)];
            let operands: Vec<Value> = predecessors.into_iter().flat_map(entry).collect();
            self.function.set_operands(phi, &operands);
        }
        for operand in debug {
            let value = self.read(variable, self.point_of(operand), None);
            self.function.set_use(operand, value);
        }
    }

    /// Where an operand is read: before an instruction, or at the end of the block.
    fn point_of(&self, operand: Use) -> (Block, Option<Inst>) {
        let (function, user) = (&self.function, self.function.user(operand));
        let before = if function[user].opcode == Opcode::DebugRecord { function.anchor(user) } else { user };
        function.incoming_block(operand).map_or((function.block_of(user), Some(before)), |from| (from, None))
    }

    /// Marks the blocks into which the variable is live, unless that takes long. Returns whether it is done.
    ///
    /// Liveness keeps a short-lived value from walking a large frontier; giving up keeps a long-lived one from walking
    /// the whole function. The phis that come out are the same either way.
    fn mark_live_blocks(&mut self, variable: &Variable, uses: impl Iterator<Item = Use>) -> bool {
        let points = uses.map(|operand| self.point_of(operand));
        let is_covered = |&(block, before): &(Block, Option<Inst>)| {
            let site = self.marks[block.index()].defines == self.stamp;
            site && before.is_none_or(|before| self.defined_before(block, before))
        };
        let mut work: Vec<Block> = points.filter(|point| !is_covered(point)).map(|(block, _)| block).collect();
        let mut budget = 64 + 8 * (work.len() + variable.definitions.len());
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

    /// Whether the definition in `block` precedes `before`. The sites must be the definitions alone, sorted.
    fn defined_before(&self, block: Block, before: Inst) -> bool {
        let found = self.sites.binary_search_by_key(&block, |site| site.block).ok();
        found.and_then(|site| self.sites[site].definition).is_some_and(|inst| self.function.precedes(inst, before))
    }

    /// The nearest block that dominates all the sites. Variables from one block share the answer.
    fn common_dominator(&mut self) -> Block {
        let by_number = self.sites.iter().map(|site| (self.dominators.subtree(site.block).start, site.block));
        let (Some((_, first)), Some((_, last))) = (by_number.clone().min(), by_number.max()) else {
            return self.function.entry();
        };
        let dominators = &self.dominators;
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
        // No use can be reached without passing a definition, so the variable is dead outside what dominates them all.
        let within = self.common_dominator();
        let mut next = 0;
        while let Some(site) = self.sites.get(next) {
            self.frontiers.take(&self.dominators, site.block, within, |block| {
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

    /// The variable's value at a point. A phi that this needs is added to `unfilled`; without that list, it is not made.
    fn read(&mut self, variable: &Variable, point: (Block, Option<Inst>), unfilled: Option<&mut Vec<Inst>>) -> Value {
        let (mut block, mut before) = point;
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
            (block, before) = (parent, None);
        }
        self.function.constant(ty, Constant::Poison)
    }
}
