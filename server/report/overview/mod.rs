//! The one table that a reviewer needs: what a change costs and what it buys, with a row for each benchmark.

mod columns;
mod grid;
mod render;

pub(super) use render::markdown_failures;
pub(crate) use render::{markdown, text};
