//! Every difference between SQLite and PostgreSQL: connecting, migrating, beginning a transaction, locking, backing up,
//! the planner's statistics, and the codes of their errors.

use std::path::Path;
use std::pin::Pin;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::Migrator;
use sqlx::pool::PoolConnectionMetadata;
use sqlx::{AnyConnection, Connection, Executor};

use super::Store;
use crate::model::{ApiError, ErrorCode, limits};

pub(super) static SQLITE_MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");
pub(super) static POSTGRES_MIGRATIONS: Migrator = sqlx::migrate!("migrations/postgres");

/// How long a reader waits for a connection to PostgreSQL, which rides out a quick restart.
const ABSENCE: Duration = Duration::from_secs(5);
/// A shorter backlog of runs does not mislead PostgreSQL's planner, or not at much cost.
const LONG_BACKLOG: usize = 5000;

#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Sqlite,
    Postgres,
}

impl Dialect {
    pub(super) fn begin(self) -> &'static str {
        match self {
            // Taking the write lock at once spares a later upgrade, which can fail without waiting.
            Dialect::Sqlite => "BEGIN IMMEDIATE",
            Dialect::Postgres => "BEGIN",
        }
    }

    /// Ends a `SELECT` whose rows must stay as they are until the transaction ends.
    pub(super) fn lock(self) -> &'static str {
        match self {
            Dialect::Sqlite => "",
            Dialect::Postgres => "FOR NO KEY UPDATE",
        }
    }
}

impl Store {
    /// Opens `sqlite://FILE` or `postgres://…`, and brings its schema up to date.
    pub(crate) async fn open(url: &str) -> Result<Store> {
        sqlx::any::install_default_drivers();
        // No message repeats a PostgreSQL URL, which may hold a password.
        match url.split_once("://") {
            Some(("sqlite", file)) => {
                open_sqlite(file).await.with_context(|| format!("cannot open the database {file}"))
            }
            Some(("postgres" | "postgresql", _)) => {
                open_postgres(url).await.context("cannot open the PostgreSQL database")
            }
            _ => bail!("the database must be given as sqlite://FILE or postgres://USER@HOST/NAME"),
        }
    }

    /// For when no run waits any more. Statistics that PostgreSQL took during an import say that most runs do, and it
    /// would read them all to find none.
    pub(crate) async fn refresh_statistics(&self) -> Result<()> {
        if matches!(self.dialect, Dialect::Postgres) && self.examined.load(Ordering::Relaxed) >= LONG_BACKLOG {
            self.examined.store(0, Ordering::Relaxed);
            self.writer.execute("ANALYZE runs (analysed, unexamined)").await?;
        }
        Ok(())
    }
}

/// What the caller may be told of an error that passes when the database is well again.
pub(crate) fn outage(error: &anyhow::Error) -> Option<ApiError> {
    let is_full = match error.chain().find_map(|cause| cause.downcast_ref::<sqlx::Error>())? {
        sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed => false,
        sqlx::Error::Database(error) => match &*error.code()? {
            // PostgreSQL's codes have five characters. These are its lack of resources, connections and shutdowns.
            code if code.len() == 5 => {
                ["53", "08", "57P"].iter().any(|class| code.starts_with(class)).then(|| code == "53100")?
            }
            // SQLite's BUSY, IOERR and FULL, whatever their extensions.
            code => {
                [5, 10, 13].into_iter().find(|known| code.parse::<u32>().is_ok_and(|code| code & 0xff == *known))? == 13
            }
        },
        _ => return None,
    };
    let (reason, message) = match is_full {
        true => (
            ErrorCode::StorageFull,
            "the database's disk is full, so nothing was stored; send it again once there is room",
        ),
        false => {
            (ErrorCode::Unavailable, "the database does not answer; send the same again in a moment, which is safe")
        }
    };
    Some(ApiError { code: reason, message: message.into() })
}

/// Copies a SQLite database as of one moment into the empty file `to`. It neither upgrades it nor holds up its writers.
pub(crate) async fn back_up(url: &str, to: &Path) -> Result<()> {
    sqlx::any::install_default_drivers();
    let file =
        url.strip_prefix("sqlite://").context("only sqlite://FILE is copied this way; for PostgreSQL use pg_dump")?;
    let mut connection = AnyConnection::connect(&sqlite_url(file, "ro")?).await?;
    sqlx::query("VACUUM INTO $1").bind(to.to_str().context("its path is not UTF-8")?).execute(&mut connection).await?;
    Ok(connection.close().await?)
}

