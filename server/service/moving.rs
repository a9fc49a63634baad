//! Importing and exporting a project's history.

use anyhow::Result;

use super::outputs::check_content;
use super::paging::stale_cursor;
use super::{Principal, Service, compute};
use crate::formats::{read_records, write_records};
use crate::model::{ErrorCode, Run, Scope};
use crate::protocol::{ExportPage, Overrides, Receipt, Record, RunDocument};
use crate::store::{Encoder, Project};

/// The parts of an export, in their order.
const PARTS: [&str; 8] = ["project", "commits", "branches", "runs", "triage", "jobs", "outputs", "manifests"];
/// A page ends with the output that takes it past this size.
const OUTPUT_BYTES: usize = 4 << 20;

impl Service {
    /// Stores the records in `body`, all of them or none.
    pub(crate) async fn import(&self, principal: Principal, project: &str, body: Vec<u8>) -> Result<Receipt> {
        let writer = self.writer(principal, project, Scope::Submit).await?;
        let catalog = self.store.catalog(writer.project).await?;
        let records = compute(move || {
            let records = read_records(&body, 1, |record| {
                principal.require(record.scope())?;
                if let Record::Output(output) = &record {
                    check_content(&output.digest, &output.packed()?)?;
                }
                let run = |document: RunDocument| document.into_run(&Overrides::default(), None);
                record.map_run(run).map_err(|problem| ErrorCode::Invalid.with_message(problem))
            })?;
            let mut encoder = Encoder::new(&catalog, records.iter().filter_map(Record::run));
            records.into_iter().map(|record| record.map_run(|run| encoder.encode(run))).collect()
        });
        self.store.import(writer.project, records.await?).await
    }

    pub(crate) async fn pieces(&self, principal: Principal, project: &str) -> Result<Vec<String>> {
        self.store.pieces(self.writer(principal, project, Scope::Submit).await?.project).await
    }

    /// A cursor is `PART:ID`. The tokens are for a holder who may list them.
    pub(crate) async fn export(
        &self,
        principal: Option<Principal>,
        project: &str,
        cursor: Option<&str>,
    ) -> Result<ExportPage> {
        let project = self.project(project).await?;
        let (part, after) = cursor.unwrap_or("project:0").split_once(':').ok_or_else(stale_cursor)?;
        let part = PARTS.iter().position(|known| *known == part).ok_or_else(stale_cursor)?;
        let (mut records, last) = self.export_part(&project, PARTS[part], after).await?;
        let next = last.map(|last| format!("{}:{last}", PARTS[part]));
        let next = next.or_else(|| Some(format!("{}:0", PARTS.get(part + 1)?)));
        if next.is_none() {
            if principal.is_some_and(|principal| principal.writer(project.id, Scope::Admin).is_ok()) {
                records.extend(self.store.export_tokens(project.id).await?);
            }
            records.push(Record::End {});
        }
        Ok(ExportPage { lines: compute(|| write_records(records)).await?, next })
    }

    /// Records, and what to go on after if there may be more.
    async fn export_part(
        &self,
        project: &Project,
        part: &str,
        after: &str,
    ) -> Result<(Vec<Record<Run>>, Option<String>)> {
        let id = || after.parse().map_err(|_| stale_cursor());
        let (records, last) = match part {
            "project" => (vec![self.store.export_project(project).await?], None),
            "commits" => self.store.export_commits(project.id, id()?).await?,
            "branches" => (self.store.export_branches(project).await?, None),
            "runs" => self.store.export_runs(project.id, id()?).await?,
            "triage" => (self.store.triage(project.id).await?.into_iter().map(Record::Triage).collect(), None),
            "jobs" => self.store.export_jobs(project.id, id()?).await?,
            "manifests" => self.store.export_manifests(project.id, id()?).await?,
            _ => return self.export_outputs(project.id, after.into()).await,
        };
        Ok((records, last.map(|id| id.to_string())))
    }

    async fn export_outputs(&self, project: i64, mut after: String) -> Result<(Vec<Record<Run>>, Option<String>)> {
        let (mut records, mut bytes) = (Vec::new(), 0);
        while bytes < OUTPUT_BYTES {
            let Some(output) = self.store.export_output(project, &after).await? else { return Ok((records, None)) };
            (after, bytes) = (output.digest.clone(), bytes + output.zstd.len());
            records.push(Record::Output(output));
        }
        Ok((records, Some(after)))
    }
}
