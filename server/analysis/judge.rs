//! The values of a row, a benchmark or a geomean on the two sides, and whether their difference is real.

use super::compare::{Aligned, Pair};
use super::noise::{GROWTH_SIGMA, LEAST_SIGMA, Spread};
use crate::model::{Aggregate, BenchmarkRow, Delta, Geomean, Kind, Metric, Verdict, View};

/// What exact changes that cancel out leave of a mean of logarithms.
pub(super) const ROUNDING: f64 = 1e-14;

/// One side of a row.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub value: f64,
    /// Of a single sample; zero when the samples agree.
    variance: f64,
    samples: usize,
    /// The least sample and the greatest; of four or more, the second greatest, since one may be disturbed.
    range: [f64; 2],
}

impl Value {
    fn of(samples: &[f64], aggregate: Aggregate) -> Option<Value> {
        let least = samples.iter().copied().reduce(f64::min)?;
        let count = samples.len();
        if samples.iter().all(|&sample| sample == least) {
            return Some(Value { value: least, variance: 0.0, samples: count, range: [least; 2] });
        }
        let mean = samples.iter().sum::<f64>() / count as f64;
        let mut sorted = samples.to_vec();
        sorted.sort_by(f64::total_cmp);
        let value = match aggregate {
            Aggregate::Min => least,
            Aggregate::Mean => mean,
            Aggregate::Median => sorted[(count - 1) / 2].midpoint(sorted[count / 2]),
        };
        let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1) as f64;
        Some(Value { value, variance, samples: count, range: [least, sorted[count - 1 - usize::from(count >= 4)]] })
    }
}

pub(super) type Sides = [Option<Value>; 2];

/// What the samples of the two sides say of the noise. It is not divided by their number: samples taken together
/// share the machine's mood, so more of them do not make two runs agree better.
fn sample_spread([from, to]: Sides) -> Option<Spread> {
    let (from, to) = (from?, to?);
    let sigma = (from.variance / from.value.powi(2) + to.variance / to.value.powi(2)).sqrt();
    let freedom = (from.samples + to.samples - 2) as f64;
    (from.samples > 1 && to.samples > 1 && sigma.is_finite()).then_some(Spread { sigma, freedom })
}

/// Whether the samples show a real difference. A few samples often cannot prove one, and then they only show that there
/// is none if those of the two sides overlap.
fn judge_samples(spread: Spread, log_ratio: f64, shown: usize, values: &[Sides]) -> Option<bool> {
    let gap = |low: usize, high: usize| -> f64 {
        values.iter().filter_map(|sides| Some((sides[high]?.range[0] / sides[low]?.range[1]).ln())).sum()
    };
    let is_real = spread.is_exceeded_by(log_ratio, shown);
    (is_real || (gap(0, 1) <= 0.0 && gap(1, 0) <= 0.0)).then_some(is_real)
}

fn log_ratio([from, to]: Sides) -> Option<f64> {
    let (from, to) = (from?.value, to?.value);
    (from > 0.0 && to > 0.0).then(|| (to / from).ln())
}

pub(super) fn verdict(metric: Metric, is_real: Option<bool>, has_risen: bool) -> Verdict {
    match (is_real, metric.lower_is_better()) {
        (None, _) => Verdict::Unknown,
        (Some(false), _) => Verdict::Unchanged,
        (Some(true), None) => Verdict::Changed,
        (Some(true), Some(lower_is_better)) if lower_is_better == has_risen => Verdict::Regressed,
        (Some(true), Some(_)) => Verdict::Improved,
    }
}

