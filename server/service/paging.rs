//! Cursors. Each names the last thing that a page listed, so what arrives meanwhile shifts no later page.

use anyhow::Result;

use super::{ChangesQuery, Service};
use crate::model::ErrorCode;
use crate::protocol::ChangeList;
use crate::store::Project;

pub(super) fn stale_cursor() -> anyhow::Error {
    ErrorCode::Invalid.with_message("cursor: is not the `next` of a page of this list; start again without it")
}

impl Service {
    /// The place on the line of the commit that a cursor names.
    pub(super) async fn place_of(&self, project: &Project, line: &[i64], hash: &str) -> Result<usize> {
        let found = self.store.commits_starting(project.id, hash).await?.into_iter().next();
        let id = found.filter(|found| found.commit.hash == hash).map(|found| found.id);
        line.iter().rposition(|&other| Some(other) == id).ok_or_else(stale_cursor)
    }

    /// A commit may have many entries, so the cursor is `COUNT:HASH`: how many of them have been listed.
    pub(crate) async fn changes_after(
        &self,
        project: &str,
        query: &ChangesQuery,
        cursor: Option<&str>,
    ) -> Result<ChangeList> {
        let parse = |cursor: &str| {
            let (count, hash) = cursor.split_once(':')?;
            Some((count.parse::<usize>().ok()?, Some(hash.to_owned())))
        };
        let (listed, until) = cursor.map_or(Some((0, None)), parse).ok_or_else(stale_cursor)?;
        let end = listed.saturating_add(query.limit);
        let mut list =
            self.changes(project, &ChangesQuery { until, limit: end.saturating_add(1), ..query.clone() }).await?;
        let has_more = list.changes.len() > end;
        list.changes.truncate(end);
        list.next = list.changes.last().filter(|_| has_more).map(|last| {
            let count = list.changes.iter().filter(|change| change.to == last.to).count();
            format!("{count}:{}", last.to)
        });
        list.changes.drain(..listed.min(list.changes.len()));
        Ok(list)
    }
}
