//! A run's values, held as one sparse column per metric.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{COUNTS, Catalog, Column, Metric, PASS_TIME, Programs, REMARKS, Repeatability, RowName};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Results {
    /// Sorted and distinct. A row is an index into this.
    pub names: Arc<[RowName]>,
    /// Every metric of the run has a column. The column is empty if the metric was not loaded from the database.
    pub columns: BTreeMap<String, Column>,
    /// A row that failed once stays failed, whatever samples other executions gave it.
    pub failures: BTreeMap<u32, String>,
    /// Only totals have a layout, which is a checksum of which files had which metrics. Totals have none if a timing has
    /// several samples, or if they were stored in blob format 1.
    pub layout: Option<u32>,
    /// Totals keep here what [`Results::repeatability`] said of the files that they were added up from, by metric.
    pub repeatability_of_files: BTreeMap<String, Repeatability>,
    pub programs: Programs,
    /// Says what the metrics are.
    pub catalog: Arc<Catalog>,
    /// Two runs have the same text here if they were measured in interleaved rounds, so that their samples form pairs.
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

    /// Whether these totals have too many values of passes to keep a series of each. That happens when a folder holds a
    /// file of statistics for every source, so that each source is a benchmark.
    pub(crate) fn is_wide(&self) -> bool {
        const MOST_SERIES: usize = 50_000;
        let of_passes = || self.columns.keys().filter(|name| self.metric(name).is_of_a_pass(name)).count();
        self.names.len() * self.columns.len() > MOST_SERIES && self.names.len() * of_passes() > MOST_SERIES
    }

    pub(crate) fn has_counters(&self) -> bool {
        self.columns.keys().any(|name| self.metric(name).is_counter())
    }

    /// A compiler reports either all its statistics or none, and the same holds for its remarks. So a counter that the
    /// run lacks is zero if the run has any other counter from the same source.
    fn has_counters_like(&self, name: &str) -> bool {
        let is_alike = |other: &String| other.starts_with(REMARKS) == name.starts_with(REMARKS);
        self.columns.keys().any(|other| is_alike(other) && self.metric(other).is_counter())
    }

    /// Whether `name` is the time of a pass, and the run has such times from the same report.
    fn has_pass_times_like(&self, name: &str) -> bool {
        let Some((report, _)) = name.strip_prefix(PASS_TIME).and_then(|rest| rest.split_once('.')) else {
            return false;
        };
        let prefix = format!("{PASS_TIME}{report}.");
        self.columns.range(prefix.clone()..).next().is_some_and(|(other, _)| other.starts_with(&prefix))
    }

    /// The view for a comparison of two runs. There, a pass that did not run took no time.
    pub(crate) fn view_to_compare(&self, name: &str, metric: Metric) -> View<'_> {
        let view = self.view_as(name, metric);
        View {
            absent_is_zero: view.absent_is_zero || (view.column.is_none() && self.has_pass_times_like(name)),
            ..view
        }
    }

    pub(crate) fn view(&self, name: &str) -> View<'_> {
        self.view_as(name, self.metric(name))
    }

    /// Like [`Results::view`], for a caller that knows more about the metric than the catalog does.
    pub(crate) fn view_as(&self, name: &str, metric: Metric) -> View<'_> {
        let column = self.columns.get(name);
        let absent_is_zero = metric.is_counter() && (column.is_some() || self.has_counters_like(name));
        View { metric, column, failures: &self.failures, absent_is_zero }
    }

    /// How well one of the [`COUNTS`] repeats. It is `None` unless some row was counted twice.
    pub(crate) fn repeatability(&self, metric_name: &str) -> Option<Repeatability> {
        if let Some(known) = self.repeatability_of_files.get(metric_name) {
            return Some(known.clone());
        }
        Repeatability::of_counts(&self.names, self.columns.get(metric_name)?, &self.failures)
    }

    /// Whether the compiler or a program has been seen to execute another number of instructions each time.
    pub(crate) fn has_varying_counts(&self) -> bool {
        COUNTS.iter().any(|metric_name| self.has_varying_counts_of(metric_name))
    }

    pub(crate) fn has_varying_counts_of(&self, metric_name: &str) -> bool {
        matches!(self.repeatability(metric_name), Some(Repeatability::Varying(_)))
    }

    /// Returns the rows that [`Results::totals`] has for results with these `names`.
    pub(crate) fn benchmarks(names: &[RowName]) -> Arc<[RowName]> {
        let groups = names.chunk_by(|a, b| a.benchmark == b.benchmark);
        groups.map(|group| RowName::of_benchmark(&group[0].benchmark)).collect()
    }

    /// Adds up the files, so that each benchmark has one row.
    ///
    /// The first sample of a row is the total of each file's least sample. If the samples differ, a second one follows
    /// with the total of the greatest samples, so the totals alone show whether a value is steady. A benchmark with a
    /// failed file is a failure with an empty text.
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
            repeatability_of_files: COUNTS
                .iter()
                .filter_map(|&name| Some((name.to_owned(), self.repeatability(name)?)))
                .collect(),
            programs: self.programs.iter().map(|(name, program)| (name.clone(), program.without_text())).collect(),
            catalog: self.catalog.clone(),
            interleaved: None,
        }
    }

    fn layout(&self) -> Option<u32> {
        let mut checksum = crc32fast::Hasher::new();
        const END_OF_COLUMN: u32 = u32::MAX;
        let is_benchmark_row = |row: u32| self.names[row as usize].file.is_none();
        for (metric_name, column) in &self.columns {
            let has_several_samples = !column.rows.is_sorted_by(|a, b| a < b);
            // Of repeated counts, a comparison needs only the repeatability, which the totals have.
            if has_several_samples && !COUNTS.contains(&metric_name.as_str()) {
                return None;
            }
            // A counter that a file lacks is zero, so it does not matter which files have it. A benchmark's own result
            // does matter, because it replaces the total of its files.
            let is_counter = self.metric(metric_name).is_counter();
            let rows = column.cells().map(|(row, _)| row).filter(|&row| !is_counter || is_benchmark_row(row));
            checksum.update(&Vec::from_iter(rows.chain([END_OF_COLUMN]).flat_map(u32::to_le_bytes)));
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
