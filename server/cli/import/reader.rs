//! Turns the pieces of a source into batches of records, and skips the pieces that the project has stored already.

use std::collections::HashSet;

use anyhow::Result;
use indicatif::ProgressBar;
use tokio::sync::mpsc;

use crate::formats::{Columns, Omissions, write_records};
use crate::model::{Merge, Run, Stream, digest};
use crate::protocol::{Name, Overrides, Record};

/// Pieces are sent in batches of about this size. An interrupted import loses at most one batch of work.
pub(super) const BATCH_BYTES: usize = 4 << 20;

/// The reader runs on its own thread, so it prepares the next batch while the previous batch is being stored.
pub(super) struct ImportReader {
    pub overrides: Overrides,
    pub columns: Columns,
    pub with_tokens: bool,
    pub merge: Merge,
    /// The commit and the stream of each run that has been sent. Another run with the same key always adds samples to
    /// the first run, whatever `merge` says.
    pub sent: HashSet<(String, Stream)>,
    pub stored: HashSet<String>,
    pub skipped: usize,
    /// What has been left out of the current source.
    pub omissions: Omissions,
    pub batch: Vec<u8>,
    pub batches: mpsc::Sender<Vec<u8>>,
    pub progress: ProgressBar,
}

pub(super) fn run_key(run: &Run) -> (String, Stream) {
    (run.commit.hash.clone(), run.stream.clone())
}

impl ImportReader {
    fn digest(&self, piece: &[&[u8]]) -> String {
        let Overrides { config, machine, .. } = &self.overrides;
        let reading = format!("{config:?} {machine:?} {:?} {}", self.columns, self.with_tokens);
        format!("{:.32}", digest(piece.iter().chain([&reading.as_bytes()])))
    }

    /// Whether an earlier import has stored the piece, and this import does not replace it.
    pub(super) fn is_stored(&self, piece: &[&[u8]]) -> bool {
        self.merge != Merge::Replace && !self.stored.is_empty() && self.stored.contains(&self.digest(piece))
    }

    /// Returns the line that marks the piece as stored.
    pub(super) fn stored_marker(&self, piece: &[&[u8]]) -> Result<Vec<u8>> {
        write_records([Record::Piece(Name(self.digest(piece)))])
    }

    /// Adds a piece to the batch, unless the piece is stored already. `read` turns the piece into JSON Lines.
    pub(super) fn add_piece(
        &mut self,
        bytes: &[&[u8]],
        read: impl FnOnce(&mut ImportReader) -> Result<Vec<u8>>,
    ) -> Result<()> {
        if self.is_stored(bytes) {
            self.skipped += 1;
            return Ok(());
        }
        let lines = read(self)?;
        if self.batch.len() + lines.len() > BATCH_BYTES {
            self.flush()?;
        }
        self.batch.extend(lines);
        self.batch.extend(self.stored_marker(bytes)?);
        Ok(())
    }

    pub(super) fn encode_runs(&mut self, runs: Vec<Run>) -> Result<Vec<u8>> {
        write_records(runs.into_iter().map(|run| match self.sent.insert(run_key(&run)) {
            true => Record::MergedRun { merge: self.merge, run },
            false => Record::Run(run),
        }))
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        Ok(self.batches.blocking_send(std::mem::take(&mut self.batch))?)
    }
}
