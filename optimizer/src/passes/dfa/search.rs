//! Finds the paths to a switch.
//!
//! The search runs backwards from the switch, breadth first. For each block it knows the one phi whose value will reach
//! the switch. In the block of that phi, the search follows the phi's operands. It follows the graph only through the
//! blocks between two such phis. No block is searched twice.

use std::collections::VecDeque;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::cost::BlockCosts;
use super::main_switch::MainSwitch;
use super::options::ThreadingOptions;
use super::rejection::Rejection;
use crate::analysis::ControlFlow;
use crate::ir::{Block, Function, Inst, Opcode, Value};

/// Nested selects are unfolded to this depth. A walk over a transition recurses no deeper.
const MAX_SELECT_DEPTH: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct TransitionId(u32);
entity_impl!(TransitionId);

/// What an edge does to the state.
#[derive(Clone, Copy)]
pub(super) enum Transition {
    Unknown,
    /// The edge passes on the state that its source block holds.
    Carry,
    /// The edge starts a path to this destination.
    Constant(Block),
    /// The condition of a select picks one of two transitions. At least one of them starts a path.
    Select(Inst, [TransitionId; 2]),
}

pub(super) struct StateEdge {
    pub transition_id: TransitionId,
    /// The phi that receives the state, or `None` if the edge enters a block without a state phi.
    pub phi: Option<Inst>,
    /// How many paths start on this edge.
    pub paths: u32,
}

#[derive(Default)]
pub(super) struct Paths {
    pub transitions: PrimaryMap<TransitionId, (Value, Transition)>,
    pub state_edges: FxHashMap<(Block, Block), StateEdge>,
    /// The edges on which paths start, the shortest paths first.
    pub starts: Vec<(Block, Block)>,
    /// For each block reached, the phi that holds the state at its end, and the length of its shortest path.
    pub state_phis: FxHashMap<Block, (Value, u32)>,
    pub visited: u32,
    /// The first limit or block that stopped the search, if there was one.
    pub stop_reason: Option<Rejection>,
}

impl Paths {
    /// Calls `leaf` for each outcome of the selects of a transition.
    pub fn leaves(&self, transition_id: TransitionId, leaf: &mut impl FnMut(Transition)) {
        match self.transitions[transition_id].1 {
            Transition::Select(_, sides) => sides.into_iter().for_each(|side| self.leaves(side, leaf)),
            transition => leaf(transition),
        }
    }
}

pub(super) fn find_paths(
    function: &Function,
    control_flow: &ControlFlow,
    costs: &mut BlockCosts,
    main_switch: &MainSwitch,
    options: &ThreadingOptions,
) -> Paths {
    let mut search =
        Search { function, control_flow, costs, main_switch, options, paths: Paths::default(), queue: VecDeque::new() };
    search.enter(main_switch.block, main_switch.state, 1);
    while let Some(block) = search.queue.pop_front() {
        let (state, length) = search.paths.state_phis[&block];
        let phi = function.as_inst(state).filter(|&phi| function.block_of(phi) == block);
        let finished = match phi {
            Some(_) => phi
                .iter()
                .flat_map(|&phi| function.incoming(phi))
                .all(|(value, from)| search.edge(from, block, value, phi, length)),
            None => control_flow
                .graph
                .predecessors
                .of(block)
                .iter()
                .all(|&from| search.edge(from, block, state, None, length)),
        };
        if !finished {
            search.note_stop_reason("TooManyVisited", || "the search reached -dfa-max-num-visited-paths".into());
            break;
        }
    }
    search.paths
}

struct Search<'a, 'f, 's> {
    function: &'a Function<'a>,
    control_flow: &'a ControlFlow,
    costs: &'a mut BlockCosts<'f, 's>,
    main_switch: &'a MainSwitch,
    options: &'a ThreadingOptions,
    paths: Paths,
    queue: VecDeque<Block>,
}

