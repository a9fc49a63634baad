//! Opening and backing up a SQLite database.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use backon::{ConstantBuilder, Retryable};
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Connection, Executor};

use super::connection::Pools;
use super::dialect::Dialect;
use super::migrations::{migrator, refuse_newer_schema};
use super::outage::is_sqlite_busy;
use crate::model::limits;

const WRITER_PRAGMAS: &str = "PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL; PRAGMA cache_size = -12000";
const READER_PRAGMAS: &str = "PRAGMA busy_timeout = 30000; PRAGMA query_only = ON";
/// Each reading connection has a thread and a cache, and all of them contend for SQLite's locks.
const READERS_PER_CORE: u32 = 2;
const WHILE_BUSY: ConstantBuilder = ConstantBuilder::new().with_delay(Duration::from_millis(50)).with_max_times(100);

pub(super) async fn open(file: &str) -> Result<Pools> {
    let url = url_of(file, "rwc")?;
    // These first steps use no pool, which would try again and again to open a file that is not a database.
    let mut connection = AnyConnection::connect(&url).await?;
    refuse_newer_schema(&mut connection, Dialect::Sqlite).await?;
    connection.close().await?;
    // SQLite refuses this one statement at once, without waiting, while another process runs it.
    (|| use_write_ahead_log(&url)).retry(WHILE_BUSY).when(is_sqlite_busy).await?;

    let writers = connect_pool(&url, 1, WRITER_PRAGMAS).await?;
    let readers = connect_pool(&url, READERS_PER_CORE * limits::cores() as u32, READER_PRAGMAS).await?;
    // sqlx takes no lock for SQLite's migrations, and `token create` may start at the same time as `serve`.
    let mut transaction = writers.begin_with(Dialect::Sqlite.begin()).await?;
    migrator(Dialect::Sqlite).run(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(Pools { readers, writers })
}

async fn use_write_ahead_log(url: &str) -> sqlx::Result<()> {
    let mut connection = AnyConnection::connect(url).await?;
    connection.execute("PRAGMA journal_mode = WAL").await?;
    connection.close().await
}

async fn connect_pool(url: &str, size: u32, pragmas: &'static str) -> sqlx::Result<AnyPool> {
    AnyPoolOptions::new()
        .max_connections(size)
        .test_before_acquire(false)
        .after_connect(move |connection, _| Box::pin(async move { connection.execute(pragmas).await.map(drop) }))
        .connect(url)
        .await
}

fn url_of(file: &str, mode: &str) -> Result<String> {
    let path = url::Url::from_file_path(std::path::absolute(file)?).map_err(|()| anyhow!("not a file's path"))?;
    Ok(format!("sqlite://{}?mode={mode}", path.path()))
}

/// Copies the database, as it is at one moment, into the empty file `copy`. This neither upgrades the database nor holds
/// up its writers.
pub(crate) async fn back_up(url: &str, copy: &Path) -> Result<()> {
    sqlx::any::install_default_drivers();
    let file =
        url.strip_prefix("sqlite://").context("only sqlite://FILE is copied this way; for PostgreSQL use pg_dump")?;
    let mut connection = AnyConnection::connect(&url_of(file, "ro")?).await?;
    let copy = copy.to_str().context("its path is not UTF-8")?;
    sqlx::query("VACUUM INTO $1").bind(copy).execute(&mut connection).await?;
    Ok(connection.close().await?)
}
