//! Running a config's `command` on one input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::execution::{Execution, Method, Metrics};
use super::launcher::Mode;
use super::log::Log;
use super::process::{Launch, Limits, Outcome};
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

pub(super) async fn measure(
    side: &Side<'_>,
    places: &Places,
    method: &Method,
    name: &RowName,
    kept_output: Option<&Path>,
) -> Outcome<Metrics> {
    let paths = Paths::of(places, name);
    let command: Vec<OsString> = words(side).map(|word| paths.fill(word).into()).collect();
    let has_output = words(side).any(|word| word.contains("{output}"));
    let execution = Execution {
        method: &Method { timings: method.timings.iter().map(|word| paths.fill(word)).collect(), ..method.clone() },
        command: &command,
        folder: &places.checkout,
        environment: Some(&places.environment(side.config, &places.checkout)?),
        is_passed_through: false,
        output: has_output.then_some(&paths.output),
        kept_output,
        stats: Some(&paths.stats),
        scratch: &places.scratch,
    };
    Ok(execution.measure().await?.and_then(|metrics| match metrics.get("size-file") {
        None if has_output => Err("exited with status 0, but wrote no output.".to_owned().into()),
        Some(0.0) if std::fs::metadata(&paths.input).is_ok_and(|input| input.len() > 0) => {
            Err("exited with status 0, but its output is empty.".to_owned().into())
        }
        _ => Ok(metrics),
    }))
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
