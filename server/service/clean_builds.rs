//! Making sure that a branch is not blamed for what a stale object has done to its base.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{CompareQuery, Service};
use crate::model::{ApiError, Comparison, Table};
use crate::store::Project;

impl Service {
    /// For a job that has just ended.
    pub(super) async fn verify_base_of(&self, project: i64, job: i64) -> Result<()> {
        let Some(job) = self.store.job(project, job).await?.filter(|job| job.base.is_some()) else { return Ok(()) };
        let Some(project) = self.store.projects().await?.into_iter().find(|it| it.id == project) else { return Ok(()) };
        let query = CompareQuery { from: job.base, to: Some(job.commit), machine: job.machine, ..Default::default() };
        match self.compare(&project.name, &query).await {
            Ok(comparison) => self.verify_base(&project, &comparison).await.map(drop),
            // The base may be unmeasured as yet.
            Err(error) if error.is::<ApiError>() => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Has the base of a request or a branch measured from a clean build, as the commit itself was, if the
    /// comparison shows a change. Returns whether that must be waited for.
    pub(super) async fn verify_base(&self, project: &Project, comparison: &Comparison) -> Result<bool> {
        let has_build = self.settings.projects.get(&project.name).is_some_and(|settings| settings.plan.build.is_some());
        let line = self.store.line(project.id).await?;
        // A base that took turns with the commit was built for that.
        let took_turns = comparison.tables.iter().any(|table| table.rounds.is_some());
        if !has_build || took_turns {
            return Ok(false);
        }
        let shows_a_change = |table: &&Table| {
            let is_relevant = table.judged || self.is_watched(&project.name, &table.metric_name, f64::INFINITY);
            is_relevant && (table.geomean.verdict.moved() || table.rows.iter().any(|row| row.delta.verdict.moved()))
        };
        let mut streams = BTreeSet::from_iter(comparison.tables.iter().filter(shows_a_change).map(Table::stream));
        streams.extend(comparison.new_failures().map(|failure| failure.stream()));
        if streams.is_empty() {
            return Ok(false);
        }
        let base = self.resolve(project, &line, &comparison.from).await?.id;
        self.store.verify_base(project.id, base, &Vec::from_iter(streams)).await
    }
}
