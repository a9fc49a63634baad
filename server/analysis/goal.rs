//! Decides when two sides have been measured for enough interleaved rounds.

use std::collections::BTreeMap;

use super::gate::{Gate, watched_minimum};
use super::selection::is_selected;
use super::threshold::FINEST_PRECISION;
use crate::model::{Basis, Comparison, MetricKind, Percent, RUN_TIME, Table};

/// The precision to reach if the user names none and the gate's threshold is no finer.
const DEFAULT_PRECISION: f64 = 0.01;

#[derive(Clone, Default)]
pub(crate) struct Goal {
    /// How far the geomean's interval may reach to either side.
    pub precision: Option<Percent>,
    /// After this time no further round is begun, unless `repeats` demands it.
    pub seconds: u64,
    /// The names or prefixes of the metrics to refine. An empty list means the watched metrics and the steadiest
    /// measure of each cost.
    pub metric_names: Vec<String>,
    /// Whether to refine the programs' run time even where their instructions are known. Fewer instructions do not
    /// always take less time, so a reader wants both.
    pub wants_run_time: bool,
    pub gate: Gate,
    /// A project's watched metrics, each with a threshold of its own.
    pub watch: BTreeMap<String, Percent>,
}

impl Goal {
    /// The tables that further rounds should refine.
    pub(crate) fn unreached<'a>(&'a self, comparison: &'a Comparison) -> impl Iterator<Item = &'a Table> {
        comparison.tables.iter().filter(|table| !self.is_reached_in(table))
    }

    fn is_reached_in(&self, table: &Table) -> bool {
        let minimum = watched_minimum(&self.watch, &table.metric_name);
        let is_wanted = if self.metric_names.is_empty() {
            table.judged || minimum.is_some() || (self.wants_run_time && table.metric_name == RUN_TIME)
        } else {
            is_selected(&self.metric_names, &table.metric_name)
        };
        // An exponent is computed from each side's best samples, which are not paired by round.
        let can_be_refined = table.lower_is_better().is_some()
            && table.kind != MetricKind::Growth
            && table.geomean.change.is_some()
            && !matches!(table.geomean.basis, None | Some(Basis::Exact | Basis::Meter | Basis::SameProgram));
        if !is_wanted || !can_be_refined {
            return true;
        }
        let gate = Gate { geomean: minimum.or(self.gate.geomean), ..self.gate };
        let Some([least, greatest]) = table.geomean.interval else { return false };
        if self.precision.is_none() && gate.is_unclear(table) {
            return false;
        }
        let threshold = gate.geomean.map(|threshold| threshold.0);
        let usual = threshold.map_or(DEFAULT_PRECISION, |limit| limit.clamp(FINEST_PRECISION, DEFAULT_PRECISION));
        let wanted = self.precision.map_or(usual, |precision| precision.0);
        let is_precise = table.precision().is_some_and(|reach| reach <= wanted);
        let is_decided = !(least..=greatest).contains(&threshold.unwrap_or(0.0));
        is_precise || (is_decided && table.kind != MetricKind::Time)
    }
}
