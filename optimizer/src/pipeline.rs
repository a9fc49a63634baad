//! Takes each function through reading, verifying, the passes and writing.
//!
//! A function's IR is dropped after it is written, so memory use depends on the largest function and not on the module.
//! Threads take batches of functions, and the text and the reports of the batches are joined in source order.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::analysis::verify;
use crate::diagnostic::{Failure, Result};
use crate::ir::{Definition, Function, Module, Symbol, Text};
use crate::options::Options;
use crate::passes::Context;
use crate::report::Report;
use crate::text::{LabelNumbers, Writer, read_function, read_module};

/// Roughly how much source text a thread takes at a time.
const BATCH_BYTES: u32 = 128 << 10;

pub(crate) fn run(
    source: &[u8],
    options: &Options,
    out: &mut (dyn io::Write + Send),
) -> std::result::Result<Report, Failure> {
    let mut report = Report::default();
    report.counters.extend(options.stages.iter().flat_map(|stage| stage.info.counters).map(|&counter| (counter, 0)));
    let module = timed(options, &mut report, "read", || read_module(source))?;
    let mut pipeline = Pipeline::new(&module, options);
    pipeline.optimize_address_taken_functions(&mut report)?;
    let batches = batches(&module.definitions);
    let next_batch = AtomicUsize::new(0);
    let merger = Mutex::new(BatchMerger { out, report, next: 0, early: BTreeMap::new(), failure: None });
    let work = || {
        let mut text = Vec::with_capacity(2 * BATCH_BYTES as usize);
        loop {
            let index = next_batch.fetch_add(1, Ordering::Relaxed);
            let Some(batch) = batches.get(index) else { break };
            text.clear();
            let report = pipeline.batch(batch.clone(), &mut text);
            if !merger.lock().unwrap_or_else(PoisonError::into_inner).add(index, report, &text) {
                break;
            }
        }
    };
    std::thread::scope(|scope| {
        (1..batches.len().min(options.flags.threads.into())).for_each(|_| _ = scope.spawn(work));
        work();
    });
    let BatchMerger { out, report, failure, .. } = merger.into_inner().unwrap_or_else(PoisonError::into_inner);
    if let Some(failure) = failure {
        return Err(failure);
    }
    if !options.flags.disable_output {
        pipeline.write_rest(out).map_err(Failure::Output)?;
        report.declarations.iter().try_for_each(|line| write!(out, "\n{line}\n")).map_err(Failure::Output)?;
    }
    Ok(report)
}

#[inline]
fn timed<T>(options: &Options, report: &mut Report, name: &'static str, work: impl FnOnce() -> T) -> T {
    report.timed(options.flags.time_passes, name, work)
}

fn batches(definitions: &[Definition]) -> Vec<Range<usize>> {
    let mut next = 0;
    let chunks = definitions.chunk_by(|a, b| a.header.start / BATCH_BYTES == b.header.start / BATCH_BYTES);
    let ranges = chunks.map(|chunk| {
        next += chunk.len();
        next - chunk.len()..next
    });
    ranges.collect()
}

/// Puts finished batches back in order.
struct BatchMerger<'o> {
    out: &'o mut (dyn io::Write + Send),
    report: Report,
    next: usize,
    early: BTreeMap<usize, (Result<Report>, Vec<u8>)>,
    failure: Option<Failure>,
}

