//! Whether the difference in a row, a benchmark or a geomean is real, by the best that is known of its noise.

use std::sync::Arc;

use super::compare::Pair;
use super::history::{self, Earlier};
use super::noise::{GROWTH_SIGMA, LEAST_SIGMA, LIKELY_SIGMAS, Spread, is_our_memory, memory_resolution};
use super::samples::{self, Sides};
use super::{counts, paired};
use crate::model::{
    Aggregate, Basis, BenchmarkRow, Delta, Geomean, INSTRUCTIONS, Meter, Metric, MetricKind, Repeatability, Results,
    RowName, Variance, Verdict,
};

/// What exact changes that cancel out leave of a mean of logarithms.
pub(super) const ROUNDING: f64 = 1e-14;
/// Peak memory that was read once a side has really moved if it differs by this many times the meter's resolution.
const PLAIN_MEMORY: f64 = 5.0;

pub(super) fn verdict(metric: Metric, is_real: Option<bool>, has_risen: bool) -> Verdict {
    match (is_real, metric.lower_is_better()) {
        (None, _) => Verdict::Unknown,
        (Some(false), _) => Verdict::Unchanged,
        (Some(true), None) => Verdict::Changed,
        (Some(true), Some(lower_is_better)) if lower_is_better == has_risen => Verdict::Regressed,
        (Some(true), Some(_)) => Verdict::Improved,
    }
}

/// Where a difference stands in its comparison.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// The benchmark of a row, or those of a geomean.
    pub benchmarks: &'a [&'a str],
    /// The part of its benchmark that a file is; otherwise 1.
    pub share: f64,
    /// Its earlier steps.
    pub steps: &'a [f64],
    /// How many values of its sort a reader looks through.
    pub shown: usize,
}

/// The mean of the log-ratios of some rows.
#[derive(Clone, Copy)]
struct Difference<'a> {
    mean: f64,
    rows: &'a [Sides],
    context: Context<'a>,
}

struct Finding {
    spread: Option<Spread>,
    basis: Basis,
    /// `None` where that cannot be told.
    is_real: Option<bool>,
}

impl Difference<'_> {
    fn against(self, spread: Spread, basis: Basis) -> Finding {
        Finding { spread: Some(spread), basis, is_real: Some(spread.is_exceeded_by(self.mean, self.context.shown)) }
    }

    fn old_values(self) -> impl Iterator<Item = f64> {
        self.rows.iter().filter_map(|row| row.numbers()[0])
    }
}

pub(super) struct Judge<'a> {
    metric: Metric,
    aggregate: Aggregate,
    is_unlike: bool,
    is_our_run: bool,
    is_our_memory: bool,
    /// Set for what our meters count.
    assumed_sigma: Option<f64>,
    /// Set for a count of instructions.
    recounts: Option<Recounts<'a>>,
}

/// What the files that were counted twice have shown.
struct Recounts<'a> {
    /// Each side's benchmarks, and how well they repeat.
    sides: [Option<(Arc<[RowName]>, Repeatability)>; 2],
    earlier: &'a [&'a dyn Earlier],
}

