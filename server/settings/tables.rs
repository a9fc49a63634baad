//! A project's table in `optrack.toml` as it is written, its defaults, and what is wrong with it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use globset::{Glob, GlobSet};
use serde::Deserialize;

use super::config::ConfigTable;
use super::numbers::{WEEK_SECONDS, number};
use super::project::ProjectSettings;
use super::{placeholders, web_url};
use crate::model::limits::is_plain_name;
use crate::model::{
    Catalog, DEFAULT_BUILD_TIMEOUT_SECONDS, DEFAULT_EXPLAIN_SECONDS, DEFAULT_PRECISION_SECONDS, Declaration, Percent,
    Plan, limits,
};

/// How many commits besides `backfill` count as recent, unless `horizon` is given.
const RECENT_COMMITS: u64 = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SettingsFile {
    #[serde(default)]
    pub projects: BTreeMap<String, ProjectTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProjectTable {
    repository: Option<String>,
    pub private: Option<bool>,
    branch: Option<String>,
    #[serde(default)]
    branches: Vec<String>,
    #[serde(default)]
    forks: BTreeMap<String, String>,
    github: Option<String>,
    #[serde(default)]
    announce: bool,
    horizon: Option<u64>,
    build: Option<String>,
    build_timeout_seconds: Option<u64>,
    #[serde(default)]
    toolchain: Vec<String>,
    submodules: Option<bool>,
    backfill: Option<u64>,
    measure_every: Option<u64>,
    poll_seconds: Option<u64>,
    keep_outputs_days: Option<u16>,
    explain: Option<bool>,
    explain_seconds: Option<u64>,
    web_url: Option<String>,
    #[serde(default)]
    watch: BTreeMap<String, Percent>,
    #[serde(default)]
    metrics: BTreeMap<String, Declaration>,
    precision: Option<Percent>,
    precision_seconds: Option<u64>,
    #[serde(default)]
    configs: BTreeMap<String, ConfigTable>,
}

impl ProjectTable {
    pub(super) fn only_takes_submissions(&self) -> bool {
        let says_anything = self.private.is_some() || !self.metrics.is_empty();
        says_anything && self.repository.is_none() && self.configs.is_empty() && self.github.is_none()
    }

    pub(super) fn catalog(&self) -> Result<Catalog> {
        let mut catalog = Catalog::default();
        for (name, declaration) in &self.metrics {
            limits::check_name(name).map_err(|problem| anyhow!("metrics: a name {problem}"))?;
            declaration.check().map_err(|problem| anyhow!("metrics.\"{name}\".{problem}"))?;
            catalog.declare(name, declaration);
        }
        Ok(catalog)
    }

    pub(super) fn check(self, folder: &Path) -> Result<ProjectSettings> {
        ensure!(!self.configs.is_empty(), "configs: is empty; add a config with a `suite` and a `command`");
        let mut configs = BTreeMap::new();
        for (name, table) in self.configs {
            limits::check_name(&name).map_err(|problem| anyhow!("configs: a name {problem}"))?;
            let config = table.check(folder).map_err(|problem| anyhow!("configs.{name}.{problem}"))?;
            configs.insert(name, config);
        }
        placeholders::check("build", &self.build, &[])?;
        let branch = self.branch.unwrap_or_else(|| "main".into());
        limits::check_name(&branch).map_err(|problem| anyhow!("branch: {problem}"))?;
        let branches = self.branches.iter().map(|pattern| Glob::new(pattern)).collect::<Result<Vec<_>, _>>();
        let branches = branches.and_then(GlobSet::new).map_err(|problem| anyhow!("branches: {problem}"))?;
        let mut forks = BTreeMap::new();
        for (name, repository) in self.forks {
            ensure!(is_plain_name(&name), "forks: {name:?} cannot name a fork: use letters, digits, `-`, `_` and `.`");
            forks.insert(name, locate(repository, folder));
        }
        ensure!(
            !self.announce || (self.github.is_some() && !self.watch.is_empty()),
            "announce: needs `github` and `watch`"
        );
        if let Some(name) = &self.github {
            let is_plain = |part: &str| is_plain_name(part) && !part.chars().all(|c| c == '.');
            let is_named = name.split_once('/').is_some_and(|(owner, name)| is_plain(owner) && is_plain(name));
            ensure!(is_named, "github: write the repository as OWNER/NAME, not as {name:?}");
            ensure!(
                configs.values().any(|config| !config.on_request),
                "github: the bot needs a config that is not `on_request`"
            );
        }
        let repository = locate(self.repository.context("repository: is missing")?, folder);
        // The tip is always taken in, so 0 means the same as 1.
        let backfill = number("backfill", self.backfill.map(|count| count.max(1)), 10, 1_000_000)?;
        let build_timeout_seconds =
            number("build_timeout_seconds", self.build_timeout_seconds, DEFAULT_BUILD_TIMEOUT_SECONDS, WEEK_SECONDS)?;
        let in_folder = |name: String| if name.contains('/') { folder.join(name).display().to_string() } else { name };
        let toolchain = self.toolchain.into_iter().map(in_folder).collect();
        Ok(ProjectSettings {
            branch,
            branches,
            forks,
            backfill: backfill as usize,
            horizon: number("horizon", self.horizon, backfill + RECENT_COMMITS, 2_000_000)? as usize,
            measure_every: number("measure_every", self.measure_every, 1, 1_000_000)? as usize,
            poll_seconds: number("poll_seconds", self.poll_seconds, 60, WEEK_SECONDS)?,
            watch: self.watch,
            precision: self.precision,
            precision_seconds: match self.precision_seconds {
                Some(0) => 0,
                seconds => number("precision_seconds", seconds, DEFAULT_PRECISION_SECONDS, WEEK_SECONDS)?,
            },
            keep_outputs_days: self.keep_outputs_days.map_or(30, u64::from),
            explain: self.explain.unwrap_or(true),
            explain_seconds: match self.explain_seconds {
                Some(0) => 0,
                seconds => number("explain_seconds", seconds, DEFAULT_EXPLAIN_SECONDS, WEEK_SECONDS)?,
            },
            web_url: web_url::find(self.web_url.as_deref(), &repository)?,
            github: self.github,
            announce: self.announce,
            plan: Plan {
                repository,
                build: self.build,
                build_timeout_seconds,
                configs,
                toolchain,
                skips_submodules: self.submodules == Some(false),
            },
        })
    }
}

fn locate(repository: String, folder: &Path) -> String {
    // Git's own rule: a colon before the first slash makes a URL or `host:path`.
    let is_remote = repository.split('/').next().is_some_and(|start| start.contains(':'));
    if is_remote { repository } else { folder.join(repository).display().to_string() }
}
