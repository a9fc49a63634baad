//! Tests candidates, none of them twice, and keeps the best input so far.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use tokio::sync::OnceCell;

use super::criterion::{Criterion, Found, Observation};
use super::effect::Threshold;
use super::executions::Executions;
use crate::measure::trials::FileTrials;
use crate::model::content_digest;

/// An input that shows the difference.
#[derive(Clone)]
pub(crate) struct Reduced {
    pub input: Arc<[u8]>,
    pub lines: usize,
    /// A sentence that says what differs on this input.
    pub effect: String,
}

pub(crate) fn count_lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

impl Reduced {
    fn new(input: &[u8], observation: &Observation) -> Reduced {
        Reduced { input: input.into(), lines: count_lines(input), effect: observation.description.clone() }
    }
}

struct SearchState {
    best: Reduced,
    threshold: Threshold,
    /// What each candidate has shown, by its digest. A candidate that is still being tested has an empty cell.
    observations: HashMap<String, Arc<OnceCell<Option<Observation>>>>,
}

pub(super) struct Reducer<'a> {
    executions: Executions<'a>,
    criterion: Criterion,
    state: Mutex<SearchState>,
    on_better: &'a (dyn Fn(&Reduced) -> Result<()> + Sync),
}

impl<'a> Reducer<'a> {
    pub(super) fn new(
        executions: Executions<'a>,
        found: Found,
        on_better: &'a (dyn Fn(&Reduced) -> Result<()> + Sync),
    ) -> Result<Reducer<'a>> {
        let best = Reduced::new(&found.input, &found.observation);
        on_better(&best)?;
        let mut observations = HashMap::new();
        // The empty input has been measured as the start-up, and so shows no effect.
        if found.criterion.metric_name().is_some() {
            observations.insert(content_digest(b""), Arc::new(OnceCell::from(None)));
        }
        observations.insert(content_digest(&found.input), Arc::new(OnceCell::from(Some(found.observation))));
        let state = Mutex::new(SearchState { best, threshold: found.threshold, observations });
        Ok(Reducer { executions, criterion: found.criterion, state, on_better })
    }

    fn state(&self) -> MutexGuard<'_, SearchState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn file(&self) -> &FileTrials<'a> {
        self.executions.file
    }

    pub(super) fn best(&self) -> Reduced {
        self.state().best.clone()
    }

    pub(super) fn trial_count(&self) -> usize {
        self.state().observations.len()
    }

    /// How many candidates keep all cores busy. Each takes two executions.
    pub(super) fn width(&self) -> usize {
        self.executions.width.div_ceil(2)
    }

    /// Returns what the candidate shows, if that is enough.
    pub(super) async fn test(&self, candidate: &[u8]) -> Result<Option<Observation>> {
        let digest = content_digest(candidate);
        let cell = self.state().observations.entry(digest).or_default().clone();
        let observation = cell.get_or_try_init(|| self.criterion.observe(&self.executions, candidate)).await?;
        Ok(observation.clone().filter(|observation| self.state().threshold.is_met_by(observation.effect)))
    }

    /// Makes the candidate the best input, and raises the threshold for later candidates.
    pub(super) fn adopt(&self, candidate: &[u8], observation: &Observation) -> Result<()> {
        self.state().threshold.note(observation.effect);
        self.keep(candidate, observation)
    }

    /// Makes the candidate the best input, and leaves the threshold as it is.
    pub(super) fn keep(&self, candidate: &[u8], observation: &Observation) -> Result<()> {
        let best = Reduced::new(candidate, observation);
        (self.on_better)(&best)?;
        self.state().best = best;
        Ok(())
    }
}
