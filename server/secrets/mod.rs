//! Keeps tokens and passwords away from the processes that optrack starts, and out of the text that optrack shows.

mod in_urls;
mod known;
mod masking;
mod scrub;

pub(crate) use in_urls::{LoginPrefix, login_prefix, without_credentials};
pub(crate) use known::{FORGE_TOKENS, VARIABLES, mask, mask_url, remember_url_secrets};
pub(crate) use scrub::scrub_process;
