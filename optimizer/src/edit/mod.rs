//! Changes to a function that more than one pass needs.

mod dead_blocks;
mod phis;
mod ssa;

pub(crate) use dead_blocks::DeadBlocks;
pub(crate) use phis::fold_trivial_phis;
pub(crate) use ssa::{Variable, repair_ssa};
