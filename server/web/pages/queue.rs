//! `/{project}/queue` with its forms, and `/{project}/job?id=` with one job's log.

use std::collections::BTreeSet;

use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;

use super::context::PageContext;
use super::form::read_form;
use super::response::{PageResult, render};
use crate::model::{ErrorCode, JobId, JobState, abridged_list, short_hash};
use crate::protocol::{JobList, JobRequest, ListedJob};
use crate::tracker::{jobs, queue};
use crate::web::app::App;
use crate::web::params::Params;

/// How many finished jobs are listed, unless `limit` is given.
const ENDED_JOBS: usize = 30;

#[derive(Template)]
#[template(path = "queue.html")]
struct QueueTemplate {
    context: PageContext,
    params: Params,
    list: JobList,
    /// Says for each worker in `list` whether that worker is answering.
    are_alive: Vec<bool>,
    /// This list is empty if the server only takes submissions for the project.
    configs: Vec<String>,
}

impl QueueTemplate {
    /// The pools that have jobs waiting and no worker to take them.
    fn silent_pools(&self) -> BTreeSet<&str> {
        let workers = || self.list.workers.iter().zip(&self.are_alive);
        let queued = self.list.jobs.iter().filter(|listed| listed.job.state == JobState::Queued);
        let pools = queued.filter_map(|listed| listed.job.machine.as_deref());
        pools.filter(|pool| !workers().any(|(worker, &is_alive)| is_alive && worker.machine == *pool)).collect()
    }
}

#[derive(Template)]
#[template(path = "job.html")]
struct JobTemplate {
    context: PageContext,
    listed: ListedJob,
}

fn duration(seconds: &i64) -> String {
    const MINUTE: i64 = 60;
    const HOUR: i64 = 60 * MINUTE;
    const DAY: i64 = 24 * HOUR;
    let seconds = (*seconds).max(0);
    let rounded_to = |unit: i64| (seconds + unit / 2) / unit;
    if seconds < 100 {
        format!("{seconds} s")
    } else if seconds < 100 * MINUTE {
        format!("{} min", rounded_to(MINUTE))
    } else if seconds < 2 * DAY {
        format!("{} h", rounded_to(HOUR))
    } else {
        format!("{} days", seconds / DAY)
    }
}

fn ago(time: &Timestamp) -> String {
    format!("{} ago", duration(&Timestamp::now().duration_since(*time).as_secs()))
}

/// Describes the job's state. For a queued job, `progress` says what keeps the job from starting.
fn status(ListedJob { job, position, failed_configs, .. }: &ListedJob) -> String {
    if !failed_configs.is_empty() {
        return format!("every file failed in {}", abridged_list(failed_configs));
    }
    let tries =
        if job.state.is_pending() && job.tries > 0 { format!(", try {}", job.tries + 1) } else { String::new() };
    match (position, &job.progress) {
        (Some(_), Some(obstacle)) => obstacle.clone(),
        (Some(position), None) => format!("queued, place {position}{tries}"),
        (None, progress) => format!("{}{tries}", progress.as_deref().unwrap_or(job.state.as_str())),
    }
}

fn has_failed(listed: &ListedJob) -> bool {
    listed.job.state.is_failure() || !listed.failed_configs.is_empty()
}

fn timing(listed: &ListedJob) -> String {
    match (listed.expected_seconds, listed.job.finished) {
        (Some(0), _) => "any moment".into(),
        (Some(seconds), _) => format!("in about {}", duration(&seconds)),
        (None, finished) => finished.as_ref().map(ago).unwrap_or_default(),
    }
}

pub(super) async fn page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let list =
        queue::list_jobs(&app.tracker, &context.project, params.count("limit")?.unwrap_or(ENDED_JOBS), None).await?;
    let are_alive = list.workers.iter().map(|worker| jobs::is_answering(&app.tracker, worker)).collect();
    let settings = app.tracker.settings.projects.get(&context.project);
    let configs = settings.into_iter().flat_map(|settings| settings.plan.configs.keys().cloned()).collect();
    render(StatusCode::OK, || Ok(QueueTemplate { context, params, list, are_alive, configs })).await
}

pub(super) async fn job_page(State(app): State<App>, context: PageContext, params: Params) -> PageResult {
    let id = params.count("id")?.ok_or_else(|| ErrorCode::Invalid.with_message("id: is missing from the query"))?;
    let listed = queue::get_job(&app.tracker, &context.project, JobId(id as i64)).await?;
    render(StatusCode::OK, || Ok(JobTemplate { context, listed })).await
}

/// Cancels, retries or requests a job, depending on which button was pressed.
pub(super) async fn submit_form(
    State(app): State<App>,
    context: PageContext,
    params: Params,
    body: Body,
) -> PageResult {
    let (principal, form) = read_form(&app, &context, body).await?;
    if let Some(id) = form.count("cancel")? {
        queue::cancel_job(&app.tracker, principal, &context.project, JobId(id as i64)).await?;
    } else if let Some(id) = form.count("retry")? {
        queue::retry_job(&app.tracker, principal, &context.project, JobId(id as i64)).await?;
    } else {
        let commit = form
            .get("commit")?
            .ok_or_else(|| ErrorCode::Invalid.with_message("name the commit or branch to measure"))?;
        queue::request_job(
            &app.tracker,
            principal,
            &context.project,
            JobRequest { commit, base: None, config: form.get("config")?, machine: None },
        )
        .await?;
    }
    context.redirect(format!("/queue{}", params.encode()).trim_end_matches('?'))
}
