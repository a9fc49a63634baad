//! Builds the table of one metric for one pair of runs: its rows, their order, and what is left out.

use super::comparable::{describe_mismatch, mismatched_keys};
use super::history::HistorySteps;
use super::judge::{Judge, RowContext};
use super::pair::{AlignedRow, Pair};
use super::programs::have_same_program;
use super::samples::RowValues;
use super::values::ValueReader;
use crate::model::{
    Basis, BenchmarkRow, Change, CompareOptions, CounterTotals, Delta, Exactness, FileRow, Geomean, Metric, MetricKind,
    RUN, RowName, Table, Verdict,
};

/// How many noisy values of each sort a comparison shows. The more values there are, the further a value must stand out
/// to be flagged.
#[derive(Clone, Copy, Default)]
pub(super) struct ShownCounts {
    pub geomeans: usize,
    pub benchmarks: usize,
    pub files: usize,
}

pub(super) fn table(
    metric_name: &str,
    pair: &Pair,
    aligned: &[AlignedRow],
    options: &CompareOptions,
    shown: ShownCounts,
    is_judged: bool,
) -> Table {
    let metric = metric_of(metric_name, pair);
    let mismatched = mismatched(metric, pair);
    let values = ValueReader::new(metric_name, metric, pair, options.aggregate);
    let judge = Judge::new(metric_name, metric, pair, options.aggregate, !mismatched.is_empty());

    let shortest =
        if metric.kind == MetricKind::Time { options.shortest.map(|seconds| seconds / metric.scale) } else { None };
    let is_short = |sides: &RowValues| {
        shortest.is_some_and(|shortest| sides.numbers().iter().all(|side| side.is_some_and(|side| side < shortest)))
    };
    // Only probes have an exponent, and their files have none.
    let is_growth = metric.kind == MetricKind::Growth;
    let is_of_programs = metric_name.starts_with(RUN);
    let has_value = |row: &AlignedRow| values.of_row(row).values.iter().any(Option::is_some);
    let has_row = |group: &&[AlignedRow]| {
        if is_of_programs {
            group.iter().any(has_value) || values.failures(group) > 0
        } else {
            !is_growth || has_value(&group[0])
        }
    };
    let has_same_program = |benchmark: &str| {
        is_of_programs
            && metric.is_a_time(metric_name)
            && mismatched.is_empty()
            && have_same_program(pair.from.results, pair.to.results, benchmark)
    };
    let delta = |sides: RowValues, context: RowContext| {
        let delta = judge.delta(sides, context);
        if delta.change.is_some() && has_same_program(context.benchmarks[0]) {
            return Delta { verdict: Verdict::Unchanged, basis: Some(Basis::SameProgram), ..delta };
        }
        delta
    };
    let all = || aligned.chunk_by(|a, b| a.name.benchmark == b.name.benchmark).filter(has_row);
    let (groups, totals): (Vec<&[AlignedRow]>, Vec<RowValues>) =
        all().map(|group| (group, values.of_benchmark(group))).filter(|(_, sides)| !is_short(sides)).unzip();
    let benchmarks = Vec::from_iter(groups.iter().map(|group| group[0].name.benchmark.as_str()));
    let [steps, file_steps] = if totals.iter().all(|&sides| judge.is_exact(sides)) {
        Default::default()
    } else {
        [&pair.history.totals, &pair.history.files].map(|runs| HistorySteps::along(metric_name, metric, runs))
    };

    let file_row = |row: &AlignedRow, total: RowValues| {
        let is_of_other_step = if is_of_programs { !row.name.is_run() && !has_value(row) } else { row.name.is_run() };
        if is_growth || is_of_other_step {
            return None;
        }
        let file = row.name.file.clone()?;
        let sides = values.of_row(row);
        let share = sides.numbers()[1].zip(total.numbers()[1]).map_or(1.0, |(file, total)| (file / total).min(1.0));
        let context = RowContext {
            benchmarks: &[&row.name.benchmark],
            share,
            steps: file_steps.of(row.name),
            shown: shown.files.max(aligned.len()),
        };
        Some(FileRow { file, delta: delta(sides, context), failed: values.failures(std::slice::from_ref(row)) })
    };
    let rows = groups.iter().zip(&totals).zip(&benchmarks).map(|((group, &total), &benchmark)| {
        let name = RowName::of_benchmark(benchmark);
        let shown = shown.benchmarks.max(groups.len());
        let context = RowContext { benchmarks: &[benchmark], share: 1.0, steps: steps.of(&name), shown };
        let files = group.iter().filter_map(|row| file_row(row, total));
        BenchmarkRow {
            delta: delta(total, context),
            benchmark: name.benchmark,
            failed: values.failures(group),
            files: options.details.then(|| by_change(files, |row| &row.delta)),
        }
    });
    let mut rows = by_change(rows, |row| &row.delta);
    let context =
        RowContext { benchmarks: &benchmarks, share: 1.0, steps: &steps.geomean, shown: shown.geomeans.max(1) };
    let without_known_noise = totals
        .iter()
        .zip(&benchmarks)
        .map(|(&sides, benchmark)| if has_same_program(benchmark) { sides.as_unchanged() } else { sides });
    let mut geomean = judge.geomean(&Vec::from_iter(without_known_noise), &rows, context);
    let mut compared = rows.iter().filter(|row| row.delta.change.is_some());
    if geomean.change.is_some() && compared.all(|row| row.delta.basis == Some(Basis::SameProgram)) {
        let basis = Some(Basis::SameProgram);
        geomean = Geomean { verdict: Verdict::Unchanged, interval: None, noise: None, basis, ..geomean };
    }
    if mismatched.is_empty()
        && let Some(step) = pair.listed.iter().find(|step| step.metric_name == metric_name)
    {
        agree_with(step, &mut rows, &mut geomean);
    }

    let from = pair.from.stream;
    let to = pair.to.stream;
    let is_paired = !metric.is_exact() && totals.iter().all(|sides| sides.paired.is_some());
    let rounds = if is_paired { totals.iter().filter_map(|sides| Some(sides.values[1]?.count())).min() } else { None };
    Table {
        metric_name: metric_name.into(),
        unit: pair.to.results.catalog.unit(metric_name).map(String::from),
        kind: metric.kind,
        better: metric.better,
        judged: is_judged,
        config: to.config.clone(),
        from_config: (from.config != to.config).then(|| from.config.clone()),
        machine: to.machine.clone(),
        mismatched,
        geomean,
        too_short: if shortest.is_some() { all().count() - groups.len() } else { 0 },
        missing: if is_judged { groups.iter().flat_map(|group| values.missing(group)).collect() } else { Vec::new() },
        rounds,
        totals: if metric.is_counter() { counter_totals(&rows) } else { None },
        rows,
    }
}

