//! Where a query is sent: to a pool, or into a transaction.

use std::ops::Deref;

use anyhow::Result;
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AnyPool};
use tokio::sync::Mutex;

use super::dialect::Dialect;

/// A query takes a `&Connection`, and so works inside and outside a transaction alike.
pub(crate) struct Connection {
    pub(super) dialect: Dialect,
    target: Target,
}

enum Target {
    /// Each query borrows a connection from the pool, and returns it at once.
    Pool(AnyPool),
    Transaction(Mutex<sqlx::Transaction<'static, Any>>),
}

impl Connection {
    pub(super) fn to_pool(dialect: Dialect, pool: AnyPool) -> Connection {
        Connection { dialect, target: Target::Pool(pool) }
    }

    pub(super) async fn fetch(&self, query: Query<'static, Any, AnyArguments>) -> Result<Vec<AnyRow>> {
        match &self.target {
            Target::Pool(pool) => Ok(query.fetch_all(pool).await?),
            Target::Transaction(transaction) => Ok(query.fetch_all(&mut **transaction.lock().await).await?),
        }
    }

    /// Returns the number of rows that the query changed.
    pub(super) async fn execute(&self, query: Query<'static, Any, AnyArguments>) -> Result<u64> {
        let outcome = match &self.target {
            Target::Pool(pool) => query.execute(pool).await?,
            Target::Transaction(transaction) => query.execute(&mut **transaction.lock().await).await?,
        };
        Ok(outcome.rows_affected())
    }
}

/// A transaction is rolled back if it is dropped without [`Transaction::commit`].
pub(crate) struct Transaction(Connection);

impl Transaction {
    pub(super) async fn begin(dialect: Dialect, pool: &AnyPool) -> Result<Transaction> {
        let transaction = pool.begin_with(dialect.begin()).await?;
        Ok(Transaction(Connection { dialect, target: Target::Transaction(Mutex::new(transaction)) }))
    }

    pub(crate) async fn commit(self) -> Result<()> {
        if let Target::Transaction(transaction) = self.0.target {
            transaction.into_inner().commit().await?;
        }
        Ok(())
    }
}

impl Deref for Transaction {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

/// An open database has separate pools, so that writers that wait for a lock cannot use up the readers' connections.
pub(super) struct Pools {
    pub readers: AnyPool,
    pub writers: AnyPool,
}
