//! The JSON of `hyperfine --export-json`. Each command is a benchmark.

use serde::Deserialize;

use super::draft::{Draft, Problem};
use crate::model::limits::SAMPLES_PER_VALUE;

#[derive(Deserialize)]
pub(super) struct Report {
    results: Vec<Command>,
}

#[derive(Deserialize)]
struct Command {
    command: String,
    times: Vec<f64>,
    /// Means over the executions, in seconds.
    user: Option<f64>,
    system: Option<f64>,
    #[serde(default)]
    memory_usage_byte: Vec<f64>,
    /// `null` where a signal ended it.
    #[serde(default)]
    exit_codes: Vec<Option<i64>>,
}

/// A quick command is run thousands of times. Evenly spaced quantiles keep its least, median and greatest sample.
fn thinned(mut samples: Vec<f64>) -> Vec<f64> {
    if samples.len() <= SAMPLES_PER_VALUE {
        return samples;
    }
    samples.sort_by(f64::total_cmp);
    (0..SAMPLES_PER_VALUE).map(|rank| samples[rank * (samples.len() - 1) / (SAMPLES_PER_VALUE - 1)]).collect()
}

impl Command {
    fn add_to(self, draft: &mut Draft) -> Result<(), Problem> {
        let name = self.command.replace(char::is_control, " ");
        if let Some(code) = self.exit_codes.iter().find(|&&code| code != Some(0)) {
            let error = code.map_or("a signal ended it".into(), |code| format!("it exited with status {code}"));
            return draft.fail(&name, None, &error);
        }
        let metrics = [
            ("wall-time", self.times),
            ("user_time", Vec::from_iter(self.user)),
            ("system_time", Vec::from_iter(self.system)),
            ("max-rss", self.memory_usage_byte.iter().map(|bytes| bytes / 1024.0).collect()),
        ];
        let add = |(metric, samples)| {
            thinned(samples).into_iter().try_for_each(|value| draft.add(&name, None, metric, value))
        };
        metrics.into_iter().try_for_each(add)
    }
}

impl Report {
    pub fn into_draft(self) -> Result<Draft, Problem> {
        let mut draft = Draft::default();
        for (index, command) in self.results.into_iter().enumerate() {
            command.add_to(&mut draft).map_err(|problem| format!("results[{index}]: {problem}"))?;
        }
        Ok(draft)
    }
}
