//! Carries out the table's rules: the vector instructions that compute what a scalar one did.

use super::emit::Emitter;
use super::table::{self, Entry, Not, Rule, Scc, Vector};
use crate::mir::class::Bank;
use crate::mir::instruction::Operand::{self, Immediate};

pub(super) struct Lowered<'s> {
    /// The first result, or for a comparison the lane mask.
    pub value: Operand<'s>,
    /// The carry or comparison, if the rule gives one.
    pub mask: Option<Operand<'s>>,
    pub is_split: bool,
}

/// Whether the rule needs SCC as a lane mask.
pub(super) fn reads_condition(&(_, results, _, rule, _): &Entry) -> bool {
    matches!((rule, results), (Rule::Select, _) | (Rule::Carry(_, true), 1))
}

impl<'s> Emitter<'_, 's> {
    /// `sources` fit the entry, and a condition or carry is the last. `None` for a field that must be constant and is not.
    pub fn lower(&mut self, &(_, _, widths, rule, _): &Entry, sources: &[Operand<'s>]) -> Option<Lowered<'s>> {
        let (is_wide, a, b) = (widths[0] == 2, sources[0], *sources.get(1).unwrap_or(&sources[0]));
        let (mut mask, last) = (None, sources[sources.len() - 1]);
        let value = match rule {
            Rule::Same(opcode) => self.operation(opcode, sources),
            Rule::Reversed(opcode) => self.operation(opcode, &[b, a]),
            Rule::Compare(opcode) => *mask.insert(self.operation(opcode, sources)),
            Rule::Bitwise(opcode, not) => self.by_halves(is_wide, sources, |this, it| this.bitwise(opcode, not, it)),
            Rule::Select => self.by_halves(is_wide, &[a, b], |this, it| this.select(last, [it[0], it[1]])),
            Rule::Reverse64 => {
                let [low, high] = self.halves(a).map(|half| self.operation(table::REVERSE, &[half]));
                self.sequence(Bank::Vector, &[high, low])
            }
            Rule::Carry(opcodes, has_carry) => {
                let [value, carry] = self.carrying(opcodes, [a, b], has_carry.then_some(last));
                mask = Some(carry);
                value
            }
            Rule::Carry64(opcodes) => self.by_halves(true, sources, |this, it| {
                let [half, carry] = this.carrying(opcodes, [it[0], it[1]], mask);
                mask = Some(carry);
                half
            }),
            Rule::ShiftAdd(amount) => self.operation(table::SHL_ADD, &[a, Immediate(amount), b]),
            Rule::Absolute => self.absolute(sources),
            Rule::Count => {
                let parts = if is_wide { self.halves(a).to_vec() } else { vec![a] };
                parts.into_iter().fold(Immediate(0), |sum, part| self.operation(table::COUNT, &[part, sum]))
            }
            Rule::Search64(opcode, from_high) => self.search(opcode, from_high, a),
            Rule::Extract(is_signed) => self.extract(is_signed, a, b),
            Rule::Extract64(is_signed) => self.extract_64(is_signed, a, b)?,
            Rule::SignExtend(bits) => self.operation(table::EXTRACT_I32, &[a, Immediate(0), Immediate(bits)]),
            Rule::Pack(high) => self.pack(high, a, b),
        };
        Some(Lowered { value, mask, is_split: is_wide && !matches!(rule, Rule::Reversed(_) | Rule::Compare(_)) })
    }

    /// As a lane mask, what the scalar instruction left in SCC.
    pub fn condition(&mut self, scc: Scc, sources: &[Operand<'s>], lowered: &Lowered<'s>) -> Option<Operand<'s>> {
        let value = lowered.value;
        match scc {
            Scc::Lost => None,
            Scc::Own => lowered.mask,
            Scc::Compared(opcode) => Some(self.operation(opcode, sources)),
            Scc::NonZero => {
                let opcode = if self.function.channels(&value) == 2 { table::NOT_EQUAL_64 } else { table::NOT_EQUAL };
                Some(self.operation(opcode, &[value, Immediate(0)]))
            }
            // A sum overflows if its sign differs from both terms'. In a - b = c, that is a = b + c.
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
        sources: &[Operand<'s>],
        mut lower: impl FnMut(&mut Self, &[Operand<'s>]) -> Operand<'s>,
    ) -> Operand<'s> {
        if !is_wide {
            return lower(self, sources);
        }
        let halves = [0, 1].map(|index| {
            let sources: Vec<_> = sources.iter().map(|&source| self.channel(source, index)).collect();
            lower(self, &sources)
        });
        self.sequence(Bank::Vector, &halves)
    }

    fn bitwise(&mut self, opcode: Vector, not: Not, sources: &[Operand<'s>]) -> Operand<'s> {
        match (not, sources) {
            (Not::Second, &[a, Immediate(b)]) => self.operation(opcode, &[a, Immediate(!b)]),
            (Not::Second, &[a, b]) => {
                let inverse = self.operation(table::NOT, &[b]);
                self.operation(opcode, &[a, inverse])
            }
            _ => {
                let value = self.operation(opcode, sources);
                if not == Not::Result { self.operation(table::NOT, &[value]) } else { value }
            }
        }
    }

    /// Of one source, or of the difference of two.
    fn absolute(&mut self, sources: &[Operand<'s>]) -> Operand<'s> {
        let value = if let &[only] = sources { only } else { self.operation(table::SUB, sources) };
        let negated = self.operation(table::SUB, &[Immediate(0), value]);
        self.operation(table::MAX_I32, &[value, negated])
    }

    /// A search that finds nothing gives all ones, which setting the bit for 32 leaves the greatest.
    fn search(&mut self, opcode: Vector, from_high: bool, source: Operand<'s>) -> Operand<'s> {
        let [low, high] = self.halves(source).map(|half| self.operation(opcode, &[half]));
        let [near, far] = if from_high { [high, low] } else { [low, high] };
        let far = self.operation(table::OR, &[far, Immediate(32)]);
        self.operation(table::MIN_U32, &[near, far])
    }

    /// `field` has the offset in its low bits and the width in bits 16 to 22. The vector form takes widths below 32 only.
    fn extract(&mut self, is_signed: bool, source: Operand<'s>, field: Operand<'s>) -> Operand<'s> {
        let [extract, shift] =
            if is_signed { [table::EXTRACT_I32, table::ASHR] } else { [table::EXTRACT_U32, table::LSHR] };
        if let Immediate(field) = field {
            return match (Immediate(field & 31), field >> 16 & 127) {
                (offset, 32..) => self.operation(shift, &[offset, source]),
                (offset, width) => self.operation(extract, &[source, offset, Immediate(width)]),
            };
        }
        let width = self.operation(table::EXTRACT_U32, &[field, Immediate(16), Immediate(7)]);
        let sides = [self.operation(extract, &[source, field, width]), self.operation(shift, &[field, source])];
        let is_narrow = self.operation(table::LESS_U32, &[width, Immediate(32)]);
        self.select(is_narrow, sides)
    }

    fn extract_64(&mut self, is_signed: bool, source: Operand<'s>, field: Operand<'s>) -> Option<Operand<'s>> {
        let Immediate(field) = field else { return None };
        let (offset, width) = (field & 63, field >> 16 & 127);
        if width == 0 || offset + width <= 32 {
            let low = self.channel(source, 0);
            let low = if width == 32 { self.in_vector(low, 1) } else { self.extract(is_signed, low, Immediate(field)) };
            let high = if is_signed {
                self.operation(table::ASHR, &[Immediate(31), low])
            } else {
                self.in_vector(Immediate(0), 1)
            };
            return Some(self.sequence(Bank::Vector, &[low, high]));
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

    fn pack(&mut self, high: [bool; 2], a: Operand<'s>, b: Operand<'s>) -> Operand<'s> {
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
