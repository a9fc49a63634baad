//! Storing runs: all of a submission or none of it, and nothing twice. New commits, and runs whose place is empty, are
//! written in bulk; `commits::save` and `saving` take those that meet something stored.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use sqlx::{AnyConnection, Row};

use super::commits::{self, Arrival, StoredCommit};
use super::line::Placer;
use super::rows::{self, Cell};
use super::saving::{self, Saved, Source};
use super::{BATCH, EncodedRun, Project, Store, declarations, now, with_ids};
use crate::model::{DETACHED_PREFIX, Merge, PULL_PREFIX, RunStatus, TAG_PREFIX};
use crate::protocol::{Receipt, StoredRun};

/// The branch that a project tracks when its first run names none.
const DEFAULT_BRANCH: &str = "main";

#[derive(Clone, Copy)]
pub(super) enum Incoming<'a> {
    Submitted(&'a EncodedRun, Merge),
    Exported(&'a StoredRun<EncodedRun>),
}

impl<'a> Incoming<'a> {
    pub(super) fn run(self) -> &'a EncodedRun {
        match self {
            Incoming::Submitted(run, _) | Incoming::Exported(StoredRun { run, .. }) => run,
        }
    }
}

impl Store {
    pub(crate) async fn submit(&self, project: i64, runs: &[EncodedRun], merge: Merge) -> Result<Receipt> {
        let (mut transaction, project) = self.begin_change(project).await?;
        let arrivals = Vec::from_iter(runs.iter().map(|run| Arrival { commit: &run.commit, time: now() }));
        let ids = save_commits(&mut transaction, &project, &arrivals).await?;
        let runs = Vec::from_iter(runs.iter().map(|run| (ids[&run.commit.hash], Incoming::Submitted(run, merge))));
        let receipt = save_runs(&mut transaction, &project, &runs).await?;
        transaction.commit().await?;
        Ok(receipt)
    }
}

