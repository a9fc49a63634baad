//! Changes, and the runs around which they have yet to be looked for.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::packing::{self, Shape};
use super::{BATCH, Part, RunHeader, Store, declarations, placeholders, remeasure, rows, runs, with_ids};
use crate::analysis::DetectedChange;
use crate::model::{Change, ChangeKind, JobState, Results, RowName, RunStatus, Setup, Stream};

/// How many runs one examination starts from.
const RUNS_AT_ONCE: i64 = 200_000;
pub(super) const COLUMNS: [&str; 5] = ["config", "machine", "from_commit", "to_commit", "body"];

pub(crate) struct StoredChange {
    pub stream: Stream,
    pub from: i64,
    pub to: i64,
    pub change: Change,
}

/// A stream with unexamined runs, as it was before anything else of it was read.
pub(crate) struct Examination {
    pub project: i64,
    pub project_name: String,
    pub(super) stream_id: i64,
    pub stream: Stream,
    number: i64,
}

pub(crate) struct Unexamined {
    id: i64,
    pub commit_id: i64,
    unexamined: i64,
    /// Of its stored totals.
    pub bytes: i64,
}

pub(crate) struct Evidence {
    pub commit: i64,
    pub setup: Arc<Setup>,
    pub totals: Results,
    pub rows: Arc<[RowName]>,
    pub is_confirmed: bool,
}

/// Which metrics are examined. The name of none, `""`, stands for new setups.
#[derive(Clone, Copy)]
pub(crate) enum Metrics<'a> {
    All,
    /// Sorted.
    Only(&'a [String]),
}

impl Metrics<'_> {
    pub(crate) fn contains(self, name: &str) -> bool {
        match self {
            Metrics::All => true,
            Metrics::Only(names) => names.binary_search_by(|other| other.as_str().cmp(name)).is_ok(),
        }
    }
}

/// The metrics of a stream's wide runs, which are examined in two parts.
pub(crate) struct WideMetrics {
    pub counters: Vec<String>,
    pub others: Vec<String>,
}

/// The changes that end at one of `commits`, in the metrics that `pattern` selects, and the new setups there.
pub(super) async fn read(connection: &mut AnyConnection, commits: &[i64], pattern: &str) -> Result<Vec<StoredChange>> {
    let sql = format!(
        "SELECT {} FROM changes JOIN streams ON streams.id = stream
         WHERE to_commit IN ({{ids}}) AND (metric = '' OR (metric >= $1 AND metric <= $2))",
        rows::joined(&COLUMNS)
    );
    let (low, high) = match pattern.strip_suffix('*') {
        Some(start) => (start, format!("{start}{}", char::MAX)),
        None => (pattern, pattern.into()),
    };
    let mut changes = Vec::new();
    for batch in commits.chunks(BATCH) {
        let query = sqlx::query_scalar(with_ids(&sql, batch)).persistent(false).bind(low).bind(&high);
        changes.extend(parse(query.fetch_one(&mut *connection).await?).await?);
    }
    Ok(changes)
}

pub(super) async fn parse(text: String) -> Result<Vec<StoredChange>> {
    let change = |[config, machine, from, to, body]: [&str; _]| {
        let stream = Stream { config: config.into(), machine: machine.into() };
        Ok(StoredChange { stream, from: from.parse()?, to: to.parse()?, change: serde_json::from_str(body)? })
    };
    let changes = tokio::task::spawn_blocking(move || rows::cells(&text).map(change).collect::<Result<_>>());
    changes.await?.context("a stored change is damaged")
}

