//! Applies the table's rules, which emit the vector instructions that compute what a scalar instruction computed.

use super::emit::ValuEmitter;
use super::table::{self, Inverted, LoweringRule, ScalarLowering, Scc, ValuOpcode};
use crate::mir::class::RegisterBank;
use crate::mir::instruction::MachineOperand::{self, Immediate};

/// Where the second source of an `S_BFE` holds the width of the bit field.
const FIELD_WIDTH_START: i64 = 16;
const FIELD_WIDTH_BITS: i64 = 7;

fn field_width(field: i64) -> i64 {
    (field >> FIELD_WIDTH_START) & ((1 << FIELD_WIDTH_BITS) - 1)
}

pub(super) struct Lowered<'s> {
    /// The first result or, for a comparison, the lane mask.
    pub value: MachineOperand<'s>,
    /// The lane mask of the carry or the comparison, if the rule produces one.
    pub mask: Option<MachineOperand<'s>>,
    pub is_split: bool,
}

/// Whether the rule needs SCC as a lane mask.
pub(super) fn reads_condition(entry: &ScalarLowering) -> bool {
    matches!((entry.rule, entry.results), (LoweringRule::Select, _) | (LoweringRule::Carry(_, true), 1))
}

impl<'s> ValuEmitter<'_, 's> {
    /// `sources` must match the entry, with any condition or carry as the last source. Returns `None` if a bit field
    /// must be constant and is not.
    pub fn lower(&mut self, entry: &ScalarLowering, sources: &[MachineOperand<'s>]) -> Option<Lowered<'s>> {
        let rule = entry.rule;
        let is_wide = entry.source_channels[0] == 2;
        let a = sources[0];
        let b = *sources.get(1).unwrap_or(&sources[0]);
        let mut mask = None;
        let last = sources[sources.len() - 1];
        let value = match rule {
            LoweringRule::Same(opcode) => self.operation(opcode, sources),
            LoweringRule::Reversed(opcode) => self.operation(opcode, &[b, a]),
            LoweringRule::Compare(opcode) => *mask.insert(self.operation(opcode, sources)),
            LoweringRule::Bitwise(opcode, not) => {
                self.by_halves(is_wide, sources, |this, it| this.bitwise(opcode, not, it))
            }
            LoweringRule::Select => self.by_halves(is_wide, &[a, b], |this, it| this.select(last, [it[0], it[1]])),
            LoweringRule::Reverse64 => {
                let [low, high] = self.halves(a).map(|half| self.operation(table::REVERSE, &[half]));
                self.sequence(RegisterBank::Vector, &[high, low])
            }
            LoweringRule::Carry(opcodes, has_carry) => {
                let carry_in = if has_carry { Some(last) } else { None };
                let [value, carry] = self.carrying(opcodes, [a, b], carry_in);
                mask = Some(carry);
                value
            }
            LoweringRule::Carry64(opcodes) => self.by_halves(true, sources, |this, it| {
                let [half, carry] = this.carrying(opcodes, [it[0], it[1]], mask);
                mask = Some(carry);
                half
            }),
            LoweringRule::ShiftAdd(amount) => self.operation(table::SHL_ADD, &[a, Immediate(amount), b]),
            LoweringRule::Absolute => self.absolute(sources),
            LoweringRule::Count => {
                let parts = if is_wide { self.halves(a).to_vec() } else { vec![a] };
                parts.into_iter().fold(Immediate(0), |sum, subreg| self.operation(table::COUNT, &[subreg, sum]))
            }
            LoweringRule::Search64(opcode, from_high) => self.search(opcode, from_high, a),
            LoweringRule::Extract(is_signed) => self.extract(is_signed, a, b),
            LoweringRule::Extract64(is_signed) => self.extract_64(is_signed, a, b)?,
            LoweringRule::SignExtend(bits) => self.operation(table::EXTRACT_I32, &[a, Immediate(0), Immediate(bits)]),
            LoweringRule::Pack(high) => self.pack(high, a, b),
        };
        Some(Lowered {
            value,
            mask,
            is_split: is_wide && !matches!(rule, LoweringRule::Reversed(_) | LoweringRule::Compare(_)),
        })
    }

    /// Returns a lane mask that holds what the scalar instruction left in SCC.
    pub fn condition(
        &mut self,
        scc: Scc,
        sources: &[MachineOperand<'s>],
        lowered: &Lowered<'s>,
    ) -> Option<MachineOperand<'s>> {
        let value = lowered.value;
        match scc {
            Scc::Lost => None,
            Scc::Own => lowered.mask,
            Scc::Compared(opcode) => Some(self.operation(opcode, sources)),
            Scc::NonZero => {
                let opcode = if self.function.channels(&value) == 2 { table::NOT_EQUAL_64 } else { table::NOT_EQUAL };
                Some(self.operation(opcode, &[value, Immediate(0)]))
            }
            // A sum overflows if its sign differs from the signs of both terms. The subtraction a - b = c is checked as
            // the sum a = b + c.
            Scc::Overflow(subtracts) => {
                let [sum, other] = if subtracts { [sources[0], value] } else { [value, sources[0]] };
                let differences = [other, sources[1]].map(|term| self.operation(table::XOR, &[sum, term]));
                let both = self.operation(table::AND, &differences);
                Some(self.operation(table::LESS_I32, &[both, Immediate(0)]))
            }
        }
    }

    /// Applies a 32-bit lowering once, or to the low halves and then the high ones.
    fn by_halves(
        &mut self,
        is_wide: bool,
        sources: &[MachineOperand<'s>],
        mut lower: impl FnMut(&mut Self, &[MachineOperand<'s>]) -> MachineOperand<'s>,
    ) -> MachineOperand<'s> {
        if !is_wide {
            return lower(self, sources);
        }
        let halves = [0, 1].map(|index| {
            let sources: Vec<_> = sources.iter().map(|&source| self.channel(source, index)).collect();
            lower(self, &sources)
        });
        self.sequence(RegisterBank::Vector, &halves)
    }

    fn bitwise(&mut self, opcode: ValuOpcode, not: Inverted, sources: &[MachineOperand<'s>]) -> MachineOperand<'s> {
        match (not, sources) {
            (Inverted::Second, &[a, Immediate(b)]) => self.operation(opcode, &[a, Immediate(!b)]),
            (Inverted::Second, &[a, b]) => {
                let inverse = self.operation(table::NOT, &[b]);
                self.operation(opcode, &[a, inverse])
            }
            _ => {
                let value = self.operation(opcode, sources);
                if not == Inverted::Result { self.operation(table::NOT, &[value]) } else { value }
            }
        }
    }

    /// Returns the absolute value of one source, or of the difference of two sources.
    fn absolute(&mut self, sources: &[MachineOperand<'s>]) -> MachineOperand<'s> {
        let value = if let &[only] = sources { only } else { self.operation(table::SUB, sources) };
        let negated = self.operation(table::SUB, &[Immediate(0), value]);
        self.operation(table::MAX_I32, &[value, negated])
    }

    /// Finds the first set bit of a 64-bit value from the results for its halves. A search that finds nothing gives all
    /// ones, which stays the largest value when the bit for 32 is set.
    fn search(&mut self, opcode: ValuOpcode, from_high: bool, source: MachineOperand<'s>) -> MachineOperand<'s> {
        let [low, high] = self.halves(source).map(|half| self.operation(opcode, &[half]));
        let [near, far] = if from_high { [high, low] } else { [low, high] };
        let far = self.operation(table::OR, &[far, Immediate(32)]);
        self.operation(table::MIN_U32, &[near, far])
    }

    /// Extracts a bit field. `field` has the offset in its low bits and the width in bits 16 to 22. The vector
    /// instruction accepts only widths below 32.
    fn extract(
        &mut self,
        is_signed: bool,
        source: MachineOperand<'s>,
        field: MachineOperand<'s>,
    ) -> MachineOperand<'s> {
        let [extract, shift] =
            if is_signed { [table::EXTRACT_I32, table::ASHR] } else { [table::EXTRACT_U32, table::LSHR] };
        if let Immediate(field) = field {
            return match (Immediate(field & 31), field_width(field)) {
                (offset, 32..) => self.operation(shift, &[offset, source]),
                (offset, width) => self.operation(extract, &[source, offset, Immediate(width)]),
            };
        }
        let width =
            self.operation(table::EXTRACT_U32, &[field, Immediate(FIELD_WIDTH_START), Immediate(FIELD_WIDTH_BITS)]);
        let sides = [self.operation(extract, &[source, field, width]), self.operation(shift, &[field, source])];
        let is_narrow = self.operation(table::LESS_U32, &[width, Immediate(32)]);
        self.select(is_narrow, sides)
    }

    fn extract_64(
        &mut self,
        is_signed: bool,
        source: MachineOperand<'s>,
        field: MachineOperand<'s>,
    ) -> Option<MachineOperand<'s>> {
        let Immediate(field) = field else { return None };
        let offset = field & 63;
        let width = field_width(field);
        if width == 0 || offset + width <= 32 {
            let low = self.channel(source, 0);
            let low = if width == 32 { self.in_vector(low, 1) } else { self.extract(is_signed, low, Immediate(field)) };
            let high = if is_signed {
                self.operation(table::ASHR, &[Immediate(31), low])
            } else {
                self.in_vector(Immediate(0), 1)
            };
            return Some(self.sequence(RegisterBank::Vector, &[low, high]));
        }
        let above = (64 - offset - width).max(0);
        let raised = if above == 0 { source } else { self.operation(table::SHL_64, &[Immediate(above), source]) };
        Some(
            self.operation(
                if is_signed { table::ASHR_64 } else { table::LSHR_64 },
                &[Immediate(above + offset), raised],
            ),
        )
    }

    fn pack(&mut self, high: [bool; 2], a: MachineOperand<'s>, b: MachineOperand<'s>) -> MachineOperand<'s> {
        match high {
            [false, false] => {
                let low = self.operation(table::AND, &[Immediate(0xffff), a]);
                self.operation(table::SHL_OR, &[b, Immediate(16), low])
            }
            [false, true] => self.operation(table::INSERT, &[Immediate(0xffff), a, b]),
            _ => {
                let low = self.operation(table::LSHR, &[Immediate(16), a]);
                self.operation(table::AND_OR, &[b, Immediate(!0xffff), low])
            }
        }
    }
}