/// The tracked branch. A project without one takes the first that arrives and is a real branch.
async fn track(connection: &mut AnyConnection, project: &Project, arrivals: &[Arrival<'_>]) -> Result<String> {
    let mut branches = arrivals.iter().map(|arrival| arrival.commit.branch.as_deref().unwrap_or(DEFAULT_BRANCH));
    let never_tracked = [PULL_PREFIX, TAG_PREFIX, DETACHED_PREFIX];
    match (&project.branch, branches.find(|branch| !never_tracked.iter().any(|prefix| branch.starts_with(prefix)))) {
        (Some(branch), _) => Ok(branch.clone()),
        (None, None) => Ok(DEFAULT_BRANCH.into()),
        (None, Some(branch)) => {
            let update = sqlx::query("UPDATE projects SET branch = $2 WHERE id = $1");
            update.bind(project.id).bind(branch).execute(connection).await?;
            Ok(branch.into())
        }
    }
}

/// Returns their ids by hash. The caller holds the project's lock.
pub(super) async fn save_commits(
    connection: &mut AnyConnection,
    project: &Project,
    arrivals: &[Arrival<'_>],
) -> Result<HashMap<String, i64>> {
    let (branch, mut seen) = (track(connection, project, arrivals).await?, HashSet::new());
    let mut new = Vec::from_iter(arrivals.iter().copied().filter(|arrival| seen.insert(&arrival.commit.hash)));
    let mut known = commits::named(connection, project.id, &new).await?;
    new.retain(|arrival| !known.contains_key(&arrival.commit.hash));

    let tracked = Vec::from_iter(new.iter().copied().filter(|arrival| arrival.branch(&branch) == branch));
    let mut placer = if project.is_polled { None } else { Some(Placer::new(connection, project.id, &branch).await?) };
    if let Some(placer) = &mut placer {
        placer.expect(connection, &tracked).await?;
    }
    let added = commits::add_all(connection, project.id, &branch, &new).await?;
    known.extend(added.into_iter().map(|stored| (stored.commit.hash.clone(), stored)));
    let mut has_moved = false;
    for Arrival { commit, .. } in arrivals {
        if let Some(stored) = known.get_mut(&commit.hash) {
            has_moved |= commits::fill_in(connection, stored, &branch, commit).await?;
        }
    }
    if let Some(placer) = placer {
        placer.finish(connection, tracked.iter().map(|arrival| known[&arrival.commit.hash].id), has_moved).await?;
    }
    Ok(known.into_iter().map(|(hash, StoredCommit { id, .. })| (hash, id)).collect())
}

/// Each comes with its commit's id. The caller holds the project's lock.
pub(super) async fn save_runs(
    connection: &mut AnyConnection,
    project: &Project,
    runs: &[(i64, Incoming<'_>)],
) -> Result<Receipt> {
    let encoded = Vec::from_iter(runs.iter().map(|(_, incoming)| incoming.run()));
    let outdates_totals = declarations::adopt(connection, project, &encoded).await?;
    let receipt = put_in_place(connection, project.id, runs).await?;
    for &(commit, incoming) in runs {
        saving::save_rounds(connection, project.id, commit, incoming.run()).await?;
    }
    if outdates_totals {
        declarations::outdate_totals(connection, project.id).await?;
    }
    Ok(receipt)
}

async fn put_in_place(connection: &mut AnyConnection, project: i64, runs: &[(i64, Incoming<'_>)]) -> Result<Receipt> {
    let mut taken: HashSet<(i64, i64)> = HashSet::new();
    for batch in Vec::from_iter(HashSet::<i64>::from_iter(runs.iter().map(|run| run.0))).chunks(BATCH) {
        let query = sqlx::query_as(with_ids("SELECT commit_id, stream FROM runs WHERE commit_id IN ({ids})", batch));
        taken.extend(query.persistent(false).fetch_all(&mut *connection).await?.into_iter().map(|row: (i64, i64)| row));
    }
    let (mut streams, mut shapes, mut waiting) = (HashMap::new(), HashMap::new(), Vec::new());
    let mut unchanged = 0;
    for &(commit, incoming) in runs {
        let run = incoming.run();
        let stream = match streams.entry(&run.stream) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(saving::stream_id(connection, project, &run.stream).await?),
        };
        if taken.insert((commit, stream)) {
            let shape = match shapes.entry(&run.blobs.shape) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => *entry.insert(saving::shape_id(connection, project, &run.blobs.shape).await?),
            };
            waiting.push(Vacancy { commit, stream, shape, incoming });
            continue;
        }
        fill(connection, &std::mem::take(&mut waiting)).await?;
        let saved = match incoming {
            Incoming::Submitted(run, merge) => {
                saving::save(connection, project, commit, run, Source::Submission(merge)).await?
            }
            Incoming::Exported(stored) => saving::restore(connection, project, commit, stored).await?,
        };
        unchanged += usize::from(matches!(saved, Saved::Unchanged));
    }
    fill(connection, &waiting).await?;
    Ok(Receipt { stored: runs.len() - unchanged, unchanged })
}

/// A run for a commit and a stream that have none.
struct Vacancy<'a> {
    commit: i64,
    stream: i64,
    shape: i64,
    incoming: Incoming<'a>,
}

async fn fill(connection: &mut AnyConnection, vacancies: &[Vacancy<'_>]) -> Result<()> {
    const RUNS: (&str, &str) = (
        "runs (stream, commit_id, setup, shape, has_values, standing, note, by_job, clean, totals, columns)",
        "RETURNING commit_id, stream, id",
    );
    let cells = vacancies.iter().map(|&Vacancy { commit, stream, shape, incoming }| {
        let (standing, note, by_job) = match incoming {
            Incoming::Submitted(..) => (RunStatus::Current, None, false),
            Incoming::Exported(stored) => {
                (stored.standing, stored.note.as_ref().map(|note| &note.0[..]), stored.by_job)
            }
        };
        let is_clean = matches!(incoming, Incoming::Exported(StoredRun { clean: true, .. }));
        let EncodedRun { setup, blobs, .. } = incoming.run();
        let [stream, commit, shape, has_values, by_job, clean] =
            [stream, commit, shape, blobs.has_values.into(), by_job.into(), is_clean.into()].map(Cell::from);
        let (setup, standing, note) = (setup[..].into(), standing.as_str().into(), Cell::Text(note));
        [
            stream,
            commit,
            setup,
            shape,
            has_values,
            standing,
            note,
            by_job,
            clean,
            Cell::Bytes(&blobs.totals),
            Cell::Bytes(&blobs.columns),
        ]
    });
    let inserted = rows::insert(connection, RUNS, &Vec::from_iter(cells)).await?;
    let ids: HashMap<(i64, i64), i64> = inserted.iter().map(|row| ((row.get(0), row.get(1)), row.get(2))).collect();
    let digests = vacancies.iter().flat_map(|vacancy| {
        let digests = match vacancy.incoming {
            Incoming::Submitted(run, _) => [&run.digest[..]].into(),
            Incoming::Exported(stored) => saving::digests_of(stored),
        };
        digests.into_iter().map(|digest| [ids[&(vacancy.commit, vacancy.stream)].into(), digest.into()])
    });
    rows::insert(connection, ("submissions (run, digest)", ""), &Vec::from_iter(digests)).await.map(drop)
}
