//! One function per use case, with its authorization. Only this layer uses the store.

mod access;
mod ancestry;
mod bot;
mod browse;
mod cause;
mod cells;
mod changes;
mod clean_builds;
mod compare;
mod duty;
mod examine;
mod graphs;
mod history;
mod leases;
mod load;
mod moving;
mod outputs;
mod paging;
mod poll;
mod queue;
mod reproduce;
mod requests;
mod runs;
mod series;
mod sessions;
mod triage;
mod watch;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use crate::store::{back_up, outage};
pub(crate) use access::{Principal, Writer};
use anyhow::Result;
pub(crate) use bot::Setbacks;
pub(crate) use browse::{CommitRange, HistoryQuery, MOST_PAGE_COMMITS};
pub(crate) use cause::{Comparable, FileMetrics, Functions, RunPair, Written};
pub(crate) use changes::ChangesQuery;
pub(crate) use compare::{CompareQuery, Unmeasured};
use duty::poll_task;
pub(crate) use graphs::{GRAPHS_PER_PAGE, GraphQuery, Graphs};
pub(crate) use history::{CommitDetail, HistoryPage};
pub(crate) use load::Load;
pub(crate) use series::SeriesQuery;
pub(crate) use sessions::SESSION_SECONDS;
use tokio::sync::OwnedSemaphorePermit;
pub(crate) use triage::{ChangedCommit, ChangedCommits, TRIAGED_AT_ONCE, TriageQuery};

use crate::forge::Github;
use crate::model::{ErrorCode, abridged_list, limits};
use crate::schedule::{LEASE_SECONDS, POOL_LEASES, SIGHTING_SECONDS};
use crate::secrets;
use crate::settings::{ProjectSettings, Settings};
use crate::store::{Project, Store};

pub(crate) struct Service {
    store: Store,
    pub settings: Settings,
    pub options: Options,
    /// Tells this server from the others on its database.
    identity: String,
    /// One task at a time uses a project's mirror.
    mirror_turns: HashMap<String, tokio::sync::Mutex<()>>,
    /// The warnings that have been logged.
    warned: std::sync::Mutex<HashSet<String>>,
}

pub(crate) struct Options {
    /// Holds a copy of each project's repository. No other server may use it.
    pub mirrors: PathBuf,
    pub lease_seconds: u64,
    /// Where readers reach the pages.
    pub public_url: Option<url::Url>,
    pub github: Option<Github>,
}

impl Default for Options {
    fn default() -> Options {
        Options { mirrors: PathBuf::new(), lease_seconds: LEASE_SECONDS, public_url: None, github: None }
    }
}

impl Options {
    /// A worker that has been silent since before this time is neither at a job nor asking for one.
    fn answering_since(&self) -> i64 {
        jiff::Timestamp::now().as_second() - 2 * self.lease_seconds.max(SIGHTING_SECONDS as u64) as i64
    }

    /// A pool that has been silent since before this time is taken for gone.
    fn alive_since(&self) -> i64 {
        jiff::Timestamp::now().as_second() - (POOL_LEASES * self.lease_seconds) as i64
    }
}

impl Service {
    pub(crate) async fn open(database: &str, settings: Settings, options: Options) -> Result<Service> {
        let store = Store::open(database).await?;
        for (name, &is_private) in &settings.privacy {
            store.set_private(store.ensure_project(name).await?, is_private).await?;
        }
        for (name, catalog) in &settings.catalogs {
            store.declare(store.ensure_project(name).await?, catalog).await?;
        }
        for (name, project) in &settings.projects {
            project.forks.values().chain([&project.plan.repository]).for_each(|url| secrets::remember_url_secrets(url));
            store.adopt_plan(store.ensure_project(name).await?, project, options.alive_since()).await?;
        }
        let mirror_turns = settings.projects.keys().map(|name| (name.clone(), tokio::sync::Mutex::default())).collect();
        let identity = format!("{:016x}", getrandom::u64()?);
        Ok(Service { store, settings, options, identity, mirror_turns, warned: Default::default() })
    }

    fn settings_of(&self, project: &str) -> Result<&ProjectSettings> {
        let missing = || format!("{project} is not in this server's settings, so it only takes submissions");
        self.settings.projects.get(project).ok_or_else(|| ErrorCode::Invalid.with_message(missing()))
    }

    /// The address of a page for somebody elsewhere, if the server has been told its own.
    pub(crate) fn public_link(&self, path: &str) -> Option<String> {
        Some(format!("{}{path}", self.options.public_url.as_ref()?.as_str().trim_end_matches('/')))
    }

    pub(crate) async fn close(&self) {
        self.store.close().await;
    }

    pub(crate) async fn check_health(&self) -> Result<()> {
        self.store.ping().await
    }

    /// Those that anybody may read.
    pub(crate) async fn project_names(&self) -> Result<Vec<String>> {
        Ok(self
            .store
            .projects()
            .await?
            .into_iter()
            .filter(|project| !project.is_private)
            .map(|project| project.name)
            .collect())
    }

    pub(crate) async fn has_project(&self, name: &str) -> bool {
        self.find_project(name).await.is_ok_and(|found| found.is_some())
    }

    async fn find_project(&self, name: &str) -> Result<Option<Project>> {
        if limits::check_project_name(name).is_ok() { self.store.project(name).await } else { Ok(None) }
    }

    async fn project(&self, name: &str) -> Result<Project> {
        if let Some(project) = self.find_project(name).await? {
            return Ok(project);
        }
        let known = abridged_list(self.project_names().await?);
        Err(ErrorCode::NotFound.with_message(format!("there is no project {name:?}; the projects are: {known}")))
    }
}

fn check_name(field: &str, name: Option<&String>) -> Result<()> {
    name.map_or(Ok(()), |name| limits::check_name(name))
        .map_err(|problem| ErrorCode::Invalid.with_message(format!("{field}: {problem}")))
}

fn check_text(field: &str, text: Option<&String>) -> Result<()> {
    text.map_or(Ok(()), |text| limits::check_text(text))
        .map_err(|problem| ErrorCode::Invalid.with_message(format!("{field}: {problem}")))
}

tokio::task_local! {
    static PERMIT: Arc<OwnedSemaphorePermit>;
}

/// Does `work` under a permit. If the work is dropped, the permit lasts until what it has given to [`compute`] ends.
pub(crate) async fn holding<T>(permit: OwnedSemaphorePermit, work: impl Future<Output = T>) -> T {
    PERMIT.scope(permit.into(), work).await
}

/// Keeps work that grows with the data off the threads that serve requests.
pub(crate) async fn compute<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let permit = PERMIT.try_with(Arc::clone).ok();
    tokio::task::spawn_blocking(move || {
        let _permit = permit;
        work()
    })
    .await?
}
