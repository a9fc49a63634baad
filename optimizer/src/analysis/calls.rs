//! Finds the calls that clobber registers, and whether such a call lies between two points of a function. Inline
//! assembly, and intrinsics that become instructions, do not count as calls.

use std::collections::BinaryHeap;
use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::intrinsics::intrinsic_name;
use super::{ControlFlowGraph, Dominators};
use crate::ir::{Block, Constant, Function, Inst, Module, ValueKind};

/// The name prefixes of the intrinsics that become library calls.
const LIBRARY: [&[u8]; 15] = [
    b"memcpy.p",
    b"memmove.",
    b"memset.p",
    b"pow",
    b"exp.",
    b"exp2.",
    b"exp10.",
    b"log",
    b"sin",
    b"cos",
    b"tan",
    b"asin.",
    b"acos.",
    b"atan",
    b"ldexp.",
];

/// Each block's calls, in their order.
#[derive(Default)]
pub(crate) struct Calls {
    insts: Vec<Inst>,
    ranges: SecondaryMap<Block, Range<u32>>,
}

impl Calls {
    /// Records a `call`, `invoke` or `callbr` if it clobbers registers. Calls must be recorded in the order of the
    /// layout.
    pub fn note(&mut self, function: &Function, module: &Module, call: Inst) {
        let is_real = match (intrinsic_name(function, module, call), function.kind(function.operand(call, 0))) {
            (Some(name), _) => LIBRARY.iter().any(|family| name.starts_with(family)),
            (None, ValueKind::Constant(Constant::Spelled(callee))) => !function.text(callee).starts_with(b"asm"),
            (None, _) => true,
        };
        if is_real {
            let range = &mut self.ranges[function.block_of(call)];
            let index = self.insts.len() as u32;
            *range = if range.end == 0 { index } else { range.start }..index + 1;
            self.insts.push(call);
        }
    }

    pub fn count(&self, block: Block) -> usize {
        self.ranges[block].len()
    }

    /// How many calls come before `inst` in its block.
    pub fn count_before(&self, function: &Function, inst: Inst) -> usize {
        let Range { start, end } = self.ranges[function.block_of(inst)];
        self.insts[start as usize..end as usize].partition_point(|&call| function.precedes(call, inst))
    }
}

/// Tells in constant time whether a call lies on any path from a block to a block that it dominates.
///
/// If the paths from one dominator of a block are free of calls, so are the paths from every nearer dominator. So it is
/// enough to know, for each block, how far up the dominator tree that holds. One pass over the function finds this.
/// Dominators are identified by their preorder numbers.
pub(crate) struct CallFreePaths {
    /// For each block, the lowest number of a dominator such that no call lies between the dominator's end and the
    /// block's start.
    free_from: Vec<u32>,
}

impl CallFreePaths {
    /// Also returns how many blocks the analysis visited.
    pub fn new(function: &Function, calls: &Calls, graph: &ControlFlowGraph, dominators: &Dominators) -> (Self, u64) {
        let number = |block| dominators.subtree(block).start;
        let mut free_from = vec![0; graph.block_count()];
        let mut visited = 0;
        let sources = graph.preorder.iter().filter(|&&block| calls.count(block) > 0);
        // The highest numbers are propagated first. A block takes the highest number that reaches it, but no more than
        // its own.
        let mut work: BinaryHeap<_> = sources.map(|&block| (number(block), block)).collect();
        let mut done = vec![false; graph.block_count()];
        while let Some((bound, block)) = work.pop() {
            if std::mem::replace(&mut done[block.index()], true) {
                continue;
            }
            visited += 1;
            for next in function.successors(block) {
                let bound = bound.min(number(next));
                if free_from[next.index()] < bound {
                    free_from[next.index()] = bound;
                    work.push((bound, next));
                }
            }
        }
        (Self { free_from }, visited)
    }

    /// Whether a call can run between the end of `from` and the start of `to`, on a path that does not pass through
    /// `from` again. `from` must strictly dominate `to`.
    pub fn has_call(&self, dominators: &Dominators, from: Block, to: Block) -> bool {
        dominators.subtree(from).start < self.free_from[to.index()]
    }
}
