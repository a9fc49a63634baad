//! The values of a file or a benchmark on the two sides of a comparison.

use super::pair::{AlignedRow, Pair};
use super::paired;
use super::samples::{RowValues, SideValue};
use crate::model::{Aggregate, Metric, RowName, View};

pub(super) struct ValueReader<'a> {
    metric: Metric,
    views: [View<'a>; 2],
    aggregate: Aggregate,
    is_paired: bool,
}

impl<'a> ValueReader<'a> {
    pub(super) fn new(metric_name: &str, metric: Metric, pair: &Pair<'a>, aggregate: Aggregate) -> ValueReader<'a> {
        let views = [pair.from, pair.to].map(|side| side.results.view_to_compare(metric_name, metric));
        ValueReader { metric, views, aggregate, is_paired: aggregate == Aggregate::Best && pair.is_interleaved() }
    }

    fn samples(&self, row: &AlignedRow, side: usize) -> &'a [f64] {
        row.rows[side].map_or(&[], |index| self.views[side].samples(index))
    }

    pub(super) fn of_row(&self, row: &AlignedRow) -> RowValues {
        let samples = [0, 1].map(|side| self.samples(row, side));
        let mut sides = RowValues::unpaired(samples.map(|samples| SideValue::of(samples, self.metric, self.aggregate)));
        if self.is_paired
            && let Some(estimate) = paired::estimate(samples[0], samples[1])
        {
            for (value, mean) in sides.values.iter_mut().flatten().zip(estimate.means) {
                value.value = mean;
            }
            sides.paired = Some(estimate.variance);
        }
        sides
    }

    fn has_failed(&self, row: &AlignedRow, side: usize) -> bool {
        row.rows[side].is_some_and(|index| self.views[side].has_failed(index))
    }

    pub(super) fn failures(&self, rows: &[AlignedRow]) -> usize {
        rows.iter().filter(|row| self.has_failed(row, 0) || self.has_failed(row, 1)).count()
    }

    fn total(&self, values: impl Iterator<Item = SideValue>) -> Option<SideValue> {
        values.reduce(|total, file| total.with(file, self.metric))
    }

    /// Whether the benchmark of `rows` has a result of its own on that side.
    fn has_own(&self, rows: &[AlignedRow], side: usize) -> bool {
        rows[0].name.file.is_none() && rows[0].rows[side].is_some_and(|row| self.views[side].is_recorded(row))
    }

    /// One side's value for the whole benchmark, unless something in it failed there.
    fn whole(&self, rows: &[AlignedRow], side: usize) -> Option<SideValue> {
        if rows.iter().any(|row| self.has_failed(row, side)) {
            return None;
        }
        let parts = if self.has_own(rows, side) { &rows[..1] } else { rows };
        self.total(parts.iter().filter_map(|row| SideValue::of(self.samples(row, side), self.metric, self.aggregate)))
    }

    /// The old and the new value of the benchmark that `rows` belong to. Both values always cover the same work.
    pub(super) fn of_benchmark(&self, rows: &[AlignedRow]) -> RowValues {
        let files = &rows[usize::from(rows[0].name.file.is_none())..];
        let has_own = [0, 1].map(|side| self.has_own(rows, side));
        let wholes = || RowValues::unpaired([0, 1].map(|side| self.whole(rows, side)));
        // Code that is wrong on one side only may have gained anything by that, so nothing of it is compared.
        if files.iter().any(|row| row.name.is_run() && self.has_failed(row, 0) != self.has_failed(row, 1)) {
            return wholes();
        }
        // A benchmark's own result includes its failed files, so with a failure only the files can be compared.
        if files.is_empty() || (has_own.contains(&true) && self.failures(rows) == 0) {
            return if has_own == [true; 2] { self.of_row(&rows[0]) } else { wholes() };
        }
        let mut common: Vec<RowValues> = files.iter().map(|row| self.of_row(row)).collect();
        common.retain(|file| file.values.iter().all(Option::is_some));
        if common.is_empty() {
            let wholes = wholes();
            return if wholes.values.iter().all(Option::is_some) { RowValues::default() } else { wholes };
        }
        RowValues {
            values: [0, 1].map(|side| self.total(common.iter().filter_map(|file| file.values[side]))),
            paired: paired::variance_of_total(&common, self.metric),
        }
    }

    /// The files of a benchmark that both sides have, but that have a value only on the old side.
    pub(super) fn missing(&self, rows: &[AlignedRow]) -> Vec<RowName> {
        if self.has_own(rows, 1) {
            return Vec::new();
        }
        let is_lacking = |row: &&AlignedRow| {
            row.name.file.is_some()
                && row.rows[1].is_some()
                && !self.has_failed(row, 1)
                && self.samples(row, 1).is_empty()
                && !self.samples(row, 0).is_empty()
        };
        rows.iter().filter(is_lacking).map(|row| row.name.clone()).collect()
    }
}
