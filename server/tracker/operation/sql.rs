//! The queries that concern the whole database.

use anyhow::Result;

use crate::db::{Connection, Database, query};

/// Whether any run waits for the series, for change detection, or for new totals.
pub(super) async fn has_new_runs(db: &Connection) -> Result<bool> {
    let select = query(
        "SELECT 1 WHERE EXISTS (SELECT 1 FROM runs WHERE analysed = 0) OR EXISTS (SELECT 1 FROM runs WHERE unexamined > 0)
             OR EXISTS (SELECT 1 FROM projects WHERE outdated_through > 0)",
    );
    select.exists(db).await
}

pub(super) async fn refresh_statistics_of_new_runs(db: &Database) -> Result<()> {
    db.refresh_statistics("ANALYZE runs (analysed, unexamined)").await
}
