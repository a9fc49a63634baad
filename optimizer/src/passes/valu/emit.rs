//! Builds instructions whose operands are legal on gfx900.
//!
//! A vector instruction has one *constant bus*, which carries one scalar register or one literal. A lane mask that the
//! instruction reads also occupies the bus, but inline constants do not. Only the 32-bit encoding has room for a
//! literal, and its second source must be a vector register. An operand that does not fit is first copied to a vector
//! register.

use smallvec::SmallVec;

use super::table::{self, CarryOpcodes, OperandFormat, ValuOpcode};
use crate::mir::class::{CHANNELS, RegisterBank, RegisterClass};
use crate::mir::function::{InstrId, MachineFunction, RegisterSpelling};
use crate::mir::instruction::{MachineInstr, MachineOperand, RegisterName, RegisterOperand};

const INLINE: std::ops::RangeInclusive<i64> = -16..=64;
const IMPLICIT_EXEC: MachineOperand = MachineOperand::flagged("implicit ", RegisterName::Physical("exec"), false);
const NO_MODIFIER: MachineOperand = MachineOperand::Immediate(0);
/// The sub-register index with which a `REG_SEQUENCE` places each channel.
const SUBREG_INDICES: [&str; 32] = {
    macro_rules! subreg_indices { ($($index:literal)*) => { [$(concat!("%subreg.sub", $index)),*] } }
    subreg_indices!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
};

pub(super) struct ValuEmitter<'f, 's> {
    pub function: &'f mut MachineFunction<'s>,
    /// The instructions that have been emitted for the current block.
    pub out: Vec<InstrId>,
    /// The debug location of the instruction that is being replaced.
    pub location: Option<MachineOperand<'s>>,
}

/// The scalar register and sub-register that an instruction's constant bus carries.
type Bus<'s> = Option<(RegisterName<'s>, &'s str)>;

