//! Finds out what the original input shows, and tells whether another input shows the same.

use anyhow::Result;

use super::effect::{EffectScale, Threshold};
use super::executions::{Executions, KeptMetric};
use crate::analysis::failure::signature;
use crate::explain::Unexplainable;
use crate::measure::has_valgrind;
use crate::model::{Catalog, INSTRUCTIONS, Percent};
use crate::report::words::grouped;

/// The empty input is counted this often, which shows how well counts repeat.
const START_UP_COUNTS: usize = 2;
/// The noise is this many times the spread of the start-up's samples.
const SPREADS_IN_NOISE: f64 = 3.0;
/// It is at least this share of the start-up, for a count and for a time.
const LEAST_COUNTED_NOISE: f64 = 0.001;
const LEAST_TIMED_NOISE: f64 = 0.1;
/// If the empty input shows this share of the difference, the start-up is the cause.
const START_UP_SHARE: f64 = 0.8;

pub(super) enum Criterion {
    /// The new compiler fails with this signature, and the old compiler does not fail.
    Failure(String),
    Worse(KeptMetric, EffectScale),
}

/// What one input shows.
#[derive(Clone)]
pub(super) struct Observation {
    pub effect: f64,
    /// A sentence for the user.
    pub description: String,
}

pub(super) struct Found {
    pub criterion: Criterion,
    pub threshold: Threshold,
    /// The input to start from. It is the original, or is empty if the start-up is the cause.
    pub input: Vec<u8>,
    pub observation: Observation,
    pub note: Option<String>,
}

fn best_of(kept: &KeptMetric, samples: &[Vec<f64>; 2]) -> [f64; 2] {
    samples.each_ref().map(|samples| kept.metric.best(samples).unwrap_or_default())
}

fn from_to(kept: &KeptMetric, [old, new]: [f64; 2]) -> String {
    let decimals = if kept.is_timed() { 3 } else { 0 };
    let change = if old > 0.0 { format!(" ({:+.2}%)", (new / old - 1.0) * 100.0) } else { String::new() };
    format!("{} goes from {} to {}{change}", kept.name, grouped(old, decimals), grouped(new, decimals))
}

fn observe_values(kept: &KeptMetric, scale: EffectScale, values: [f64; 2]) -> Observation {
    let caveat = if scale.start_up == [0.0; 2] { "" } else { ", without what an empty input costs" };
    Observation {
        effect: scale.effect(values),
        description: format!("{}{caveat}.", from_to(kept, scale.without_start_up(values))),
    }
}

fn observe_failure(failure: &str) -> Observation {
    let ending = failure.lines().next().unwrap_or_default();
    Observation {
        effect: 1.0,
        description: format!("The old compiler accepts the input, and the new compiler {ending}"),
    }
}

impl Criterion {
    pub(super) fn metric_name(&self) -> Option<&str> {
        match self {
            Criterion::Failure(_) => None,
            Criterion::Worse(kept, _) => Some(&kept.name),
        }
    }

    /// Returns `None` if the input is not valid, or if it does not fail in the same way.
    pub(super) async fn observe(&self, executions: &Executions<'_>, input: &[u8]) -> Result<Option<Observation>> {
        Ok(match self {
            Criterion::Failure(wanted) => match tokio::try_join!(executions.run(0, input), executions.run(1, input))? {
                (Ok(_), Err(failure)) if signature(&failure) == *wanted => Some(observe_failure(&failure)),
                _ => None,
            },
            Criterion::Worse(kept, scale) => {
                let samples = executions.samples(kept, input).await?;
                samples.map(|samples| observe_values(kept, *scale, best_of(kept, &samples)))
            }
        })
    }
}

/// Returns the new compiler's failure, or else the first of `metric_names` that is worse by more than `above`.
pub(super) async fn find(
    executions: &mut Executions<'_>,
    catalog: &Catalog,
    metric_names: &[String],
    above: Percent,
) -> Result<Found> {
    let file = executions.file;
    let nothing_to_reduce =
        |reason: &str| Unexplainable(format!("{} has nothing to reduce: {reason}", file.name())).into();
    let (old, new) = tokio::try_join!(executions.run(0, &file.original), executions.run(1, &file.original))?;
    let old = old.map_err(|failure| nothing_to_reduce(&format!("already the old compiler {failure}")))?;
    match new {
        Ok(new) => executions.fit_to(&[&old, &new]),
        Err(failure) => {
            executions.fit_to(&[&old]);
            return Ok(Found {
                criterion: Criterion::Failure(signature(&failure)),
                threshold: Threshold { least: 0.0, original: 1.0, highest: 1.0 },
                input: file.original.clone(),
                observation: observe_failure(&failure),
                note: None,
            });
        }
    }
    let mut reasons = Vec::new();
    for name in metric_names {
        match find_worse(executions, KeptMetric { name: name.clone(), metric: catalog.metric(name) }, above).await? {
            Ok(found) => return Ok(found),
            Err(reason) => reasons.push(reason),
        }
    }
    Err(nothing_to_reduce(&if reasons.is_empty() {
        "the new compiler does not fail".into()
    } else {
        reasons.join("; ")
    }))
}

