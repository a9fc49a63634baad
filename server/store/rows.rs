//! Many small rows in few trips. The way of a statement to the database, and of a row from it, costs more than their
//! work does. So rows are inserted by the dozen, and read as one text that `string_agg` has made of them.

use anyhow::Result;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::placeholders;

/// SQLite looks each placeholder up in a list of them all, so longer statements grow slower again.
const ROWS_AT_ONCE: usize = 32;

#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Number(Option<i64>),
    Text(Option<&'a str>),
    Bytes(&'a [u8]),
}

impl From<i64> for Cell<'_> {
    fn from(number: i64) -> Self {
        Cell::Number(Some(number))
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Cell::Text(Some(text))
    }
}

/// Runs `INSERT INTO {table} VALUES {rows} {rest}`, and gives what that returns, in no order.
pub(super) async fn insert<const N: usize>(
    connection: &mut AnyConnection,
    (table, rest): (&'static str, &'static str),
    mut rows: &[[Cell<'_>; N]],
) -> Result<Vec<AnyRow>> {
    let mut returned = Vec::new();
    while !rows.is_empty() {
        // Few lengths, so that the statements stay prepared.
        let length = [ROWS_AT_ONCE, 8].into_iter().find(|&length| length <= rows.len()).unwrap_or(1);
        let batch;
        (batch, rows) = rows.split_at(length);
        let values = Vec::from_iter((0..length).map(|row| format!("({})", placeholders(1 + row * N, N))));
        let query = sqlx::query(AssertSqlSafe(format!("INSERT INTO {table} VALUES {} {rest}", values.join(","))));
        let query = batch.iter().flatten().fold(query, |query, cell| match *cell {
            Cell::Number(number) => query.bind(number),
            Cell::Text(text) => query.bind(text),
            Cell::Bytes(bytes) => query.bind(bytes),
        });
        returned.extend(query.fetch_all(&mut *connection).await?);
    }
    Ok(returned)
}

/// Between the cells of a text. Neither a name nor JSON can hold it.
const SEPARATOR: char = '\u{1f}';
const ESCAPE: char = '\u{1e}';

/// The SQL for one text of these columns of all rows. None may be null.
pub(super) fn joined(columns: &[&str]) -> String {
    let row = columns.join(&format!(" || '{SEPARATOR}' || "));
    format!("COALESCE(string_agg({row} || '{SEPARATOR}', ''), '')")
}

/// Reads what [`joined`] gave.
pub(super) fn cells<const N: usize>(text: &str) -> impl Iterator<Item = [&str; N]> {
    let mut cells = text.split_terminator(SEPARATOR);
    std::iter::from_fn(move || {
        cells
            .next()
            .map(|first| std::array::from_fn(|at| if at == 0 { first } else { cells.next().unwrap_or_default() }))
    })
}

pub(super) fn integers<const N: usize>(text: String) -> Result<Vec<[i64; N]>> {
    let numbers: Vec<i64> = text.split_terminator(SEPARATOR).map(str::parse).collect::<Result<_, _>>()?;
    Ok(numbers.as_chunks().0.to_vec())
}

/// The SQL that makes a column fit for [`joined`], whatever text it holds, or none.
pub(super) fn escaped(column: &str) -> String {
    format!("COALESCE('+' || REPLACE(REPLACE({column}, '{ESCAPE}', '{ESCAPE}e'), '{SEPARATOR}', '{ESCAPE}s'), '')")
}

pub(super) fn unescape(cell: &str) -> Option<String> {
    let mut parts = cell.strip_prefix('+')?.split(ESCAPE);
    let first = parts.next()?.to_owned();
    Some(parts.fold(first, |mut text, part| {
        text.push(if part.starts_with('s') { SEPARATOR } else { ESCAPE });
        text + part.get(1..).unwrap_or_default()
    }))
}
