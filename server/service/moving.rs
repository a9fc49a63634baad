//! Importing and exporting a project's history.

use anyhow::Result;

use super::paging::stale_cursor;
use super::{Holder, Service, compute};
use crate::formats::{read_records, write_records};
use crate::model::{Reason, Scope};
use crate::protocol::{ExportPage, Overrides, Receipt, Record, RunDocument};
use crate::store::Encoder;

/// The parts of an export, in their order.
const PARTS: [&str; 6] = ["project", "commits", "branches", "runs", "triage", "jobs"];

impl Service {
    /// Stores the records in `body`, all of them or none.
    pub(crate) async fn import(&self, holder: Holder, project: &str, body: Vec<u8>) -> Result<Receipt> {
        let writer = self.writer(holder, project, Scope::Submit).await?;
        let records = compute(move || {
            let mut encoder = Encoder::default();
            read_records(&body, 1, |record| {
                holder.require(record.scope())?;
                let encode = |document: RunDocument| {
                    let run = document.into_run(&Overrides::default(), None);
                    encoder.encode(run.map_err(|problem| Reason::Invalid.because(problem))?)
                };
                record.map_run(encode)
            })
        });
        self.store.import(writer.project, records.await?).await
    }

    pub(crate) async fn pieces(&self, holder: Holder, project: &str) -> Result<Vec<String>> {
        self.store.pieces(self.writer(holder, project, Scope::Submit).await?.project).await
    }

    /// A cursor is `PART:ID`. The tokens are for a holder who may list them.
    pub(crate) async fn export(
        &self,
        holder: Option<Holder>,
        project: &str,
        cursor: Option<&str>,
    ) -> Result<ExportPage> {
        let project = self.project(project).await?;
        let parse = |cursor: &str| {
            let (part, after) = cursor.split_once(':')?;
            Some((PARTS.iter().position(|known| *known == part)?, after.parse().ok()?))
        };
        let (part, after) = cursor.map_or(Some((0, 0)), parse).ok_or_else(stale_cursor)?;
        let (mut records, last) = match PARTS[part] {
            "project" => (vec![self.store.export_project(&project).await?], None),
            "commits" => self.store.export_commits(project.id, after).await?,
            "branches" => (self.store.export_branches(&project).await?, None),
            "runs" => self.store.export_runs(project.id, after).await?,
            "triage" => (self.store.triage(project.id).await?.into_iter().map(Record::Triage).collect(), None),
            _ => self.store.export_jobs(project.id, after).await?,
        };
        let next = last.map(|last| format!("{}:{last}", PARTS[part]));
        let next = next.or_else(|| Some(format!("{}:0", PARTS.get(part + 1)?)));
        if next.is_none() {
            if holder.is_some_and(|holder| holder.writer(project.id, Scope::Admin).is_ok()) {
                records.extend(self.store.export_tokens(project.id).await?);
            }
            records.push(Record::End {});
        }
        Ok(ExportPage { lines: compute(|| write_records(records)).await?, next })
    }
}
