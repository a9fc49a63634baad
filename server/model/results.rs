//! A run's values, held as one sparse column per metric.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Catalog, Declaration, GROWTH, INSTRUCTIONS, Metric, Repeatability, growth};

/// A benchmark's own result has no file, and so sorts before its files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub(crate) struct RowName {
    pub benchmark: String,
    pub file: Option<String>,
}

impl RowName {
    pub(crate) fn of_benchmark(benchmark: &str) -> RowName {
        RowName { benchmark: benchmark.to_owned(), file: None }
    }
}

impl fmt::Display for RowName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "{}/{file}", self.benchmark),
            None => f.write_str(&self.benchmark),
        }
    }
}

/// `values[i]` is a sample of row `rows[i]`. `rows` ascends, and repeats a row for each of its samples.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Column {
    pub rows: Vec<u32>,
    pub values: Vec<f64>,
}

impl Column {
    pub(crate) fn samples(&self, row: u32) -> &[f64] {
        // One sample in every row is the usual case.
        let is_dense = self.rows.get(row as usize) == Some(&row) && (row == 0 || self.rows[row as usize - 1] < row);
        let start = if is_dense { row as usize } else { self.rows.partition_point(|&other| other < row) };
        let count = self.rows[start..].iter().take_while(|&&other| other == row).count();
        &self.values[start..start + count]
    }

    /// Sets the value of each row that has samples to the best of them.
    pub(crate) fn fill_best(&self, metric: Metric, values: &mut [f64]) {
        for (row, samples) in self.cells() {
            values[row as usize] = metric.best(samples).unwrap_or_default();
        }
    }

