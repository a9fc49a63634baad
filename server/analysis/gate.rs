//! Whether a comparison should fail a CI job.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::is_selected;
use crate::model::{Comparison, Metric, Percent, Side, Table, Verdict, some_of};

/// How many benchmarks are named as the cause of a geomean's change.
const CAUSES: usize = 3;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "The gate", group(clap::ArgGroup::new("limits").multiple(true)))]
pub(crate) struct Gate {
    /// Exit with 1 if a file newly fails, or a geomean worsens by more than this and is not known to be noise
    #[arg(long = "fail-above", value_name = "PERCENT", group = "limits")]
    pub geomean: Option<Percent>,
    /// The same for any one benchmark
    #[arg(long = "fail-above-each", value_name = "PERCENT", group = "limits")]
    pub each: Option<Percent>,
    /// Let the gate pass although the new side lacks results that the old one has, or the old one a config
    #[arg(long, requires = "limits")]
    pub allow_missing: bool,
}

fn new_failures(comparison: &Comparison) -> Vec<String> {
    comparison.new_failures().map(|failure| format!("{} newly fails", failure.name)).collect()
}

/// What to call a table, unless it cannot be judged.
fn judged_name(table: &Table) -> Result<String> {
    let name = format!("{} in {}", table.stat, table.stream());
    if !table.unlike.is_empty() {
        bail!("cannot judge {name}: the runs differ in {}", table.unlike.join(", "));
    }
    Ok(name)
}

impl Gate {
    pub(crate) fn is_set(self) -> bool {
        self.geomean.is_some() || self.each.is_some()
    }

    /// The reasons to fail; none for a pass. A comparison that cannot be judged is an error, never a pass.
    pub(crate) fn judge(self, comparison: &Comparison) -> Result<Vec<String>> {
        if !self.is_set() {
            return Ok(Vec::new());
        }
        let mut reasons = new_failures(comparison);
        let gone = comparison.unmatched.iter().filter(|unmatched| unmatched.only_in == Side::From);
        let mut missing: Vec<String> =
            gone.map(|gone| gone.name.to_string()).chain(comparison.unmatched_runs.iter().cloned()).collect();
        let mut judged = 0;
        for table in &comparison.tables {
            let Some(lower_is_better) = Metric::named(&table.stat).lower_is_better() else { continue };
            let name = judged_name(table)?;
            let lacking =
                table.rows.iter().filter(|row| row.delta.from.is_some() && row.delta.to.is_none() && row.failed == 0);
            missing.extend(lacking.map(|row| format!("{name} for {}", row.benchmark)));
            judged += usize::from(table.geomean.change.is_some());
            reasons.extend(self.judge_table(table, &name, lower_is_better));
        }
        if judged == 0 && reasons.is_empty() {
            bail!(
                "nothing to judge: no metric with a better and a worse direction has a value on both sides; \
                 a table's column gets one by a known name, as with --rename-column time=wall-time"
            );
        }
        if !missing.is_empty() && !self.allow_missing && reasons.is_empty() {
            bail!("cannot judge what the new side lacks: {}; if that is meant, pass --allow-missing", some_of(missing));
        }
        if !comparison.baseless_runs.is_empty() && !self.allow_missing && reasons.is_empty() {
            bail!(
                "cannot judge {}, which the old side lacks; --config finds one its own base, and --allow-missing skips it",
                some_of(&comparison.baseless_runs)
            );
        }
        Ok(reasons)
    }

    /// Each watched metric with a direction has its minimum for a limit. A new failure always counts.
    pub(crate) fn judge_watched(comparison: &Comparison, watch: &BTreeMap<String, Percent>) -> Result<Vec<String>> {
        let mut reasons = new_failures(comparison);
        // A counter that no run has is zero.
        let patterns = Vec::from_iter(watch.keys().filter(|pattern| !Metric::named(pattern).is_counter()).cloned());
        if reasons.is_empty()
            && !patterns.is_empty()
            && !comparison.tables.iter().any(|it| is_selected(&patterns, &it.stat))
        {
            bail!("nothing to judge: the runs lack {}, which `watch` names", some_of(patterns));
        }
        for table in &comparison.tables {
            let minimum = watch.iter().filter(|(pattern, _)| is_selected(std::slice::from_ref(pattern), &table.stat));
            let minimum = minimum.map(|(_, minimum)| *minimum).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some(lower_is_better) = minimum.and(Metric::named(&table.stat).lower_is_better()) {
                let gate = Gate { geomean: minimum, each: None, allow_missing: true };
                reasons.extend(gate.judge_table(table, &judged_name(table)?, lower_is_better));
            }
        }
        Ok(reasons)
    }

    fn judge_table(self, table: &Table, name: &str, lower_is_better: bool) -> Vec<String> {
        let worsening = |change: Option<f64>| change.map(|change| if lower_is_better { change } else { -change });
        let excess = |allowed: Option<Percent>, change, verdict| {
            // The margin keeps a change of exactly the threshold from tripping by rounding.
            let (Percent(allowed), worsening) = allowed.zip(worsening(change))?;
            let doubt = if verdict == Verdict::Unknown { ", and its noise is not known" } else { "" };
            (worsening > allowed + 1e-12 && verdict != Verdict::Unchanged)
                .then(|| format!("{:.2}% worse{doubt}", worsening * 100.0))
        };
        let mut reasons = Vec::new();
        for row in &table.rows {
            let (benchmark, delta) = (&row.benchmark, row.delta);
            reasons.extend(match (delta.from, delta.to) {
                (Some(from), Some(0.0)) if from > 0.0 && !lower_is_better => {
                    Some(format!("{name} fell to 0 for {benchmark}"))
                }
                // That is no percentage, but more than any.
                (Some(0.0), Some(to)) if to > 0.0 && lower_is_better => self
                    .each
                    .filter(|_| delta.verdict != Verdict::Unchanged)
                    .map(|_| format!("{name} rose from 0 for {benchmark}")),
                _ => excess(self.each, delta.change, delta.verdict)
                    .map(|excess| format!("{name} for {benchmark} is {excess}")),
            });
        }
        if let Some(excess) = excess(self.geomean, table.geomean.change, table.geomean.verdict) {
            let mut causes: Vec<_> =
                table.rows.iter().filter_map(|row| Some((worsening(row.delta.change)?, &row.benchmark))).collect();
            causes.sort_by(|a, b| b.0.total_cmp(&a.0));
            let causes = causes.iter().take(CAUSES).filter(|cause| cause.0 > 0.0);
            let causes = some_of(causes.map(|(worsening, benchmark)| format!("{benchmark} {:.2}%", worsening * 100.0)));
            reasons.push(format!("the geomean of {name} is {excess} (worst: {causes})"));
        }
        reasons
    }
}
