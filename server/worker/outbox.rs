//! Results on their way to the server. They are on disk until it has answered, so they outlast its absence and a
//! restart of the worker.

use std::path::{Path, PathBuf};

use anyhow::Result;
use reqwest::StatusCode;

use crate::client::{Client, Rejection};
use crate::formats::write_compact_runs;
use crate::measure::remove;
use crate::model::{Attempt, Run};
use crate::protocol::ReportFlags;

/// Configs go into one request until it has about this many values.
const VALUES_PER_PART: usize = 500_000;
const REFUSED: &str = "refused";

pub(super) struct Outbox {
    folder: PathBuf,
}

/// What a part's file is named after. Parts are sent in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Label {
    job: i64,
    attempt: i64,
    /// How many parts follow it. The last one ends the job.
    following: std::cmp::Reverse<usize>,
    is_clean: bool,
}

impl Label {
    fn file_name(self) -> String {
        let build = if self.is_clean { "clean" } else { "incremental" };
        format!("{}-{}-{}-{build}.json", self.job, self.attempt, self.following.0)
    }

    /// The last two fields may be missing.
    fn of(file: &Path) -> Option<Label> {
        let mut fields = file.file_name()?.to_str()?.strip_suffix(".json")?.split('-');
        Some(Label {
            job: fields.next()?.parse().ok()?,
            attempt: fields.next()?.parse().ok()?,
            following: std::cmp::Reverse(fields.next().unwrap_or("0").parse().ok()?),
            is_clean: fields.next() == Some("clean"),
        })
    }
}

/// Some of a job's runs, ready to go.
pub(super) struct Part {
    label: Label,
    file: PathBuf,
    /// Set if the file could not be written.
    body: Option<Vec<u8>>,
}

/// The runs of one config stay together.
fn split(runs: &[Run]) -> Vec<&[Run]> {
    let (mut parts, mut rest) = (Vec::new(), runs);
    let (mut length, mut values) = (0, 0);
    for config in runs.chunk_by(|a, b| a.stream == b.stream) {
        let own: usize = config.iter().map(|run| run.results.value_count()).sum();
        if length > 0 && values + own > VALUES_PER_PART {
            parts.extend(rest.split_off(..length));
            (length, values) = (0, 0);
        }
        length += config.len();
        values += own;
    }
    parts.push(rest);
    parts
}

impl Outbox {
    pub(super) fn at(folder: PathBuf) -> Outbox {
        Outbox { folder }
    }

    pub(super) fn keep(&self, attempt: Attempt, runs: &[Run], is_clean: bool) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        let groups = split(runs);
        for (runs, following) in groups.iter().zip((0..groups.len()).rev()) {
            let label =
                Label { job: attempt.job, attempt: attempt.number, following: std::cmp::Reverse(following), is_clean };
            let (body, file) = (write_compact_runs(runs)?, self.folder.join(label.file_name()));
            let unfinished = self.folder.join("unfinished");
            let saved = std::fs::create_dir_all(&self.folder)
                .and_then(|()| std::fs::write(&unfinished, &body))
                .and_then(|()| std::fs::rename(&unfinished, &file));
            if let Err(error) = &saved {
                tracing::warn!("cannot keep the result in {}: {error}", self.folder.display());
            }
            parts.push(Part { label, file, body: saved.err().map(|_| body) });
        }
        Ok(parts)
    }

    /// Sends what earlier jobs have left.
    pub(super) async fn flush(&self, client: &Client) {
        let labelled = self.files().into_iter().filter_map(|file| Some((Label::of(&file)?, file)));
        let mut parts = Vec::from_iter(labelled.map(|(label, file)| Part { label, file, body: None }));
        parts.sort_by_key(|part| part.label);
        while let Some(&Part { label: Label { job, attempt, .. }, .. }) = parts.first() {
            let of_job = parts.extract_if(.., |part| (part.label.job, part.label.attempt) == (job, attempt)).collect();
            if let Err(error) = self.send(client, of_job).await {
                tracing::warn!("cannot deliver the result of job {job}: {error:#}");
            }
        }
    }

    /// Sends the parts of one job, and returns when the server has answered for the last or has refused one.
    pub(super) async fn send(&self, client: &Client, parts: Vec<Part>) -> Result<()> {
        for (index, part) in parts.iter().enumerate() {
            if let Err(error) = deliver(client, part).await {
                self.give_up(&parts[index..], &error);
                return Err(error);
            }
            warn_if_stuck(remove(&part.file));
        }
        Ok(())
    }

    /// A result that another attempt has made needless is dropped, and one that waits for a valid token stays. The
    /// last one that was refused for what it holds is renamed, for its owner to look at.
    fn give_up(&self, parts: &[Part], error: &anyhow::Error) {
        let status = error.downcast_ref::<Rejection>().map(|rejection| rejection.status);
        if status == Some(StatusCode::UNAUTHORIZED) {
            return;
        }
        if status.is_some_and(|status| status != StatusCode::CONFLICT) {
            let earlier = self.files().into_iter().filter(|file| file.extension().is_some_and(|it| it == REFUSED));
            earlier.for_each(|file| warn_if_stuck(remove(&file)));
            let refused = &parts[0].file;
            warn_if_stuck(std::fs::rename(refused, refused.with_extension(REFUSED)).map_err(Into::into));
        }
        parts.iter().for_each(|part| warn_if_stuck(remove(&part.file)));
    }

    fn files(&self) -> Vec<PathBuf> {
        std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }
}

fn warn_if_stuck(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("cannot clear a result out of the outbox: {error:#}");
    }
}

async fn deliver(client: &Client, Part { label, file, body }: &Part) -> Result<()> {
    let body = body.clone().map_or_else(|| std::fs::read(file), Ok)?;
    let attempt = Attempt { job: label.job, number: label.attempt };
    let flags = ReportFlags { more: label.following.0 > 0, clean: label.is_clean };
    client.insist(|| client.report_runs(attempt, flags, &body)).await
}
