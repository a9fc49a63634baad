//! Tells the formats of result files apart by their content.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::text::{decode, parse_json};

/// The format of a result file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ResultFormat {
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
enum ValueOutline {
    Number(#[expect(dead_code, reason = "only its type matters")] f64),
    Other(IgnoredAny),
}

/// Just enough of a file to tell hyperfine's results from our own.
#[derive(Deserialize)]
struct HyperfineOutline {
    results: Vec<CommandOutline>,
}

#[derive(Deserialize)]
struct CommandOutline {
    #[expect(dead_code, reason = "only its presence matters")]
    command: IgnoredAny,
}

/// Returns `None` for JSON that is in no known format.
pub(super) fn recognise(text: &str) -> Result<Option<ResultFormat>> {
    let start = text.trim_start();
    if start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']'])) {
        return Ok(Some(ResultFormat::Optrack));
    }
    if !start.starts_with('{') {
        return Ok(Some(ResultFormat::Table));
    }
    let keys: BTreeMap<String, IgnoredAny> = parse_json(text)?;
    let has = |key: &str| keys.contains_key(key);
    Ok(Some(if has("traceEvents") {
        ResultFormat::Trace
    } else if has("Tests") {
        ResultFormat::Lnt1
    } else if has("tests") {
        // What LNT's server exports has no version.
        if has("format_version") || (has("machine") && has("run")) { ResultFormat::Lnt2 } else { ResultFormat::Lit }
    } else if has("results") || has("commit") {
        let is_timed = parse_json::<HyperfineOutline>(text).is_ok_and(|document| !document.results.is_empty());
        if is_timed { ResultFormat::Hyperfine } else { ResultFormat::Optrack }
    } else if parse_json::<BTreeMap<String, ValueOutline>>(text)?
        .iter()
        .all(|(key, value)| key.contains('.') || matches!(value, ValueOutline::Number(_)))
    {
        ResultFormat::Statistics
    } else {
        return Ok(None);
    }))
}

/// Whether `text` has nothing but numbers with names like `pass.Counter`. Among other JSON files, numbers alone are
/// not enough to tell statistics from settings.
pub(super) fn has_only_counters(text: &str) -> bool {
    let is_counter =
        |(key, value): (&String, &ValueOutline)| key.contains('.') && matches!(value, ValueOutline::Number(_));
    serde_json::from_str::<BTreeMap<String, ValueOutline>>(text).is_ok_and(|keys| keys.iter().all(is_counter))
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
        Ok(Some(ResultFormat::Statistics)) => !has_only_counters(&text),
        _ => false,
    }
}
