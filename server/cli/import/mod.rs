//! `optrack import`. A source is cut into pieces, and each piece is known by a digest of its bytes. The project records
//! the pieces that it has stored, so an interrupted import continues where it stopped.

mod export;
mod reader;
mod reports;
mod tracker;

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use tokio::sync::mpsc;

use self::reader::ImportReader;
use super::backend::{Backend, BackendFlags, BackendUse};
use super::flags::{one_of, parse_name};
use super::results::name_omissions;
use super::terminal::{print, progress_bar};
use crate::cli::column_flags::ColumnFlags;
use crate::formats::Omissions;
use crate::model::Merge;
use crate::protocol::{Overrides, Receipt};

#[derive(clap::Args)]
pub(super) struct ImportArgs {
    /// An export, a table or another result file, a folder of result files, the data folder of LLVM's tracker, or -
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The config, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    config: Option<String>,
    /// The machine's label, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    machine: Option<String>,
    /// What to do with a run that the project had other values for before this import
    #[arg(long, value_parser = one_of::<Merge>(), default_value = "reject")]
    merge: Merge,
    /// Accept the tokens in an export, so that their holders can write to this project too
    #[arg(long)]
    with_tokens: bool,
    #[command(flatten)]
    backend: BackendFlags,
    #[command(flatten)]
    columns: ColumnFlags,
}

pub(super) async fn main(options: ImportArgs) -> Result<()> {
    let backend = options.backend.open(BackendUse::Import).await?;
    let project = options.backend.project.clone();
    let imported = import(&backend, &project, options).await;
    backend.close().await;
    imported
}

async fn import(backend: &Backend, project: &str, options: ImportArgs) -> Result<()> {
    let (batches, mut ready) = mpsc::channel(1);
    let progress = progress_bar("Importing".into())?;
    let mut reader = ImportReader {
        overrides: Overrides { commit: None, config: options.config, machine: options.machine },
        columns: options.columns.into(),
        with_tokens: options.with_tokens,
        merge: options.merge,
        sent: HashSet::new(),
        stored: backend.begin_import(project).await?.into_iter().collect(),
        skipped: 0,
        omissions: Omissions::default(),
        batch: Vec::new(),
        batches,
        progress: progress.clone(),
    };
    let reading = tokio::task::spawn_blocking(move || {
        for source in &options.sources {
            read_source(&mut reader, source).with_context(|| format!("cannot import {}", source.display()))?;
            let omissions = std::mem::take(&mut reader.omissions);
            reader.progress.suspend(|| name_omissions(source, &omissions));
        }
        reader.flush().map(|()| reader.skipped)
    });
    let mut total = Receipt::default();
    let send = async {
        while let Some(batch) = ready.recv().await {
            let Receipt { stored, unchanged } = backend.import(project, batch).await?;
            total = Receipt { stored: total.stored + stored, unchanged: total.unchanged + unchanged };
        }
        reading.await?
    };
    let outcome = send.await;
    progress.finish_and_clear();
    let Receipt { stored, unchanged } = total;
    match outcome {
        Ok(0) => print(format!("Runs stored: {stored}; already there: {unchanged}.\n")),
        Ok(_) => print(format!("Runs stored: {stored}. The rest was imported before.\n")),
        Err(error) if stored == 0 => Err(error),
        Err(error) => {
            Err(error.context(format!("stopped after {stored} runs, from where the same command will go on")))
        }
    }
}

/// Finds out what kind of source `source` is, and reads it.
fn read_source(reader: &mut ImportReader, source: &Path) -> Result<()> {
    reader.progress.reset();
    if !source.is_dir() && !source.is_file() {
        // A pipe can be read only once, so it is copied to a file first.
        let mut pipe = File::open(if source == Path::new("-") { Path::new("/dev/stdin") } else { source })?;
        let mut copy = tempfile::NamedTempFile::new()?;
        std::io::copy(&mut pipe, &mut copy)?;
        read_source(reader, copy.path())
    } else if source.join(tracker::EXPERIMENTS).is_dir() {
        tracker::read(reader, source)
    } else if !source.is_dir() && export::is_export_file(source)? {
        export::read(reader, source)
    } else {
        reports::read(reader, source)
    }
}
