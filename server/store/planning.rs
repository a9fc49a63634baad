//! Keeping the queue equal to what the schedule would choose now, for each pool.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use sqlx::AnyConnection;

use super::changes::{self, StoredChange};
use super::enqueue::NewJob;
use super::{BATCH, Store, branches, clean_builds, declarations, fleet, jobs, line, with_ids};
use crate::analysis::are_comparable;
use crate::model::{ChangeKind, JobState, Purpose, Stream};
use crate::schedule::{self, JobOutline, Outlook, Suspect};
use crate::settings::ProjectSettings;

/// What is unfinished in a project.
pub(crate) struct Outstanding {
    /// Whether the two counts that follow may be out of date.
    pub is_stale: bool,
    pub bisections: i64,
    pub backlog: i64,
    /// Not yet searched for changes, not yet folded, or waiting for new totals.
    pub new_runs: i64,
}

struct RunOutline {
    stream: Stream,
    is_current: bool,
    is_unexamined: bool,
}

/// A change that is worth bisecting.
#[derive(PartialEq, Eq, Hash)]
struct WatchedChange {
    stream: Stream,
    /// Positions on the line.
    from: usize,
    to: usize,
    can_be_verified: bool,
}

/// The end of a project's line, with all that has been done about it.
struct Survey<'a> {
    project: i64,
    settings: &'a ProjectSettings,
    regular: Vec<String>,
    line: Vec<i64>,
    /// The positions at which the survey starts, and from which gaps are filled.
    first: usize,
    horizon: usize,
    changes: Vec<WatchedChange>,
    /// Among the runs at their ends, those of incremental builds.
    incremental: HashSet<(i64, Stream)>,
    jobs: HashMap<i64, Vec<JobOutline>>,
    runs: HashMap<i64, Vec<RunOutline>>,
}

