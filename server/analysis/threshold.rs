//! Checks one difference against a threshold of the gate, given what is known of its noise.

use super::noise::LIKELY_SIGMAS;
use crate::model::{Basis, BenchmarkRow, Percent, Table, Verdict, abridged_list};

/// How many benchmarks are named as the cause of a geomean's change.
const CAUSES: usize = 3;
/// This tolerance keeps a change of exactly the threshold from failing the gate through rounding.
const ROUNDING: f64 = 1e-12;
/// A busy machine does not double a time, so a worsening of this size is real even if it was measured once.
const PLAIN_WORSENING: f64 = 1.0;
/// No interval needs to be narrower than this on either side.
pub(super) const FINEST_PRECISION: f64 = 0.001;

pub(super) enum ThresholdCheck {
    Within,
    /// The text gives the reason to fail.
    Beyond(String),
    /// The text says what would settle the matter.
    Unclear(String),
}

/// A difference whose sign is chosen so that more is worse.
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
    if change.abs() > limit + ROUNDING && verdict != Verdict::Unchanged { Some(change) } else { None }
}

impl Worsening {
    /// `subject` names what has worsened.
    fn against(&self, limit: Percent, subject: &str) -> ThresholdCheck {
        let Percent(limit) = limit;
        if self.size <= limit + ROUNDING {
            return ThresholdCheck::Within;
        }
        let worse = format!("{subject} is {:.2}% worse", self.size * 100.0);
        let is_likely = self.noise.is_some_and(|noise| self.size.ln_1p() > LIKELY_SIGMAS * noise);
        match (self.verdict, self.basis) {
            (Verdict::Unchanged, Some(Basis::Exact | Basis::Meter | Basis::SameProgram)) => ThresholdCheck::Within,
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
        _ => {
            "measuring both sides in interleaved rounds would settle it, as `optrack run --base` and `optrack request` do"
        }
    }
}

/// Checks one benchmark of the table called `name`. A score that fell to 0 fails even if there is no `limit` for
/// benchmarks.
pub(super) fn of_row(table: &Table, row: &BenchmarkRow, limit: Option<Percent>, name: &str) -> ThresholdCheck {
    let benchmark = &row.benchmark;
    let delta = row.delta;
    let lower_is_better = table.lower_is_better() == Some(true);
    match (delta.from, delta.to, delta.change, limit) {
        (Some(from), Some(0.0), ..) if from > 0.0 && !lower_is_better => {
            ThresholdCheck::Beyond(format!("{name} fell to 0 for {benchmark}"))
        }
        // A rise from zero has no percentage, but it exceeds any threshold.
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

/// The geomean's worsening if a worse row counts only when it is known to have regressed. This keeps one noisy
/// benchmark from hiding another that has plainly regressed.
fn certain_worsening(table: &Table) -> f64 {
    let mut logs = Vec::new();
    for row in &table.rows {
        let Some(change) = row.delta.change.filter(|&change| change > -1.0) else { continue };
        let is_unclear = worse_by(table, change) > 0.0 && row.delta.verdict != Verdict::Regressed;
        logs.push(if is_unclear { 0.0 } else { change.ln_1p() });
    }
    worse_by(table, (logs.iter().sum::<f64>() / logs.len().max(1) as f64).exp_m1())
}

/// Explains why the gate cannot pass, if the rounds were cut short and twice the threshold is well within their
/// interval.
fn too_wide(table: &Table, limit: Percent, subject: &str) -> Option<String> {
    let Percent(limit) = limit;
    let geomean = table.geomean;
    if geomean.basis != Some(Basis::Rounds) {
        return None;
    }
    let [least, greatest] = geomean.interval?;
    let worst = worse_by(table, least).max(worse_by(table, greatest));
    // Half of the interval still has a confidence of 95% on that side.
    let plausible = worse_by(table, geomean.change?).midpoint(worst);
    if plausible > limit + limit.max(FINEST_PRECISION) {
        Some(format!("cannot tell: {subject} may be up to {:.2}% worse; {}", worst * 100.0, advice(geomean.basis)))
    } else {
        None
    }
}

fn worst_rows(table: &Table) -> String {
    let mut rows: Vec<_> =
        table.rows.iter().filter_map(|row| Some((worse_by(table, row.delta.change?), &row.benchmark))).collect();
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let worst = rows.iter().take(CAUSES).filter(|(size, _)| *size > 0.0);
    abridged_list(worst.map(|(size, benchmark)| format!("{benchmark} {:.2}%", size * 100.0)))
}
