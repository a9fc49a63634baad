//! Comparing runs, judging differences against noise, finding changes, and ordering commits. No I/O.

mod changes;
mod compare;
mod gate;
pub(crate) mod ir;
mod judge;
mod noise;
mod order;
mod steady;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod trend;

pub(crate) use changes::{Band, Findings, Found, Observation, Outlier, Window, band, detect};
pub(crate) use compare::{Measured, Pair, Pairing, compare, geomean, is_selected, pair_up, stats_of};
pub(crate) use gate::Gate;
pub(crate) use noise::{Earlier, HISTORY_RUNS, History, LEAST_HISTORY_RUNS, are_alike};
pub(crate) use order::{Placement, order};
pub(crate) use steady::steady_geomeans;
