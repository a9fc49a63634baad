//! A project, as the database has it.

use std::sync::Arc;

use crate::model::{Catalog, ProjectId, RunId};

#[derive(Clone, Debug)]
pub(crate) struct Project {
    pub id: ProjectId,
    pub name: String,
    /// The tracked branch. It is `None` until the first run or the first poll.
    pub branch: Option<String>,
    /// Whether a repository decides the mainline. Otherwise the submitted commits do.
    pub is_polled: bool,
    pub is_private: bool,
    pub catalog: Arc<Catalog>,
    /// The runs with ids up to this one have totals that were worked out under another catalog.
    pub outdated_through: RunId,
}

/// The two sources of a project's catalog.
pub(crate) struct Declarations {
    pub by_settings: Catalog,
    pub by_runs: Catalog,
}

impl Declarations {
    /// The settings overrule the runs.
    pub(crate) fn catalog(&self) -> Catalog {
        self.by_runs.under(&self.by_settings)
    }
}
