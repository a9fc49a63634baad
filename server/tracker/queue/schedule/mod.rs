//! Which commits to measure next. Commits are named by their positions on the mainline.

mod choice;
mod coverage;
mod forecast;
#[cfg(test)]
mod tests;

pub(crate) use choice::is_due;
pub(super) use choice::{Choice, PoolState, SuspectRange, choose};
pub(super) use coverage::{coverage, missing_configs};
pub(super) use forecast::forecast;
