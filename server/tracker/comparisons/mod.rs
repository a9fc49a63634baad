//! Comparing two stored commits. This feature chooses and loads the runs, and `analysis` judges them.

mod loaded;
mod reproduce;
mod rules;
mod run_pair;
mod selection;

pub(crate) use loaded::{LoadedComparison, compare, judge, load_comparison};
pub(crate) use reproduce::{extract_command, reproduce_command, settings_flags};
pub(super) use rules::prefer_comparable_runs;
pub(crate) use run_pair::{FileMetrics, RunPair, default_metric_of, file_metrics, run_pair, run_pairs};
pub(crate) use selection::{CompareQuery, NothingToCompare};