    /// Each row that has samples, with them.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (u32, &[f64])> {
        let mut rest = self.values.as_slice();
        self.rows.chunk_by(|a, b| a == b).map(move |rows| {
            let samples;
            (samples, rest) = rest.split_at(rows.len());
            (rows[0], samples)
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Results {
    /// Sorted and distinct. A row is an index into this.
    pub names: Arc<[RowName]>,
    /// Every metric of the run. The column of one that the reader did not ask the store for is empty.
    pub columns: BTreeMap<String, Column>,
    /// A row that failed once stays failed, whatever samples other executions gave it.
    pub failures: BTreeMap<u32, String>,
    /// In totals: a checksum of which files had which metrics. Two runs with the same names, no failures and the same
    /// layout can be compared by their totals alone. There is none where a timing has several samples, nor in format 1.
    pub layout: Option<u32>,
    /// In totals: what [`Results::repeatability`] said of the files.
    pub repeatability_of_files: Option<Repeatability>,
    /// Says what the metrics are.
    pub catalog: Arc<Catalog>,
    /// The same for two runs that took turns at every file, so that their samples form pairs.
    pub interleaved: Option<String>,
}

impl Results {
    pub(crate) fn row(&self, name: &RowName) -> Option<u32> {
        self.names.binary_search(name).ok().map(|row| row as u32)
    }

    pub(crate) fn metric(&self, name: &str) -> Metric {
        self.catalog.metric(name)
    }

    pub(crate) fn value_count(&self) -> usize {
        self.columns.values().map(|column| column.values.len()).sum()
    }

    /// Whether these totals have too many values of passes to keep a series of each, as a folder with a file of
    /// statistics for each source has.
    pub(crate) fn is_wide(&self) -> bool {
        const MOST_SERIES: usize = 50_000;
        let of_passes = || self.columns.keys().filter(|name| self.metric(name).is_of_a_pass(name)).count();
        self.names.len() * self.columns.len() > MOST_SERIES && self.names.len() * of_passes() > MOST_SERIES
    }

    pub(crate) fn has_counters(&self) -> bool {
        self.columns.keys().any(|name| self.metric(name).is_counter())
    }

    pub(crate) fn view(&self, name: &str) -> View<'_> {
        self.view_as(name, self.metric(name))
    }

    /// For a caller who knows more of the metric than the catalog does.
    pub(crate) fn view_as(&self, name: &str, metric: Metric) -> View<'_> {
        let column = self.columns.get(name);
        let absent_is_zero = metric.is_counter() && (column.is_some() || self.has_counters());
        View { metric, column, failures: &self.failures, absent_is_zero }
    }

    /// How well its counts of instructions repeat, if any file was counted twice.
    pub(crate) fn repeatability(&self) -> Option<Repeatability> {
        self.repeatability_of_files.clone().or_else(|| Repeatability::measured_in(self))
    }

    /// The same results with only the first samples of each value: as many as `count` says of a metric's samples.
    pub(crate) fn with_first_samples(&self, count: impl Fn(&str, &[f64]) -> usize) -> Results {
        let mut builder = ResultsBuilder::default();
        builder.add_first(self, count);
        builder.finish()
    }

    /// The names of [`Results::totals`] for results with these `names`.
    pub(crate) fn benchmarks(names: &[RowName]) -> Arc<[RowName]> {
        let groups = names.chunk_by(|a, b| a.benchmark == b.benchmark);
        groups.map(|group| RowName::of_benchmark(&group[0].benchmark)).collect()
    }

    /// One row per benchmark, holding the total of the least samples. Where samples differ, the total of the
    /// greatest follows it, so that the totals alone tell an exact value from an unsteady one. A benchmark with a
    /// failed file is a failure, without a text.
    pub(crate) fn totals(&self) -> Results {
        let groups = self.names.chunk_by(|a, b| a.benchmark == b.benchmark);
        let benchmark_of: Vec<u32> =
            groups.zip(0..).flat_map(|(group, index)| std::iter::repeat_n(index, group.len())).collect();
        let failures: BTreeMap<u32, String> =
            self.failures.keys().map(|&row| (benchmark_of[row as usize], String::new())).collect();

        let total = |name: &str, column: &Column| {
            let metric = self.metric(name);
            let cells: Vec<_> = column.cells().collect();
            let mut totals = Column::default();
            for group in cells.chunk_by(|a, b| benchmark_of[a.0 as usize] == benchmark_of[b.0 as usize]) {
                let first = group[0].0 as usize;
                if failures.contains_key(&benchmark_of[first]) {
                    continue;
                }
                let parts = if self.names[first].file.is_none() { &group[..1] } else { group };
                let mut bounds: Vec<f64> = [f64::min, f64::max]
                    .into_iter()
                    .filter_map(|pick| {
                        let picked = parts.iter().filter_map(|(_, samples)| samples.iter().copied().reduce(pick));
                        picked.reduce(|total, file| metric.combine(total, file))
                    })
                    .collect();
                bounds.dedup();
                totals.rows.extend(bounds.iter().map(|_| benchmark_of[first]));
                totals.values.extend(bounds);
            }
            totals
        };
        let columns = self.columns.iter().map(|(name, column)| (name.clone(), total(name, column))).collect();
        Results {
            names: Results::benchmarks(&self.names),
            columns,
            failures,
            layout: self.layout(),
            repeatability_of_files: self.repeatability(),
            catalog: self.catalog.clone(),
            interleaved: None,
        }
    }

    fn layout(&self) -> Option<u32> {
        let mut checksum = crc32fast::Hasher::new();
        // A counter that a file lacks is zero, but a benchmark's own result takes the place of its files'.
        let is_own = |row: &&u32| self.names[**row as usize].file.is_none();
        for (metric, column) in &self.columns {
            // All that is needed of repeated counts is their repeatability, which the totals have.
            if metric != INSTRUCTIONS && !column.rows.is_sorted_by(|a, b| a < b) {
                return None;
            }
            let is_counter = self.metric(metric).is_counter();
            let rows = column.rows.chunk_by(|a, b| a == b).map(|same| &same[0]);
            let rows = rows.filter(|row| !is_counter || is_own(row)).chain(&[u32::MAX]);
            checksum.update(&Vec::from_iter(rows.flat_map(|row| row.to_le_bytes())));
        }
        Some(checksum.finalize())
    }
}

/// One metric of a run, with the rules for failures and absent counters applied.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    metric: Metric,
    column: Option<&'a Column>,
    failures: &'a BTreeMap<u32, String>,
    absent_is_zero: bool,
}

impl<'a> View<'a> {
    pub(crate) fn is_collected(self) -> bool {
        self.column.is_some() || self.absent_is_zero
    }

    pub(crate) fn has_failed(self, row: u32) -> bool {
        self.failures.contains_key(&row)
    }

    pub(crate) fn is_recorded(self, row: u32) -> bool {
        self.column.is_some_and(|column| !column.samples(row).is_empty())
    }

