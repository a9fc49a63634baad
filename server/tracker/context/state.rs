//! The state that all use cases share.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use super::caches::{MainlineCache, ShapeCache};
use super::clock::Clock;
use crate::db::{Connection, Database};
use crate::forge::Github;
use crate::model::ErrorCode;
use crate::settings::{ProjectSettings, Settings};

pub(crate) struct TrackerOptions {
    /// The folder that holds a mirror of each project's repository. No other server may use it.
    pub mirrors: PathBuf,
    /// How long a lease lasts without a heartbeat.
    pub lease_seconds: u64,
    /// Where readers reach the pages.
    pub public_url: Option<url::Url>,
    pub github: Option<Github>,
    pub clock: Clock,
}

impl TrackerOptions {
    pub(crate) const DEFAULT_LEASE_SECONDS: u64 = 30;

    pub(crate) fn lease(&self) -> Duration {
        Duration::from_secs(self.lease_seconds)
    }
}

impl Default for TrackerOptions {
    fn default() -> TrackerOptions {
        TrackerOptions {
            mirrors: PathBuf::new(),
            lease_seconds: TrackerOptions::DEFAULT_LEASE_SECONDS,
            public_url: None,
            github: None,
            clock: Clock::new(Timestamp::now),
        }
    }
}

pub(crate) struct Tracker {
    pub settings: Settings,
    pub options: TrackerOptions,
    pub(in crate::tracker) db: Database,
    /// Tells this server from the others on its database.
    pub(in crate::tracker) server_id: String,
    pub(in crate::tracker) shapes: ShapeCache,
    pub(in crate::tracker) mainlines: MainlineCache,
    /// Only one task at a time may use a project's mirror.
    pub(in crate::tracker) mirror_locks: HashMap<String, tokio::sync::Mutex<()>>,
    pub(in crate::tracker) logged_warnings: Mutex<HashSet<String>>,
    /// How many runs have been searched for changes since the database's statistics were last refreshed.
    pub(in crate::tracker) searched_runs: AtomicUsize,
}

impl Tracker {
    pub(in crate::tracker) fn new(db: Database, settings: Settings, options: TrackerOptions) -> Result<Tracker> {
        Ok(Tracker {
            server_id: format!("{:016x}", getrandom::u64()?),
            shapes: ShapeCache::default(),
            mainlines: MainlineCache::default(),
            mirror_locks: settings.projects.keys().map(|name| (name.clone(), tokio::sync::Mutex::default())).collect(),
            logged_warnings: Mutex::default(),
            searched_runs: AtomicUsize::default(),
            settings,
            options,
            db,
        })
    }

    pub(in crate::tracker) fn reader(&self) -> &Connection {
        self.db.reader()
    }

    pub(in crate::tracker) fn now(&self) -> Timestamp {
        self.options.clock.now()
    }

    /// Returns the settings of a project that this server measures itself, and an API error for any other project.
    pub(in crate::tracker) fn settings_of(&self, project: &str) -> Result<&ProjectSettings> {
        self.settings.projects.get(project).ok_or_else(|| {
            ErrorCode::Invalid
                .with_message(format!("{project} is not in this server's settings, so it only takes submissions"))
        })
    }

    /// Returns the address of a page for somebody elsewhere, if the server has been told its own address.
    pub(crate) fn public_link(&self, path: &str) -> Option<String> {
        Some(format!("{}{path}", self.options.public_url.as_ref()?.as_str().trim_end_matches('/')))
    }

    /// Returns the whole URL of a path if the server has a public address, and otherwise the path.
    pub(crate) fn link(&self, path: String) -> String {
        self.public_link(&path).unwrap_or(path)
    }

    pub(crate) async fn close(&self) {
        self.db.close().await;
    }
}
