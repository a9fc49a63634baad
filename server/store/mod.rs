//! All the SQL. Each query has one text for SQLite and PostgreSQL; `dialect` holds what differs.
//!
//! Whatever writes a project's commits, line, runs, series, changes or jobs first locks the project's row, so those
//! writers never interleave, however many servers there are.

mod blob;
mod branches;
mod changes;
mod clean_builds;
mod commits;
mod declarations;
mod dialect;
mod encoded;
mod enqueue;
mod errands;
mod export;
mod fleet;
mod fold;
mod graphs;
mod import;
mod intake;
mod jobs;
mod leases;
mod line;
mod numbers;
mod outputs;
mod overview;
mod packing;
mod planning;
mod plans;
mod projects;
mod remeasure;
mod rows;
mod runs;
mod saving;
mod search;
mod series;
mod sessions;
mod shapes;
#[cfg(test)]
mod tests;
mod tokens;
mod triage;

use std::sync::atomic::AtomicUsize;

use anyhow::Result;
pub(crate) use branches::Offshoot;
pub(crate) use changes::{Evidence, Examination, Metrics, StoredChange};
pub(crate) use commits::StoredCommit;
use dialect::Dialect;
pub(crate) use dialect::{back_up, outage};
pub(crate) use encoded::{EncodedRun, Encoder};
pub(crate) use enqueue::Request;
pub(crate) use errands::OpenErrand;
pub(crate) use graphs::PackedSeries;
pub(crate) use leases::{Leased, Whereabouts};
pub(crate) use outputs::Content;
pub(crate) use overview::Fingerprint;
pub(crate) use packing::PackedTotals;
pub(crate) use planning::Outstanding;
pub(crate) use projects::Project;
pub(crate) use runs::{Part, RunHeader};
use sqlx::{AnyPool, AssertSqlSafe};
pub(crate) use tokens::Grant;
pub(crate) use triage::Decision;

type Transaction = sqlx::Transaction<'static, sqlx::Any>;

/// How many ids one query names.
const BATCH: usize = 1000;

pub(crate) struct Store {
    dialect: Dialect,
    readers: AnyPool,
    writer: AnyPool,
    shapes: shapes::Shapes,
    lines: line::Lines,
    /// How many runs were examined since [`Store::refresh_statistics`] last had reason to.
    examined: AtomicUsize,
}

impl Store {
    fn new(dialect: Dialect, readers: AnyPool, writer: AnyPool) -> Store {
        Store { dialect, readers, writer, shapes: Default::default(), lines: Default::default(), examined: 0.into() }
    }

    pub(crate) async fn ping(&self) -> Result<()> {
        sqlx::query("SELECT id FROM projects LIMIT 1").fetch_optional(&self.readers).await?;
        Ok(())
    }

    pub(crate) async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }

    async fn begin(&self) -> Result<Transaction> {
        Ok(self.writer.begin_with(self.dialect.begin()).await?)
    }
}

/// `sql` with `{ids}` spelled out, since `Any` cannot bind a list. Integers cannot carry SQL.
fn with_ids(sql: &str, ids: &[i64]) -> AssertSqlSafe<String> {
    let list: Vec<String> = ids.iter().map(i64::to_string).collect();
    AssertSqlSafe(sql.replace("{ids}", &list.join(",")))
}

/// `count` placeholders from `$first` on, for a list of texts.
fn placeholders(first: usize, count: usize) -> String {
    Vec::from_iter((first..first + count).map(|number| format!("${number}"))).join(",")
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}
