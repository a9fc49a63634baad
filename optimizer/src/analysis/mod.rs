//! Analyses of a function. Nothing here changes the function, and no walk of a graph recurses.

mod addresses;
mod alias;
mod alias_metadata;
mod cache;
mod calls;
mod dominators;
mod effects;
mod frontiers;
mod graph;
mod intrinsics;
mod loops;
#[cfg(test)]
mod test_graphs;
mod underlying_objects;
mod verify;

pub(crate) use addresses::{Address, Addresses, Base};
pub(crate) use alias::{Access, Aliasing};
pub(crate) use cache::{AnalysisCache, ControlFlow};
pub(crate) use calls::{CallFreePaths, Calls};
pub(crate) use dominators::Dominators;
pub(crate) use effects::Effect;
pub(crate) use frontiers::Frontiers;
pub(crate) use graph::ControlFlowGraph;
pub(crate) use intrinsics::Intrinsic;
pub(crate) use loops::{Loop, Loops};
pub(crate) use verify::verify;
