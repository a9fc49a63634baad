//! The outcome of background work on several streams or projects. One that fails must not hold up the others.

use anyhow::Result;

#[derive(Default)]
pub(crate) struct Progress {
    pub has_advanced: bool,
    first_error: Option<anyhow::Error>,
}

impl Progress {
    pub(crate) fn record(&mut self, outcome: Result<()>) {
        self.merge(Progress { has_advanced: outcome.is_ok(), first_error: outcome.err() });
    }

    pub(crate) fn merge(&mut self, other: Progress) {
        self.has_advanced |= other.has_advanced;
        self.first_error = self.first_error.take().or(other.first_error);
    }

    pub(crate) fn into_result(self) -> Result<()> {
        self.first_error.map_or(Ok(()), Err)
    }
}