impl<'s> ValuEmitter<'_, 's> {
    pub fn push(
        &mut self,
        [opcode, encoding]: [&'static str; 2],
        results: &[MachineOperand<'s>],
        others: &[MachineOperand<'s>],
    ) {
        let mut operands = Vec::with_capacity(results.len() + others.len() + 1);
        operands.extend(results.iter().chain(others).chain(&self.location));
        for register in others.iter().filter_map(MachineOperand::virtual_register) {
            self.function.registers[register].has_new_use = true;
        }
        let inst = MachineInstr { opcode, encoding, results: results.len(), operands, ..MachineInstr::default() };
        self.out.push(self.function.insts.push(inst));
    }

    /// Adds an instruction with one new result, and returns that result as a source operand.
    pub fn define(
        &mut self,
        opcode: [&'static str; 2],
        class: RegisterClass<'s>,
        others: &[MachineOperand<'s>],
    ) -> MachineOperand<'s> {
        let name = RegisterName::Virtual(self.function.add_register(class));
        self.push(opcode, &[MachineOperand::written(name)], others);
        MachineOperand::read(name)
    }

    pub fn copy(&mut self, source: MachineOperand<'s>, class: RegisterClass<'s>) -> MachineOperand<'s> {
        self.define(["COPY", ""], class, &[source])
    }

    /// Makes `result` hold `value`. If the last instruction defines `value`, that instruction now defines `result`
    /// instead. Otherwise this adds a copy.
    pub fn assign(&mut self, result: MachineOperand<'s>, value: MachineOperand<'s>) {
        let MachineFunction { registers, insts, .. } = &mut *self.function;
        if let Some(last) =
            self.out.last().map(|&last| &mut insts[last]).filter(|last| last.line.is_empty() && last.results == 1)
            && let Some(spare) = value.virtual_register().filter(|&it| !registers[it].has_new_use)
            && last.operands[0].virtual_register() == Some(spare)
        {
            last.operands[0] = result;
            registers[spare].spelling = RegisterSpelling::Unused;
        } else {
            self.push(["COPY", ""], &[result], &[value]);
        }
    }

    /// Returns one 32-bit channel of a register or a constant.
    pub fn channel(&mut self, operand: MachineOperand<'s>, index: usize) -> MachineOperand<'s> {
        match operand {
            MachineOperand::Immediate(int) => MachineOperand::Immediate(((int >> (32 * index)) as i32).into()),
            MachineOperand::Register(RegisterOperand { name: RegisterName::Physical(_), .. }) => {
                let whole = self.copy(operand, RegisterClass::of(self.function.bank(&operand), 2));
                self.channel(whole, index)
            }
            MachineOperand::Register(register) => {
                let subreg = register
                    .subreg
                    .split('_')
                    .nth(index)
                    .filter(|subreg| !subreg.is_empty())
                    .unwrap_or(CHANNELS[index]);
                MachineOperand::Register(RegisterOperand { subreg, shows_class: false, ..register })
            }
            MachineOperand::Other(_) => operand,
        }
    }

    pub fn halves(&mut self, operand: MachineOperand<'s>) -> [MachineOperand<'s>; 2] {
        [0, 1].map(|index| self.channel(operand, index))
    }

    /// Combines 32-bit registers into one register with a `REG_SEQUENCE`.
    pub fn sequence(&mut self, bank: RegisterBank, channels: &[MachineOperand<'s>]) -> MachineOperand<'s> {
        let operands: Vec<_> =
            channels.iter().zip(SUBREG_INDICES).flat_map(|(&it, index)| [it, MachineOperand::Other(index)]).collect();
        self.define(["REG_SEQUENCE", ""], RegisterClass::of(bank, channels.len()), &operands)
    }

    pub fn in_vector(&mut self, operand: MachineOperand<'s>, channels: usize) -> MachineOperand<'s> {
        match self.function.bank(&operand) {
            RegisterBank::Vector => operand,
            _ if operand.register().is_some() => self.copy(operand, RegisterClass::of(RegisterBank::Vector, channels)),
            _ if channels == 1 => self.operation(table::MOV, &[operand]),
            _ => {
                let halves = self.halves(operand).map(|half| self.in_vector(half, 1));
                self.sequence(RegisterBank::Vector, &halves)
            }
        }
    }

    /// Reads the first active lane of a vector register into a scalar register.
    pub fn first_lane(&mut self, operand: MachineOperand<'s>) -> MachineOperand<'s> {
        let count = self.function.channels(&operand).clamp(1, CHANNELS.len());
        let read = |index| {
            let source = if count == 1 { operand } else { self.channel(operand, index) };
            self.define(
                ["V_READFIRSTLANE_B32", ""],
                RegisterClass::of(RegisterBank::Scalar, 1),
                &[source, IMPLICIT_EXEC],
            )
        };
        let channels: Vec<_> = (0..count).map(read).collect();
        if count == 1 { channels[0] } else { self.sequence(RegisterBank::Scalar, &channels) }
    }

    /// Returns the lane mask in the class from which vector instructions read it.
    pub fn lane_mask(&mut self, operand: MachineOperand<'s>) -> MachineOperand<'s> {
        let class = operand.virtual_register().map(|register| self.function.registers[register].class);
        match operand {
            _ if class == Some(RegisterClass::LANE_MASK) => operand,
            MachineOperand::Immediate(_) => self.define(["S_MOV_B64", ""], RegisterClass::LANE_MASK, &[operand]),
            _ => self.copy(operand, RegisterClass::LANE_MASK),
        }
    }

    fn is_literal(operand: &MachineOperand) -> bool {
        operand.register().is_none() && !matches!(operand, MachineOperand::Immediate(int) if INLINE.contains(int))
    }

    /// Makes `operand` a legal source for the 64-bit encoding.
    fn legalize(&mut self, operand: MachineOperand<'s>, channels: usize, bus: &mut Bus<'s>) -> MachineOperand<'s> {
        let operand = if channels == 1 { narrow(operand) } else { operand };
        let fits = match operand.register().map(|register| (register.name, register.subreg)) {
            Some(scalar) if self.function.bank(&operand) != RegisterBank::Vector => {
                *bus.get_or_insert(scalar) == scalar
            }
            _ => !Self::is_literal(&operand),
        };
        if fits { operand } else { self.in_vector(operand, channels) }
    }

    pub fn operation(&mut self, opcode: ValuOpcode, sources: &[MachineOperand<'s>]) -> MachineOperand<'s> {
        let word = RegisterClass::of(RegisterBank::Vector, 1);
        let is_vector = |it| self.function.bank(it) == RegisterBank::Vector;
        let short = match (opcode.format, sources) {
            (OperandFormat::Unary, &[only]) => {
                return self.define([opcode.stem, "_e32"], word, &[narrow(only), IMPLICIT_EXEC]);
            }
            (OperandFormat::Binary { .. }, [a, b]) if Self::is_literal(&narrow(*a)) && is_vector(b) => Some([*a, *b]),
            (OperandFormat::Binary { commutes: true }, [a, b]) if Self::is_literal(&narrow(*b)) && is_vector(a) => {
                Some([*b, *a])
            }
            _ => None,
        };
        if let Some([literal, register]) = short {
            return self.define([opcode.stem, "_e32"], word, &[narrow(literal), register, IMPLICIT_EXEC]);
        }
        let (class, widths) = match opcode.format {
            OperandFormat::Shift64 => (RegisterClass::of(RegisterBank::Vector, 2), [1, 2, 0]),
            OperandFormat::Compare(width) => (RegisterClass::LANE_MASK, [width; 3]),
            _ => (word, [1; 3]),
        };
        let mut bus = None;
        let mut operands: SmallVec<[_; 5]> =
            sources.iter().zip(widths).map(|(&it, width)| self.legalize(it, width, &mut bus)).collect();
        if opcode.clamps {
            operands.push(NO_MODIFIER);
        }
        operands.push(IMPLICIT_EXEC);
        self.define([opcode.stem, "_e64"], class, &operands)
    }

    /// Makes a lane mask legal and gives it the constant bus, and then makes the other two sources legal.
    fn legalize_with_mask(
        &mut self,
        mask: Option<MachineOperand<'s>>,
        sources: [MachineOperand<'s>; 2],
    ) -> (Option<MachineOperand<'s>>, [MachineOperand<'s>; 2]) {
        let mask = mask.map(|mask| self.lane_mask(mask));
        let mut bus = mask.and_then(|mask| mask.register().map(|register| (register.name, register.subreg)));
        (mask, sources.map(|source| self.legalize(source, 1, &mut bus)))
    }

    pub fn select(&mut self, mask: MachineOperand<'s>, [yes, no]: [MachineOperand<'s>; 2]) -> MachineOperand<'s> {
        let (legal_mask, [yes, no]) = self.legalize_with_mask(Some(mask), [yes, no]);
        let operands = [NO_MODIFIER, no, NO_MODIFIER, yes, legal_mask.unwrap_or(mask), IMPLICIT_EXEC];
        self.define(["V_CNDMASK_B32", "_e64"], RegisterClass::of(RegisterBank::Vector, 1), &operands)
    }

    /// Adds or subtracts, and returns the result and the carry out.
    pub fn carrying(
        &mut self,
        opcodes: CarryOpcodes,
        sources: [MachineOperand<'s>; 2],
        carry: Option<MachineOperand<'s>>,
    ) -> [MachineOperand<'s>; 2] {
        let (carry, sources) = self.legalize_with_mask(carry, sources);
        let operands: SmallVec<[_; 5]> = sources.into_iter().chain(carry).chain([NO_MODIFIER, IMPLICIT_EXEC]).collect();
        let names = [RegisterClass::of(RegisterBank::Vector, 1), RegisterClass::LANE_MASK]
            .map(|class| RegisterName::Virtual(self.function.add_register(class)));
        self.push([opcodes[usize::from(carry.is_some())], "_e64"], &names.map(MachineOperand::written), &operands);
        names.map(MachineOperand::read)
    }
}

/// Sign-extends a constant from 32 bits, because it may be written as signed or as unsigned.
fn narrow(operand: MachineOperand) -> MachineOperand {
    if let MachineOperand::Immediate(int) = operand { MachineOperand::Immediate((int as i32).into()) } else { operand }
}
