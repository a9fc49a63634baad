//! Comparing runs, judging differences against noise, and ordering commits. No I/O.

mod compare;
mod gate;
mod noise;
mod order;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use compare::{Measured, Pair, Pairing, compare, geomean, is_selected, pair_up, stats_of};
pub(crate) use gate::gate;
pub(crate) use noise::{HISTORY_RUNS, History, LEAST_HISTORY_RUNS};
pub(crate) use order::{Placement, order};
