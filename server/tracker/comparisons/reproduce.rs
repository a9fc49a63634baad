//! The commands with which a reader looks at one file of a comparison on their own machine.

use super::run_pair::RunPair;
use crate::git::is_hash;
use crate::model::{Meter, RowName, SuiteSource, literal_glob, short_hash};
use crate::report::cause::spell_flag;
use crate::settings::DEFAULT_FILE;
use crate::tracker::context::Tracker;

/// Returns the flags by which a command finds the project in the server's settings.
pub(crate) fn settings_flags(tracker: &Tracker, project: &str) -> Vec<String> {
    let mut flags = Vec::new();
    if tracker.settings.file_name != DEFAULT_FILE {
        flags.extend(spell_flag("settings", &tracker.settings.file_name));
    }
    if tracker.settings.projects.len() > 1 {
        flags.extend(spell_flag("project", project));
    }
    flags
}

/// Returns the command that measures the file on both sides, or `None` if the server does not measure these runs itself.
pub(crate) fn reproduce_command(tracker: &Tracker, pair: &RunPair, name: &RowName) -> Option<String> {
    let settings = &tracker.settings;
    let configs = &settings.projects.get(&pair.project.name)?.plan.configs;
    let [old, new] = pair.streams();
    let [base, commit] = pair.commits.each_ref().map(|commit| commit.hash.as_str());
    let config = configs.get(&new.config)?;
    if !configs.contains_key(&old.config) || !is_hash(base) || !is_hash(commit) {
        return None;
    }

    let mut flags = settings_flags(tracker, &pair.project.name);
    flags.push(spell_flag("config", &new.config)?);
    if old.config != new.config {
        flags.push(spell_flag("base-config", &old.config)?);
    }
    flags.push(spell_flag("rev", short_hash(commit))?);
    flags.push(spell_flag("base", short_hash(base))?);
    flags.push(spell_flag("benchmark", &literal_glob(&name.benchmark))?);
    if let (Some(file), None) = (&name.file, &config.build)
        && !name.is_link_or_run()
    {
        flags.push(spell_flag("file", &literal_glob(file))?);
    }
    // The reader's machine may lack hardware counters. If it has them, they are used without being asked for.
    if let Some((meter @ (Meter::Cachegrind | Meter::Time), _)) = Meter::of_setup(pair.setup()) {
        flags.push(spell_flag("meter", meter.as_str())?);
    }
    Some(format!("optrack run {}", flags.join(" ")))
}

/// Returns the command that cuts a function out of its input, and a description of the folder to run it in.
pub(crate) fn extract_command(
    tracker: &Tracker,
    pair: &RunPair,
    name: &RowName,
    function: &str,
) -> Option<(String, &'static str)> {
    let [_, new] = pair.streams();
    let folder = match tracker.settings.projects.get(&pair.project.name)?.plan.configs.get(&new.config)?.suite {
        SuiteSource::Bundled => "the folder benchsuite of optrack's source",
        SuiteSource::BundledProbes | SuiteSource::RealSources => return None,
        SuiteSource::Real => "the folder that `optrack suite build real` prints",
        SuiteSource::Folder(_) => "the suite's folder",
    };
    let input = format!("./{name}");
    if !input.ends_with(".ll") {
        return None;
    }
    let command =
        format!("optrack opt -S -extract={} {}", shlex::try_quote(function).ok()?, shlex::try_quote(&input).ok()?);
    Some((command, folder))
}
