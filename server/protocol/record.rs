//! The lines of an export, which are also what an import sends. `docs/moving.md` describes them.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::fields::{Name, Text};
use super::run::{CommitDocument, RunDocument};
use crate::model::{ErrorCode, Explanation, JobState, Merge, Purpose, RunStatus, Scope, Subject, Triage};

/// A later version reads every earlier one.
pub(crate) const EXPORT_FORMAT: u32 = 2;

/// `R` is the form of a run: a document on the wire, or an encoded run on its way into the database.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Record<R = RunDocument> {
    /// The first line of an export.
    Project(ProjectRecord),
    Commit(CommitRecord),
    /// The tracked branch as a repository has ordered it, oldest first.
    #[serde(rename = "line")]
    Mainline(Vec<Name>),
    /// A run that is stored as if it had been submitted.
    Run(R),
    MergedRun {
        merge: Merge,
        run: R,
    },
    StoredRun(StoredRun<R>),
    Job(JobRecord),
    Branch {
        name: Name,
        commit: Name,
    },
    Triage(Triage),
    Output(OutputRecord),
    Manifest(ManifestRecord),
    Explanation(Box<ExplanationRecord>),
    Token(TokenRecord),
    /// Marks the lines before it as stored. The importer knows those lines by this digest, and does not send them again.
    Piece(Name),
    /// The last line of an export.
    End {},
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ProjectRecord {
    pub format: u32,
    pub name: Name,
    pub branch: Option<Name>,
    /// Whether a repository decides the order of commits.
    pub polled: bool,
    pub private: bool,
    /// The digest of the plan that its jobs were last run with.
    pub plan: Text,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CommitRecord {
    #[serde(flatten)]
    pub commit: CommitDocument,
    /// When the server first heard of the commit. This orders a commit that has no `time`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrived: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fork: Option<Name>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredRun<R> {
    #[serde(rename = "standing")]
    pub status: RunStatus,
    pub note: Option<Text>,
    pub by_job: bool,
    /// Whether all its samples are of a build from a clean checkout.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub clean: bool,
    /// The digests of the submissions that the run was made from. A retry of a submission is recognized by its digest.
    pub submissions: BTreeSet<Name>,
    pub run: R,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct JobRecord {
    pub commit: Name,
    pub base: Option<Name>,
    pub purpose: Purpose,
    pub state: JobState,
    pub machine: Option<Name>,
    pub configs: Vec<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explains: Option<Subject>,
    pub worker: Option<Name>,
    pub tries: u16,
    pub created: Timestamp,
    pub started: Option<Timestamp>,
    pub finished: Option<Timestamp>,
    pub log: Option<Text>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TokenRecord {
    pub digest: Name,
    pub name: Option<Name>,
    pub scopes: Option<BTreeSet<Scope>>,
    pub created: Timestamp,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OutputRecord {
    pub digest: String,
    pub used: Timestamp,
    /// In base64.
    pub zstd: String,
}

impl OutputRecord {
    pub(crate) fn packed(&self) -> anyhow::Result<Vec<u8>> {
        BASE64_STANDARD
            .decode(&self.zstd)
            .map_err(|error| ErrorCode::Invalid.with_message(format!("output.zstd: {error}")))
    }
}

/// Names the manifest of a run, which is the stored content that lists the run's artifacts.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ManifestRecord {
    pub commit: Name,
    pub config: Name,
    pub machine: Name,
    /// The digest of the run's setup.
    pub setup: Name,
    pub digest: Name,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ExplanationRecord {
    pub commit: Name,
    pub base: Name,
    pub machine: Name,
    pub subject: Subject,
    pub explanation: Explanation,
}

impl<R> Record<R> {
    /// What a token must allow for this to be stored.
    pub(crate) fn scope(&self) -> Scope {
        match self {
            Record::Job(_) | Record::Branch { .. } => Scope::Queue,
            Record::Triage(_) => Scope::Triage,
            Record::Token(_) => Scope::Admin,
            _ => Scope::Submit,
        }
    }

    pub(crate) fn run(&self) -> Option<&R> {
        match self {
            Record::Run(run) | Record::MergedRun { run, .. } | Record::StoredRun(StoredRun { run, .. }) => Some(run),
            _ => None,
        }
    }

    pub(crate) fn map_run<S, E>(self, convert: impl FnOnce(R) -> Result<S, E>) -> Result<Record<S>, E> {
        Ok(match self {
            Record::Run(run) => Record::Run(convert(run)?),
            Record::StoredRun(StoredRun { status, note, by_job, clean, submissions, run }) => {
                Record::StoredRun(StoredRun { status, note, by_job, clean, submissions, run: convert(run)? })
            }
            Record::MergedRun { merge, run } => Record::MergedRun { merge, run: convert(run)? },
            Record::Project(project) => Record::Project(project),
            Record::Commit(commit) => Record::Commit(commit),
            Record::Mainline(hashes) => Record::Mainline(hashes),
            Record::Job(job) => Record::Job(job),
            Record::Branch { name, commit } => Record::Branch { name, commit },
            Record::Triage(triage) => Record::Triage(triage),
            Record::Output(output) => Record::Output(output),
            Record::Manifest(manifest) => Record::Manifest(manifest),
            Record::Explanation(explanation) => Record::Explanation(explanation),
            Record::Token(token) => Record::Token(token),
            Record::Piece(digest) => Record::Piece(digest),
            Record::End {} => Record::End {},
        })
    }
}

/// Some lines of an export.
pub(crate) struct ExportPage {
    pub lines: Vec<u8>,
    pub next: Option<String>,
}

#[derive(Serialize, Deserialize, utoipa::ToSchema)]
pub(crate) struct PieceList {
    pub pieces: Vec<String>,
}
