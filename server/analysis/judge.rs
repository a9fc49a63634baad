//! Decides whether the difference in a file, a benchmark or a geomean is real, using the best evidence of its noise.

use std::sync::Arc;

use super::history::{self, EarlierRun};
use super::noise::{GROWTH_SIGMA, LIKELY_SIGMAS, MIN_SIGMA, Spread, is_our_memory, memory_resolution};
use super::pair::Pair;
use super::samples::{self, RowValues};
use super::{counts, paired};
use crate::model::{
    Aggregate, Basis, BenchmarkRow, COUNTS, Delta, Geomean, INSTRUCTIONS, Meter, Metric, MetricKind, RUN_INSTRUCTIONS,
    Repeatability, Results, RowName, Setup, Variance, Verdict,
};

/// Exact changes that cancel out may leave this much of a mean of logarithms, through rounding.
const ROUNDING: f64 = 1e-14;
/// Peak memory that was read only once on each side has really moved if it differs by this many times the meter's
/// resolution.
const PLAIN_MEMORY: f64 = 5.0;

/// `is_real` is `None` if the evidence cannot tell.
pub(super) fn verdict(metric: Metric, is_real: Option<bool>, has_risen: bool) -> Verdict {
    match (is_real, metric.lower_is_better()) {
        (None, _) => Verdict::Unknown,
        (Some(false), _) => Verdict::Unchanged,
        (Some(true), None) => Verdict::Changed,
        (Some(true), Some(lower_is_better)) if lower_is_better == has_risen => Verdict::Regressed,
        (Some(true), Some(_)) => Verdict::Improved,
    }
}

/// What a judge needs to know about a difference, apart from its values.
#[derive(Clone, Copy)]
pub(super) struct RowContext<'a> {
    /// The benchmark of a row, or the benchmarks of a geomean.
    pub benchmarks: &'a [&'a str],
    /// For a file, its share of its benchmark's value. For a benchmark or a geomean, 1.
    pub share: f64,
    /// The steps of the same row or geomean between earlier runs.
    pub steps: &'a [f64],
    /// How many values of the same sort the comparison shows.
    pub shown: usize,
}

/// The mean of the log-ratios of some rows.
#[derive(Clone, Copy)]
struct Difference<'a> {
    mean: f64,
    /// The rows behind the mean. The slice is empty if the caller knows only totals, which have no samples or rounds.
    rows: &'a [RowValues],
    context: RowContext<'a>,
}

struct Judgement {
    spread: Option<Spread>,
    basis: Basis,
    /// `None` if the evidence cannot tell.
    is_real: Option<bool>,
}

impl Difference<'_> {
    fn against(self, spread: Spread, basis: Basis) -> Judgement {
        Judgement { spread: Some(spread), basis, is_real: Some(spread.is_exceeded_by(self.mean, self.context.shown)) }
    }

    fn old_values(self) -> impl Iterator<Item = f64> {
        self.rows.iter().filter_map(|row| row.numbers()[0])
    }
}

/// What the rule for a geomean's verdict reads.
struct GeomeanInput<'a> {
    /// The mean of the log-ratios, or `None` if no benchmark is positive on both sides.
    mean: Option<f64>,
    /// Whether all the values are free of noise.
    is_exact: bool,
    /// The rows behind the mean, as in [`Difference`].
    rows: &'a [RowValues],
    context: RowContext<'a>,
}

/// Judges the differences in one metric.
pub(super) struct Judge<'a> {
    metric: Metric,
    aggregate: Aggregate,
    /// Whether the two setups differ in something that affects the metric. No difference then gets a verdict.
    is_mismatched: bool,
    is_our_run: bool,
    is_our_memory: bool,
    /// The deviation to assume, if one of our own meters counted the metric.
    assumed_sigma: Option<f64>,
    /// The evidence from repeated counts, if the metric is a count of instructions.
    recounts: Option<Recounts<'a>>,
}

/// What the files that were counted twice have shown.
struct Recounts<'a> {
    metric_name: &'static str,
    /// Whether the caller already knows that the counts of both sides repeat exactly.
    are_repeating: bool,
    /// Each side's benchmarks, and how well they repeat.
    sides: [Option<(Arc<[RowName]>, Repeatability)>; 2],
    earlier: &'a [&'a dyn EarlierRun],
}