fn sqlite_url(file: &str, mode: &str) -> Result<String> {
    let path = url::Url::from_file_path(std::path::absolute(file)?).map_err(|()| anyhow!("not a file's path"))?;
    Ok(format!("sqlite://{}?mode={mode}", path.path()))
}

/// Looks before anything is written.
async fn refuse_if_newer(connection: &mut AnyConnection, known: &Migrator) -> Result<()> {
    // An empty database has no such table.
    let newest = sqlx::query_scalar("SELECT MAX(version) FROM _sqlx_migrations").fetch_one(connection).await;
    let newest: Option<i64> = newest.unwrap_or_default();
    if let Some(version) = newest.filter(|&version| !known.version_exists(version)) {
        bail!("a newer version of optrack has upgraded it, to schema {version}; it is left as it is, for that version");
    }
    Ok(())
}

async fn open_sqlite(file: &str) -> Result<Store> {
    let url = sqlite_url(file, "rwc")?;
    let pool = |size: u32, pragmas: &'static str| {
        let options = AnyPoolOptions::new().max_connections(size).test_before_acquire(false);
        options.after_connect(move |connection, _| Box::pin(async move { connection.execute(pragmas).await.map(drop) }))
    };
    use_write_ahead_log(&url).await?;
    let writer = pool(1, "PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL; PRAGMA cache_size = -12000")
        .connect(&url)
        .await?;
    // Each has a thread and a cache, and all contend for SQLite's locks.
    let readers =
        pool(2 * limits::cores() as u32, "PRAGMA busy_timeout = 30000; PRAGMA query_only = ON").connect(&url).await?;
    let store = Store::new(Dialect::Sqlite, readers, writer);
    // sqlx takes no lock for SQLite's migrations, and `token create` may start beside `serve`.
    let mut transaction = store.begin().await?;
    SQLITE_MIGRATIONS.run(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(store)
}

/// Outside a pool, which would answer a file that is no database by trying again until it times out.
async fn use_write_ahead_log(url: &str) -> Result<()> {
    const BUSY: &str = "5";
    let mut connection = AnyConnection::connect(url).await?;
    refuse_if_newer(&mut connection, &SQLITE_MIGRATIONS).await?;
    let mut tries = 1..100;
    // This is the one statement that SQLite refuses at once, without waiting, while another process runs it.
    while let Err(error) = connection.execute("PRAGMA journal_mode = WAL").await {
        let is_busy = error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == BUSY);
        if !is_busy || tries.next().is_none() {
            return Err(error.into());
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    Ok(connection.close().await?)
}

/// A connection in steady use is not worth a round trip before every query.
fn ping_if_idle(
    connection: &mut AnyConnection,
    about: PoolConnectionMetadata,
) -> Pin<Box<dyn Future<Output = sqlx::Result<bool>> + Send + '_>> {
    Box::pin(async move { Ok(about.idle_for < Duration::from_millis(200) || connection.ping().await.is_ok()) })
}

async fn open_postgres(url: &str) -> Result<Store> {
    let mut first = AnyConnection::connect(url).await?;
    refuse_if_newer(&mut first, &POSTGRES_MIGRATIONS).await?;
    POSTGRES_MIGRATIONS.run(&mut first).await?;
    first.close().await?;
    // Two pools, so that writers waiting for a project's lock cannot take the readers' connections.
    let readers = AnyPoolOptions::new()
        .max_connections(8)
        .acquire_timeout(ABSENCE)
        .test_before_acquire(false)
        .before_acquire(ping_if_idle)
        .connect_lazy(url)?;
    // A server that vanishes without closing its connection must not keep a project locked for the others.
    const LIMIT: &str = "SET idle_in_transaction_session_timeout = '2min'";
    let writer = AnyPoolOptions::new().max_connections(4);
    let writer =
        writer.after_connect(|connection, _| Box::pin(async move { connection.execute(LIMIT).await.map(drop) }));
    Ok(Store::new(Dialect::Postgres, readers, writer.connect_lazy(url)?))
}
