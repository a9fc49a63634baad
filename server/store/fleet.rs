//! Who is at work: the workers with their signs of life, and the servers' leases on background tasks.

use anyhow::Result;
use jiff::Timestamp;
use sqlx::AnyConnection;

use super::{Store, now};
use crate::model::WorkerStatus;
use crate::schedule::SIGHTING_SECONDS;

/// Containers come back under new names, so a silent worker is forgotten after this long.
const REMEMBERED_SECONDS: i64 = 30 * 24 * 3600;

/// The pools with a worker seen since `alive_since`, by name; failing that, the one seen last.
pub(super) async fn pools(connection: &mut AnyConnection, project: i64, alive_since: i64) -> Result<Vec<String>> {
    let query = sqlx::query_as("SELECT machine, MAX(seen) FROM workers WHERE project = $1 GROUP BY machine");
    let mut pools: Vec<(String, i64)> = query.bind(project).fetch_all(connection).await?;
    pools.sort();
    let since = pools.iter().map(|pool| pool.1).max().unwrap_or(0).min(alive_since);
    Ok(pools.into_iter().filter(|pool| pool.1 >= since).map(|pool| pool.0).collect())
}

/// The pools that have a worker outside a server, the one seen last first.
pub(super) async fn outside_pools(connection: &mut AnyConnection, project: i64) -> Result<Vec<String>> {
    let query = sqlx::query_scalar(
        "SELECT machine FROM workers WHERE project = $1 AND in_server = 0 GROUP BY machine ORDER BY MAX(seen) DESC",
    );
    Ok(query.bind(project).fetch_all(connection).await?)
}

fn now_milliseconds() -> i64 {
    Timestamp::now().as_millisecond()
}

impl Store {
    /// Notes a sign of life. A worker that is new or back may mean a new pool, with a queue of its own.
    pub(crate) async fn sight(&self, project: i64, sighting: &WorkerStatus, alive_since: i64) -> Result<()> {
        let query = sqlx::query_scalar("SELECT seen FROM workers WHERE project = $1 AND machine = $2 AND name = $3");
        let query = query.bind(project).bind(&sighting.machine).bind(&sighting.worker);
        let (last, seen): (Option<i64>, _) = (query.fetch_optional(&self.readers).await?, sighting.seen.as_second());
        if last.is_some_and(|last| seen - last < SIGHTING_SECONDS) {
            return Ok(());
        }
        let upsert = sqlx::query(
            "INSERT INTO workers (project, machine, name, meter, seen, in_server) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (project, machine, name)
             DO UPDATE SET meter = excluded.meter, seen = excluded.seen, in_server = excluded.in_server",
        );
        let upsert =
            upsert.bind(project).bind(&sighting.machine).bind(&sighting.worker).bind(&sighting.meter).bind(seen);
        let upsert = upsert.bind(i64::from(sighting.in_server));
        if last >= Some(alive_since) {
            upsert.execute(&self.writer).await?;
            return Ok(());
        }
        let (mut transaction, _) = self.begin_change(project).await?;
        upsert.execute(&mut *transaction).await?;
        let adopt = sqlx::query("UPDATE jobs SET machine = $2 WHERE project = $1 AND machine IS NULL");
        adopt.bind(project).bind(&sighting.machine).execute(&mut *transaction).await?;
        let forget = sqlx::query("DELETE FROM workers WHERE project = $1 AND seen < $2");
        forget.bind(project).bind(now() - REMEMBERED_SECONDS).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// By pool, the latest first.
    pub(crate) async fn workers(&self, project: i64) -> Result<Vec<WorkerStatus>> {
        let query = sqlx::query_as(
            "SELECT machine, name, meter, seen, in_server FROM workers WHERE project = $1 ORDER BY machine, seen DESC, name",
        );
        let rows = query.bind(project).fetch_all(&self.readers).await?;
        let sighting = |(machine, worker, meter, seen, in_server): (_, _, _, _, i64)| {
            Ok(WorkerStatus { machine, worker, meter, in_server: in_server != 0, seen: Timestamp::from_second(seen)? })
        };
        rows.into_iter().map(sighting).collect()
    }

    /// Takes or extends the lease on a task, unless another holds it or it last finished within `rest` milliseconds.
    pub(crate) async fn claim_task(&self, name: &str, holder: &str, lease: i64, rest: i64) -> Result<bool> {
        let claim = sqlx::query(
            "INSERT INTO tasks (name, holder, held_until) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET holder = $2, held_until = $3
             WHERE (tasks.holder = $2 OR tasks.held_until < $4) AND ($5 = 0 OR tasks.finished + $5 <= $4)",
        );
        let now = now_milliseconds();
        let claim = claim.bind(name).bind(holder).bind(now + lease).bind(now).bind(rest);
        Ok(claim.execute(&self.writer).await?.rows_affected() > 0)
    }

    pub(crate) async fn finish_task(&self, name: &str, holder: &str, error: Option<&str>) -> Result<()> {
        let update =
            sqlx::query("UPDATE tasks SET held_until = 0, finished = $3, error = $4 WHERE name = $1 AND holder = $2");
        update.bind(name).bind(holder).bind(now_milliseconds()).bind(error).execute(&self.writer).await?;
        Ok(())
    }

    pub(crate) async fn release_tasks(&self, holder: &str) -> Result<()> {
        sqlx::query("UPDATE tasks SET held_until = 0 WHERE holder = $1").bind(holder).execute(&self.writer).await?;
        Ok(())
    }

    /// Why the task last failed, if it did.
    pub(crate) async fn task_error(&self, name: &str) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT error FROM tasks WHERE name = $1").bind(name);
        let error: Option<Option<String>> = query.fetch_optional(&self.readers).await?;
        Ok(error.flatten())
    }
}
