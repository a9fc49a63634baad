//! Exporting all that a project holds, and importing it. `docs/moving.md` describes the format.

mod export;
mod import;
mod sql;

pub(crate) use export::export;
pub(crate) use import::{import, imported_pieces};
