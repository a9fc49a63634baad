//! Gets the two compilers' values of one metric on an input, in the cheapest way that the metric allows.

use std::collections::BTreeMap;

use anyhow::Result;
use tokio::sync::Semaphore;

use crate::measure::host::{in_background, timed_in_background};
use crate::measure::trials::{FileTrials, Trial, TrialResult, execution_slots};
use crate::model::{INSTRUCTIONS, Meter, Metric, PASS_TIME};

/// A noisy metric is measured in this many interleaved rounds.
const TIMED_ROUNDS: usize = 5;
/// A candidate may make a compiler loop. It is given this many times what the original took, and at least some seconds.
const TIMEOUT_FACTOR: f64 = 20.0;
const LEAST_TIMEOUT_SECONDS: u64 = 5;

pub(super) type Metrics = BTreeMap<String, f64>;

/// A metric that a reduction keeps worse.
#[derive(Clone)]
pub(super) struct KeptMetric {
    pub name: String,
    pub metric: Metric,
}

impl KeptMetric {
    pub(super) fn is_timed(&self) -> bool {
        self.name != INSTRUCTIONS && !self.metric.is_exact()
    }

    /// A counter is zero where it is not mentioned.
    fn value_in(&self, metrics: &Metrics) -> Option<f64> {
        metrics.get(&self.name).copied().or(if self.metric.is_counter() { Some(0.0) } else { None })
    }
}

pub(super) struct Executions<'a> {
    pub file: &'a FileTrials<'a>,
    /// Whether the processor's counters can be read. If not, valgrind counts instructions.
    pub has_counters: bool,
    /// How many executions may run at once.
    pub width: usize,
    slots: Semaphore,
    seconds: u64,
}

impl<'a> Executions<'a> {
    pub(super) fn new(file: &'a FileTrials<'a>, meter: Meter) -> Executions<'a> {
        let has_counters = meter == Meter::Hardware;
        Executions { file, has_counters, width: 2, slots: Semaphore::new(2), seconds: file.timeout_seconds() }
    }

    /// Sets the limits from what the original has taken, on the sides that compiled it.
    pub(super) fn fit_to(&mut self, original: &[&Metrics]) {
        let largest = |metric_name: &str| original.iter().map(|metrics| metrics[metric_name]).fold(0.0, f64::max);
        self.slots = execution_slots(largest("max-rss") as u64);
        self.width = self.slots.available_permits();
        self.seconds = self.seconds.min(LEAST_TIMEOUT_SECONDS.max((TIMEOUT_FACTOR * largest("wall-time")) as u64));
    }

    fn trial<'i>(&self, side: usize, input: &'i [u8]) -> Trial<'i> {
        Trial { side, input, seconds: self.seconds }
    }

    fn native_meter(&self) -> Meter {
        if self.has_counters { Meter::Hardware } else { Meter::Time }
    }

    /// Runs one compiler without valgrind.
    pub(super) async fn run(&self, side: usize, input: &[u8]) -> TrialResult<Metrics> {
        let _slot = self.slots.acquire().await?;
        in_background(|| self.file.measure(self.trial(side, input), self.native_meter(), false)).await
    }

    async fn count(&self, side: usize, input: &[u8]) -> TrialResult<f64> {
        let _slot = self.slots.acquire().await?;
        in_background(|| self.file.count(self.trial(side, input), Meter::Cachegrind)).await
    }

    /// Returns the samples of each side, or `None` if a compiler rejects the input or gives no such metric.
    pub(super) async fn samples(&self, kept: &KeptMetric, input: &[u8]) -> Result<Option<[Vec<f64>; 2]>> {
        // Most candidates are not valid, which a native execution shows quickly and without holding the host.
        let (Ok(old), Ok(new)) = tokio::try_join!(self.run(0, input), self.run(1, input))? else { return Ok(None) };
        if kept.is_timed() {
            return timed_in_background(|| self.timed_samples(kept, input)).await;
        }
        let values = if kept.name == INSTRUCTIONS && !self.has_counters {
            let (old, new) = tokio::try_join!(self.count(0, input), self.count(1, input))?;
            old.ok().zip(new.ok())
        } else {
            kept.value_in(&old).zip(kept.value_in(&new))
        };
        Ok(values.map(|(old, new)| [vec![old], vec![new]]))
    }

    async fn timed_samples(&self, kept: &KeptMetric, input: &[u8]) -> Result<Option<[Vec<f64>; 2]>> {
        let mut samples = [Vec::new(), Vec::new()];
        for round in 0..TIMED_ROUNDS {
            for side in [round % 2, 1 - round % 2] {
                let measured =
                    self.file.measure(self.trial(side, input), self.native_meter(), kept.name.starts_with(PASS_TIME));
                let Some(value) = measured.await?.ok().and_then(|metrics| kept.value_in(&metrics)) else {
                    return Ok(None);
                };
                samples[side].push(value);
            }
        }
        Ok(Some(samples))
    }
}
