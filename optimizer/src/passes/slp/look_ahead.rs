//! Swaps commutative operands so that each side's lanes are alike, judging by what lies a few levels below them.

use super::form::Row;
use super::lane::Lane;
use super::tree::Builder;
use crate::ir::{Inst, Opcode};

const DEPTH: u32 = 3;

/// Scores for two lanes, from those that a vector could hold for nothing down to those that merely resemble each other.
const IN_PLACE: u32 = 8;
const SAME_SOURCE: u32 = 4;
const SAME_VALUE: u32 = 3;
const SAME_KIND: u32 = 2;
const RELATED: u32 = 1;

impl Builder<'_, '_, '_> {
    /// Works outwards from the first lane that cannot be swapped, and matches each lane with the two before it.
    pub fn line_up(&mut self, rows: &mut [Option<(Row, bool)>]) {
        let start = rows.iter().position(|row| matches!(row, Some((_, false)))).unwrap_or(0);
        let (mut forwards, mut backwards) = ([None; 2], [Some(start), None]);
        for index in (start..rows.len()).chain((0..start).rev()) {
            let Some((row, commutes)) = &rows[index] else { continue };
            let settled = if index >= start { &mut forwards } else { &mut backwards };
            let (mut straight, mut crossed) = (0, 0);
            for (other, weight) in settled.iter().flatten().zip([2, 1]).filter(|_| *commutes) {
                let Some((before, _)) = &rows[*other] else { continue };
                if before.operands[1].is_constant() && row.operands[1].is_constant() {
                    break;
                }
                let scores = self.pairings(&before.operands, &row.operands, index as i64 - *other as i64, DEPTH);
                (straight, crossed) = (straight + weight * scores.0, crossed + weight * scores.1);
            }
            *settled = [Some(index), settled[0]];
            if let Some((row, _)) = rows[index].as_mut().filter(|_| crossed > straight) {
                row.operands.swap(0, 1);
            }
        }
    }

    /// The scores of two pairs of operands as they are, and with the second pair swapped.
    fn pairings(&mut self, a: &[Lane], b: &[Lane], distance: i64, depth: u32) -> (u32, u32) {
        let mut score = |left: usize, right: usize| self.score(a[left], b[right], distance, depth);
        (score(0, 0) + score(1, 1), score(0, 1) + score(1, 0))
    }

    /// How well `b` would stand `distance` lanes after `a`.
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
            return placed(left == right, to.wrapping_sub(from) == distance);
        }
        match (function[first].opcode, function[second].opcode) {
            _ if function.block_of(first) != function.block_of(second) => 0,
            (Opcode::Load, Opcode::Load) => {
                let [from, to] =
                    [first, second].map(|load| self.facts.memory.aliasing.addresses.of_access(function, load));
                let bytes = self.facts.prices.stride(function[first].ty).map(|stride| stride * distance);
                placed(from.base == to.base, Some(to.offset.wrapping_sub(from.offset)) == bytes)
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
        // Past a call's callee. Two operands are tried both ways round, so it does not matter how they were written.
        let skipped = usize::from(left.is_call());
        let count = function.operand_count(first).min(function.operand_count(second)).saturating_sub(skipped);
        let lane = |inst, index| Lane::of(function, function.operand(inst, skipped + index));
        if count >= 2 && left != Opcode::Select {
            let (a, b) = ([0, 1].map(|index| lane(first, index)), [0, 1].map(|index| lane(second, index)));
            let (straight, crossed) = self.pairings(&a, &b, distance, depth - 1);
            return straight.max(crossed);
        }
        (0..count).map(|index| self.score(lane(first, index), lane(second, index), distance, depth - 1)).sum()
    }
}

fn placed(has_same_source: bool, is_in_place: bool) -> u32 {
    match (has_same_source, is_in_place) {
        (true, true) => IN_PLACE,
        (true, false) => SAME_SOURCE,
        (false, _) => RELATED,
    }
}
