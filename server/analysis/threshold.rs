//! Whether one difference is past a threshold of the gate, given what is known of its noise.

use super::noise::LIKELY_SIGMAS;
use crate::model::{Basis, BenchmarkRow, Percent, Table, Verdict, abridged_list};

/// How many benchmarks are named as the cause of a geomean's change.
const CAUSES: usize = 3;
/// Keeps a change of exactly the threshold from tripping by rounding.
const ROUNDING: f64 = 1e-12;
/// A busy machine does not double a time, so that much is real even if it was measured once.
const PLAIN_WORSENING: f64 = 1.0;
/// No interval need be narrower than this to either side.
pub(super) const FINEST_PRECISION: f64 = 0.001;

pub(super) enum ThresholdCheck {
    Within,
    /// With the reason to fail.
    Beyond(String),
    /// With what would settle the matter.
    Unclear(String),
}

/// A difference, turned so that more is worse.
struct Worsening {
    size: f64,
    verdict: Verdict,
    noise: Option<f64>,
    basis: Option<Basis>,
}

fn worse_by(table: &Table, change: f64) -> f64 {
    if table.lower_is_better() == Some(false) { -change } else { change }
}

/// The `change` of a metric without a direction, if it is larger than `limit` and may be real.
pub(super) fn moved_past(limit: Option<Percent>, change: Option<f64>, verdict: Verdict) -> Option<f64> {
    let (Percent(limit), change) = limit.zip(change)?;
    (change.abs() > limit + ROUNDING && verdict != Verdict::Unchanged).then_some(change)
}

impl Worsening {
    /// `subject` names what has worsened.
    fn against(&self, Percent(limit): Percent, subject: &str) -> ThresholdCheck {
        if self.size <= limit + ROUNDING {
            return ThresholdCheck::Within;
        }
        let worse = format!("{subject} is {:.2}% worse", self.size * 100.0);
        let is_likely = self.noise.is_some_and(|noise| self.size.ln_1p() > LIKELY_SIGMAS * noise);
        match (self.verdict, self.basis) {
            (Verdict::Unchanged, Some(Basis::Exact | Basis::Meter)) => ThresholdCheck::Within,
            (Verdict::Unknown, Some(Basis::OneValue) | None) => {
                ThresholdCheck::Beyond(format!("{worse}, going by one value a side, whose noise is not known"))
            }
            (Verdict::Unknown, Some(Basis::OneExecution)) if self.size >= PLAIN_WORSENING => {
                ThresholdCheck::Beyond(format!("{worse}, going by one execution a side"))
            }
            (Verdict::Unknown, Some(Basis::Samples)) if is_likely => {
                ThresholdCheck::Beyond(format!("{worse}, going by a few samples a side, which lie far apart"))
            }
            (Verdict::Unchanged | Verdict::Unknown, basis) => ThresholdCheck::Unclear(format!(
                "cannot tell: {worse}, but noise may have done that; {}",
                advice(basis)
            )),
            (_, Some(Basis::History)) => {
                ThresholdCheck::Beyond(format!("{worse}, going by the noise of the earlier runs"))
            }
            _ => ThresholdCheck::Beyond(worse),
        }
    }
}

fn advice(basis: Option<Basis>) -> &'static str {
    match basis {
        Some(Basis::Rounds) => "more rounds would settle it, so allow more --seconds or ask for a finer --precision",
        Some(Basis::Samples) => "more samples of each side would settle it",
        _ => "measuring both sides in turns would settle it, as `optrack run --base` and `optrack request` do",
    }
}

/// `name` is the table's. A score that fell to 0 is beyond any threshold, also without a `limit` for benchmarks.
pub(super) fn of_row(table: &Table, row: &BenchmarkRow, limit: Option<Percent>, name: &str) -> ThresholdCheck {
    let (benchmark, delta) = (&row.benchmark, row.delta);
    let lower_is_better = table.lower_is_better() == Some(true);
    match (delta.from, delta.to, delta.change, limit) {
        (Some(from), Some(0.0), ..) if from > 0.0 && !lower_is_better => {
            ThresholdCheck::Beyond(format!("{name} fell to 0 for {benchmark}"))
        }
        // That is no percentage, but more than any.
        (Some(0.0), Some(to), _, Some(_)) if to > 0.0 && lower_is_better && delta.verdict != Verdict::Unchanged => {
            ThresholdCheck::Beyond(format!("{name} rose from 0 for {benchmark}"))
        }
        (.., Some(change), Some(limit)) => {
            let size = worse_by(table, change);
            let worsening = Worsening { size, verdict: delta.verdict, noise: delta.noise, basis: delta.basis };
            worsening.against(limit, &format!("{name} for {benchmark}"))
        }
        _ => ThresholdCheck::Within,
    }
}

pub(super) fn of_geomean(table: &Table, limit: Percent, name: &str) -> ThresholdCheck {
    let geomean = table.geomean;
    let Some(change) = geomean.change else { return ThresholdCheck::Within };
    let mut worsening = Worsening {
        size: worse_by(table, change),
        verdict: geomean.verdict,
        noise: geomean.noise,
        basis: geomean.basis,
    };
    if geomean.basis != Some(Basis::Meter) && certain_worsening(table) > limit.0 + ROUNDING {
        worsening.verdict = Verdict::Regressed;
    }
    let subject = format!("the geomean of {name}");
    match worsening.against(limit, &subject) {
        ThresholdCheck::Within => {
            too_wide(table, limit, &subject).map_or(ThresholdCheck::Within, ThresholdCheck::Unclear)
        }
        ThresholdCheck::Beyond(reason) => ThresholdCheck::Beyond(format!("{reason} (worst: {})", worst_rows(table))),
        unclear => unclear,
    }
}

/// What the geomean's worsening is if only the rows that are known to have regressed count against it. So one noisy
/// benchmark does not hide another that has plainly regressed.
fn certain_worsening(table: &Table) -> f64 {
    let mut logs = Vec::new();
    for row in &table.rows {
        let Some(change) = row.delta.change.filter(|&change| change > -1.0) else { continue };
        let is_in_doubt = worse_by(table, change) > 0.0 && row.delta.verdict != Verdict::Regressed;
        logs.push(if is_in_doubt { 0.0 } else { change.ln_1p() });
    }
    worse_by(table, (logs.iter().sum::<f64>() / logs.len().max(1) as f64).exp_m1())
}

/// Rounds that were cut short are no pass if twice the threshold is well within their interval.
fn too_wide(table: &Table, Percent(limit): Percent, subject: &str) -> Option<String> {
    let geomean = table.geomean;
    let [least, greatest] = geomean.interval.filter(|_| geomean.basis == Some(Basis::Rounds))?;
    let worst = worse_by(table, least).max(worse_by(table, greatest));
    // Half of the interval still has a confidence of 95% on that side.
    let plausible = worse_by(table, geomean.change?).midpoint(worst);
    (plausible > limit + limit.max(FINEST_PRECISION))
        .then(|| format!("cannot tell: {subject} may be up to {:.2}% worse; {}", worst * 100.0, advice(geomean.basis)))
}

fn worst_rows(table: &Table) -> String {
    let mut rows: Vec<_> =
        table.rows.iter().filter_map(|row| Some((worse_by(table, row.delta.change?), &row.benchmark))).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let worst = rows.iter().take(CAUSES).filter(|(size, _)| *size > 0.0);
    abridged_list(worst.map(|(size, benchmark)| format!("{benchmark} {:.2}%", size * 100.0)))
}
