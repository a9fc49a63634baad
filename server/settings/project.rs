//! The settings of a project that the server measures itself.

use std::collections::BTreeMap;

use globset::GlobSet;

use crate::model::{Percent, Plan};

#[derive(Debug)]
pub(crate) struct ProjectSettings {
    pub branch: String,
    /// The further branches to measure, in the repository and its forks.
    pub branches: GlobSet,
    /// Repositories by name.
    pub forks: BTreeMap<String, String>,
    pub backfill: usize,
    pub horizon: usize,
    pub measure_every: usize,
    pub poll_seconds: u64,
    pub watch: BTreeMap<String, Percent>,
    /// The precision to which a request and its base are measured, for at most `precision_seconds`.
    pub precision: Option<Percent>,
    pub precision_seconds: u64,
    pub keep_outputs_days: u64,
    /// The repository's pages on a forge.
    pub web_url: Option<String>,
    /// `OWNER/NAME`, where the project has a bot.
    pub github: Option<String>,
    pub announce: bool,
    pub plan: Plan,
}
