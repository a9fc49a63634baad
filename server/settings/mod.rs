//! `optrack.toml`: the projects that the server measures itself, and the only source of commands.

mod config;
mod numbers;
mod placeholders;
mod project;
mod tables;
mod web_url;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
pub(crate) use project::ProjectSettings;

use crate::model::{Catalog, limits};

pub(crate) const DEFAULT_FILE: &str = "optrack.toml";
const FILE_BYTES: u64 = 1 << 20;

#[derive(Debug, Default)]
pub(crate) struct Settings {
    /// The projects that the server measures itself.
    pub projects: BTreeMap<String, ProjectSettings>,
    /// Whether each project in the file is private.
    pub privacy: BTreeMap<String, bool>,
    /// The metrics that each project in the file declares.
    pub catalogs: BTreeMap<String, Catalog>,
    /// The name of the settings file, without its folder.
    pub file_name: String,
}

impl Settings {
    pub(crate) fn load(path: &Path) -> Result<Settings> {
        let read = || {
            ensure!(std::fs::metadata(path)?.len() <= FILE_BYTES, "the file is larger than {FILE_BYTES} bytes");
            let bytes = std::fs::read(path)?;
            let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
            ensure!(!malformed, "the file is not UTF-8; save it in that encoding");
            let path = std::path::absolute(path)?;
            let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Settings { file_name, ..Settings::parse(&text, path.parent().unwrap_or(&path))? })
        };
        read().with_context(|| format!("cannot use the settings in {}", path.display()))
    }

    /// Relative paths start from `folder`.
    fn parse(text: &str, folder: &Path) -> Result<Settings> {
        let mut settings = Settings::default();
        for (name, table) in toml::from_str::<tables::SettingsFile>(text)?.projects {
            limits::check_project_name(&name).map_err(anyhow::Error::msg)?;
            let in_project = |problem| anyhow!("projects.{name}.{problem}");
            settings.privacy.insert(name.clone(), table.private.unwrap_or_default());
            settings.catalogs.insert(name.clone(), table.catalog().map_err(in_project)?);
            if table.only_takes_submissions() {
                continue;
            }
            let project = table.check(folder).map_err(in_project)?;
            settings.projects.insert(name, project);
        }
        Ok(settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::SuiteSource;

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
            ("\"cc\"", "'{chekout}/cc'", "O2.command: {chekout} is no placeholder here, where there are {checkout},"),
            ("\"cc\"", "'cc', '-x{flags}'", "O2.command: {flags} stands for several arguments"),
            ("suite = ", "run = ['{program}']\nsuite = ", "O2.run: needs a `link`"),
            ("suite = ", "link = ['cc', '{outputs}', '{program}']\nsuite = ", "O2.command: never uses {output}"),
            ("suite = ", "programs.a.run = ['a']\nsuite = ", "O2.programs: is for a `build`"),
            ("poll_seconds = 60", "build = 'make -C {checkout}'", "mycc.build: {checkout} is no placeholder"),
            ("suite = ", "build = 'make'\nsuite = ", "O2.command: give either"),
            ("suite = ", "env = { 'A=B' = '' }\nsuite = ", "O2.env: \"A=B\" cannot be set"),
            ("suite = ", "inherit = ['A[']\nsuite = ", "O2.inherit: "),
            ("poll_seconds = 60", "branches = ['perf/[']", "projects.mycc.branches: "),
            ("poll_seconds = 60", "forks = { 'a:b' = 'x' }", "cannot name a fork"),
            ("suite = ", "remarks = ['-R']\nsuite = ", "O2.remarks: never uses {remarks}"),
            ("poll_seconds = 60", "web_url = 'javascript:x'", "projects.mycc.web_url: "),
            ("poll_seconds = 60", "metrics = { a = { better = 'less' } }", "expected one of `lower`, `higher`"),
            ("poll_seconds = 60", "metrics = { a = { unit = '' } }", "projects.mycc.metrics.\"a\".unit: must not"),
            ("projects.mycc", "projects.api", "the server uses /api itself"),
        ] {
            let message = format!("{:#}", parse(&SAMPLE.replace(right, wrong)).unwrap_err());
            assert!(message.contains(expected), "{message}");
        }
    }
}
