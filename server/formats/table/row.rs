//! A row of a table, before its values are read.

use csv::StringRecord;

use super::status::RowStatus;

pub(super) struct CsvRow<'r> {
    pub cells: &'r StringRecord,
    /// The index of the row's run among the drafts.
    pub run: usize,
    pub benchmark: &'r str,
    pub file: Option<&'r str>,
    pub outcome: RowStatus,
    /// The text of a failure.
    pub error: String,
}

impl CsvRow<'_> {
    pub fn name(&self) -> String {
        self.file.map_or_else(|| self.benchmark.into(), |file| format!("{}/{file}", self.benchmark))
    }
}
