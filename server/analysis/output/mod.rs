//! What differs between two outputs of a compiler, apart from the numbering. An output is LLVM IR, machine IR, assembly or
//! an object file.
//!
//! A *local* is a value, a block or a local label: two are the same if they play the same part, whatever they are called.
//! A *reference* names metadata, an attribute group or a private global: two are the same if their definitions are.

mod assembly;
mod diff;
mod disassembly;
mod functions;
mod module;
mod symbols;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use diff::{DiffRow, side_by_side};
pub(crate) use disassembly::as_assembly;
pub(crate) use functions::{ChangedFunctions, Output, is_bitcode};
pub(crate) use module::{ChangedFunction, FUNCTION_BYTES, ModuleText, OUTSIDE, function_key};
