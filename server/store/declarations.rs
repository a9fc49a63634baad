//! A project's declarations of metrics, and working out anew what was derived under others.

use std::sync::Arc;

use anyhow::Result;
use sqlx::AnyConnection;

use super::series::WIDE;
use super::{EncodedRun, Part, Project, Store, packing};
use crate::model::{Catalog, ErrorCode, Results, limits};

/// One transaction works out the totals of at most so many runs, and of about this many stored bytes.
const RUNS_AT_ONCE: i64 = 512;
const BYTES_AT_ONCE: i64 = 1 << 20;

pub(super) fn catalog(by_settings: &str, by_runs: &str) -> Result<Arc<Catalog>> {
    Ok(Arc::new(serde_json::from_str::<Catalog>(by_runs)?.under(&serde_json::from_str(by_settings)?)))
}

/// The declarations of the settings, and those of the runs.
async fn stored(connection: &mut AnyConnection, project: i64) -> Result<(String, String)> {
    let query = sqlx::query_as("SELECT declared_by_settings, declared_by_runs FROM projects WHERE id = $1");
    Ok(query.bind(project).fetch_one(connection).await?)
}

pub(super) async fn read(connection: &mut AnyConnection, project: i64) -> Result<Arc<Catalog>> {
    let (by_settings, by_runs) = stored(connection, project).await?;
    catalog(&by_settings, &by_runs)
}

/// That of the project that `run` belongs to.
pub(super) async fn of_run(connection: &mut AnyConnection, run: i64) -> Result<Arc<Catalog>> {
    let query = sqlx::query_as(
        "SELECT declared_by_settings, declared_by_runs FROM projects
         WHERE id = (SELECT project FROM streams WHERE id = (SELECT stream FROM runs WHERE id = $1))",
    );
    let (by_settings, by_runs): (String, String) = query.bind(run).fetch_one(connection).await?;
    catalog(&by_settings, &by_runs)
}

/// Whether a run of the project may have values of `metric`.
async fn may_have(connection: &mut AnyConnection, project: i64, metric: &str) -> Result<bool> {
    let query = sqlx::query(
        "SELECT id FROM streams WHERE project = $1
             AND (EXISTS (SELECT 1 FROM series WHERE stream = streams.id AND metric IN ($2, $3))
                 OR EXISTS (SELECT 1 FROM runs WHERE stream = streams.id AND analysed = 0))
         LIMIT 1",
    );
    Ok(query.bind(project).bind(metric).bind(WIDE).fetch_optional(connection).await?.is_some())
}

/// Takes over what the runs that are about to be stored declare. Returns whether [`outdate_totals`] must follow them.
pub(super) async fn adopt(connection: &mut AnyConnection, project: &Project, runs: &[&EncodedRun]) -> Result<bool> {
    if runs.iter().all(|run| run.catalog == project.catalog && run.declared == Catalog::default()) {
        return Ok(false);
    }
    let (by_settings, stored_by_runs) = stored(connection, project.id).await?;
    let by_settings: Catalog = serde_json::from_str(&by_settings)?;
    let mut by_runs: Catalog = serde_json::from_str(&stored_by_runs)?;
    for run in runs {
        let is_tracked = run.commit.branch.is_none() || project.branch.is_none() || run.commit.branch == project.branch;
        for (name, declaration) in run.declared.declarations() {
            let known = by_runs.declaration(name);
            let known_unit = [by_settings.declaration(name), known].into_iter().find_map(|it| it?.unit.as_ref());
            if let Some((own, known)) = declaration.unit.as_ref().zip(known_unit).filter(|(own, known)| own != known) {
                return Err(ErrorCode::Conflict.with_message(format!(
                    "metrics.{name}.unit: is {own}, but the project has this metric in {known}; convert the values"
                )));
            }
            // A pull request may introduce a metric, but cannot change what the tracked branch's values mean.
            if is_tracked || (known.is_none() && Catalog::default().metric(name).better.is_none()) {
                by_runs.declare(name, declaration);
            }
        }
    }
    if by_runs.declarations().count() > limits::METRICS_PER_RUN {
        let limit = limits::METRICS_PER_RUN;
        return Err(ErrorCode::TooLarge.with_message(format!("metrics: a project's runs may declare at most {limit}")));
    }
    let update = sqlx::query("UPDATE projects SET declared_by_runs = $2 WHERE id = $1 AND declared_by_runs <> $2");
    update.bind(project.id).bind(serde_json::to_string(&by_runs)?).execute(&mut *connection).await?;

    let catalog = by_runs.under(&by_settings);
    for (name, _) in by_runs.declarations() {
        if catalog.metric(name) != project.catalog.metric(name) && may_have(connection, project.id, name).await? {
            return Ok(true);
        }
    }
    Ok(runs.iter().any(|run| !run.catalog.agrees_with(&catalog)))
}

