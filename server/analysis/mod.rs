//! Comparing runs, judging differences against noise, finding changes, and ordering commits. No I/O.

pub(crate) mod bisection;
mod changes;
mod comparable;
mod compare;
mod consecutive;
mod costs;
mod counts;
mod experiment;
pub(crate) mod failure;
mod gate;
mod goal;
mod history;
mod judge;
mod moves;
mod noise;
mod order;
pub(crate) mod output;
mod pair;
mod paired;
pub(crate) mod profile;
mod programs;
mod samples;
mod selection;
mod table;
#[cfg(test)]
mod tests;
mod threshold;
pub(crate) mod trend;
mod values;
pub(crate) mod worst;

pub(crate) use changes::{DetectedChange, Detection, DetectionWindow, Observation, Outlier, detect};
pub(crate) use comparable::{are_comparable, are_interchangeable, share_a_series};
pub(crate) use compare::{check_size, compare, failures, overall_move};
pub(crate) use consecutive::{UniformRuns, consecutive_moves};
pub(crate) use costs::steadiest;
pub(crate) use gate::Gate;
pub(crate) use goal::Goal;
pub(crate) use history::{EarlierRun, HISTORY_RUNS, LEAST_HISTORY_RUNS, NoiseHistory};
pub(crate) use moves::{OverallMove, Severity};
pub(crate) use order::{Placement, order};
pub(crate) use pair::{ComparedRun, Pair, Pairing, pair_up};
pub(crate) use programs::{differing_lines, outputs_differ};
pub(crate) use selection::{is_selected, metric_names_of};
