//! Writing many rows with few statements. A statement's trip to the database costs more than a row does.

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
