//! The flags of `optrack serve` that limit HTTP clients.

use std::num::NonZeroU32;
use std::time::Duration;

use crate::web::HttpOptions;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct WebFlags {
    /// How many requests a second one address may send
    #[arg(long, value_name = "N", env = "OPTRACK_RATE_LIMIT", default_value_t = HttpOptions::DEFAULT.rate_limit)]
    rate_limit: NonZeroU32,
    /// How long a client may be silent in the middle of a request, or leave its reply unread
    #[arg(long, value_name = "N", default_value_t = HttpOptions::DEFAULT.client_timeout.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    client_timeout_seconds: u64,
}

impl From<WebFlags> for HttpOptions {
    fn from(flags: WebFlags) -> HttpOptions {
        HttpOptions { rate_limit: flags.rate_limit, client_timeout: Duration::from_secs(flags.client_timeout_seconds) }
    }
}
