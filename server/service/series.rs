//! One benchmark's or file's values along the tracked branch.

use anyhow::Result;

use super::Service;
use crate::model::{ErrorCode, RowName, abridged_list};
use crate::protocol::{Point, Series};

pub(crate) struct SeriesQuery {
    pub metric_name: String,
    pub name: RowName,
    pub config: Option<String>,
    pub machine: Option<String>,
}

impl Service {
    pub(crate) async fn series(&self, project: &str, query: &SeriesQuery) -> Result<Series> {
        let project = self.project(project).await?;
        let streams = self.store.streams(project.id).await?;
        let mut selected = streams.iter().filter(|(stream, _)| stream.is_selected(&query.config, &query.machine));
        let known = || abridged_list(streams.iter().map(|(stream, _)| stream));
        let stream = match (selected.next(), selected.next()) {
            (Some(&(_, id)), None) => id,
            (Some(_), Some(_)) => {
                return Err(ErrorCode::Invalid.with_message(format!("config, machine: choose one of {}", known())));
            }
            (None, _) if streams.is_empty() => return Ok(Series { points: Vec::new() }),
            (None, _) => {
                return Err(
                    ErrorCode::NotFound.with_message(format!("config, machine: the project has only {}", known()))
                );
            }
        };
        let line = self.store.line(project.id).await?;
        let (mut hashes, values) = tokio::try_join!(
            self.store.hashes(project.id),
            self.store.points(stream, &query.metric_name, &query.name, &project.catalog)
        )?;
        // A counter that a run lacks is zero, so a misspelt one would be a series of zeros.
        let is_all_zeros = !values.is_empty() && values.values().all(|&value| value == 0.0);
        if is_all_zeros && !self.store.has_metric(stream, &query.metric_name).await? {
            return Err(ErrorCode::NotFound.with_message(format!("stat: no run has `{}`", query.metric_name)));
        }
        let points = line.iter().filter_map(|id| Some(Point { value: *values.get(id)?, commit: hashes.remove(id)? }));
        Ok(Series { points: points.collect() })
    }
}
