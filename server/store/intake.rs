//! Storing runs: all of a submission or none of it, and nothing twice.

use anyhow::Result;
use jiff::Timestamp;
use sqlx::AnyConnection;

use super::line::Placer;
use super::saving::{self, Saved, Source};
use super::{EncodedRun, Project, Store, commits, now};
use crate::model::{Commit, Merge, PULL_PREFIX};
use crate::protocol::{Receipt, StoredRun};

/// The branch that a project tracks when its first run names none.
const DEFAULT_BRANCH: &str = "main";

impl Store {
    pub(crate) async fn submit(&self, project: i64, runs: &[EncodedRun], merge: Merge) -> Result<Receipt> {
        let (mut transaction, project) = self.begin_change(project).await?;
        let branches = Vec::from_iter(runs.iter().map(|run| run.commit.branch.as_deref()));
        let branch = track(&mut transaction, &project, &branches).await?;
        let mut intake = Intake::begin(&mut transaction, &project, &branch).await?;
        for run in runs {
            intake.run(run, merge).await?;
        }
        let receipt = intake.finish().await?;
        transaction.commit().await?;
        Ok(receipt)
    }
}

/// The tracked branch. A project without one takes the first of `submitted` that is no pull request's.
pub(super) async fn track(
    connection: &mut AnyConnection,
    project: &Project,
    submitted: &[Option<&str>],
) -> Result<String> {
    let mut branches = submitted.iter().map(|branch| branch.unwrap_or(DEFAULT_BRANCH));
    match (&project.branch, branches.find(|branch| !branch.starts_with(PULL_PREFIX))) {
        (Some(branch), _) => Ok(branch.clone()),
        (None, None) => Ok(DEFAULT_BRANCH.into()),
        (None, Some(branch)) => {
            let update = sqlx::query("UPDATE projects SET branch = $2 WHERE id = $1");
            update.bind(project.id).bind(branch).execute(connection).await?;
            Ok(branch.into())
        }
    }
}

/// Commits and runs on their way in, while the caller holds the project's lock.
pub(super) struct Intake<'a> {
    pub connection: &'a mut AnyConnection,
    project: i64,
    branch: &'a str,
    placer: Option<Placer<'a>>,
    receipt: Receipt,
}

impl<'a> Intake<'a> {
    pub(super) async fn begin(connection: &'a mut AnyConnection, project: &Project, branch: &'a str) -> Result<Self> {
        let placer = if project.is_polled { None } else { Some(Placer::new(connection, project.id, branch).await?) };
        Ok(Intake { connection, project: project.id, branch, placer, receipt: Receipt::default() })
    }

    pub(super) async fn commit(&mut self, commit: &Commit, arrived: Option<Timestamp>) -> Result<i64> {
        let arrived = arrived.map_or_else(now, Timestamp::as_second);
        let (id, effect) = commits::save_as_of(self.connection, self.project, self.branch, commit, arrived).await?;
        if let Some(placer) = &mut self.placer {
            placer.place(self.connection, id, commit, effect).await?;
        }
        Ok(id)
    }

    pub(super) async fn run(&mut self, run: &EncodedRun, merge: Merge) -> Result<()> {
        let commit = self.commit(&run.commit, None).await?;
        saving::save(self.connection, self.project, commit, run, Source::Submission(merge))
            .await
            .map(|saved| self.count(saved))
    }

    pub(super) async fn stored_run(&mut self, stored: &StoredRun<EncodedRun>) -> Result<()> {
        let commit = self.commit(&stored.run.commit, None).await?;
        saving::restore(self.connection, self.project, commit, stored).await.map(|saved| self.count(saved))
    }

    fn count(&mut self, saved: Saved) {
        match saved {
            Saved::Stored | Saved::Aside => self.receipt.stored += 1,
            Saved::Unchanged => self.receipt.unchanged += 1,
        }
    }

    pub(super) async fn finish(self) -> Result<Receipt> {
        if let Some(placer) = self.placer {
            placer.finish(self.connection).await?;
        }
        Ok(self.receipt)
    }
}
