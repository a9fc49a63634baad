//! Merges what the series of one metric show at one position into one change.

use std::collections::{BTreeMap, BTreeSet};

use super::drift::{self, Drift};
use super::positions::{StepPosition, positions};
use super::steps::{self, Split, WIDEST};
use super::tracks::MetricSeries;
use super::types::{DetectedChange, Observation};
use crate::analysis::judge::verdict;
use crate::analysis::programs::have_same_program;
use crate::model::{BenchmarkChange, Change, ChangeKind, CommitId, Delta, Metric, RUN, RowName, Verdict};

/// Where one series is known to have moved, another series has moved too if it differs by this many standard errors.
const MOVED_TOO: f64 = 3.5;
/// A benchmark that differs by this many standard errors has a part in a move of the geomean.
const TAKES_PART: f64 = 1.0;
/// If the instructions differ by less than `SAME_WORK`, a difference in time is blamed on the machine, unless both
/// levels hold for `OUTLASTS_THE_MACHINE` runs.
const SAME_WORK: f64 = 0.001;
const OUTLASTS_THE_MACHINE: usize = 32;
/// The duration that marks a step which two runs prove by themselves.
const CERTAIN: usize = usize::MAX;
const INSTRUCTIONS: [&str; 2] = ["instructions:u", "instructions"];

/// A change with its positions in the history.
pub(super) struct LocatedChange {
    /// The positions of the runs at which the change starts and ends.
    pub start: usize,
    pub run: usize,
    pub found: DetectedChange,
    /// How far each of the change's benchmarks has moved, in standard errors. The score of an exact benchmark is 0.
    pub scores: Vec<f64>,
}

/// What one series did at the position of a change.
struct SeriesShift<'a> {
    benchmark: Option<&'a str>,
    runs: [usize; 2],
    values: [f64; 2],
    /// The size of the move, in standard errors.
    score: f64,
    /// Whether the series shows the change by itself.
    shows_change: bool,
    /// For how many runs the shorter of the two levels holds.
    lasts: usize,
}

/// A drift that one series shows.
struct SeriesDrift {
    score: f64,
    /// The index of the series.
    series: usize,
    /// The positions in the history at which the drift starts and ends.
    runs: [usize; 2],
}

/// Whether a series has a step where another series has one, and is not just drifting past.
fn steps_too(split: Split) -> bool {
    split.rough_score().abs() > MOVED_TOO && split.score().abs() > MOVED_TOO && split.lead_over_slope() >= 0.0
}

pub(super) struct ChangeMerger<'a> {
    pub metric_name: &'a str,
    pub metric: Metric,
    pub history: &'a [Observation<'a>],
    pub series: &'a [MetricSeries<'a>],
}

impl<'a> ChangeMerger<'a> {
    /// Finds all the changes of the metric, in the order of their ends.
    pub(super) fn all(&self) -> Vec<LocatedChange> {
        let steps_of = |series: &MetricSeries| match &series.signal {
            Some(signal) => steps::find(signal),
            None => (1..series.values.len()).filter(|&at| series.values[at - 1] != series.values[at]).collect(),
        };
        let mut steps: Vec<Vec<usize>> = self.series.iter().map(steps_of).collect();
        let positions = positions(self.series, &mut steps);
        let mut changes: Vec<LocatedChange> = positions.iter().flat_map(|position| self.at(position, &steps)).collect();
        changes.extend(self.drifts(&self.with_shared(steps, &positions)));
        changes.sort_by_key(|located| located.run);
        // If some runs lack some benchmarks, two positions may have the same two commits.
        let mut seen = BTreeSet::new();
        changes.retain(|located| seen.insert((located.found.from, located.found.to)));
        changes
    }

