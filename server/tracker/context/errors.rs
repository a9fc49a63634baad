//! The API errors that several features give.

use anyhow::Result;

use crate::db::{Outage, outage};
use crate::model::{ApiError, ErrorCode, limits};

/// Checks a name from a request, if one was given.
pub(crate) fn check_name(field: &str, name: Option<&str>) -> Result<()> {
    check_field(field, name.map_or(Ok(()), limits::check_name))
}

/// Checks a longer text from a request, if one was given.
pub(crate) fn check_text(field: &str, text: Option<&str>) -> Result<()> {
    check_field(field, text.map_or(Ok(()), limits::check_text))
}

fn check_field(field: &str, check: Result<(), String>) -> Result<()> {
    check.map_err(|problem| ErrorCode::Invalid.with_message(format!("{field}: {problem}")))
}

/// A cursor names the last thing that a page listed, so that what arrives meanwhile shifts no later page.
pub(crate) fn stale_cursor() -> anyhow::Error {
    ErrorCode::Invalid.with_message("cursor: is not the `next` of a page of this list; start again without it")
}

/// Returns what the caller may be told, if an outage of the database caused `error`.
pub(crate) fn api_error_for_outage(error: &anyhow::Error) -> Option<ApiError> {
    let (code, message) = match outage(error)? {
        Outage::DiskFull => (
            ErrorCode::StorageFull,
            "the database's disk is full, so nothing was stored; send it again once there is room",
        ),
        Outage::Unavailable => {
            (ErrorCode::Unavailable, "the database does not answer; send the same again in a moment, which is safe")
        }
    };
    Some(ApiError { code, message: message.into() })
}
