//! Swaps commutative operands so that the lanes of each operand match. A look-ahead score judges a match by the
//! instructions a few levels below.

use super::builder::TreeBuilder;
use super::lane::Lane;
use super::signature::LaneOperands;
use crate::ir::{Inst, Opcode};

const DEPTH: u32 = 3;

/// The scores for a pair of lanes. The highest is for lanes that a vector holds at no cost, and the lowest is for lanes
/// that only resemble each other.
const IN_PLACE: u32 = 8;
const SAME_SOURCE: u32 = 4;
const SAME_VALUE: u32 = 3;
const SAME_KIND: u32 = 2;
const RELATED: u32 = 1;

/// How much a match counts with the previous lane, and with the lane before that.
const NEIGHBOUR_WEIGHTS: [u32; 2] = [2, 1];

impl TreeBuilder<'_, '_, '_> {
    /// Starts at the first lane that cannot be swapped and works outwards. Each lane is matched with the two lanes that
    /// were visited before it.
    pub fn reorder_operands(&mut self, lane_ops: &mut [Option<(LaneOperands, bool)>]) {
        let start = lane_ops.iter().position(|lane_op| matches!(lane_op, Some((_, false)))).unwrap_or(0);
        let mut forwards = [None; 2];
        let mut backwards = [Some(start), None];
        for index in (start..lane_ops.len()).chain((0..start).rev()) {
            let Some((lane_op, commutes)) = &lane_ops[index] else { continue };
            let previous = if index >= start { &mut forwards } else { &mut backwards };
            let mut straight = 0;
            let mut crossed = 0;
            let neighbours = if *commutes { *previous } else { [None; 2] };
            for (other, weight) in neighbours.iter().flatten().zip(NEIGHBOUR_WEIGHTS) {
                let Some((before, _)) = &lane_ops[*other] else { continue };
                if before.operands[1].is_constant() && lane_op.operands[1].is_constant() {
                    break;
                }
                let scores = self.pairings(&before.operands, &lane_op.operands, index as i64 - *other as i64, DEPTH);
                straight += weight * scores.0;
                crossed += weight * scores.1;
            }
            *previous = [Some(index), previous[0]];
            if crossed > straight
                && let Some((lane_op, _)) = &mut lane_ops[index]
            {
                lane_op.operands.swap(0, 1);
            }
        }
    }

    /// Scores two pairs of operands, first as they are and then with the second pair swapped.
    fn pairings(&mut self, a: &[Lane], b: &[Lane], distance: i64, depth: u32) -> (u32, u32) {
        let mut score = |left: usize, right: usize| self.score(a[left], b[right], distance, depth);
        (score(0, 0) + score(1, 1), score(0, 1) + score(1, 0))
    }

    /// Scores how well `b` fits in a vector `distance` lanes after `a`.
    fn score(&mut self, a: Lane, b: Lane, distance: i64, depth: u32) -> u32 {
        let function = self.function;
        if a == b {
            return SAME_VALUE;
        }
        let (first, second) = match (a.inst(function), b.inst(function)) {
            (Some(first), Some(second)) => (first, second),
            (None, None) if a.is_constant() && b.is_constant() => return SAME_KIND,
            (None, None) if a.is_constant() == b.is_constant() => return RELATED,
            _ => return 0,
        };
        if let Some(((left, from), (right, to))) = a.extracted_from(function).zip(b.extracted_from(function)) {
            return same_source_score(left == right, to.wrapping_sub(from) == distance);
        }
        match (function[first].opcode, function[second].opcode) {
            _ if function.block_of(first) != function.block_of(second) => 0,
            (Opcode::Load, Opcode::Load) => {
                let [from, to] =
                    [first, second].map(|load| self.state.memory.aliasing.addresses.of_access(function, load));
                let bytes = self.state.cost_model.stride(function[first].ty).map(|stride| stride * distance);
                same_source_score(from.base == to.base, Some(to.offset.wrapping_sub(from.offset)) == bytes)
            }
            (left, right) if left == right => SAME_KIND + self.score_below(first, second, distance, depth),
            (left, right) if left.is_binary() && right.is_binary() => {
                RELATED + self.score_below(first, second, distance, depth)
            }
            _ => 0,
        }
    }

    fn score_below(&mut self, first: Inst, second: Inst, distance: i64, depth: u32) -> u32 {
        let function = self.function;
        let left = function[first].opcode;
        if depth == 1 || matches!(left, Opcode::Phi | Opcode::Alloca) {
            return 0;
        }
        // The callee of a call is skipped. Two operands are tried in both orders, so their order in the text does not
        // matter.
        let skipped = usize::from(left.is_call());
        let count = function.operand_count(first).min(function.operand_count(second)).saturating_sub(skipped);
        let lane = |inst, index| Lane::of(function, function.operand(inst, skipped + index));
        if count >= 2 && left != Opcode::Select {
            let a = [0, 1].map(|index| lane(first, index));
            let b = [0, 1].map(|index| lane(second, index));
            let (straight, crossed) = self.pairings(&a, &b, distance, depth - 1);
            return straight.max(crossed);
        }
        (0..count).map(|index| self.score(lane(first, index), lane(second, index), distance, depth - 1)).sum()
    }
}

fn same_source_score(has_same_source: bool, is_in_place: bool) -> u32 {
    match (has_same_source, is_in_place) {
        (true, true) => IN_PLACE,
        (true, false) => SAME_SOURCE,
        (false, _) => RELATED,
    }
}
