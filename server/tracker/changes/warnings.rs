//! Warnings about what keeps changes from being found.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use anyhow::Result;

use crate::analysis::is_selected;
use crate::model::abridged_list;
use crate::tracker::commits::Mainline;
use crate::tracker::context::Tracker;
use crate::tracker::projects::{self, Project};
use crate::tracker::runs;

/// How far back each stream's last run is looked for.
const RECENT_COMMITS: usize = 16;

/// Gives a warning for each watched metric that the recent runs lack, once there are any runs.
pub(super) async fn about_watch(tracker: &Tracker, project: &Project) -> Result<Vec<String>> {
    let settings = tracker.settings.projects.get(&project.name);
    let Some(settings) = settings.filter(|settings| !settings.watch.is_empty()) else { return Ok(Vec::new()) };
    let metric_names = runs::recent_metric_names(tracker, project).await?;
    let mut warnings = Vec::new();
    for pattern in settings.watch.keys() {
        let selects_any = metric_names.iter().any(|name| is_selected(std::slice::from_ref(pattern), name));
        if !metric_names.is_empty() && !selects_any {
            warnings.push(format!(
                "projects.{}.watch: no recent run has `{pattern}`, so it watches nothing; the runs have {}",
                project.name,
                abridged_list(&metric_names)
            ));
        }
    }
    Ok(warnings)
}

/// Logs each warning about `watch` once.
pub(crate) async fn log_watch_warnings(tracker: &Tracker) -> Result<()> {
    for name in tracker.settings.projects.keys() {
        for warning in about_watch(tracker, &projects::get(tracker, name).await?).await? {
            // What follows the semicolon may change from run to run.
            let lasting_part = warning.split(';').next().unwrap_or_default().to_owned();
            if tracker.logged_warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(lasting_part) {
                tracing::warn!("{warning}");
            }
        }
    }
    Ok(())
}

/// A benchmark with a failed file has no total, so no change can be detected in it.
pub(super) async fn about_failing_benchmarks(tracker: &Tracker, mainline: &Mainline) -> Result<Option<String>> {
    let headers = runs::current_headers(tracker, mainline.newest(RECENT_COMMITS)).await?;
    let latest_runs = BTreeMap::from_iter(headers.iter().map(|header| (&header.stream, header.id)));
    let totals = runs::load_names(tracker, &Vec::from_iter(latest_runs.values().copied())).await?;
    let mut failing = Vec::new();
    for (stream, run) in latest_runs {
        let totals = &totals[&run];
        failing.extend(totals.failures.keys().map(|&row| format!("{} in {stream}", totals.names[row as usize])));
    }
    if failing.is_empty() {
        return Ok(None);
    }
    Ok(Some(format!(
        "While one of its files fails, a benchmark shows changes only in comparisons. That is now so for {}.",
        abridged_list(failing)
    )))
}
