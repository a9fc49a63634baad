//! How much each project has waiting, for monitoring.

use anyhow::Result;

use super::Service;
use crate::model::JobState;

pub(crate) struct Load {
    pub project: String,
    pub queued: i64,
    pub running: i64,
    pub workers: i64,
    pub pending_runs: i64,
    pub replies: i64,
    pub is_poll_failing: bool,
}

impl Service {
    /// Anybody can read this, so a private project goes by its number.
    pub(crate) async fn loads(&self) -> Result<Vec<Load>> {
        let mut loads = Vec::new();
        for project in self.store.projects().await? {
            let (jobs, workers) = (self.store.queue(project.id, 0, None).await?, self.store.workers(project.id).await?);
            let count = |state| jobs.iter().filter(|job| job.state == state).count() as i64;
            loads.push(Load {
                queued: count(JobState::Queued),
                running: count(JobState::Running),
                workers: workers.iter().filter(|worker| self.is_alive(worker)).count() as i64,
                pending_runs: self.store.outstanding(project.id).await?.new_runs,
                replies: self.store.replies(project.id).await?.len() as i64,
                is_poll_failing: self.poll_error(&project.name).await?.is_some(),
                project: if project.is_private { format!("private {}", project.id) } else { project.name },
            });
        }
        Ok(loads)
    }
}
