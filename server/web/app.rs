//! The state that every handler gets.

use std::sync::Arc;

use tokio::sync::Semaphore;

use super::budget::MemoryBudget;
use super::request_log::HttpTelemetry;
use crate::tracker::Tracker;

/// Together with the limit on a body's size, this number bounds the memory that uploads take.
const CONCURRENT_UPLOADS: usize = 8;

#[derive(Clone)]
pub(super) struct App {
    pub tracker: Arc<Tracker>,
    pub upload_permits: Arc<Semaphore>,
    pub download_budget: Arc<MemoryBudget>,
    pub telemetry: Arc<HttpTelemetry>,
    /// The path that the site is served under, without a trailing slash. Every link in a page starts with this path.
    pub root: Arc<str>,
}

impl App {
    pub(super) fn new(tracker: Arc<Tracker>, root: Arc<str>) -> App {
        App {
            tracker,
            upload_permits: Arc::new(Semaphore::new(CONCURRENT_UPLOADS)),
            download_budget: Arc::new(MemoryBudget::for_downloads()),
            telemetry: Arc::default(),
            root,
        }
    }
}
