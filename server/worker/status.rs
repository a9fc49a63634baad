//! The progress of the current job, which the worker sends to the server with each heartbeat.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::measure::OutputLog;
use crate::protocol::Heartbeat;

const REPORTING: &str = "reporting";

pub(super) struct JobStatus {
    progress: Mutex<String>,
    pub log: OutputLog,
}

impl JobStatus {
    pub(super) fn new() -> JobStatus {
        JobStatus { progress: Mutex::new("fetching".into()), log: OutputLog::for_builds() }
    }

    fn progress(&self) -> MutexGuard<'_, String> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `total` is 0 for an activity that has no steps to count.
    pub(super) fn set(&self, activity: &str, done: u64, total: u64) {
        *self.progress() = if total == 0 { activity.into() } else { format!("{activity}, {done} of {total}") };
    }

    pub(super) fn set_reporting(&self) {
        self.set(REPORTING, 0, 0);
    }

    pub(super) fn is_reporting(&self) -> bool {
        *self.progress() == REPORTING
    }

    pub(super) fn heartbeat(&self) -> Heartbeat {
        let progress = self.progress().clone();
        Heartbeat { progress: Some(progress), output: Some(self.log.text()).filter(|text| !text.is_empty()) }
    }
}
