//! Tells result files apart by their content, and reads each kind.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::draft::Draft;
use super::runs::parse_runs;
use super::{Columns, Folder, Omissions, decode, hyperfine, lit, lnt, parse_json, table};
use crate::model::{ErrorCode, Run};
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

/// What was read from a file.
pub(crate) struct Contents {
    /// Empty only for a report of LNT without measurements.
    pub runs: Vec<Run>,
    pub tool: Tool,
    pub omissions: Omissions,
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
pub(super) fn recognise(text: &str) -> Result<Option<Tool>> {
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
        // What LNT's server exports has no version.
        if has("format_version") || (has("machine") && has("run")) { Tool::Lnt2 } else { Tool::Lit }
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

/// Whether `text` has nothing but numbers with names like `pass.Counter`. Among other JSON files, numbers alone are
/// not enough to tell statistics from settings.
pub(super) fn has_only_counters(text: &str) -> bool {
    let is_counter = |(key, value): (&String, &Outline)| key.contains('.') && matches!(value, Outline::Number(_));
    serde_json::from_str::<BTreeMap<String, Outline>>(text).is_ok_and(|keys| keys.iter().all(is_counter))
}

/// Whether a file is valid JSON that holds no results, such as `compile_commands.json`.
pub(crate) fn is_unrelated_json(bytes: &[u8]) -> bool {
    let Ok(text) = decode(bytes) else { return false };
    if text.trim_start().starts_with('[') {
        let has_no_run = |items: Vec<serde_json::Value>| items.iter().all(|item| item.get("results").is_none());
        return serde_json::from_str(&text).is_ok_and(has_no_run);
    }
    match recognise(&text) {
        Ok(None) => true,
        Ok(Some(Tool::Statistics)) => !has_only_counters(&text),
        _ => false,
    }
}

impl Reading<'_> {
    fn finish(&self, draft: Draft) -> Result<Run> {
        draft.finish(self.overrides, self.unnamed).map_err(|problem| ErrorCode::Invalid.with_message(problem))
    }

    /// The runs in a file of any kind.
    pub fn file(&self, bytes: &[u8]) -> Result<Contents> {
        let text = decode(bytes)?;
        let Some(tool) = recognise(&text)? else {
            return Err(ErrorCode::Invalid
                .with_message("this JSON is no run, nor a file of lit, LNT, hyperfine, -stats-json or -ftime-trace"));
        };
        let mut omissions = Omissions::default();
        let needs_revision = self.overrides.commit.is_none() && self.unnamed.is_none();
        let mut of_lnt = |report: lnt::Report| report.into_draft(needs_revision, &mut omissions).map(Vec::from_iter);
        let drafts = match tool {
            Tool::Optrack => {
                return Ok(Contents { runs: parse_runs(&text, self.overrides, self.unnamed)?, tool, omissions });
            }
            Tool::Statistics | Tool::Trace => {
                let mut folder = Folder::default();
                folder.add(LONE_BENCHMARK, &text, tool)?;
                return Ok(Contents { tool, ..self.folder(folder)? });
            }
            Tool::Table => table::read(&text, self.columns, &mut omissions),
            Tool::Lit => parse_json::<lit::Report>(&text)?.into_draft().map(|draft| vec![draft]),
            Tool::Lnt1 => parse_json::<lnt::Report1>(&text)?.upgrade().and_then(of_lnt),
            Tool::Lnt2 => of_lnt(parse_json(&text)?),
            Tool::Hyperfine => {
                parse_json::<hyperfine::Report>(&text)?.into_draft(&mut omissions).map(|draft| vec![draft])
            }
        };
        let drafts = drafts.map_err(|problem| ErrorCode::Invalid.with_message(problem))?;
        let runs = drafts.into_iter().map(|draft| self.finish(draft)).collect::<Result<_>>()?;
        Ok(Contents { runs, tool, omissions })
    }

    pub fn folder(&self, folder: Folder) -> Result<Contents> {
        let (draft, omissions) = folder.into_draft()?;
        Ok(Contents { runs: vec![self.finish(draft)?], tool: Tool::Statistics, omissions })
    }
}
