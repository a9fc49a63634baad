//! Builds instructions whose operands are legal on gfx900.
//!
//! A vector instruction has one *constant bus*, for one scalar register or literal; a lane mask that it reads takes that
//! too. Inline constants are free. Only the 32-bit encoding has room for a literal, and its second source must be a
//! vector register. Whatever does not fit is first copied to a vector register.

use smallvec::SmallVec;

use super::table::{self, Carrying, Form, Vector};
use crate::mir::class::{Bank, CHANNELS, Class};
use crate::mir::function::{Function, Inst, Spelling};
use crate::mir::instruction::{Instruction, Name, Operand, RegisterOperand};

const INLINE: std::ops::RangeInclusive<i64> = -16..=64;
const IMPLICIT_EXEC: Operand = Operand::flagged("implicit ", Name::Physical("exec"), false);
const NO_MODIFIER: Operand = Operand::Immediate(0);
/// The first operands of a `REG_SEQUENCE` that place a channel.
const PLACES: [&str; 32] = {
    macro_rules! places { ($($index:literal)*) => { [$(concat!("%subreg.sub", $index)),*] } }
    places!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
};

pub(super) struct Emitter<'f, 's> {
    pub function: &'f mut Function<'s>,
    /// The instructions of the block so far.
    pub out: Vec<Inst>,
    /// That of the instruction being replaced.
    pub location: Option<Operand<'s>>,
}

/// What an instruction's constant bus carries.
type Bus<'s> = Option<(Name<'s>, &'s str)>;

