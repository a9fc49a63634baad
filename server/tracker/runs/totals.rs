//! Working out the totals of stored runs again, after a declaration has changed how their files add up.

use anyhow::Result;

use super::loading::{Detail, load};
use super::sql;
use crate::db::blob::results::pack;
use crate::model::{ProjectId, RunId};
use crate::tracker::context::{Tracker, compute};
use crate::tracker::projects;

/// These two limits bound how long one batch keeps submissions waiting.
const RUNS_PER_BATCH: usize = 512;
const STORED_BYTES_PER_BATCH: usize = 1 << 20;

/// Renews one batch of the project's newest outdated totals. The series and changes of those runs then follow. Returns
/// whether there were any.
pub(crate) async fn renew_totals(tracker: &Tracker, project: ProjectId) -> Result<bool> {
    let (transaction, project) = projects::lock_and_replan(tracker, project).await?;
    let mut batch = Vec::new();
    let mut bytes = 0;
    for (run, size) in sql::sizes_through(&transaction, project.id, project.outdated_through, RUNS_PER_BATCH).await? {
        batch.push(run);
        bytes += size;
        if bytes >= STORED_BYTES_PER_BATCH {
            break;
        }
    }
    let runs = load(tracker, &transaction, &batch, Detail::Files, &[]).await?;
    let packed = compute(move || {
        // A damaged run keeps the totals that it has.
        let readable = runs.into_iter().filter_map(|(run, results)| Some((run, results.ok()?)));
        readable.map(|(run, results)| Ok((run, pack(&results.totals())?))).collect::<Result<Vec<_>>>()
    });
    for (run, totals) in packed.await? {
        sql::update_totals(&transaction, run, &totals).await?;
    }
    let still_outdated = batch.last().map_or(RunId::default(), |oldest| RunId(oldest.0 - 1));
    projects::sql::set_outdated_through(&transaction, project.id, still_outdated).await?;
    transaction.commit().await?;
    Ok(!batch.is_empty())
}
