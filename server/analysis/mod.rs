//! Comparing runs, judging differences against noise, finding changes, and ordering commits. No I/O.

mod changes;
mod compare;
mod costs;
mod counts;
mod gate;
mod goal;
mod history;
pub(crate) mod ir;
mod judge;
mod likeness;
mod noise;
mod order;
mod paired;
mod samples;
mod steady;
mod table;
#[cfg(test)]
mod tests;
mod threshold;
pub(crate) mod trend;
mod values;

pub(crate) use changes::{Band, Findings, Found, Observation, Outlier, Window, band, detect};
pub(crate) use compare::{
    Measured, Pair, Pairing, check_size, compare, geomean, is_selected, metric_names_of, pair_up,
};
pub(crate) use costs::steadiest;
pub(crate) use gate::Gate;
pub(crate) use goal::Goal;
pub(crate) use history::{Earlier, HISTORY_RUNS, History, LEAST_HISTORY_RUNS};
pub(crate) use likeness::{are_alike, are_interchangeable, share_a_series};
pub(crate) use order::{Placement, order};
pub(crate) use steady::{Stretch, steady_geomeans};
