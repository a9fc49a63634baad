//! Reading all that a project holds, one page at a time.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use strum::{IntoStaticStr, VariantArray};

use super::sql;
use crate::db::Connection;
use crate::formats::write_records;
use crate::model::{Commit, CommitId, Job, JobId, Named, ProjectId, Run, RunId, RunStatus, Scope};
use crate::protocol::{
    CommitRecord, EXPORT_FORMAT, ExplanationRecord, ExportPage, JobRecord, ManifestRecord, Name, OutputRecord,
    ProjectRecord, Record, StoredRun, Text, TokenRecord,
};
use crate::tracker::auth::{self, Principal};
use crate::tracker::context::{Tracker, compute, stale_cursor};
use crate::tracker::projects::{self, Project};
use crate::tracker::runs::{self, Detail};
use crate::tracker::{artifacts, commits, explanations, jobs, triage};

const ROWS_PER_PAGE: usize = 500;
/// There are fewer jobs on a page, because their logs are long.
const JOBS_PER_PAGE: usize = 100;
const EXPLAINED_COMMITS_PER_PAGE: usize = 10;
/// A page ends with the run that takes it past this stored size. As JSON, the runs take about ten times as much.
const RUN_BYTES_PER_PAGE: usize = 512 << 10;
/// A page ends with the artifact that takes it past this size.
const ARTIFACT_BYTES_PER_PAGE: usize = 4 << 20;

/// The sections of an export, in their order. A cursor is `SECTION:LAST`, where `LAST` names the last thing exported.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum ExportSection {
    Project,
    Commits,
    Branches,
    Runs,
    Triage,
    Jobs,
    #[strum(serialize = "outputs")]
    Artifacts,
    Manifests,
    Explanations,
}

/// Some records of one section.
struct SectionPage {
    records: Vec<Record<Run>>,
    /// What the next page of the section goes on after. It is `None` at the end of the section.
    last: Option<String>,
}

impl SectionPage {
    fn whole(records: Vec<Record<Run>>) -> SectionPage {
        SectionPage { records, last: None }
    }
}

/// The last page has the project's tokens, if the principal may list them.
pub(crate) async fn export(
    tracker: &Tracker,
    principal: Option<Principal>,
    project: &str,
    cursor: Option<&str>,
) -> Result<ExportPage> {
    let project = projects::get(tracker, project).await?;
    let (section, after) = cursor.unwrap_or("project:0").split_once(':').ok_or_else(stale_cursor)?;
    let section = ExportSection::from_name(section).ok_or_else(stale_cursor)?;
    let SectionPage { mut records, last } = read_section(tracker, &project, section, after).await?;

    let next_section = ExportSection::VARIANTS.iter().skip_while(|&&other| other != section).nth(1);
    let next = match (last, next_section) {
        (Some(last), _) => Some(format!("{}:{last}", section.name())),
        (None, Some(next_section)) => Some(format!("{}:0", next_section.name())),
        (None, None) => {
            if principal.is_some_and(|principal| principal.authorize(project.id, Scope::Admin).is_ok()) {
                records.extend(token_records(tracker.reader(), project.id).await?);
            }
            records.push(Record::End {});
            None
        }
    };
    Ok(ExportPage { lines: compute(|| write_records(records)).await?, next })
}

async fn read_section(
    tracker: &Tracker,
    project: &Project,
    section: ExportSection,
    after: &str,
) -> Result<SectionPage> {
    let db = tracker.reader();
    let after_id = || after.parse().map_err(|_| stale_cursor());
    match section {
        ExportSection::Project => Ok(SectionPage::whole(vec![project_record(db, project).await?])),
        ExportSection::Commits => page_of_commits(db, project.id, CommitId(after_id()?)).await,
        ExportSection::Branches => Ok(SectionPage::whole(branch_records(tracker, project).await?)),
        ExportSection::Runs => page_of_runs(tracker, project.id, RunId(after_id()?)).await,
        ExportSection::Triage => {
            Ok(SectionPage::whole(triage::sql::all(db, project.id).await?.into_iter().map(Record::Triage).collect()))
        }
        ExportSection::Jobs => {
            let jobs = jobs::sql::page(db, project.id, JobId(after_id()?), JOBS_PER_PAGE).await?;
            let last = jobs.last().map(|job| job.id.to_string());
            Ok(SectionPage { records: jobs.into_iter().map(job_record).collect(), last })
        }
        ExportSection::Artifacts => page_of_artifacts(db, project.id, after).await,
        ExportSection::Manifests => page_of_manifests(db, project.id, CommitId(after_id()?)).await,
        ExportSection::Explanations => page_of_explanations(db, project.id, CommitId(after_id()?)).await,
    }
}

async fn project_record(db: &Connection, project: &Project) -> Result<Record<Run>> {
    Ok(Record::Project(ProjectRecord {
        format: EXPORT_FORMAT,
        name: Name(project.name.clone()),
        branch: project.branch.clone().map(Name),
        polled: project.is_polled,
        private: project.is_private,
        plan: Text(projects::sql::plan_digests(db, project.id).await?),
    }))
}

async fn page_of_commits(db: &Connection, project: ProjectId, after: CommitId) -> Result<SectionPage> {
    let commits = commits::sql::page(db, project, after, ROWS_PER_PAGE).await?;
    let last = commits.last().map(|exported| exported.stored.id.to_string());
    let records = commits.into_iter().map(|exported| {
        let commit = &exported.stored.commit;
        let arrived = if commit.time.is_none() { Some(exported.sort_time) } else { None };
        Record::Commit(CommitRecord { commit: commit.into(), arrived, fork: exported.fork.map(Name) })
    });
    Ok(SectionPage { records: records.collect(), last })
}

