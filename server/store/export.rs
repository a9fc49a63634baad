//! Reading all that a project holds, a part at a time.

use std::collections::HashMap;

use crate::model::Named;
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;

use super::{Part, Project, Store, with_ids};
use crate::model::{Commit, Job, Run, RunStatus, Stream};
use crate::protocol::{
    CommitRecord, EXPORT_FORMAT, JobRecord, ManifestRecord, Name, OutputRecord, ProjectRecord, Record, StoredRun, Text,
    TokenRecord,
};

const ROWS: i64 = 500;
/// The stored size of the runs of one part. As JSON they take about ten times as much.
const RUN_BYTES: i64 = 512 << 10;
/// Logs are long.
const JOBS: i64 = 100;

/// Records, and the id to go on from. No id means that there were no more.
pub(crate) type Portion = (Vec<Record<Run>>, Option<i64>);

impl Store {
    pub(crate) async fn export_project(&self, project: &Project) -> Result<Record<Run>> {
        let plan = sqlx::query_scalar("SELECT plan FROM projects WHERE id = $1").bind(project.id);
        Ok(Record::Project(ProjectRecord {
            format: EXPORT_FORMAT,
            name: Name(project.name.clone()),
            branch: project.branch.clone().map(Name),
            polled: project.is_polled,
            private: project.is_private,
            plan: Text(plan.fetch_one(&self.readers).await?),
        }))
    }

    /// In the order of their arrival, which settles ties on a line without a repository.
    pub(crate) async fn export_commits(&self, project: i64, after: i64) -> Result<Portion> {
        let query = sqlx::query_as(
            "SELECT id, sort_time, fork FROM commits WHERE project = $1 AND id > $2 ORDER BY id LIMIT $3",
        );
        let rows: Vec<(i64, i64, Option<String>)> =
            query.bind(project).bind(after).bind(ROWS).fetch_all(&self.readers).await?;
        let ids = Vec::from_iter(rows.iter().map(|row| row.0));
        let records = self.commits(&ids).await?.into_iter().zip(rows).map(|(stored, (_, sort_time, fork))| {
            let arrived = Timestamp::from_second(sort_time).ok().filter(|_| stored.commit.time.is_none());
            Record::Commit(CommitRecord { commit: (&stored.commit).into(), arrived, fork: fork.map(Name) })
        });
        Ok((records.collect(), ids.last().copied()))
    }

    /// What a repository has said: the order of the tracked branch, and the tips of the others.
    pub(crate) async fn export_branches(&self, project: &Project) -> Result<Vec<Record<Run>>> {
        let mut records = Vec::new();
        if project.is_polled {
            let (line, mut hashes) = (self.line(project.id).await?, self.hashes(project.id).await?);
            records.push(Record::Line(line.iter().filter_map(|id| hashes.remove(id).map(Name)).collect()));
        }
        let branches = self.branches(project.id).await?.into_iter();
        records.extend(branches.map(|(name, commit)| Record::Branch { name: Name(name), commit: Name(commit) }));
        Ok(records)
    }

