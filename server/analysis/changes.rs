//! Finding where a history of runs changes. [`detect`] and [`REACH`] are all that the rest of the crate knows of it.
//!
//! Each benchmark's values form series of like runs, and each step in a series is judged alone. The rules prefer
//! missing a small step to reporting one that is none.

use std::collections::{BTreeMap, BTreeSet};

use super::compare::stats_of;
use super::noise::{LEAST_HISTORY_RUNS, Spread, are_alike};
use crate::model::{Change, ChangeKind, Delta, Kind, Metric, Moved, Results, RowName, Setup, Verdict};

/// How many runs on either side of a step bear on what is made of it.
pub(crate) const REACH: usize = 16;
/// How many deviations of a step a change must exceed.
const DEVIATIONS: f64 = 6.0;
/// For how many runs a metered value must stay on each side of a step, since one or two may be disturbed.
const LASTING_RUNS: usize = 3;
/// With less of a difference in instructions, a difference in time is put down to the machine.
const SAME_WORK: f64 = 0.001;
/// Quantiles of the steps' sizes, each with how many deviations it is in normal noise. The upper quartile also sees a
/// coarse meter that repeats itself most of the time.
const MEDIAN: (f64, f64) = (0.5, 0.6745);
const UPPER_QUARTILE: (f64, f64) = (0.75, 1.15);
const INSTRUCTIONS: [&str; 2] = ["instructions:u", "instructions"];

/// A run. A history has them in the order of their commits, and may have several for one commit.
pub(crate) struct Observation<'a> {
    pub commit: i64,
    pub setup: &'a Setup,
    pub totals: &'a Results,
    /// The benchmarks and files behind the totals.
    pub rows: &'a [RowName],
}

pub(crate) struct Found {
    /// The two commits.
    pub from: i64,
    pub to: i64,
    pub change: Change,
}

impl<'a> Observation<'a> {
    fn files(&self, benchmark: &str) -> &'a [RowName] {
        let start = self.rows.partition_point(|row| row.benchmark.as_str() < benchmark);
        let count = self.rows[start..].partition_point(|row| row.benchmark == benchmark);
        &self.rows[start..start + count]
    }

    /// Totals over different files say nothing of the compiler.
    fn has_files_of(&self, other: &Observation, benchmark: &str) -> bool {
        std::ptr::eq(self.rows, other.rows) || self.files(benchmark) == other.files(benchmark)
    }

    fn value(&self, stat: &str, name: &RowName) -> Option<f64> {
        self.totals.view(stat).least(self.totals.row(name)?)
    }
}

pub(crate) fn detect(history: &[Observation]) -> Vec<Found> {
    let mut found = Vec::new();
    for stat in stats_of(history.iter().map(|run| run.totals)) {
        let mut steps: BTreeMap<(i64, i64), ([usize; 2], Vec<Moved>)> = BTreeMap::new();
        let names = recorded(stat, history);
        for series in names.iter().flat_map(|name| like_series(stat, name, history)) {
            for index in (1..series.points.len()).filter(|&index| series.changes_at(index)) {
                let [from, to] = [series.points[index - 1], series.points[index]];
                let commits = (history[from.run].commit, history[to.run].commit);
                let (_, moved) = steps.entry(commits).or_insert(([from.run, to.run], Vec::new()));
                if !moved.iter().any(|moved| moved.benchmark == series.name.benchmark) {
                    moved.push(Moved { benchmark: series.name.benchmark.clone(), delta: delta(stat, from, to) });
                }
            }
        }
        for ((from, to), (runs, moved)) in steps {
            found.push(Found { from, to, change: summarize(stat, &names, runs.map(|run| &history[run]), moved) });
        }
    }
    found
}

#[derive(Clone, Copy)]
struct Point {
    run: usize,
    least: f64,
    greatest: f64,
}

/// One benchmark's values of one metric, in runs that can be compared.
struct Series<'a> {
    stat: &'a str,
    name: &'a RowName,
    history: &'a [Observation<'a>],
    points: Vec<Point>,
}

/// The benchmarks with a value of their own in any run. Most counters are absent, and so zero, in most.
fn recorded<'a>(stat: &str, history: &[Observation<'a>]) -> BTreeSet<&'a RowName> {
    let columns = history.iter().filter_map(|run| Some((run.totals, run.totals.columns.get(stat)?)));
    columns.flat_map(|(totals, column)| column.rows.iter().map(|&row| &totals.names[row as usize])).collect()
}

