//! Writing a run as JSON, straight from its columns. As a [`RunDocument`] it would take ten times their memory.

use std::borrow::Borrow;

use serde::{Serialize, Serializer};

use super::RunDocument;
use super::fields::SamplesOf;
use crate::model::{Column, Results, Run};

/// A compact run is written by column if repeating the metrics' names in every result would take more than this.
const PLAIN_BYTES: usize = 4 << 20;

pub(crate) struct WrittenRun<R> {
    run: R,
    is_by_column: bool,
}

impl<R: Borrow<Run>> WrittenRun<R> {
    /// Writes each result with its own `metrics`, as result files have it.
    pub(crate) fn plain(run: R) -> WrittenRun<R> {
        WrittenRun { run, is_by_column: false }
    }

    /// Writes the run by column if it is large.
    pub(crate) fn compact(run: R) -> WrittenRun<R> {
        let columns = run.borrow().results.columns.iter();
        let bytes_of_names: usize = columns.map(|(name, column)| name.len() * column.values.len()).sum();
        WrittenRun { run, is_by_column: bytes_of_names > PLAIN_BYTES }
    }
}

/// Writes the items of the iterator that the function gives.
struct List<F>(F);

impl<I: Iterator<Item: Serialize>, F: Fn() -> I> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

#[derive(Serialize)]
struct Document<R, C> {
    #[serde(flatten)]
    head: RunDocument,
    results: R,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<C>,
}

#[derive(Serialize)]
struct WrittenResult<'a> {
    benchmark: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a String>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_map")]
    metrics: Vec<(&'a String, SamplesOf<'a>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
}

fn as_map<S: Serializer>(metrics: &[(&String, SamplesOf)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(metrics.iter().map(|(name, samples)| (name, samples)))
}

#[derive(Serialize)]
struct WrittenColumn<'a> {
    metric: &'a String,
    #[serde(skip_serializing_if = "Option::is_none")]
    results: Option<Vec<u32>>,
    values: Vec<SamplesOf<'a>>,
}

fn written_results(results: &Results, with_metrics: bool) -> impl Iterator<Item = WrittenResult<'_>> {
    let mut columns = Vec::new();
    if with_metrics {
        columns.extend(results.columns.iter().map(|(metric, column)| (metric, column.cells().peekable())));
    }
    results.names.iter().zip(0..).map(move |(name, row)| {
        let own =
            columns.iter_mut().filter_map(|(metric, cells)| Some((*metric, cells.next_if(|cell| cell.0 == row)?.1)));
        WrittenResult {
            benchmark: &name.benchmark,
            file: name.file.as_ref(),
            metrics: own.map(|(metric, samples)| (metric, SamplesOf(samples))).collect(),
            error: results.failures.get(&row),
        }
    })
}

fn written_column<'a>((metric, column): (&'a String, &'a Column)) -> WrittenColumn<'a> {
    let (rows, values): (Vec<u32>, Vec<_>) = column.cells().map(|(row, samples)| (row, SamplesOf(samples))).unzip();
    let is_dense = rows.iter().copied().eq(0..rows.len() as u32);
    WrittenColumn { metric, results: if is_dense { None } else { Some(rows) }, values }
}

impl<R: Borrow<Run>> Serialize for WrittenRun<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let run = self.run.borrow();
        let document = Document {
            head: RunDocument::head_of(run),
            results: List(|| written_results(&run.results, !self.is_by_column)),
            columns: if self.is_by_column {
                Some(List(|| run.results.columns.iter().map(written_column)))
            } else {
                None
            },
        };
        document.serialize(serializer)
    }
}
