//! Finds what is worst in a comparison, which is the thing to bisect, to profile and to reduce.

use crate::model::{
    BenchmarkRow, Comparison, Cost, INSTRUCTIONS, Metric, RUN, Results, RowName, SIZE, Stream, Subject, Table, Verdict,
};

/// A benchmark that newly fails, or in which a metric has moved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Symptom {
    pub stream: Stream,
    pub benchmark: String,
    /// It is `None` for a failure.
    pub metric_name: Option<String>,
}

impl Symptom {
    pub(crate) fn of_row((table, row): (&Table, &BenchmarkRow)) -> Symptom {
        Symptom {
            stream: table.stream(),
            benchmark: row.benchmark.clone(),
            metric_name: Some(table.metric_name.clone()),
        }
    }

    /// `old` is the stream of the old side.
    pub(crate) fn into_subject(self, old: &Stream, file: String) -> Subject {
        let Symptom { stream: Stream { config, .. }, benchmark, metric_name } = self;
        let from_config = if old.config == config { None } else { Some(old.config.clone()) };
        Subject { config, from_config, benchmark, file, metric_name }
    }

    pub(crate) fn of_first_failure(comparison: &Comparison) -> Option<Symptom> {
        let failure = comparison.new_failures().min_by_key(|failure| !failure.name.is_input())?;
        Some(Symptom { stream: failure.stream(), benchmark: failure.name.benchmark.clone(), metric_name: None })
    }
}

/// The relative size of a row's change. A rise from zero is larger than any other.
pub(crate) fn size_of_change(row: &BenchmarkRow) -> f64 {
    match (row.delta.change, row.delta.from.zip(row.delta.to)) {
        (Some(change), _) => change.abs(),
        (None, Some((from, to))) if from != to => f64::INFINITY,
        (None, _) => 0.0,
    }
}

/// Returns the wanted row of a judged table that has the largest change.
pub(crate) fn largest_change(
    comparison: &Comparison,
    is_wanted: impl Fn(&Table, &BenchmarkRow) -> bool,
) -> Option<(&Table, &BenchmarkRow)> {
    let tables = comparison.tables.iter().filter(|table| table.judged);
    let rows = tables.flat_map(|table| table.rows.iter().map(move |row| (table, row)));
    rows.filter(|(table, row)| is_wanted(table, row)).max_by(|a, b| size_of_change(a.1).total_cmp(&size_of_change(b.1)))
}

/// Whether the row has regressed, or has become worse in a table whose geomean has regressed.
pub(crate) fn has_regressed(table: &Table, row: &BenchmarkRow) -> bool {
    let is_worse = row.delta.change.is_some_and(|change| Some(change > 0.0) == table.lower_is_better());
    row.delta.verdict == Verdict::Regressed || (table.geomean.verdict == Verdict::Regressed && is_worse)
}

/// Returns the first new failure, or else the largest regression that single files have values for.
pub(crate) fn worst_symptom(comparison: &Comparison) -> Option<Symptom> {
    let is_wanted = |table: &Table, row: &_| metric_of_files(&table.metric_name).is_some() && has_regressed(table, row);
    Symptom::of_first_failure(comparison).or_else(|| largest_change(comparison, is_wanted).map(Symptom::of_row))
}

/// Returns the metric of the single files that make up `metric_name`. A program's size is made up of its objects' sizes,
/// but its run time belongs to no file.
pub(crate) fn metric_of_files(metric_name: &str) -> Option<&str> {
    match Metric::split_prefix(metric_name) {
        (RUN, name) if !name.starts_with(SIZE) => None,
        (_, name) => Some(name),
    }
}

/// Returns the benchmark's input that newly fails, or else the input that adds most to the change of the metric.
pub(crate) fn worst_file(runs: [&Results; 2], symptom: &Symptom) -> Option<String> {
    let [old, new] = runs;
    let inputs = || new.names.iter().filter(|name| name.benchmark == symptom.benchmark && name.is_input());
    let Some(metric_name) = &symptom.metric_name else {
        let has_failed = |run: &Results, name: &RowName| run.row(name).map(|row| run.failures.contains_key(&row));
        return inputs()
            .find(|name| has_failed(new, name) == Some(true) && has_failed(old, name) == Some(false))?
            .file
            .clone();
    };
    let gains_in = |metric_name: &str| {
        let value = |run: &Results, name: &RowName| run.view(metric_name).best(run.row(name)?);
        Vec::from_iter(inputs().filter_map(|name| Some((name, value(new, name)? - value(old, name)?))))
    };
    let metric_name = metric_of_files(metric_name)?;
    let metric = new.metric(metric_name);
    // One file's time is noisy, so instructions decide where there are any.
    let mut gains = if matches!(metric.cost, Cost::Work { .. }) { gains_in(INSTRUCTIONS) } else { Vec::new() };
    if gains.is_empty() {
        gains = gains_in(metric_name);
    }
    let direction = gains.iter().map(|(_, gain)| gain).sum::<f64>().signum();
    gains.into_iter().max_by(|a, b| (direction * a.1).total_cmp(&(direction * b.1)))?.0.file.clone()
}
