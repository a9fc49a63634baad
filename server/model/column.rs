//! The rows of a run, and the samples that one metric has for them.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Metric;

/// A benchmark's own result has no file, and so sorts before its files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub(crate) struct RowName {
    pub benchmark: String,
    pub file: Option<String>,
}

/// The row of a benchmark that measures its linking.
pub(crate) const LINK_ROW: &str = "(link)";
/// The row of a benchmark that measures its program.
pub(crate) const RUN_ROW: &str = "(run)";
/// If a whole build does not finish, each benchmark gets a failed row with this name, so that partial totals are not
/// mistaken for complete totals.
pub(crate) const BUILD_ROW: &str = "(build)";

impl RowName {
    pub(crate) fn new(benchmark: &str, file: &str) -> RowName {
        RowName { benchmark: benchmark.to_owned(), file: Some(file.to_owned()) }
    }

    pub(crate) fn is_unfinished_build(&self) -> bool {
        self.file.as_deref() == Some(BUILD_ROW)
    }

    pub(crate) fn is_run(&self) -> bool {
        self.file.as_deref() == Some(RUN_ROW)
    }

    /// Whether the row measures the compilation of one file.
    pub(crate) fn is_input(&self) -> bool {
        self.file.is_some() && !self.is_link_or_run() && !self.is_unfinished_build()
    }

    pub(crate) fn is_link_or_run(&self) -> bool {
        matches!(self.file.as_deref(), Some(LINK_ROW | RUN_ROW))
    }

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

    /// Returns each row that has samples, together with those samples.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (u32, &[f64])> {
        let mut rest = self.values.as_slice();
        self.rows.chunk_by(|a, b| a == b).map(move |rows| {
            let samples;
            (samples, rest) = rest.split_at(rows.len());
            (rows[0], samples)
        })
    }
}

/// Returns a glob that matches only this name of a benchmark or a file.
pub(crate) fn literal_glob(name: &str) -> String {
    globset::escape(&name.replace('\\', "\\\\"))
}
