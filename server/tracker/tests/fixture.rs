//! A tracker with one project, and a clock that moves only when the test moves it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::database::Database;
use crate::model::{Commit, CommitId, Merge, ProjectId, RowName};
use crate::protocol::Receipt;
use crate::settings::Settings;
use crate::tracker::auth::AuthorizedProject;
use crate::tracker::commits::{self, Mainline, MainlineUpdate};
use crate::tracker::context::{Clock, Tracker, TrackerOptions};
use crate::tracker::series::{self, SeriesQuery};
use crate::tracker::{operation, projects, runs};

pub(super) const PROJECT: &str = "p";
const START_SECOND: i64 = 1_700_000_000;

pub(super) struct Fixture {
    pub tracker: Tracker,
    pub project: ProjectId,
    second: Arc<AtomicI64>,
}

impl Fixture {
    /// The project only takes submissions.
    pub(super) async fn open(database: &Database) -> Fixture {
        Fixture::with_settings(database, Settings::default()).await
    }

    pub(super) async fn with_settings(database: &Database, settings: Settings) -> Fixture {
        let second = Arc::new(AtomicI64::new(START_SECOND));
        let shared_second = second.clone();
        let clock = Clock::new(move || Timestamp::from_second(shared_second.load(Ordering::Relaxed)).unwrap());
        let options = TrackerOptions { clock, ..TrackerOptions::default() };
        let tracker = operation::open(&database.url, settings, options).await.unwrap();
        let project = projects::create_if_new(&tracker, PROJECT).await.unwrap();
        Fixture { tracker, project, second }
    }

    pub(super) fn outlast_a_lease(&self) {
        self.second.fetch_add(self.tracker.options.lease_seconds as i64 + 1, Ordering::Relaxed);
    }

    pub(super) async fn submit(&self, body: Vec<u8>, merge: Merge) -> Receipt {
        runs::submit(&self.tracker, AuthorizedProject { id: self.project }, body, merge).await.unwrap()
    }

    pub(super) async fn mainline(&self) -> Mainline {
        commits::cached_mainline(&self.tracker, self.project).await.unwrap()
    }

    pub(super) async fn advance_mainline(
        &self,
        old_tip: Option<CommitId>,
        last_kept: Option<CommitId>,
        added: &[Commit],
    ) {
        let update = MainlineUpdate { branch: "main", old_tip, last_kept, added };
        commits::advance_mainline(&self.tracker, self.project, update).await.unwrap();
    }

    /// Returns whether any run was waiting.
    pub(super) async fn update_series(&self) -> bool {
        let streams = series::sql::streams_with_pending_runs(self.tracker.reader()).await.unwrap();
        for &(project, stream) in &streams {
            series::update_series(&self.tracker, project, stream).await.unwrap();
        }
        !streams.is_empty()
    }

    /// Returns the values of the benchmark `b`, in the order of the commits' hashes.
    pub(super) async fn values(&self, metric_name: &str) -> Vec<f64> {
        let query = SeriesQuery {
            metric_name: metric_name.into(),
            name: RowName::of_benchmark("b"),
            config: None,
            machine: None,
        };
        let points = series::read_series(&self.tracker, PROJECT, &query).await.unwrap().points;
        BTreeMap::from_iter(points.into_iter().map(|point| (point.commit, point.value))).into_values().collect()
    }
}

pub(super) fn body(commit: Value, results: Value) -> Vec<u8> {
    json!({"commit": commit, "results": results}).to_string().into()
}

pub(super) fn body_with_size(hash: &str, size: u32) -> Vec<u8> {
    body(json!({"hash": hash}), json!([{"benchmark": "b", "metrics": {"size": size}}]))
}

pub(super) fn numbered_commits(prefix: &str, count: usize) -> Vec<Commit> {
    (0..count).map(|index| Commit { hash: format!("{prefix}{index}"), ..Commit::default() }).collect()
}
