//! Where a function makes real calls, which clobber registers, and whether one lies between two places.

use std::collections::BinaryHeap;
use std::ops::Range;

use cranelift_entity::{EntityRef, SecondaryMap};

use super::intrinsics::intrinsic_name;
use super::{Dominators, Graph};
use crate::ir::{Block, Constant, Function, Inst, Module, ValueKind};

/// The starts of the names of intrinsics that become calls of a library.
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
    /// Notes a `call`, `invoke` or `callbr` if it is a real call. They must come in the order of the layout.
    pub fn note(&mut self, function: &Function, module: &Module, call: Inst) {
        let is_real = match (intrinsic_name(function, module, call), function.kind(function.operand(call, 0))) {
            (Some(name), _) => LIBRARY.iter().any(|family| name.starts_with(family)),
            (None, ValueKind::Constant(Constant::Spelled(callee))) => !function.text(callee).starts_with(b"asm"),
            (None, _) => true,
        };
        if is_real {
            let (range, index) = (&mut self.ranges[function.block_of(call)], self.insts.len() as u32);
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

/// Tells in constant time whether a call lies on any path from a block to one that it dominates.
///
/// If the paths from one dominator of a block are free of calls, so are those from every nearer one. So it is enough
/// to know, for each block, how far up the dominator tree that holds. Dominators are named by their preorder numbers.
pub(crate) struct CallFreePaths {
    /// By block, the least number of a dominator from whose end no call lies on the way to the block's start.
    free_from: Vec<u32>,
}

impl CallFreePaths {
    /// Also returns how many blocks it visited.
    pub fn new(function: &Function, calls: &Calls, graph: &Graph, dominators: &Dominators) -> (Self, u64) {
        let number = |block| dominators.subtree(block).start;
        let (mut free_from, mut visited) = (vec![0; graph.block_count()], 0);
        let sources = graph.preorder.iter().filter(|&&block| calls.count(block) > 0);
        // The highest numbers spread first. A block takes the greatest that reaches it, but no more than its own.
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

    /// Whether a call can run after the end of `from`, which strictly dominates `to`, and before the start of `to`,
    /// with no further pass through `from`.
    pub fn has_call(&self, dominators: &Dominators, from: Block, to: Block) -> bool {
        dominators.subtree(from).start < self.free_from[to.index()]
    }
}
