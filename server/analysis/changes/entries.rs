//! Joining what the series of one metric show at one place into one entry.

use std::collections::{BTreeMap, BTreeSet};

use super::drift::{self, Drift};
use super::places::{Place, places};
use super::steps::{self, Split, WIDEST};
use super::tracks::Series;
use super::{Found, Observation};
use crate::model::{BenchmarkChange, Change, ChangeKind, Delta, Metric, MetricKind, RowName, Verdict};

/// Where one series is known to have moved, another has moved too if it differs by this many standard errors.
const MOVED_TOO: f64 = 3.5;
/// With this many, it has a part in a move of the geomean.
const TAKES_PART: f64 = 1.0;
/// With less of a difference in instructions, a difference in time is put down to the machine, unless both levels hold
/// for the given number of runs.
const SAME_WORK: f64 = 0.001;
const OUTLASTS_THE_MACHINE: usize = 32;
/// How long a step is taken to last that two runs prove by themselves.
const CERTAIN: usize = usize::MAX;
const INSTRUCTIONS: [&str; 2] = ["instructions:u", "instructions"];

pub(super) struct Entry {
    /// Where in the history it starts, and where it ends.
    pub start: usize,
    pub run: usize,
    pub found: Found,
    /// Each of its benchmarks' moves in standard errors; 0 for an exact one.
    pub scores: Vec<f64>,
}

/// What one series did at a place.
struct Shift<'a> {
    benchmark: Option<&'a str>,
    runs: [usize; 2],
    values: [f64; 2],
    /// In standard errors.
    score: f64,
    /// Whether the series shows the change by itself.
    is_witness: bool,
    /// For how many runs the shorter of the two levels holds.
    lasts: usize,
}

/// Whether a series has a step where another one has, and is not just drifting past.
fn steps_too(split: Split) -> bool {
    split.rough_score().abs() > MOVED_TOO && split.score().abs() > MOVED_TOO && split.lead_over_slope() >= 0.0
}

pub(super) struct Entries<'a> {
    pub metric_name: &'a str,
    pub metric: Metric,
    pub history: &'a [Observation<'a>],
    pub series: &'a [Series<'a>],
}

impl<'a> Entries<'a> {
    /// In the order of their ends.
    pub(super) fn all(&self) -> Vec<Entry> {
        let steps_of = |series: &Series| match &series.signal {
            Some(signal) => steps::find(signal),
            None => (1..series.values.len()).filter(|&at| series.values[at - 1] != series.values[at]).collect(),
        };
        let mut steps: Vec<Vec<usize>> = self.series.iter().map(steps_of).collect();
        let places = places(self.series, &mut steps);
        let mut entries: Vec<Entry> = places.iter().flat_map(|place| self.at(place, &steps)).collect();
        entries.extend(self.drifts(&self.with_shared(steps, &places)));
        entries.sort_by_key(|entry| entry.run);
        // Benchmarks that were left out of some runs may give two places the same two commits.
        let mut seen = BTreeSet::new();
        entries.retain(|entry| seen.insert((entry.found.from, entry.found.to)));
        entries
    }

