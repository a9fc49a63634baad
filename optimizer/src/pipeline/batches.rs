//! Divides a module's functions into batches for the threads, and puts the finished batches back in order.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::ops::Range;

use crate::diagnostic::{Failure, Result};
use crate::ir::{Definition, Module, Text};
use crate::report::Report;

/// Roughly how much source text a thread takes at a time.
const BATCH_BYTES: u32 = 128 << 10;

/// Shorter pieces of the output are collected, and longer ones are written directly.
const BUFFER_BYTES: usize = 32 << 10;

pub(super) fn batches(definitions: &[Definition]) -> Vec<Range<usize>> {
    let mut next = 0;
    let chunks = definitions.chunk_by(|a, b| a.header.start / BATCH_BYTES == b.header.start / BATCH_BYTES);
    let ranges = chunks.map(|chunk| {
        next += chunk.len();
        next - chunk.len()..next
    });
    ranges.collect()
}

/// What a batch changes in its part of the source. The rest of that part is written as it is.
#[derive(Clone, Default)]
pub(super) struct Replacements {
    /// Where the batch's part of the source ends.
    end: u32,
    /// The spans of the source in their order, each with the part of `text` that is written in its place.
    spans: Vec<(Text, Range<usize>)>,
    text: Vec<u8>,
}

impl Replacements {
    pub fn clear(&mut self) {
        self.end = 0;
        self.spans.clear();
        self.text.clear();
    }

    /// Extends the batch through `span`.
    pub fn keep(&mut self, span: Text) {
        self.end = span.end;
    }

    /// Extends the batch through `span`, and lets `write` append the text that replaces the span.
    pub fn replace(&mut self, span: Text, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.text.len();
        self.text.reserve(2 * (span.end - span.start) as usize);
        write(&mut self.text);
        self.spans.push((span, start..self.text.len()));
        self.end = span.end;
    }
}

pub(super) struct BatchMerger<'o> {
    out: BufWriter<&'o mut (dyn Write + Send)>,
    source: &'o [u8],
    /// How much of the source has been written or replaced.
    written: u32,
    report: Report,
    next: usize,
    early: BTreeMap<usize, (Result<Report>, Replacements)>,
    failure: Option<Failure>,
}

impl<'o> BatchMerger<'o> {
    pub fn new(out: &'o mut (dyn Write + Send), module: &'o Module, report: Report) -> Self {
        Self {
            out: BufWriter::with_capacity(BUFFER_BYTES, out),
            source: module.source,
            written: module.start,
            report,
            next: 0,
            early: BTreeMap::new(),
            failure: None,
        }
    }

    /// Writes `rest`, which follows the last batch. Returns the report of all batches, or the failure that comes first in
    /// the source.
    pub fn finish(mut self, rest: &Replacements) -> std::result::Result<Report, Failure> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        self.write(rest).and_then(|()| self.out.flush()).map_err(Failure::Output)?;
        Ok(self.report)
    }

    /// Returns whether work should go on.
    pub fn add(&mut self, index: usize, report: Result<Report>, replacements: &Replacements) -> bool {
        if index == self.next {
            self.merge(report, replacements);
            while let Some((report, replacements)) = self.early.remove(&self.next) {
                self.merge(report, &replacements);
            }
        } else {
            self.early.insert(index, (report, replacements.clone()));
        }
        self.failure.is_none()
    }

    fn merge(&mut self, report: Result<Report>, replacements: &Replacements) {
        self.next += 1;
        if self.failure.is_none() {
            let merged = report.map(|report| self.report.merge(report)).map_err(Failure::Input);
            self.failure = merged.and_then(|()| self.write(replacements).map_err(Failure::Output)).err();
        }
    }

    fn write(&mut self, replacements: &Replacements) -> io::Result<()> {
        for (span, text) in &replacements.spans {
            self.out.write_all(Text::new(self.written, span.start).of(self.source))?;
            self.out.write_all(&replacements.text[text.clone()])?;
            self.written = span.end;
        }
        let kept = Text::new(self.written, replacements.end.max(self.written));
        self.written = kept.end;
        self.out.write_all(kept.of(self.source))
    }
}
