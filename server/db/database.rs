//! An open database.

use anyhow::{Context, Result, bail};

use super::connection::{Connection, Pools, Transaction};
use super::dialect::Dialect;
use super::query::query;
use super::{postgres, sqlite};

pub(crate) struct Database {
    dialect: Dialect,
    pools: Pools,
    reader: Connection,
    writer: Connection,
}

impl Database {
    /// Opens `sqlite://FILE` or `postgres://…`, and brings its schema up to date.
    pub(crate) async fn open(url: &str) -> Result<Database> {
        sqlx::any::install_default_drivers();
        // No message repeats a PostgreSQL URL, because it may hold a password.
        let (dialect, pools) = match url.split_once("://") {
            Some(("sqlite", file)) => {
                (Dialect::Sqlite, sqlite::open(file).await.with_context(|| format!("cannot open the database {file}"))?)
            }
            Some(("postgres" | "postgresql", _)) => {
                (Dialect::Postgres, postgres::open(url).await.context("cannot open the PostgreSQL database")?)
            }
            _ => bail!("the database must be given as sqlite://FILE or postgres://USER@HOST/NAME"),
        };
        let reader = Connection::to_pool(dialect, pools.readers.clone());
        let writer = Connection::to_pool(dialect, pools.writers.clone());
        Ok(Database { dialect, pools, reader, writer })
    }

    /// Use this for reading outside a transaction.
    pub(crate) fn reader(&self) -> &Connection {
        &self.reader
    }

    /// Use this for a write that is a single statement. SQLite has one writing connection, so a task that has begun a
    /// transaction would wait here for itself.
    pub(crate) fn writer(&self) -> &Connection {
        &self.writer
    }

    pub(crate) async fn begin(&self) -> Result<Transaction> {
        Transaction::begin(self.dialect, &self.pools.writers).await
    }

    /// Runs an `ANALYZE` statement on PostgreSQL. SQLite's planner works without statistics.
    pub(crate) async fn refresh_statistics(&self, statement: &'static str) -> Result<()> {
        if self.dialect == Dialect::Postgres {
            query(statement).execute(&self.writer).await?;
        }
        Ok(())
    }

    pub(crate) async fn close(&self) {
        self.pools.readers.close().await;
        self.pools.writers.close().await;
    }
}