impl Search<'_, '_, '_> {
    fn note_stop_reason(&mut self, name: &'static str, reason: impl FnOnce() -> String) {
        self.paths.stop_reason.get_or_insert_with(|| Rejection { remark: name, reason: reason() });
    }

    /// Queues `block`, in which `state_phi` holds the state. Returns whether paths can run through the block.
    fn enter(&mut self, block: Block, state_phi: Value, length: u32) -> bool {
        if let Some(&(known, _)) = self.paths.state_phis.get(&block) {
            return known == state_phi && block != self.main_switch.block;
        }
        if !self.control_flow.loops().contains(self.main_switch.outer_loop, block) {
            return false;
        }
        if length > self.options.max_path_length {
            self.note_stop_reason("MaxPathLength", || "its paths are longer than -dfa-max-path-length".into());
            return false;
        }
        if let Some(unclonable_reason) = self.costs.of(block).unclonable_reason {
            self.note_stop_reason("CannotClone", || format!("its paths would clone {unclonable_reason}"));
            return false;
        }
        self.paths.state_phis.insert(block, (state_phi, length));
        self.queue.push_back(block);
        true
    }

    /// Records the transition of an edge along which `value` becomes the state. Returns whether the search may
    /// continue.
    fn edge(&mut self, from: Block, to: Block, value: Value, phi: Option<Inst>, length: u32) -> bool {
        if self.paths.visited >= self.options.max_visited {
            return false;
        }
        self.paths.visited += 1;
        let opcode = self.function[self.function.terminator(from)].opcode;
        let is_fixed = matches!(opcode, Opcode::IndirectBr | Opcode::CallBr);
        if is_fixed || !self.control_flow.graph.is_reachable(from) || self.paths.state_edges.contains_key(&(from, to)) {
            return true;
        }
        let (transition_id, paths) = self.transition_id(from, to, value, 0);
        self.follow_phis(transition_id, from, length + 1);
        self.paths.state_edges.insert((from, to), StateEdge { transition_id, phi, paths });
        if paths > 0 {
            self.paths.starts.push((from, to));
        }
        true
    }

    /// Returns the transition for `value` on an edge, and the number of paths that it starts. A phi is left as unknown.
    fn transition_id(&mut self, from: Block, to: Block, value: Value, depth: u32) -> (TransitionId, u32) {
        let function = self.function;
        let select = function.defined_by(value, Opcode::Select);
        let (transition, paths) = if let Some(state) = function.as_int(value) {
            (Transition::Constant(self.main_switch.destination(function, state)), 1)
        } else if let Some(case) = self.repeated_case(from, to, value) {
            (Transition::Constant(case), 1)
        } else if let Some(select) = select
            && depth < MAX_SELECT_DEPTH
            && self.paths.visited < self.options.max_visited
        {
            // Unfolding makes a block of each select.
            self.paths.visited += 1;
            let [(yes, first), (no, second)] =
                [1, 2].map(|side| self.transition_id(from, to, function.operand(select, side), depth + 1));
            match (self.paths.transitions[yes].1, self.paths.transitions[no].1) {
                // A select on a poison condition gives poison, and not one of its sides. A switch on poison is
                // undefined, unless the state is frozen first.
                (Transition::Constant(one), Transition::Constant(other))
                    if one == other && !self.main_switch.is_frozen(function) =>
                {
                    (Transition::Constant(one), 1)
                }
                _ if first + second == 0 => (Transition::Unknown, 0),
                _ => (Transition::Select(select, [yes, no]), first + second),
            }
        } else {
            (Transition::Unknown, 0)
        };
        (self.paths.transitions.push((value, transition)), paths)
    }

    /// Continues the search in `from` if one of the transition's values is a phi.
    fn follow_phis(&mut self, transition_id: TransitionId, from: Block, length: u32) {
        match self.paths.transitions[transition_id] {
            (_, Transition::Select(_, sides)) => {
                sides.into_iter().for_each(|side| self.follow_phis(side, from, length))
            }
            (value, Transition::Unknown) => {
                let defining_block =
                    self.function.defined_by(value, Opcode::Phi).map(|phi| self.function.block_of(phi));
                let is_state = defining_block.is_some_and(|defining_block| {
                    self.control_flow.loops().contains(self.main_switch.outer_loop, defining_block)
                });
                if is_state && self.enter(from, value, length) {
                    self.paths.transitions[transition_id].1 = Transition::Carry;
                }
            }
            _ => {}
        }
    }

    /// If `value` is the state on which the switch has just dispatched, returns the case that dominates the edge.
    fn repeated_case(&self, from: Block, to: Block, value: Value) -> Option<Block> {
        let ControlFlow { graph, dominators, .. } = self.control_flow;
        let switch = self.main_switch.block;
        if value != self.main_switch.state || self.main_switch.is_frozen(self.function) {
            return None;
        }
        if from == switch {
            return Some(to);
        }
        let mut above = std::iter::successors(Some(from), |&block| dominators.parent(block))
            .take(self.options.max_path_length as usize);
        let case = above.find(|&block| dominators.parent(block) == Some(switch))?;
        if dominators.entering_blocks(graph, case).all(|other| other == switch) { Some(case) } else { None }
    }
}