impl Recounts<'_> {
    fn spread(&self, Difference { rows, context, .. }: Difference) -> Option<(Spread, Basis)> {
        let variance = |names: &[RowName], repeatability: &Repeatability| {
            let mut variance = repeatability.of_geomean(names, context.benchmarks);
            // A file's count varies more than the sum of several does.
            variance.value /= context.share;
            variance
        };
        let own = [0, 1].map(|side| {
            let (names, repeatability) = self.sides[side].as_ref()?;
            let of_benchmark = variance(names, repeatability);
            let of_file = rows[0].values[side].filter(|_| context.share < 1.0);
            let of_file = of_file.map_or(0.0, |file| file.variance / file.value.powi(2));
            Some(Variance { value: of_benchmark.value.max(of_file), ..of_benchmark })
        });
        let earlier = self.earlier.iter().filter_map(|run| Some(variance(run.names(), run.repeatability()?)));
        counts::measured(own, || earlier.collect())
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        metric_name: &str,
        metric: Metric,
        pair: &'a Pair,
        aggregate: Aggregate,
        is_unlike: bool,
    ) -> Judge<'a> {
        let of_side = |results: &Results| Some((Results::benchmarks(&results.names), results.repeatability()?));
        let recounts = (metric_name == INSTRUCTIONS).then(|| Recounts {
            sides: [pair.from.results, pair.to.results].map(of_side),
            earlier: &pair.history.totals,
        });
        Judge {
            metric,
            aggregate,
            is_unlike,
            is_our_run: Meter::of_setup(pair.to.setup).is_some(),
            is_our_memory: is_our_memory(metric, pair.to.setup),
            assumed_sigma: counts::assumed_sigma(metric_name, pair.to.setup),
            recounts,
        }
    }

    pub(super) fn is_exact(&self, sides: Sides) -> bool {
        self.metric.is_exact() && sides.values.iter().flatten().all(|side| side.variance == 0.0)
    }

    fn verdict(&self, is_real: Option<bool>, has_risen: bool) -> Verdict {
        verdict(self.metric, is_real.filter(|_| !self.is_unlike), has_risen)
    }

    fn weigh(&self, difference: Difference) -> Finding {
        if let Some(meter_sigma) = self.assumed_sigma {
            return self.weigh_our_count(difference, meter_sigma);
        }
        if self.is_our_memory {
            return self.weigh_our_memory(difference);
        }
        self.weigh_by_evidence(difference, 0.0).unwrap_or_else(|| self.without_evidence())
    }

    fn without_evidence(&self) -> Finding {
        let basis = if self.is_our_run { Basis::OneExecution } else { Basis::OneValue };
        Finding { spread: None, basis, is_real: None }
    }

    fn weigh_our_count(&self, difference: Difference, meter_sigma: f64) -> Finding {
        let Some(recounts) = &self.recounts else {
            return difference.against(counts::of_sigma(self.least_sigma(difference)), Basis::Meter);
        };
        let Context { steps, shown, .. } = difference.context;
        let (spread, basis) = recounts.spread(difference).unwrap_or_else(|| counts::assumed(meter_sigma, steps));
        match self.of_rounds(difference).map(|rounds| rounds.with_least_margin(counts::RESOLUTION)) {
            Some(rounds) if rounds.margin(shown) < spread.margin(shown) => {
                let is_at_resolution = rounds.margin(shown) <= counts::RESOLUTION;
                difference.against(rounds, if is_at_resolution { Basis::Meter } else { Basis::Rounds })
            }
            _ => unless_likely(difference, difference.against(spread, basis)),
        }
    }

    fn weigh_our_memory(&self, difference: Difference) -> Finding {
        let resolutions = difference.old_values().map(|value| memory_resolution(self.metric, value));
        let resolution = resolutions.sum::<f64>() / difference.rows.len() as f64;
        let of_meter = Spread::with_margin(resolution / counts::SIGMAS, resolution);
        if difference.mean.abs() <= resolution {
            return difference.against(of_meter, Basis::Meter);
        }
        match self.weigh_by_evidence(difference, resolution) {
            Some(Finding { spread: Some(spread), .. }) if spread.margin(difference.context.shown) <= resolution => {
                difference.against(of_meter, Basis::Meter)
            }
            Some(finding) => finding,
            // Samples that all agree leave only the meter's resolution.
            None if difference.rows.iter().flat_map(|row| row.values).flatten().all(|side| side.count() > 1) => {
                difference.against(of_meter, Basis::Meter)
            }
            None if difference.mean.abs() > PLAIN_MEMORY * resolution => {
                difference.against(of_meter.with_least_margin(PLAIN_MEMORY * resolution), Basis::OneExecution)
            }
            None => self.without_evidence(),
        }
    }

    /// By interleaved rounds, or else by history, or else by the samples.
    fn weigh_by_evidence(&self, difference: Difference, least_margin: f64) -> Option<Finding> {
        let Difference { mean, rows, context } = difference;
        let bounded = |spread: Spread| spread.at_least(self.least_sigma(difference)).with_least_margin(least_margin);
        if let Some(spread) = self.of_rounds(difference) {
            return Some(difference.against(bounded(spread).at_least(LEAST_SIGMA), Basis::Rounds));
        }
        if let Some(spread) = history::spread(context.steps, self.metric, mean) {
            return Some(difference.against(bounded(spread), Basis::History));
        }
        if let Some((spread, basis)) = self.recounts.as_ref().and_then(|recounts| recounts.spread(difference)) {
            return Some(unless_likely(difference, difference.against(spread, basis)));
        }
        let spread = self.credible(samples::spread(rows, self.metric, self.aggregate, context.shown)?)?;
        let mut finding = difference.against(bounded(spread).at_least(LEAST_SIGMA), Basis::Samples);
        if finding.is_real == Some(false) && !samples::overlap(rows) {
            finding.is_real = None;
        }
        Some(finding)
    }

    fn of_rounds(&self, difference: Difference) -> Option<Spread> {
        let Variance { value, freedom } = paired::variance_of_geomean(difference.rows)?;
        self.credible(Spread::new(value.sqrt(), freedom))
    }

    /// Samples of time or memory that all agree show a coarse meter, not an absence of noise.
    fn credible(&self, spread: Spread) -> Option<Spread> {
        (spread.sigma > 0.0 || !matches!(self.metric.kind, MetricKind::Time | MetricKind::Memory)).then_some(spread)
    }

    /// An exponent's grain is absolute, and so is a large share of a small one.
    fn least_sigma(&self, difference: Difference) -> f64 {
        if self.metric.kind != MetricKind::Growth {
            return 0.0;
        }
        difference
            .rows
            .iter()
            .flat_map(|row| row.numbers())
            .flatten()
            .map(|value| GROWTH_SIGMA / value)
            .fold(0.0, f64::max)
    }

    pub(super) fn delta(&self, sides: Sides, context: Context) -> Delta {
        let [from, to] = sides.numbers();
        let unjudged = Delta { from, to, change: None, verdict: Verdict::Unknown, noise: None, basis: None };
        let Some((old, new)) = from.zip(to) else { return unjudged };
        let change = (old != 0.0).then(|| (new - old) / old);
        let finding = match sides.log_ratio() {
            _ if self.is_unlike => return Delta { change, ..unjudged },
            _ if self.is_exact(sides) => exact(Some(old != new)),
            Some(mean) => self.weigh(Difference { mean, rows: &[sides], context }),
            None => self.without_evidence(),
        };
        let verdict = self.verdict(finding.is_real, new > old);
        Delta {
            from,
            to,
            change,
            verdict,
            noise: finding.spread.map(|spread| spread.sigma),
            basis: Some(finding.basis),
        }
    }

    /// `context` names the benchmarks of `values`.
    pub(super) fn geomean(&self, values: &[Sides], rows: &[BenchmarkRow], context: Context) -> Geomean {
        let named = values.iter().zip(context.benchmarks).filter(|(sides, _)| sides.log_ratio().is_some());
        let (included, benchmarks): (Vec<Sides>, Vec<&str>) = named.map(|(&sides, &name)| (sides, name)).unzip();
        let logs = included.iter().filter_map(|sides| sides.log_ratio());
        let mean = (!included.is_empty()).then(|| logs.sum::<f64>() / included.len() as f64);
        let mut has_risen = mean > Some(0.0);
        let finding = if self.is_unlike {
            None
        } else if !values.iter().all(|&sides| self.is_exact(sides)) {
            let context = Context { benchmarks: &benchmarks, ..context };
            mean.map(|mean| self.weigh(Difference { mean, rows: &included, context }))
        } else if self.metric.is_counter() {
            // A counter that fell to zero is outside the geomean, but must not be called unchanged.
            if mean.is_none_or(|mean| mean.abs() <= ROUNDING) {
                has_risen = rows.iter().filter_map(|row| Some(row.delta.to? - row.delta.from?)).sum::<f64>() > 0.0;
            }
            let is_compared = rows.iter().any(|row| row.delta.verdict != Verdict::Unknown);
            is_compared.then(|| exact(Some(rows.iter().any(|row| row.delta.verdict.moved()))))
        } else {
            mean.map(|mean| exact(Some(mean.abs() > ROUNDING)))
        };
        let spread = finding.as_ref().and_then(|finding| finding.spread).filter(|spread| spread.sigma > 0.0);
        let margin = spread.map(|spread| spread.margin(context.shown));
        let interval = mean.zip(margin).map(|(mean, margin)| [mean - margin, mean + margin].map(f64::exp_m1));
        Geomean {
            change: mean.map(f64::exp_m1),
            verdict: self.verdict(finding.as_ref().and_then(|finding| finding.is_real), has_risen),
            excluded: values.len() - included.len(),
            interval: interval.filter(|[_, greatest]| greatest.is_finite()),
            noise: spread.map(|spread| spread.sigma),
            basis: finding.map(|finding| finding.basis),
        }
    }
}

fn exact(is_real: Option<bool>) -> Finding {
    Finding { spread: Some(Spread::new(0.0, f64::INFINITY)), basis: Basis::Exact, is_real }
}

/// A few counts often cannot prove a difference that is far beyond their own, but they do not show that there is none.
fn unless_likely(difference: Difference, finding: Finding) -> Finding {
    let is_likely = finding.spread.is_some_and(|spread| difference.mean.abs() > LIKELY_SIGMAS * spread.sigma);
    if finding.basis == Basis::Samples && finding.is_real == Some(false) && is_likely {
        return Finding { is_real: None, ..finding };
    }
    finding
}
