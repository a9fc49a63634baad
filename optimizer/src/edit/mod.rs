//! Changes to a function that more than one pass needs.

mod ssa;

pub(crate) use ssa::{Variable, fold_trivial_phis, repair_ssa};
