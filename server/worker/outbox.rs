//! Holds results on their way to the server. A result stays on disk until the server has answered, so it survives an
//! outage of the server and a restart of the worker.

use std::path::{Path, PathBuf};

use anyhow::Result;
use reqwest::StatusCode;

use super::retry;
use crate::client::{Client, RequestRejected};
use crate::formats::write_compact_runs;
use crate::measure::remove;
use crate::model::{Attempt, JobId, Run};
use crate::protocol::ReportFlags;

/// Configs go into one request until it has about this many values.
const VALUES_PER_PART: usize = 500_000;
const REFUSED: &str = "refused";

pub(super) struct Outbox {
    folder: PathBuf,
}

/// The fields that make up the name of a part's file. Parts are sent in the order of their labels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartLabel {
    job: JobId,
    attempt: i64,
    /// How many parts follow this part. The last part ends the job.
    following: std::cmp::Reverse<usize>,
    is_clean: bool,
}

impl PartLabel {
    fn file_name(self) -> String {
        let build = if self.is_clean { "clean" } else { "incremental" };
        format!("{}-{}-{}-{build}.json", self.job, self.attempt, self.following.0)
    }

    /// Parses a file's name, in which the last two fields may be missing.
    fn of(file: &Path) -> Option<PartLabel> {
        let mut fields = file.file_name()?.to_str()?.strip_suffix(".json")?.split('-');
        Some(PartLabel {
            job: JobId(fields.next()?.parse().ok()?),
            attempt: fields.next()?.parse().ok()?,
            following: std::cmp::Reverse(fields.next().unwrap_or("0").parse().ok()?),
            is_clean: fields.next() == Some("clean"),
        })
    }
}

/// Some of a job's runs, which are sent in one request.
pub(super) struct ReportPart {
    label: PartLabel,
    file: PathBuf,
    /// The part's content, if its file could not be written.
    body: Option<Vec<u8>>,
}

/// Splits `runs` into parts. The runs of one config stay in the same part.
fn split(runs: &[Run]) -> Vec<&[Run]> {
    let mut parts = Vec::new();
    let mut rest = runs;
    let mut length = 0;
    let mut values = 0;
    for config in runs.chunk_by(|a, b| a.stream == b.stream) {
        let config_values: usize = config.iter().map(|run| run.results.value_count()).sum();
        if length > 0 && values + config_values > VALUES_PER_PART {
            parts.extend(rest.split_off(..length));
            length = 0;
            values = 0;
        }
        length += config.len();
        values += config_values;
    }
    parts.push(rest);
    parts
}

impl Outbox {
    pub(super) fn at(folder: PathBuf) -> Outbox {
        Outbox { folder }
    }

    pub(super) fn keep(&self, attempt: Attempt, runs: &[Run], is_clean: bool) -> Result<Vec<ReportPart>> {
        let mut parts = Vec::new();
        let groups = split(runs);
        for (runs, following) in groups.iter().zip((0..groups.len()).rev()) {
            let label = PartLabel {
                job: attempt.job,
                attempt: attempt.number,
                following: std::cmp::Reverse(following),
                is_clean,
            };
            let body = write_compact_runs(runs)?;
            let file = self.folder.join(label.file_name());
            let unfinished = self.folder.join("unfinished");
            let saved = std::fs::create_dir_all(&self.folder)
                .and_then(|()| std::fs::write(&unfinished, &body))
                .and_then(|()| std::fs::rename(&unfinished, &file));
            match saved {
                Ok(()) => parts.push(ReportPart { label, file, body: None }),
                Err(error) => {
                    tracing::warn!("cannot keep the result in {}: {error}", self.folder.display());
                    parts.push(ReportPart { label, file, body: Some(body) });
                }
            }
        }
        Ok(parts)
    }

    /// Sends the parts that earlier jobs have left on disk.
    pub(super) async fn flush(&self, client: &Client) {
        let labelled = self.files().into_iter().filter_map(|file| Some((PartLabel::of(&file)?, file)));
        let mut parts = Vec::from_iter(labelled.map(|(label, file)| ReportPart { label, file, body: None }));
        parts.sort_by_key(|part| part.label);
        while let Some(&ReportPart { label: PartLabel { job, attempt, .. }, .. }) = parts.first() {
            let of_job = parts.extract_if(.., |part| (part.label.job, part.label.attempt) == (job, attempt)).collect();
            if let Err(error) = self.send(client, of_job).await {
                tracing::warn!("cannot deliver the result of job {job}: {error:#}");
            }
        }
    }

    /// Sends the parts of one job. Returns when the server has accepted the last part or has rejected any part.
    pub(super) async fn send(&self, client: &Client, parts: Vec<ReportPart>) -> Result<()> {
        for (index, part) in parts.iter().enumerate() {
            if let Err(error) = deliver(client, part).await {
                self.give_up(&parts[index..], &error);
                return Err(error);
            }
            warn_if_not_cleared(remove(&part.file));
        }
        Ok(())
    }

    /// Handles the parts that remain after an error. If the token was refused, the parts stay until the worker has a
    /// valid token. If another attempt has taken over the job, they are deleted. If the server rejected a part's
    /// content, that part is renamed for the operator to inspect, and replaces the part that was rejected before.
    fn give_up(&self, parts: &[ReportPart], error: &anyhow::Error) {
        let status = error.downcast_ref::<RequestRejected>().map(|rejection| rejection.status);
        if status == Some(StatusCode::UNAUTHORIZED) {
            return;
        }
        if status.is_some_and(|status| status != StatusCode::CONFLICT) {
            for file in self.files() {
                if file.extension().is_some_and(|extension| extension == REFUSED) {
                    warn_if_not_cleared(remove(&file));
                }
            }
            let refused = &parts[0].file;
            warn_if_not_cleared(std::fs::rename(refused, refused.with_extension(REFUSED)).map_err(Into::into));
        }
        for part in parts {
            warn_if_not_cleared(remove(&part.file));
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }
}

fn warn_if_not_cleared(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("cannot clear a result out of the outbox: {error:#}");
    }
}

async fn deliver(client: &Client, ReportPart { label, file, body }: &ReportPart) -> Result<()> {
    let body = match body {
        Some(body) => body.clone(),
        None => std::fs::read(file)?,
    };
    let attempt = Attempt { job: label.job, number: label.attempt };
    let flags = ReportFlags { more: label.following.0 > 0, clean: label.is_clean };
    retry::report_until_answered(|| client.report_runs(attempt, flags, &body)).await
}
