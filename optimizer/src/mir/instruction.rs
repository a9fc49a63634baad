//! A machine instruction and its operands.

use cranelift_entity::entity_impl;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct VirtualRegister(u32);
entity_impl!(VirtualRegister);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum RegisterName<'s> {
    Virtual(VirtualRegister),
    /// The register's name, without the `$`.
    Physical(&'s str),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RegisterOperand<'s> {
    /// The flags, such as `implicit-def dead `, including the last space.
    pub flags: &'s str,
    pub name: RegisterName<'s>,
    /// The sub-register, such as `sub2_sub3`. This is empty for the whole register.
    pub subreg: &'s str,
    pub is_definition: bool,
    pub shows_class: bool,
    /// A type or a `tied-def`, including its parentheses.
    pub suffix: &'s str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum MachineOperand<'s> {
    Register(RegisterOperand<'s>),
    Immediate(i64),
    /// A block, a symbol, metadata, or anything else that stays as text.
    Other(&'s str),
}

impl<'s> MachineOperand<'s> {
    pub const fn read(name: RegisterName<'s>) -> Self {
        Self::flagged("", name, false)
    }

    pub const fn written(name: RegisterName<'s>) -> Self {
        Self::flagged("", name, true)
    }

    pub const fn flagged(flags: &'s str, name: RegisterName<'s>, is_definition: bool) -> Self {
        let shows_class = is_definition && matches!(name, RegisterName::Virtual(_));
        Self::Register(RegisterOperand { flags, name, subreg: "", is_definition, shows_class, suffix: "" })
    }

    pub fn register(&self) -> Option<&RegisterOperand<'s>> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }

    pub fn virtual_register(&self) -> Option<VirtualRegister> {
        if let RegisterName::Virtual(register) = self.register()?.name { Some(register) } else { None }
    }

    pub fn is_physical(&self, name: &str) -> bool {
        self.register().is_some_and(|register| register.name == RegisterName::Physical(name))
    }

    pub fn is_definition(&self) -> bool {
        self.register().is_some_and(|register| register.is_definition)
    }

    /// Whether the operand is neither an implicit register nor an annotation of the whole instruction, such as its
    /// location.
    pub fn is_explicit(&self) -> bool {
        const NOTES: [&str; 6] = [
            "debug-location ",
            "debug-instr-number ",
            "pcsections ",
            "mmra ",
            "pre-instr-symbol ",
            "post-instr-symbol ",
        ];
        match self {
            Self::Register(register) => !register.flags.starts_with("implicit"),
            Self::Immediate(_) => true,
            Self::Other(text) => !NOTES.iter().any(|note| text.starts_with(note)),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct MachineInstr<'s> {
    /// The line as it was read, including its line break. This is empty if a pass created the instruction or changed
    /// its operands.
    pub line: &'s str,
    /// The flags, such as `nsw `, including the last space.
    pub flags: &'s str,
    /// The opcode is empty for a line that holds no instruction.
    pub opcode: &'s str,
    /// The `_e32` or `_e64` of an opcode that a pass chose.
    pub encoding: &'static str,
    /// How many operands stand before the `=`.
    pub results: usize,
    pub operands: Vec<MachineOperand<'s>>,
    /// The memory operands or the comment, including the space before them.
    pub tail: &'s str,
}

impl<'s> MachineInstr<'s> {
    /// Returns the explicit operands after the opcode.
    pub fn sources(&self) -> &[MachineOperand<'s>] {
        let after = &self.operands[self.results..];
        &after[..after.iter().take_while(|operand| operand.is_explicit()).count()]
    }

    pub fn location(&self) -> Option<MachineOperand<'s>> {
        let is_location = |operand: &MachineOperand| matches!(operand, MachineOperand::Other(text) if text.starts_with("debug-location "));
        self.operands.iter().copied().rfind(is_location)
    }
}