/// The setup of the last run that a worker added to each stream.
pub(super) async fn latest_setups(connection: &mut AnyConnection, project: i64) -> Result<HashMap<Stream, Setup>> {
    let query = sqlx::query_as(
        "SELECT config, machine, (SELECT setup FROM runs WHERE stream = streams.id AND by_job = 1 AND standing <> 'invalid'
             ORDER BY runs.id DESC LIMIT 1)
         FROM streams WHERE project = $1",
    );
    let rows: Vec<(String, String, Option<String>)> = query.bind(project).fetch_all(connection).await?;
    let measured = rows.into_iter().filter_map(|(config, machine, setup)| Some((Stream { config, machine }, setup?)));
    measured.map(|(stream, setup)| Ok((stream, serde_json::from_str(&setup)?))).collect()
}

/// Has the runs examined again whose commits follow another in `new` than they did in `old`.
pub(super) async fn note_reordering(connection: &mut AnyConnection, old: &[i64], new: &[i64]) -> Result<()> {
    let common = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let predecessor = |line: &[i64], position: usize| position.checked_sub(1).map(|before| line[before]);
    let before: HashMap<i64, Option<i64>> = (common..old.len()).map(|at| (old[at], predecessor(old, at))).collect();
    let moved = (common..new.len()).filter(|&at| before.get(&new[at]) != Some(&predecessor(new, at))).map(|at| new[at]);
    for batch in Vec::from_iter(moved).chunks(BATCH) {
        let update = with_ids("UPDATE runs SET unexamined = unexamined + 1 WHERE commit_id IN ({ids})", batch);
        sqlx::query(update).persistent(false).execute(&mut *connection).await?;
    }
    Ok(())
}

impl Store {
    pub(crate) async fn changes(&self, commits: &[i64], pattern: &str) -> Result<Vec<StoredChange>> {
        read(&mut *self.readers.acquire().await?, commits, pattern).await
    }

    /// The steps that are listed between exactly these two commits.
    pub(crate) async fn steps_between(&self, [from, to]: [i64; 2]) -> Result<Vec<StoredChange>> {
        let query = sqlx::query_scalar(AssertSqlSafe(format!(
            "SELECT {} FROM changes JOIN streams ON streams.id = stream WHERE to_commit = $2 AND from_commit = $1",
            rows::joined(&COLUMNS)
        )));
        let mut changes = parse(query.bind(from).bind(to).fetch_one(&self.readers).await?).await?;
        changes.retain(|stored| stored.change.kind == ChangeKind::Step);
        Ok(changes)
    }

    /// One for each stream with unexamined runs, in one project or in all.
    pub(crate) async fn examinations(&self, project: Option<i64>) -> Result<Vec<Examination>> {
        let query = sqlx::query_as(
            "SELECT project, name, streams.id, config, machine, examinations FROM streams JOIN projects ON projects.id = project
             WHERE project = COALESCE($1, project) AND EXISTS (SELECT 1 FROM runs WHERE stream = streams.id AND unexamined > 0)",
        );
        let streams = query.bind(project).fetch_all(&self.readers).await?.into_iter();
        let examinations = streams.map(|(project, project_name, stream_id, config, machine, number)| Examination {
            project,
            project_name,
            stream_id,
            stream: Stream { config, machine },
            number,
        });
        Ok(examinations.collect())
    }

