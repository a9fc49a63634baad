//! The migrations of the schema. The two folders in `migrations/` have the same file names, and a released file never
//! changes: the database keeps its checksum.

use anyhow::{Result, bail};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, SqlStr};

use super::dialect::Dialect;

struct MigrationFile {
    name: &'static str,
    sqlite: &'static str,
    postgres: &'static str,
}

/// sqlx has a macro for this, but it would make the first build compile sqlx and SQLite twice.
macro_rules! migration_files {
    ($($name:literal),+ $(,)?) => {
        &[$(MigrationFile {
            name: $name,
            sqlite: include_str!(concat!("../../migrations/sqlite/", $name, ".sql")),
            postgres: include_str!(concat!("../../migrations/postgres/", $name, ".sql")),
        }),+]
    };
}

/// The first file gives version 1 of the schema, the second gives version 2, and so on.
const FILES: &[MigrationFile] = migration_files![
    "0001_schema",
    "0002_fleet",
    "0003_ci",
    "0004_pages",
    "0005_verdicts",
    "0006_scale",
    "0007_metrics",
    "0008_explanations",
];

fn migrations(dialect: Dialect) -> Vec<Migration> {
    let mut migrations = Vec::new();
    for (file, version) in FILES.iter().zip(1..) {
        let sql = match dialect {
            Dialect::Sqlite => file.sqlite,
            Dialect::Postgres => file.postgres,
        };
        let description = file.name.split_once('_').map_or(file.name, |(_, description)| description);
        let sql = SqlStr::from_static(sql);
        migrations.push(Migration::new(version, description.into(), MigrationType::Simple, sql, false));
    }
    migrations
}

pub(super) fn migrator(dialect: Dialect) -> Migrator {
    Migrator::with_migrations(migrations(dialect))
}

/// Call this before anything is written, so that a database of a later release stays as it is.
pub(super) async fn refuse_newer_schema(connection: &mut AnyConnection, dialect: Dialect) -> Result<()> {
    let newest = sqlx::query_scalar("SELECT MAX(version) FROM _sqlx_migrations").fetch_one(connection).await;
    // The query fails in an empty database, which has no such table.
    let newest: Option<i64> = newest.unwrap_or_default();
    if let Some(version) = newest
        && !migrator(dialect).version_exists(version)
    {
        bail!("a newer version of optrack has upgraded it, to schema {version}; it is left as it is, for that version");
    }
    Ok(())
}

#[cfg(test)]
pub(crate) async fn create_first_schema(connection: &mut AnyConnection) {
    let dialect = if connection.backend_name() == "SQLite" { Dialect::Sqlite } else { Dialect::Postgres };
    let mut migrations = migrations(dialect);
    migrations.truncate(1);
    Migrator::with_migrations(migrations).run(connection).await.unwrap();
}

#[cfg(test)]
mod tests {
    use super::FILES;

    #[test]
    fn both_folders_hold_exactly_the_listed_migrations() {
        let listed = Vec::from_iter(FILES.iter().map(|file| format!("{}.sql", file.name)));
        for folder in ["sqlite", "postgres"] {
            let entries = std::fs::read_dir(format!("{}/migrations/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
            names.sort();
            assert_eq!(names, listed, "in migrations/{folder}");
        }
    }
}
