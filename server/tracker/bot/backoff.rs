//! When the bot tries again what has failed, and when it gives up.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use jiff::{SignedDuration, Timestamp};

use crate::forge::ForgeError;

const LONGEST_PAUSE: Duration = Duration::from_secs(15 * 60);
const PAUSES: ExponentialBuilder =
    ExponentialBuilder::new().with_min_delay(Duration::from_secs(5)).with_max_delay(LONGEST_PAUSE).without_max_times();
const GIVE_UP_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);

struct Backoff {
    pauses: ExponentialBackoff,
    next_try: Timestamp,
}

/// The tasks or replies that have failed, by name. This is not stored, so after a restart they are all tried at once.
#[derive(Default)]
pub(crate) struct Backoffs(HashMap<String, Backoff>);

impl Backoffs {
    pub(super) fn is_due(&self, name: &str, now: Timestamp) -> bool {
        self.0.get(name).is_none_or(|backoff| backoff.next_try <= now)
    }

    pub(super) fn record(&mut self, name: &str, outcome: &Result<()>, now: Timestamp) {
        let earlier = self.0.remove(name);
        let Err(error) = outcome else { return };
        let mut pauses = earlier.map_or_else(|| PAUSES.build(), |backoff| backoff.pauses);
        let pause = pauses.next().unwrap_or(LONGEST_PAUSE);
        tracing::error!("the bot cannot finish `{name}`, and will try again in {} s: {error:#}", pause.as_secs());
        self.0.insert(name.into(), Backoff { pauses, next_try: now + pause });
    }
}

/// Whether a request to the forge, first tried `age` ago, is no longer worth trying after this `error`.
pub(super) fn is_hopeless(error: &anyhow::Error, age: SignedDuration) -> bool {
    age > GIVE_UP_AFTER || error.downcast_ref().is_some_and(ForgeError::is_final)
}
