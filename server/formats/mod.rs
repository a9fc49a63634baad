//! Turns the bytes of result files into runs and counters, and back. No I/O.

mod dates;
mod draft;
mod folder;
mod hyperfine;
mod lit;
mod lnt;
mod omissions;
mod recognise;
mod records;
mod remarks;
mod runs;
mod stats;
mod table;
mod timings;
pub(crate) mod tracker;

use std::borrow::Cow;

use anyhow::Result;
pub(crate) use folder::Folder;
pub(crate) use hyperfine::pair_changed_parameters;
pub(crate) use omissions::Omissions;
pub(crate) use recognise::{Contents, Reading, Tool, is_unrelated_json};
pub(crate) use records::{is_export, read_records, write_records};
pub(crate) use remarks::read_remarks;
pub(crate) use runs::{join_repeats, json_bytes, read_runs, write_compact_runs, write_runs};
use serde::de::DeserializeOwned;
pub(crate) use stats::read_stats;
pub(crate) use table::Columns;
pub(crate) use timings::read_timings;

use crate::model::ErrorCode;

fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, _, true) => {
            let line = text.lines().position(|line| line.contains('\u{FFFD}')).unwrap_or(0) + 1;
            Err(ErrorCode::Malformed.with_message(format!("line {line} is not UTF-8; save the file in that encoding")))
        }
    }
}

/// Whether one of `words` is a word of `name`, as `time` is of `Start_Time`.
fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphanumeric()).any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

/// Reads JSON; an error names the field, the line and the column.
pub(crate) fn read_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    parse_json(&decode(bytes)?)
}

fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    // Keeping track of the path is slow, so it is done only to name a fault.
    if let Ok(value) = serde_json::from_str(text) {
        return Ok(value);
    }
    let mut reader = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        if error.inner().is_data() {
            // serde quotes the offending value, which may be as long as the body.
            ErrorCode::Invalid.with_message(format!("{:.4000}", error.to_string()))
        } else {
            ErrorCode::Malformed.with_message(format!("not valid JSON: {error}"))
        }
    })?;
    reader.end().map_err(|error| ErrorCode::Malformed.with_message(format!("not valid JSON: {error}")))?;
    Ok(value)
}
