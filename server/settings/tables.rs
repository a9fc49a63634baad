//! The tables of `optrack.toml` as they are written, their defaults, and what is wrong with them.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use globset::{Glob, GlobSet};
use serde::Deserialize;

use super::project::ProjectSettings;
use super::web_url;
use crate::model::limits::is_plain_name;
use crate::model::{
    Catalog, Config, DEFAULT_MEMORY_MIB, DEFAULT_PRECISION_SECONDS, DEFAULT_TIMEOUT_SECONDS, Declaration, Percent,
    Plan, SuiteSource, limits,
};

/// How many commits besides `backfill` count as recent, unless `horizon` is given.
const RECENT_COMMITS: u64 = 500;
const WEEK_SECONDS: u64 = 7 * 24 * 3600;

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigTable {
    suite: String,
    inputs: Option<String>,
    command: Option<Vec<String>>,
    build: Option<String>,
    #[serde(default)]
    exclude: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(default)]
    inherit: Vec<String>,
    #[serde(default)]
    timings: Vec<String>,
    #[serde(default)]
    remarks: Vec<String>,
    timeout_seconds: Option<u64>,
    memory_mib: Option<u64>,
    repeats: Option<u64>,
    #[serde(default)]
    on_request: bool,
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
            number("build_timeout_seconds", self.build_timeout_seconds, 4 * 3600, WEEK_SECONDS)?;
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

impl ConfigTable {
    fn check(self, folder: &Path) -> Result<Config> {
        let suite = match self.suite.as_str() {
            "bundled" => SuiteSource::Bundled,
            "bundled-probes" => SuiteSource::BundledProbes,
            "real" => SuiteSource::Real,
            path => SuiteSource::Folder(folder.join(path)),
        };
        match (&self.command, &self.build) {
            (Some(command), None) => {
                ensure!(command.iter().any(|word| word.contains("{input}")), "command: never uses {{input}}")
            }
            (None, Some(_)) => ensure!(
                matches!(suite, SuiteSource::Folder(_)),
                "suite: must be the folder of the project that `build` builds"
            ),
            _ => bail!("command: give either this, for a suite of files, or `build`, for a whole project"),
        }
        if !self.remarks.is_empty() {
            ensure!(self.build.is_none(), "remarks: are collected with a `command` only, not with a `build`");
            ensure!(self.remarks.iter().any(|word| word.contains("{remarks}")), "remarks: never uses {{remarks}}");
        }
        for (name, value) in &self.env {
            let is_valid = !name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0');
            ensure!(is_valid, "env: {name:?} cannot be set: a name has no `=`, and nothing has a NUL");
        }
        ensure!(
            self.exclude.is_empty() || self.build.is_some(),
            "exclude: is for a `build`; with a `command`, use `inputs`"
        );
        for pattern in &self.exclude {
            Glob::new(pattern).map_err(|problem| anyhow!("exclude: {problem}"))?;
        }
        for pattern in &self.inherit {
            Glob::new(pattern).map_err(|problem| anyhow!("inherit: {problem}"))?;
        }
        let inputs = self.inputs.unwrap_or_else(|| if self.build.is_some() { "*" } else { "*.ll" }.into());
        Glob::new(&inputs).map_err(|problem| anyhow!("inputs: {problem}"))?;
        Ok(Config {
            suite,
            suite_digest: None,
            inputs,
            command: self.command.unwrap_or_default(),
            build: self.build,
            exclude: self.exclude,
            env: self.env,
            inherit: self.inherit,
            timings: self.timings,
            remarks: self.remarks,
            timeout_seconds: number("timeout_seconds", self.timeout_seconds, DEFAULT_TIMEOUT_SECONDS, WEEK_SECONDS)?,
            memory_mib: number("memory_mib", self.memory_mib, DEFAULT_MEMORY_MIB, 1 << 30)?,
            on_request: self.on_request,
            repeats: number("repeats", self.repeats, 1, 100)?,
        })
    }
}

fn number(key: &str, value: Option<u64>, default: u64, most: u64) -> Result<u64> {
    let value = value.unwrap_or(default);
    ensure!((1..=most).contains(&value), "{key}: is {value}, but must be from 1 to {most}");
    Ok(value)
}