impl<'a> Survey<'a> {
    async fn take(connection: &mut AnyConnection, project: i64, settings: &'a ProjectSettings) -> Result<Survey<'a>> {
        let (line, regular) = (line::read(connection, project).await?, settings.plan.regular_configs());
        let horizon = line.len().saturating_sub(settings.horizon);
        let mut changes = watched_changes(connection, project, settings, &line, horizon).await?;
        changes.retain(|change| regular.contains(&change.stream.config) && change.from < change.to);
        let first = changes.iter().map(|change| change.from).fold(horizon, usize::min);
        let verifiable = changes.iter().filter(|change| change.can_be_verified && settings.plan.build.is_some());
        let ends = BTreeSet::from_iter(verifiable.flat_map(|change| [line[change.from], line[change.to]]));
        let incremental = clean_builds::incremental(connection, &Vec::from_iter(ends)).await?;
        let jobs = jobs::outlines(connection, &line[first..]).await?;
        let runs = run_outlines(connection, &line[first..]).await?;
        Ok(Survey { project, settings, regular, line, first, horizon, changes, incremental, jobs, runs })
    }

    fn jobs_at(&self, position: usize, pool: Option<&str>) -> Vec<&JobOutline> {
        let jobs = self.jobs.get(&self.line[position]).into_iter().flatten();
        jobs.filter(|job| pool.is_none() || job.machine.as_deref() == pool).collect()
    }

    fn runs_at(&self, position: usize) -> impl Iterator<Item = &RunOutline> {
        self.runs.get(&self.line[position]).into_iter().flatten()
    }

    fn coverage(&self, position: usize, pool: Option<&str>) -> (schedule::Coverage, Vec<String>) {
        let has_run = |config: &str| {
            let is_wanted = |stream: &Stream| stream.config == config && pool.is_none_or(|pool| pool == stream.machine);
            self.runs_at(position).any(|run| run.is_current && is_wanted(&run.stream))
        };
        schedule::coverage(&self.jobs_at(position, pool), &self.regular, has_run)
    }

    /// The configs in which the commit's run is of an incremental build.
    fn unverified_configs(&self, position: usize, pool: Option<&str>) -> Vec<String> {
        let is_incremental = |config: &&String| {
            let stream = Stream { config: config.to_string(), machine: pool.unwrap_or_default().into() };
            self.incremental.contains(&(self.line[position], stream))
        };
        self.regular.iter().filter(is_incremental).cloned().collect()
    }

    fn choose(&self, pool: Option<&str>) -> schedule::Choice {
        let coverage: Vec<_> = (self.first..self.line.len()).map(|position| self.coverage(position, pool).0).collect();
        let changes = || self.changes.iter().filter(|change| pool == Some(&change.stream.machine));
        let suspects = changes().map(|&WatchedChange { ref stream, from, to, .. }| {
            let mut runs = (from..=to).flat_map(|position| self.runs_at(position));
            Suspect { from, to, is_unsettled: runs.any(|run| run.is_unexamined && run.stream == *stream) }
        });
        let mut unverified = BTreeSet::new();
        for change in changes().filter(|change| change.can_be_verified) {
            let is_incremental = |end: &usize| self.incremental.contains(&(self.line[*end], change.stream.clone()));
            unverified.extend([change.from, change.to].into_iter().filter(is_incremental));
        }
        unverified.retain(|&end| schedule::may_verify(&self.jobs_at(end, pool)));
        let (suspects, every) = (Vec::from_iter(suspects), self.settings.measure_every);
        schedule::choose(&Outlook {
            first: self.first,
            coverage: &coverage,
            horizon: self.horizon,
            every,
            suspects: &suspects,
            unverified: &unverified,
        })
    }

    /// Makes sure of a job for each of the choices, and returns their ids.
    async fn queue(
        &self,
        connection: &mut AnyConnection,
        pool: Option<&str>,
        choice: &schedule::Choice,
    ) -> Result<Vec<i64>> {
        let mut ids = Vec::new();
        for (&(position, purpose), order) in choice.jobs.iter().zip(0..) {
            let mut configs = self.coverage(position, pool).1;
            if purpose == Purpose::Verify {
                configs.extend(self.unverified_configs(position, pool));
            }
            let mut job = NewJob::new(self.project, self.line[position], purpose, pool, configs);
            job.priority += order;
            let mut earlier = self.jobs_at(position, pool);
            earlier.retain(|job| [JobState::Queued, JobState::Skipped].contains(&job.state));
            ids.push(match earlier.into_iter().max_by_key(|job| job.state.is_pending()) {
                Some(same)
                    if same.state.is_pending() && (same.priority, &same.configs) == (job.priority, &job.configs) =>
                {
                    same.id
                }
                reused => job.write(connection, reused.map(|job| job.id)).await?,
            });
        }
        Ok(ids)
    }
}

/// The steps from `horizon` on that pass a watched minimum. One found with a setup that the pool no longer has is
/// left out, since no run of today could narrow it.
async fn watched_changes(
    connection: &mut AnyConnection,
    project: i64,
    settings: &ProjectSettings,
    line: &[i64],
    horizon: usize,
) -> Result<Vec<WatchedChange>> {
    let mut found = Vec::new();
    for (pattern, minimum) in &settings.watch {
        let changes = changes::read(connection, &line[horizon..], pattern).await?;
        found.extend(
            changes
                .into_iter()
                .filter(|StoredChange { change, .. }| change.kind == ChangeKind::Step && change.exceeds(*minimum)),
        );
    }
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let setups = changes::latest_setups(connection, project).await?;
    let catalog = declarations::read(connection, project).await?;
    let position: HashMap<i64, usize> = line.iter().copied().zip(0..).collect();
    let place = |StoredChange { stream, from, to, change }| {
        let is_current = are_comparable(catalog.metric(&change.metric_name), &change.setup, setups.get(&stream)?);
        let can_be_verified = change.can_be_verified();
        is_current.then_some(WatchedChange {
            stream,
            from: *position.get(&from)?,
            to: *position.get(&to)?,
            can_be_verified,
        })
    };
    Ok(found.into_iter().filter_map(place).collect::<HashSet<_>>().into_iter().collect())
}

async fn run_outlines(connection: &mut AnyConnection, commits: &[i64]) -> Result<HashMap<i64, Vec<RunOutline>>> {
    const SQL: &str = "SELECT commit_id, config, machine, standing, unexamined
                       FROM runs JOIN streams ON streams.id = stream WHERE commit_id IN ({ids})";
    let mut runs: HashMap<i64, Vec<RunOutline>> = HashMap::new();
    for batch in commits.chunks(BATCH) {
        let rows: Vec<(i64, String, String, String, i64)> =
            sqlx::query_as(with_ids(SQL, batch)).persistent(false).fetch_all(&mut *connection).await?;
        for (commit, config, machine, standing, unexamined) in rows {
            let stream = Stream { config, machine };
            let run = RunOutline { stream, is_current: standing == "current", is_unexamined: unexamined > 0 };
            runs.entry(commit).or_default().push(run);
        }
    }
    Ok(runs)
}

async fn skip_others(connection: &mut AnyConnection, project: i64, wanted: &[i64]) -> Result<()> {
    const SQL: &str = "UPDATE jobs SET state = 'skipped'
         WHERE state = 'queued' AND project = $1 AND purpose IN ('bisect', 'verify', 'head', 'gap') AND id NOT IN ({ids})";
    // A list cannot be empty, and no job has the id 0.
    let update = sqlx::query(with_ids(SQL, &[wanted, &[0]].concat())).persistent(false);
    update.bind(project).execute(connection).await?;
    Ok(())
}

impl Store {
    /// Does nothing unless something has happened since the last time.
    pub(crate) async fn plan(&self, project: i64, settings: &ProjectSettings, alive_since: i64) -> Result<()> {
        let is_stale = || sqlx::query("SELECT id FROM projects WHERE id = $1 AND stale = 1").bind(project);
        if is_stale().fetch_optional(&self.readers).await?.is_none() {
            return Ok(());
        }
        let (mut transaction, _) = self.begin_in(project).await?;
        if is_stale().fetch_optional(&mut *transaction).await?.is_none() {
            return Ok(());
        }
        let known = fleet::pools(&mut transaction, project, alive_since).await?;
        branches::share_waiting(&mut transaction, project, &known, &settings.plan.regular_configs()).await?;
        let survey = Survey::take(&mut transaction, project, settings).await?;
        // Until a worker shows up, the queue is that of whichever pool will be the first.
        let pools: Vec<Option<&str>> =
            if known.is_empty() { vec![None] } else { known.iter().map(|pool| Some(pool.as_str())).collect() };
        let (mut wanted, mut bisections, mut backlog) = (Vec::new(), 0, 0);
        for pool in pools {
            let choice = survey.choose(pool);
            wanted.extend(survey.queue(&mut transaction, pool, &choice).await?);
            bisections += choice.bisections as i64;
            backlog += choice.backlog as i64;
        }
        skip_others(&mut transaction, project, &wanted).await?;
        let update = sqlx::query("UPDATE projects SET stale = 0, bisections = $2, backlog = $3 WHERE id = $1");
        update.bind(project).bind(bisections).bind(backlog).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// All of one moment, so that work which passes from one count to another is in at least one.
    pub(crate) async fn outstanding(&self, project: i64) -> Result<Outstanding> {
        let query = sqlx::query_as(
            "SELECT stale, bisections, backlog, (SELECT COUNT(*) FROM runs JOIN streams ON streams.id = stream
                 WHERE streams.project = $1 AND unexamined > 0)
                 + (SELECT COUNT(*) FROM runs JOIN streams ON streams.id = stream
                    WHERE streams.project = $1 AND analysed = 0 AND unexamined = 0)
                 + CASE WHEN outdated_through = 0 THEN 0 ELSE (SELECT COUNT(*) FROM runs JOIN streams ON streams.id = stream
                    WHERE streams.project = $1 AND runs.id <= outdated_through AND analysed = 1 AND unexamined = 0) END
             FROM projects WHERE id = $1",
        );
        let (stale, bisections, backlog, new_runs): (i64, i64, i64, i64) =
            query.bind(project).fetch_one(&self.readers).await?;
        Ok(Outstanding { is_stale: stale != 0, bisections, backlog, new_runs })
    }
}
