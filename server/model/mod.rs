//! The plain types that every other layer speaks in.

mod artifact;
mod bot;
mod built_in;
mod catalog;
mod change;
mod comparison;
mod declaration;
mod error;
mod graph;
mod growth;
mod job;
pub(crate) mod limits;
mod metric;
mod named;
mod plan;
mod repeatability;
mod results;
mod run;
mod setup;
mod token;
mod triage;

pub(crate) use artifact::*;
pub(crate) use bot::*;
pub(crate) use catalog::*;
pub(crate) use change::*;
pub(crate) use comparison::*;
pub(crate) use declaration::*;
pub(crate) use error::*;
pub(crate) use graph::*;
pub(crate) use job::*;
pub(crate) use metric::*;
pub(crate) use named::*;
pub(crate) use plan::*;
pub(crate) use repeatability::*;
pub(crate) use results::*;
pub(crate) use run::*;
pub(crate) use setup::*;
pub(crate) use token::*;
pub(crate) use triage::*;

/// The SHA-256 of `parts` in hex. Each part is preceded by its length, so moving a boundary changes the digest.
pub(crate) fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    use sha2::Digest;
    let mut hasher = sha2::Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hex::encode(hasher.finalize())
}