/// Has the totals, series and changes of all the project's runs worked out anew.
pub(super) async fn outdate_totals(connection: &mut AnyConnection, project: i64) -> Result<()> {
    let update = sqlx::query(
        "UPDATE projects SET outdated_through = COALESCE(
             (SELECT MAX(runs.id) FROM runs JOIN streams ON streams.id = stream WHERE streams.project = $1), 0)
         WHERE id = $1",
    );
    update.bind(project).execute(connection).await?;
    Ok(())
}

impl Store {
    pub(crate) async fn catalog(&self, project: i64) -> Result<Arc<Catalog>> {
        read(&mut *self.readers.acquire().await?, project).await
    }

    /// Replaces what the settings declare.
    pub(crate) async fn declare(&self, project: i64, declared: &Catalog) -> Result<()> {
        let (mut transaction, project) = self.begin_in(project).await?;
        let update = sqlx::query("UPDATE projects SET declared_by_settings = $2 WHERE id = $1");
        update.bind(project.id).bind(serde_json::to_string(declared)?).execute(&mut *transaction).await?;
        if !read(&mut transaction, project.id).await?.agrees_with(&project.catalog) {
            outdate_totals(&mut transaction, project.id).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn outdated_projects(&self) -> Result<Vec<i64>> {
        Ok(sqlx::query_scalar("SELECT id FROM projects WHERE outdated_through > 0").fetch_all(&self.readers).await?)
    }

    /// Works out the project's newest outdated totals, which has those runs folded and examined again. Returns whether
    /// there were any.
    pub(crate) async fn renew_totals(&self, project: i64) -> Result<bool> {
        let (mut transaction, project) = self.begin_change(project).await?;
        let ids = newest_outdated(&mut transaction, &project).await?;
        let runs = self.load(&mut transaction, &ids, Part::Files, &[]).await?;
        // A damaged run keeps what it has.
        let pack = |(id, results): (i64, Result<Results>)| {
            Some(packing::pack(&results.ok()?.totals()).map(|totals| (id, totals)))
        };
        let packed = move || runs.into_iter().filter_map(pack).collect::<Result<Vec<_>>>();
        for (id, totals) in tokio::task::spawn_blocking(packed).await?? {
            let update =
                sqlx::query("UPDATE runs SET totals = $2, analysed = 0, unexamined = unexamined + 1 WHERE id = $1");
            update.bind(id).bind(totals).execute(&mut *transaction).await?;
        }
        let update = sqlx::query("UPDATE projects SET outdated_through = $2 WHERE id = $1").bind(project.id);
        update.bind(ids.last().map_or(0, |oldest| oldest - 1)).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(!ids.is_empty())
    }
}

/// Their ids, in descending order.
async fn newest_outdated(connection: &mut AnyConnection, project: &Project) -> Result<Vec<i64>> {
    let query = sqlx::query_as(
        "SELECT runs.id, CAST(LENGTH(columns) AS BIGINT) FROM runs CROSS JOIN streams
         WHERE streams.id = stream AND streams.project = $1 AND runs.id <= $2 ORDER BY runs.id DESC LIMIT $3",
    );
    let runs: Vec<(i64, i64)> =
        query.bind(project.id).bind(project.outdated_through).bind(RUNS_AT_ONCE).fetch_all(connection).await?;
    let mut ids = Vec::new();
    let mut bytes = 0;
    for (id, size) in runs {
        if bytes >= BYTES_AT_ONCE {
            break;
        }
        bytes += size;
        ids.push(id);
    }
    Ok(ids)
}