    /// The changes at one position. There is only one, unless the series have different runs on the two sides of the
    /// position.
    fn at(&self, position: &StepPosition, steps: &[Vec<usize>]) -> Vec<LocatedChange> {
        let mut by_commits: BTreeMap<[CommitId; 2], Vec<SeriesShift>> = BTreeMap::new();
        for (series, steps) in self.series.iter().zip(steps) {
            let Some(at) = series.index_at(position.run) else { continue };
            let runs = [series.runs[at - 1], series.runs[at]];
            let values = [series.values[at - 1], series.values[at]];
            let shows_change = steps.binary_search(&at).is_ok();
            let mut shift =
                SeriesShift { benchmark: series.benchmark, runs, values, score: 0.0, shows_change, lasts: 0 };
            if (shows_change || !position.is_certain)
                && let Some(signal) = &series.signal
            {
                let widest = Split::new(signal, steps, at, WIDEST);
                let split = if shows_change { Split::clearest(signal, steps, at) } else { widest };
                shift.score = split.score();
                shift.lasts = widest.shorter_side();
                if !shows_change && shift.score.abs() > MOVED_TOO && !steps_too(widest) {
                    shift.score = MOVED_TOO.copysign(shift.score);
                }
                if signal.certain.binary_search(&at).is_ok() {
                    shift.lasts = CERTAIN;
                } else {
                    shift.values = split.levels().map(|level| signal.value_of(level));
                }
            }
            by_commits.entry(runs.map(|run| self.history[run].commit)).or_default().push(shift);
        }
        let changes = by_commits.into_values().filter_map(|shifts| self.merge(ChangeKind::Step, &shifts));
        let mut changes: Vec<LocatedChange> = changes.collect();
        for located in &mut changes {
            located.found.change.uncertainty = position.uncertainty;
        }
        changes
    }

    /// Adds to each benchmark's steps the steps of other benchmarks and of the geomean in which it has a part. Adds the
    /// benchmarks' steps to the geomean's. Steps that are too small to see in one series would otherwise pass for
    /// drift.
    fn with_shared(&self, mut steps: Vec<Vec<usize>>, positions: &[StepPosition]) -> Vec<Vec<usize>> {
        for (series, steps) in self.series.iter().zip(&mut steps) {
            let Some(signal) = &series.signal else { continue };
            for position in positions.iter().filter(|position| !position.is_certain) {
                let Some(at) = series.index_at(position.run) else { continue };
                if let Err(order) = steps.binary_search(&at)
                    && steps_too(Split::new(signal, steps, at, WIDEST))
                {
                    steps.insert(order, at);
                }
            }
        }
        for (pooled, geomean) in self.series.iter().enumerate().filter(|(_, series)| series.benchmark.is_none()) {
            let shared = steps[pooled].clone();
            let mut all = BTreeSet::new();
            for (series, steps) in self.series.iter().zip(&mut steps).filter(|(series, _)| series.runs == geomean.runs)
            {
                let Some(signal) = &series.signal else { continue };
                let takes_part = |&at: &usize| Split::new(signal, &shared, at, WIDEST).rough_score().abs() > TAKES_PART;
                steps.extend(shared.iter().copied().filter(takes_part));
                steps.sort_unstable();
                steps.dedup();
                all.extend(steps.iter().copied());
            }
            steps[pooled] = Vec::from_iter(all);
        }
        steps
    }