    /// To be read before the line and the runs' values, so that a later write is examined again.
    pub(crate) async fn unexamined(&self, examination: &Examination) -> Result<Vec<Unexamined>> {
        let query = sqlx::query_scalar(AssertSqlSafe(format!(
            "SELECT {} FROM (SELECT id, commit_id, unexamined, LENGTH(totals) AS bytes
                             FROM runs WHERE stream = $1 AND unexamined > 0 ORDER BY id LIMIT $2) oldest",
            rows::joined(&["id", "commit_id", "unexamined", "bytes"])
        )));
        let runs =
            rows::integers(query.bind(examination.stream_id).bind(RUNS_AT_ONCE).fetch_one(&self.readers).await?)?;
        Ok(runs
            .into_iter()
            .map(|[id, commit_id, unexamined, bytes]| Unexamined { id, commit_id, unexamined, bytes })
            .collect())
    }

    /// Nothing unless the run is wide. The runs just before it count too, since a counter may have fallen to zero.
    pub(crate) async fn metrics_if_wide(&self, run: &Unexamined) -> Result<Option<WideMetrics>> {
        let names = self.readable(&[run.id], Part::Totals, &[String::new()]).await?.remove(&run.id).unwrap_or_default();
        if !names.is_wide() {
            return Ok(None);
        }
        let query = sqlx::query_scalar(
            "SELECT names FROM shapes WHERE id IN (SELECT shape FROM runs WHERE stream = $1 AND unexamined > 0)
                 OR id IN (SELECT shape FROM runs WHERE stream = $1 ORDER BY id DESC LIMIT 500)",
        );
        let stream = sqlx::query_scalar("SELECT stream FROM runs WHERE id = $1").bind(run.id);
        let stream: i64 = stream.fetch_one(&self.readers).await?;
        let shapes: Vec<Vec<u8>> = query.bind(stream).fetch_all(&self.readers).await?;
        let mut metrics = BTreeSet::from([String::new()]);
        metrics.extend(shapes.iter().flat_map(|names| Shape::unpack_metrics(names)).flatten());
        let (counters, others) = metrics.into_iter().partition(|name| names.metric(name).is_counter());
        Ok(Some(WideMetrics { counters, others }))
    }

    /// Those of `commits` that have values in the stream.
    pub(crate) async fn measured(&self, examination: &Examination, commits: &[i64]) -> Result<Vec<i64>> {
        let sql = format!(
            "SELECT {} FROM runs WHERE commit_id IN ({{ids}}) AND stream = $1 AND standing IN ('current', 'aside') AND has_values = 1",
            rows::joined(&["commit_id"])
        );
        let query = sqlx::query_scalar(with_ids(&sql, commits)).persistent(false).bind(examination.stream_id);
        Ok(rows::integers::<1>(query.fetch_one(&self.readers).await?)?.concat())
    }

    /// The stream's runs of `commits`, in that order. A commit's current run comes after those set aside.
    pub(crate) async fn evidence(
        &self,
        examination: &Examination,
        commits: &[i64],
        metrics: Metrics<'_>,
    ) -> Result<Vec<Evidence>> {
        let connection = &mut *self.readers.acquire().await?;
        let standings = [RunStatus::Aside, RunStatus::Current];
        let heads = runs::heads(connection, standings, commits, Some(examination.stream_id)).await?;
        let confirmations = remeasure::confirmations(connection, commits, &examination.stream).await?;
        let ids: Vec<i64> = heads.iter().map(|head| head.id).collect();
        let catalog = declarations::read(connection, examination.project).await?;
        let wanted: Option<Arc<[String]>> = if let Metrics::Only(names) = metrics { Some(names.into()) } else { None };
        let unpack = move |bytes: &[u8], shape: &Arc<Shape>| {
            let metrics = wanted.as_deref().map_or(Metrics::All, Metrics::Only);
            let totals = packing::unpack_only(bytes, shape, |name| metrics.contains(name))?;
            Ok(Results { catalog: catalog.clone(), ..totals })
        };
        let mut totals: HashMap<_, _> =
            self.load_as(connection, &ids, Part::Totals, unpack).await?.into_iter().collect();
        let mut evidence = Vec::new();
        for RunHeader { id, commit, setup, shape, .. } in heads {
            // A damaged run is stepped over.
            let Some(Ok(totals)) = totals.remove(&id) else { continue };
            evidence.push(Evidence {
                commit,
                setup,
                totals,
                rows: self.shapes.get(connection, shape).await??.of(Part::Files).rows.clone(),
                is_confirmed: confirmations.get(&commit) == Some(&JobState::Done),
            });
        }
        Ok(evidence)
    }

    /// Replaces the changes of `metrics` that end at `commits`, and marks `runs` examined unless they have been written since. If
    /// another examination of the stream has concluded meanwhile, it does nothing and returns false.
    pub(crate) async fn conclude(
        &self,
        examination: &mut Examination,
        runs: &[Unexamined],
        commits: &[i64],
        metrics: Metrics<'_>,
        found: &[DetectedChange],
    ) -> Result<bool> {
        let (mut transaction, _) = self.begin_change(examination.project).await?;
        let count =
            sqlx::query("UPDATE streams SET examinations = examinations + 1 WHERE id = $1 AND examinations = $2");
        if count.bind(examination.stream_id).bind(examination.number).execute(&mut *transaction).await?.rows_affected()
            == 0
        {
            return Ok(false);
        }
        examination.number += 1;
        let mut stored = stored_bodies(&mut transaction, examination.stream_id, commits, metrics).await?;
        let mut fresh = Vec::new();
        for DetectedChange { from, to, change } in found {
            let body = serde_json::to_string(change)?;
            if stored.remove(&(*from, *to, change.metric_name.clone())).as_ref() != Some(&body) {
                fresh.push((*to, &change.metric_name, *from, body));
            }
        }
        const UPSERT: (&str, &str) = (
            "changes (to_commit, stream, metric, from_commit, body)",
            "ON CONFLICT (to_commit, stream, metric, from_commit) DO UPDATE SET body = excluded.body",
        );
        let stream = examination.stream_id;
        let cells = fresh.iter().map(|(to, metric, from, body)| {
            [(*to).into(), stream.into(), metric[..].into(), (*from).into(), body[..].into()]
        });
        rows::insert(&mut transaction, UPSERT, &Vec::from_iter(cells)).await?;
        for (from, to, metric) in stored.into_keys() {
            let delete = sqlx::query(
                "DELETE FROM changes WHERE to_commit = $1 AND stream = $2 AND metric = $3 AND from_commit = $4",
            );
            delete.bind(to).bind(stream).bind(metric).bind(from).execute(&mut *transaction).await?;
        }
        mark_examined(&mut transaction, runs).await?;
        transaction.commit().await?;
        self.examined.fetch_add(runs.len(), Ordering::Relaxed);
        Ok(true)
    }
}

