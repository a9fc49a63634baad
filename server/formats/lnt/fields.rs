//! The fields of a machine, a run or a test, whose names only the LNT server's schema knows.

use std::collections::BTreeMap;

use serde_json::Value;

pub(super) type Fields = BTreeMap<String, Value>;

/// Whether `field` is an id, which an LNT server adds to what it exports.
pub(super) fn is_id(field: &str) -> bool {
    field == "id" || field.ends_with("_id")
}

/// A string without its quotes, or any other value as JSON.
pub(super) fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