impl Recounts<'_> {
    fn spread(&self, difference: Difference) -> Option<(Spread, Basis)> {
        if self.are_repeating {
            return Some(counts::repeating());
        }
        let Difference { rows, context, .. } = difference;
        let variance = |names: &[RowName], repeatability: &Repeatability| {
            let mut variance = repeatability.of_geomean(names, context.benchmarks);
            // A file's count varies more than the sum of several does.
            variance.value /= context.share;
            variance
        };
        let own = [0, 1].map(|side| {
            let (names, repeatability) = self.sides[side].as_ref()?;
            let of_benchmark = variance(names, repeatability);
            let of_file = match rows[0].values[side] {
                Some(file) if context.share < 1.0 => file.variance / file.value.powi(2),
                _ => 0.0,
            };
            Some(Variance { value: of_benchmark.value.max(of_file), ..of_benchmark })
        });
        let earlier =
            self.earlier.iter().filter_map(|run| Some(variance(run.names(), run.repeatability(self.metric_name)?)));
        counts::measured(own, || earlier.collect())
    }
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        metric_name: &str,
        metric: Metric,
        pair: &'a Pair,
        aggregate: Aggregate,
        is_mismatched: bool,
    ) -> Judge<'a> {
        let of_side =
            |results: &Results| Some((Results::benchmarks(&results.names), results.repeatability(metric_name)?));
        let recounts = COUNTS.into_iter().find(|count| *count == metric_name).map(|metric_name| Recounts {
            metric_name,
            are_repeating: false,
            sides: [pair.from.results, pair.to.results].map(of_side),
            earlier: &pair.history.totals,
        });
        Judge {
            metric,
            aggregate,
            is_mismatched,
            is_our_run: Meter::of_setup(pair.to.setup).is_some(),
            is_our_memory: is_our_memory(metric, pair.to.setup),
            assumed_sigma: counts::assumed_sigma(metric_name, pair.to.setup),
            recounts,
        }
    }

    /// A judge for runs of one `setup` of which only the totals are known.
    pub(super) fn for_totals(metric_name: &str, metric: Metric, setup: &Setup, has_steady_counts: bool) -> Judge<'a> {
        let assumed_sigma = counts::assumed_sigma(metric_name, setup);
        let recounts = Recounts {
            metric_name: INSTRUCTIONS,
            are_repeating: has_steady_counts && metric_name != RUN_INSTRUCTIONS,
            sides: [None, None],
            earlier: &[],
        };
        Judge {
            metric,
            aggregate: Aggregate::Best,
            is_mismatched: false,
            is_our_run: Meter::of_setup(setup).is_some(),
            is_our_memory: is_our_memory(metric, setup),
            assumed_sigma,
            recounts: if assumed_sigma.is_some() { Some(recounts) } else { None },
        }
    }

    pub(super) fn is_exact(&self, sides: RowValues) -> bool {
        self.metric.is_exact() && sides.values.iter().flatten().all(|side| side.variance == 0.0)
    }

    fn verdict(&self, is_real: Option<bool>, has_risen: bool) -> Verdict {
        if self.is_mismatched { Verdict::Unknown } else { verdict(self.metric, is_real, has_risen) }
    }

    fn judge(&self, difference: Difference) -> Judgement {
        if let Some(meter_sigma) = self.assumed_sigma {
            return self.judge_our_count(difference, meter_sigma);
        }
        if self.is_our_memory {
            return self.judge_our_memory(difference);
        }
        self.judge_by_evidence(difference, 0.0).unwrap_or_else(|| self.without_evidence())
    }

    fn without_evidence(&self) -> Judgement {
        let basis = if self.is_our_run { Basis::OneExecution } else { Basis::OneValue };
        Judgement { spread: None, basis, is_real: None }
    }

    fn judge_our_count(&self, difference: Difference, meter_sigma: f64) -> Judgement {
        let Some(recounts) = &self.recounts else {
            return difference.against(counts::of_sigma(self.min_sigma(difference)), Basis::Meter);
        };
        let RowContext { steps, shown, .. } = difference.context;
        let (spread, basis) = recounts.spread(difference).unwrap_or_else(|| counts::assumed(meter_sigma, steps));
        match self.of_rounds(difference).map(|rounds| rounds.with_min_margin(counts::RESOLUTION)) {
            Some(rounds) if rounds.margin(shown) < spread.margin(shown) => {
                let is_at_resolution = rounds.margin(shown) <= counts::RESOLUTION;
                difference.against(rounds, if is_at_resolution { Basis::Meter } else { Basis::Rounds })
            }
            _ => unless_likely(difference, difference.against(spread, basis)),
        }
    }

    fn judge_our_memory(&self, difference: Difference) -> Judgement {
        let resolutions = difference.old_values().map(|value| memory_resolution(self.metric, value));
        let resolution = resolutions.sum::<f64>() / difference.rows.len() as f64;
        let of_meter = Spread::with_margin(resolution / counts::SIGMAS, resolution);
        if difference.mean.abs() <= resolution {
            return difference.against(of_meter, Basis::Meter);
        }
        match self.judge_by_evidence(difference, resolution) {
            Some(Judgement { spread: Some(spread), .. }) if spread.margin(difference.context.shown) <= resolution => {
                difference.against(of_meter, Basis::Meter)
            }
            Some(judgement) => judgement,
            // If all samples agree, only the meter's resolution remains as noise.
            None if difference.rows.iter().flat_map(|row| row.values).flatten().all(|side| side.count() > 1) => {
                difference.against(of_meter, Basis::Meter)
            }
            None if difference.mean.abs() > PLAIN_MEMORY * resolution => {
                difference.against(of_meter.with_min_margin(PLAIN_MEMORY * resolution), Basis::OneExecution)
            }
            None => self.without_evidence(),
        }
    }

    /// Takes the noise from the first source that has any evidence: interleaved rounds, history, repeated counts, and
    /// the samples.
    fn judge_by_evidence(&self, difference: Difference, min_margin: f64) -> Option<Judgement> {
        let Difference { mean, rows, context } = difference;
        let bounded = |spread: Spread| spread.at_least(self.min_sigma(difference)).with_min_margin(min_margin);
        if let Some(spread) = self.of_rounds(difference) {
            return Some(difference.against(bounded(spread).at_least(MIN_SIGMA), Basis::Rounds));
        }
        if let Some(spread) = history::spread(context.steps, self.metric, mean) {
            return Some(difference.against(bounded(spread), Basis::History));
        }
        if let Some((spread, basis)) = self.recounts.as_ref().and_then(|recounts| recounts.spread(difference)) {
            return Some(unless_likely(difference, difference.against(spread, basis)));
        }
        let spread = self.credible(samples::spread(rows, self.metric, self.aggregate, context.shown)?)?;
        let mut judgement = difference.against(bounded(spread).at_least(MIN_SIGMA), Basis::Samples);
        if judgement.is_real == Some(false) && !samples::overlap(rows) {
            judgement.is_real = None;
        }
        Some(judgement)
    }

    fn of_rounds(&self, difference: Difference) -> Option<Spread> {
        if difference.rows.is_empty() {
            return None;
        }
        let Variance { value, freedom } = paired::variance_of_geomean(difference.rows)?;
        self.credible(Spread::new(value.sqrt(), freedom))
    }

    /// Samples of time or memory that all agree show a coarse meter, not an absence of noise.
    fn credible(&self, spread: Spread) -> Option<Spread> {
        let is_coarse = matches!(self.metric.kind, MetricKind::Time | MetricKind::Memory);
        if spread.sigma > 0.0 || !is_coarse { Some(spread) } else { None }
    }

    /// The least noise of an exponent is an absolute amount, so it is a large share of a small exponent.
    fn min_sigma(&self, difference: Difference) -> f64 {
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

    pub(super) fn delta(&self, sides: RowValues, context: RowContext) -> Delta {
        let [from, to] = sides.numbers();
        let unjudged = Delta { from, to, change: None, verdict: Verdict::Unknown, noise: None, basis: None };
        let Some((old, new)) = from.zip(to) else { return unjudged };
        let change = (old != 0.0).then(|| (new - old) / old);
        let judgement = match sides.log_ratio() {
            _ if self.is_mismatched => return Delta { change, ..unjudged },
            _ if self.is_exact(sides) => exact(old != new),
            Some(mean) => self.judge(Difference { mean, rows: &[sides], context }),
            None => self.without_evidence(),
        };
        let verdict = self.verdict(judgement.is_real, new > old);
        Delta {
            from,
            to,
            change,
            verdict,
            noise: judgement.spread.map(|spread| spread.sigma),
            basis: Some(judgement.basis),
        }
    }

    /// The rule for a geomean's verdict, which both whole comparisons and the history table use. Returns `None` if
    /// there is nothing to judge. `has_counter_moved` says whether a counter differs in any benchmark, or gives `None`
    /// if no benchmark could be compared.
    fn judge_geomean(
        &self,
        input: GeomeanInput,
        has_counter_moved: impl FnOnce() -> Option<bool>,
    ) -> Option<Judgement> {
        let GeomeanInput { mean, is_exact, rows, context } = input;
        if self.is_mismatched {
            None
        } else if !is_exact {
            Some(self.judge(Difference { mean: mean?, rows, context }))
        } else if self.metric.is_counter() {
            // A counter that fell to zero is outside the geomean, but must not be called unchanged.
            Some(exact(has_counter_moved()?))
        } else {
            Some(exact(mean?.abs() > ROUNDING))
        }
    }

    /// The verdict on a geomean of totals, whose earlier steps are `steps`. Returns `None` if totals are too little
    /// evidence.
    pub(super) fn geomean_verdict_of_totals(
        &self,
        mean: Option<f64>,
        steps: &[f64],
        has_counter_moved: impl FnOnce() -> bool,
    ) -> Option<Verdict> {
        let context = RowContext { benchmarks: &[], share: 1.0, steps, shown: 1 };
        let input = GeomeanInput { mean, is_exact: self.metric.is_exact(), rows: &[], context };
        let is_real = self.judge_geomean(input, || Some(has_counter_moved()))?.is_real?;
        Some(self.verdict(Some(is_real), mean > Some(0.0)))
    }

    /// The verdict on one benchmark's totals, whose earlier steps are `steps`. It is one of `shown` benchmarks.
    pub(super) fn verdict_of_totals(&self, [old, new]: [f64; 2], step: f64, steps: &[f64], shown: usize) -> Verdict {
        // History never flags a step below this many times the median step. Checking that first spares most rows a sort.
        const LEAST_MEDIANS: f64 = 2.0;
        let is_usual =
            || steps.iter().filter(|other| LEAST_MEDIANS * other.abs() >= step.abs()).count() > steps.len() / 2;
        let is_real = if self.metric.is_exact() {
            Some(old != new)
        } else if step.is_nan() || (self.assumed_sigma.is_none() && is_usual()) {
            None
        } else {
            let context = RowContext { benchmarks: &[], share: 1.0, steps, shown };
            self.judge(Difference { mean: step, rows: &[], context }).is_real
        };
        self.verdict(is_real, new > old)
    }

    /// The geomean of `values`, whose benchmarks `context` names. `rows` are the same benchmarks, already judged.
    pub(super) fn geomean(&self, values: &[RowValues], rows: &[BenchmarkRow], context: RowContext) -> Geomean {
        let named = values.iter().zip(context.benchmarks).filter(|(sides, _)| sides.log_ratio().is_some());
        let (included, benchmarks): (Vec<RowValues>, Vec<&str>) = named.map(|(&sides, &name)| (sides, name)).unzip();
        let logs = included.iter().filter_map(|sides| sides.log_ratio());
        let mean = (!included.is_empty()).then(|| logs.sum::<f64>() / included.len() as f64);
        let is_exact = values.iter().all(|&sides| self.is_exact(sides));
        let has_counter_moved = || {
            let is_compared = rows.iter().any(|row| row.delta.verdict != Verdict::Unknown);
            if is_compared { Some(rows.iter().any(|row| row.delta.verdict.moved())) } else { None }
        };
        let input = GeomeanInput {
            mean,
            is_exact,
            rows: &included,
            context: RowContext { benchmarks: &benchmarks, ..context },
        };
        let judgement = self.judge_geomean(input, has_counter_moved);
        let has_risen = if is_exact && self.metric.is_counter() && mean.is_none_or(|mean| mean.abs() <= ROUNDING) {
            // The geomean does not show which way the counter went, so its total decides.
            rows.iter().filter_map(|row| Some(row.delta.to? - row.delta.from?)).sum::<f64>() > 0.0
        } else {
            mean > Some(0.0)
        };
        let spread = judgement.as_ref().and_then(|judgement| judgement.spread).filter(|spread| spread.sigma > 0.0);
        let margin = spread.map(|spread| spread.margin(context.shown));
        let interval = mean.zip(margin).map(|(mean, margin)| [mean - margin, mean + margin].map(f64::exp_m1));
        Geomean {
            change: mean.map(f64::exp_m1),
            verdict: self.verdict(judgement.as_ref().and_then(|judgement| judgement.is_real), has_risen),
            excluded: values.len() - included.len(),
            interval: interval.filter(|[_, greatest]| greatest.is_finite()),
            noise: spread.map(|spread| spread.sigma),
            basis: judgement.map(|judgement| judgement.basis),
        }
    }
}

fn exact(is_real: bool) -> Judgement {
    Judgement { spread: Some(Spread::new(0.0, f64::INFINITY)), basis: Basis::Exact, is_real: Some(is_real) }
}

/// Turns "unchanged" into "unknown" for a difference that is likely real. A few counts often cannot prove a difference
/// that is far beyond their own spread, but they do not show that there is none.
fn unless_likely(difference: Difference, judgement: Judgement) -> Judgement {
    let is_likely = judgement.spread.is_some_and(|spread| difference.mean.abs() > LIKELY_SIGMAS * spread.sigma);
    if judgement.basis == Basis::Samples && judgement.is_real == Some(false) && is_likely {
        return Judgement { is_real: None, ..judgement };
    }
    judgement
}
