//! Measuring a commit again: because the setup has changed, a value stood out, or its run was bad.

use std::collections::HashMap;

use anyhow::Result;
use sqlx::AnyConnection;

use super::enqueue::NewJob;
use super::{EncodedRun, Examination, Store, fleet, jobs, line, with_ids};
use crate::analysis::share_a_series;
use crate::model::{JobState, Purpose, Setup, Stream};

/// How far back the last measured commit is looked for, and in what steps.
pub(super) const LOOK_BACK: usize = 4096;
const STRIDE: usize = 64;

/// Queues the commit that these new runs of `commit` will be compared with, where it has no run of their setup.
pub(super) async fn give_like_bases(
    connection: &mut AnyConnection,
    project: i64,
    commit: i64,
    base: Option<i64>,
    runs: &[&EncodedRun],
) -> Result<()> {
    let earlier = match base {
        Some(base) => vec![base],
        None => {
            let mut line = line::read(connection, project).await?;
            line.truncate(line.iter().rposition(|&id| id == commit).unwrap_or(0));
            line
        }
    };
    for run in runs.iter().filter(|run| run.has_values()) {
        let own: Setup = serde_json::from_str(&run.setup)?;
        if let Some((base, setups)) = last_setups(connection, &earlier, &run.stream).await?
            && !setups.iter().flat_map(|setup| serde_json::from_str(setup)).any(|setup| share_a_series(&setup, &own))
        {
            let configs = vec![run.stream.config.clone()];
            NewJob::new(project, base, Purpose::Setup, Some(&run.stream.machine), configs).add(connection).await?;
        }
    }
    Ok(())
}

/// The last of `commits` with values in `stream`, and the setups that it has them in.
async fn last_setups(
    connection: &mut AnyConnection,
    commits: &[i64],
    stream: &Stream,
) -> Result<Option<(i64, Vec<String>)>> {
    const SQL: &str = "SELECT commit_id, setup FROM runs JOIN streams ON streams.id = stream
         WHERE commit_id IN ({ids}) AND config = $1 AND machine = $2 AND standing IN ('current', 'aside') AND has_values = 1";
    for batch in commits.rchunks(STRIDE).take(LOOK_BACK / STRIDE) {
        let query = sqlx::query_as(with_ids(SQL, batch)).persistent(false).bind(&stream.config).bind(&stream.machine);
        let rows: Vec<(i64, String)> = query.fetch_all(&mut *connection).await?;
        if let Some(&last) = batch.iter().rfind(|&&id| rows.iter().any(|row| row.0 == id)) {
            return Ok(Some((last, rows.into_iter().filter(|row| row.0 == last).map(|row| row.1).collect())));
        }
    }
    Ok(None)
}

/// The states of the jobs that measure any of `commits` again in `stream` because a value stood out.
pub(super) async fn confirmations(
    connection: &mut AnyConnection,
    commits: &[i64],
    stream: &Stream,
) -> Result<HashMap<i64, JobState>> {
    let of_commits = jobs::outlines(connection, commits).await?.into_iter().filter_map(|(commit, jobs)| {
        let mut jobs = jobs.into_iter().filter(|job| job.machine.as_ref() == Some(&stream.machine));
        let job = jobs.rfind(|job| job.purpose == Purpose::Confirm && job.configs.contains(&stream.config))?;
        Some((commit, job.state))
    });
    Ok(of_commits.collect())
}

impl Store {
    /// Queues those of `commits` that have not had a second chance, where it would add samples to a worker's run.
    pub(crate) async fn confirm(&self, examination: &Examination, commits: &[i64], alive_since: i64) -> Result<()> {
        let Examination { project, stream_id, ref stream, .. } = *examination;
        let (mut transaction, _) = self.begin_change(project).await?;
        if !fleet::pools(&mut transaction, project, alive_since).await?.contains(&stream.machine) {
            return Ok(());
        }
        let known = confirmations(&mut transaction, commits, stream).await?;
        for &commit in commits.iter().filter(|commit| !known.contains_key(commit)) {
            let of_todays_setup = sqlx::query(
                "SELECT id FROM runs WHERE commit_id = $1 AND stream = $2 AND standing = 'current' AND by_job = 1
                     AND setup = (SELECT setup FROM runs WHERE stream = $2 AND by_job = 1 ORDER BY id DESC LIMIT 1)",
            );
            if of_todays_setup.bind(commit).bind(stream_id).fetch_optional(&mut *transaction).await?.is_some() {
                let job =
                    NewJob::new(project, commit, Purpose::Confirm, Some(&stream.machine), vec![stream.config.clone()]);
                job.add(&mut transaction).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    /// Marks the runs of `commit` in `streams` invalid, and queues those that `can_measure` again. Returns the jobs.
    pub(crate) async fn invalidate(
        &self,
        project: i64,
        commit: i64,
        streams: &[(Stream, i64)],
        note: &str,
        can_measure: &(impl Fn(&Stream) -> bool + Sync),
    ) -> Result<Vec<i64>> {
        let (mut transaction, _) = self.begin_change(project).await?;
        let pools = fleet::pools(&mut transaction, project, 0).await?;
        let mut queued = Vec::new();
        for (stream, id) in streams {
            let update = sqlx::query_scalar(
                "UPDATE runs SET standing = 'invalid', note = $3, analysed = 0, unexamined = unexamined + 1
                 WHERE commit_id = $1 AND stream = $2 AND standing <> 'invalid' RETURNING by_job",
            );
            let by_job: Vec<i64> = update.bind(commit).bind(id).bind(note).fetch_all(&mut *transaction).await?;
            if can_measure(stream) && (by_job.contains(&1) || (!by_job.is_empty() && pools.contains(&stream.machine))) {
                let job =
                    NewJob::new(project, commit, Purpose::Request, Some(&stream.machine), vec![stream.config.clone()]);
                queued.push(job.add(&mut transaction).await?.job);
            }
        }
        transaction.commit().await?;
        queued.sort_unstable();
        queued.dedup();
        Ok(queued)
    }
}