impl BatchMerger<'_> {
    /// Returns whether work should go on.
    fn add(&mut self, index: usize, report: Result<Report>, text: &[u8]) -> bool {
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

struct Pipeline<'a, 's> {
    module: &'a Module<'s>,
    options: &'a Options,
    /// Use-list orders count the uses in the whole module, so they are dropped if any function may be changed or
    /// removed.
    keeps_use_list_orders: bool,
    /// Without a pass that can change a function, all go through the writer, so that the writer can be tested.
    copies_unchanged_functions: bool,
    /// Sorted spans of the text between functions, each with what is written in its place.
    edits: Vec<(Text, String)>,
    labels: LabelNumbers,
    /// The functions that were optimized before anything was written, by the index of their definition.
    optimized_early: FxHashMap<usize, Function<'s>>,
}

impl<'a, 's> Pipeline<'a, 's> {
    fn new(module: &'a Module<'s>, options: &'a Options) -> Self {
        let transforms = options.stages.iter().any(|stage| stage.info.transforms);
        let keeps_use_list_orders = options.flags.extract.is_empty() && !transforms;
        let dropped_spans = if keeps_use_list_orders { &[] } else { &module.use_list_orders[..] };
        let dropped = dropped_spans.iter().map(|&span| (span, String::new()));
        let triple = options.flags.mtriple.as_ref().map(|triple| match module.triple {
            Some(span) => (span, format!("\"{triple}\"")),
            None => (Text::new(module.start, module.start), format!("target triple = \"{triple}\"\n")),
        });
        let mut edits: Vec<_> = triple.into_iter().chain(dropped).collect();
        edits.sort_by_key(|(span, _)| span.start);
        Self {
            module,
            options,
            keeps_use_list_orders,
            copies_unchanged_functions: transforms,
            edits,
            labels: LabelNumbers::default(),
            optimized_early: FxHashMap::default(),
        }
    }

    /// Optimizes the functions whose numbered blocks a `blockaddress` refers to. This comes first because the numbers
    /// may change.
    fn optimize_address_taken_functions(&mut self, report: &mut Report) -> Result<()> {
        for (index, definition) in self.module.definitions.iter().enumerate() {
            if self.module.globals[definition.global]
                .taken_labels
                .iter()
                .any(|(label, _)| matches!(label, Symbol::Number(_)))
            {
                let (function, _) = self.optimize(definition, report)?;
                self.labels.add(&function);
                self.optimized_early.insert(index, function);
            }
        }
        Ok(())
    }

    /// Also returns whether the function still is what its text says.
    fn optimize(&self, definition: &Definition, report: &mut Report) -> Result<(Function<'s>, bool)> {
        let Self { module, options, .. } = *self;
        let mut function = timed(options, report, "read", || read_function(module, definition))?;
        timed(options, report, "verify", || verify(&function, module))?;
        let mut is_unchanged = true;
        if !self.keeps_use_list_orders && !function.use_list_orders.is_empty() {
            function.use_list_orders.clear();
            is_unchanged = false;
        }
        let mut unverified = None;
        for (index, stage) in options.stages.iter().enumerate() {
            let pass = stage.info.name;
            let mut remarks = Vec::new();
            let mut counters = smallvec::SmallVec::<[u64; 8]>::from_elem(0, stage.info.counters.len());
            let mut context = Context {
                module,
                pass,
                counters: &mut counters,
                filter: stage.filter,
                remarks: &mut remarks,
                unverified: &mut unverified,
            };
            if timed(options, report, pass, || stage.pass.run(&mut function, &mut context))? {
                *context.unverified = Some(pass);
                is_unchanged = false;
            }
            if options.flags.verify_each || index + 1 == options.stages.len() {
                timed(options, report, "verify", || context.check(&function))?;
            }
            for (&counter, count) in stage.info.counters.iter().zip(counters).filter(|&(_, count)| count > 0) {
                *report.counters.entry(counter).or_default() += count;
            }
            report.remarks.append(&mut remarks);
        }
        report.declarations.extend(std::mem::take(&mut function.declarations));
        Ok((function, is_unchanged))
    }

    /// Appends these functions to `out`, each with the text before it.
    fn batch(&self, indices: Range<usize>, out: &mut Vec<u8>) -> Result<Report> {
        let mut report = Report::default();
        for index in indices {
            let definition = &self.module.definitions[index];
            let own = std::cell::OnceCell::new();
            let (function, is_unchanged) = match self.optimized_early.get(&index) {
                Some(function) => (function, false),
                None => {
                    let (function, is_unchanged) = self.optimize(definition, &mut report)?;
                    (own.get_or_init(|| function), is_unchanged)
                }
            };
            if !self.options.flags.disable_output {
                timed(self.options, &mut report, "write", || {
                    self.write_between(Text::new(self.end_before(index), definition.header.start), out);
                    let mut writer = Writer { module: self.module, labels: &self.labels, out };
                    if is_unchanged && self.copies_unchanged_functions {
                        writer.source(Text::new(definition.header.start, definition.body.end));
                    } else {
                        writer.function(definition, function);
                    }
                });
            }
        }
        Ok(report)
    }

    /// Returns the offset at which the text before definition number `index` begins.
    fn end_before(&self, index: usize) -> u32 {
        index.checked_sub(1).map_or(self.module.start, |previous| self.module.definitions[previous].body.end)
    }

    fn write_between(&self, mut span: Text, out: &mut Vec<u8>) {
        let mut writer = Writer { module: self.module, labels: &self.labels, out };
        let first = self.edits.partition_point(|(edit, _)| edit.start < span.start);
        for (edit, replacement) in self.edits[first..].iter().take_while(|(edit, _)| edit.end <= span.end) {
            writer.source(Text::new(std::mem::replace(&mut span.start, edit.end), edit.start));
            writer.out.extend_from_slice(replacement.as_bytes());
        }
        writer.source(span);
    }

    /// Writes the text after the last function. With debug information that is most of the file, so it is copied only
    /// if it needs edits.
    fn write_rest(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let span = Text::new(self.end_before(self.module.definitions.len()), self.module.source.len() as u32);
        let text = span.of(self.module.source);
        let mut edited = Vec::new();
        if self.edits.iter().all(|(edit, _)| edit.start < span.start) && self.labels.needs_no_update(text) {
            return out.write_all(text);
        }
        self.write_between(span, &mut edited);
        out.write_all(&edited)
    }
}
