//! An empty database for each test. The store's own tests use this file too.

use tempfile::TempDir;

pub struct Database {
    pub url: String,
    _folder: Option<TempDir>,
}

impl Database {
    /// For a look behind the API.
    pub async fn connect(&self) -> sqlx::AnyConnection {
        sqlx::any::install_default_drivers();
        let file = self.url.strip_prefix("sqlite://").map(|file| url::Url::from_file_path(file).unwrap());
        let url = file.map_or(self.url.clone(), |file| format!("sqlite://{}?mode=rwc", file.path()));
        <sqlx::AnyConnection as sqlx::Connection>::connect(&url).await.unwrap()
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
        let mut connection = <sqlx::PgConnection as sqlx::Connection>::connect(&server).await.unwrap();
        sqlx::query(sqlx::AssertSqlSafe(format!("CREATE SCHEMA {schema}"))).execute(&mut connection).await.unwrap();
        let mut url = url::Url::parse(&server).unwrap();
        url.query_pairs_mut().append_pair("options[search_path]", &schema);
        Database::at(url.into())
    }
}

/// Makes a test for each database of every `async fn name(&Database)`.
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