impl<'s> Emitter<'_, 's> {
    pub fn push(&mut self, [opcode, encoding]: [&'static str; 2], results: &[Operand<'s>], others: &[Operand<'s>]) {
        let mut operands = Vec::with_capacity(results.len() + others.len() + 1);
        operands.extend(results.iter().chain(others).chain(&self.location));
        for register in others.iter().filter_map(Operand::virtual_register) {
            self.function.registers[register].reused = true;
        }
        let inst = Instruction { opcode, encoding, results: results.len(), operands, ..Instruction::default() };
        self.out.push(self.function.insts.push(inst));
    }

    /// Adds an instruction with one new result, and returns that as a source.
    pub fn define(&mut self, opcode: [&'static str; 2], class: Class<'s>, others: &[Operand<'s>]) -> Operand<'s> {
        let name = Name::Virtual(self.function.add_register(class));
        self.push(opcode, &[Operand::written(name)], others);
        Operand::read(name)
    }

    pub fn copy(&mut self, source: Operand<'s>, class: Class<'s>) -> Operand<'s> {
        self.define(["COPY", ""], class, &[source])
    }

    /// Makes `result` hold `value`: by taking its place if the last instruction made it, or else by a copy.
    pub fn assign(&mut self, result: Operand<'s>, value: Operand<'s>) {
        let Function { registers, insts, .. } = &mut *self.function;
        if let Some(last) =
            self.out.last().map(|&last| &mut insts[last]).filter(|last| last.line.is_empty() && last.results == 1)
            && let Some(spare) = value.virtual_register().filter(|&it| !registers[it].reused)
            && last.operands[0].virtual_register() == Some(spare)
        {
            last.operands[0] = result;
            registers[spare].spelling = Spelling::Unused;
        } else {
            self.push(["COPY", ""], &[result], &[value]);
        }
    }

    /// One of the 32-bit pieces of a register or constant.
    pub fn channel(&mut self, operand: Operand<'s>, index: usize) -> Operand<'s> {
        match operand {
            Operand::Immediate(int) => Operand::Immediate(((int >> (32 * index)) as i32).into()),
            Operand::Register(RegisterOperand { name: Name::Physical(_), .. }) => {
                let whole = self.copy(operand, Class::of(self.function.bank(&operand), 2));
                self.channel(whole, index)
            }
            Operand::Register(register) => {
                let part =
                    register.part.split('_').nth(index).filter(|part| !part.is_empty()).unwrap_or(CHANNELS[index]);
                Operand::Register(RegisterOperand { part, shows_class: false, ..register })
            }
            Operand::Other(_) => operand,
        }
    }

    pub fn halves(&mut self, operand: Operand<'s>) -> [Operand<'s>; 2] {
        [0, 1].map(|index| self.channel(operand, index))
    }

    /// A register made of these 32-bit ones.
    pub fn sequence(&mut self, bank: Bank, channels: &[Operand<'s>]) -> Operand<'s> {
        let operands: Vec<_> =
            channels.iter().zip(PLACES).flat_map(|(&it, place)| [it, Operand::Other(place)]).collect();
        self.define(["REG_SEQUENCE", ""], Class::of(bank, channels.len()), &operands)
    }

    pub fn in_vector(&mut self, operand: Operand<'s>, channels: usize) -> Operand<'s> {
        match self.function.bank(&operand) {
            Bank::Vector => operand,
            _ if operand.register().is_some() => self.copy(operand, Class::of(Bank::Vector, channels)),
            _ if channels == 1 => self.operation(table::MOV, &[operand]),
            _ => {
                let halves = self.halves(operand).map(|half| self.in_vector(half, 1));
                self.sequence(Bank::Vector, &halves)
            }
        }
    }

    /// The first active lane's value of a vector register, in a scalar one.
    pub fn first_lane(&mut self, operand: Operand<'s>) -> Operand<'s> {
        let count = self.function.channels(&operand).clamp(1, CHANNELS.len());
        let read = |index| {
            let source = if count == 1 { operand } else { self.channel(operand, index) };
            self.define(["V_READFIRSTLANE_B32", ""], Class::of(Bank::Scalar, 1), &[source, IMPLICIT_EXEC])
        };
        let channels: Vec<_> = (0..count).map(read).collect();
        if count == 1 { channels[0] } else { self.sequence(Bank::Scalar, &channels) }
    }

    /// A lane mask in the class that vector instructions read it from.
    pub fn lane_mask(&mut self, operand: Operand<'s>) -> Operand<'s> {
        let class = operand.virtual_register().map(|register| self.function.registers[register].class);
        match operand {
            _ if class == Some(Class::LANE_MASK) => operand,
            Operand::Immediate(_) => self.define(["S_MOV_B64", ""], Class::LANE_MASK, &[operand]),
            _ => self.copy(operand, Class::LANE_MASK),
        }
    }

    fn is_literal(operand: &Operand) -> bool {
        operand.register().is_none() && !matches!(operand, Operand::Immediate(int) if INLINE.contains(int))
    }

    /// A source for the 64-bit encoding.
    fn legal(&mut self, operand: Operand<'s>, channels: usize, bus: &mut Bus<'s>) -> Operand<'s> {
        let operand = if channels == 1 { narrow(operand) } else { operand };
        let fits = match operand.register().map(|register| (register.name, register.part)) {
            Some(scalar) if self.function.bank(&operand) != Bank::Vector => *bus.get_or_insert(scalar) == scalar,
            _ => !Self::is_literal(&operand),
        };
        if fits { operand } else { self.in_vector(operand, channels) }
    }

    pub fn operation(&mut self, opcode: Vector, sources: &[Operand<'s>]) -> Operand<'s> {
        let (word, is_vector) = (Class::of(Bank::Vector, 1), |it| self.function.bank(it) == Bank::Vector);
        let short = match (opcode.form, sources) {
            (Form::Unary, &[only]) => return self.define([opcode.stem, "_e32"], word, &[narrow(only), IMPLICIT_EXEC]),
            (Form::Binary { .. }, [a, b]) if Self::is_literal(&narrow(*a)) && is_vector(b) => Some([*a, *b]),
            (Form::Binary { commutes: true }, [a, b]) if Self::is_literal(&narrow(*b)) && is_vector(a) => {
                Some([*b, *a])
            }
            _ => None,
        };
        if let Some([literal, register]) = short {
            return self.define([opcode.stem, "_e32"], word, &[narrow(literal), register, IMPLICIT_EXEC]);
        }
        let (class, widths) = match opcode.form {
            Form::Shift64 => (Class::of(Bank::Vector, 2), [1, 2, 0]),
            Form::Compare(width) => (Class::LANE_MASK, [width; 3]),
            _ => (word, [1; 3]),
        };
        let mut bus = None;
        let mut operands: SmallVec<[_; 5]> =
            sources.iter().zip(widths).map(|(&it, width)| self.legal(it, width, &mut bus)).collect();
        operands.extend(opcode.clamps.then_some(NO_MODIFIER).into_iter().chain([IMPLICIT_EXEC]));
        self.define([opcode.stem, "_e64"], class, &operands)
    }

    /// Makes a lane mask legal and gives it the bus, then the sources beside it.
    fn beside_mask(
        &mut self,
        mask: Option<Operand<'s>>,
        sources: [Operand<'s>; 2],
    ) -> (Option<Operand<'s>>, [Operand<'s>; 2]) {
        let mask = mask.map(|mask| self.lane_mask(mask));
        let mut bus = mask.and_then(|mask| mask.register().map(|register| (register.name, register.part)));
        (mask, sources.map(|source| self.legal(source, 1, &mut bus)))
    }

    pub fn select(&mut self, mask: Operand<'s>, [yes, no]: [Operand<'s>; 2]) -> Operand<'s> {
        let (legal_mask, [yes, no]) = self.beside_mask(Some(mask), [yes, no]);
        let operands = [NO_MODIFIER, no, NO_MODIFIER, yes, legal_mask.unwrap_or(mask), IMPLICIT_EXEC];
        self.define(["V_CNDMASK_B32", "_e64"], Class::of(Bank::Vector, 1), &operands)
    }

    /// The sum or difference, and the carry out.
    pub fn carrying(
        &mut self,
        opcodes: Carrying,
        sources: [Operand<'s>; 2],
        carry: Option<Operand<'s>>,
    ) -> [Operand<'s>; 2] {
        let (carry, sources) = self.beside_mask(carry, sources);
        let operands: SmallVec<[_; 5]> = sources.into_iter().chain(carry).chain([NO_MODIFIER, IMPLICIT_EXEC]).collect();
        let names = [Class::of(Bank::Vector, 1), Class::LANE_MASK]
            .map(|class| Name::Virtual(self.function.add_register(class)));
        self.push([opcodes[usize::from(carry.is_some())], "_e64"], &names.map(Operand::written), &operands);
        names.map(Operand::read)
    }
}

/// A 32-bit constant may be written signed or unsigned.
fn narrow(operand: Operand) -> Operand {
    if let Operand::Immediate(int) = operand { Operand::Immediate((int as i32).into()) } else { operand }
}
