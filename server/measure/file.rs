//! Measuring a config's `command` on one input.

use std::ffi::OsString;

use super::execution::{Execution, Method, Metrics};
use super::process::Outcome;
use super::{Places, Side, fill};
use crate::model::RowName;

pub(super) async fn measure(side: &Side<'_>, places: &Places, method: &Method, name: &RowName) -> Outcome<Metrics> {
    let input = places.suite.join(name.to_string());
    let (output, stats) = (places.scratch.join("output"), places.scratch.join("stats.json"));
    let texts = [&places.checkout, &input, &output, &stats].map(|path| path.to_string_lossy());
    let fills = [("{checkout}", &*texts[0]), ("{input}", &texts[1]), ("{output}", &texts[2]), ("{stats}", &texts[3])];
    let words = || side.config.command.iter().chain(side.arguments);
    let command: Vec<OsString> = words().map(|word| fill(word, &fills).into()).collect();
    let has_output = words().any(|word| word.contains("{output}"));
    let execution = Execution {
        method: &Method { timings: method.timings.iter().map(|word| fill(word, &fills)).collect(), ..method.clone() },
        command: &command,
        folder: &places.checkout,
        environment: Some(&places.environment(side.config, &places.checkout)?),
        is_passed_through: false,
        output: has_output.then_some(&output),
        stats: Some(&stats),
        scratch: &places.scratch,
    };
    Ok(execution.measure().await?.and_then(|metrics| match metrics.get("size-file") {
        None if has_output => Err("exited with status 0, but wrote no output.".to_owned().into()),
        Some(0.0) if std::fs::metadata(&input).is_ok_and(|input| input.len() > 0) => {
            Err("exited with status 0, but its output is empty.".to_owned().into())
        }
        _ => Ok(metrics),
    }))
}
