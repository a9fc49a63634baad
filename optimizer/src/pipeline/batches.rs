//! Divides a module's functions into batches for the threads, and puts the finished batches back in order.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;

use crate::diagnostic::{Failure, Result};
use crate::ir::Definition;
use crate::report::Report;

/// Roughly how much source text a thread takes at a time.
pub(super) const BATCH_BYTES: u32 = 128 << 10;

pub(super) fn batches(definitions: &[Definition]) -> Vec<Range<usize>> {
    let mut next = 0;
    let chunks = definitions.chunk_by(|a, b| a.header.start / BATCH_BYTES == b.header.start / BATCH_BYTES);
    let ranges = chunks.map(|chunk| {
        next += chunk.len();
        next - chunk.len()..next
    });
    ranges.collect()
}

pub(super) struct BatchMerger<'o> {
    out: &'o mut (dyn io::Write + Send),
    report: Report,
    next: usize,
    early: BTreeMap<usize, (Result<Report>, Vec<u8>)>,
    failure: Option<Failure>,
}

impl<'o> BatchMerger<'o> {
    pub fn new(out: &'o mut (dyn io::Write + Send), report: Report) -> Self {
        Self { out, report, next: 0, early: BTreeMap::new(), failure: None }
    }

    /// Returns the report of all batches, or the failure that comes first in the source.
    pub fn finish(self) -> std::result::Result<Report, Failure> {
        self.failure.map_or(Ok(self.report), Err)
    }

    /// Returns whether work should go on.
    pub fn add(&mut self, index: usize, report: Result<Report>, text: &[u8]) -> bool {
        if index == self.next {
            self.write(report, text);
            while let Some((report, text)) = self.early.remove(&self.next) {
                self.write(report, &text);
            }
        } else {
            self.early.insert(index, (report, text.to_vec()));
        }
        self.failure.is_none()
    }

    fn write(&mut self, report: Result<Report>, text: &[u8]) {
        self.next += 1;
        if self.failure.is_none() {
            let merged = report.map(|report| self.report.merge(report)).map_err(Failure::Input);
            self.failure = merged.and_then(|()| self.out.write_all(text).map_err(Failure::Output)).err();
        }
    }
}
