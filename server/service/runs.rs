//! Taking runs in, and giving them back.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::{Service, Writer, compute};
use crate::formats::{Columns, Omissions, ResultReader, join_repeats, json_bytes, read_runs};
use crate::model::{Catalog, ErrorCode, Merge, Run, limits};
use crate::protocol::{Overrides, Receipt, WrittenRun};
use crate::store::{EncodedRun, Encoder, Part, RunHeader};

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
            let reading = ResultReader { overrides: &overrides, columns: &Columns::default(), unnamed: None };
            let contents = reading.file(report.as_bytes())?;
            Ok((encode_all(contents.runs, &catalog)?, contents.omissions))
        })
        .await?;
        if !runs.is_empty() {
            self.store.submit(writer.project, &runs, merge).await?;
        }
        Ok((runs.into_iter().next().map(|run| run.commit.hash), omissions))
    }

    /// The commit's runs, as a JSON array.
    pub(crate) async fn runs(
        &self,
        project: &str,
        revision: &str,
        config: &Option<String>,
        machine: &Option<String>,
    ) -> Result<Vec<u8>> {
        let project = self.project(project).await?;
        let stored = self.resolve(&project, &self.store.line(project.id).await?, revision).await?;
        let mut heads = self.store.heads(&[stored.id]).await?;
        heads.retain(|head| head.stream.is_selected(config, machine));
        let mut bytes = Vec::from(b"[");
        // One run at a time, since each may take tens of megabytes.
        for RunHeader { id, stream, setup, .. } in heads {
            let Some(results) = self.store.results(&[id], Part::Files, &[]).await?.remove(&id) else { continue };
            let (stream, setup) = (Arc::unwrap_or_clone(stream), Arc::unwrap_or_clone(setup));
            let run = Run { commit: stored.commit.clone(), stream, setup, results };
            bytes = compute(move || append_run(bytes, run)).await?;
        }
        bytes.push(b']');
        Ok(bytes)
    }

    pub(super) async fn encode(&self, project: i64, body: Vec<u8>) -> Result<Vec<EncodedRun>> {
        let catalog = self.store.catalog(project).await?;
        compute(move || encode_all(read_runs(&body, &Overrides::default())?, &catalog)).await
    }
}

fn append_run(mut array: Vec<u8>, run: Run) -> Result<Vec<u8>> {
    let is_first = array.len() == 1;
    let mut written = WrittenRun::plain(&run);
    if array.len() + json_bytes(&written)? > limits::REPLY_BYTES {
        if !is_first {
            let limit = limits::REPLY_BYTES;
            return Err(ErrorCode::TooLarge
                .with_message(format!("the runs take over {limit} bytes; choose a config and a machine")));
        }
        written = WrittenRun::compact(&run);
    }
    if !is_first {
        array.push(b',');
    }
    // Growing by itself, the array would be copied while it is large.
    array.reserve_exact(json_bytes(&written)? + 1);
    serde_json::to_writer(&mut array, &written)?;
    Ok(array)
}

fn encode_all(runs: Vec<Run>, catalog: &Catalog) -> Result<Vec<EncodedRun>> {
    let runs = join_repeats(runs)?;
    let encoder = Encoder::new(catalog, &runs);
    runs.into_par_iter().map_with(encoder, Encoder::encode).collect()
}
