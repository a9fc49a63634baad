//! Taking runs in, and giving them back.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::{Service, Writer, compute};
use crate::formats::{Columns, Omissions, Reading, join_repeats, read_runs};
use crate::model::{Catalog, Merge, Run};
use crate::protocol::{Overrides, Receipt, RunDocument};
use crate::store::{EncodedRun, Encoder, Part, RunHead};

impl Service {
    /// Stores the runs in `body`, all of them or none.
    pub(crate) async fn submit(&self, writer: Writer, body: Vec<u8>, merge: Merge) -> Result<Receipt> {
        self.store.submit(writer.project, &self.encode(writer.project, body).await?, merge).await
    }

    /// Stores a result file of any kind. Returns the hash of its first commit, if it has a run, and what was left out.
    pub(crate) async fn submit_report(
        &self,
        writer: Writer,
        report: String,
        overrides: Overrides,
        merge: Merge,
    ) -> Result<(Option<String>, Omissions)> {
        let catalog = self.store.catalog(writer.project).await?;
        let (runs, omissions) = compute(move || {
            let reading = Reading { overrides: &overrides, columns: &Columns::default(), unnamed: None };
            let contents = reading.file(report.as_bytes())?;
            Ok((encode_all(contents.runs, &catalog)?, contents.omissions))
        })
        .await?;
        if !runs.is_empty() {
            self.store.submit(writer.project, &runs, merge).await?;
        }
        Ok((runs.into_iter().next().map(|run| run.commit.hash), omissions))
    }

    pub(crate) async fn runs(
        &self,
        project: &str,
        revision: &str,
        config: &Option<String>,
        machine: &Option<String>,
    ) -> Result<Vec<RunDocument>> {
        let project = self.project(project).await?;
        let stored = self.resolve(&project, &self.store.line(project.id).await?, revision).await?;
        let mut heads = self.store.heads(&[stored.id]).await?;
        heads.retain(|head| head.stream.is_selected(config, machine));
        let mut results =
            self.store.results(&Vec::from_iter(heads.iter().map(|head| head.id)), Part::Files, &[]).await?;
        let document = move |RunHead { id, stream, setup, .. }| {
            Some(RunDocument::from(&Run {
                commit: stored.commit.clone(),
                stream: Arc::unwrap_or_clone(stream),
                setup: Arc::unwrap_or_clone(setup),
                results: results.remove(&id)?,
            }))
        };
        compute(move || Ok(heads.into_iter().filter_map(document).collect())).await
    }

    pub(super) async fn encode(&self, project: i64, body: Vec<u8>) -> Result<Vec<EncodedRun>> {
        let catalog = self.store.catalog(project).await?;
        compute(move || encode_all(read_runs(&body, &Overrides::default())?, &catalog)).await
    }
}

fn encode_all(runs: Vec<Run>, catalog: &Catalog) -> Result<Vec<EncodedRun>> {
    let runs = join_repeats(runs)?;
    let encoder = Encoder::new(catalog, &runs);
    runs.into_par_iter().map_with(encoder, Encoder::encode).collect()
}
