//! The metrics that a project watches.

use std::sync::PoisonError;

use anyhow::Result;

use super::Service;
use crate::analysis::is_selected;
use crate::model::abridged_list;
use crate::store::Project;

impl Service {
    /// Whether a relative change of `size` in `stat` passes a minimum of the project's.
    pub(super) fn is_watched(&self, project: &str, metric_name: &str, size: f64) -> bool {
        let mut watch = self.settings.projects.get(project).into_iter().flat_map(|settings| &settings.watch);
        watch.any(|(pattern, minimum)| is_selected(std::slice::from_ref(pattern), metric_name) && size > minimum.0)
    }

    /// One for each watched metric that the recent runs lack, once there are any.
    pub(super) async fn watch_warnings(&self, project: &Project) -> Result<Vec<String>> {
        let settings = self.settings.projects.get(&project.name).filter(|settings| !settings.watch.is_empty());
        let Some(settings) = settings else { return Ok(Vec::new()) };
        let metric_names = self.store.recent_metrics(project.id).await?;
        let is_lacking = |pattern: &&String| {
            !metric_names.is_empty()
                && !metric_names.iter().any(|metric_name| is_selected(std::slice::from_ref(pattern), metric_name))
        };
        let warning = |pattern| {
            let (name, known) = (&project.name, abridged_list(&metric_names));
            format!(
                "projects.{name}.watch: no recent run has `{pattern}`, so it watches nothing; the runs have {known}"
            )
        };
        Ok(settings.watch.keys().filter(is_lacking).map(warning).collect())
    }

    /// Logs each warning once.
    pub(super) async fn log_watch_warnings(&self) -> Result<()> {
        for name in self.settings.projects.keys() {
            let warnings = self.watch_warnings(&self.project(name).await?).await?;
            let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
            for warning in warnings {
                // What follows the semicolon may change from run to run.
                if warned.insert(warning.split(';').next().unwrap_or_default().into()) {
                    tracing::warn!("{warning}");
                }
            }
        }
        Ok(())
    }
}
