//! Answers whether a value is live across a call, in the mode that `-slp-spill-cost` selects.

use crate::analysis::{CallFreePaths, Calls, ControlFlow};
use crate::ir::{Function, Inst};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum SpillCostMode {
    /// Never
    None,
    /// For calls in the blocks that define and use the vector
    Block,
    /// For calls on any path between them
    Paths,
}

pub(super) struct CallCrossings<'m> {
    pub mode: SpillCostMode,
    calls: &'m Calls,
    paths: Option<CallFreePaths>,
    pub visited_blocks: u64,
}

impl<'m> CallCrossings<'m> {
    pub fn new(mode: SpillCostMode, calls: &'m Calls) -> Self {
        Self { mode, calls, paths: None, visited_blocks: 0 }
    }

    /// Whether a call can run between `definition` and `user`.
    pub fn has_call_between(
        &mut self,
        function: &Function,
        control_flow: &ControlFlow,
        definition: Inst,
        user: Inst,
    ) -> bool {
        let from = function.block_of(definition);
        let to = function.block_of(user);
        // A call that returns the vector does not clobber it.
        let after = function.insts_from(definition).nth(1);
        let passed = after.map_or(self.calls.count(from), |after| self.calls.count_before(function, after));
        let before_user = self.calls.count_before(function, user);
        self.visited_blocks += 1 + u64::from(from != to);
        if from == to {
            return passed < before_user;
        }
        if passed < self.calls.count(from) || before_user > 0 {
            return true;
        }
        if self.mode != SpillCostMode::Paths {
            return false;
        }
        let ControlFlow { graph, dominators, .. } = control_flow;
        let paths = self.paths.get_or_insert_with(|| {
            let (paths, visited) = CallFreePaths::new(function, self.calls, graph, dominators);
            self.visited_blocks += visited;
            paths
        });
        paths.has_call(dominators, from, to)
    }
}
