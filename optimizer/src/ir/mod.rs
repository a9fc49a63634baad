//! The SSA form that passes work on.
//!
//! A [`Module`] holds what functions share and is not changed by a pass. A [`Function`] owns its arenas, so functions
//! are read, changed and written independently of each other.

mod attributes;
mod build;
mod cfg;
mod data_layout;
mod declarations;
mod function;
mod handles;
mod instruction;
mod layout;
mod module;
mod names;
mod symbol;
mod types;
mod uses;

pub(crate) use attributes::{Attributes, Processor};
pub(crate) use data_layout::{DataLayout, LayoutRules};
pub(crate) use function::{Constant, Declaration, Declarations, Function, Role, UseListOrder, ValueKind, wrapped};
pub(crate) use handles::{Block, Global, Inst, Text, Use, Value};
pub(crate) use instruction::{Flags, InstData, Opcode, Predicate};
pub(crate) use module::{AddressSpaces, Definition, GlobalData, Module, Numbered, Parameter};
pub(crate) use symbol::{Symbol, unquote};
pub(crate) use types::{DerivedType, Type, Types};
