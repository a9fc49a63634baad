//! Decodes text and parses JSON, with errors that say where the fault is.

use std::borrow::Cow;

use anyhow::Result;
use serde::de::DeserializeOwned;

use crate::model::ErrorCode;

pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, _, true) => {
            let line = text.lines().position(|line| line.contains('\u{FFFD}')).unwrap_or(0) + 1;
            Err(ErrorCode::Malformed.with_message(format!("line {line} is not UTF-8; save the file in that encoding")))
        }
    }
}

/// Whether one of `words` is a word of `name`, as `time` is of `Start_Time`.
pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    name.split(|c: char| !c.is_alphanumeric()).any(|part| words.iter().any(|word| part.eq_ignore_ascii_case(word)))
}

/// Reads JSON; an error names the field, the line and the column.
pub(crate) fn read_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    parse_json(&decode(bytes)?)
}

pub(super) fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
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
