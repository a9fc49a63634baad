//! A machine function: its virtual registers, its blocks of instructions, and its use lists.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use super::class::{RegisterBank, RegisterClass};
use super::instruction::{MachineInstr, MachineOperand, RegisterName, VirtualRegister};
use super::source::error_at;
use crate::diagnostic::Result;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct InstrId(u32);
entity_impl!(InstrId);

#[derive(Clone, Copy)]
pub(crate) enum RegisterSpelling<'s> {
    Read(&'s str),
    Numbered(u64),
    /// A pass created the register and then did not need it.
    Unused,
}

pub(crate) struct RegisterData<'s> {
    /// The register's name or number, without the `%`.
    pub spelling: RegisterSpelling<'s>,
    pub class: RegisterClass<'s>,
    /// Whether a pass has changed the register's class.
    pub class_changed: bool,
    /// Whether a pass has added a use. The register's `killed` flags can then no longer be trusted.
    pub has_new_use: bool,
}

pub(crate) struct MachineBlock {
    pub number: u32,
    /// Every line of the block, starting with its label. A line that holds no instruction has an empty opcode.
    pub insts: Vec<InstrId>,
}

pub(crate) struct MachineFunction<'s> {
    pub source: &'s str,
    pub name: &'s str,
    /// All the text from the end of the previous function's body to the first block of this function.
    pub head: Range<usize>,
    /// The span of each class name in the `registers:` list.
    pub listed: Vec<(VirtualRegister, Range<usize>)>,
    /// Where the `registers:` list ends.
    pub list_end: Option<usize>,
    /// The line that says that the function is not in SSA form, if there is one.
    pub not_ssa: Option<&'s str>,
    pub registers: PrimaryMap<VirtualRegister, RegisterData<'s>>,
    /// A number that is higher than that of every register.
    pub next_number: u64,
    pub insts: PrimaryMap<InstrId, MachineInstr<'s>>,
    pub blocks: Vec<MachineBlock>,
}

impl<'s> MachineFunction<'s> {
    pub fn add_register(&mut self, class: RegisterClass<'s>) -> VirtualRegister {
        self.next_number += 1;
        let spelling = RegisterSpelling::Numbered(self.next_number - 1);
        self.registers.push(RegisterData { spelling, class, class_changed: false, has_new_use: false })
    }

    /// Returns the bank of the register that an operand names.
    pub fn bank(&self, operand: &MachineOperand) -> RegisterBank {
        match operand.register().map(|register| register.name) {
            Some(RegisterName::Virtual(register)) => self.registers[register].class.bank,
            Some(RegisterName::Physical(name)) if name.starts_with("vgpr") => RegisterBank::Vector,
            Some(RegisterName::Physical(_)) => RegisterBank::Scalar,
            None => RegisterBank::Unknown,
        }
    }

    /// Returns how many channels of a virtual register an operand reads.
    pub fn channels(&self, operand: &MachineOperand) -> usize {
        match (operand.register(), operand.virtual_register()) {
            (Some(read), _) if !read.subreg.is_empty() => read.subreg.split('_').count(),
            (_, Some(register)) => self.registers[register].class.channels,
            _ => 0,
        }
    }

    pub fn error<T>(&self, inst: InstrId, message: impl std::fmt::Display) -> Result<T> {
        error_at(self.source, self.insts[inst].opcode, format!("in @{}: {message}", self.name))
    }

    pub fn all_insts(&self) -> impl DoubleEndedIterator<Item = InstrId> + Clone {
        self.blocks.iter().flat_map(|block| &block.insts).copied()
    }
}

/// For each virtual register, its definition and the operands that read it, in the order of the text.
pub(crate) struct UseLists {
    definitions: Vec<Option<InstrId>>,
    starts: Vec<u32>,
    uses: Vec<(InstrId, usize)>,
}

impl UseLists {
    /// Fails unless the function is in SSA form.
    pub fn new(function: &MachineFunction) -> Result<Self> {
        const NEEDS_SSA: &str = "the function is not in SSA form. Write it with llc -stop-before=si-fix-sgpr-copies";
        if let Some(line) = function.not_ssa {
            return error_at(function.source, line, format!("in @{}: {NEEDS_SSA}", function.name));
        }
        let mut definitions = vec![None; function.registers.len()];
        let mut starts = vec![0; function.registers.len() + 1];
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
        let mut uses = vec![(InstrId(0), 0); starts[function.registers.len()] as usize];
        for (inst, index, register, _) in operands.rev().filter(|operand| !operand.3) {
            starts[register.index()] -= 1;
            uses[starts[register.index()] as usize] = (inst, index);
        }
        Ok(Self { definitions, starts, uses })
    }

    pub fn definition(&self, register: VirtualRegister) -> Option<InstrId> {
        self.definitions[register.index()]
    }

    /// Returns each user of the register, with the index of its operand.
    pub fn of(&self, register: VirtualRegister) -> &[(InstrId, usize)] {
        &self.uses[self.starts[register.index()] as usize..self.starts[register.index() + 1] as usize]
    }
}
