//! Carries out the plans of one round.
//!
//! The graph is changed first, and every phi is left as it was. Then each phi is rebuilt from the edges that now enter
//! its block, and SSA form is repaired for all cloned values at once.
//!
//! A select is unfolded on the edge along which it reaches its phi, and not where it is defined. The select's operands
//! are always available on that edge, and the select may keep its other users.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::plan::{BlockClone, ThreadingPlan};
use super::search::{StateEdge, Transition, TransitionId};
use super::{loop_metadata, scopes};
use crate::analysis::{ControlFlow, ControlFlowGraph};
use crate::edit::{DeadBlocks, Variable, fold_trivial_phis, repair_ssa};
use crate::ir::{Block, Function, Inst, InstData, Module, Opcode, Role, Text, Type, Value};
use crate::text::filter_attachments;

pub(super) fn apply(function: &mut Function, module: &Module, control_flow: &ControlFlow, plans: &[ThreadingPlan]) {
    let mut cloned: Vec<Block> = plans.iter().flat_map(|plan| &plan.clones).map(|copy| copy.block).collect();
    cloned.sort_unstable();
    cloned.dedup();
    loop_metadata::drop_stale(function, control_flow, &cloned);
    scopes::remove_cloned(function, module, cloned.iter().copied());
    let mut rewrite = Threader {
        origins: SecondaryMap::with_capacity(function.block_count() * 2),
        clones: SecondaryMap::with_capacity(function.block_count()),
        copies: SecondaryMap::with_capacity(function.inst_count()),
        function,
        stale: EntitySet::new(),
        unfolded: FxHashMap::default(),
        selects: Vec::new(),
    };
    for plan in plans {
        plan.starts.iter().for_each(|edge| rewrite.freeze_conditions(plan, plan.found.state_edges[edge].transition_id));
    }
    plans.iter().for_each(|plan| rewrite.thread(plan));
    rewrite.finish(&cloned);
}

struct Threader<'f, 's> {
    function: &'f mut Function<'s>,
    /// For each new block, the original block whose phi entries it inherits.
    origins: SecondaryMap<Block, Option<Block>>,
    clones: SecondaryMap<Block, SmallVec<[Block; 2]>>,
    /// For each instruction, its copies, in the same order as the clones of its block.
    copies: SecondaryMap<Inst, SmallVec<[Inst; 4]>>,
    /// The original blocks whose phis, or whose clones' phis, no longer match their edges.
    stale: EntitySet<Block>,
    /// For each edge of an unfolded select, the phi that receives the state and the value that the phi gets.
    unfolded: FxHashMap<(Block, Block), (Inst, Value)>,
    /// The unfolded selects. Each comes before the selects that it uses.
    selects: Vec<Inst>,
}

/// One edge of the original graph, as it leaves a block or one of its clones.
#[derive(Clone, Copy)]
struct Edge<'p> {
    plan: &'p ThreadingPlan,
    clones: &'p FxHashMap<BlockClone, Block>,
    state_edge: &'p StateEdge,
    from: Block,
    to: Block,
    /// If the edge leaves a clone, the destination for which the clone was made.
    known: Option<Block>,
    /// Whether the paths that start on this edge are threaded.
    chosen: bool,
}

impl Edge<'_> {
    /// Returns the block to which the transition leads, or `None` if that depends on a select that has to be unfolded.
    fn target(self, transition_id: TransitionId) -> Option<Block> {
        let destination = match self.plan.found.transitions[transition_id].1 {
            Transition::Select(_, [yes, no]) if self.chosen => {
                return self.target(yes).filter(|&to| Some(to) == self.target(no));
            }
            Transition::Constant(destination) if self.chosen => Some(destination),
            Transition::Carry => self.known,
            _ => None,
        };
        let clone = destination.and_then(|destination| self.clones.get(&BlockClone { block: self.to, destination }));
        Some(clone.copied().unwrap_or(self.to))
    }
}