/// Exports what the repository has said: the order of the tracked branch, and the heads of the followed branches.
async fn branch_records(tracker: &Tracker, project: &Project) -> Result<Vec<Record<Run>>> {
    let mut records = Vec::new();
    if project.is_polled {
        let mainline = commits::cached_mainline(tracker, project.id).await?;
        let mut hashes = HashMap::<_, _>::from_iter(commits::sql::all_hashes(tracker.reader(), project.id).await?);
        records.push(Record::Mainline(mainline.iter().filter_map(|id| hashes.remove(id).map(Name)).collect()));
    }
    for (name, hash) in commits::sql::followed_branches(tracker.reader(), project.id).await? {
        records.push(Record::Branch { name: Name(name), commit: Name(hash) });
    }
    Ok(records)
}

async fn page_of_runs(tracker: &Tracker, project: ProjectId, after: RunId) -> Result<SectionPage> {
    let db = tracker.reader();
    let mut page = Vec::new();
    let mut bytes = 0;
    for run in sql::page_of_runs(db, project, after, ROWS_PER_PAGE).await? {
        bytes += run.bytes;
        page.push(run);
        if bytes >= RUN_BYTES_PER_PAGE {
            break;
        }
    }
    let ids = Vec::from_iter(page.iter().map(|run| run.id));
    let mut submissions: HashMap<RunId, BTreeSet<Name>> = HashMap::new();
    for (run, digest) in sql::submission_digests(db, &ids).await? {
        submissions.entry(run).or_default().insert(Name(digest));
    }
    let mut loaded = HashMap::<_, _>::from_iter(runs::load(tracker, db, &ids, Detail::Files, &[]).await?);

    let mut records = Vec::new();
    for run in page {
        let results = match loaded.remove(&run.id).with_context(|| format!("run {} is gone", run.id))? {
            Ok(results) => results,
            // Whoever marks a damaged run invalid gives it up.
            Err(_) if run.status == RunStatus::Invalid => continue,
            Err(damage) => return Err(damage),
        };
        records.push(Record::StoredRun(StoredRun {
            status: run.status,
            note: run.note.map(Text),
            by_job: run.is_by_job,
            clean: run.is_clean,
            submissions: submissions.remove(&run.id).unwrap_or_default(),
            run: Run {
                commit: Commit { hash: run.hash, ..Commit::default() },
                stream: run.stream,
                setup: run.setup,
                results,
            },
        }));
    }
    Ok(SectionPage { records, last: ids.last().map(RunId::to_string) })
}

fn job_record(job: Job) -> Record<Run> {
    Record::Job(JobRecord {
        commit: Name(job.commit),
        base: job.base.map(Name),
        purpose: job.purpose,
        state: job.state,
        machine: job.machine.map(Name),
        configs: job.configs.into_iter().map(Name).collect(),
        explains: job.explains,
        worker: job.worker.map(Name),
        tries: job.tries as u16,
        created: job.created.unwrap_or_default(),
        started: job.started,
        finished: job.finished,
        log: job.log.map(Text),
    })
}

/// The artifacts are read one at a time, because each may be large.
async fn page_of_artifacts(db: &Connection, project: ProjectId, after: &str) -> Result<SectionPage> {
    let mut records = Vec::new();
    let mut last = after.to_owned();
    let mut bytes = 0;
    while bytes < ARTIFACT_BYTES_PER_PAGE {
        let Some((digest, used, compressed)) = artifacts::sql::next_content(db, project, &last).await? else {
            return Ok(SectionPage::whole(records));
        };
        let zstd = BASE64_STANDARD.encode(compressed);
        bytes += zstd.len();
        last.clone_from(&digest);
        records.push(Record::Output(OutputRecord { digest, used, zstd }));
    }
    Ok(SectionPage { records, last: Some(last) })
}

async fn page_of_manifests(db: &Connection, project: ProjectId, after: CommitId) -> Result<SectionPage> {
    let manifests = artifacts::sql::page_of_manifests(db, project, after, ROWS_PER_PAGE).await?;
    let last = manifests.last().map(|(key, ..)| key.commit.to_string());
    let records = manifests.into_iter().map(|(key, hash, digest)| {
        Record::Manifest(ManifestRecord {
            commit: Name(hash),
            config: Name(key.stream.config),
            machine: Name(key.stream.machine),
            setup: Name(key.setup_digest),
            digest: Name(digest),
        })
    });
    Ok(SectionPage { records: records.collect(), last })
}

async fn page_of_explanations(db: &Connection, project: ProjectId, after: CommitId) -> Result<SectionPage> {
    let page = explanations::sql::page(db, project, after, EXPLAINED_COMMITS_PER_PAGE).await?;
    let last = page.last().map(|stored| stored.key.commits[1].to_string());
    let records = page.into_iter().map(|stored| {
        let [base, commit] = stored.hashes.map(Name);
        let machine = Name(stored.key.machine);
        Record::Explanation(Box::new(ExplanationRecord {
            commit,
            base,
            machine,
            subject: stored.key.subject,
            explanation: stored.explanation,
        }))
    });
    Ok(SectionPage { records: records.collect(), last })
}

async fn token_records(db: &Connection, project: ProjectId) -> Result<Vec<Record<Run>>> {
    let records = auth::sql::tokens(db, Some(project)).await?.into_iter().map(|listed| {
        let token = listed.token;
        Record::Token(TokenRecord {
            digest: Name(listed.digest),
            name: token.name.map(Name),
            scopes: token.scopes,
            created: token.created,
        })
    });
    Ok(records.collect())
}
