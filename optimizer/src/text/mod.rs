//! LLVM's text format.
//!
//! [`read_module`] reads all but the functions' bodies, which it only skips. Each body is then read with
//! [`read_function`] and written with a [`Writer`], on any thread.

mod attributes;
mod body;
mod body_reader;
mod braces;
mod callee;
mod calls;
mod constants;
mod extract;
mod instructions;
mod lexer;
mod line;
mod metadata;
mod module;
mod parser;
mod queries;
mod short_way;
mod types;
mod writer;

pub(crate) use body::read_function;
pub(crate) use body_reader::ReaderMemory;
pub(crate) use extract::extract;
pub(crate) use module::read_module;
pub(crate) use queries::{
    attachment, constant_element_pointer, filter_attachments, mentioned_nodes, source_location, split_attachments,
    tuple_items,
};
pub(crate) use writer::{LabelNumbers, Writer};
