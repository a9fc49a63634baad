//! Series: the totals of the runs once more, arranged by metric and benchmark, so that a graph need not read every run.
//!
//! A background task adds new runs to the series. Until it has, readers lay those *pending* runs on top, so a run shows in
//! every reply as soon as it is stored.

mod chunk;
mod fingerprint;
mod reading;
pub(super) mod sql;
mod updating;

pub(super) use fingerprint::Fingerprint;
pub(super) use reading::{BenchmarkSeries, SeriesSource, fingerprints, load_all_benchmarks, load_benchmarks};
pub(crate) use reading::{SeriesQuery, read_series};
pub(super) use updating::update_series;
