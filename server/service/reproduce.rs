//! The command that measures one file of a comparison on the reader's own machine.

use super::{RunPair, Service};
use crate::git::is_hash;
use crate::model::{Meter, RowName, SuiteSource, short_hash};
use crate::settings::DEFAULT_FILE;

/// A word for the shell. With `=`, a value that starts with a dash is still a value.
fn option(name: &str, value: &str) -> Option<String> {
    Some(format!("--{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shlex::try_quote(value).ok()?))
}

/// A glob that matches only `name`.
fn literally(name: &str) -> String {
    globset::escape(&name.replace('\\', "\\\\"))
}

impl Service {
    /// None if the server does not measure these runs itself.
    pub(crate) fn reproduction(&self, project: &str, pair: &RunPair, name: &RowName) -> Option<String> {
        let configs = &self.settings.projects.get(project)?.plan.configs;
        let ([old, new], [base, commit]) = (pair.streams(), pair.commits.each_ref().map(|commit| &commit.hash));
        let config = configs
            .get(&new.config)
            .filter(|_| configs.contains_key(&old.config) && is_hash(base) && is_hash(commit))?;
        // The reader's machine may lack hardware counters, and takes them by itself if it has them.
        let meter = Meter::of_setup(pair.setup()).map(|(meter, _)| meter);
        let options = [
            ("settings", Some(self.settings.file_name.clone()).filter(|name| name != DEFAULT_FILE)),
            ("project", (self.settings.projects.len() > 1).then(|| project.into())),
            ("config", Some(new.config.clone())),
            ("base-config", (old.config != new.config).then(|| old.config.clone())),
            ("rev", Some(short_hash(commit).into())),
            ("base", Some(short_hash(base).into())),
            ("benchmark", Some(literally(&name.benchmark))),
            ("file", name.file.as_deref().filter(|_| config.build.is_none()).map(literally)),
            ("meter", meter.filter(|&meter| meter != Meter::Hardware).map(|meter| meter.as_str().into())),
        ];
        let words = options.iter().filter_map(|(name, value)| Some(option(name, value.as_ref()?)));
        Some(format!("optrack run {}", words.collect::<Option<Vec<_>>>()?.join(" ")))
    }

    /// The command that cuts a function out of its input, and the folder to run it in.
    pub(crate) fn extraction(
        &self,
        project: &str,
        pair: &RunPair,
        name: &RowName,
        function: &str,
    ) -> Option<(String, &'static str)> {
        let config = self.settings.projects.get(project)?.plan.configs.get(&pair.streams()[1].config)?;
        let folder = match config.suite {
            SuiteSource::Bundled => "the folder benchsuite of optrack's source",
            SuiteSource::BundledProbes => return None,
            SuiteSource::Real => "the folder that `optrack suite build real` prints",
            SuiteSource::Folder(_) => "the suite's folder",
        };
        let input = Some(format!("./{name}")).filter(|input| input.ends_with(".ll"))?;
        let (function, input) = (shlex::try_quote(function).ok()?, shlex::try_quote(&input).ok()?);
        Some((format!("optrack opt -S -extract={function} {input}"), folder))
    }
}
