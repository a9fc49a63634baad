//! The part of a run's setup that is known before the measurement.

use super::file_digests::short_digest;
use super::processor;
use super::side::BuiltCompiler;
use super::suite::Suite;
use crate::model::{Meter, Plan, Setup, setup_key};

/// This text goes into the digest of every setup. Change the text with every change of ours that may affect a measured
/// value, such as a path or a variable in `fixed_paths.rs`.
const CONDITIONS: &str = "fixed paths and environment";

pub(super) fn initial_setup(plan: &Plan, meter: Meter, side: &BuiltCompiler, suite: &Suite) -> Setup {
    let BuiltCompiler { config, arguments, .. } = side;
    let builds = [&plan.build, &config.build].map(|build| build.as_deref().unwrap_or_default());
    let variables = config.env.iter().flat_map(|(name, value)| [name, value]).chain(&config.inherit);
    let words = config.command.iter().chain(*arguments).chain(variables).map(String::as_str);
    let parts = [
        (setup_key::METER, meter.label(config.repeats)),
        (setup_key::CPU, processor::name()),
        (setup_key::SUITE, suite.digest.clone()),
        (setup_key::COMMANDS, short_digest(builds.into_iter().chain(words).chain([CONDITIONS]))),
    ];
    let others = suite.digest_of_others.clone().map(|digest| (setup_key::SUITE_FILES, digest));
    parts.into_iter().chain(others).map(|(key, value)| (key.to_owned(), value)).collect()
}
