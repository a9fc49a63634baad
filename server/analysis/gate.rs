//! Decides whether a comparison should fail a CI job. The gate has three answers: it passes, it fails, or it cannot
//! tell.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::selection::is_selected;
use super::threshold::{self, ThresholdCheck};
use crate::model::{Catalog, Comparison, Percent, Side, Table, abridged_list};

#[derive(Clone, Copy, Default)]
pub(crate) struct Gate {
    /// How much worse a geomean may become.
    pub geomean: Option<Percent>,
    /// How much worse any single benchmark may become.
    pub each: Option<Percent>,
    /// Whether the gate may pass although the new side lacks some of the old side's results, or the old side lacks a
    /// config.
    pub allow_missing: bool,
}

/// What the gate has found so far.
struct GateFindings {
    /// The reasons to fail.
    regressions: Vec<String>,
    /// The reasons why the gate cannot tell. Each says what would settle the matter.
    unclear: Vec<String>,
}

impl GateFindings {
    fn of_failures(comparison: &Comparison) -> GateFindings {
        let regressions = comparison.new_failures().map(|failure| format!("{} newly fails", failure.name)).collect();
        GateFindings { regressions, unclear: Vec::new() }
    }

    /// Any regression fails the gate, even if other results are unclear.
    fn answer(self) -> Result<Vec<String>> {
        match self.unclear.as_slice() {
            [first, others @ ..] if self.regressions.is_empty() => match others.len() {
                0 => bail!("{first}"),
                count => bail!("{first} (and {count} more in doubt)"),
            },
            _ => Ok(self.regressions),
        }
    }
}

/// The smallest threshold among the patterns of `watch` that match `metric_name`.
pub(super) fn watched_minimum(watch: &BTreeMap<String, Percent>, metric_name: &str) -> Option<Percent> {
    let minimums = watch.iter().filter(|(pattern, _)| is_selected(std::slice::from_ref(pattern), metric_name));
    minimums.map(|(_, minimum)| *minimum).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn name_of(table: &Table) -> String {
    format!("{} in {}", table.metric_name, table.stream())
}

impl Gate {
    pub(crate) fn is_set(self) -> bool {
        self.geomean.is_some() || self.each.is_some()
    }

    /// Returns the reasons to fail, which are empty for a pass. If the gate cannot tell, the error says why.
    pub(crate) fn judge(self, comparison: &Comparison) -> Result<Vec<String>> {
        if !self.is_set() {
            return Ok(Vec::new());
        }
        let mut findings = GateFindings::of_failures(comparison);
        let judged = || comparison.tables.iter().filter(|table| table.judged);
        for table in judged() {
            self.judge_table(table, &mut findings);
        }
        if !judged().any(|table| table.lower_is_better().is_some() && table.geomean.change.is_some()) {
            findings.unclear.push(
                "nothing to judge: no metric with a better and a worse direction has a value on both sides; \
                 --declare METRIC=lower gives one a direction"
                    .into(),
            );
        }
        if !self.allow_missing {
            findings.unclear.extend(missing(comparison));
        }
        findings.answer()
    }

    /// Judges each watched metric that has a direction against its threshold in `watch`. A new failure always fails the
    /// gate.
    pub(crate) fn judge_watched(
        comparison: &Comparison,
        watch: &BTreeMap<String, Percent>,
        catalog: &Catalog,
    ) -> Result<Vec<String>> {
        let mut findings = GateFindings::of_failures(comparison);
        // A counter that no run has is zero, so it is never missing.
        let patterns = Vec::from_iter(watch.keys().filter(|pattern| !catalog.metric(pattern).is_counter()).cloned());
        if !patterns.is_empty() && !comparison.tables.iter().any(|table| is_selected(&patterns, &table.metric_name)) {
            findings
                .unclear
                .push(format!("nothing to judge: the runs lack {}, which `watch` names", abridged_list(patterns)));
        }
        for table in &comparison.tables {
            if let Some(minimum) = watched_minimum(watch, &table.metric_name) {
                Gate { geomean: Some(minimum), ..Gate::default() }.judge_table(table, &mut findings);
            }
        }
        findings.answer()
    }

    /// Whether noise keeps the gate from judging `table`, in which case more rounds may help.
    pub(super) fn is_unclear(self, table: &Table) -> bool {
        let mut findings = GateFindings { regressions: Vec::new(), unclear: Vec::new() };
        self.judge_table(table, &mut findings);
        findings.answer().is_err()
    }

    fn judge_table(self, table: &Table, findings: &mut GateFindings) {
        let name = name_of(table);
        if table.lower_is_better().is_none() {
            findings.unclear.extend(self.ask_for_direction(table));
            return;
        }
        if !table.mismatched.is_empty() {
            findings.unclear.push(format!("cannot judge {name}: the runs differ in {}", table.mismatched.join(", ")));
            return;
        }
        let rows = table.rows.iter().map(|row| threshold::of_row(table, row, self.each, &name));
        for check in rows.chain(self.geomean.map(|limit| threshold::of_geomean(table, limit, &name))) {
            match check {
                ThresholdCheck::Within => {}
                ThresholdCheck::Beyond(reason) => findings.regressions.push(reason),
                ThresholdCheck::Unclear(reason) => findings.unclear.push(reason),
            }
        }
    }

    /// Asks the user which way is better, if a metric without a direction has moved past a threshold. A pass's counter
    /// needs no direction, and neither does a metric that is declared to have none.
    fn ask_for_direction(self, table: &Table) -> Option<String> {
        if table.better.is_some() || table.is_counter() {
            return None;
        }
        let of_geomean = threshold::moved_past(self.geomean, table.geomean.change, table.geomean.verdict);
        let of_rows =
            || table.rows.iter().find_map(|row| threshold::moved_past(self.each, row.delta.change, row.delta.verdict));
        let change = of_geomean.or_else(of_rows)? * 100.0;
        let metric_name = &table.metric_name;
        Some(format!(
            "cannot judge {}, which moved by {change:+.2}%, since nothing says which way is better; \
             pass --declare '{metric_name}=lower', or `higher` or `neither`, or declare it in the project's [metrics]",
            name_of(table)
        ))
    }
}

/// Returns one message for the results that the new side lacks, and one for the configs that the old side lacks.
fn missing(comparison: &Comparison) -> Vec<String> {
    let gone = comparison.unmatched.iter().filter(|unmatched| unmatched.only_in == Side::From);
    let mut missing = Vec::from_iter(gone.map(|gone| gone.name.to_string()).chain(comparison.unmatched_runs.clone()));
    for table in comparison.tables.iter().filter(|table| table.judged && table.lower_is_better().is_some()) {
        let rows =
            table.rows.iter().filter(|row| row.delta.from.is_some() && row.delta.to.is_none() && row.failed == 0);
        let names = rows.map(|row| row.benchmark.clone()).chain(table.missing.iter().map(ToString::to_string));
        missing.extend(names.map(|name| format!("{} for {name}", name_of(table))));
    }
    let mut unclear = Vec::new();
    if !missing.is_empty() {
        let missing = abridged_list(missing);
        unclear
            .push(format!("cannot judge what the new side lacks: {missing}; if that is meant, pass --allow-missing"));
    }
    if !comparison.baseless_runs.is_empty() {
        unclear.push(format!(
            "cannot judge {}, which the old side lacks; --config finds one its own base, and --allow-missing skips it",
            abridged_list(&comparison.baseless_runs)
        ));
    }
    unclear
}
