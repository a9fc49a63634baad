//! Facts about a function. Nothing here changes one, and no walk recurses.

mod addresses;
mod alias;
mod alias_metadata;
mod calls;
mod dominators;
mod effects;
mod frontiers;
mod graph;
mod intrinsics;
mod loops;
mod origins;
mod verify;

pub(crate) use addresses::{Address, Addresses, Base};
pub(crate) use alias::Aliasing;
pub(crate) use calls::{CallFreePaths, Calls};
pub(crate) use dominators::Dominators;
pub(crate) use effects::Effect;
pub(crate) use frontiers::Frontiers;
pub(crate) use graph::Graph;
pub(crate) use intrinsics::Intrinsic;
pub(crate) use loops::{Loop, Loops};
pub(crate) use verify::verify;
