//! The analyses that one round of threading shares.

use crate::analysis::{ControlFlowGraph, Dominators, Loops};
use crate::ir::{Function, Inst};

/// The function's control flow at the start of a round.
pub(super) struct LoopAnalyses {
    pub graph: ControlFlowGraph,
    pub dominators: Dominators,
    pub loops: Loops,
}

impl LoopAnalyses {
    /// Removes the switches that are not in a loop. Returns `None` if no switch is left, as in most functions.
    pub fn for_switches(function: &Function, switches: &mut Vec<Inst>) -> Option<Self> {
        if switches.is_empty() {
            return None;
        }
        let graph = ControlFlowGraph::of(function);
        let loops = Loops::new(&graph);
        switches.retain(|&switch| loops.innermost(function.block_of(switch)).is_some());
        if switches.is_empty() {
            return None;
        }
        Some(Self { dominators: Dominators::new(&graph), graph, loops })
    }
}
