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
    /// Whether regressions are explained without being asked for.
    pub explain: bool,
    /// For how long one input is reduced.
    pub explain_seconds: u64,
    /// The repository's pages on a forge.
    pub web_url: Option<String>,
    /// `OWNER/NAME`, where the project has a bot.
    pub github: Option<String>,
    pub announce: bool,
    pub plan: Plan,
}

impl ProjectSettings {
    /// A reproducer is stored like an output, so none is made for a project that keeps no outputs.
    pub(crate) fn reduction_seconds(&self) -> u64 {
        if self.keep_outputs_days == 0 { 0 } else { self.explain_seconds }
    }
}