fn like_series<'a>(stat: &'a str, name: &'a RowName, history: &'a [Observation]) -> Vec<Series<'a>> {
    let mut all: Vec<Series> = Vec::new();
    for (run, observation) in history.iter().enumerate() {
        let samples = observation.totals.row(name).map_or(&[][..], |row| observation.totals.view(stat).samples(row));
        let Some((&least, &greatest)) = samples.first().zip(samples.last()) else { continue };
        let point = Point { run, least, greatest };
        let is_like = |series: &&mut Series| {
            let first = &history[series.points[0].run];
            are_alike(stat, first.setup, observation.setup) && first.has_files_of(observation, &name.benchmark)
        };
        match all.iter_mut().find(is_like) {
            Some(series) => {
                series.points.pop_if(|last| history[last.run].commit == observation.commit);
                series.points.push(point);
            }
            None => all.push(Series { stat, name, history, points: vec![point] }),
        }
    }
    all
}

impl Series<'_> {
    /// Whether the step that leads to point `index` is real.
    fn changes_at(&self, index: usize) -> bool {
        if self.points[index - 1].least == self.points[index].least {
            return false;
        }
        let start = index.saturating_sub(REACH);
        let (before, after) = self.points[start..self.points.len().min(index + REACH)].split_at(index - start);
        if Metric::named(self.stat).is_exact() && before.iter().chain(after).all(|point| point.least == point.greatest)
        {
            return true;
        }
        if INSTRUCTIONS.contains(&self.stat) && self.is_counted_step(before, after) {
            return true;
        }
        self.is_lasting_step(before, after)
    }

    /// Our own meters count instructions so steadily that a step needs no history to be believed, and one run on
    /// each side.
    fn is_counted_step(&self, before: &[Point], after: &[Point]) -> bool {
        let Some(assumed) = Spread::of_meter(self.stat, self.history[after[0].run].setup) else { return false };
        let sigma = step_size(before, after, MEDIAN).unwrap_or(0.0).max(assumed.sigma);
        let [from, to] = [before[before.len() - 1], after[0]];
        let sample_spread = [from, to].map(|point| (point.greatest / point.least).ln()).into_iter().sum::<f64>();
        (to.least / from.least).ln().abs() > DEVIATIONS * sigma.max(sample_spread)
    }

    fn is_lasting_step(&self, before: &[Point], after: &[Point]) -> bool {
        let (Some(old), Some(new)) = (before.last_chunk::<LASTING_RUNS>(), after.first_chunk::<LASTING_RUNS>()) else {
            return false;
        };
        let bounds = |points: &[Point]| {
            points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.least), high.max(point.least)))
        };
        let (old_bounds, new_bounds) = (bounds(old), bounds(new));
        let (low, high) =
            if old_bounds.1 < new_bounds.0 { (old_bounds.1, new_bounds.0) } else { (new_bounds.1, old_bounds.0) };
        let (least_ratio, least_difference) = resolution(Metric::named(self.stat));
        let gap = (high / low).ln();
        low > 0.0
            && high - low > least_difference
            && gap > least_ratio
            && step_size(before, after, UPPER_QUARTILE).is_some_and(|sigma| gap > DEVIATIONS * sigma)
            && !self.is_the_machines(old[LASTING_RUNS - 1], new[0])
    }

    fn is_the_machines(&self, from: Point, to: Point) -> bool {
        let did_the_same_work = |stat: &&str| {
            let [old, new] = [from, to].map(|point| self.history[point.run].value(stat, self.name));
            old.zip(new).is_some_and(|(old, new)| (new - old).abs() < SAME_WORK * old)
        };
        (Metric::named(self.stat).kind == Kind::Time || self.stat == "cycles")
            && INSTRUCTIONS.iter().any(did_the_same_work)
    }
}

/// The robust deviation of the steps on both sides of the one under test, so that neither it nor a few other real
/// ones count as noise.
fn step_size(before: &[Point], after: &[Point], (quantile, deviations): (f64, f64)) -> Option<f64> {
    let pairs = before.windows(2).chain(after.windows(2));
    let mut steps: Vec<f64> =
        pairs.map(|pair| (pair[1].least / pair[0].least).ln().abs()).filter(|step| step.is_finite()).collect();
    steps.sort_by(f64::total_cmp);
    (steps.len() + 2 >= LEAST_HISTORY_RUNS).then(|| steps[(steps.len() as f64 * quantile) as usize] / deviations)
}

/// The least ratio, as a logarithm, and the least difference that a metered value can show beyond doubt.
fn resolution(metric: Metric) -> (f64, f64) {
    match (metric.kind, metric.unit) {
        (Kind::Time, Some("ms")) => (0.01, 2.0),
        (Kind::Time, _) => (0.01, 0.002),
        (Kind::Memory, _) => (0.005, 512.0),
        _ => (0.001, 0.0),
    }
}