impl Threader<'_, '_> {
    /// Freezes the conditions of the selects that will be unfolded. A select on poison gives poison, but a branch on
    /// poison is undefined. The select takes the frozen condition too, so that its other users agree with the branch.
    fn freeze_conditions(&mut self, plan: &ThreadingPlan, transition_id: TransitionId) {
        let Transition::Select(select, sides) = plan.found.transitions[transition_id].1 else { return };
        let function = &mut *self.function;
        let condition = function.operand(select, 0);
        if function.defined_by(condition, Opcode::Freeze).is_none() {
            let mut data = InstData::new(Opcode::Freeze, Type::BOOL, function[select].offset);
            data.attachments = attachments_of(function, select, &[b"!dbg"]);
            let freeze = function.add_inst(data, &[condition]);
            function.insert_before(freeze, select);
            function.set_use(function.operand_use(select, 0), function.result(freeze));
        }
        self.selects.push(select);
        sides.into_iter().for_each(|side| self.freeze_conditions(plan, side));
    }

    fn thread(&mut self, plan: &ThreadingPlan) {
        let clones: FxHashMap<BlockClone, Block> =
            plan.clones.iter().map(|&copy| (copy, self.clone_block(copy, plan.switch))).collect();
        let chosen: FxHashSet<(Block, Block)> = plan.starts.iter().copied().collect();
        let mut sources: Vec<Block> = plan.starts.iter().map(|&(from, _)| from).collect();
        sources.sort_unstable();
        sources.dedup();
        let cloned = plan.clones.iter().map(|copy| (clones[copy], copy.block, Some(copy.destination)));
        for (block, from, known) in cloned.chain(sources.into_iter().map(|from| (from, from, None))) {
            let mut redirected = FxHashMap::default();
            for operand in self.function.operand_uses(self.function.terminator(block)) {
                let Some(to) = self.function.as_block(self.function.used(operand)) else { continue };
                self.stale.insert(to);
                let Some(state_edge) = plan.found.state_edges.get(&(from, to)) else { continue };
                let edge =
                    Edge { plan, clones: &clones, state_edge, from, to, known, chosen: chosen.contains(&(from, to)) };
                let target = *redirected.entry(to).or_insert_with(|| {
                    edge.target(state_edge.transition_id)
                        .unwrap_or_else(|| self.unfold(edge, state_edge.transition_id, block))
                });
                self.function.set_use(operand, self.function.label(target));
            }
        }
    }

    fn add_block(&mut self, origin: Block, suffix: &str, after: Block) -> Block {
        let block = self.function.add_block();
        self.function.derive_name(self.function.label(block), self.function.label(origin), suffix);
        self.function.insert_block_after(block, after);
        self.origins[block] = Some(origin);
        block
    }

    /// Copied instructions keep their `!DIAssignID`, because they are still the same assignment in the source.
    fn clone_block(&mut self, BlockClone { block, destination }: BlockClone, switch: Inst) -> Block {
        let suffix = self.function.fresh_suffix("jt");
        let clone = self.add_block(block, &suffix, self.clones[block].last().copied().unwrap_or(block));
        let index = self.clones[block].len();
        self.clones[block].push(clone);
        self.stale.insert(block);
        for inst in self.function.insts(block).collect::<Vec<_>>() {
            let records: Vec<Inst> = self.function.records(inst).collect();
            let records: Vec<Inst> = records.into_iter().map(|record| self.copy_inst(record, index)).collect();
            let copy = if inst == switch {
                let mut data = InstData::new(Opcode::Br, Type::VOID, self.function[inst].offset);
                data.attachments = attachments_of(self.function, inst, &[b"!dbg"]);
                self.function.add_inst(data, &[self.function.label(destination)])
            } else if self.function[inst].opcode == Opcode::Phi {
                self.function.add_inst(self.function[inst], &[])
            } else {
                self.copy_inst(inst, index)
            };
            self.function.derive_name(self.function.result(copy), self.function.result(inst), &suffix);
            self.function.append(copy, clone);
            self.function.add_records(copy, &records);
            self.copies[inst].push(copy);
        }
        clone
    }

    /// Copies `inst` for the clone number `index` of its block. The copy uses the earlier copies in that clone as
    /// operands.
    fn copy_inst(&mut self, inst: Inst, index: usize) -> Inst {
        let copy = self.function.copy_inst(inst);
        let block = self.function.block_of(inst);
        for operand in self.function.operand_uses(copy) {
            let local = self
                .function
                .as_inst(self.function.used(operand))
                .filter(|&used| self.function.block_of(used) == block);
            if let Some(&earlier) = local.and_then(|used| self.copies[used].get(index)) {
                self.function.set_use(operand, self.function.result(earlier));
            }
        }
        copy
    }

