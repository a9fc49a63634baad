//! One function per use case, with its authorization. Only this layer uses the store.

mod access;
mod ancestry;
mod compare;
mod history;
mod poll;
mod queue;
mod series;

pub(crate) use access::{Holder, Writer};
use anyhow::Result;
pub(crate) use compare::{CompareQuery, Unmeasured};
pub(crate) use history::{CommitDetail, HistoryPage};
pub(crate) use series::SeriesQuery;

use crate::formats::{join_repeats, read_runs};
use crate::model::{Merge, Reason, digest, limits, some_of};
use crate::protocol::{Overrides, Receipt};
use crate::settings::Settings;
use crate::store::{EncodedRun, Project, Store};

pub(crate) struct Service {
    store: Store,
    pub settings: Settings,
}

impl Service {
    pub(crate) async fn open(database: &str, settings: Settings) -> Result<Service> {
        let store = Store::open(database).await?;
        for (name, project) in &settings.projects {
            store.adopt_plan(store.ensure_project(name).await?, &digest([serde_json::to_vec(&project.plan)?])).await?;
        }
        Ok(Service { store, settings })
    }

    pub(crate) async fn close(&self) {
        self.store.close().await;
    }

    pub(crate) async fn check_health(&self) -> Result<()> {
        self.store.ping().await
    }

    pub(crate) async fn project_names(&self) -> Result<Vec<String>> {
        Ok(self.store.projects().await?.into_iter().map(|project| project.name).collect())
    }

    async fn project(&self, name: &str) -> Result<Project> {
        if limits::check_project_name(name).is_ok()
            && let Some(project) = self.store.project(name).await?
        {
            return Ok(project);
        }
        let known = some_of(self.project_names().await?);
        Err(Reason::NotFound.because(format!("there is no project {name:?}; the projects are: {known}")))
    }

    /// Stores the runs in `body`, all of them or none.
    pub(crate) async fn submit(&self, writer: Writer, body: Vec<u8>, merge: Merge) -> Result<Receipt> {
        self.store.submit(writer.project, &encode(body).await?, merge).await
    }

    /// Folds a batch of new runs into the series. Returns whether there were any.
    pub(crate) async fn analyse(&self) -> Result<bool> {
        self.store.fold().await
    }
}

async fn encode(body: Vec<u8>) -> Result<Vec<EncodedRun>> {
    compute(move || join_repeats(read_runs(&body, &Overrides::default())?)?.into_iter().map(EncodedRun::new).collect())
        .await
}

/// Keeps work that grows with the data off the threads that serve requests.
pub(crate) async fn compute<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await?
}
