//! Finds the header and the rows in the text of a table.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::columns::{Columns, is_same};
use super::google_benchmark;
use crate::formats::draft::Problem;

/// How far down the header may be.
const MAX_TITLE_ROWS: usize = 50;

/// A table as it is written, without its title, its blank rows and any repeats of its header.
pub(super) struct Grid {
    pub delimiter: u8,
    pub headings: StringRecord,
    pub rows: Vec<StringRecord>,
}

impl Grid {
    pub fn read(text: &str, columns: &Columns) -> Result<Grid, Problem> {
        let key = columns.benchmark_column.as_deref().unwrap_or("benchmark");
        let is_header = |row: &StringRecord| {
            let has_key = row.iter().any(|cell| is_same(cell, key) || is_same(columns.renamed(cell), key));
            (has_key && row.iter().filter(|cell| !cell.is_empty()).count() > 1) || google_benchmark::is_header(row)
        };
        let found = [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
            let mut rows = builder.from_reader(text.as_bytes()).into_records();
            let headings = rows.by_ref().take(MAX_TITLE_ROWS + 1).flatten().find(is_header)?;
            Some((delimiter, headings, rows))
        });
        let (delimiter, headings, rows) = found.ok_or_else(|| {
            format!("it is neither JSON nor a table with a column \"{key}\" beside those of its metrics; --benchmark-column names another")
        })?;
        let mut rows: Vec<StringRecord> = rows.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        if let Some(last) = rows.last() {
            check_quotes(text, last)?;
        }
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()) && !row.iter().eq(&headings));
        Ok(Grid { delimiter, headings, rows })
    }
}

/// The line on which `row` starts. The CSV reader's own position points at any blank lines before the row.
pub(super) fn line(text: &str, row: &StringRecord) -> u64 {
    row.position().map_or(0, |position| {
        let blank = text.bytes().skip(position.byte() as usize).take_while(|byte| b"\r\n".contains(byte));
        position.line() + blank.filter(|&byte| byte == b'\n').count() as u64
    })
}

/// Refuses a quote that is never closed, which would turn all the rows below it into one cell.
fn check_quotes(text: &str, last: &StringRecord) -> Result<(), Problem> {
    let rest = text.bytes().skip(last.position().map_or(0, |position| position.byte() as usize));
    if rest.filter(|&byte| byte == b'"').count() % 2 == 1 && last.iter().any(|cell| cell.contains(['\n', '\r'])) {
        return Err(format!("line {}: a quote is never closed", line(text, last)));
    }
    Ok(())
}
