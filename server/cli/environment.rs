//! Reads environment variables.

use anyhow::{Context, Result};
use url::Url;

/// Treats an empty variable as unset, because a CI system sets a variable to the empty string when it has no value.
pub(super) fn env_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub(super) fn api_url(name: &str, default: &str) -> Result<Url> {
    let url = Url::parse(&env_variable(name).unwrap_or(default.into())).ok();
    url.filter(|url| ["http", "https"].contains(&url.scheme()))
        .with_context(|| format!("{name} is not a URL like {default}"))
}