    /// Finds the drifts. Overlapping drifts become one change, which has the ends of the clearest drift.
    fn drifts(&self, steps: &[Vec<usize>]) -> Vec<LocatedChange> {
        let mut found: Vec<SeriesDrift> = Vec::new();
        for (number, series) in self.series.iter().enumerate() {
            let drifts = series.signal.iter().flat_map(|signal| drift::find(signal, &steps[number]));
            found.extend(drifts.map(|Drift { ends, score }| SeriesDrift {
                score,
                series: number,
                runs: ends.map(|end| series.runs[end]),
            }));
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut changes = Vec::new();
        while let Some(clearest) = found.first() {
            let runs @ [first, last] = clearest.runs;
            let overlapping = found.extract_if(.., |other| other.runs[0] < last && first < other.runs[1]);
            let showing_series: BTreeSet<usize> = overlapping.map(|drift| drift.series).collect();
            let shift = |(number, series): (usize, &'a MetricSeries)| {
                let signal = series.signal.as_ref()?;
                let ends = runs.map(|end| series.runs.partition_point(|&run| run < end));
                let trend = drift::trend(signal, &steps[number], ends).filter(|trend| signal.resolves(trend.levels))?;
                let values = trend.levels.map(|level| signal.value_of(level));
                let shows_change = showing_series.contains(&number);
                Some(SeriesShift {
                    benchmark: series.benchmark,
                    runs,
                    values,
                    score: trend.score,
                    shows_change,
                    lasts: 0,
                })
            };
            let shifts: Vec<SeriesShift> = self.series.iter().enumerate().filter_map(shift).collect();
            changes.extend(self.merge(ChangeKind::Drift, &shifts));
        }
        changes
    }

    /// The benchmarks that have a part in the change which `showing` shows, each once.
    fn moved_benchmarks<'s>(
        &self,
        shifts: &'s [SeriesShift<'s>],
        showing: &SeriesShift,
    ) -> Vec<(&'s str, &'s SeriesShift<'s>)> {
        let benchmarks = || shifts.iter().filter_map(|shift| Some((shift.benchmark?, shift)));
        let mut moved: Vec<_> =
            benchmarks().filter(|(_, shift)| shift.shows_change || shift.score.abs() > MOVED_TOO).collect();
        if moved.is_empty() {
            // Only the geomean shows the change, so every benchmark that moved in the same direction has a part in it.
            let rise = |shift: &SeriesShift| shift.values[1] - shift.values[0];
            let takes_part = |shift: &SeriesShift| match showing.lasts {
                CERTAIN => rise(shift) * rise(showing) > 0.0,
                _ => shift.score * showing.score.signum() > TAKES_PART,
            };
            moved.extend(benchmarks().filter(|(_, shift)| takes_part(shift)));
        }
        moved.retain(|(benchmark, shift)| !self.is_machine_noise(benchmark, shift));
        let mut seen = BTreeSet::new();
        moved.retain(|(benchmark, _)| seen.insert(*benchmark));
        moved
    }

    /// Merges what the series did between two commits into one change. Returns `None` if no benchmark moved.
    fn merge(&self, kind: ChangeKind, shifts: &[SeriesShift]) -> Option<LocatedChange> {
        let showing = shifts.iter().find(|shift| shift.shows_change)?;
        let moved = self.moved_benchmarks(shifts, showing);
        let mut moved =
            Vec::from_iter(moved.iter().map(|(benchmark, shift)| (self.moved(benchmark, shift), shift.score)));
        moved.sort_by(|a, b| b.0.size().total_cmp(&a.0.size()));
        let (moved, scores): (Vec<BenchmarkChange>, _) = moved.into_iter().unzip();
        if moved.is_empty() {
            return None;
        }

        let of_benchmarks = shifts.iter().filter(|shift| shift.benchmark.is_some());
        let logs = of_benchmarks.map(|shift| (shift.values[1] / shift.values[0]).ln());
        let logs: Vec<f64> = logs.filter(|log| log.is_finite()).collect();
        // The verdict goes by the benchmarks that moved, since the noise of the others could flip the geomean's sign.
        let weight = |BenchmarkChange { delta, .. }: &BenchmarkChange| {
            let size = delta.change.map_or(1.0, |change| change.ln_1p().max(-1.0).abs());
            if delta.to > delta.from { size } else { -size }
        };
        let [from, to] = showing.runs.map(|run| &self.history[run]);
        let change = Change {
            metric_name: self.metric_name.into(),
            kind,
            change: (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp_m1()),
            verdict: self.verdict(moved.iter().map(weight).sum::<f64>() >= 0.0),
            benchmarks: moved,
            ..Change::of_setup(to.setup, Vec::new())
        };
        Some(LocatedChange {
            scores,
            start: showing.runs[0],
            run: showing.runs[1],
            found: DetectedChange { from: from.commit, to: to.commit, change },
        })
    }

    fn moved(&self, benchmark: &str, shift: &SeriesShift) -> BenchmarkChange {
        let [old, new] = shift.values;
        let change = if old != 0.0 { Some((new - old) / old) } else { None };
        let verdict = self.verdict(new > old);
        BenchmarkChange {
            benchmark: benchmark.into(),
            delta: Delta { from: Some(old), to: Some(new), change, verdict, noise: None, basis: None },
        }
    }

    fn verdict(&self, has_risen: bool) -> Verdict {
        verdict(self.metric, Some(true), has_risen)
    }

    /// Whether a time moved although the work did not.
    fn is_machine_noise(&self, benchmark: &str, shift: &SeriesShift) -> bool {
        let (prefix, metric_name) = Metric::split_prefix(self.metric_name);
        if !self.history[0].totals.metric(metric_name).is_a_time(metric_name) {
            return false;
        }
        let [old_run, new_run] = shift.runs.map(|run| self.history[run].totals);
        if prefix == RUN && have_same_program(old_run, new_run, benchmark) {
            return true;
        }
        if shift.lasts >= OUTLASTS_THE_MACHINE {
            return false;
        }
        let name = RowName::of_benchmark(benchmark);
        let did_the_same_work = |count: &&str| {
            let [old, new] = shift.runs.map(|run| {
                let totals = self.history[run].totals;
                totals.view(&format!("{prefix}{count}")).best(totals.row(&name)?)
            });
            old.zip(new).is_some_and(|(old, new)| (new - old).abs() < SAME_WORK * old)
        };
        INSTRUCTIONS.iter().any(did_the_same_work)
    }
}
