//! AMDGPU machine IR, in the `.mir` files that `llc` writes.
//!
//! Only the classes of registers and the operands of instructions are parsed. Everything else, and every line that no
//! pass changes, is written as it was read.

pub(crate) mod class;
pub(crate) mod function;
pub(crate) mod instruction;
mod parser;
mod reader;
mod source;
mod writer;

pub(crate) use self::reader::{GPU, MirReader, is_machine_ir};
pub(crate) use self::writer::write;
