//! `/{project}/queue` with its forms, and `/{project}/job?id=` with one job's log.

use std::collections::BTreeSet;

use askama::Template;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use jiff::Timestamp;

use super::session::read_form;
use super::{Frame, Page, render};
use crate::model::{ErrorCode, JobState, short_hash};
use crate::protocol::{JobList, JobRequest, ListedJob};
use crate::web::App;
use crate::web::params::Params;

const ENDED_JOBS: usize = 30;

#[derive(Template)]
#[template(path = "queue.html")]
struct Queue {
    frame: Frame,
    list: JobList,
    /// For each of the list's workers.
    are_alive: Vec<bool>,
    /// None if the server only takes submissions for the project.
    configs: Vec<String>,
}

impl Queue {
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
struct JobPage {
    frame: Frame,
    listed: ListedJob,
}

fn duration(seconds: &i64) -> String {
    match (*seconds).max(0) {
        seconds @ ..100 => format!("{seconds} s"),
        seconds @ ..6000 => format!("{} min", (seconds + 30) / 60),
        seconds @ ..172_800 => format!("{} h", (seconds + 1800) / 3600),
        seconds => format!("{} days", seconds / 86_400),
    }
}

fn ago(time: &Timestamp) -> String {
    format!("{} ago", duration(&Timestamp::now().duration_since(*time).as_secs()))
}

/// The state, with what is known of it.
fn status(ListedJob { job, position, .. }: &ListedJob) -> String {
    let tries =
        if job.state.is_pending() && job.tries > 0 { format!(", try {}", job.tries + 1) } else { String::new() };
    match (position, &job.progress) {
        (Some(_), Some(obstacle)) => obstacle.clone(),
        (Some(position), None) => format!("queued, place {position}{tries}"),
        (None, progress) => format!("{}{tries}", progress.as_deref().unwrap_or(job.state.as_str())),
    }
}

fn timing(listed: &ListedJob) -> String {
    match (listed.expected_seconds, listed.job.finished) {
        (Some(0), _) => "any moment".into(),
        (Some(seconds), _) => format!("in about {}", duration(&seconds)),
        (None, finished) => finished.as_ref().map(ago).unwrap_or_default(),
    }
}

pub(super) async fn page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let list = app.service.jobs(&frame.project, params.count("limit")?.unwrap_or(ENDED_JOBS)).await?;
    let are_alive = list.workers.iter().map(|worker| app.service.is_alive(worker)).collect();
    let settings = app.service.settings.projects.get(&frame.project);
    let configs = settings.into_iter().flat_map(|settings| settings.plan.configs.keys().cloned()).collect();
    render(StatusCode::OK, || Ok(Queue { frame, list, are_alive, configs })).await
}

pub(super) async fn job_page(State(app): State<App>, frame: Frame, params: Params) -> Page {
    let id = params.count("id")?.ok_or_else(|| ErrorCode::Invalid.with_message("id: is missing from the query"))?;
    let listed = app.service.job(&frame.project, id as i64).await?;
    render(StatusCode::OK, || Ok(JobPage { frame, listed })).await
}

/// Does what the pressed button says.
pub(super) async fn act(State(app): State<App>, frame: Frame, body: Body) -> Page {
    let (principal, form) = read_form(&app, &frame, body).await?;
    if let Some(id) = form.count("cancel")? {
        app.service.cancel(principal, &frame.project, id as i64).await?;
    } else if let Some(id) = form.count("retry")? {
        app.service.retry(principal, &frame.project, id as i64).await?;
    } else {
        let commit = form
            .get("commit")?
            .ok_or_else(|| ErrorCode::Invalid.with_message("name the commit or branch to measure"))?;
        app.service
            .request(
                principal,
                &frame.project,
                JobRequest { commit, base: None, config: form.get("config")?, machine: None },
            )
            .await?;
    }
    frame.redirect("/queue")
}
