//! Takes each function through reading, verifying, the passes and writing.
//!
//! A function's arenas are reused once it is written, so memory use depends on the largest function and not on the module.
//! Threads take batches of functions, and the text and the reports of the batches are joined in source order.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::batches::{BatchMerger, Replacements, batches};
use crate::analysis::{AnalysisCache, verify};
use crate::diagnostic::{Failure, Result};
use crate::ir::{Definition, Function, Module, Symbol, Text};
use crate::options::Options;
use crate::passes::{Changed, Context, PassKind, verify_changes};
use crate::report::Report;
use crate::text::{LabelNumbers, ReaderMemory, Writer, read_function, read_module};

/// What one thread clears and reuses for every function.
#[derive(Default)]
struct ThreadContext<'s> {
    reader: ReaderMemory<'s>,
    analyses: AnalysisCache,
}

pub(crate) fn run(
    source: &[u8],
    options: &Options,
    out: &mut (dyn io::Write + Send),
) -> std::result::Result<Report, Failure> {
    let mut report = Report::new(options.flags.time_passes);
    report.add_counters(options.stages.iter().flat_map(|stage| stage.info.counters));
    let module = report.timed("read", || read_module(source))?;
    let mut pipeline = Pipeline::new(&module, options);
    pipeline.optimize_address_taken_functions(&mut report)?;
    let batches = batches(&module.definitions);
    let next_batch = AtomicUsize::new(0);
    let merger = Mutex::new(BatchMerger::new(out, &module, report));
    let work = || {
        let mut context = ThreadContext { reader: ReaderMemory::for_all_of(&module), ..ThreadContext::default() };
        let mut replacements = Replacements::default();
        loop {
            let index = next_batch.fetch_add(1, Ordering::Relaxed);
            let Some(batch) = batches.get(index) else { break };
            replacements.clear();
            let report = pipeline.batch(batch.clone(), &mut context, &mut replacements);
            if !merger.lock().unwrap_or_else(PoisonError::into_inner).add(index, report, &replacements) {
                break;
            }
        }
    };
    std::thread::scope(|scope| {
        (1..batches.len().min(options.flags.threads.into())).for_each(|_| _ = scope.spawn(work));
        work();
    });
    let mut rest = Replacements::default();
    if !options.flags.disable_output {
        pipeline.copy(Text::new(pipeline.end_before(module.definitions.len()), source.len() as u32), &mut rest);
    }
    let report = merger.into_inner().unwrap_or_else(PoisonError::into_inner).finish(&rest)?;
    if !options.flags.disable_output {
        let mut text = Vec::new();
        pipeline.writer(&mut text).declarations(&report.declarations);
        out.write_all(&text).map_err(Failure::Output)?;
    }
    Ok(report)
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
        let transforms = options.stages.iter().any(|stage| matches!(stage.info.kind, PassKind::Transform(_)));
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
                let (function, _) = self.optimize(definition, &mut ThreadContext::default(), report)?;
                self.labels.add(&function);
                self.optimized_early.insert(index, function);
            }
        }
        Ok(())
    }

    /// Also returns whether the function still is what its text says.
    fn optimize(
        &self,
        definition: &Definition,
        context: &mut ThreadContext<'s>,
        report: &mut Report,
    ) -> Result<(Function<'s>, bool)> {
        let Self { module, options, .. } = *self;
        let ThreadContext { reader, analyses } = context;
        let mut function = report.timed("read", || read_function(module, definition, reader))?;
        analyses.invalidate();
        report.timed("verify", || verify(&function, module, analyses))?;
        let mut is_unchanged = true;
        if !self.keeps_use_list_orders && !function.use_list_orders.is_empty() {
            function.use_list_orders.clear();
            is_unchanged = false;
        }
        let mut unverified = None;
        for (index, stage) in options.stages.iter().enumerate() {
            let name = stage.info.name;
            let changed = stage.run(report, |pass, counters, remarks| {
                let unverified = &mut unverified;
                let unchanged_from = if is_unchanged { Some(definition) } else { None };
                let mut context =
                    Context { module, unchanged_from, pass: name, counters, filter: stage.filter, remarks, unverified };
                pass.run(&mut function, analyses, &mut context)
            })?;
            // `-verify-each` does not trust a pass that says that it has changed no edge.
            if changed == Changed::ControlFlow || options.flags.verify_each {
                analyses.invalidate();
            }
            if changed != Changed::Nothing {
                unverified = Some(name);
                is_unchanged = false;
            }
            if options.flags.verify_each || index + 1 == options.stages.len() {
                report.timed("verify", || verify_changes(&function, module, analyses, &mut unverified))?;
            }
        }
        report.declarations.append(&mut function.declarations);
        Ok((function, is_unchanged))
    }

    /// Adds these functions to `out`, each with the text before it.
    fn batch(&self, indices: Range<usize>, context: &mut ThreadContext<'s>, out: &mut Replacements) -> Result<Report> {
        let mut report = Report::new(self.options.flags.time_passes);
        for index in indices {
            let definition = &self.module.definitions[index];
            let (function, is_unchanged) = match self.optimized_early.get(&index) {
                Some(function) => (function, false),
                None => {
                    let (function, is_unchanged) = self.optimize(definition, context, &mut report)?;
                    (&*context.reader.function.insert(function), is_unchanged)
                }
            };
            if !self.options.flags.disable_output {
                report.timed("write", || {
                    let Definition { header, body, .. } = *definition;
                    if is_unchanged && self.copies_unchanged_functions {
                        return self.copy(Text::new(self.end_before(index), body.end), out);
                    }
                    self.copy(Text::new(self.end_before(index), header.start), out);
                    out.replace(Text::new(header.start, body.end), |out| {
                        self.writer(out).function(definition, function)
                    });
                });
            }
        }
        Ok(report)
    }

    /// Returns the offset at which the text before definition number `index` begins.
    fn end_before(&self, index: usize) -> u32 {
        index.checked_sub(1).map_or(self.module.start, |previous| self.module.definitions[previous].body.end)
    }

    fn writer<'w>(&'w self, out: &'w mut Vec<u8>) -> Writer<'w, 's> {
        Writer { module: self.module, labels: &self.labels, out }
    }

    /// Adds a span of the source to `out`, with its edits and with its `blockaddress` constants brought up to date.
    fn copy(&self, mut span: Text, out: &mut Replacements) {
        let copy_unedited = |span: Text, out: &mut Replacements| {
            if self.labels.needs_no_update(span.of(self.module.source)) {
                out.keep(span);
            } else {
                out.replace(span, |out| self.writer(out).source(span));
            }
        };
        let first = self.edits.partition_point(|(edit, _)| edit.start < span.start);
        for (edit, replacement) in self.edits[first..].iter().take_while(|(edit, _)| edit.end <= span.end) {
            copy_unedited(Text::new(std::mem::replace(&mut span.start, edit.end), edit.start), out);
            out.replace(*edit, |out| out.extend_from_slice(replacement.as_bytes()));
        }
        copy_unedited(span, out);
    }
}
