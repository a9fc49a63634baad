//! An empty database for each test. The server's unit tests use this file too.

use std::time::Duration;

use tempfile::TempDir;
use tokio::time::timeout;

const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Database {
    pub url: String,
    _folder: Option<TempDir>,
}

impl Database {
    /// Opens a connection that bypasses the server. A query that waits for a lock fails in the end: SQLite has its busy
    /// timeout, and PostgreSQL gets a statement timeout here.
    pub async fn connect(&self) -> sqlx::AnyConnection {
        sqlx::any::install_default_drivers();
        let file = self.url.strip_prefix("sqlite://").map(|file| url::Url::from_file_path(file).unwrap());
        let url = file.map_or(self.url.clone(), |file| format!("sqlite://{}?mode=rwc", file.path()));
        let connecting = <sqlx::AnyConnection as sqlx::Connection>::connect(&url);
        let mut connection = timeout(TIMEOUT, connecting).await.unwrap().unwrap();
        if url.starts_with("postgres") {
            let sql = sqlx::AssertSqlSafe(format!("SET statement_timeout = {}", TIMEOUT.as_millis()));
            sqlx::query(sql).execute(&mut connection).await.unwrap();
        }
        connection
    }

    pub fn at(url: String) -> Database {
        Database { url, _folder: None }
    }

    pub fn sqlite() -> Database {
        let folder = tempfile::Builder::new().prefix("optrack 100% é").tempdir().unwrap();
        Database { url: format!("sqlite://{}/test.db", folder.path().display()), _folder: Some(folder) }
    }

    /// A new schema in the scratch database that `OPTRACK_TEST_POSTGRES` names.
    pub async fn postgres() -> Database {
        let server = std::env::var("OPTRACK_TEST_POSTGRES").expect("OPTRACK_TEST_POSTGRES must be a postgres:// URL");
        let schema = format!("test_{:x}", getrandom::u64().unwrap());
        let mut connection = Database::at(server.clone()).connect().await;
        sqlx::query(sqlx::AssertSqlSafe(format!("CREATE SCHEMA {schema}"))).execute(&mut connection).await.unwrap();
        let mut url = url::Url::parse(&server).unwrap();
        url.query_pairs_mut().append_pair("options[search_path]", &schema);
        Database::at(url.into())
    }
}

/// Turns each `async fn name(&Database)` into two tests, one for SQLite and one for PostgreSQL.
macro_rules! on_both_databases {
    ($($name:ident),+ $(,)?) => {
        mod sqlite {$(
            #[tokio::test(flavor = "multi_thread")]
            async fn $name() {
                super::$name(&super::Database::sqlite()).await
            }
        )+}
        mod postgres {$(
            #[tokio::test(flavor = "multi_thread")]
            #[ignore = "needs PostgreSQL"]
            async fn $name() {
                super::$name(&super::Database::postgres().await).await
            }
        )+}
    };
}
pub(crate) use on_both_databases;
