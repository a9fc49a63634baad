//! Telling a merged pull request that it has caused a regression.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use crate::model::{BotTask, ChangeKind, TriageState, Verdict};
use crate::protocol::ListedChange;
use crate::report::bot;
use crate::service::{ChangesQuery, Service};

/// Older commits are left in peace, as when a history is imported.
const RECENT: SignedDuration = SignedDuration::from_hours(7 * 24);
const CHANGES: usize = 1000;

/// Whoever is told is blamed, so the commit must be beyond doubt.
fn is_to_blame(change: &ListedChange) -> bool {
    let is_pinned = change.kind == ChangeKind::Step && change.between == 0 && change.uncertainty == 0;
    is_pinned
        && change.watched
        && !change.unverified
        && change.verdict == Verdict::Regressed
        && change.reverted_by.is_none()
        && change.reverts.is_none()
}

impl Service {
    /// Takes on one errand for each commit, however often it is found.
    pub(crate) async fn find_announcements(&self, name: &str) -> Result<()> {
        let project = self.project(name).await?;
        let list = self.changes(name, &ChangesQuery { limit: CHANGES, ..ChangesQuery::default() }).await?;
        // The commit's other configs may be yet to come.
        if self.store.outstanding(project.id).await?.new_runs > 0 {
            return Ok(());
        }
        let mut commits = BTreeMap::<&str, Vec<&ListedChange>>::new();
        list.changes
            .iter()
            .filter(|change| is_to_blame(change))
            .for_each(|it| commits.entry(&it.to).or_default().push(it));
        let triage = self.store.triage_of(project.id, &Vec::from_iter(commits.keys().copied())).await?;
        for (hash, changes) in commits {
            let time = self.resolve(&project, &[], hash).await?.commit.time;
            let is_new = triage.get(hash).is_some_and(|triage| triage.state == TriageState::New);
            if is_new && time.is_some_and(|time| Timestamp::now().duration_since(time) < RECENT) {
                let link = self.public_link(&format!("/{name}/compare?from={}&to={hash}", changes[0].from));
                let errand = BotTask::Announcing { commit: hash.into(), text: bot::regression(hash, &changes, link) };
                self.store.add_errand(project.id, &format!("regression {hash}"), &errand).await?;
            }
        }
        Ok(())
    }
}