    /// Empty for a row that failed or lacks the metric.
    pub(crate) fn samples(self, row: u32) -> &'a [f64] {
        match self.column.map_or(&[][..], |column| column.samples(row)) {
            _ if self.has_failed(row) => &[],
            [] if self.absent_is_zero => &[0.0],
            samples => samples,
        }
    }

    pub(crate) fn best(self, row: u32) -> Option<f64> {
        self.metric.best(self.samples(row))
    }
}

/// Collects samples in any order.
#[derive(Clone, Default)]
pub(crate) struct ResultsBuilder {
    rows: HashMap<RowName, u32>,
    columns: HashMap<String, Vec<(u32, f64)>>,
    failures: Vec<(u32, String)>,
    catalog: Arc<Catalog>,
}

impl ResultsBuilder {
    /// The handle of the row called `name`, which is added if it is new. Handles count up from zero.
    pub(crate) fn row(&mut self, name: RowName) -> u32 {
        let next = self.rows.len() as u32;
        *self.rows.entry(name).or_insert(next)
    }

    pub(crate) fn add(&mut self, row: u32, metric: &str, samples: &[f64]) {
        let cells = samples.iter().map(|&value| (row, value));
        match self.columns.get_mut(metric) {
            Some(column) => column.extend(cells),
            None => drop(self.columns.insert(metric.to_owned(), cells.collect())),
        }
    }

    pub(crate) fn fail(&mut self, row: u32, error: String) {
        self.failures.push((row, error));
    }

    /// Has the run carry a declaration of its own.
    pub(crate) fn declare(&mut self, metric: &str, declaration: Declaration) {
        Arc::make_mut(&mut self.catalog).declare(metric, &declaration);
    }

    pub(crate) fn add_all(&mut self, results: &Results) {
        self.add_first(results, |_, samples| samples.len());
    }

    fn add_first(&mut self, results: &Results, count: impl Fn(&str, &[f64]) -> usize) {
        if self.catalog != results.catalog {
            self.catalog = Arc::new(self.catalog.under(&results.catalog));
        }
        let rows: Vec<u32> = results.names.iter().map(|name| self.row(name.clone())).collect();
        for (metric, column) in &results.columns {
            for (row, samples) in column.cells() {
                self.add(rows[row as usize], metric, &samples[..samples.len().min(count(metric, samples))]);
            }
        }
        for (&row, error) in &results.failures {
            self.fail(rows[row as usize], error.clone());
        }
    }

    /// Gives each scaling probe its exponents, in place of any that were worked out from fewer samples.
    pub(crate) fn finish(self) -> Results {
        let results = self.sort();
        let probes = growth::of_probes(&results);
        if probes.is_empty() {
            return results;
        }
        let mut builder = ResultsBuilder::default();
        builder.add_all(&results);
        let rows: Vec<u32> = probes.keys().map(|probe| builder.row(RowName::of_benchmark(probe))).collect();
        let replaced: HashSet<u32> = rows.iter().copied().collect();
        builder.columns.retain(|metric, cells| {
            cells.retain(|(row, _)| !(metric.starts_with(GROWTH) && replaced.contains(row)));
            !cells.is_empty()
        });
        for (row, growths) in rows.into_iter().zip(probes.into_values()) {
            growths.iter().for_each(|(metric, samples)| builder.add(row, metric, samples));
        }
        builder.sort()
    }

    fn sort(self) -> Results {
        let mut names: Vec<(RowName, u32)> = self.rows.into_iter().collect();
        names.sort_unstable();
        let mut sorted_row = vec![0; names.len()];
        for (&(_, handle), row) in names.iter().zip(0..) {
            sorted_row[handle as usize] = row;
        }
        let columns = self.columns.into_iter().map(|(metric, mut cells)| {
            // Stable, so a row's samples stay in the order in which they came.
            cells.sort_by_key(|&(handle, _)| sorted_row[handle as usize]);
            let (rows, values) = cells.into_iter().map(|(handle, value)| (sorted_row[handle as usize], value)).unzip();
            (metric, Column { rows, values })
        });
        Results {
            columns: columns.collect(),
            failures: self.failures.into_iter().map(|(handle, error)| (sorted_row[handle as usize], error)).collect(),
            names: names.into_iter().map(|(name, _)| name).collect(),
            catalog: self.catalog,
            ..Results::default()
        }
    }
}
