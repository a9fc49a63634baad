//! The project that a command works on, and the flags that choose it and its configs.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::measure::real::RealSuite;
use crate::model::{Catalog, abridged_list};
use crate::settings::{DEFAULT_FILE, ProjectSettings, Settings};

#[derive(clap::Args)]
pub(crate) struct ProjectFlags {
    /// The settings that say how to build and measure
    #[arg(long, value_name = "FILE", default_value = DEFAULT_FILE)]
    pub settings: PathBuf,
    /// Needed if the settings have several
    #[arg(long, env = "OPTRACK_PROJECT")]
    pub project: Option<String>,
    /// Only this config [default: all that are not measured on request only]
    #[arg(long, value_name = "NAME")]
    pub config: Option<String>,
    /// Measure the old side in this config
    #[arg(long, value_name = "NAME", requires = "config")]
    pub base_config: Option<String>,
}

pub(crate) struct LocalProject {
    /// Its plan has only the configs that the flags have chosen.
    pub settings: ProjectSettings,
    pub catalog: Arc<Catalog>,
    /// The names of the old side's config and the new side's, for each config to measure.
    pub config_pairs: Vec<[String; 2]>,
}

impl ProjectFlags {
    pub(crate) fn load(&self) -> Result<LocalProject> {
        let mut settings = Settings::load(&self.settings)?;
        let names = abridged_list(settings.projects.keys());
        let project = match &self.project {
            Some(name) => settings.projects.remove_entry(name),
            None if settings.projects.len() == 1 => settings.projects.pop_first(),
            None => None,
        };
        let (name, mut project) =
            project.with_context(|| format!("choose a project with --project; the settings have: {names}"))?;
        let configs = &mut project.plan.configs;
        let wanted = Vec::from_iter(self.config.iter().chain(&self.base_config));
        let names = abridged_list(configs.keys());
        for name in &wanted {
            ensure!(configs.contains_key(*name), "there is no config `{name}`; the project has: {names}");
        }
        configs.retain(|name, config| if wanted.is_empty() { !config.on_request } else { wanted.contains(&name) });
        ensure!(!configs.is_empty(), "every config is measured on request only; choose one of {names} with --config");
        for suite in configs.values().filter_map(|config| RealSuite::of(&config.suite)) {
            suite.folder()?;
        }
        let new_names = configs.keys().filter(|name| self.config.as_ref().is_none_or(|config| config == *name));
        let config_pairs =
            new_names.map(|name| [self.base_config.as_ref().unwrap_or(name).clone(), name.clone()]).collect();
        Ok(LocalProject {
            settings: project,
            catalog: Arc::new(settings.catalogs.remove(&name).unwrap_or_default()),
            config_pairs,
        })
    }
}

impl LocalProject {
    pub(crate) fn has_whole_build(&self) -> bool {
        self.settings.plan.configs.values().any(|config| config.build.is_some())
    }
}
