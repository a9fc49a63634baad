//! What every feature needs: the database, the settings, the clock, and a few helpers.

mod caches;
mod clock;
mod compute;
mod errors;
mod progress;
mod state;

pub(crate) use caches::CachedShape;
#[cfg(test)]
pub(crate) use clock::Clock;
pub(crate) use compute::{compute, with_permit};
pub(crate) use errors::{api_error_for_outage, check_name, check_text, stale_cursor};
pub(crate) use progress::Progress;
pub(crate) use state::{Tracker, TrackerOptions};