/// By their two commits and their metric.
async fn stored_bodies(
    connection: &mut AnyConnection,
    stream: i64,
    commits: &[i64],
    metrics: Metrics<'_>,
) -> Result<HashMap<(i64, i64, String), String>> {
    const SQL: &str =
        "SELECT from_commit, to_commit, metric, body FROM changes WHERE to_commit IN ({ids}) AND stream = $1";
    const NAMES_AT_ONCE: usize = 200;
    let groups = match metrics {
        Metrics::All => vec![&[][..]],
        Metrics::Only(names) => names.chunks(NAMES_AT_ONCE).collect(),
    };
    let mut stored = HashMap::new();
    for names in groups {
        let sql = if names.is_empty() {
            SQL.into()
        } else {
            format!("{SQL} AND metric IN ({})", placeholders(2, names.len()))
        };
        for batch in commits.chunks(BATCH) {
            let query = sqlx::query_as(with_ids(&sql, batch)).persistent(false).bind(stream);
            let rows = names.iter().fold(query, |query, name| query.bind(name)).fetch_all(&mut *connection).await?;
            stored.extend(rows.into_iter().map(|(from, to, metric, body)| ((from, to, metric), body)));
        }
    }
    Ok(stored)
}

async fn mark_examined(connection: &mut AnyConnection, runs: &[Unexamined]) -> Result<()> {
    let mut by_count: HashMap<i64, Vec<i64>> = HashMap::new();
    runs.iter().for_each(|run| by_count.entry(run.unexamined).or_default().push(run.id));
    for (count, ids) in by_count {
        for batch in ids.chunks(BATCH) {
            let update = with_ids("UPDATE runs SET unexamined = 0 WHERE id IN ({ids}) AND unexamined = $1", batch);
            sqlx::query(update).persistent(false).bind(count).execute(&mut *connection).await?;
        }
    }
    Ok(())
}
