//! Finds the paths to a switch.
//!
//! The search runs backwards from the switch, breadth first, and knows for each block the one phi whose value will
//! reach the switch. In that phi's own block it follows the phi's operands; only across the gaps between phis does it
//! follow the graph. No block is searched twice.

use std::collections::VecDeque;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::cost::BlockCosts;
use super::dispatch::Dispatch;
use super::{Analyses, Options};
use crate::ir::{Block, Function, Inst, Opcode, Value};

/// How deep selects of selects are unfolded. Walks over flows recurse no deeper.
const MAX_SELECT_DEPTH: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Flow(u32);
entity_impl!(Flow);

/// What an edge does to the state.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Unknown,
    /// It passes on the state that its source block holds.
    Carry,
    /// It is the start of a path to this destination.
    Decide(Block),
    /// One or the other, by a select's condition. At least one side decides.
    Select(Inst, [Flow; 2]),
}

pub(super) struct Link {
    pub flow: Flow,
    /// The phi that receives the state, unless the edge ends in a gap.
    pub phi: Option<Inst>,
    /// How many paths start on this edge.
    pub paths: u32,
}

#[derive(Default)]
pub(super) struct Paths {
    pub flows: PrimaryMap<Flow, (Value, Step)>,
    pub links: FxHashMap<(Block, Block), Link>,
    /// The edges on which paths start, the shortest paths first.
    pub starts: Vec<(Block, Block)>,
    /// For each block reached, the phi that holds the state at its end, and the length of its shortest path.
    pub holders: FxHashMap<Block, (Value, u32)>,
    pub visited: u32,
    /// What cut the search short, if anything did.
    pub hindrance: Option<(&'static str, String)>,
}

impl Paths {
    /// Calls `leaf` for each way through the selects of a flow.
    pub fn leaves(&self, flow: Flow, leaf: &mut impl FnMut(Step)) {
        match self.flows[flow].1 {
            Step::Select(_, sides) => sides.into_iter().for_each(|side| self.leaves(side, leaf)),
            step => leaf(step),
        }
    }
}

pub(super) fn find_paths(
    function: &Function,
    analyses: &Analyses,
    costs: &mut BlockCosts,
    dispatch: &Dispatch,
    options: &Options,
) -> Paths {
    let mut search =
        Search { function, analyses, costs, dispatch, options, paths: Paths::default(), queue: VecDeque::new() };
    search.enter(dispatch.block, dispatch.state, 1);
    while let Some(block) = search.queue.pop_front() {
        let (state, length) = search.paths.holders[&block];
        let phi = function.as_inst(state).filter(|&phi| function.block_of(phi) == block);
        let finished = match phi {
            Some(_) => phi
                .iter()
                .flat_map(|&phi| function.incoming(phi))
                .all(|(value, from)| search.edge(from, block, value, phi, length)),
            None => {
                analyses.graph.predecessors.of(block).iter().all(|&from| search.edge(from, block, state, None, length))
            }
        };
        if !finished {
            search.hinder("TooManyVisited", || "the search reached -dfa-max-num-visited-paths".into());
            break;
        }
    }
    search.paths
}

struct Search<'a, 'f, 's> {
    function: &'a Function<'a>,
    analyses: &'a Analyses,
    costs: &'a mut BlockCosts<'f, 's>,
    dispatch: &'a Dispatch,
    options: &'a Options,
    paths: Paths,
    queue: VecDeque<Block>,
}