    pub(crate) async fn export_runs(&self, project: i64, after: i64) -> Result<Portion> {
        let query = sqlx::query_as(
            "SELECT runs.id, CAST(LENGTH(columns) AS BIGINT), hash, config, machine, setup, standing, note, by_job, clean
             FROM runs CROSS JOIN streams CROSS JOIN commits
             WHERE streams.id = stream AND commits.id = commit_id AND streams.project = $1 AND runs.id > $2
             ORDER BY runs.id LIMIT $3",
        );
        type Row = (i64, i64, String, String, String, String, String, Option<String>, i64, i64);
        let mut rows: Vec<Row> = query.bind(project).bind(after).bind(ROWS).fetch_all(&self.readers).await?;
        let mut bytes = 0;
        rows.retain(|row| {
            bytes += row.1;
            bytes - row.1 < RUN_BYTES
        });
        let ids = Vec::from_iter(rows.iter().map(|row| row.0));
        if ids.is_empty() {
            return Ok((Vec::new(), None));
        }
        let mut submissions = HashMap::<i64, Vec<String>>::new();
        let query = sqlx::query_as(with_ids("SELECT run, digest FROM submissions WHERE run IN ({ids})", &ids));
        for (run, digest) in query.persistent(false).fetch_all(&self.readers).await? {
            submissions.entry(run).or_default().push(digest);
        }
        let mut results: HashMap<_, _> = self.each_result(&ids, Part::Files, &[]).await?.into_iter().collect();
        // Marking a damaged run invalid gives it up.
        rows.retain(|row| row.6 != RunStatus::Invalid.as_str() || results.get(&row.0).is_some_and(Result::is_ok));
        let record = |(id, _, hash, config, machine, setup, standing, note, by_job, clean): Row| {
            let run = Run {
                commit: Commit { hash, ..Commit::default() },
                stream: Stream { config, machine },
                setup: serde_json::from_str(&setup)?,
                results: results.remove(&id).with_context(|| format!("run {id} is gone"))??,
            };
            Ok(Record::StoredRun(StoredRun {
                standing: RunStatus::from_name(&standing).context("unknown status")?,
                note: note.map(Text),
                by_job: by_job != 0,
                clean: clean != 0,
                submissions: submissions.remove(&id).into_iter().flatten().map(Name).collect(),
                run,
            }))
        };
        Ok((rows.into_iter().map(record).collect::<Result<_>>()?, ids.last().copied()))
    }

    pub(crate) async fn export_jobs(&self, project: i64, after: i64) -> Result<Portion> {
        let jobs = self.jobs_from(project, after, JOBS).await?;
        let last = jobs.last().map(|job| job.id);
        let record = |job: Job| {
            Record::Job(JobRecord {
                commit: Name(job.commit),
                base: job.base.map(Name),
                purpose: job.purpose,
                state: job.state,
                machine: job.machine.map(Name),
                configs: job.configs.into_iter().map(Name).collect(),
                worker: job.worker.map(Name),
                tries: job.tries as u16,
                created: job.created.unwrap_or_default(),
                started: job.started,
                finished: job.finished,
                log: job.log.map(Text),
            })
        };
        Ok((jobs.into_iter().map(record).collect(), last))
    }

    /// One output, since each may be large.
    pub(crate) async fn export_output(&self, project: i64, after: &str) -> Result<Option<OutputRecord>> {
        let query = sqlx::query_as(
            "SELECT digest, used, packed FROM contents WHERE project = $1 AND digest > $2 ORDER BY digest LIMIT 1",
        );
        let row: Option<(String, i64, Vec<u8>)> = query.bind(project).bind(after).fetch_optional(&self.readers).await?;
        let record = |(digest, used, packed)| {
            Ok(OutputRecord { digest, used: Timestamp::from_second(used)?, zstd: BASE64_STANDARD.encode(packed) })
        };
        row.map(record).transpose()
    }

    pub(crate) async fn export_manifests(&self, project: i64, after: i64) -> Result<Portion> {
        let query = sqlx::query_as(
            "SELECT commit_id, hash, config, machine, setup, digest FROM manifests JOIN commits ON commits.id = commit_id
             WHERE commit_id IN (SELECT id FROM commits WHERE project = $1 AND id > $2
                 AND EXISTS (SELECT 1 FROM manifests WHERE commit_id = commits.id) ORDER BY id LIMIT $3)
             ORDER BY commit_id, digest, setup",
        );
        let rows: Vec<(i64, String, String, String, String, String)> =
            query.bind(project).bind(after).bind(ROWS).fetch_all(&self.readers).await?;
        let last = rows.last().map(|row| row.0);
        let records = rows.into_iter().map(|(_, commit, config, machine, setup, digest)| {
            let [commit, config, machine, setup, digest] = [commit, config, machine, setup, digest].map(Name);
            Record::Manifest(ManifestRecord { commit, config, machine, setup, digest })
        });
        Ok((records.collect(), last))
    }

    pub(crate) async fn export_tokens(&self, project: i64) -> Result<Vec<Record<Run>>> {
        let records = self.tokens(Some(project)).await?.into_iter().map(|(digest, token)| {
            let (digest, name) = (Name(digest), token.name.map(Name));
            Record::Token(TokenRecord { digest, name, scopes: token.scopes, created: token.created })
        });
        Ok(records.collect())
    }
}