pub(super) struct Judge<'a> {
    metric: Metric,
    views: [View<'a>; 2],
    aggregate: Aggregate,
    is_unlike: bool,
    /// Stands in where there are neither history nor samples.
    assumed: Option<Spread>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(stat: &str, pair: &Pair<'a>, aggregate: Aggregate, is_unlike: bool) -> Judge<'a> {
        let (metric, assumed) = (Metric::named(stat), Spread::of_meter(stat, pair.to.setup));
        let views = [pair.from.results.view(stat), pair.to.results.view(stat)];
        Judge { metric, views, aggregate, is_unlike, assumed }
    }

    pub(super) fn value(&self, row: &Aligned, side: usize) -> Option<Value> {
        Value::of(self.views[side].samples(row.rows[side]?), self.aggregate)
    }

    fn has_failed(&self, row: &Aligned, side: usize) -> bool {
        row.rows[side].is_some_and(|index| self.views[side].has_failed(index))
    }

    pub(super) fn failures(&self, rows: &[Aligned]) -> usize {
        rows.iter().filter(|row| self.has_failed(row, 0) || self.has_failed(row, 1)).count()
    }

    fn total(&self, values: impl Iterator<Item = Value>) -> Option<Value> {
        values.reduce(|total, file| Value {
            value: self.metric.combine(total.value, file.value),
            // Files slow down together, so their deviations add up, not their variances.
            variance: self.metric.combine(total.variance.sqrt(), file.variance.sqrt()).powi(2),
            samples: total.samples.min(file.samples),
            range: [0, 1].map(|end| self.metric.combine(total.range[end], file.range[end])),
        })
    }

    /// The two values of the benchmark that `rows` belong to. Both always cover the same work.
    pub(super) fn benchmark(&self, rows: &[Aligned]) -> Sides {
        let (own, files) = rows.split_at(usize::from(rows[0].name.file.is_none()));
        let has_own =
            |side: usize| own.iter().any(|own| own.rows[side].is_some_and(|row| self.views[side].is_recorded(row)));
        let whole = |side: usize| {
            let parts = if has_own(side) { own } else { rows };
            let is_complete = !rows.iter().any(|row| self.has_failed(row, side));
            self.total(parts.iter().filter_map(|row| self.value(row, side))).filter(|_| is_complete)
        };
        // A benchmark's own result includes its failed files, so with a failure only the files can be compared.
        if files.is_empty() || ((has_own(0) || has_own(1)) && self.failures(rows) == 0) {
            return [whole(0), whole(1)];
        }
        let common: Vec<[Value; 2]> =
            files.iter().filter_map(|row| Some([self.value(row, 0)?, self.value(row, 1)?])).collect();
        if !common.is_empty() {
            return [0, 1].map(|side| self.total(common.iter().map(|values| values[side])));
        }
        match [whole(0), whole(1)] {
            [Some(_), Some(_)] => [None, None],
            one_side => one_side,
        }
    }

    pub(super) fn is_exact(&self, sides: Sides) -> bool {
        self.metric.is_exact() && sides.iter().flatten().all(|side| side.variance == 0.0)
    }

    /// Samples of time or memory that all agree show a coarse meter, not an absence of noise.
    fn credible(&self, of_samples: Option<Spread>) -> Option<Spread> {
        of_samples.filter(|spread| spread.sigma > 0.0 || !matches!(self.metric.kind, Kind::Time | Kind::Memory))
    }

    fn verdict(&self, is_real: Option<bool>, has_risen: bool) -> Verdict {
        verdict(self.metric, is_real.filter(|_| !self.is_unlike), has_risen)
    }

    /// The noise of the mean of the log-ratios of `values`, and whether that mean is beyond it.
    fn weigh(&self, mean: f64, values: &[Sides], history: Option<Spread>, shown: usize) -> Option<(Spread, bool)> {
        let of_samples = || {
            let spreads: Vec<Spread> = values.iter().map(|&sides| sample_spread(sides)).collect::<Option<_>>()?;
            let freedom = spreads.iter().map(|spread| spread.freedom).reduce(f64::min)?;
            let sigma = spreads.iter().map(|spread| spread.sigma).sum::<f64>() / values.len() as f64;
            self.credible(Some(Spread { sigma, freedom }))
        };
        let least_sigma = match self.metric.kind {
            // An exponent's grain is absolute, and so is a large share of a small one.
            Kind::Growth => values.iter().flatten().flatten().map(|side| GROWTH_SIGMA / side.value).fold(0.0, f64::max),
            _ => self.assumed.map_or(0.0, |_| LEAST_SIGMA),
        };
        if history.is_none()
            && let Some(spread) = of_samples()
        {
            let spread = spread.at_least(least_sigma.max(LEAST_SIGMA));
            return Some((spread, judge_samples(spread, mean, shown, values)?));
        }
        let spread = history.or(self.assumed)?.at_least(least_sigma);
        Some((spread, spread.is_exceeded_by(mean, shown)))
    }

    pub(super) fn delta(&self, sides: Sides, history: Option<Spread>, shown: usize) -> Delta {
        let [from, to] = sides.map(|side| side.map(|side| side.value));
        let Some((old, new)) = from.zip(to) else {
            return Delta { from, to, change: None, verdict: Verdict::Unknown, noise: None };
        };
        let (noise, is_real) = if self.is_exact(sides) {
            (Some(0.0), Some(old != new))
        } else {
            let weighed = log_ratio(sides).and_then(|log_ratio| self.weigh(log_ratio, &[sides], history, shown));
            weighed.map(|(spread, is_real)| (spread.sigma, is_real)).unzip()
        };
        let change = (old != 0.0).then(|| (new - old) / old);
        Delta { from, to, change, verdict: self.verdict(is_real, new > old), noise: noise.filter(|_| !self.is_unlike) }
    }

    pub(super) fn geomean(
        &self,
        benchmarks: &[Sides],
        rows: &[BenchmarkRow],
        history: Option<Spread>,
        shown: usize,
    ) -> Geomean {
        let (included, logs): (Vec<Sides>, Vec<f64>) =
            benchmarks.iter().filter_map(|&sides| Some((sides, log_ratio(sides)?))).unzip();
        let mean = (!logs.is_empty()).then(|| logs.iter().sum::<f64>() / logs.len() as f64);
        let (spread, is_real) = if !benchmarks.iter().all(|&sides| self.is_exact(sides)) {
            mean.and_then(|mean| self.weigh(mean, &included, history, shown)).unzip()
        } else if self.metric.is_counter() {
            // A counter that fell to zero is outside the geomean, but must not be called unchanged.
            let is_compared = rows.iter().any(|row| row.delta.verdict != Verdict::Unknown);
            (None, is_compared.then(|| rows.iter().any(|row| row.delta.verdict.moved())))
        } else {
            (None, mean.map(|mean| mean.abs() > ROUNDING))
        };
        let margin =
            spread.filter(|spread| spread.sigma > 0.0 && !self.is_unlike).and_then(|spread| spread.margin(shown));
        let interval = mean.zip(margin).map(|(mean, margin)| [mean - margin, mean + margin].map(f64::exp_m1));
        Geomean {
            change: mean.map(f64::exp_m1),
            verdict: self.verdict(is_real, mean > Some(0.0)),
            excluded: benchmarks.len() - logs.len(),
            interval: interval.filter(|[_, greatest]| greatest.is_finite()),
        }
    }
}
