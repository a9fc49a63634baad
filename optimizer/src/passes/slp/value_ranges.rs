//! Bounds the values in the lanes of a plan's integer vectors.

use super::lane::Lane;
use super::lowering::{NewInst, NewOperand};
use crate::ir::Opcode;

/// Bounds for the signed value of every lane that is not poison.
#[derive(Clone, Copy)]
pub(super) struct ValueRange {
    low: i128,
    high: i128,
}

impl ValueRange {
    fn signed(bits: u32) -> Self {
        Self { low: -(1 << (bits - 1)), high: (1 << (bits - 1)) - 1 }
    }

    fn unsigned(bits: u32) -> Self {
        Self { low: 0, high: (1 << bits) - 1 }
    }

    fn spanning(values: impl Iterator<Item = i128> + Clone) -> Self {
        Self { low: values.clone().min().unwrap_or(0), high: values.max().unwrap_or(0) }
    }

    pub fn is_within(self, low: i128, high: i128) -> bool {
        low <= self.low && self.high <= high
    }

    pub fn fits_signed(self, bits: u32) -> bool {
        self.is_within(Self::signed(bits).low, Self::signed(bits).high)
    }

    pub fn fits_unsigned(self, bits: u32) -> bool {
        self.is_within(0, Self::unsigned(bits).high)
    }

    /// `ranges` has the range of each new instruction so far, and `bits` is the width of the operand's lanes.
    pub fn of_input(input: &NewOperand, ranges: &[Self], bits: u32) -> Self {
        match input {
            NewOperand::NewInst(index) => ranges.get(*index).copied().unwrap_or(Self::signed(bits)),
            // The lanes that nothing reads repeat another lane, or are poison.
            NewOperand::Constants(_, lanes) if lanes.iter().all(|lane| matches!(lane, Lane::Int(_) | Lane::Any)) => {
                Self::spanning(
                    lanes
                        .iter()
                        .filter_map(|lane| if let Lane::Int(int) = lane { Some(i128::from(*int)) } else { None }),
                )
            }
            _ => Self::signed(bits),
        }
    }

    /// Applies an operation that is monotonic in each operand, so that its extremes lie at the operands' bounds.
    fn combine(self, other: Self, operation: impl Fn(i128, i128) -> i128) -> Self {
        let corners = [self.low, self.high].map(|left| [other.low, other.high].map(|right| operation(left, right)));
        Self::spanning(corners.into_iter().flatten())
    }
}

/// Returns a range for each instruction. It has no meaning for a result that is not an integer.
pub(super) fn value_ranges(new_insts: &[NewInst]) -> Vec<ValueRange> {
    let mut ranges = Vec::with_capacity(new_insts.len());
    for new_inst in new_insts {
        let bits = new_inst.signature.result.int_width().unwrap_or(64);
        // A result that does not fit its type wraps around.
        let range = without_wrapping(new_inst, &ranges, bits).filter(|range| range.fits_signed(bits));
        ranges.push(range.unwrap_or(ValueRange::signed(bits)));
    }
    ranges
}

fn without_wrapping(new_inst: &NewInst, ranges: &[ValueRange], bits: u32) -> Option<ValueRange> {
    use Opcode::*;
    let input_bits = new_inst.signature.input.int_width()?;
    let input = |index: usize| ValueRange::of_input(&new_inst.inputs[index], ranges, input_bits);
    let union = |a: ValueRange, b: ValueRange| ValueRange { low: a.low.min(b.low), high: a.high.max(b.high) };
    let is_valid_shift = || input(1).is_within(0, i128::from(bits) - 1);
    let are_unsigned = || input(0).low >= 0 && input(1).low >= 0;
    Some(match (new_inst.signature.opcode, new_inst.callee) {
        (ZExt, _) if input(0).low < 0 => ValueRange::unsigned(input_bits),
        (ZExt | SExt | Trunc, _) => input(0),
        (Add, _) => input(0).combine(input(1), |a, b| a + b),
        (Sub, _) => input(0).combine(input(1), |a, b| a - b),
        (Mul, _) => input(0).combine(input(1), |a, b| a * b),
        (Shl, _) if is_valid_shift() => input(0).combine(input(1), |a, b| a << b),
        (AShr, _) if is_valid_shift() => input(0).combine(input(1), |a, b| a >> b),
        (LShr, _) if is_valid_shift() && are_unsigned() => input(0).combine(input(1), |a, b| a >> b),
        (And, _) => {
            let high = [input(0), input(1)].into_iter().filter(|range| range.low >= 0).map(|range| range.high).min()?;
            ValueRange { low: 0, high }
        }
        (Or | Xor, _) if are_unsigned() => {
            ValueRange::unsigned(i128::BITS - (input(0).high | input(1).high).leading_zeros())
        }
        (Select, _) => union(input(1), input(2)),
        (ShuffleVector, _) => union(input(0), input(1)),
        (Call, Some("smin")) => input(0).combine(input(1), i128::min),
        (Call, Some("smax")) => input(0).combine(input(1), i128::max),
        (Call, Some("umin")) if are_unsigned() => input(0).combine(input(1), i128::min),
        (Call, Some("umax")) if are_unsigned() => input(0).combine(input(1), i128::max),
        _ => return None,
    })
}
