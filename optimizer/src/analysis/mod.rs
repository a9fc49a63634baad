//! Facts about a function. Nothing here changes one, and no walk recurses.

mod dominators;
mod graph;
mod loops;
mod verify;

pub(crate) use dominators::Dominators;
pub(crate) use graph::{Graph, Lists};
pub(crate) use loops::{Loop, Loops};
pub(crate) use verify::verify;
