//! The list of changes, with a count of the work that may still add to it.

use anyhow::Result;

use crate::protocol::ChangeList;
use crate::tracker::changes::{self, ChangesQuery};
use crate::tracker::context::{Tracker, stale_cursor};
use crate::tracker::projects::{self, Project};
use crate::tracker::{explanations, queue};

pub(crate) async fn list_changes(tracker: &Tracker, project: &Project, query: &ChangesQuery) -> Result<ChangeList> {
    // The work is counted first, so that the list is at least as new as the count.
    let work = queue::pending_work(tracker, project).await?;
    let pending = (work.new_runs + work.bisections).max(work.is_stale.into());
    let mut list = changes::list_changes(tracker, project, query, pending).await?;
    explanations::add_causes(tracker, project, &mut list.changes).await?;
    Ok(list)
}

/// A commit may have many entries, so a cursor is `COUNT:HASH`. It says how many of that commit's entries have been listed.
fn parse_cursor(cursor: &str) -> Option<(usize, Option<String>)> {
    let (count, hash) = cursor.split_once(':')?;
    Some((count.parse().ok()?, Some(hash.to_owned())))
}

pub(crate) async fn page_of_changes(
    tracker: &Tracker,
    project: &str,
    query: &ChangesQuery,
    cursor: Option<&str>,
) -> Result<ChangeList> {
    let (already_listed, until) = match cursor {
        Some(cursor) => parse_cursor(cursor).ok_or_else(stale_cursor)?,
        None => (0, None),
    };
    let end = already_listed.saturating_add(query.limit);
    // One more entry is read, which tells whether there is a next page.
    let query = ChangesQuery { until, limit: end.saturating_add(1), ..query.clone() };
    let mut list = list_changes(tracker, &projects::get(tracker, project).await?, &query).await?;
    if list.changes.len() > end {
        list.changes.truncate(end);
        list.next = list.changes.last().map(|last| {
            let count = list.changes.iter().filter(|change| change.to == last.to).count();
            format!("{count}:{}", last.to)
        });
    }
    list.changes.drain(..already_listed.min(list.changes.len()));
    Ok(list)
}
