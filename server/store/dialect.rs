//! Every difference between SQLite and PostgreSQL: connecting, migrating, beginning a transaction and locking.

use anyhow::{Context, Result, anyhow, bail};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::Migrator;
use sqlx::{AnyConnection, Connection, Executor};

use super::Store;

pub(super) static SQLITE_MIGRATIONS: Migrator = sqlx::migrate!("migrations/sqlite");
pub(super) static POSTGRES_MIGRATIONS: Migrator = sqlx::migrate!("migrations/postgres");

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
}

async fn open_sqlite(file: &str) -> Result<Store> {
    let path = url::Url::from_file_path(std::path::absolute(file)?).map_err(|()| anyhow!("not a file's path"))?;
    let url = format!("sqlite://{}?mode=rwc", path.path());
    let pool = |size: u32, pragmas: &'static str| {
        let options = AnyPoolOptions::new().max_connections(size).test_before_acquire(false);
        options.after_connect(move |connection, _| Box::pin(async move { connection.execute(pragmas).await.map(drop) }))
    };
    use_write_ahead_log(&url).await?;
    let writer = pool(1, "PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL").connect(&url).await?;
    let readers = pool(8, "PRAGMA busy_timeout = 30000; PRAGMA query_only = ON").connect(&url).await?;
    let store = Store { dialect: Dialect::Sqlite, readers, writer };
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

async fn open_postgres(url: &str) -> Result<Store> {
    let mut first = AnyConnection::connect(url).await?;
    POSTGRES_MIGRATIONS.run(&mut first).await?;
    first.close().await?;
    // Two pools, so that writers waiting for a project's lock cannot take the readers' connections.
    let readers = AnyPoolOptions::new().max_connections(8).connect_lazy(url)?;
    // A server that vanishes without closing its connection must not keep a project locked for the others.
    const LIMIT: &str = "SET idle_in_transaction_session_timeout = '2min'";
    let writer = AnyPoolOptions::new().max_connections(4);
    let writer =
        writer.after_connect(|connection, _| Box::pin(async move { connection.execute(LIMIT).await.map(drop) }));
    Ok(Store { dialect: Dialect::Postgres, readers, writer: writer.connect_lazy(url)? })
}
