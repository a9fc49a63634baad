//! AMDGPU machine IR, in the `.mir` files that `llc` writes, and the passes over it.
//!
//! Only the classes of registers and the operands of instructions are parsed. Everything else, and every line that no
//! pass changes, is written as it was read.

mod class;
mod function;
mod instruction;
mod parser;
mod pass;
mod reader;
mod run;
mod source;
mod valu;
mod writer;

pub(crate) use self::pass::MachinePass;
pub(crate) use self::reader::{GPU, is_machine_ir};
pub(crate) use self::run::{RunSettings, run};

/// The passes that `-run-pass` names.
pub(crate) const MACHINE_PASSES: &[&MachinePass] = &[&valu::PASS];
