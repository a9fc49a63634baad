//! Results on their way to the server. They are on disk until it has answered, so they outlast its absence and a
//! restart of the worker.

use std::path::{Path, PathBuf};

use anyhow::Result;
use reqwest::StatusCode;

use crate::client::{Client, Rejection};
use crate::formats::write_runs;
use crate::measure::remove;
use crate::model::{Attempt, Run};

pub(super) struct Outbox {
    folder: PathBuf,
}

/// Runs that are ready to go.
pub(super) struct Letter {
    attempt: Attempt,
    body: Vec<u8>,
    file: PathBuf,
}

impl Letter {
    /// Returns when the server has answered.
    pub(super) async fn send(&self, client: &Client) -> Result<()> {
        deliver(client, self.attempt, &self.body, &self.file).await
    }
}

impl Outbox {
    pub(super) fn at(folder: PathBuf) -> Outbox {
        Outbox { folder }
    }

    pub(super) fn keep(&self, attempt: Attempt, runs: &[Run]) -> Result<Letter> {
        let (body, file) = (write_runs(runs)?, self.folder.join(format!("{}-{}.json", attempt.job, attempt.number)));
        let unfinished = self.folder.join("unfinished");
        let saved = std::fs::create_dir_all(&self.folder)
            .and_then(|()| std::fs::write(&unfinished, &body))
            .and_then(|()| std::fs::rename(&unfinished, &file));
        if let Err(error) = saved {
            tracing::warn!("cannot keep the result in {}: {error}", self.folder.display());
        }
        Ok(Letter { attempt, body, file })
    }

    /// Sends what an earlier job has left.
    pub(super) async fn flush(&self, client: &Client) {
        let files: Vec<PathBuf> =
            std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        for file in files {
            let Some((attempt, body)) =
                attempt_of(&file).and_then(|attempt| Some((attempt, std::fs::read(&file).ok()?)))
            else {
                continue;
            };
            if let Err(error) = deliver(client, attempt, &body, &file).await {
                tracing::warn!("the server refused the result of job {}: {error:#}", attempt.job);
            }
        }
    }
}

fn attempt_of(file: &Path) -> Option<Attempt> {
    let (job, number) = file.file_name()?.to_str()?.strip_suffix(".json")?.split_once('-')?;
    Some(Attempt { job: job.parse().ok()?, number: number.parse().ok()? })
}

/// A result that another attempt has made needless is dropped, and one that waits for a valid token stays. One that
/// is refused for what it holds is renamed, for its owner to look at.
async fn deliver(client: &Client, attempt: Attempt, body: &[u8], file: &Path) -> Result<()> {
    let answer = client.insist(|| client.report_runs(attempt, body)).await;
    let tidied = match answer
        .as_ref()
        .err()
        .and_then(|error| error.downcast_ref::<Rejection>())
        .map(|rejection| rejection.status)
    {
        None | Some(StatusCode::CONFLICT) => remove(file),
        Some(StatusCode::UNAUTHORIZED) => Ok(()),
        Some(_) => std::fs::rename(file, file.with_extension("refused")).map_err(Into::into),
    };
    if let Err(error) = tidied {
        tracing::warn!("cannot clear {} away: {error:#}", file.display());
    }
    answer
}
