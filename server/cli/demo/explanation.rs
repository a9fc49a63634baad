//! The demo's last step, in which the worker explains why one commit made the optimizer slower.

use std::time::Duration;

use anyhow::{Context, Result};

use super::history::{OPTIMIZER, SLOWER_COMMIT};
use crate::measure::has_valgrind;
use crate::model::{Cause, short_hash};
use crate::protocol::ExplanationRequest;
use crate::report::cause::sentences;
use crate::tracker::auth::Principal;
use crate::tracker::history::list_commits;
use crate::tracker::{Tracker, explanations, queue};

/// Returns the text to print. The demo counts no instructions, and its few timings do not pin the regression, so it asks
/// for the explanation that a server would make unasked.
pub(super) async fn explain(tracker: &Tracker, url: &str) -> Result<String> {
    if !has_valgrind() {
        return Ok("With valgrind installed, the demo also explains why a commit got slower.\n".into());
    }
    let commits = list_commits(tracker, OPTIMIZER.project, OPTIMIZER.commit_count(), None).await?.commits;
    let pair = commits.array_windows().find(|[commit, _]| commit.subject.as_deref() == Some(SLOWER_COMMIT));
    let [commit, parent] = pair.context("the demo's history lacks a commit")?;
    let find = async || -> Result<Option<Cause>> {
        let known = explanations::known_causes(tracker, OPTIMIZER.project, &[&commit.hash]).await?;
        Ok(known
            .into_iter()
            .map(|known| known.cause)
            .find(|cause| !cause.functions.is_empty() || !cause.problems.is_empty()))
    };
    if find().await?.is_none() {
        eprintln!("Profiling and reducing the worst file of \"{SLOWER_COMMIT}\"…");
        let request = ExplanationRequest {
            metric_name: Some("task-clock".into()),
            config: Some("opt".into()),
            ..ExplanationRequest::of_commits(&parent.hash, &commit.hash)
        };
        let job = queue::request_explanation(tracker, Principal::OPERATOR, OPTIMIZER.project, request).await?.0.job.id;
        while queue::get_job(tracker, OPTIMIZER.project, job).await?.job.state.is_pending() {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }
    let Some(cause) = find().await? else {
        return Ok(format!("The explanation failed. Its log is at {url}/{}/queue\n", OPTIMIZER.project));
    };
    let lines = [sentences(&cause), cause.problems].concat().join("\n  ");
    let page = cause.link.unwrap_or_default();
    Ok(format!("Why {} \"{SLOWER_COMMIT}\" is slower:\n  {lines}\nExplained:  {url}{page}\n", short_hash(&commit.hash)))
}