    /// Makes a block that branches on the condition of the transition's select.
    fn unfold(&mut self, edge: Edge, transition_id: TransitionId, after: Block) -> Block {
        let Transition::Select(select, sides) = edge.plan.found.transitions[transition_id].1 else {
            unreachable!("only selects have two targets")
        };
        let suffix = self.function.fresh_suffix("unfold");
        let block = self.add_block(edge.from, &suffix, after);
        let [yes, no] = sides.map(|side| {
            let Some(target) = edge.target(side) else { return self.unfold(edge, side, block) };
            self.unfolded
                .extend(edge.state_edge.phi.map(|phi| ((block, target), (phi, edge.plan.found.transitions[side].0))));
            target
        });
        let function = &mut *self.function;
        let mut data = InstData::new(Opcode::Br, Type::VOID, function[select].offset);
        data.attachments = attachments_of(function, select, &[b"!dbg", b"!prof", b"!unpredictable"]);
        let branch = function.add_inst(data, &[function.operand(select, 0), function.label(yes), function.label(no)]);
        function.append(branch, block);
        block
    }

    fn finish(mut self, cloned: &[Block]) {
        let graph = ControlFlowGraph::of(self.function);
        let dead =
            DeadBlocks::detach(self.function, &graph, |to| _ = self.stale.insert(self.origins[to].unwrap_or(to)));
        let mut phis = self.rebuild_phis(&graph);
        // Dead definitions stay until the repair is done, since live blocks still name them.
        dead.drop_operands(self.function);
        let originals = cloned.iter().flat_map(|&block| self.function.insts(block));
        let variables: Vec<Variable> = originals.filter_map(|inst| self.variable(inst, &graph)).collect();
        phis.extend(repair_ssa(self.function, &ControlFlow::of(self.function), variables));
        dead.delete(self.function);
        fold_trivial_phis(self.function, phis);
        for select in self.selects.iter().flat_map(|&select| self.copies[select].iter().copied().chain([select])) {
            if self.function.is_placed(select) && !self.function.is_used(self.function.result(select)) {
                self.function.erase(select);
            }
        }
    }

    /// Gives the phis of stale blocks and their clones one entry for each edge, and returns them.
    fn rebuild_phis(&mut self, graph: &ControlFlowGraph) -> Vec<Inst> {
        let mut rebuilt = Vec::new();
        let mut operands = Vec::new();
        let mut by_origin: SecondaryMap<Block, Option<Value>> = SecondaryMap::new();
        for block in self.stale.iter() {
            for phi in self.function.phis(block).collect::<Vec<_>>() {
                self.function.incoming(phi).for_each(|(value, from)| by_origin[from] = Some(value));
                for &copy in self.copies[phi].iter().chain([&phi]) {
                    let to = self.function.block_of(copy);
                    operands.clear();
                    for &from in graph.predecessors.of(to).iter().filter(|&&from| graph.is_reachable(from)) {
                        let unfolded =
                            self.unfolded.get(&(from, to)).filter(|&&(state, _)| state == phi).map(|&(_, value)| value);
                        let value = unfolded.or(by_origin[self.origins[from].unwrap_or(from)]);
                        operands
                            .extend([value.expect("every edge is a copy of an old one"), self.function.label(from)]);
                    }
                    self.function.set_operands(copy, &operands);
                    rebuilt.push(copy);
                }
            }
        }
        rebuilt
    }

    /// Returns the SSA variable of a cloned instruction, if the instruction is used outside its block.
    fn variable(&self, inst: Inst, graph: &ControlFlowGraph) -> Option<Variable> {
        let function = &self.function;
        let value = self.function.result(inst);
        let escapes = function.escapes(inst, Role::Real) || function.escapes(inst, Role::Debug);
        if !escapes {
            return None;
        }
        let definitions = self.copies[inst].iter().copied().chain([inst]);
        Some(Variable {
            value,
            definitions: definitions.filter(|&inst| graph.is_reachable(function.block_of(inst))).collect(),
        })
    }
}

/// Returns the attachments of `inst` that have one of these kinds.
fn attachments_of(function: &mut Function, inst: Inst, kinds: &[&[u8]]) -> Text {
    let kept = filter_attachments(function.text(function[inst].attachments), |kind| kinds.contains(&kind));
    function.add_text(&kept)
}
