//! Inserting many rows with few statements. A round trip to the database costs more than inserting one row does.

use anyhow::Result;

use super::connection::Connection;
use super::query::{composed_query, placeholders};
use super::values::{FromRow, SqlValue};

/// How many rows a statement may have. There are only three sizes, so that all the statements stay prepared. SQLite
/// looks each placeholder up in a list of them all, so longer statements are slower again.
const STATEMENT_SIZES: [usize; 3] = [32, 8, 1];

/// `INSERT INTO {table} VALUES … {ending}`, for rows of `N` columns.
pub(crate) struct BulkInsert<const N: usize> {
    table: &'static str,
    ending: &'static str,
    rows: Vec<[SqlValue; N]>,
}

impl<const N: usize> BulkInsert<N> {
    /// `table` includes the list of columns. `ending` may hold `ON CONFLICT` and `RETURNING` clauses.
    pub(crate) fn new(table: &'static str, ending: &'static str) -> BulkInsert<N> {
        BulkInsert { table, ending, rows: Vec::new() }
    }

    pub(crate) fn add(&mut self, row: [SqlValue; N]) {
        self.rows.push(row);
    }

    pub(crate) async fn execute(self, db: &Connection) -> Result<()> {
        self.fetch_all::<()>(db).await.map(drop)
    }

    /// Inserts the rows in the order in which they were added, and gives what `RETURNING` selects, in any order.
    pub(crate) async fn fetch_all<T: FromRow>(self, db: &Connection) -> Result<Vec<T>> {
        let mut rows = self.rows.into_iter();
        let mut returned = Vec::new();
        while let Some(size) = STATEMENT_SIZES.into_iter().find(|&size| size <= rows.len()) {
            let tuples = Vec::from_iter((0..size).map(|row| format!("({})", placeholders(1 + row * N, N))));
            let insert =
                composed_query(format!("INSERT INTO {} VALUES {} {}", self.table, tuples.join(","), self.ending));
            let insert = insert.bind_values(rows.by_ref().take(size).flatten());
            returned.extend(insert.fetch_all::<T>(db).await?);
        }
        Ok(returned)
    }
}
