//! Running a config's `command` on one input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::execution::{Execution, Method, Metrics};
use super::launcher::Mode;
use super::log::Log;
use super::process::{Environment, Launch, Limits, Outcome};
use super::{Places, Side, fill};
use crate::model::RowName;

const REMARK_LOG_BYTES: usize = 400;

/// What the placeholders stand for.
struct Paths {
    checkout: PathBuf,
    input: PathBuf,
    output: PathBuf,
    stats: PathBuf,
}

impl Paths {
    fn of(places: &Places, name: &RowName) -> Paths {
        Paths {
            checkout: places.checkout.clone(),
            input: places.suite.join(name.to_string()),
            output: places.scratch.join("output"),
            stats: places.scratch.join("stats.json"),
        }
    }

    fn fill(&self, word: &str) -> String {
        let texts = [&self.checkout, &self.input, &self.output, &self.stats].map(|path| path.to_string_lossy());
        fill(
            word,
            &[("{checkout}", &texts[0]), ("{input}", &texts[1]), ("{output}", &texts[2]), ("{stats}", &texts[3])],
        )
    }
}

fn words<'a>(side: &Side<'a>) -> impl Iterator<Item = &'a String> {
    side.config.command.iter().chain(side.arguments)
}

/// A config's command for one input.
struct Invocation {
    name: RowName,
    paths: Paths,
    command: Vec<OsString>,
    has_output: bool,
    method: Method,
    environment: Environment,
}

impl Invocation {
    fn of(side: &Side, places: &Places, method: &Method, name: &RowName) -> Result<Invocation> {
        let paths = Paths::of(places, name);
        Ok(Invocation {
            name: name.clone(),
            command: words(side).map(|word| paths.fill(word).into()).collect(),
            has_output: words(side).any(|word| word.contains("{output}")),
            method: Method { timings: method.timings.iter().map(|word| paths.fill(word)).collect(), ..method.clone() },
            environment: places.environment(side.config, &places.checkout)?,
            paths,
        })
    }

    fn execution<'a>(&'a self, places: &'a Places, kept_output: Option<&'a Path>) -> Execution<'a> {
        Execution {
            name: &self.name,
            method: &self.method,
            command: &self.command,
            folder: &places.checkout,
            environment: Some(&self.environment),
            is_passed_through: false,
            output: self.has_output.then_some(&self.paths.output),
            kept_output,
            stats: Some(&self.paths.stats),
            scratch: &places.scratch,
        }
    }
}

pub(super) async fn measure(
    side: &Side<'_>,
    places: &Places,
    method: &Method,
    name: &RowName,
    kept_output: Option<&Path>,
) -> Outcome<Metrics> {
    let invocation = Invocation::of(side, places, method, name)?;
    let measured = invocation.execution(places, kept_output).measure().await?;
    Ok(measured.and_then(|metrics| match metrics.get("size-file") {
        None if invocation.has_output => Err("exited with status 0, but wrote no output.".to_owned().into()),
        Some(0.0) if std::fs::metadata(&invocation.paths.input).is_ok_and(|input| input.len() > 0) => {
            Err("exited with status 0, but its output is empty.".to_owned().into())
        }
        _ => Ok(metrics),
    }))
}

/// Counts the command's instructions once more.
pub(super) async fn count(side: &Side<'_>, places: &Places, method: &Method, name: &RowName) -> Outcome<f64> {
    Invocation::of(side, places, method, name)?.execution(places, None).count().await
}

/// Runs the command once more, to learn what it runs and loads.
pub(super) async fn trace(side: &Side<'_>, places: &Places, method: &Method, name: &RowName) -> Result<Vec<String>> {
    Invocation::of(side, places, method, name)?.execution(places, None).trace().await
}

/// Runs the command once more, unmeasured, to have it write its remarks to `remarks`.
pub(super) async fn remark(side: &Side<'_>, places: &Places, name: &RowName, remarks: &Path) -> Outcome<()> {
    let (paths, remarks) = (Paths::of(places, name), remarks.to_string_lossy());
    let further = side.config.remarks.iter().map(|word| fill(&paths.fill(word), &[("{remarks}", &remarks)]));
    let command: Vec<OsString> = words(side).map(|word| paths.fill(word)).chain(further).map(OsString::from).collect();
    let launch = Launch {
        command: &command,
        folder: &places.checkout,
        environment: Some(&places.environment(side.config, &places.checkout)?),
        limits: Limits { seconds: side.config.timeout_seconds, memory_mib: Some(side.config.memory_mib) },
        mode: Mode::Steady,
        log: Some(&Log::new(REMARK_LOG_BYTES)),
    };
    Ok(launch.run().await?.map(drop))
}
