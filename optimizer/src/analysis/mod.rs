//! Facts about a function. Nothing here changes one, and no walk recurses.

mod dominators;
mod frontiers;
mod graph;
mod loops;
mod verify;

pub(crate) use dominators::Dominators;
pub(crate) use frontiers::Frontiers;
pub(crate) use graph::Graph;
pub(crate) use loops::{Loop, Loops};
pub(crate) use verify::verify;
