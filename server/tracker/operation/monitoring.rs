//! Whether the database answers, and how much each project has waiting.

use anyhow::Result;

use crate::model::JobState;
use crate::tracker::context::Tracker;
use crate::tracker::{bot, jobs, projects, queue};

pub(crate) struct ProjectLoad {
    pub project: String,
    pub queued: i64,
    pub running: i64,
    pub workers: i64,
    pub pending_runs: i64,
    pub replies: i64,
    pub is_poll_failing: bool,
}

pub(crate) async fn check_health(tracker: &Tracker) -> Result<()> {
    projects::sql::ping(tracker.reader()).await
}

/// Anybody can read this, so a private project is named by its id.
pub(crate) async fn project_loads(tracker: &Tracker) -> Result<Vec<ProjectLoad>> {
    let db = tracker.reader();
    let mut loads = Vec::new();
    for project in projects::sql::all(db).await? {
        let pending_jobs = jobs::sql::pending(db, project.id).await?;
        let workers = jobs::sql::workers(db, project.id).await?;
        let count_jobs = |state| pending_jobs.iter().filter(|job| job.state == state).count() as i64;
        loads.push(ProjectLoad {
            queued: count_jobs(JobState::Queued),
            running: count_jobs(JobState::Running),
            workers: workers.iter().filter(|worker| jobs::is_answering(tracker, worker)).count() as i64,
            pending_runs: queue::sql::pending_work(db, project.id).await?.new_runs,
            replies: bot::sql::unsent_replies(db, project.id).await?.len() as i64,
            is_poll_failing: queue::poll_error(tracker, &project.name).await?.is_some(),
            project: if project.is_private { format!("private {}", project.id) } else { project.name },
        });
    }
    Ok(loads)
}
