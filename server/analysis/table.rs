//! One metric of one pair of runs as a table: its rows, their order, and what is left out.

use super::compare::{Aligned, Pair};
use super::judge::{Judge, Sides};
use super::noise::{Noise, describe_unlike, unlike_keys};
use crate::model::{
    BenchmarkRow, CompareOptions, CounterTotals, Delta, FileRow, Kind, Metric, RowName, Table, setup_key,
};

/// How many noisy values of each sort a reader looks through. The more there are, the more one must stand out.
#[derive(Clone, Copy, Default)]
pub(super) struct Shown {
    pub geomeans: usize,
    pub benchmarks: usize,
    pub files: usize,
}

pub(super) fn table(stat: &str, pair: &Pair, aligned: &[Aligned], options: &CompareOptions, shown: Shown) -> Table {
    let metric = Metric::named(stat);
    let unlike = unlike(stat, pair);
    let judge = Judge::new(stat, pair, options.aggregate, !unlike.is_empty());

    let shortest = options
        .shortest
        .filter(|_| metric.kind == Kind::Time)
        .map(|seconds| if metric.unit == Some("ms") { 1000.0 * seconds } else { seconds });
    let is_short = |sides: &Sides| {
        shortest.is_some_and(|shortest| sides.iter().all(|side| side.is_some_and(|side| side.value < shortest)))
    };
    // Only probes have an exponent, and their files have none.
    let is_growth = metric.kind == Kind::Growth;
    let has_place = |group: &&[Aligned]| !is_growth || (0..2).any(|side| judge.value(&group[0], side).is_some());
    let all = || aligned.chunk_by(|a, b| a.name.benchmark == b.name.benchmark).filter(has_place);
    let (groups, values): (Vec<&[Aligned]>, Vec<Sides>) =
        all().map(|group| (group, judge.benchmark(group))).filter(|(_, sides)| !is_short(sides)).unzip();
    let [noise, file_noise] = if values.iter().all(|&sides| judge.is_exact(sides)) {
        Default::default()
    } else {
        [&pair.history.totals, &pair.history.files].map(|runs| Noise::estimate(stat, runs))
    };

    let file_row = |row: &Aligned| {
        let sides = [0, 1].map(|side| judge.value(row, side));
        Some(FileRow {
            file: row.name.file.clone().filter(|_| !is_growth)?,
            delta: judge.delta(sides, file_noise.rows.get(row.name).copied(), shown.files.max(aligned.len())),
            failed: judge.failures(std::slice::from_ref(row)),
        })
    };
    let rows = groups.iter().zip(&values).map(|(group, &sides)| {
        let name = RowName::of_benchmark(&group[0].name.benchmark);
        BenchmarkRow {
            delta: judge.delta(sides, noise.rows.get(&name).copied(), shown.benchmarks.max(groups.len())),
            benchmark: name.benchmark,
            failed: judge.failures(group),
            files: options.details.then(|| by_change(group.iter().filter_map(file_row), |row| &row.delta)),
        }
    });
    let rows = by_change(rows, |row| &row.delta);

    let (from, to) = (pair.from.stream, pair.to.stream);
    Table {
        stat: stat.into(),
        unit: metric.unit.map(String::from),
        config: to.config.clone(),
        from_config: (from.config != to.config).then(|| from.config.clone()),
        machine: to.machine.clone(),
        unlike,
        geomean: judge.geomean(&values, &rows, noise.geomean, shown.geomeans.max(1)),
        too_short: shortest.map_or(0, |_| all().count() - groups.len()),
        totals: metric.is_counter().then(|| counter_totals(&rows)).flatten(),
        rows,
    }
}

fn unlike(stat: &str, Pair { from, to, .. }: &Pair) -> Vec<String> {
    let is_experiment = from.stream.config != to.stream.config;
    let keys = unlike_keys(stat, from.setup, to.setup).filter(|key| !(is_experiment && *key == setup_key::COMMANDS));
    let mut parts: Vec<String> = keys.map(|key| describe_unlike(key, from.setup, to.setup)).collect();
    if from.stream.machine != to.stream.machine && !Metric::named(stat).is_exact() {
        parts.push(format!("machine ({} → {})", from.stream.machine, to.stream.machine));
    }
    parts
}

/// From the largest increase, which is one from zero, to the largest decrease; then the rows that lack a side.
fn by_change<T>(rows: impl Iterator<Item = T>, delta: impl Fn(&T) -> &Delta) -> Vec<T> {
    let key = |row: &T| match *delta(row) {
        Delta { change: Some(change), .. } => change,
        Delta { from: Some(_), to: Some(to), .. } if to != 0.0 => f64::MAX.copysign(to),
        Delta { from: Some(_), to: Some(_), .. } => 0.0,
        _ => f64::NEG_INFINITY,
    };
    let mut rows: Vec<T> = rows.collect();
    rows.sort_by(|a, b| key(b).total_cmp(&key(a)));
    rows
}

fn counter_totals(rows: &[BenchmarkRow]) -> Option<CounterTotals> {
    let mut totals: Option<CounterTotals> = None;
    for row in rows {
        let Some((from, to)) = row.delta.from.zip(row.delta.to) else { continue };
        let totals = totals.get_or_insert_default();
        totals.from += from;
        totals.to += to;
        match (from == 0.0, to == 0.0) {
            (false, true) => totals.fell_to_zero.push(row.benchmark.clone()),
            (true, false) => totals.left_zero.push(row.benchmark.clone()),
            _ => {}
        }
    }
    totals
}
