//! Tokens and passwords: keeping them from what optrack starts, and out of what it shows.

mod in_urls;
mod scrub;

use std::collections::BTreeSet;
use std::sync::{PoisonError, RwLock};

pub(crate) use in_urls::{login_prefix, without_credentials};
pub(crate) use scrub::scrub_process;

/// No build or compiler inherits these.
pub(crate) const VARIABLES: [&str; 7] = [
    "OPTRACK_TOKEN",
    "OPTRACK_WORKER_TOKEN",
    "OPTRACK_DATABASE",
    "PGPASSWORD",
    "GITHUB_TOKEN",
    "GITHUB_WEBHOOK_SECRET",
    "GITLAB_TOKEN",
];
/// git's credential helpers may need these.
pub(crate) const FORGE_TOKENS: [&str; 2] = ["GITHUB_TOKEN", "GITLAB_TOKEN"];
const MASK: &str = "***";
/// A shorter secret would be found in ordinary words.
const LEAST_BYTES: usize = 6;

static KNOWN: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());

/// Has [`mask`] hide `secret` from now on.
pub(crate) fn remember(secret: &str) {
    let secret = secret.trim();
    if secret.len() >= LEAST_BYTES {
        KNOWN.write().unwrap_or_else(PoisonError::into_inner).insert(secret.into());
    }
}

/// The same for the password and the tokens in a URL.
pub(crate) fn remember_those_in(url: &str) {
    in_urls::secrets_in(url).iter().for_each(|secret| remember(secret));
}

/// `text` without any secret that this process knows.
pub(crate) fn mask(text: &str) -> String {
    mask_all(text, KNOWN.read().unwrap_or_else(PoisonError::into_inner).iter().map(String::as_str))
}

/// A message about `url`, without its credentials however short they are.
pub(crate) fn mask_url(text: &str, url: &str) -> String {
    mask(&in_urls::remove_from(text, url))
}

fn mask_all<'a>(text: &str, secrets: impl Iterator<Item = &'a str>) -> String {
    let mut secrets = Vec::from_iter(secrets);
    // One secret may be a part of another.
    secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    secrets.into_iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
}