/// The inner error says why the metric cannot be kept worse.
async fn find_worse(executions: &Executions<'_>, kept: KeptMetric, above: Percent) -> Result<Result<Found, String>> {
    if kept.name == INSTRUCTIONS && !executions.has_counters && !has_valgrind() {
        return Ok(Err("counting instructions needs valgrind or the processor's counters".into()));
    }
    let original = &executions.file.original;
    let Some(samples) = executions.samples(&kept, original).await? else {
        return Ok(Err(format!("the compilers give no value of {} for it", kept.name)));
    };
    let values @ [old, new] = best_of(&kept, &samples);
    let direction = match kept.metric.lower_is_better() {
        Some(true) => 1.0,
        Some(false) => -1.0,
        None => (new - old).signum(),
    };
    let (scale, note) = match measure_start_up(executions, &kept, direction).await? {
        Some(scale) => (scale, None),
        None => {
            let note = "A compiler rejects an empty input, so the cost of starting could not be subtracted.";
            (EffectScale { start_up: [0.0; 2], noise: 0.0, direction }, Some(note.to_owned()))
        }
    };
    let difference = direction * (new - old);
    let start_up_difference = direction * (scale.start_up[1] - scale.start_up[0]);
    if difference > above.0 * old.min(new) && start_up_difference >= (START_UP_SHARE * difference).max(scale.noise) {
        let description = format!("Even on an empty input, {}.", from_to(&kept, scale.start_up));
        return Ok(Ok(Found {
            criterion: Criterion::Worse(kept, scale),
            threshold: Threshold { least: above.0, original: 0.0, highest: 0.0 },
            input: Vec::new(),
            observation: Observation { effect: 0.0, description },
            note: Some("The difference is in the compiler's start-up, so it needs no input.".into()),
        }));
    }
    let observation = observe_values(&kept, scale, values);
    if observation.effect <= above.0 {
        return Ok(Err(format!("{}, which is not worse by more than {}%", from_to(&kept, values), above.0 * 100.0)));
    }
    if difference <= SPREADS_IN_NOISE * spread(&kept, &samples) {
        return Ok(Err(format!("{}, which is within the noise of this machine", from_to(&kept, values))));
    }
    let threshold = Threshold { least: above.0, original: observation.effect, highest: observation.effect };
    Ok(Ok(Found { criterion: Criterion::Worse(kept, scale), threshold, input: original.clone(), observation, note }))
}

/// Returns `None` if a compiler rejects an empty input.
async fn measure_start_up(
    executions: &Executions<'_>,
    kept: &KeptMetric,
    direction: f64,
) -> Result<Option<EffectScale>> {
    let (repeats, least_noise) = match (kept.name == INSTRUCTIONS, kept.is_timed()) {
        (true, _) => (START_UP_COUNTS, LEAST_COUNTED_NOISE),
        (false, true) => (1, LEAST_TIMED_NOISE),
        (false, false) => (1, 0.0),
    };
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..repeats {
        let Some([old, new]) = executions.samples(kept, b"").await? else { return Ok(None) };
        samples[0].extend(old);
        samples[1].extend(new);
    }
    let start_up = best_of(kept, &samples);
    let noise = f64::max(SPREADS_IN_NOISE * spread(kept, &samples), least_noise * start_up[0]);
    Ok(Some(EffectScale { start_up, noise, direction }))
}

/// How far a side's second-best sample is from its best, on the side where that is farther.
fn spread(kept: &KeptMetric, samples: &[Vec<f64>; 2]) -> f64 {
    let of_side = |(samples, best): (&Vec<f64>, f64)| {
        let mut distances = Vec::from_iter(samples.iter().map(|sample| (sample - best).abs()));
        distances.sort_by(f64::total_cmp);
        distances.get(1).copied().unwrap_or(0.0)
    };
    samples.iter().zip(best_of(kept, samples)).map(of_side).fold(0.0, f64::max)
}
