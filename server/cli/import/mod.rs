//! `optrack import`. A source is cut into pieces, each known by a digest of its bytes. The project notes the pieces
//! that it has stored, so an import that was cut off goes on where it stopped.

mod export;
mod reports;
mod tracker;

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use tokio::sync::mpsc;

use super::place::{Place, PlaceOptions, Purpose};
use super::results::name_omissions;
use super::{name, print, progress_bar};
use crate::cli::column_flags::ColumnFlags;
use crate::cli::flags::one_of;
use crate::formats::{Columns, Omissions, write_records};
use crate::model::{Merge, Run, Stream, digest};
use crate::protocol::{Name, Overrides, Receipt, Record};

/// Pieces are sent together until they take this much. It is also the most that stopping an import wastes.
const BATCH_BYTES: usize = 4 << 20;

#[derive(clap::Args)]
pub(super) struct Options {
    /// An export, a table or another result file, a folder of result files, the data folder of LLVM's tracker, or -
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
    /// The config, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = name)]
    config: Option<String>,
    /// The machine's label, in place of the files' own
    #[arg(long, value_name = "NAME", value_parser = name)]
    machine: Option<String>,
    /// What to do with a run that the project had other values for before this import
    #[arg(long, value_parser = one_of::<Merge>(), default_value = "reject")]
    merge: Merge,
    /// Accept the tokens in an export, so that their holders can write to this project too
    #[arg(long)]
    with_tokens: bool,
    #[command(flatten)]
    place: PlaceOptions,
    #[command(flatten)]
    columns: ColumnFlags,
}

/// Reads sources on a thread of its own, while the batch before is being stored.
struct Reader {
    overrides: Overrides,
    columns: Columns,
    with_tokens: bool,
    merge: Merge,
    /// The places of the runs that have been sent. A further run for one is always more of the same.
    sent: HashSet<(String, Stream)>,
    stored: HashSet<String>,
    skipped: usize,
    /// Of the source that is being read.
    omissions: Omissions,
    batch: Vec<u8>,
    batches: mpsc::Sender<Vec<u8>>,
    progress: ProgressBar,
}

fn run_place(run: &Run) -> (String, Stream) {
    (run.commit.hash.clone(), run.stream.clone())
}

impl Reader {
    fn digest(&self, piece: &[&[u8]]) -> String {
        let Overrides { config, machine, .. } = &self.overrides;
        let reading = format!("{config:?} {machine:?} {:?} {}", self.columns, self.with_tokens);
        format!("{:.32}", digest(piece.iter().chain([&reading.as_bytes()])))
    }

    /// Whether an earlier import has stored it, and that is to stand.
    fn has(&self, piece: &[&[u8]]) -> bool {
        self.merge != Merge::Replace && !self.stored.is_empty() && self.stored.contains(&self.digest(piece))
    }

    /// The line after which it counts as stored.
    fn note(&self, piece: &[&[u8]]) -> Result<Vec<u8>> {
        write_records([Record::Piece(Name(self.digest(piece)))])
    }

    /// Takes the records that `read` makes of `bytes`, as JSON Lines, unless they are stored already.
    fn piece(&mut self, bytes: &[&[u8]], read: impl FnOnce(&mut Reader) -> Result<Vec<u8>>) -> Result<()> {
        if self.has(bytes) {
            self.skipped += 1;
            return Ok(());
        }
        let lines = read(self)?;
        if self.batch.len() + lines.len() > BATCH_BYTES {
            self.flush()?;
        }
        self.batch.extend(lines);
        self.batch.extend(self.note(bytes)?);
        Ok(())
    }

    fn records(&mut self, runs: Vec<Run>) -> Result<Vec<u8>> {
        write_records(runs.into_iter().map(|run| match self.sent.insert(run_place(&run)) {
            true => Record::MergedRun { merge: self.merge, run },
            false => Record::Run(run),
        }))
    }

    fn flush(&mut self) -> Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        Ok(self.batches.blocking_send(std::mem::take(&mut self.batch))?)
    }

    fn read(&mut self, source: &Path) -> Result<()> {
        self.progress.reset();
        if !source.is_dir() && !source.is_file() {
            // A pipe can be read only once.
            let mut pipe = File::open(if source == Path::new("-") { Path::new("/dev/stdin") } else { source })?;
            let mut copy = tempfile::NamedTempFile::new()?;
            std::io::copy(&mut pipe, &mut copy)?;
            self.read(copy.path())
        } else if source.join(tracker::EXPERIMENTS).is_dir() {
            tracker::read(self, source)
        } else if !source.is_dir() && export::is_one(source)? {
            export::read(self, source)
        } else {
            reports::read(self, source)
        }
    }
}

pub(super) async fn main(options: Options) -> Result<()> {
    let (place, project) = (options.place.open(Purpose::Import).await?, options.place.project.clone());
    let imported = import(&place, &project, options).await;
    place.close().await;
    imported
}

async fn import(place: &Place, project: &str, options: Options) -> Result<()> {
    let (batches, mut ready) = mpsc::channel(1);
    let progress = progress_bar("Importing".into())?;
    let mut reader = Reader {
        overrides: Overrides { commit: None, config: options.config, machine: options.machine },
        columns: options.columns.into(),
        with_tokens: options.with_tokens,
        merge: options.merge,
        sent: HashSet::new(),
        stored: place.begin_import(project).await?.into_iter().collect(),
        skipped: 0,
        omissions: Omissions::default(),
        batch: Vec::new(),
        batches,
        progress: progress.clone(),
    };
    let reading = tokio::task::spawn_blocking(move || {
        for source in &options.sources {
            reader.read(source).with_context(|| format!("cannot import {}", source.display()))?;
            let omissions = std::mem::take(&mut reader.omissions);
            reader.progress.suspend(|| name_omissions(source, &omissions));
        }
        reader.flush().map(|()| reader.skipped)
    });
    let mut total = Receipt::default();
    let send = async {
        while let Some(batch) = ready.recv().await {
            let Receipt { stored, unchanged } = place.import(project, batch).await?;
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
