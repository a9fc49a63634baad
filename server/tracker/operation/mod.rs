//! Running a server: opening the tracker, its background tasks, and what an operator watches.

mod background;
mod monitoring;
mod new_runs;
mod sql;

use anyhow::Result;
pub(crate) use background::{keep_running, spawn_background_tasks};
pub(crate) use monitoring::{ProjectLoad, check_health, project_loads};

use super::context::{Tracker, TrackerOptions};
use super::{projects, queue};
use crate::db::Database;
pub(crate) use crate::db::back_up;
use crate::secrets;
use crate::settings::Settings;

/// Opens the database, and brings its projects in line with the settings.
pub(crate) async fn open(database_url: &str, settings: Settings, options: TrackerOptions) -> Result<Tracker> {
    let tracker = Tracker::new(Database::open(database_url).await?, settings, options)?;
    for (name, &is_private) in &tracker.settings.privacy {
        let project = projects::create_if_new(&tracker, name).await?;
        projects::sql::set_private(tracker.db.writer(), project, is_private).await?;
    }
    for (name, catalog) in &tracker.settings.catalogs {
        projects::declare_metrics(&tracker, projects::create_if_new(&tracker, name).await?, catalog).await?;
    }
    for (name, settings) in &tracker.settings.projects {
        for url in settings.forks.values().chain([&settings.plan.repository]) {
            secrets::remember_url_secrets(url);
        }
        queue::adopt_plan(&tracker, projects::create_if_new(&tracker, name).await?, settings).await?;
    }
    Ok(tracker)
}
