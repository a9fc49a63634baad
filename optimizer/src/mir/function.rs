//! A machine function: its virtual registers, its blocks of instructions, and who uses what.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::class::{Bank, Class};
use super::instruction::{Instruction, Name, Operand};
use crate::diagnostic::{Result, error};
use crate::ir::Text;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct Register(u32);
entity_impl!(Register);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct Inst(u32);
entity_impl!(Inst);

#[derive(Clone, Copy)]
pub(super) enum Spelling<'s> {
    Read(&'s str),
    Numbered(u64),
    /// A pass made it, and then had no need of it.
    Unused,
}

pub(super) struct RegisterData<'s> {
    /// Without the `%`.
    pub spelling: Spelling<'s>,
    pub class: Class<'s>,
    /// Whether its class is no longer the one read.
    pub retyped: bool,
    /// Whether a use has been added, after which none can be trusted to be the last.
    pub reused: bool,
}

pub(super) struct Block {
    pub number: u32,
    /// Every line from the label on. Those that hold no instruction have no opcode.
    pub insts: Vec<Inst>,
}

pub(super) struct Function<'s> {
    pub source: &'s str,
    pub name: &'s str,
    /// All the text from the last function's body to this one's first block.
    pub head: Range<usize>,
    /// The classes' names in the `registers:` list, and where that list ends.
    pub listed: Vec<(Register, Range<usize>)>,
    pub list_end: Option<usize>,
    /// The line that says that it is not in SSA form.
    pub not_ssa: Option<&'s str>,
    pub registers: PrimaryMap<Register, RegisterData<'s>>,
    /// Above every register's number.
    pub next_number: u64,
    pub insts: PrimaryMap<Inst, Instruction<'s>>,
    pub blocks: Vec<Block>,
}

/// An error at a slice of the source.
pub(super) fn error_at<T>(source: &str, part: &str, message: impl Into<String>) -> Result<T> {
    let start = offset_in(source, part);
    error(Text::new(start as u32, (start + part.len()) as u32), message)
}

/// Where a slice of the source begins; 0 for any other text.
pub(super) fn offset_in(source: &str, part: &str) -> usize {
    part.as_ptr().addr().checked_sub(source.as_ptr().addr()).filter(|&offset| offset <= source.len()).unwrap_or(0)
}

impl<'s> Function<'s> {
    pub fn add_register(&mut self, class: Class<'s>) -> Register {
        self.next_number += 1;
        let spelling = Spelling::Numbered(self.next_number - 1);
        self.registers.push(RegisterData { spelling, class, retyped: false, reused: false })
    }

    /// Where the register that an operand names lives.
    pub fn bank(&self, operand: &Operand) -> Bank {
        match operand.register().map(|register| register.name) {
            Some(Name::Virtual(register)) => self.registers[register].class.bank,
            Some(Name::Physical(name)) if name.starts_with("vgpr") => Bank::Vector,
            Some(Name::Physical(_)) => Bank::Scalar,
            None => Bank::Unknown,
        }
    }

    /// How many times 32 bits an operand reads of a virtual register.
    pub fn channels(&self, operand: &Operand) -> usize {
        match (operand.register(), operand.virtual_register()) {
            (Some(read), _) if !read.part.is_empty() => read.part.split('_').count(),
            (_, Some(register)) => self.registers[register].class.channels,
            _ => 0,
        }
    }

    pub fn error<T>(&self, inst: Inst, message: impl std::fmt::Display) -> Result<T> {
        error_at(self.source, self.insts[inst].opcode, format!("in @{}: {message}", self.name))
    }

    pub fn all_insts(&self) -> impl DoubleEndedIterator<Item = Inst> + Clone {
        self.blocks.iter().flat_map(|block| &block.insts).copied()
    }
}

/// For each virtual register, its definition and the operands that read it, in the order of the text.
pub(super) struct UseLists {
    definitions: Vec<Option<Inst>>,
    starts: Vec<u32>,
    uses: Vec<(Inst, usize)>,
}

impl UseLists {
    /// Fails unless the function is in SSA form.
    pub fn new(function: &Function) -> Result<Self> {
        const NEEDS_SSA: &str = "the function is not in SSA form. Write it with llc -stop-before=si-fix-sgpr-copies";
        if let Some(line) = function.not_ssa {
            return error_at(function.source, line, format!("in @{}: {NEEDS_SSA}", function.name));
        }
        let (mut definitions, mut starts) =
            (vec![None; function.registers.len()], vec![0; function.registers.len() + 1]);
        let operands = function.all_insts().flat_map(|inst| {
            let operands = function.insts[inst].operands.iter().enumerate();
            operands.filter_map(move |(index, it)| Some((inst, index, it.virtual_register()?, it.is_definition())))
        });
        for (inst, _, register, is_definition) in operands.clone() {
            if !is_definition {
                starts[register.index()] += 1;
            } else if definitions[register.index()].replace(inst).is_some() {
                return function.error(inst, format!("a register is defined again, so {NEEDS_SSA}"));
            }
        }
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut uses = vec![(Inst(0), 0); starts[function.registers.len()] as usize];
        for (inst, index, register, _) in operands.rev().filter(|operand| !operand.3) {
            starts[register.index()] -= 1;
            uses[starts[register.index()] as usize] = (inst, index);
        }
        Ok(Self { definitions, starts, uses })
    }

    pub fn definition(&self, register: Register) -> Option<Inst> {
        self.definitions[register.index()]
    }

    /// Each user, with the index of its operand.
    pub fn of(&self, register: Register) -> &[(Inst, usize)] {
        &self.uses[self.starts[register.index()] as usize..self.starts[register.index() + 1] as usize]
    }
}
