//! Opening a PostgreSQL database.

use std::time::Duration;

use anyhow::Result;
use futures_util::future::BoxFuture;
use sqlx::any::AnyPoolOptions;
use sqlx::pool::PoolConnectionMetadata;
use sqlx::{AnyConnection, Connection, Executor};

use super::connection::Pools;
use super::dialect::Dialect;
use super::migrations::{migrator, refuse_newer_schema};

const READERS: u32 = 8;
const WRITERS: u32 = 4;
/// How long a reader waits for a connection. This is long enough for a quick restart of the database.
const READER_TIMEOUT: Duration = Duration::from_secs(5);
/// A connection that was used more recently than this is not worth a round trip to test it.
const PING_AFTER: Duration = Duration::from_millis(200);
/// A server that vanishes without closing its connection must not keep a project locked for the other servers.
const LIMIT_IDLE_TRANSACTIONS: &str = "SET idle_in_transaction_session_timeout = '2min'";

pub(super) async fn open(url: &str) -> Result<Pools> {
    let mut connection = AnyConnection::connect(url).await?;
    refuse_newer_schema(&mut connection, Dialect::Postgres).await?;
    migrator(Dialect::Postgres).run(&mut connection).await?;
    connection.close().await?;

    let readers = AnyPoolOptions::new()
        .max_connections(READERS)
        .acquire_timeout(READER_TIMEOUT)
        .test_before_acquire(false)
        .before_acquire(ping_if_idle)
        .connect_lazy(url)?;
    let writers = AnyPoolOptions::new()
        .max_connections(WRITERS)
        .after_connect(|connection, _| Box::pin(async { connection.execute(LIMIT_IDLE_TRANSACTIONS).await.map(drop) }))
        .connect_lazy(url)?;
    Ok(Pools { readers, writers })
}

fn ping_if_idle(connection: &mut AnyConnection, usage: PoolConnectionMetadata) -> BoxFuture<'_, sqlx::Result<bool>> {
    Box::pin(async move { Ok(usage.idle_for < PING_AFTER || connection.ping().await.is_ok()) })
}
