//! Collects the statistics and trace files, each of one benchmark, from among the other files of a build's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::draft::Draft;
use super::recognise::{ResultFormat, has_only_counters, recognise};
use super::text::decode;
use super::{Omissions, read_stats, read_timings};
use crate::model::{Catalog, ErrorCode};

const UNRELATED: &str = "neither statistics nor traces";

#[derive(Default)]
pub(crate) struct StatisticsFolder {
    draft: Draft,
    omissions: Omissions,
    /// The benchmarks whose statistics are empty.
    without_counters: Vec<String>,
    /// The name of any one counter that the other benchmarks have.
    counter: Option<String>,
    /// The empty `.json` files. They count as statistics only if other `.json` files are statistics.
    empty_json: Vec<PathBuf>,
    has_json_statistics: bool,
}

impl StatisticsFolder {
    pub fn is_empty(&self) -> bool {
        self.draft.is_empty() && self.without_counters.is_empty()
    }

    /// Whether a file that starts with `bytes` is meant to be statistics or a trace. Such a file must not be passed
    /// over when it is damaged, since the comparison would then lack a benchmark.
    pub fn starts_like_a_result(bytes: &[u8]) -> bool {
        let text = String::from_utf8_lossy(bytes);
        let first_entry = text.trim_start().strip_prefix('{').and_then(|rest| rest.split_once(':'));
        let is_counter = |(key, value): (&str, &str)| {
            // LLVM capitalises a counter's own name, which tells it from a setting such as `editor.tabSize`.
            let name = key.trim().strip_prefix('"').and_then(|key| key.split_once('.'));
            name.is_some_and(|(pass, name)| pass == "time" || name.starts_with(char::is_uppercase))
                && value.trim_start().starts_with(|c: char| c.is_ascii_digit())
        };
        first_entry.is_some() && (text.contains("\"traceEvents\"") || first_entry.is_some_and(is_counter))
    }

    pub fn pass_over(&mut self, path: &Path) {
        self.omissions.add(UNRELATED, path.display());
    }

    /// Adds a `.json` or `.stats` file. Its `path` within the folder, without the extension, names its benchmark.
    pub fn add_file(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        let recognised = decode(bytes).and_then(|text| {
            let tool = if text.trim().is_empty() { Some(ResultFormat::Statistics) } else { recognise(&text)? };
            Ok((text, tool))
        });
        let benchmark = benchmark_of(path);
        match recognised {
            Ok((text, Some(ResultFormat::Trace))) => self.add(&benchmark, &text, ResultFormat::Trace)?,
            Ok((text, Some(ResultFormat::Statistics))) if !is_json => {
                self.add(&benchmark, &text, ResultFormat::Statistics)?
            }
            Ok((text, Some(ResultFormat::Statistics))) if !text.contains('"') => self.empty_json.push(path.into()),
            Ok((text, Some(ResultFormat::Statistics)))
                if has_only_counters(&text) || StatisticsFolder::starts_like_a_result(bytes) =>
            {
                self.has_json_statistics = true;
                self.add(&benchmark, &text, ResultFormat::Statistics)?
            }
            Err(error) if !is_json || StatisticsFolder::starts_like_a_result(bytes) => return Err(error),
            _ => self.pass_over(path),
        }
        Ok(())
    }

    pub(super) fn add(&mut self, benchmark: &str, text: &str, tool: ResultFormat) -> Result<()> {
        let values =
            if tool == ResultFormat::Trace { read_timings(text.as_bytes())? } else { read_stats(text.as_bytes())? };
        if values.is_empty() && tool == ResultFormat::Trace {
            self.omissions.add("traces without totals", benchmark);
        } else if values.is_empty() {
            self.without_counters.push(benchmark.into());
        }
        if self.counter.is_none() {
            self.counter = values.keys().find(|name| Catalog::default().metric(name).is_counter()).cloned();
        }
        for (metric_name, &value) in &values {
            self.draft
                .add(benchmark, None, metric_name, value)
                .map_err(|problem| ErrorCode::Invalid.with_message(problem))?;
        }
        Ok(())
    }

    pub(super) fn into_draft(mut self) -> Result<(Draft, Omissions)> {
        if self.draft.is_empty() {
            return Err(ErrorCode::Invalid.with_message(
                "it holds no counters of -stats-json and no totals of -ftime-trace (a release build of LLVM counts only with LLVM_FORCE_ENABLE_STATS)",
            ));
        }
        for path in std::mem::take(&mut self.empty_json) {
            if self.has_json_statistics {
                self.without_counters.push(benchmark_of(&path));
            } else {
                self.pass_over(&path);
            }
        }
        // In a benchmark that counted nothing, all counters are 0. Its result needs one value in order to exist.
        if let Some(counter) = &self.counter {
            for benchmark in &self.without_counters {
                let added = self.draft.add(benchmark, None, counter, 0.0);
                added.map_err(|problem| ErrorCode::Invalid.with_message(problem)).with_context(|| benchmark.clone())?;
            }
        }
        Ok((self.draft, self.omissions))
    }
}

fn benchmark_of(path: &Path) -> String {
    path.with_extension("").to_string_lossy().into_owned()
}
