//! Checks the range of a number in the settings.

use anyhow::{Result, ensure};

pub(super) const WEEK_SECONDS: u64 = 7 * 24 * 3600;

pub(super) fn number(key: &str, value: Option<u64>, default: u64, most: u64) -> Result<u64> {
    let value = value.unwrap_or(default);
    ensure!((1..=most).contains(&value), "{key}: is {value}, but must be from 1 to {most}");
    Ok(value)
}
