//! The secrets that this process knows, and the variables that hold secrets.

use std::collections::BTreeSet;
use std::sync::{PoisonError, RwLock};

use super::in_urls;
use super::masking::mask_all;

/// No build or compiler inherits these variables.
pub(crate) const VARIABLES: [&str; 7] = [
    "OPTRACK_TOKEN",
    "OPTRACK_WORKER_TOKEN",
    "OPTRACK_DATABASE",
    "PGPASSWORD",
    "GITHUB_TOKEN",
    "GITHUB_WEBHOOK_SECRET",
    "GITLAB_TOKEN",
];
/// git does inherit these variables, because its credential helpers may need them.
pub(crate) const FORGE_TOKENS: [&str; 2] = ["GITHUB_TOKEN", "GITLAB_TOKEN"];
/// A shorter secret would be found in ordinary words.
const MIN_SECRET_BYTES: usize = 6;

static KNOWN: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());

/// Makes [`mask`] hide `secret` from now on.
pub(super) fn remember(secret: &str) {
    let secret = secret.trim();
    if secret.len() >= MIN_SECRET_BYTES {
        KNOWN.write().unwrap_or_else(PoisonError::into_inner).insert(secret.into());
    }
}

/// Makes [`mask`] hide the password and the tokens in `url` from now on.
pub(crate) fn remember_url_secrets(url: &str) {
    for secret in in_urls::secrets_in(url) {
        remember(&secret);
    }
}

/// Returns `text` with every secret that this process knows masked.
pub(crate) fn mask(text: &str) -> String {
    mask_all(text, KNOWN.read().unwrap_or_else(PoisonError::into_inner).iter().map(String::as_str))
}

/// Like [`mask`], but also removes the credentials of `url`, even if they are too short to be remembered.
pub(crate) fn mask_url(text: &str, url: &str) -> String {
    mask(&in_urls::remove_from(text, url))
}