fn delta(stat: &str, from: Point, to: Point) -> Delta {
    let (old, new) = (from.least, to.least);
    let change = (old != 0.0).then(|| (new - old) / old);
    Delta { from: Some(old), to: Some(new), change, verdict: verdict(stat, new > old), noise: None }
}

fn verdict(stat: &str, has_risen: bool) -> Verdict {
    match Metric::named(stat).lower_is_better() {
        None => Verdict::Changed,
        Some(lower_is_better) if lower_is_better == has_risen => Verdict::Regressed,
        Some(_) => Verdict::Improved,
    }
}

fn summarize(
    stat: &str,
    names: &BTreeSet<&RowName>,
    [from, to]: [&Observation; 2],
    mut benchmarks: Vec<Moved>,
) -> Change {
    benchmarks.sort_by(|a, b| b.size().total_cmp(&a.size()));
    let common = names.iter().filter(|name| from.has_files_of(to, &name.benchmark));
    let ratios = common.filter_map(|name| Some((to.value(stat, name)? / from.value(stat, name)?).ln()));
    let logs: Vec<f64> = ratios.filter(|log| log.is_finite()).collect();
    let change = (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp_m1());
    // Of those that moved, since the others' noise could turn the geomean's sign.
    let balance: f64 =
        benchmarks.iter().map(|moved| moved.delta.change.map_or(1.0, |change| change.ln_1p().max(-1.0))).sum();
    let (verdict, setup) = (verdict(stat, balance >= 0.0), to.setup.clone());
    Change { stat: stat.into(), kind: ChangeKind::Step, change, verdict, benchmarks, setup, differs: Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ResultsBuilder;

    /// A run's meter, the name of its one file, and its metrics.
    type Sketch<'a> = (&'a str, &'a str, Vec<(&'a str, f64)>);

    fn steps(runs: &[Sketch]) -> Vec<(i64, i64)> {
        let build = |(meter, file, metrics): &Sketch| {
            let mut builder = ResultsBuilder::default();
            let row = builder.row(RowName { benchmark: "b".into(), file: Some((*file).into()) });
            metrics.iter().for_each(|(stat, value)| builder.add(row, stat, &[*value]));
            let results = builder.finish();
            (Setup::from([("meter".into(), (*meter).into())]), results.totals(), results.names)
        };
        let runs: Vec<_> = runs.iter().map(build).collect();
        let history =
            runs.iter().zip(0..).map(|((setup, totals, rows), commit)| Observation { commit, setup, totals, rows });
        detect(&Vec::from_iter(history)).iter().map(|found| (found.from, found.to)).collect()
    }

    fn of(meter: &str, stat: &str, values: impl IntoIterator<Item = f64>) -> Vec<(i64, i64)> {
        steps(&Vec::from_iter(values.into_iter().map(|value| (meter, "f", vec![(stat, value)]))))
    }

    #[test]
    fn exact_and_counted_values_need_no_history() {
        assert_eq!(of("", "size", [5.0, 5.0, 6.0, 5.0]), [(1, 2), (2, 3)]);
        assert_eq!(of("", "p.N", [3.0, 0.0]), [(0, 1)]);
        assert_eq!(of("cachegrind, 1×", "instructions:u", [1e9, 1.0001e9, 1.002e9]), [(1, 2)]);
        assert_eq!(of("somebody's", "instructions:u", [1e9, 1.5e9]), []);
        assert_eq!(of("time, 1×", "task-clock", [100.0, 200.0]), []);
    }

    #[test]
    fn heavy_tailed_noise_and_bursts_of_two_are_no_change_but_a_step_is() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut noise = |index: usize| {
            let spread = (0..4).map(|_| random.f64() - 0.5).sum::<f64>() / (0.3 + random.f64());
            1000.0 * (1.0 + 0.01 * spread) * if index % 97 > 94 { 1.5 } else { 1.0 }
        };
        assert_eq!(of("", "task-clock", (0..20_000).map(&mut noise)), []);
        assert_eq!(of("", "task-clock", (0..90).map(|at| noise(at) * if at < 50 { 1.0 } else { 1.15 })), [(49, 50)]);
    }

    #[test]
    fn neither_a_new_setup_nor_a_new_file_nor_a_busy_machine_is_a_change() {
        let count = |meter, value| (meter, "f", vec![("instructions:u", value)]);
        assert_eq!(steps(&[count("cachegrind, 1×", 1e9), count("hardware, 1×", 2e9)]), []);
        assert_eq!(steps(&[("", "f", vec![("size", 1.0)]), ("", "g", vec![("size", 2.0)])]), []);
        let run = |at| ("", "f", vec![("instructions:u", 1e9), ("wall-time", if at < 10 { 1.0 } else { 2.0 })]);
        assert_eq!(steps(&Vec::from_iter((0..20).map(run))), []);
    }
}
