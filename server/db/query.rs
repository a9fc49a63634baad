//! Building and running a query.

use std::borrow::Cow;

use anyhow::{Context, Result};
use futures_util::future::BoxFuture;
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::{Any, AssertSqlSafe};

use super::connection::Connection;
use super::values::{FromRow, Parameter, RowReader, SqlValue};

/// How many ids, or other values of a list, one statement names.
pub(crate) const IDS_PER_QUERY: usize = 1000;

/// The parameters are `$1`, `$2` and so on, in the order in which they are bound.
#[derive(Clone)]
#[must_use]
pub(crate) struct Query {
    sql: Cow<'static, str>,
    parameters: Vec<SqlValue>,
    /// Whether the connection keeps the statement prepared. That is a waste for a text that does not come again.
    stays_prepared: bool,
    locks_rows: bool,
}

pub(crate) fn query(sql: &'static str) -> Query {
    Query { sql: sql.into(), parameters: Vec::new(), stays_prepared: true, locks_rows: false }
}

/// `sql` must be put together from constants only. A user's text must be bound as a parameter.
pub(crate) fn composed_query(sql: String) -> Query {
    Query { sql: sql.into(), ..query("") }
}

/// Returns `count` placeholders, from `$first` on, with commas between them.
pub(super) fn placeholders(first: usize, count: usize) -> String {
    Vec::from_iter((first..first + count).map(|number| format!("${number}"))).join(",")
}

impl Query {
    pub(crate) fn bind(mut self, parameter: impl Parameter) -> Query {
        self.parameters.push(parameter.to_sql());
        self
    }

    pub(super) fn bind_values(mut self, values: impl IntoIterator<Item = SqlValue>) -> Query {
        self.parameters.extend(values);
        self
    }

    /// Binds `list`, which must not be empty, and puts its placeholders where the text has `marker`.
    pub(crate) fn bind_list(mut self, marker: &str, list: &[impl Parameter]) -> Query {
        self.sql = self.sql.replace(marker, &placeholders(self.parameters.len() + 1, list.len())).into();
        self.stays_prepared &= list.len() == 1;
        self.bind_values(list.iter().map(Parameter::to_sql))
    }

    /// Spells out `ids`, which must not be empty, where the text has `{ids}`. Integers cannot carry SQL.
    pub(crate) fn with_ids<I: Copy + Into<i64>>(mut self, ids: &[I]) -> Query {
        let list = Vec::from_iter(ids.iter().map(|&id| id.into().to_string())).join(",");
        self.sql = self.sql.replace("{ids}", &list).into();
        self.stays_prepared = false;
        self
    }

    /// Use this after a list that is usually the same from one call to the next.
    pub(crate) fn keep_prepared(mut self) -> Query {
        self.stays_prepared = true;
        self
    }

    /// Keeps other transactions from changing the selected rows until this transaction ends.
    pub(crate) fn lock_rows(mut self) -> Query {
        self.locks_rows = true;
        self
    }

    pub(crate) async fn fetch_all<T: FromRow>(self, db: &Connection) -> Result<Vec<T>> {
        self.fetch_rows(db).await?.into_iter().map(|row| RowReader::of_row(&row).read()).collect()
    }

    /// The query must give at most one row.
    pub(crate) async fn fetch_optional<T: FromRow>(self, db: &Connection) -> Result<Option<T>> {
        self.fetch_rows(db).await?.first().map(|row| RowReader::of_row(row).read()).transpose()
    }

    pub(crate) async fn fetch_one<T: FromRow>(self, db: &Connection) -> Result<T> {
        self.fetch_optional(db).await?.context("a row that must exist is missing from the database")
    }

    /// The query must give at most one row.
    pub(crate) async fn exists(self, db: &Connection) -> Result<bool> {
        Ok(!self.fetch_rows(db).await?.is_empty())
    }

    /// Runs the query for each batch of `ids`, as [`Query::with_ids`] puts them in, and joins the rows.
    pub(crate) async fn fetch_for_ids<T: FromRow, I>(self, db: &Connection, ids: &[I]) -> Result<Vec<T>>
    where
        I: Copy + Into<i64>,
    {
        let mut rows = Vec::new();
        for batch in ids.chunks(IDS_PER_QUERY) {
            rows.extend(self.clone().with_ids(batch).fetch_all::<T>(db).await?);
        }
        Ok(rows)
    }

    pub(crate) async fn execute(self, db: &Connection) -> Result<()> {
        self.changes_any_row(db).await.map(drop)
    }

    /// Runs the statement for each batch of `ids`.
    pub(crate) async fn execute_for_ids<I: Copy + Into<i64>>(self, db: &Connection, ids: &[I]) -> Result<()> {
        for batch in ids.chunks(IDS_PER_QUERY) {
            self.clone().with_ids(batch).execute(db).await?;
        }
        Ok(())
    }

    /// Runs the statement, and returns whether it inserted, updated or deleted anything.
    pub(crate) fn changes_any_row(self, db: &Connection) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move { Ok(db.execute(self.into_statement(db)).await? > 0) })
    }

    /// The futures are boxed here, so that sqlx's large ones are compiled once, and not into every caller's.
    fn fetch_rows(self, db: &Connection) -> BoxFuture<'_, Result<Vec<AnyRow>>> {
        Box::pin(db.fetch(self.into_statement(db)))
    }

    fn into_statement(self, db: &Connection) -> sqlx::query::Query<'static, Any, AnyArguments> {
        let mut sql = self.sql.into_owned();
        if self.locks_rows {
            sql = format!("{sql} {}", db.dialect.lock_rows());
        }
        let mut statement = sqlx::query(AssertSqlSafe(sql)).persistent(self.stays_prepared);
        for parameter in self.parameters {
            statement = match parameter {
                SqlValue::Integer(number) => statement.bind(number),
                SqlValue::Text(text) => statement.bind(text),
                SqlValue::Blob(bytes) => statement.bind(bytes),
            };
        }
        statement
    }
}
