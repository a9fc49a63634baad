//! Statistics and trace files, each of one benchmark, among the other files of a build's folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::draft::Draft;
use super::recognise::{Tool, has_only_counters, recognise};
use super::{Omissions, decode, read_stats, read_timings};
use crate::model::{Catalog, ErrorCode};

const UNRELATED: &str = "neither statistics nor traces";

#[derive(Default)]
pub(crate) struct Folder {
    draft: Draft,
    omissions: Omissions,
    /// The benchmarks whose statistics are empty.
    idle: Vec<String>,
    /// Any counter of the others.
    counter: Option<String>,
    /// The `.json` files with nothing in them. They are statistics only if other `.json` files are.
    empty_json: Vec<PathBuf>,
    has_json_statistics: bool,
}

impl Folder {
    pub fn is_empty(&self) -> bool {
        self.draft.is_empty() && self.idle.is_empty()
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

    /// Takes a `.json` or `.stats` file. Its `path` within the folder, without the extension, names its benchmark.
    pub fn add_file(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let is_json = path.extension().is_some_and(|extension| extension == "json");
        let recognised = decode(bytes).and_then(|text| {
            let tool = if text.trim().is_empty() { Some(Tool::Statistics) } else { recognise(&text)? };
            Ok((text, tool))
        });
        let benchmark = benchmark_of(path);
        match recognised {
            Ok((text, Some(Tool::Trace))) => self.add(&benchmark, &text, Tool::Trace)?,
            Ok((text, Some(Tool::Statistics))) if !is_json => self.add(&benchmark, &text, Tool::Statistics)?,
            Ok((text, Some(Tool::Statistics))) if !text.contains('"') => self.empty_json.push(path.into()),
            Ok((text, Some(Tool::Statistics))) if has_only_counters(&text) || Folder::starts_like_a_result(bytes) => {
                self.has_json_statistics = true;
                self.add(&benchmark, &text, Tool::Statistics)?
            }
            Err(error) if !is_json || Folder::starts_like_a_result(bytes) => return Err(error),
            _ => self.pass_over(path),
        }
        Ok(())
    }

    pub(super) fn add(&mut self, benchmark: &str, text: &str, tool: Tool) -> Result<()> {
        let values = if tool == Tool::Trace { read_timings(text.as_bytes())? } else { read_stats(text.as_bytes())? };
        if values.is_empty() && tool == Tool::Trace {
            self.omissions.add("traces without totals", benchmark);
        } else if values.is_empty() {
            self.idle.push(benchmark.into());
        }
        if self.counter.is_none() {
            self.counter = values.keys().find(|name| Catalog::default().metric(name).is_counter()).cloned();
        }
        let added = values.iter().try_for_each(|(metric, &value)| self.draft.add(benchmark, None, metric, value));
        added.map_err(|problem| ErrorCode::Invalid.with_message(problem))
    }

    pub(super) fn into_draft(mut self) -> Result<(Draft, Omissions)> {
        if self.draft.is_empty() {
            return Err(ErrorCode::Invalid.with_message(
                "it holds no counters of -stats-json and no totals of -ftime-trace (a release build of LLVM counts only with LLVM_FORCE_ENABLE_STATS)",
            ));
        }
        for path in std::mem::take(&mut self.empty_json) {
            if self.has_json_statistics {
                self.idle.push(benchmark_of(&path));
            } else {
                self.pass_over(&path);
            }
        }
        // Where nothing was counted, all counters are 0. A result needs one value to exist.
        if let Some(counter) = &self.counter {
            for benchmark in &self.idle {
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