/// The metric as it is declared. If only its name suggests that it is a counter, the values decide whether it is exact.
fn metric_of(metric_name: &str, pair: &Pair) -> Metric {
    let columns = [pair.from, pair.to].map(|side| side.results.columns.get(metric_name));
    let declared = pair.to.results.metric(metric_name);
    let metric = columns.iter().flatten().fold(declared, |metric, column| metric.given_any_of(&column.values));
    if metric.exactness != Exactness::IfWholeAndMostlyUnchanged || columns[0] == columns[1] {
        return metric;
    }
    metric.given_steps(HistorySteps::along(metric_name, metric, &pair.history.totals).geomean.into_iter())
}

/// Describes each difference between the two runs' setups that affects `metric`.
fn mismatched(metric: Metric, pair: &Pair) -> Vec<String> {
    let Pair { from, to, .. } = pair;
    let keys = mismatched_keys(metric, from.setup, to.setup).filter(|key| !pair.is_meant_to_differ_in(key));
    let mut parts: Vec<String> = keys.map(|key| describe_mismatch(key, from.setup, to.setup)).collect();
    if from.stream.machine != to.stream.machine && !metric.is_exact() {
        parts.push(format!("machine ({} → {})", from.stream.machine, to.stream.machine));
    }
    parts
}

/// Makes the table agree with a detected `step`. Two runs alone may not show a small step that the many runs around
/// them do show. The rows that the step names get its verdicts, and so does the geomean if all rows then agree.
fn agree_with(step: &Change, rows: &mut [BenchmarkRow], geomean: &mut Geomean) {
    for BenchmarkRow { benchmark, delta, .. } in rows.iter_mut().filter(|row| !row.delta.verdict.moved()) {
        let goes_its_way =
            |listed: &Delta| delta.change.zip(listed.change).is_some_and(|(own, other)| own * other > 0.0);
        if let Some(listed) =
            step.benchmarks.iter().find(|moved| moved.benchmark == *benchmark && goes_its_way(&moved.delta))
        {
            delta.verdict = listed.delta.verdict;
            delta.basis = Some(Basis::LastingStep);
        }
    }
    let all_agree = rows.iter().all(|row| row.delta.verdict == step.verdict);
    if all_agree && !geomean.verdict.moved() && rows.iter().any(|row| row.delta.basis == Some(Basis::LastingStep)) {
        *geomean = Geomean { verdict: step.verdict, basis: Some(Basis::LastingStep), interval: None, ..*geomean };
    }
}

/// Sorts rows from the largest increase to the largest decrease. An increase from zero counts as the largest, and rows
/// that lack a side come last.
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
