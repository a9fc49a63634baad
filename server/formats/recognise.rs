//! Tells result files apart by their content, and reads each kind.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::columns::Columns;
use super::draft::Draft;
use super::runs::parse_runs;
use super::{decode, hyperfine, lit, lnt, parse_json, read_stats, read_timings, table};
use crate::model::{Catalog, Reason, Run};
use crate::protocol::Overrides;

/// The benchmark of a statistics or trace file that comes alone.
const LONE_BENCHMARK: &str = "total";

/// What the user says of the files.
pub(crate) struct Reading<'a> {
    pub overrides: &'a Overrides,
    pub columns: &'a Columns,
    /// The commit of a file that names none. Without it, such a file is refused.
    pub unnamed: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Optrack,
    Lit,
    Lnt1,
    Lnt2,
    Hyperfine,
    Statistics,
    Trace,
    Table,
}

/// Just enough of a JSON value to tell a number from the rest.
#[derive(Deserialize)]
#[serde(untagged)]
enum Outline {
    Number(#[expect(dead_code, reason = "only its type matters")] f64),
    Other(IgnoredAny),
}

#[derive(Deserialize)]
struct Results {
    results: Vec<Commanded>,
}

#[derive(Deserialize)]
struct Commanded {
    #[expect(dead_code, reason = "only its presence matters")]
    command: IgnoredAny,
}

/// `None` for JSON of another kind.
fn recognise(text: &str) -> Result<Option<Tool>> {
    if text.trim_start().starts_with('[') && text.trim_start()[1..].trim_start().starts_with(['{', ']']) {
        return Ok(Some(Tool::Optrack));
    } else if !text.trim_start().starts_with('{') {
        return Ok(Some(Tool::Table));
    }
    let keys: BTreeMap<String, IgnoredAny> = parse_json(text)?;
    let has = |key: &str| keys.contains_key(key);
    Ok(Some(if has("traceEvents") {
        Tool::Trace
    } else if has("Tests") {
        Tool::Lnt1
    } else if has("tests") {
        if has("format_version") { Tool::Lnt2 } else { Tool::Lit }
    } else if has("results") || has("commit") {
        let is_timed = parse_json::<Results>(text).is_ok_and(|document| !document.results.is_empty());
        if is_timed { Tool::Hyperfine } else { Tool::Optrack }
    } else if parse_json::<BTreeMap<String, Outline>>(text)?
        .iter()
        .all(|(key, value)| key.contains('.') || matches!(value, Outline::Number(_)))
    {
        Tool::Statistics
    } else {
        return Ok(None);
    }))
}

impl Reading<'_> {
    fn finish(&self, draft: Draft) -> Result<Run> {
        draft.finish(self.overrides, self.unnamed).map_err(|problem| Reason::Invalid.because(problem))
    }

    /// The runs in a file of any kind.
    pub fn file(&self, bytes: &[u8]) -> Result<(Vec<Run>, Tool)> {
        let text = decode(bytes)?;
        let Some(tool) = recognise(&text)? else {
            return Err(Reason::Invalid
                .because("this JSON is no run, nor a file of lit, LNT, hyperfine, -stats-json or -ftime-trace"));
        };
        let drafts = match tool {
            Tool::Optrack => return Ok((parse_runs(&text, self.overrides, self.unnamed)?, tool)),
            Tool::Statistics | Tool::Trace => {
                let mut folder = Folder::default();
                folder.add(LONE_BENCHMARK, bytes)?;
                return Ok((vec![self.folder(folder)?], tool));
            }
            Tool::Table => table::read(&text, self.columns),
            Tool::Lit => parse_json::<lit::Report>(&text)?.into_draft().map(|draft| vec![draft]),
            Tool::Lnt1 => parse_json::<lnt::Report1>(&text)?.into_draft().map(|draft| vec![draft]),
            Tool::Lnt2 => parse_json::<lnt::Report2>(&text)?.into_draft().map(|draft| vec![draft]),
            Tool::Hyperfine => parse_json::<hyperfine::Report>(&text)?.into_draft().map(|draft| vec![draft]),
        };
        let drafts = drafts.map_err(|problem| Reason::Invalid.because(problem))?;
        Ok((drafts.into_iter().map(|draft| self.finish(draft)).collect::<Result<_>>()?, tool))
    }

    pub fn folder(&self, Folder { mut draft, idle, counter, has_values }: Folder) -> Result<Run> {
        if !has_values {
            return Err(Reason::Invalid.because(
                "it holds no counters of -stats-json and no totals of -ftime-trace (a release build of LLVM counts only with LLVM_FORCE_ENABLE_STATS)",
            ));
        }
        // Where nothing was counted, all counters are 0. A result needs one value to exist.
        for (benchmark, counter) in idle.iter().zip(counter.iter().cycle()) {
            draft
                .add(benchmark, None, counter, 0.0)
                .map_err(|problem| Reason::Invalid.because(problem))
                .with_context(|| benchmark.clone())?;
        }
        self.finish(draft)
    }
}

/// Statistics and trace files, each of one benchmark.
#[derive(Default)]
pub(crate) struct Folder {
    draft: Draft,
    /// The benchmarks whose statistics are empty.
    idle: Vec<String>,
    /// Any counter of the others.
    counter: Option<String>,
    has_values: bool,
}

impl Folder {
    pub fn is_empty(&self) -> bool {
        !self.has_values && self.idle.is_empty()
    }

    /// Returns whether the file is of either kind.
    pub fn add(&mut self, benchmark: &str, bytes: &[u8]) -> Result<bool> {
        let text = decode(bytes)?;
        let values = match if text.trim().is_empty() { Some(Tool::Statistics) } else { recognise(&text)? } {
            Some(Tool::Trace) => read_timings(text.as_bytes())?,
            Some(Tool::Statistics) => {
                let stats = read_stats(bytes)?;
                self.idle.extend(stats.is_empty().then(|| benchmark.to_owned()));
                let is_counter = |name: &&String| Catalog::default().metric(name).is_counter();
                self.counter = self.counter.take().or_else(|| stats.keys().find(is_counter).cloned());
                stats
            }
            _ => return Ok(false),
        };
        self.has_values |= !values.is_empty();
        let added = values.iter().try_for_each(|(metric, &value)| self.draft.add(benchmark, None, metric, value));
        added.map(|()| true).map_err(|problem| Reason::Invalid.because(problem))
    }
}
