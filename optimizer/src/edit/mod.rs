//! Changes to a function that more than one pass needs.

mod phis;
mod ssa;

pub(crate) use phis::fold_trivial_phis;
pub(crate) use ssa::{Variable, repair_ssa};
