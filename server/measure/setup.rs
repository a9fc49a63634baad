//! The part of a run's setup that is known before the measurement.

use super::file_digests::short_digest;
use super::processor;
use super::side::BuiltCompiler;
use super::suite::Suite;
use crate::model::{Meter, Plan, Setup, setup_key};

/// This text goes into the digest of every setup. Change the text with every change of ours that may affect a measured
/// value, such as a path or a variable in `fixed_paths.rs`.
const CONDITIONS: &str = "fixed paths and environment";
/// The same for a change that affects only whole builds.
const WHOLE_BUILD_CONDITIONS: &str = "links are measured";

pub(super) fn initial_setup(plan: &Plan, meter: Meter, side: &BuiltCompiler, suite: &Suite) -> Setup {
    let BuiltCompiler { config, arguments, .. } = side;
    let builds = [&plan.build, &config.build].map(|build| build.as_deref().unwrap_or_default());
    let variables = config.env.iter().flat_map(|(name, value)| [name, value]).chain(&config.inherit);
    let mut words = Vec::from_iter(config.command.iter().chain(variables).map(String::as_str));
    let programs = config.programs.iter().map(|(benchmark, program)| (benchmark.as_str(), &program.run));
    for (name, command) in [("link", &config.link), ("run", &config.run)].into_iter().chain(programs) {
        if !command.is_empty() {
            words.extend([name].into_iter().chain(command.iter().map(String::as_str)));
        }
    }
    if config.build.is_some() {
        words.push(WHOLE_BUILD_CONDITIONS);
    }
    let parts = [
        (setup_key::METER, meter.label(config.repeats)),
        (setup_key::CPU, processor::name()),
        (setup_key::SUITE, suite.digest.clone()),
        (setup_key::COMMANDS, short_digest(builds.into_iter().chain(words).chain([CONDITIONS]))),
    ];
    let others = suite.digest_of_others.clone().map(|digest| (setup_key::SUITE_FILES, digest));
    let quoted = shlex::try_join(arguments.iter().map(String::as_str)).unwrap_or_else(|_| arguments.join(" "));
    let experiment = if arguments.is_empty() { None } else { Some((setup_key::ARGUMENTS, quoted)) };
    parts.into_iter().chain(others).chain(experiment).map(|(key, value)| (key.to_owned(), value)).collect()
}