    /// One entry, unless the series have different runs beside the place.
    fn at(&self, place: &Place, steps: &[Vec<usize>]) -> Vec<Entry> {
        let mut by_commits: BTreeMap<[i64; 2], Vec<Shift>> = BTreeMap::new();
        for (series, steps) in self.series.iter().zip(steps) {
            let Some(at) = series.index_at(place.run) else { continue };
            let runs = [series.runs[at - 1], series.runs[at]];
            let (values, is_witness) = ([series.values[at - 1], series.values[at]], steps.binary_search(&at).is_ok());
            let mut shift = Shift { benchmark: series.benchmark, runs, values, score: 0.0, is_witness, lasts: 0 };
            if let Some(signal) = series.signal.as_ref().filter(|_| is_witness || !place.is_certain) {
                let widest = Split::new(signal, steps, at, WIDEST);
                let split = if is_witness { Split::clearest(signal, steps, at) } else { widest };
                (shift.score, shift.lasts) = (split.score(), widest.shorter_side());
                if !is_witness && shift.score.abs() > MOVED_TOO && !steps_too(widest) {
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
        let entries = by_commits.into_values().filter_map(|shifts| self.entry(ChangeKind::Step, &shifts));
        let mut entries: Vec<Entry> = entries.collect();
        entries.iter_mut().for_each(|entry| entry.found.change.uncertainty = place.uncertainty);
        entries
    }

    /// Gives each benchmark the steps of the others and of its geomean in which it has a part, and the geomean those of
    /// its benchmarks. Steps that are too small to see alone would otherwise pass for drift.
    fn with_shared(&self, mut steps: Vec<Vec<usize>>, places: &[Place]) -> Vec<Vec<usize>> {
        for (series, steps) in self.series.iter().zip(&mut steps) {
            let Some(signal) = &series.signal else { continue };
            for at in places.iter().filter(|place| !place.is_certain).filter_map(|place| series.index_at(place.run)) {
                if let Err(order) = steps.binary_search(&at)
                    && steps_too(Split::new(signal, steps, at, WIDEST))
                {
                    steps.insert(order, at);
                }
            }
        }
        for (pooled, geomean) in self.series.iter().enumerate().filter(|(_, series)| series.benchmark.is_none()) {
            let (shared, mut all) = (steps[pooled].clone(), BTreeSet::new());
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

    /// Drifts that overlap are one entry, with the ends of the clearest.
    fn drifts(&self, steps: &[Vec<usize>]) -> Vec<Entry> {
        let mut found: Vec<(f64, usize, [usize; 2])> = Vec::new();
        for (number, series) in self.series.iter().enumerate() {
            let drifts = series.signal.iter().flat_map(|signal| drift::find(signal, &steps[number]));
            found.extend(drifts.map(|Drift { ends, score }| (score, number, ends.map(|end| series.runs[end]))));
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut entries = Vec::new();
        while let Some(&(_, _, runs @ [first, last])) = found.first() {
            let overlapping = found.extract_if(.., |(_, _, other)| other[0] < last && first < other[1]);
            let witnesses: BTreeSet<usize> = overlapping.map(|(_, number, _)| number).collect();
            let shift = |(number, series): (usize, &'a Series)| {
                let signal = series.signal.as_ref()?;
                let ends = runs.map(|end| series.runs.partition_point(|&run| run < end));
                let trend = drift::trend(signal, &steps[number], ends).filter(|trend| signal.resolves(trend.levels))?;
                let (values, is_witness) =
                    (trend.levels.map(|level| signal.value_of(level)), witnesses.contains(&number));
                Some(Shift { benchmark: series.benchmark, runs, values, score: trend.score, is_witness, lasts: 0 })
            };
            let shifts: Vec<Shift> = self.series.iter().enumerate().filter_map(shift).collect();
            entries.extend(self.entry(ChangeKind::Drift, &shifts));
        }
        entries
    }

    fn entry(&self, kind: ChangeKind, shifts: &[Shift]) -> Option<Entry> {
        let witness = shifts.iter().find(|shift| shift.is_witness)?;
        let benchmarks = || shifts.iter().filter_map(|shift| Some((shift.benchmark?, shift)));
        let mut moved: Vec<_> =
            benchmarks().filter(|(_, shift)| shift.is_witness || shift.score.abs() > MOVED_TOO).collect();
        if moved.is_empty() {
            // Only the geomean shows it, so all that went its way have their part in it.
            let rise = |shift: &Shift| shift.values[1] - shift.values[0];
            let takes_part = |shift: &Shift| match witness.lasts {
                CERTAIN => rise(shift) * rise(witness) > 0.0,
                _ => shift.score * witness.score.signum() > TAKES_PART,
            };
            moved.extend(benchmarks().filter(|(_, shift)| takes_part(shift)));
        }
        moved.retain(|(benchmark, shift)| !self.is_the_machines(benchmark, shift));
        let mut seen = BTreeSet::new();
        moved.retain(|(benchmark, _)| seen.insert(*benchmark));
        let mut moved =
            Vec::from_iter(moved.iter().map(|(benchmark, shift)| (self.moved(benchmark, shift), shift.score)));
        moved.sort_by(|a, b| b.0.size().total_cmp(&a.0.size()));
        let (moved, scores): (Vec<BenchmarkChange>, _) = moved.into_iter().unzip();
        moved.first()?;

        let logs = benchmarks().map(|(_, shift)| (shift.values[1] / shift.values[0]).ln());
        let logs: Vec<f64> = logs.filter(|log| log.is_finite()).collect();
        // Of those that moved, since the others' noise could turn the geomean's sign.
        let weight = |BenchmarkChange { delta, .. }: &BenchmarkChange| {
            let size = delta.change.map_or(1.0, |change| change.ln_1p().max(-1.0).abs());
            if delta.to > delta.from { size } else { -size }
        };
        let [from, to] = witness.runs.map(|run| &self.history[run]);
        let change = Change {
            metric_name: self.metric_name.into(),
            kind,
            change: (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp_m1()),
            verdict: self.verdict(moved.iter().map(weight).sum::<f64>() >= 0.0),
            benchmarks: moved,
            ..Change::of_setup(to.setup, Vec::new())
        };
        Some(Entry {
            scores,
            start: witness.runs[0],
            run: witness.runs[1],
            found: Found { from: from.commit, to: to.commit, change },
        })
    }

    fn moved(&self, benchmark: &str, &Shift { values: [old, new], .. }: &Shift) -> BenchmarkChange {
        let (change, verdict) = ((old != 0.0).then(|| (new - old) / old), self.verdict(new > old));
        BenchmarkChange {
            benchmark: benchmark.into(),
            delta: Delta { from: Some(old), to: Some(new), change, verdict, noise: None, basis: None },
        }
    }

    fn verdict(&self, has_risen: bool) -> Verdict {
        match self.metric.lower_is_better() {
            None => Verdict::Changed,
            Some(lower_is_better) if lower_is_better == has_risen => Verdict::Regressed,
            Some(_) => Verdict::Improved,
        }
    }

    /// Whether a time moved although the work did not.
    fn is_the_machines(&self, benchmark: &str, shift: &Shift) -> bool {
        let (prefix, metric_name) = Metric::split_growth(self.metric_name);
        if shift.lasts >= OUTLASTS_THE_MACHINE
            || !(self.history[0].totals.metric(metric_name).kind == MetricKind::Time || metric_name == "cycles")
        {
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
