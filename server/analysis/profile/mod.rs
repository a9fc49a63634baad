//! Compares two profiles of a compiler.
//!
//! The build of a compiler may inline a function or give it another name, which moves instructions without changing
//! their number. `renames` and `inlining` move them back, so that only real differences remain.

mod difference;
mod enclosing;
mod flame;
mod functions;
mod inlining;
mod renames;
#[cfg(test)]
mod tests;

pub(crate) use difference::ProfilePair;
pub(crate) use enclosing::functions_in;
pub(crate) use flame::Frame;
