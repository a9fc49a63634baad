//! The analyses of control flow that the verifier and the passes share.

use std::cell::OnceCell;

use super::{ControlFlowGraph, Dominators, Loops};
use crate::ir::Function;

#[derive(Default)]
pub(crate) struct ControlFlow {
    pub graph: ControlFlowGraph,
    pub dominators: Dominators,
    loops: OnceCell<Loops>,
}

impl ControlFlow {
    /// Analyses a graph that the cache cannot hold, such as that of a function in the middle of a change.
    pub fn new(graph: ControlFlowGraph) -> Self {
        Self { dominators: Dominators::new(&graph), graph, loops: OnceCell::new() }
    }

    pub fn of(function: &Function) -> Self {
        Self::new(ControlFlowGraph::of(function))
    }

    /// On an irreducible graph, this can take quadratic time.
    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(&self.graph))
    }
}

/// Keeps one function's [`ControlFlow`] until its edges change. The next function reuses the memory.
#[derive(Default)]
pub(crate) struct AnalysisCache {
    control_flow: ControlFlow,
    is_valid: bool,
}

impl AnalysisCache {
    /// Call this after a block or an edge has changed, and before the next function.
    pub fn invalidate(&mut self) {
        self.is_valid = false;
    }

    pub fn control_flow(&mut self, function: &Function) -> &ControlFlow {
        if !self.is_valid {
            let ControlFlow { graph, dominators, loops } = &mut self.control_flow;
            graph.compute(function);
            dominators.compute(graph);
            loops.take();
            self.is_valid = true;
        }
        &self.control_flow
    }
}
