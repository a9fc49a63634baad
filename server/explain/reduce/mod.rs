//! Shrinks an input for as long as it still shows what differs between two compilers.
//!
//! `criterion` finds out what the original shows, `reducer` tests candidates for the same and keeps the best, and `search`
//! makes the candidates. The search ends by handing over to another tool.

mod criterion;
mod cuts;
mod effect;
mod executions;
pub(crate) mod handover;
mod includes;
mod reducer;
mod search;

use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep};

use self::executions::Executions;
use self::reducer::Reducer;
pub(crate) use self::reducer::{Reduced, count_lines};
use super::Unexplainable;
use crate::measure::Harness;
use crate::measure::trials::FileTrials;
use crate::model::Percent;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

pub(crate) struct ReduceRequest<'a> {
    /// The metrics to try in turn, unless the new compiler fails. The first that is worse on the original is kept worse.
    pub metric_names: &'a [String],
    /// The metric must stay worse by more than this.
    pub above: Percent,
    pub seconds: u64,
    /// The best input of an earlier search that was broken off.
    pub head_start: Option<Vec<u8>>,
    /// This is called with the original once that has shown the difference, and then with each better input.
    pub on_better: &'a (dyn Fn(&Reduced) -> Result<()> + Sync),
}

pub(crate) struct Reduction {
    pub best: Reduced,
    /// The metric that was kept worse. It is `None` for a failure.
    pub metric_name: Option<String>,
    pub trials: usize,
    /// Whether the search ran out of ideas, and not out of time.
    pub is_complete: bool,
    pub notes: Vec<String>,
}

/// The search ends early when `stop` completes.
pub(crate) async fn reduce(
    harness: &Harness<'_>,
    file: &FileTrials<'_>,
    request: ReduceRequest<'_>,
    stop: impl Future<Output = ()>,
) -> Result<Reduction> {
    let started = Instant::now();
    let mut must_stop = std::pin::pin!(async {
        tokio::select! {
            () = stop => {}
            () = sleep(Duration::from_secs(request.seconds)) => {}
        }
    });
    (harness.progress)("looking for the difference", 0, 0);
    let mut executions = Executions::new(file, harness.meter.meter);
    let found = tokio::select! {
        found = criterion::find(&mut executions, &harness.catalog, request.metric_names, request.above) => found?,
        () = &mut must_stop => {
            let seconds = started.elapsed().as_secs();
            let message = format!("the reduction ended after {seconds} s, before both compilers were measured on the original");
            return Err(Unexplainable(message).into());
        }
    };
    let metric_name = found.criterion.metric_name().map(String::from);
    let mut notes = Vec::from_iter(found.note.clone());
    let reducer = Reducer::new(executions, found, request.on_better)?;
    let show_progress = async {
        loop {
            let activity = format!("reducing: {} lines after {} trials", reducer.best().lines, reducer.trial_count());
            (harness.progress)(&activity, started.elapsed().as_secs(), request.seconds);
            sleep(PROGRESS_INTERVAL).await;
        }
    };
    let is_complete = tokio::select! {
        searched = search::shrink(&reducer, request.head_start) => {
            notes.extend(searched?);
            true
        }
        () = must_stop => false,
        never = show_progress => never,
    };
    Ok(Reduction { best: reducer.best(), metric_name, trials: reducer.trial_count(), is_complete, notes })
}