impl Search<'_, '_, '_> {
    fn hinder(&mut self, name: &'static str, reason: impl FnOnce() -> String) {
        self.paths.hindrance.get_or_insert_with(|| (name, reason()));
    }

    /// Lets paths run through `block` with the state in `holder`. Returns whether they can.
    fn enter(&mut self, block: Block, holder: Value, length: u32) -> bool {
        if let Some(&(known, _)) = self.paths.holders.get(&block) {
            return known == holder && block != self.dispatch.block;
        }
        if !self.analyses.loops.contains(self.dispatch.scope, block) {
            return false;
        }
        if length > self.options.max_path_length {
            self.hinder("MaxPathLength", || "its paths are longer than -dfa-max-path-length".into());
            return false;
        }
        if let Some(obstacle) = self.costs.of(block).obstacle {
            self.hinder("CannotClone", || format!("its paths would clone {obstacle}"));
            return false;
        }
        self.paths.holders.insert(block, (holder, length));
        self.queue.push_back(block);
        true
    }

    /// Records what the edge does, along which `value` becomes the state. Returns whether the search may go on.
    fn edge(&mut self, from: Block, to: Block, value: Value, phi: Option<Inst>, length: u32) -> bool {
        if self.paths.visited >= self.options.max_visited {
            return false;
        }
        self.paths.visited += 1;
        let opcode = self.function[self.function.terminator(from)].opcode;
        let is_fixed = matches!(opcode, Opcode::IndirectBr | Opcode::CallBr);
        if is_fixed || !self.analyses.graph.is_reachable(from) || self.paths.links.contains_key(&(from, to)) {
            return true;
        }
        let (flow, paths) = self.flow(from, to, value, 0);
        self.follow_phis(flow, from, length + 1);
        self.paths.links.insert((from, to), Link { flow, phi, paths });
        if paths > 0 {
            self.paths.starts.push((from, to));
        }
        true
    }

    /// The flow of `value` along an edge, and the number of paths that it starts. Phis are left unknown.
    fn flow(&mut self, from: Block, to: Block, value: Value, depth: u32) -> (Flow, u32) {
        let function = self.function;
        let select = function.defined_by(value, Opcode::Select);
        let (step, paths) = if let Some(state) = function.as_int(value) {
            (Step::Decide(self.dispatch.destination(function, state)), 1)
        } else if let Some(case) = self.repeated_case(from, to, value) {
            (Step::Decide(case), 1)
        } else if let Some(select) =
            select.filter(|_| depth < MAX_SELECT_DEPTH && self.paths.visited < self.options.max_visited)
        {
            // Unfolding makes a block of each select.
            self.paths.visited += 1;
            let [(yes, first), (no, second)] =
                [1, 2].map(|side| self.flow(from, to, function.operand(select, side), depth + 1));
            match (self.paths.flows[yes].1, self.paths.flows[no].1) {
                // A select of poison is neither side. That is undefined at the switch, unless it is frozen on the way.
                (Step::Decide(one), Step::Decide(other)) if one == other && !self.dispatch.is_frozen(function) => {
                    (Step::Decide(one), 1)
                }
                _ if first + second == 0 => (Step::Unknown, 0),
                _ => (Step::Select(select, [yes, no]), first + second),
            }
        } else {
            (Step::Unknown, 0)
        };
        (self.paths.flows.push((value, step)), paths)
    }

    /// Continues the search in `from` for a phi among the flow's values.
    fn follow_phis(&mut self, flow: Flow, from: Block, length: u32) {
        match self.paths.flows[flow] {
            (_, Step::Select(_, sides)) => sides.into_iter().for_each(|side| self.follow_phis(side, from, length)),
            (value, Step::Unknown) => {
                let home = self.function.defined_by(value, Opcode::Phi).map(|phi| self.function.block_of(phi));
                let is_state = home.is_some_and(|home| self.analyses.loops.contains(self.dispatch.scope, home));
                if is_state && self.enter(from, value, length) {
                    self.paths.flows[flow].1 = Step::Carry;
                }
            }
            _ => {}
        }
    }

    /// If `value` is the state on which the switch has just dispatched, the case under which the edge lies.
    fn repeated_case(&self, from: Block, to: Block, value: Value) -> Option<Block> {
        let Analyses { graph, dominators, .. } = self.analyses;
        let switch = self.dispatch.block;
        if value != self.dispatch.state || self.dispatch.is_frozen(self.function) {
            return None;
        }
        if from == switch {
            return Some(to);
        }
        let mut above = std::iter::successors(Some(from), |&block| dominators.parent(block))
            .take(self.options.max_path_length as usize);
        let case = above.find(|&block| dominators.parent(block) == Some(switch))?;
        dominators.ways_in(graph, case).all(|other| other == switch).then_some(case)
    }
}
