//! Whether a comparison should fail a CI job.

use anyhow::{Result, bail};

use crate::model::{Comparison, FailureState, Metric, Percent, Side, Verdict, some_of};

/// The reasons to fail; none for a pass. A comparison that cannot be judged is an error, never a pass.
pub(crate) fn gate(comparison: &Comparison, Percent(allowed): Percent, allow_missing: bool) -> Result<Vec<String>> {
    let new_failures = comparison.failures.iter().filter(|failure| failure.state == FailureState::New);
    let mut reasons: Vec<String> = new_failures.map(|failure| format!("{} newly fails", failure.name)).collect();
    let gone = comparison.unmatched.iter().filter(|unmatched| unmatched.only_in == Side::From);
    let mut missing: Vec<String> =
        gone.map(|gone| gone.name.to_string()).chain(comparison.unmatched_runs.iter().cloned()).collect();
    let mut judged = 0;
    for table in &comparison.tables {
        let Some(lower_is_better) = Metric::named(&table.stat).lower_is_better() else { continue };
        let name = format!("{} in {}", table.stat, table.stream());
        if !table.unlike.is_empty() {
            bail!("cannot judge {name}: the runs differ in {}", table.unlike.join(", "));
        }
        for row in &table.rows {
            match (row.delta.from, row.delta.to) {
                (Some(from), Some(0.0)) if from > 0.0 && !lower_is_better => {
                    reasons.push(format!("{name} fell to 0 for {}", row.benchmark))
                }
                (Some(_), None) if row.failed == 0 => missing.push(format!("{name} for {}", row.benchmark)),
                _ => {}
            }
        }
        let Some(change) = table.geomean.change else { continue };
        judged += 1;
        let worsening = if lower_is_better { change } else { -change };
        // The margin keeps a change of exactly the threshold from tripping by rounding.
        if worsening > allowed + 1e-12 && table.geomean.verdict != Verdict::Unchanged {
            let doubt = if table.geomean.verdict == Verdict::Unknown { ", and its noise is not known" } else { "" };
            reasons.push(format!("the geomean of {name} is {:.2}% worse{doubt}", worsening * 100.0));
        }
    }
    if judged == 0 && reasons.is_empty() {
        bail!("nothing to judge: no metric with a better and a worse direction has a value on both sides");
    }
    if !missing.is_empty() && !allow_missing && reasons.is_empty() {
        bail!("cannot judge what the new side lacks: {}; if that is meant, pass --allow-missing", some_of(missing));
    }
    Ok(reasons)
}
