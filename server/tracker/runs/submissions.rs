//! Taking in the runs that users submit, and giving runs back.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::encoding::{EncodedRun, Encoder};
use super::ingest::{IncomingRun, ingest};
use super::loading::{Detail, load_all};
use super::search::current_headers;
use crate::formats::{Columns, Omissions, ResultReader, join_repeats, json_bytes, read_runs};
use crate::model::{Catalog, ErrorCode, Merge, ProjectId, Run, limits};
use crate::protocol::{Overrides, Receipt, WrittenRun};
use crate::tracker::auth::AuthorizedProject;
use crate::tracker::commits::{self, IncomingCommit};
use crate::tracker::context::{Tracker, compute};
use crate::tracker::projects;

/// Stores the runs in `body`, all of them or none.
pub(crate) async fn submit(
    tracker: &Tracker,
    project: AuthorizedProject,
    body: Vec<u8>,
    merge: Merge,
) -> Result<Receipt> {
    let runs = encode_body(tracker, project.id, body).await?;
    store(tracker, project.id, &runs, merge).await
}

/// Stores a result file of any format. Returns the hash of its first run's commit, and what was left out of the file.
pub(crate) async fn submit_report(
    tracker: &Tracker,
    project: AuthorizedProject,
    report: String,
    overrides: Overrides,
    merge: Merge,
) -> Result<(Option<String>, Omissions)> {
    let catalog = projects::catalog(tracker, project.id).await?;
    let encoded = compute(move || {
        let reader = ResultReader { overrides: &overrides, columns: &Columns::default(), unnamed: None };
        let contents = reader.file(report.as_bytes())?;
        Ok((encode_all(contents.runs, &catalog)?, contents.omissions))
    });
    let (runs, omissions) = encoded.await?;
    if !runs.is_empty() {
        store(tracker, project.id, &runs, merge).await?;
    }
    Ok((runs.into_iter().next().map(|run| run.commit.hash), omissions))
}

async fn store(tracker: &Tracker, project: ProjectId, runs: &[EncodedRun], merge: Merge) -> Result<Receipt> {
    let (transaction, project) = projects::lock_and_replan(tracker, project).await?;
    let arrived = tracker.now();
    let incoming_commits = Vec::from_iter(runs.iter().map(|run| IncomingCommit { commit: &run.commit, arrived }));
    let commit_ids = commits::save_submitted(&transaction, &project, &incoming_commits).await?;
    let incoming_runs = Vec::from_iter(runs.iter().map(|run| IncomingRun::Submitted(run, merge)));
    let receipt = ingest(&transaction, &project, &commit_ids, &incoming_runs).await?;
    transaction.commit().await?;
    Ok(receipt)
}

/// Reads the runs in the body of a request, and encodes them for the project.
pub(crate) async fn encode_body(tracker: &Tracker, project: ProjectId, body: Vec<u8>) -> Result<Vec<EncodedRun>> {
    let catalog = projects::catalog(tracker, project).await?;
    compute(move || encode_all(read_runs(&body, &Overrides::default())?, &catalog)).await
}

fn encode_all(runs: Vec<Run>, catalog: &Catalog) -> Result<Vec<EncodedRun>> {
    let runs = join_repeats(runs)?;
    let encoder = Encoder::new(catalog, &runs);
    runs.into_par_iter().map_with(encoder, Encoder::encode).collect()
}

/// Returns the commit's current runs as a JSON array.
pub(crate) async fn runs_as_json(
    tracker: &Tracker,
    project: &str,
    revision: &str,
    config: &Option<String>,
    machine: &Option<String>,
) -> Result<Vec<u8>> {
    let project = projects::get(tracker, project).await?;
    let mainline = commits::cached_mainline(tracker, project.id).await?;
    let stored = commits::resolve(tracker, &project, &mainline, revision).await?;
    let mut headers = current_headers(tracker, &[stored.id]).await?;
    headers.retain(|header| header.stream.is_selected(config, machine));
    let mut array = Vec::from(b"[");
    // The runs are loaded one at a time, because each may take tens of megabytes.
    for header in headers {
        let Some(results) = load_all(tracker, &[header.id], Detail::Files, &[]).await?.remove(&header.id) else {
            continue;
        };
        let run = Run {
            commit: stored.commit.clone(),
            stream: Arc::unwrap_or_clone(header.stream),
            setup: Arc::unwrap_or_clone(header.setup),
            results,
        };
        array = compute(move || append_run(array, &run)).await?;
    }
    array.push(b']');
    Ok(array)
}

/// Appends `run` to a JSON array that is still open. A first run that is too large by itself is written by column.
fn append_run(mut array: Vec<u8>, run: &Run) -> Result<Vec<u8>> {
    let is_first = array == b"[";
    let mut written = WrittenRun::plain(run);
    if array.len() + json_bytes(&written)? > limits::REPLY_BYTES {
        if !is_first {
            let message = format!("the runs take over {} bytes; choose a config and a machine", limits::REPLY_BYTES);
            return Err(ErrorCode::TooLarge.with_message(message));
        }
        written = WrittenRun::compact(run);
    }
    if !is_first {
        array.push(b',');
    }
    // If the array grew by itself, it would be copied while it is large.
    array.reserve_exact(json_bytes(&written)? + 1);
    serde_json::to_writer(&mut array, &written)?;
    Ok(array)
}
