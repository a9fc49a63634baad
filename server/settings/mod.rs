//! `optrack.toml`: the projects that the server measures itself, and the only source of commands.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;

use crate::model::{Config, Percent, Plan, SuiteSource, limits};

pub(crate) const DEFAULT_FILE: &str = "optrack.toml";
const FILE_BYTES: u64 = 1 << 20;
const WEEK_SECONDS: u64 = 7 * 24 * 3600;

#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub projects: BTreeMap<String, ProjectSettings>,
}

#[derive(Debug)]
pub(crate) struct ProjectSettings {
    pub branch: String,
    pub backfill: usize,
    pub measure_every: usize,
    pub poll_seconds: u64,
    pub watch: BTreeMap<String, Percent>,
    pub plan: Plan,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    projects: BTreeMap<String, ProjectTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectTable {
    repository: String,
    branch: Option<String>,
    build: Option<String>,
    build_timeout_seconds: Option<u64>,
    backfill: Option<u64>,
    measure_every: Option<u64>,
    poll_seconds: Option<u64>,
    #[serde(default)]
    watch: BTreeMap<String, Percent>,
    #[serde(default)]
    configs: BTreeMap<String, ConfigTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigTable {
    suite: String,
    inputs: Option<String>,
    command: Vec<String>,
    timeout_seconds: Option<u64>,
    repeats: Option<u64>,
}

impl Settings {
    pub(crate) fn load(path: &Path) -> Result<Settings> {
        let read = || {
            ensure!(std::fs::metadata(path)?.len() <= FILE_BYTES, "the file is larger than {FILE_BYTES} bytes");
            let bytes = std::fs::read(path)?;
            let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
            ensure!(!malformed, "the file is not UTF-8; save it in that encoding");
            let path = std::path::absolute(path)?;
            Settings::parse(&text, path.parent().unwrap_or(&path))
        };
        read().with_context(|| format!("cannot use the settings in {}", path.display()))
    }

    /// Relative paths start from `folder`.
    fn parse(text: &str, folder: &Path) -> Result<Settings> {
        let mut projects = BTreeMap::new();
        for (name, table) in toml::from_str::<File>(text)?.projects {
            limits::check_project_name(&name).map_err(anyhow::Error::msg)?;
            let project = table.check(folder).map_err(|problem| anyhow!("projects.{name}.{problem}"))?;
            projects.insert(name, project);
        }
        Ok(Settings { projects })
    }
}

impl ProjectTable {
    fn check(self, folder: &Path) -> Result<ProjectSettings> {
        ensure!(!self.configs.is_empty(), "configs: is empty; add a config with a `suite` and a `command`");
        let mut configs = BTreeMap::new();
        for (name, table) in self.configs {
            limits::check_name(&name).map_err(|problem| anyhow!("configs: a name {problem}"))?;
            let config = table.check(folder).map_err(|problem| anyhow!("configs.{name}.{problem}"))?;
            configs.insert(name, config);
        }
        let branch = self.branch.unwrap_or_else(|| "main".into());
        limits::check_name(&branch).map_err(|problem| anyhow!("branch: {problem}"))?;
        // Git's own rule: a colon before the first slash makes a URL or `host:path`.
        let is_remote = self.repository.split('/').next().is_some_and(|start| start.contains(':'));
        let repository = if is_remote { self.repository } else { folder.join(self.repository).display().to_string() };
        let build_timeout_seconds =
            number("build_timeout_seconds", self.build_timeout_seconds, 4 * 3600, WEEK_SECONDS)?;
        Ok(ProjectSettings {
            branch,
            // The tip is always taken in, so 0 means the same as 1.
            backfill: number("backfill", self.backfill.map(|count| count.max(1)), 10, 1_000_000)? as usize,
            measure_every: number("measure_every", self.measure_every, 1, 1_000_000)? as usize,
            poll_seconds: number("poll_seconds", self.poll_seconds, 60, WEEK_SECONDS)?,
            watch: self.watch,
            plan: Plan { repository, build: self.build, build_timeout_seconds, configs },
        })
    }
}

impl ConfigTable {
    fn check(self, folder: &Path) -> Result<Config> {
        ensure!(self.command.iter().any(|word| word.contains("{input}")), "command: never uses {{input}}");
        let inputs = self.inputs.unwrap_or_else(|| "*.ll".into());
        globset::Glob::new(&inputs).map_err(|problem| anyhow!("inputs: {problem}"))?;
        let suite = match self.suite.as_str() {
            "bundled" => SuiteSource::Bundled,
            "real" => SuiteSource::Real,
            path => SuiteSource::Folder(folder.join(path)),
        };
        Ok(Config {
            suite,
            suite_digest: None,
            inputs,
            command: self.command,
            timeout_seconds: number("timeout_seconds", self.timeout_seconds, 300, WEEK_SECONDS)?,
            repeats: number("repeats", self.repeats, 1, 100)?,
        })
    }
}

fn number(key: &str, value: Option<u64>, default: u64, most: u64) -> Result<u64> {
    let value = value.unwrap_or(default);
    ensure!((1..=most).contains(&value), "{key}: is {value}, but must be from 1 to {most}");
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: &str = r#"
        [projects.mycc]
        repository = "../mycc"
        poll_seconds = 60
        watch = { "instructions:u" = "0.1%" }
        [projects.mycc.configs.O2]
        suite = "suite"
        command = ["cc", "{input}"]
    "#;

    fn parse(text: &str) -> Result<Settings> {
        Settings::parse(text, Path::new("/etc/optrack"))
    }

    #[test]
    fn paths_start_at_the_file_and_urls_stay_whole() {
        let plan = |text: &str| parse(text).unwrap().projects.remove("mycc").unwrap().plan;
        assert_eq!(plan(SAMPLE).repository, "/etc/optrack/../mycc");
        assert_eq!(plan(SAMPLE).configs["O2"].suite, SuiteSource::Folder("/etc/optrack/suite".into()));
        for url in ["https://example.org/mycc.git", "git@example.org:mycc.git"] {
            assert_eq!(plan(&SAMPLE.replace("../mycc", url)).repository, url);
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        for (right, wrong, expected) in [
            ("poll_seconds = 60", "poll_seconds = 0", "projects.mycc.poll_seconds: is 0"),
            ("poll_seconds", "pol_seconds", "line 4"),
            ("0.1%", "0.1", "is not a percentage"),
            ("{input}", "in.c", "projects.mycc.configs.O2.command: never uses {input}"),
            ("projects.mycc", "projects.api", "the server uses /api itself"),
        ] {
            let message = format!("{:#}", parse(&SAMPLE.replace(right, wrong)).unwrap_err());
            assert!(message.contains(expected), "{message}");
        }
    }
}
