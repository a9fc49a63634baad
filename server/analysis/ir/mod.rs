//! What differs between two outputs of LLVM IR or machine IR, apart from the numbering.
//!
//! A *local* is a value or a block: two are the same if they play the same part, whatever they are called. A
//! *reference* names metadata, an attribute group or a private global: two are the same if their definitions are.

mod diff;
mod module;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use diff::{DiffRow, side_by_side};
pub(crate) use module::{ChangedFunction, FUNCTION_BYTES, ModuleText, OUTSIDE, changed_functions, function_key};
